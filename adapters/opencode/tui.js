// pii for OpenCode's terminal UI: the state line, the /pii menu and the dialogs.

import { jsx } from "@opentui/solid/jsx-runtime";
import { createSignal } from "solid-js";
import { COMMAND, Conversation, POLL_MS, reasonOf } from "../shim_client.js";
import { offerDialogs } from "./dialogs.js";

/** @import { TuiPluginApi, TuiPluginModule } from "@opencode-ai/plugin/tui" */
/** @import { Screen, State } from "../shim_client.js" */

// These change one conversation, and the home screen has none yet.
const NEEDS_SESSION = /^\s*(pause\b.*--yes|rules-only)\s*$/is;

/** @returns {Required<Screen>} */
function screenOf(/** @type {TuiPluginApi} */ { ui, theme }) {
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** One at a time, since parallel calls may each ask. Closing a dialog gives undefined. */
  const open = (/** @type {(done: (value?: string) => void) => any} */ render) => {
    /** @type {Promise<string | undefined>} */
    const answer = queue.then(
      () =>
        new Promise((resolve) => {
          const done = (/** @type {string | undefined} */ value) => {
            resolve(value);
            ui.dialog.clear();
          };
          ui.dialog.replace(
            () => render(done),
            () => resolve(undefined),
          );
          ui.dialog.setSize("large");
        }),
    );
    // A dialog clears the stack after its callback, which would close the next one.
    queue = answer.then(() => new Promise((next) => setTimeout(next)));
    return answer;
  };
  /** A title is cut off at one line, and a question must be read whole. */
  const asking = (/** @type {string} */ question, /** @type {any} */ dialog) => {
    const text = jsx("text", { fg: theme.current.text, children: question });
    return jsx("box", { children: [jsx("box", { paddingX: 4, paddingBottom: 1, children: text }), dialog] });
  };
  return {
    tell: (message) => open(() => ui.DialogAlert({ title: "pii", message })),
    input: (title) => open((onConfirm) => ui.DialogPrompt({ title, onConfirm })),
    choose: (question, labels) =>
      open((done) => {
        const options = labels.map((label) => ({ title: label, value: label }));
        return asking(
          question,
          ui.DialogSelect({ title: "Choose", options, onSelect: ({ value }) => done(value) }),
        );
      }),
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
  api.lifecycle.onDispose(offerDialogs(screen.choose));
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
