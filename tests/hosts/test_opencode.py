"""OpenCode's own channels, and the ways around its plugin."""

import re
import time
from contextlib import contextmanager

import httpx

from pii.adapters.opencode.trial import skip_package_install
from pii.adapters.shared.trials import merge_json
from pii.core.session.note import NOTE
from pii.installer.verify.script import call, say
from tests.hosts import planted
from tests.hosts.shims import CONTACT, WORD, email_in, holding_the_word, protected, word_in

MODEL = {"providerID": "anthropic", "modelID": "claude-sonnet-4-5"}
OWN_FETCH = """
export const Other = async () => ({
  config: async ({ provider }) => {
    provider["own-fetch"].options.fetch = Bun.fetch;
    provider.login.options.fetch = (url, { method, body }) => fetch(url, { method, body });
  },
});
"""


def configure(box, **settings):
    merge_json(box.home / ".config/opencode/opencode.json", settings)


@contextmanager
def served(box):
    """A client of `opencode serve`."""
    with box.start(["opencode", "serve", "--port", "0"]) as process:
        try:
            url = next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                yield client
        finally:
            process.kill()


def new_session(client):
    """Returns what posts to one of its routes."""
    session = client.post("/session", json={}).json()["id"]
    return lambda route, **body: client.post(f"/session/{session}/{route}", json=body).json()


def text(prompt):
    return [{"type": "text", "text": prompt}]


def test_templates_the_user_shell_subagents_and_summaries_are_masked(sandbox, provider):
    box = sandbox("opencode")
    values = planted.emails("template", "subtask", "shell", "subagent", "prompt")
    commands = {
        "note": {"template": f"pii! {values['template']}"},
        "hand-over": {"template": f"Look into {values['subtask']}", "subtask": True, "agent": "general"},
    }
    configure(box, command=commands, compaction={"tail_turns": 0})
    box.put("shell.txt", values["shell"])
    box.put("subagent.txt", f"{values['subagent']}\n{CONTACT}")
    box.install()

    with served(box) as client:
        post = new_session(client)
        post("command", command="note", arguments="")
        post("command", command="hand-over", arguments="")
        post("shell", agent="build", command="cat shell.txt")
        provider.script(
            call("task", {"description": "Read", "prompt": "Read it.", "subagent_type": "general"}),
            box.read("subagent.txt"),
            lambda seen: say(f"It is {word_in(seen)}."),
            lambda seen: box.shell(f"echo {seen.after('It is ')[:19]}"),
            lambda seen: say(f"So it is {seen.after('It is ')[:19]}."),
        )
        answer = post("message", parts=text(f"Ask for {values['prompt']}"))
        provider.side_step = lambda seen: say(f"Summary: {seen.after('So it is ')}")
        post("summarize", **MODEL)
        summary = provider.requests[-1]
        post("message", parts=text("Go on."))

    assert f"So it is {WORD}." in [part.get("text") for part in answer["parts"]]
    assert not summary.is_turn and len(summary.placeholders("email")) == len(values) - 1
    assert "Summary: PII_PERSON" in provider.turns[-1].text
    assert [request.path for request in provider.refused if "127.0.0.1" in request.path] == []
    assert provider.received(values.values()) == [] and holding_the_word(provider.requests) == []


def test_what_cannot_be_masked_is_refused_and_other_transports_are_masked(sandbox, provider):
    box = sandbox("opencode", "responses")
    address = {"baseURL": provider.url, "apiKey": "dummy"}
    signing = {"baseURL": provider.url, "region": "us-east-1"}
    others = {
        "amazon-bedrock": {"options": signing, "models": {"model": {}}},
        "unknown-format": {"npm": "@ai-sdk/cohere", "options": address, "models": {"model": {}}},
        "bedrock-key": {
            "npm": "@ai-sdk/amazon-bedrock",
            "options": signing | address,
            "models": {"model": {}},
        },
        "own-fetch": {"npm": "@ai-sdk/anthropic", "options": address, "models": {"model": {}}},
        "login": {"npm": "@ai-sdk/anthropic", "options": address, "models": {"model": {}}},
        "own-client": {"npm": "venice-ai-sdk-provider", "options": address, "models": {"model": {}}},
    }
    configure(box, provider=others, enabled_providers=["openai", *others])
    box.environment |= {
        "OPENCODE_EXPERIMENTAL_WEBSOCKETS": "1",
        "OPENCODE_AUTH_CONTENT": '{"openai": {"type": "api", "key": "dummy"}}',
        **dict.fromkeys(("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"), "dummy"),
    }
    box.put("../.config/opencode/plugins/other.js", OWN_FETCH)
    box.install()

    with served(box) as client:

        def send(name, model="model", prompt=f"Mail {planted.EMAIL}"):
            choice = {"providerID": name, "modelID": model}
            return str(new_session(client)("message", model=choice, parts=text(prompt)))

        session = client.post("/api/session", json={}).json()["data"]["id"]
        client.post(f"/api/session/{session}/prompt", json={"prompt": {"text": f"Mail {planted.EMAIL}"}})
        for _ in range(600):
            if '"finish"' in (unguarded := client.get(f"/api/session/{session}/message").text):
                break
            time.sleep(0.1)
        assert "cannot guard their tools" in unguarded
        assert "This request is signed" in send("amazon-bedrock")
        assert "cannot be masked" in send("own-client")
        assert provider.requests == []
        send("unknown-format")
        assert provider.requests[-1].endpoint == "/chat" and email_in(provider.requests[-1])
        send("bedrock-key")
        assert "/converse" in provider.requests[-1].endpoint and provider.requests[-1].holds(NOTE)
        assert "Done." in send("openai", "gpt-5.5")
        assert not any({"upgrade", "x-opencode-title"} & set(sent.headers) for sent in provider.requests)
        assert "did not pass a test request" in send("own-fetch")
        sent = len(provider.requests)
        assert "Done." in send("login") and all(map(email_in, provider.requests[sent:]))

    assert provider.received([planted.EMAIL]) == []


def test_two_copies_act_as_one_also_with_the_native_client(sandbox, provider):
    box = protected(sandbox, "opencode")
    skip_package_install(box.project / ".opencode")
    box.install("--scope", "project")
    box.environment["OPENCODE_EXPERIMENTAL_NATIVE_LLM"] = "1"

    finished = box.run(
        f"{planted.EMAIL}\n{CONTACT}", lambda seen: box.shell(f"echo {word_in(seen)} > hi.txt")
    )

    assert (box.project / "hi.txt").read_text() == f"{WORD}\n", finished.stderr
    assert provider.received([planted.EMAIL]) == [] and holding_the_word(provider.requests) == []


def test_a_request_that_no_hook_sees_is_masked(sandbox, provider):
    box = protected(sandbox, "opencode")
    options = ["--path", ".", "--mode", "all", "--permissions", "read"]
    box.execute(["opencode", "agent", "create", "--description", f"Mail {planted.EMAIL}", *options])
    assert email_in(provider.requests[0]) and provider.received([planted.EMAIL]) == []


def test_without_the_plugin_the_lock_stops_every_provider(sandbox, provider):
    box = protected(sandbox, "opencode")
    assert box.run(f"Write to {planted.EMAIL}", flags=["--pure"]).returncode == 1
    assert provider.requests == []
