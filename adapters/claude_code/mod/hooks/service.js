// The way to pii's service, which holds all detection and policy. The mod carries events and draws answers.

import { INSTALLATION } from "./installation.js";

const HOST = "claude-code";
// The host's ceilings for a fetch and a process.
const LONGEST_WAIT_MS = 600_000;
const LARGEST_BODY = 4_000_000;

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
  return { socket: status.socket, start: ["pii", "service", "start"], direct: !host.gateway };
}

/** One of the verbs that all hosts share. With `start` off, a stopped service stays stopped. */
export async function ask($, verb, fields = {}, { start = true } = {}) {
  const about = { host: HOST, session: await $.session.id(), cwd: await $.session.cwd() };
  return post($, `session/${verb}`, JSON.stringify({ ...about, ...fields }), start);
}

/** An event for Claude Code's own adapter. It goes the way of a settings hook. */
export async function raise($, event, fields) {
  const { direct, start } = await installation($);
  const target = direct ? `${HOST}:direct` : HOST;
  const folders = { cwd: await $.session.cwd(), root: await $.session.root() };
  const body = JSON.stringify({ session_id: await $.session.id(), ...folders, ...fields });
  if (body.length <= LARGEST_BODY) return post($, `hook/${target}/${event}`, body, true);
  const command = [...start.slice(0, -2), "hook", target, event];
  const run = await $.process.run(command, { stdin: body, timeoutMs: LONGEST_WAIT_MS });
  return parsed(run.exitCode === 0, run.stdout || run.stderr);
}

async function post($, path, body, mayStart) {
  for (const crash of crashes.splice(0))
    await post($, "service/crash", JSON.stringify(crash)).catch(() => {});
  const { socket, start, gone } = await installation($);
  const init = { method: "POST", body, socketPath: socket, timeoutMs: LONGEST_WAIT_MS };
  const send = () => $.http.fetch(`http://pii/${path}`, init).catch(() => undefined);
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

function parsed(accepted, text) {
  if (!accepted) throw new Refusal(text.replace(/^pii: /, ""));
  return JSON.parse(text || "null");
}
