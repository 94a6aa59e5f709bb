// A prompt's way in: commands, the questions of `ask` mode, and the line that says what was masked.

import { isAtTerminal, isTyped } from "./commands.js";
import { closePane } from "./pane.js";
import { ask, installation, NotInstalled, Refusal, raise, reasonOf } from "./service.js";

const REFILL_MS = 100;

/** By row. They hold real values, so they go into neither the transcript's file nor the host's log. */
const placedTexts = new Map();

export async function onPrompt($, e, next) {
  let entering;
  let line;
  try {
    entering = await prepare($, e);
    if (isAtTerminal(e)) ({ line } = await ask($, "masked-line", { text: e.text }));
  } catch (error) {
    entering = error instanceof NotInstalled ? e : { drop: reasonOf(error) };
  }
  if (entering.drop) return entering;
  const entered = await next(entering);
  if (line && !entered?.drop) place($, { dimColor: true, children: [`pii ${line}`] });
  return entered;
}

/** Draws a text under the conversation's last row, where it scrolls with the rest. */
function place($, text) {
  const id = `text-${placedTexts.size}`;
  placedTexts.set(id, text);
  $.clock.after(1, () => $.ui.place({ id }));
}

export function drawPlaced($, e, next) {
  const text = e.props.plugin === "pii" && placedTexts.get(e.props.id);
  if (!text) return next(e);
  const { Box, Text } = $.ui.resolve(e);
  return Box({ paddingLeft: 2, children: [Text(text)] });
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
  const { answer, questions, choices, notice } = await ask($, "prompt", { text: e.text });
  if (answer !== undefined) {
    if (!isAtTerminal(e)) throw new Refusal(answer);
    // A pane that a prompt opens gets no keys, and so could not scroll.
    place($, { children: [answer] });
    // The host puts a dropped prompt back into the box.
    $.clock.after(REFILL_MS, () => $.prompt.fill({ text: "" }));
    throw new Refusal("That was for pii, and was not sent.");
  }
  if (notice) $.ui.toast(notice);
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
