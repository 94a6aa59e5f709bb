// A prompt's way in: commands, and the questions of `ask` mode.

import { isAtTerminal, isTyped } from "./commands.js";
import { closePane, showPane } from "./pane.js";
import { ask, installation, NotInstalled, Refusal, raise, reasonOf } from "./service.js";

const REFILL_MS = 100;

export async function onPrompt($, e, next) {
  let entering;
  try {
    entering = await prepare($, e);
  } catch (error) {
    entering = error instanceof NotInstalled ? e : { drop: reasonOf(error) };
  }
  return entering.drop ? entering : next(entering);
}

async function prepare($, e) {
  const { direct } = await installation($);
  if (!isTyped(e)) await raise($, "mod.relayed", { prompt: e.text });
  // With no one to ask and nothing to draw, the settings hook does the rest.
  else if (direct || e.origin.kind !== "sdk") await admit($, e);
  if (!direct) return e;
  const { text } = await raise($, "mod.prompt", { prompt: e.text });
  return e.command ? e : { ...e, text };
}

async function admit($, e) {
  await closePane($);
  const { answer, questions, choices } = await ask($, "prompt", { text: e.text });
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
