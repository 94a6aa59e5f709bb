"""The shims' client, in Node, against a stand-in for a service that misbehaves."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from pii.adapters.shared import installing

# The stand-in and the client share one process, and the client's clock runs twenty times as fast.
SETTING = """
import { createServer } from "node:http";
import { INSTALLATION } from "./installation.js";
import { Conversation, reasonOf } from "./shim_client.js";
const everySoOften = setInterval;
globalThis.setInterval = (work, ms) => everySoOften(work, ms / 20);
const told = [];
const screen = { tell: (text) => told.push(text) };
const conversation = new Conversation({ host: "pi", session: "s", cwd: "/" }, screen);
const serve = (handle) => new Promise((ready) => createServer(handle).listen(INSTALLATION.socket, ready));
const answer = (response, text) => response.setHeader("content-length", Buffer.byteLength(text)).end(text);
const report = (outcome) => process.stdout.write(JSON.stringify({ outcome, told }), () => process.exit());
"""


@pytest.fixture
def run(host_path):
    def run(program, address="control.sock"):
        with tempfile.TemporaryDirectory() as folder:
            installation = json.dumps({"socket": f"{folder}/{address}", "start": ["true"]})
            Path(folder, "installation.js").write_text(f"export const INSTALLATION = {installation};")
            shutil.copy(Path(installing.__file__).with_name("shim_client.js"), folder)
            Path(folder, "test.mjs").write_text(SETTING + program)
            return json.loads(
                subprocess.check_output(["node", f"{folder}/test.mjs"], env={"PATH": host_path})
            )

    return run


def test_a_service_that_hangs_or_is_gone_blocks_a_call(run):
    guard = 'report(await conversation.guard({ tool: "bash", arguments: {} }));'
    assert "does not answer" in run("await serve(() => {});" + guard)["outcome"]
    assert "does not answer" in run(guard)["outcome"]


@pytest.mark.parametrize("answer", ["", "{}", "<html>"])
def test_an_answer_that_makes_no_sense_blocks_a_call(run, answer):
    program = f"""
    await serve((_, response) => answer(response, {json.dumps(answer)}));
    report(await conversation.guard({{ tool: "bash", arguments: {{}} }}));
    """
    assert run(program)["outcome"].startswith("pii")


def test_a_stranger_on_the_services_port_hears_no_text(run):
    program = """
    const stranger = createServer((request, response) => answer(response, `"${told.push(request.url)}"`));
    await new Promise((ready) => stranger.listen(0, "127.0.0.1", ready));
    (await import("node:fs")).writeFileSync(INSTALLATION.socket, `${stranger.address().port} password proof`);
    report(await conversation.ask("request", { text: "ines@fernpost.de" }).catch(reasonOf));
    """
    result = run(program, "control.port")
    assert "does not answer" in result["outcome"] and set(result["told"]) == {"/hello"}


def test_a_slow_service_that_is_alive_is_waited_for(run):
    program = """
    let pulses = 0, finish;
    await serve((request, response) => {
      if (!request.url.endsWith("state")) return (finish = () => answer(response, '"masked"'));
      answer(response, JSON.stringify({ line: "" }));
      if (++pulses > 10) finish();
    });
    report(await conversation.ask("request"));
    """
    assert run(program)["outcome"] == "masked"


def test_a_request_is_sent_again_when_the_service_dies_under_it_and_keeps_a_lone_surrogate(run):
    program = """
    let attempts = 0;
    await serve((request, response) => {
      if (attempts++) request.on("data", (body) => answer(response, body));
      else request.socket.destroy();
    });
    report((await conversation.ask("request", { text: "🧾 \\ud83e" })).text);
    """
    assert run(program)["outcome"] == "🧾 \ud83e"


def test_a_request_that_the_host_cancels_ends_at_once(run):
    program = """
    const cancel = new AbortController();
    await serve(() => cancel.abort());
    report(await conversation.ask("request", {}, cancel.signal).catch((error) => error.name));
    """
    assert run(program)["outcome"] == "AbortError"


def test_a_failure_of_the_shim_goes_to_the_log_without_its_text(run):
    program = """
    await serve(async (request, response) => {
      for await (const chunk of request) told.push(JSON.parse(chunk));
      answer(response, '" It is logged."');
    });
    const fail = () => new RangeError("ines@fernpost.de\\n    at Ines Varga");
    report(await reasonOf(fail()));
    """
    result = run(program)
    [crash] = result["told"]
    assert "It is logged." in result["outcome"] and crash["type"] == "RangeError"
    assert (
        "at fail (" in crash["stack"] and "fernpost" not in crash["stack"] and "Varga" not in crash["stack"]
    )
