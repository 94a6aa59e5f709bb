// Without the gateway: masks each text on its way into the conversation. What cannot be checked is withheld.

import { raise, reasonOf } from "./service.js";

const ORGANISATION_GUARD = "cc-plugin-sec-default";
// Their arguments are paths and names for the host itself. Their rows are masked like any other.
const LOCAL_COMMANDS = ["pii", "add-dir", "cd", "export", "mcp", "model", "plugin", "rename", "resume"];

export function withheld(error) {
  return `[pii withheld this text: ${reasonOf(error)}]`;
}

async function maskTexts($, texts, about = {}) {
  try {
    return (await raise($, "mod.texts", { texts, ...about })).texts;
  } catch (error) {
    return texts.map(() => withheld(error));
  }
}

async function maskText($, text, about) {
  return text && (await maskTexts($, [text], about))[0];
}

/** The host lets a mod drop a picture, but not change one. So its masked text takes its place. */
async function maskMedia($, block, about) {
  const { text } = await raise($, "mod.media", { data: block.source.data, ...about }).catch((error) => ({
    text: withheld(error),
  }));
  return text ? { type: "text", text } : block;
}

async function maskContent($, content, about) {
  if (!Array.isArray(content)) return maskText($, content, about);
  const maskBlock = async (block) => {
    if (block.type === "text") return { ...block, text: await maskText($, block.text, about) };
    if (block.source?.data) return maskMedia($, block, about);
    if (block.type !== "tool_result") return block;
    return { ...block, content: await maskContent($, block.content, { tool_use_id: block.tool_use_id }) };
  };
  return Promise.all(content.map(maskBlock));
}

export async function onRow($, e, next) {
  const { message } = e;
  // The model's own words go back as it wrote them, and a row with no role goes to no model.
  if (message.role !== "user") return next(e);
  const content = await maskContent($, message.content, { checked: message.name === "file" });
  return next({ ...e, message: { ...message, content } });
}

export function withholdRow(_, e, next) {
  if (e.message.role !== "user") return next(e);
  const text = withheld();
  const emptied = (block) =>
    block.type === "tool_result" ? { ...block, content: text } : { type: "text", text };
  return next({ ...e, message: { ...e.message, content: e.message.content.map(emptied) } });
}

/** A file that comes with a picture keeps its text whatever `onRow` makes of it. */
export async function onAttachedFile($, e, next) {
  return next({ ...e, text: await maskText($, e.text) });
}

/** An organisation's guard keeps attachments from a user's mod. A tool's result can still be masked. */
export async function onMention($, e, next) {
  const { value: plugins } = await $.state.get({ plugin: "engine", key: "plugins" });
  if (plugins && !plugins.some(({ name }) => name === ORGANISATION_GUARD)) return next(e);
  const path = await maskText($, e.path);
  return {
    type: null,
    context: [`The user mentioned the file ${path}. It is not attached: read it yourself.`],
  };
}

export async function onSystemPrompt($, e, next) {
  const { sections } = await next(e);
  const texts = await maskTexts(
    $,
    sections.map(({ text }) => text),
  );
  return { sections: sections.map((section, index) => ({ ...section, text: texts[index] })) };
}

export async function onToolDescription($, e, next) {
  const described = await next(e);
  if (e.provider.plugin === "engine") return described;
  return { ...described, description: await maskText($, described.description) };
}

/** The request for a title quotes the description of a skill that the user ran. */
export async function onCommandDescription($, e, next) {
  if (e.provider.plugin === "engine") return next(e);
  return next({ ...e, description: await maskText($, e.description) });
}

export async function onCommandArguments($, e, next) {
  if (!e.args || LOCAL_COMMANDS.includes(e.command)) return next(e);
  const { texts } = await raise($, "mod.texts", { texts: [e.args] });
  return next({ ...e, args: texts[0] });
}
