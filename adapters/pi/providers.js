// Wraps Pi's providers, so that every request is masked: turns, summaries and other extensions' calls.
// Pi's own events would not do, since they miss summaries and let a request through when they throw.

import * as ai from "@earendil-works/pi-ai";

/** @import { Provider, StreamOptions } from "@earendil-works/pi-ai" */
/** @import { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent" */
/** @typedef {(path: string, body: unknown, options?: StreamOptions, recipient?: string) => Promise<any>} Mask */

const TRANSCRIPT = "/pi/transcript";
const UNWRAPPED = Symbol.for("pii.unwrapped");
const MASKED = Symbol.for("pii.masked");

/** Calls `visit` for each string in a payload, and puts what it returns in its place. */
function replaceStrings(/** @type {any} */ node, /** @type {(text: string) => string} */ visit) {
  if (typeof node !== "object" || node === null || ArrayBuffer.isView(node)) return;
  for (const [key, value] of Object.entries(node)) {
    if (typeof value !== "string") replaceStrings(value, visit);
    else if (visit(value) !== value) node[key] = visit(value);
  }
}

function stringsIn(/** @type {unknown} */ payload) {
  /** @type {Set<string>} */
  const found = new Set();
  replaceStrings(payload, (text) => found.add(text) && text);
  return found;
}

/** Other extensions can add to the payload after the transcript was masked. @type {(mask: Mask, options: any) => any} */
const withAdditionsMasked = (mask, options) => {
  if (!options?.onPayload) return options;
  /** @type {StreamOptions["onPayload"]} */
  const onPayload = async (payload, model) => {
    const checked = stringsIn(payload);
    const changed = (await options.onPayload(payload, model)) ?? payload;
    const added = [...stringsIn(changed)].filter((text) => !checked.has(text));
    if (added.length) {
      const masked = await mask("", added, options, model.provider);
      const swaps = new Map(added.map((text, index) => [text, masked[index]]));
      replaceStrings(changed, (text) => swaps.get(text) ?? text);
    }
    return changed;
  };
  return { ...options, onPayload };
};

/** @type {(provider: any, mask: Mask) => Provider} */
const wrapped = (provider, mask) => {
  const inner = provider[UNWRAPPED] ?? provider;
  const copy = Object.assign(Object.create(inner), inner, { [UNWRAPPED]: inner });
  for (const name of ["stream", "streamSimple", "classify", "generateImages"]) {
    if (!inner[name]) continue;
    /** @type {(model: any, context: unknown, options: any) => Promise<any>} */
    const send = async (model, context, options) => {
      // One wrapped provider can hand a request on to another.
      if (options?.[MASKED] === context) return inner[name](model, context, options);
      const masked = await mask(TRANSCRIPT, context, options, model.provider);
      return inner[name](model, masked, { ...withAdditionsMasked(mask, options), [MASKED]: masked });
    };
    /** @type {(...args: Parameters<typeof send>) => unknown} */
    const stream = (model, context, options) =>
      ai.lazyStream(model, () => send(model, context, options), undefined, options?.signal);
    copy[name] = name.startsWith("stream") ? stream : send;
  }
  return copy;
};

/** Every request passes this method, which is private to Pi. Returns whether it is still there. */
export function wrapRuntime(/** @type {any} */ prototype, /** @type {Mask} */ mask) {
  if (typeof prototype?.prepareRequest !== "function") return false;
  // After a reload, the new wrapper takes the old one's place.
  prototype[UNWRAPPED] ??= prototype.prepareRequest;
  prototype.prepareRequest = async function (/** @type {unknown[]} */ ...args) {
    const prepared = await prototype[UNWRAPPED].apply(this, args);
    return { ...prepared, provider: wrapped(prepared.provider, mask) };
  };
  return true;
}

/** For extensions that call pi-ai's own `complete` or `stream`, which go by API and not through Pi. */
export function wrapEachApi(/** @type {Mask} */ mask) {
  const { getApiProviders, getApiProvider, registerApiProvider } = /** @type {any} */ (ai);
  for (const provider of getApiProviders?.() ?? []) {
    if (UNWRAPPED in provider) continue;
    registerApiProvider(wrapped(provider, mask));
    getApiProvider(provider.api)[UNWRAPPED] = provider;
  }
}

/**
 * The public way. Another extension's `registerProvider` undoes it, so it is repeated before each request.
 * @param {ExtensionAPI} pi @param {ExtensionContext} ctx @param {Mask} mask
 */
export function wrapEachProvider(pi, { modelRegistry, model }, mask) {
  const models = [...modelRegistry.getAvailable(), ...(model ? [model] : [])];
  for (const id of new Set(models.map(({ provider }) => provider))) {
    const provider = modelRegistry.getProvider(id);
    if (provider && !(UNWRAPPED in provider)) pi.registerProvider(wrapped(provider, mask));
  }
}
