// The shims' end of the control socket. It carries events and draws answers; the service decides everything.
// Hosts retry errors whose text sounds like a network fault, so no message here quotes one.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Socket } from "node:net";
import { INSTALLATION } from "./installation.js";

/** @typedef {{ line: string, detail: string }} State */
/**
 * @typedef {object} Screen How a host speaks to its user. Without `choose`, nobody can be asked.
 * @property {(text: string) => unknown} tell
 * @property {(question: string, labels: string[]) => Promise<string | undefined>} [choose]
 * @property {(line: string) => unknown} [showLine] Keeps a line by the prompt, until the next one.
 * @property {(question: string) => Promise<string | undefined>} [input]
 */

const START_MS = 40_000;
const PULSE_MS = 2_000;
const SILENCE_MS = 15_000;
const WORK_MS = 600_000;
const NO_ANSWER = "pii: The service does not answer, so nothing was sent. Run `pii doctor`.";
const TOO_SLOW = "pii: Checking this took over ten minutes, so nothing was sent. Send less at once.";

export const POLL_MS = 1_000;
export const COMMAND = /^\s*(?:pii:|\/pii\b)(.*)$/is;
const PLACEHOLDER = /PII\\?_[A-Z]{2,16}\\?_[a-z0-9]{8}/g;
/** Set for the agent's commands. In a host started by one, a model wrote the prompt and reads the reply. */
export const INSIDE_AGENT = "PII_INSIDE_AGENT";

/** The service's own answer, or a deadline: trying again would not help. */
export class Refusal extends Error {}

/** @type {Promise<unknown> | undefined} */
let starting;

/** Whether pii is gone. Any other failure to start shows when we connect, and has the exit code 2. */
let gone = false;

function startService() {
  const [program = "pii", ...args] = INSTALLATION?.start ?? [];
  const options = { cwd: "/", timeout: START_MS, windowsHide: true };
  starting ??= new Promise((done) => execFile(program, args, options, done)).then((error) => {
    gone = Boolean(error?.code) && error.code !== 2;
    starting = undefined;
  });
  return starting;
}

const whyUnreachable = () => (gone && INSTALLATION?.gone) || NO_ANSWER;

/**
 * Gives the header that requests need. `core/system/control.py` explains the greeting.
 * @type {(socket: Socket, address: string) => Promise<string>}
 */
async function connect(socket, address) {
  if (!address.endsWith(".port")) return once(socket.connect({ path: address }), "connect").then(() => "");
  const [port, password, proof] = readFileSync(address, "ascii").split(" ");
  const header = `x-pii-password: ${password}\r\n`;
  socket.connect(Number(port), "127.0.0.1").write(`GET /hello HTTP/1.1\r\nhost: pii\r\n${header}\r\n`);
  const [greeting] = await Promise.race([once(socket, "data"), once(socket, "close")]);
  if (!proof || !String(greeting).includes(proof)) throw new Error("Another program has the port.");
  return header;
}

/**
 * On a bare socket, since a host's HTTP client may lead to a proxy, or change connections after the greeting.
 * @type {(verb: string, body: string, signal: AbortSignal, area?: string) => Promise<any>}
 */
async function post(verb, body, signal, area = "session") {
  if (!INSTALLATION) throw new Refusal("pii: This file is not installed. Run `pii install`.");
  signal.throwIfAborted();
  // Each step below meets an error by itself. One between two steps must not crash the host.
  const socket = new Socket().on("error", () => {});
  const abort = () => socket.destroy(signal.reason);
  signal.addEventListener("abort", abort);
  try {
    const header = await connect(socket, INSTALLATION.socket);
    const length = `content-length: ${Buffer.byteLength(body)}\r\n`;
    socket.write(`POST /${area}/${verb} HTTP/1.0\r\n${header}${length}\r\n${body}`);
    const chunks = [];
    for await (const chunk of socket) chunks.push(chunk);
    return parsed(Buffer.concat(chunks));
  } finally {
    signal.removeEventListener("abort", abort);
    socket.destroy();
  }
}

function parsed(/** @type {Buffer} */ response) {
  const start = response.indexOf("\r\n\r\n") + 4;
  const [head, text] = [response.toString("ascii", 0, start), response.toString("utf8", start)];
  if (!head.includes(`content-length: ${response.length - start}\r\n`)) throw new Error("Half an answer.");
  if (!head.startsWith("HTTP/1.1 200")) throw new Refusal(text);
  return JSON.parse(text || "null");
}

/** For an error that is no refusal, the service logs the type and the frames. */
export async function reasonOf(/** @type {any} */ error) {
  if (error instanceof Refusal) return error.message;
  const stack = String(error?.stack).replace(error?.message, "");
  const body = JSON.stringify({ type: error?.constructor?.name, stack });
  const where = await post("crash", body, AbortSignal.timeout(PULSE_MS), "service").catch(() => "");
  return `pii: The shim failed, so nothing was sent.${typeof where === "string" ? where : ""} Run \`pii doctor\`.`;
}

/** @type {(text: string, values: Map<string, string>) => string} */
export const withValues = (text, values) =>
  text.replace(PLACEHOLDER, (written) => values.get(written.replaceAll("\\", "")) ?? written);

/** Hosts keep their own reference to a call's arguments. @type {(target: any, source: object) => void} */
const replaceInPlace = (target, source) => {
  for (const key of Object.keys(target)) if (!Object.hasOwn(source, key)) delete target[key];
  Object.assign(target, source);
};

/** @type {Screen} */
export const HEADLESS = { tell: (text) => process.stderr.write(`${text}\n`) };

export class Conversation {
  #names;
  #screen;
  #unreachable = false;

  /** @param {{ host: string, session: string, cwd: string }} names @param {Screen} screen */
  constructor(names, screen) {
    this.#names = names;
    this.#screen = screen;
  }

  /**
   * Starts the service if it is not running, or died meanwhile.
   * @param {string} verb @param {object} payload @param {AbortSignal | null} [cancel]
   */
  async ask(verb, payload = {}, cancel = null) {
    const body = JSON.stringify({ ...this.#names, ...payload });
    for (let attempt = 1; ; attempt++) {
      try {
        const answer = await this.#whileAlive(verb, body, cancel);
        this.#unreachable = false;
        if (answer?.tell) this.#screen.tell(answer.tell);
        return answer;
      } catch (error) {
        if (error instanceof Refusal || cancel?.aborted) throw error;
        this.#unreachable = attempt > 2;
        if (this.#unreachable) throw new Refusal(whyUnreachable());
        await startService();
      }
    }
  }

  /**
   * A large text may take long, so the deadline is on the service's silence.
   * @param {string} verb @param {string} body @param {AbortSignal | null} cancel
   */
  async #whileAlive(verb, body, cancel) {
    const deadline = new AbortController();
    const signal = cancel ? AbortSignal.any([cancel, deadline.signal]) : deadline.signal;
    // Pulses are counted, since a clock would also run while the machine sleeps.
    let silentMs = 0;
    let workedMs = 0;
    const pulse = setInterval(async () => {
      silentMs += PULSE_MS;
      workedMs += PULSE_MS;
      if (silentMs > SILENCE_MS) return deadline.abort(new Refusal(NO_ANSWER));
      if (workedMs > WORK_MS) return deadline.abort(new Refusal(TOO_SLOW));
      const state = await post("state", JSON.stringify(this.#names), signal).catch(() => null);
      if (state) silentMs = 0;
    }, PULSE_MS);
    try {
      return await post(verb, body, signal);
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      clearInterval(pulse);
    }
  }

  /**
   * Only with `start` does a look start the service, which the user may have stopped.
   * @returns {Promise<State>}
   */
  async state(start = false) {
    const deadline = AbortSignal.timeout(SILENCE_MS);
    try {
      const state = await (start ? this.ask("state") : post("state", JSON.stringify(this.#names), deadline));
      this.#unreachable = false;
      return state;
    } catch (error) {
      if (error instanceof Refusal) return { line: "⚠ blocking", detail: error.message.replace("pii: ", "") };
      if (this.#unreachable || deadline.aborted)
        return { line: "⚠ blocking", detail: whyUnreachable().replace("pii: ", "") };
      return { line: "🔒 idle", detail: "" };
    }
  }

  /** The lines that a command leads to, until one has its answer. @param {string} line Typed by the user. */
  async command(line) {
    const { choose, input } = this.#screen;
    const { text, choices, completes, typed } = await this.ask("command", { line });
    if (input && completes) return this.#follow(completes, await input(text));
    if (!choose || !choices.length) return typed;
    const commands = new Map(choices.map((/** @type {any} */ choice) => [choice.label, choice.command]));
    return this.#follow("", commands.get(await choose(text, [...commands.keys()])));
  }

  /** @param {string} start @param {string | undefined} rest @returns {Promise<string>} */
  async #follow(start, rest) {
    return rest ? this.command(`${start} ${rest}`) : "";
  }

  /**
   * For a command, its answer: the prompt must then not be sent.
   * @param {string} text Typed by the user. @returns {Promise<string | undefined>}
   */
  async prompt(text) {
    const line = COMMAND.exec(text)?.[1];
    if (line !== undefined) return this.command(line).catch(reasonOf);
    // The request reports a failure better than a prompt hook can, and masks what is left unanswered.
    await this.#admit(text).catch(() => {});
  }

  /** @param {string} text */
  async #admit(text) {
    const { choose, tell, showLine } = this.#screen;
    const { questions, choices, notice } = await this.ask("prompt", { text });
    if (!choose) return notice && tell(notice);
    /** @type {Record<string, string | undefined>} */
    const answers = {};
    for (const question of questions) answers[question] = await choose(question, choices);
    if (questions.length) await this.ask("prompt-answers", { text, answers });
    // Only on a screen: anything else may be kept, and the line holds real values.
    const { line } = await this.ask("masked-line", { text });
    const lines = [notice, line && `pii ${line}`].filter(Boolean).join("\n");
    if (showLine) showLine(lines);
    else if (lines) tell(lines);
  }

  /**
   * Puts the real values into `call.arguments`, or gives the reason why the call must not run.
   * @param {{ id?: string, tool: string, arguments: object, shell?: string }} call @returns {Promise<string | undefined>}
   */
  async guard(call) {
    const { choose, tell } = this.#screen;
    try {
      let verdict = await this.ask("call", { ...call, can_ask: Boolean(choose) });
      while (choose && verdict.action === "ask") {
        const label = await choose(`pii: ${verdict.question}`, Object.keys(verdict.choices));
        const answer = verdict.choices[label ?? ""] ?? "no";
        verdict = await this.ask("call", { ...call, can_ask: true, asked: verdict.question, answer });
      }
      if (verdict.action !== "allow") return verdict.reason || "pii refused this call.";
      replaceInPlace(call.arguments, verdict.arguments);
      if (verdict.notice) tell(verdict.notice);
    } catch (error) {
      return reasonOf(error);
    }
  }

  /** Notes what the model wrote, and gives it with real values if it is `shown`. @returns {Promise<string>} */
  async reply(/** @type {string} */ text, /** @type {boolean} */ shown) {
    return (await this.ask("reply", { text, shown }).catch(() => ({ text }))).text;
  }

  /** Adds to `values` what the placeholders in a text stand for. If that fails, they stay on screen. */
  async learn(/** @type {string} */ text, /** @type {Map<string, string>} */ values) {
    const unknown = [...new Set(text.match(PLACEHOLDER))].filter((placeholder) => !values.has(placeholder));
    const answer =
      unknown.length && (await this.ask("values", { text: unknown.join(" ") }).catch(() => null));
    for (const [placeholder, value] of Object.entries(answer?.values ?? {})) values.set(placeholder, value);
    return values;
  }
}
