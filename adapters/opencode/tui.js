// pii for OpenCode's terminal UI: the state line, the /pii menu and the dialogs.

import { jsx } from "@opentui/solid/jsx-runtime";
import { createSignal } from "solid-js";
import { COMMAND, Conversation, POLL_MS, reasonOf } from "../shared/shim_client.js";
import { offerDialogs } from "./dialogs.js";

/** @import { TuiPluginApi, TuiPluginModule } from "@opencode-ai/plugin/tui" */
/** @import { Screen, State } from "../shared/shim_client.js" */

// A pause changes one conversation, and the home screen has none yet.
const NEEDS_SESSION = /^\s*pause\b.*--yes\s*$/is;

// What a large dialog takes beside its text. It starts a quarter down the screen, and does not scroll.
const DIALOG_COLUMNS = 88;
const FRAME_COLUMNS = 10;
const ALERT_ROWS = 7;
const SELECT_ROWS = 12;

/** The text in pieces that each fit into a dialog. */
function pages(
  /** @type {TuiPluginApi} */ { renderer },
  /** @type {string} */ text,
  /** @type {number} */ frame,
) {
  const columns = Math.max(Math.min(renderer.width, DIALOG_COLUMNS + 2) - FRAME_COLUMNS, 1);
  const rows = Math.max(Math.floor(renderer.height * 0.75) - frame, 1);
  const row = new RegExp(`.{1,${columns}}(?: |$)|.{${columns}}`, "gu");
  const lines = text.split("\n").flatMap((line) => line.match(row) ?? [""]);
  const starts = [...lines.keys()].filter((index) => index % rows === 0);
  return starts.map((start) => lines.slice(start, start + rows).join("\n"));
}

/** Resolves to what `render` passes to `done`, or to undefined if the user closes the dialog. */
async function openDialog(
  /** @type {TuiPluginApi["ui"]} */ { dialog },
  /** @type {(done: (value: string) => void) => any} */ render,
) {
  /** @type {string | undefined} */
  const answer = await new Promise((resolve) => {
    dialog.replace(
      () => render(resolve),
      () => resolve(undefined),
    );
    dialog.setSize("large");
  });
  if (answer !== undefined) dialog.clear();
  return answer;
}

/** @returns {Required<Omit<Screen, "showLine">>} */
function screenOf(/** @type {TuiPluginApi} */ api) {
  const { ui, theme } = api;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** Parallel calls may each ask. @type {<T>(dialogs: () => Promise<T>) => Promise<T>} */
  const inTurn = (dialogs) => {
    const answer = queue.then(dialogs);
    queue = answer.catch(() => {});
    return answer;
  };
  /** Returns whether the user read them all. */
  const read = async (/** @type {string[]} */ texts, total = texts.length) => {
    for (const [index, message] of texts.entries()) {
      const title = total > 1 ? `pii ${index + 1}/${total}` : "pii";
      const went = await openDialog(ui, (done) =>
        ui.DialogAlert({ title, message, onConfirm: () => done("on") }),
      );
      if (!went) return false;
    }
    return true;
  };
  /** @type {Required<Screen>["choose"]} */
  const choose = async (question, labels) => {
    const parts = pages(api, question, SELECT_ROWS);
    if (!(await read(parts.slice(0, -1), parts.length))) return undefined;
    const options = labels.map((label) => ({ title: label, value: label }));
    return openDialog(ui, (done) => {
      // Not as the title, which has one line.
      const text = jsx("text", { fg: theme.current.text, children: parts.at(-1) });
      // Letters meant for the prompt must not filter a question down to its yes.
      const skipFilter = labels.length <= 3;
      const select = ui.DialogSelect({
        title: "Choose",
        options,
        skipFilter,
        onSelect: ({ value }) => done(value),
      });
      return jsx("box", {
        children: [jsx("box", { paddingX: 4, paddingBottom: 1, children: text }), select],
      });
    });
  };
  return {
    tell: (text) => inTurn(() => read(pages(api, text, ALERT_ROWS))),
    input: (title) => inTurn(() => openDialog(ui, (onConfirm) => ui.DialogPrompt({ title, onConfirm }))),
    choose: (question, labels) => inTurn(() => choose(question, labels)),
  };
}

/** The conversation on screen. A subagent's is its parent's. */
class Shown extends Conversation {
  #api;
  #screen;

  /** @param {TuiPluginApi} api @param {Screen} screen @param {string} session */
  constructor(api, screen, session) {
    super(
      { host: "opencode", session: session || "none", cwd: api.state.path.directory || process.cwd() },
      screen,
    );
    this.#api = api;
    this.#screen = screen;
    this.session = session;
  }

  /** @override @param {string} line @returns {Promise<string>} */
  async command(line) {
    if (this.session || !NEEDS_SESSION.test(line)) return super.command(line);
    const { id } = (await this.#api.client.session.create({}, { throwOnError: true })).data;
    this.#api.route.navigate("session", { sessionID: id });
    return new Shown(this.#api, this.#screen, id).command(line);
  }
}

function sessionOnScreen(/** @type {TuiPluginApi} */ { route, state }) {
  /** @type {(id: string) => string} */
  const rootOf = (id) => {
    const parent = state.session.get(id)?.parentID;
    return parent ? rootOf(parent) : id;
  };
  return route.current.name === "session" ? rootOf(String(route.current.params?.sessionID)) : "";
}

/** Returns what redraws the line. */
function showState(/** @type {TuiPluginApi} */ api, /** @type {() => Conversation} */ shown) {
  const [state, setState] = createSignal(/** @type {State} */ ({ line: "", detail: "" }));
  const colour = () =>
    state().line.startsWith("🔒") ? api.theme.current.textMuted : api.theme.current.warning;
  const text = (/** @type {keyof State} */ key) =>
    jsx("text", {
      get fg() {
        return colour();
      },
      get children() {
        return state()[key];
      },
    });
  const detail = () =>
    jsx("box", {
      paddingX: 2,
      get visible() {
        return Boolean(state().detail);
      },
      children: text("detail"),
    });
  const line = () => text("line");
  api.slots.register({ slots: { home_prompt_right: line, session_prompt_right: line, app_bottom: detail } });
  const draw = async (start = false) => void setState(await shown().state(start));
  const poll = setInterval(draw, POLL_MS);
  api.lifecycle.onDispose(() => clearInterval(poll));
  api.event.on("session.error", () => draw(true));
  void draw(true);
  return draw;
}

/** Returns what sets the line. It shows only under its own conversation. */
function showMaskedLine(/** @type {TuiPluginApi} */ api) {
  const [last, setLast] = createSignal({ session: "", line: "" });
  const line = () => (last().session === sessionOnScreen(api) ? last().line : "");
  const draw = () =>
    jsx("text", {
      marginLeft: 3,
      fg: api.theme.current.textMuted,
      get visible() {
        return Boolean(line());
      },
      get children() {
        return line();
      },
    });
  api.slots.register({ slots: { app_bottom: draw } });
  return setLast;
}

/** @type {TuiPluginModule["tui"]} */
const tui = async (api) => {
  const screen = screenOf(api);
  let current = new Shown(api, screen, "");
  const shown = () => {
    if (current.session !== sessionOnScreen(api)) current = new Shown(api, screen, sessionOnScreen(api));
    return current;
  };
  const draw = showState(api, shown);
  const run = async (/** @type {string} */ line) => {
    const answer = await shown().command(line).catch(reasonOf);
    void draw();
    if (answer) screen.tell(answer);
  };
  api.lifecycle.onDispose(offerDialogs(screen.choose, showMaskedLine(api)));
  const title = "See and change what is kept from the model";
  api.keymap.registerLayer({
    commands: [{ namespace: "palette", name: "pii.menu", title, slashName: "pii", run: () => void run("") }],
  });
  // A slash command takes no arguments, so Enter on `/pii pause 5` is caught before it becomes a prompt.
  api.keymap.intercept("key", ({ event, consume }) => {
    const editor = api.renderer.currentFocusedEditor;
    if (event.name !== "return" || event.shift || api.ui.dialog.open || !editor) return;
    const line = COMMAND.exec(editor.plainText)?.[1];
    if (line === undefined) return;
    consume();
    editor.clear();
    void run(line);
  });
};

export default { id: "pii", tui };
