// `/pii` and its menu.

import { closePane, showPane } from "./pane.js";
import { ask, reasonOf } from "./service.js";
import { refresh } from "./state.js";

// The terminal, Remote Control and the command line. Not schedules, other agents or other plugins.
const USER_ORIGINS = ["composer", "bridge", "sdk"];
const ECHO = "<command-name>/pii</command-name>";

export function isTyped(e) {
  return USER_ORIGINS.includes(e.origin.kind);
}

export function isAtTerminal(e) {
  return e.origin.kind === "composer";
}

export async function onCommand($, e) {
  if (!isTyped(e)) return { text: "Only the user gives pii commands." };
  if (!isAtTerminal(e)) return { text: (await answerTo($, e.args)).typed, isTextDisplayOnly: true };
  await runInPane($, e.args);
  return {};
}

/** Away from the terminal, the host keeps the line that was typed, and sends it with the next prompt. */
export function forgetArguments(_, e, next) {
  const isOurs = (block) => block.text?.startsWith(ECHO);
  const content = e.message.content.map((block) => (isOurs(block) ? { ...block, text: ECHO } : block));
  return next({ ...e, message: { ...e.message, content } });
}

async function answerTo($, line) {
  return ask($, "command", { line }).catch((error) => {
    const text = reasonOf(error);
    return { text, typed: text, choices: [] };
  });
}

async function runInPane($, line) {
  const { text, choices, completes } = await answerTo($, line);
  await refresh($);
  if (completes) {
    return showPane($, {
      text,
      field: "Type here",
      onAnswer: (rest) => runInPane($, `${completes} ${rest}`),
    });
  }
  const onAnswer = (command) => (command ? runInPane($, command) : closePane($));
  return showPane($, choices.length > 0 ? { text, choices, onAnswer } : { text });
}
