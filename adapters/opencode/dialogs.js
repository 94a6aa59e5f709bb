// The server plugin has no dialog, so it asks through the TUI plugin, which runs in another thread.
// The channel does not leave the process: no command that the agent runs can answer in the user's place.

/** @import { Screen } from "../shared/shim_client.js" */

function openChannel(/** @type {(message: any) => void} */ onMessage) {
  const channel = new BroadcastChannel("pii");
  channel.onmessage = (/** @type {any} */ event) => onMessage(event.data);
  // It must not keep `opencode run` alive.
  channel.unref();
  return channel;
}

/** The TUI's end. Returns what closes it. */
export function offerDialogs(
  /** @type {NonNullable<Screen["choose"]>} */ choose,
  /** @type {(shown: { session: string, line: string }) => void} */ showLine,
) {
  const channel = openChannel(async ({ kind, id, question, labels, session, line }) => {
    if (kind === "line") showLine({ session, line });
    if (kind === "anyone") channel.postMessage({ kind: "here" });
    if (kind === "question")
      channel.postMessage({ kind: "answer", id, label: await choose(question, labels) });
  });
  channel.postMessage({ kind: "here" });
  return () => {
    channel.postMessage({ kind: "gone" });
    channel.close();
  };
}

/** The server's end. `choose` is defined only while a TUI is there. */
export function findDialogs() {
  /** @type {Map<string, (label?: string) => void>} */
  const waiting = new Map();
  let isThere = false;
  const channel = openChannel(({ kind, id, label }) => {
    if (kind === "here" || kind === "gone") isThere = kind === "here";
    for (const settled of kind === "gone" ? [...waiting.keys()] : kind === "answer" ? [id] : []) {
      waiting.get(settled)?.(label);
      waiting.delete(settled);
    }
  });
  channel.postMessage({ kind: "anyone" });
  /** @type {Screen["choose"]} */
  const choose = (question, labels) =>
    new Promise((resolve) => {
      if (!isThere) return resolve(undefined);
      const id = crypto.randomUUID();
      waiting.set(id, resolve);
      channel.postMessage({ kind: "question", id, question, labels });
    });
  return {
    get choose() {
      return isThere ? choose : undefined;
    },
    showLine: (/** @type {string} */ session, /** @type {string} */ line) =>
      channel.postMessage({ kind: "line", session, line }),
  };
}
