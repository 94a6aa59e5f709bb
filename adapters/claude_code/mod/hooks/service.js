// The way to pii's service, which holds all detection and policy. The mod carries events and draws answers.

import { INSTALLATION } from "./installation.js";

const HOST = "claude-code";
// The host's ceilings for a fetch and a process.
const LONGEST_WAIT_MS = 600_000;
const LARGEST_BODY = 4_000_000;
// The relay's exit code for the service's refusal. Python itself ends with 1 or 2.
const REFUSED = 3;

let found = INSTALLATION;

/** Its message is a cause and a fix, and holds no protected value. */
export class Refusal extends Error {}

/** Nothing protects this conversation, and nothing will stop a prompt. */
export class NotInstalled extends Refusal {}

/** For the service's crash log. They go with the next request, since a caller may have no `$`. */
const crashes = [];

export function reasonOf(error) {
  if (error instanceof Refusal) return error.message;
  if (error instanceof Error)
    crashes.push({ type: error.name, stack: error.stack?.replace(error.message, "") });
  return "The mod failed. Run `pii doctor`.";
}

/** A copy from the marketplace has none written into it, and asks the `pii` on PATH. */
export async function installation($) {
  found ??= await askStatus($);
  return found;
}

/** Where each request starts a process, the state is asked for less often. */
export const pollMs = () => (found?.socket.endsWith(".port") ? 5000 : 1000);

async function askStatus($) {
  const run = await $.process.run(["pii", "status", "--json"]).catch(() => undefined);
  if (!run?.stdout) {
    throw new NotInstalled("The pii program is not on PATH. Install it, run `pii install` and restart.");
  }
  const status = JSON.parse(run.stdout);
  const host = status.hosts[HOST];
  if (!host.installed) {
    throw new NotInstalled("Run `pii install --target claude-code`, then restart Claude Code.");
  }
  const commands = { start: ["pii", "service", "start"], relay: ["pii", "hook", "post", "PATH"] };
  return { socket: status.socket, ...commands, direct: !host.gateway };
}

/** One of the verbs that all hosts share. With `start` off, a stopped service stays stopped. */
export async function ask($, verb, fields = {}, { start = true } = {}) {
  const about = { host: HOST, session: await $.session.id(), cwd: await $.session.cwd() };
  return post($, `session/${verb}`, JSON.stringify({ ...about, ...fields }), start);
}

/** An event for Claude Code's own adapter. It goes the way of a settings hook. */
export async function raise($, event, fields) {
  const { direct } = await installation($);
  const target = direct ? `${HOST}:direct` : HOST;
  const folders = { cwd: await $.session.cwd(), root: await $.session.root() };
  const body = JSON.stringify({ session_id: await $.session.id(), ...folders, ...fields });
  return post($, `hook/${target}/${event}`, body, true);
}

async function post($, path, body, mayStart) {
  for (const crash of crashes.splice(0))
    await post($, "service/crash", JSON.stringify(crash)).catch(() => {});
  const { start, gone } = await installation($);
  const send = () => deliver($, path, body).catch(() => undefined);
  let response = await send();
  if (!response && mayStart) {
    const run = await $.process.run(start, { timeoutMs: 60_000 }).catch(() => undefined);
    // pii itself ends with 0 or 2.
    if (gone && ![0, 2].includes(run?.exitCode)) return parsed(false, gone);
    response = await send();
  }
  if (!response)
    throw new Refusal("The service is not running. If a prompt does not start it, run `pii doctor`.");
  return parsed(response.ok, response.text);
}

/** To a port the host's own fetch would take a proxy, so the hook's program carries those requests too. */
async function deliver($, path, body) {
  const { socket, relay } = await installation($);
  const timeoutMs = LONGEST_WAIT_MS;
  if (!socket.endsWith(".port") && body.length <= LARGEST_BODY)
    return $.http.fetch(`http://pii/${path}`, { method: "POST", body, socketPath: socket, timeoutMs });
  const command = relay.map((word) => (word === "PATH" ? path : word));
  const { exitCode, stdout } = await $.process.run(command, { stdin: body, timeoutMs });
  return exitCode === 0 || exitCode === REFUSED ? { ok: !exitCode, text: stdout } : undefined;
}

function parsed(accepted, text) {
  if (!accepted) throw new Refusal(text.replace(/^pii: /, ""));
  return JSON.parse(text || "null");
}
