// pii for Pi: masks each request, guards each tool call, and shows real values and the state.

import * as host from "@earendil-works/pi-coding-agent";
import { COMMAND, Conversation, HEADLESS, INSIDE_AGENT, POLL_MS, withValues } from "../shared/shim_client.js";
import { wrapEachApi, wrapEachProvider, wrapRuntime } from "./providers.js";

/** @import { Mask } from "./providers.js" */
/** @import { Screen } from "../shared/shim_client.js" */
/** @typedef {{ conversation: Conversation, values?: Map<string, string> }} Open */

// An RPC client need not answer dialogs.
const RPC_DIALOG_MS = 120_000;
const UNWRAPPABLE = "pii cannot mask this release of Pi, so nothing was sent. Upgrade pii.";

/**
 * Shared by reloads, by a user's and a project's copy, and by sessions that other extensions start.
 * @type {{ sessions: Map<string, Open>, owner?: string, nested: boolean }}
 */
const shared = /** @type {any} */ (globalThis)[Symbol.for("pii.pi")] ?? {
  sessions: new Map(),
  nested: INSIDE_AGENT in process.env,
};
Object.assign(globalThis, { [Symbol.for("pii.pi")]: shared });

/** @type {Mask} */
async function mask(path, body, options, recipient) {
  // Summaries and other extensions' calls have ids of their own, and retell the first session.
  const own = shared.sessions.get(options?.sessionId ?? "");
  const [first] = shared.sessions.values();
  const { conversation, values } = own ??
    first ?? { conversation: conversationOf("none", process.cwd(), HEADLESS) };
  const masked = await conversation.ask("request", { path, body, recipient, retold: !own }, options?.signal);
  // Drawing cannot wait for the service, and a model can only write placeholders that it was sent.
  if (values) await conversation.learn(JSON.stringify(masked.body), values);
  return masked.body;
}

/** @type {(session: string, cwd: string, screen: Screen) => Conversation} */
const conversationOf = (session, cwd, screen) => new Conversation({ host: "pi", session, cwd }, screen);

/** @returns {Screen} */
function screenOf(/** @type {host.ExtensionContext} */ ctx) {
  if (!ctx.hasUI) return HEADLESS;
  const options = () => ({ signal: ctx.signal, timeout: ctx.mode === "rpc" ? RPC_DIALOG_MS : undefined });
  return {
    tell: (text) => ctx.ui.notify(text, "info"),
    choose: (question, labels) => ctx.ui.select(question, labels, options()),
    input: (question) => ctx.ui.input(question, "", options()),
  };
}

/** @returns {Open} */
function opened(/** @type {host.ExtensionContext} */ ctx) {
  const id = ctx.sessionManager.getSessionId();
  const open = shared.sessions.get(id) ?? { conversation: conversationOf(id, ctx.cwd, screenOf(ctx)) };
  shared.sessions.set(id, open);
  return open;
}

/** False in a subagent, whose prompt a model wrote and whose reply a model reads. */
function facesUser(/** @type {host.ExtensionContext} */ ctx) {
  const [first] = shared.sessions.values();
  return ctx.mode === "tui" || (!shared.nested && opened(ctx) === (first ?? opened(ctx)));
}

/** Without a UI, Pi joins piped input and `@files` to the prompt. */
function isTyped(/** @type {host.ExtensionContext} */ ctx, /** @type {(text: string) => boolean} */ isIt) {
  return facesUser(ctx) && (ctx.hasUI || process.argv.some(isIt));
}

function maskRequests(/** @type {host.ExtensionAPI} */ pi) {
  // Already now, since another extension may call a model before our first event.
  wrapRuntime(host.ModelRuntime?.prototype, mask);
  wrapEachApi(mask);
  let wrapsRuntime = false;
  let isWrapped = false;
  /** @type {(event: unknown, ctx: host.ExtensionContext) => { cancel: boolean } | undefined} */
  const wrap = (_, ctx) => {
    try {
      const { runtime } = /** @type {any} */ (ctx.modelRegistry);
      wrapsRuntime ||= wrapRuntime(runtime && Object.getPrototypeOf(runtime), mask);
      if (!wrapsRuntime) wrapEachProvider(pi, ctx, mask);
      wrapEachApi(mask);
      isWrapped = true;
    } catch {
      isWrapped = false;
      screenOf(ctx).tell(UNWRAPPABLE);
      return { cancel: true };
    }
  };
  pi.on("session_start", (event, ctx) => void wrap(event, ctx));
  pi.on("turn_start", (event, ctx) => void wrap(event, ctx));
  pi.on("session_before_compact", wrap);
  pi.on("session_before_tree", wrap);
  pi.on("before_provider_request", (_, ctx) => {
    if (!isWrapped) ctx.abort();
  });
}

function takePrompts(/** @type {host.ExtensionAPI} */ pi) {
  /** @type {(text: string, ctx: host.ExtensionContext) => Promise<boolean>} */
  const wasCommand = async (text, ctx) => {
    const answer = await opened(ctx).conversation.prompt(text);
    if (answer) screenOf(ctx).tell(answer);
    return answer !== undefined;
  };
  pi.on("input", async ({ text, source }, ctx) => {
    const typed = source !== "extension" && isTyped(ctx, (argument) => argument === text);
    return { action: typed && (await wasCommand(text, ctx)) ? "handled" : "continue" };
  });
  pi.registerCommand("pii", {
    description: "See and change what is kept from the model",
    handler: async (line, ctx) => {
      if (isTyped(ctx, (argument) => COMMAND.exec(argument)?.[1]?.trim() === line.trim())) {
        await wasCommand(`/pii ${line}`, ctx);
      } else screenOf(ctx).tell("pii: Only the user can give commands.");
    },
  });
}

function guardCalls(/** @type {host.ExtensionAPI} */ pi) {
  pi.on("tool_call", async ({ toolCallId, parentToolCallId, toolName, input }, ctx) => {
    // A script wrote a nested call, perhaps from what it read.
    const id = parentToolCallId ? undefined : toolCallId;
    const reason = await opened(ctx).conversation.guard({ id, tool: toolName, arguments: input });
    return reason ? { block: true, reason } : undefined;
  });
}

/** The terminal UI only draws real values. Other modes print the stored message, so they get them there. */
function showValues(/** @type {host.ExtensionAPI} */ pi) {
  /** @type {Map<string, string>} */
  const values = new Map();
  pi.on("session_start", async (_, ctx) => {
    const open = opened(ctx);
    if (ctx.mode !== "tui") return;
    open.values = await open.conversation.learn(JSON.stringify(ctx.sessionManager.getEntries()), values);
  });
  pi.registerMarkdownTransformer((text) => withValues(text, values), {
    messageTypes: ["assistant", "assistant-thinking", "summary"],
  });
  /** @type {(args: unknown) => any} */
  const shown = (args) =>
    args &&
    JSON.parse(JSON.stringify(args), (_, value) =>
      typeof value === "string" ? withValues(value, values) : value,
    );
  pi.registerToolRenderer((_, next) => {
    const renderers = next();
    const { renderCall, renderResult } = renderers ?? {};
    return (
      renderers && {
        ...renderers,
        renderCall:
          renderCall &&
          ((args, theme, context) => renderCall(shown(args), theme, { ...context, args: shown(args) })),
        renderResult:
          renderResult &&
          ((result, options, theme, context) =>
            renderResult(result, options, theme, { ...context, args: shown(context.args) })),
      }
    );
  });
  pi.on("message_end", async ({ message }, ctx) => {
    if (message.role !== "assistant") return;
    const { conversation } = opened(ctx);
    const content = await Promise.all(
      message.content.map(async (part) =>
        part.type === "text" ? { ...part, text: await conversation.reply(part.text, facesUser(ctx)) } : part,
      ),
    );
    return ctx.mode === "tui" ? undefined : { message: { ...message, content } };
  });
}

function showState(/** @type {host.ExtensionAPI} */ pi) {
  /** @type {NodeJS.Timeout | undefined} */
  let poll;
  let drawn = "";
  /** @type {(ctx: host.ExtensionContext, start?: boolean) => Promise<void>} */
  const draw = async (ctx, start) => {
    const { line, detail } = await opened(ctx).conversation.state(start);
    const text = `${line}  ${detail}`.trim();
    // A context is dead once its session has ended.
    if (!poll || text === drawn) return;
    drawn = text;
    ctx.ui.setStatus("pii", text);
  };
  pi.on("session_start", (_, ctx) => {
    if (!ctx.hasUI) return;
    clearInterval(poll);
    poll = setInterval(draw, POLL_MS, ctx).unref();
    void draw(ctx, true);
  });
  pi.on("agent_settled", (_, ctx) => void (poll && draw(ctx)));
  pi.on("session_shutdown", () => {
    clearInterval(poll);
    poll = undefined;
    drawn = "";
  });
}

/** @type {host.ExtensionFactory} */
export default function pii(pi) {
  // A second copy would take the values that the first put into a call for the model's own.
  shared.owner ??= import.meta.url;
  if (shared.owner !== import.meta.url) return;
  process.env[INSIDE_AGENT] = "1";
  for (const part of [maskRequests, takePrompts, guardCalls, showValues, showState]) part(pi);
  pi.on("session_shutdown", (_, ctx) => {
    shared.sessions.delete(ctx.sessionManager.getSessionId());
    if (!shared.sessions.size) shared.owner = undefined;
  });
}
