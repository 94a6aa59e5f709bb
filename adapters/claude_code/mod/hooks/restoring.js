// Without the gateway: puts values back into tool calls, and draws them on screen.

import { ask, raise, reasonOf } from "./service.js";

const DRAWN = ["text", "input", "output", "questions"];
const IN_AUTO_MODE =
  "In auto mode, pii cannot put real values into a call. Shift+tab switches to a mode where it can, such as accept edits.";

const rewritten = new Set();

export async function onToolCall($, e, next) {
  // Our own question to the user.
  if (next.origin.plugin === "pii") return next(e);
  const { tool, tool_use_id, agentId, requestMeta, ...given } = e;
  const verdict = await judge($, { tool, id: tool_use_id, arguments: given }).catch((error) => ({
    reason: `pii: ${reasonOf(error)}`,
  }));
  if (verdict.action !== "allow") return { deny: verdict.reason };
  if (verdict.notice) $.ui.log(verdict.notice.replace(/^pii /, ""));
  if (JSON.stringify(verdict.arguments) === JSON.stringify(given)) return next(e);
  rewritten.add(tool_use_id);
  try {
    return await next({ ...e, ...verdict.arguments });
  } finally {
    rewritten.delete(tool_use_id);
  }
}

async function judge($, call) {
  const { value: mode } = await $.state.get({ plugin: "engine", key: "mode" });
  const settled = await raise($, "mod.call", { ...call, mode });
  if (settled?.action === "block") $.ui.log(IN_AUTO_MODE);
  if (settled) return settled;
  const hasUser = mode !== "dontAsk" && (await $.session.surfaces()).length > 0;
  const request = { tool: call.tool, arguments: call.arguments, can_ask: hasUser };
  let verdict = await ask($, "call", request);
  while (verdict.action === "ask") {
    const { question, choices } = verdict;
    const label = await $.ui.ask(question, { options: Object.keys(choices), header: "pii" }).catch(() => "");
    const answer = Object.hasOwn(choices, label) ? choices[label] : "no";
    verdict = await ask($, "call", { ...request, asked: question, answer });
  }
  return verdict;
}

/** The classifier also works outside auto mode, as in a plan begun there. It must not see a restored call. */
export function onClassifier($, e, next) {
  if (!rewritten.has(e.tool_use_id)) return next(e);
  $.ui.log(IN_AUTO_MODE);
  return { decision: "deny", reason: IN_AUTO_MODE };
}

export async function drawValues($, e, next) {
  const props = Object.fromEntries(
    DRAWN.filter((name) => name in e.props).map((name) => [name, e.props[name]]),
  );
  if (!JSON.stringify(props).includes("PII")) return next(e);
  const shown = await raise($, "mod.show", { props });
  if (props.questions) shown.props.questions = shown.props.questions.map(withLabelsOf(props.questions));
  return next({ ...e, props: { ...e.props, ...shown.props } });
}

/** The host lets no mod redraw an option's label, so its value goes into the description. */
function withLabelsOf(asked) {
  return (question, index) => {
    const options = question.options.map((option, place) => {
      const { label } = asked[index].options[place];
      return label === option.label
        ? option
        : { ...option, label, description: `${option.label}: ${option.description}` };
    });
    return { ...question, options };
  };
}
