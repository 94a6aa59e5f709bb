// Wraps `fetch`, since no set of OpenCode's hooks sees everything that goes to a model.

import { Conversation, HEADLESS, Refusal } from "../shared/shim_client.js";

/** @typedef {{ conversation: Conversation, retold: boolean }} Origin */

/** Set by `chat.headers`, and never sent. */
export const ORIGIN_HEADER = "x-pii-origin";
/** With this header OpenCode uses HTTP, where it might open a WebSocket. */
export const NO_WEBSOCKET_HEADER = "x-opencode-title";

const PROBE = "pii-checks-this-fetch";
const PROBE_MS = 30_000;

const NOT_JSON = "pii: This request's body is not JSON, so it cannot be checked. Choose another provider.";
const UNGUARDED =
  "pii: OpenCode's /api/session routes call no plugin, so pii cannot guard their tools. Use /session.";

/**
 * Shared by reloads, and by a user's and a project's copy.
 * @type {{ origins: Map<string, Origin>, owners: Map<string, string>, probes?: Map<string, () => void>,
 *   masked: number, wraps?: true }}
 */
export const shared = /** @type {any} */ (globalThis)[Symbol.for("pii.opencode")] ?? {
  origins: new Map(),
  owners: new Map(),
  masked: 0,
};
Object.assign(globalThis, { [Symbol.for("pii.opencode")]: shared });

/** Strict enough to leave MCP and login traffic alone. */
function isForModel(/** @type {any} */ body) {
  if (typeof body !== "object" || body === null || "jsonrpc" in body) return false;
  const history = body.messages ?? body.contents ?? body.request?.contents;
  return Array.isArray(history) || Boolean(body.model && (body.input || body.prompt));
}

/** @type {(input: Parameters<typeof fetch>[0], init: RequestInit | undefined) => Promise<any>} */
async function parsedBody(input, init) {
  const body = init?.body ?? (input instanceof Request && input.body ? await input.clone().blob() : null);
  // A stream can be read only once.
  if (body === null || Symbol.asyncIterator in Object(body)) return undefined;
  return new Response(body).json().catch(() => undefined);
}

/** A plugin may rebuild the headers or the body, so a probe has its name in both. */
function stopProbe(/** @type {Headers} */ headers, /** @type {unknown} */ body) {
  for (const [name, arrived] of shared.probes ?? []) {
    if (headers.get(ORIGIN_HEADER) !== name && !JSON.stringify(body ?? "").includes(name)) continue;
    arrived();
    throw new DOMException("The probe has arrived.", "AbortError");
  }
}

/** @type {WeakMap<typeof fetch, Promise<boolean>>} */
const probed = new WeakMap();

/**
 * Whether a provider's own `fetch` ends in ours. It gets a request with no text of the user's to find out.
 * @type {(send: typeof fetch, baseUrl: string, model: string) => Promise<boolean>}
 */
export async function leadsToUs(send, baseUrl, model) {
  if (!probed.has(send)) probed.set(send, probe(send, baseUrl, model));
  if (await probed.get(send)) return true;
  // A login that failed may work next time.
  probed.delete(send);
  return false;
}

/** @type {typeof leadsToUs} */
async function probe(send, baseUrl, model) {
  const name = `${PROBE}-${crypto.randomUUID()}`;
  const arrival = new AbortController();
  shared.probes ??= new Map();
  shared.probes.set(name, () => arrival.abort());
  const messages = [{ role: "user", content: name }];
  const init = {
    method: "POST",
    headers: { "content-type": "application/json", [ORIGIN_HEADER]: name, [NO_WEBSOCKET_HEADER]: "true" },
    body: JSON.stringify({ model, messages, input: messages }),
    signal: AbortSignal.any([arrival.signal, AbortSignal.timeout(PROBE_MS)]),
  };
  const ended = new Promise((done) => init.signal.addEventListener("abort", done));
  const sent = (async () => send(`${baseUrl}/chat/completions`, init))().catch(() => {});
  await Promise.race([ended, sent]);
  void sent.then(() => shared.probes?.delete(name));
  return arrival.signal.aborted;
}

/** @type {(input: Parameters<typeof fetch>[0], init?: RequestInit) => Promise<RequestInit | undefined>} */
async function maskedInit(input, init) {
  const given = input instanceof Request ? input : undefined;
  const headers = new Headers(init?.headers ?? given?.headers);
  const origin = shared.origins.get(headers.get(ORIGIN_HEADER) ?? "");
  const body = await parsedBody(input, init);
  if (!origin) stopProbe(headers, body);
  if (!origin && !isForModel(body)) return init;
  if (body === undefined) throw new Refusal(NOT_JSON);
  const session = headers.get("x-opencode-session-id") ?? headers.get("x-session-id");
  if (!origin && session && body.tools?.length) throw new Refusal(UNGUARDED);
  for (const name of [ORIGIN_HEADER, NO_WEBSOCKET_HEADER, "content-length"]) headers.delete(name);
  const names = { host: "opencode", session: session ?? "none", cwd: process.cwd() };
  const conversation = origin?.conversation ?? new Conversation(names, HEADLESS);
  const url = new URL(given?.url ?? String(input));
  const where = { path: decodeURIComponent(url.pathname), recipient: url.origin };
  const request = { ...where, headers: Object.fromEntries(headers), body, retold: origin?.retold ?? true };
  const masked = await conversation.ask("request", request, init?.signal ?? given?.signal);
  shared.masked++;
  return { ...init, headers: masked.headers, body: JSON.stringify(masked.body) };
}

/** As a provider's own final error, which each of OpenCode's clients shows and none retries. */
function refused(/** @type {string} */ message) {
  const error = { type: "invalid_request_error", message };
  return Response.json({ type: "error", message, error }, { status: 400, statusText: "Refused by pii" });
}

export function wrapFetch() {
  if (shared.wraps) return;
  shared.wraps = true;
  const send = globalThis.fetch;
  /** @type {typeof fetch} */
  const wrapper = (input, init) =>
    maskedInit(input, init).then(
      (masked) => send(input, masked),
      (error) => (error instanceof Refusal ? refused(error.message) : Promise.reject(error)),
    );
  globalThis.fetch = Object.assign(wrapper, send);
}
