// pii for OpenCode's server: masks each request, guards each tool call, and puts real values into replies.

import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { isatty } from "node:tty";
import { isMainThread } from "node:worker_threads";
import { Conversation, HEADLESS, INSIDE_AGENT, withValues } from "../shared/shim_client.js";
import { findDialogs } from "./dialogs.js";
import { leadsToUs, NO_WEBSOCKET_HEADER, ORIGIN_HEADER, shared, wrapFetch } from "./fetch.js";

/** @import { Hooks, Plugin, PluginInput } from "@opencode-ai/plugin" */
/** @import { Screen } from "../shared/shim_client.js" */
/**
 * @typedef {object} Session
 * @property {Conversation} conversation A subagent shares its parent's, and so its pause and its consents.
 * @property {string} root
 * @property {boolean} [summarises]
 * @property {number} [maskedBefore] The count of masked requests before its latest one.
 * @property {{ messageID: string, text: string }} [answer] To a typed command.
 */

const LOCK = "pii-plugin-not-loaded";
const HELD = /^pii:/;
// Other packages may bring their own HTTP client, a WebSocket or an envelope that hides the request.
const SENDS_BY_FETCH = /^@(ai-sdk|openrouter)\//;
const FOR_PII = /^\s*(pii[:!]|\/pii\b)/i;
const BYPASSED =
  "pii: A request reached the model unmasked, because a plugin or provider brings its own `fetch`. " +
  "Remove it and restart OpenCode.";
const OWN_FETCH =
  "pii: This provider's own `fetch` did not pass a test request through pii, so nothing was sent. " +
  "Log in again, or remove the plugin that gives it an HTTP client of its own.";
const IS_RUN = isMainThread && process.argv.includes("run");
const IS_NESTED = isMainThread && INSIDE_AGENT in process.env;

// As early as can be, since another plugin may keep the `fetch` that it finds.
wrapFetch();
const dialogs = findDialogs();

/** @type {Hooks["config"]} */
const unlock = async (config) => {
  const locked = /** @type {{ enabled_providers?: string[] }} */ (config);
  if (!locked.enabled_providers?.includes(LOCK)) return;
  const enabled = locked.enabled_providers
    .filter((name) => name !== LOCK)
    .map((name) => name.replace(HELD, ""));
  if (enabled.length) locked.enabled_providers = enabled;
  else delete locked.enabled_providers;
};

/** The program behind the `bash` tool. OpenCode passes over fish, nu and a shell that is not installed. */
function shellOf(/** @type {string | undefined} */ configured) {
  const named = configured || process.env.SHELL || "";
  const isGitBash = process.platform === "win32" && /^(\/.*\/)?bash(\.exe)?$/.test(named);
  const places = (process.env.PATH ?? "").split(delimiter).map((folder) => resolve(folder, named));
  const isInstalled = named && places.some((place) => existsSync(place) || existsSync(`${place}.exe`));
  if (isGitBash || (isInstalled && !/\b(fish|nu)(\.exe)?$/i.test(named))) return named;
  return process.platform === "win32" ? "powershell" : "bash";
}

/** Returns what finds the session with an id. */
function sessionsOf(/** @type {PluginInput} */ { client, directory }) {
  /** @type {(session: string) => Screen} */
  const screenOf = (session) => ({
    tell: (message) =>
      IS_RUN
        ? HEADLESS.tell(message)
        : client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {}),
    get choose() {
      return dialogs.choose;
    },
    showLine: (line) => dialogs.showLine(session, line),
  });
  /** @type {Map<string, Session>} */
  const sessions = new Map();
  /** @type {(id: string) => Promise<Session>} */
  const find = async (id) => {
    const known = sessions.get(id);
    if (known) return known;
    const parentID = (await client.session.get({ path: { id }, throwOnError: true })).data.parentID;
    const root = parentID ? (await find(parentID)).root : id;
    const conversation = new Conversation(
      { host: "opencode", session: root, cwd: directory },
      screenOf(root),
    );
    sessions.set(id, sessions.get(id) ?? { conversation, root });
    return find(id);
  };
  return find;
}

/** @typedef {ReturnType<typeof sessionsOf>} Find */

/** `opencode run` puts quotes around an argument with spaces, and adds piped input. */
function typedOnCommandLine(/** @type {string} */ text) {
  const quoted = process.argv.map((word) => (word.includes(" ") ? `"${word.replaceAll('"', '\\"')}"` : word));
  for (let start = 0; start < quoted.length; start++) {
    for (let end = start + 1; end <= quoted.length; end++) {
      const joined = quoted.slice(start, end).join(" ");
      if (joined === text) return process.argv.slice(start, end).join(" ");
      if (!text.startsWith(joined)) break;
    }
  }
}

/** @returns {Hooks} */
function promptHooks(/** @type {Find} */ find) {
  // The terminal UI takes piped input as its first prompt.
  let isPiped = !isMainThread && !isatty(0);
  return {
    "command.execute.before": async (_, { parts }) => {
      for (const part of parts) Object.assign(part, { fromTemplate: true });
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const session = await find(sessionID);
      const isTemplate = parts.some((part) => "fromTemplate" in part);
      for (const part of parts) Reflect.deleteProperty(part, "fromTemplate");
      const part = parts.find((part) => part.type === "text" && !part.synthetic);
      const isUsers = !isTemplate && !isPiped && !IS_NESTED && session.root === sessionID;
      isPiped = false;
      if (!isUsers || part?.type !== "text") return;
      const typed = IS_RUN ? typedOnCommandLine(part.text) : part.text;
      if (!typed) return;
      if (FOR_PII.test(typed)) part.text = typed;
      const text = await session.conversation.prompt(part.text);
      if (text === undefined) return;
      // An error thrown here would not be shown, so the command is emptied and its request stopped.
      parts.splice(0, parts.length, { ...part, text: "pii", ignored: true, synthetic: true });
      session.answer = { messageID: message.id, text: text || "Nothing was changed." };
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env[INSIDE_AGENT] = "1";
    },
  };
}

/** OpenCode retries after an error that holds a number such as 503. A word joiner does not show. */
const finalError = (/** @type {string} */ text) => new Error(text.replace(/(42|50|52)(?=\d)/g, "$1\u2060"));

/** @returns {Hooks} */
function modelHooks(/** @type {Find} */ find, /** @type {() => string} */ shell) {
  let isBypassed = false;
  /** For when the model has answered. */
  const answered = async (/** @type {string} */ sessionID) => {
    const session = await find(sessionID);
    isBypassed ||= session.maskedBefore === shared.masked;
    return session;
  };
  return {
    "chat.headers": async ({ sessionID, agent, model, provider, message }, { headers }) => {
      const session = await find(sessionID);
      if (session.answer?.messageID === message.id) throw finalError(session.answer.text);
      if (isBypassed) throw new Error(BYPASSED);
      if (!SENDS_BY_FETCH.test(model.api.npm)) {
        const fix = "Reach this model through an @ai-sdk package, such as @ai-sdk/openai-compatible.";
        throw new Error(`pii: What ${model.api.npm} sends cannot be masked, so nothing was sent. ${fix}`);
      }
      const { fetch: own, baseURL } = provider.options ?? {};
      const address = baseURL || model.api.url || "https://provider.invalid";
      if (own && !(await leadsToUs(own, address, model.api.id))) throw new Error(OWN_FETCH);
      const retold = agent === "compaction";
      if (agent !== "title") Object.assign(session, { summarises: retold, maskedBefore: shared.masked });
      const origin = `${sessionID} ${retold}`;
      shared.origins.set(origin, { conversation: session.conversation, retold });
      Object.assign(headers, { [ORIGIN_HEADER]: origin, [NO_WEBSOCKET_HEADER]: "true" });
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      // A command's template can start a task, which no model wrote.
      const isTemplate = tool === "task" && "command" in args;
      const { conversation } = await (isTemplate ? find : answered)(sessionID);
      const id = isTemplate ? undefined : callID;
      const reason = await conversation.guard({ id, tool, arguments: args, shell: shell() });
      if (reason) throw new Error(reason);
    },
    "experimental.text.complete": async ({ sessionID }, output) => {
      const { conversation, root, summarises } = await answered(sessionID);
      output.text = await conversation.reply(output.text, root === sessionID && !summarises && !IS_NESTED);
    },
  };
}

/** @type {(client: PluginInput["client"], find: Find) => Hooks["event"]} */
const showValuesInTitles =
  (client, find) =>
  async ({ event }) => {
    if (event.type !== "session.updated" || !event.properties.info.title.includes("PII_")) return;
    const { id, title: written } = event.properties.info;
    const title = withValues(written, await (await find(id)).conversation.learn(written, new Map()));
    if (title !== written) await client.session.update({ path: { id }, body: { title } });
  };

/** Under `opencode serve`, `client` reaches the server over HTTP, and sends it titles with real values. */
function exemptFromProxy(/** @type {string} */ host) {
  const { env } = process;
  if (!(env.http_proxy || env.HTTP_PROXY || env.all_proxy || env.ALL_PROXY)) return;
  const listed = [env.no_proxy, env.NO_PROXY].flatMap((list) => list?.split(",") ?? []).filter(Boolean);
  env.no_proxy = env.NO_PROXY = listed.includes("*") ? "*" : [...new Set([...listed, host])].join();
}

/** @type {Plugin} */
const server = async (input) => {
  // A second copy would take the values that the first put into a call for the model's own.
  if (!shared.owners.has(input.directory)) shared.owners.set(input.directory, import.meta.url);
  if (shared.owners.get(input.directory) !== import.meta.url) return {};
  exemptFromProxy(input.serverUrl.hostname);
  const find = sessionsOf(input);
  let shell = "";
  return {
    ...promptHooks(find),
    ...modelHooks(find, () => shell),
    config: async (config) => {
      shell = shellOf(/** @type {{ shell?: string }} */ (config).shell);
      await unlock(config);
    },
    event: showValuesInTitles(input.client, find),
    dispose: async () => void shared.owners.delete(input.directory),
  };
};

// The /api/session routes load only a plugin that has `setup`.
export default { id: "pii", server, setup: wrapFetch };
