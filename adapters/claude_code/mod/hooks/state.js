// The state line. It stands in the footer, since the host puts a warning sign before a pinned line.

import { ask, NotInstalled, reasonOf } from "./service.js";

const REFRESH_MS = 1000;

let state = { line: "", detail: "", waiting: false };

export async function refresh($, { start = false, wake = false } = {}) {
  const fresh = await ask($, "state", { wake }, { start }).catch((error) => ({
    line: error instanceof NotInstalled ? "🔓 not installed" : "⚠ blocking",
    detail: reasonOf(error),
    waiting: false,
    final: error instanceof NotInstalled,
  }));
  const changed = fresh.line !== state.line || fresh.detail !== state.detail;
  state = fresh;
  if (changed) {
    $.ui.status(fresh.detail || undefined);
    $.ui.invalidate("ui.render");
  }
  return fresh;
}

/** A change of the text in the prompt box has the models load before the prompt is sent. */
export async function watchState($, lastDraft) {
  const { text: draft } = await $.prompt.read();
  const { final } = await refresh($, { start: lastDraft === undefined, wake: draft !== lastDraft });
  if (!final) $.clock.after(REFRESH_MS, () => watchState($, draft));
}

export function drawState(_, e, next) {
  if (!state.line) return next(e);
  return next({ ...e, props: { ...e.props, modes: [...e.props.modes, `pii ${state.line}`] } });
}
