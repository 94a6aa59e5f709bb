// The state line. It stands in the footer, since the host puts a warning sign before a pinned line.

import { ask, NotInstalled, pollMs, reasonOf } from "./service.js";

let state = { line: "", detail: "" };

export async function refresh($, start = false) {
  const fresh = await ask($, "state", {}, { start }).catch((error) => ({
    line: error instanceof NotInstalled ? "🔓 not installed" : "⚠ blocking",
    detail: reasonOf(error),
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

export async function watchState($, start = true) {
  const { final } = await refresh($, start);
  if (!final) $.clock.after(pollMs(), () => watchState($, false));
}

export function drawState(_, e, next) {
  if (!state.line) return next(e);
  return next({ ...e, props: { ...e.props, modes: [...e.props.modes, `pii ${state.line}`] } });
}
