"""Twenty conversations across the four hosts at once."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx

from pii.cli.client import ServiceClient
from pii.core.placeholders import PLACEHOLDER
from pii.core.store.routes import ensure_routes
from pii.core.system import paths
from pii.installer.verify.script import say

TOOLS = [{"name": "find", "type": "function", "input_schema": {"type": "object"}}]
RECORDS_CONNECTIONS = """
import sys

def note(event, details):
    if event == "socket.connect":
        with open({log!r}, "a") as log:
            print(details[1], file=log)

if "pii.service.server" in sys.modules:
    sys.addaudithook(note)
"""


def through_gateway(host, provider, path, body, headers):
    url = ensure_routes(host, provider.url).url(host, provider.url)
    return httpx.post(url + path, json=body, headers=headers, trust_env=False, timeout=60).text


def claude_code(provider, name, prompt):
    body = {"model": "m", "tools": TOOLS, "messages": [{"role": "user", "content": prompt}]}
    return through_gateway("claude-code", provider, "/v1/messages", body, {"x-claude-code-session-id": name})


def codex(provider, name, prompt):
    turn = {"session_id": name, "turn_id": "1"}
    ServiceClient().ask("hook/codex/SessionStart", **turn)
    body = {"model": "m", "tools": TOOLS, "input": [{"role": "user", "content": prompt}]}
    headers = {"session-id": name, "x-codex-turn-metadata": json.dumps(turn)}
    return through_gateway("codex", provider, "/v1/responses", body, headers)


def shim_of(host):
    def converse(provider, name, prompt):
        client, body = ServiceClient(), {"messages": [{"role": "user", "content": prompt}]}
        masked = client.ask("session/request", host=host, session=name, path="/v1/messages", body=body)
        written = f"Hello, {PLACEHOLDER.search(json.dumps(masked))[0]}!"
        return client.ask("session/reply", host=host, session=name, text=written)["text"]

    return converse


def test_each_gets_its_own_value_none_is_on_disk_and_only_the_provider_is_called(
    provider, configure, tmp_path, monkeypatch
):
    connections = tmp_path / "connections.txt"
    (tmp_path / "recorder.py").write_text(RECORDS_CONNECTIONS.format(log=str(connections)))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    configure('detector = "rules"\nplugins = ["recorder"]\n')
    ServiceClient().start()
    provider.script(*[lambda seen: say(f"Hello, {seen.placeholders('email')[0]}!")] * 10)
    hosts, all_ready = (claude_code, codex, shim_of("opencode"), shim_of("pi")), threading.Barrier(20)

    def converse(number):
        all_ready.wait()
        return hosts[number % 4](provider, f"talk-{number}", f"Greet c{number}@fernpost.de")

    with ThreadPoolExecutor(20) as pool:
        replies = list(pool.map(converse, range(20)))

    assert [
        reply for number, reply in enumerate(replies) if f"Hello, c{number}@fernpost.de!" not in reply
    ] == []
    assert provider.received(["fernpost"]) == []
    files = [path for path in paths.data_dir().rglob("*") if path.is_file()]
    assert [path for path in files if b"fernpost" in path.read_bytes()] == []
    assert set(connections.read_text().splitlines()) == {str(provider.server_address)}
