// A prompt's way in: commands, the wait for the models, and the questions of `ask` mode.

import { isAtTerminal, isTyped } from "./commands.js";
import { closePane, showPane } from "./pane.js";
import { ask, installation, NotInstalled, Refusal, raise, reasonOf } from "./service.js";
import { refresh } from "./state.js";

const REFILL_MS = 100;
const WAITING_CHOICES = [
  { label: "Keep waiting", command: "" },
  { label: "Go on with rules only, which miss many names", command: "rules-only" },
  { label: "Do not send it", command: "cancel" },
];

export async function onPrompt($, e, next) {
  let entering;
  try {
    entering = await prepare($, e, next.signal);
  } catch (error) {
    entering = error instanceof NotInstalled ? e : { drop: reasonOf(error) };
  }
  return entering.drop ? entering : next(entering);
}

async function prepare($, e, signal) {
  const { direct } = await installation($);
  if (!isTyped(e)) await raise($, "mod.relayed", { prompt: e.text });
  // With no one to ask and nothing to draw, the settings hook does the rest.
  else if (direct || e.origin.kind !== "sdk") await admit($, e, signal);
  if (!direct) return e;
  const { text } = await raise($, "mod.prompt", { prompt: e.text });
  return e.command ? e : { ...e, text };
}

async function admit($, e, signal) {
  await closePane($);
  const { answer, questions, choices } = await afterTheDownload($, e, signal);
  if (answer !== undefined) {
    if (!isAtTerminal(e)) throw new Refusal(answer);
    await showPane($, { text: answer });
    // The host puts a dropped prompt back into the box.
    $.clock.after(REFILL_MS, () => $.prompt.fill({ text: "" }));
    throw new Refusal("That was for pii, and was not sent.");
  }
  if (questions.length === 0) return;
  const answers = {};
  try {
    for (const question of questions) {
      answers[question] = await $.ui.ask(question, { options: choices, header: "pii" });
    }
  } catch {
    // Dismissed, or no one to ask. What has no answer is masked.
  }
  await ask($, "prompt-answers", { text: e.text, answers });
}

async function afterTheDownload($, e, signal) {
  if (!isAtTerminal(e)) return ask($, "prompt", { text: e.text });
  let choice;
  const onAnswer = (command) => {
    choice = command;
    return closePane($);
  };
  // The service does the waiting, since a sleep here would count against the hook's few seconds.
  for (let round = 0; !signal.aborted && choice !== "cancel"; round++) {
    try {
      const admitted = await ask($, "prompt", { text: e.text, wait: Math.min(round, 0.5) });
      await closePane($);
      return admitted;
    } catch (error) {
      if (!(await refresh($)).waiting && round > 0) throw error;
    }
    if (round === 1) {
      await showPane($, { text: "Your prompt waits for the model.", choices: WAITING_CHOICES, onAnswer });
    }
    if (choice === "rules-only") await ask($, "command", { line: choice });
  }
  await closePane($);
  throw new Refusal("The prompt was not sent.");
}
