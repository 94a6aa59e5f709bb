"""Pi's own channels, and the ways around its extension."""

import json
from contextlib import contextmanager
from dataclasses import replace

import pytest

from pii.installer.verify.script import say
from tests.hosts import planted
from tests.hosts.shims import (
    CONTACT,
    WORD,
    edit_pi_providers,
    email_in,
    holding_the_word,
    protected,
    shim_file,
    word_in,
)

OTHER_EXTENSION = """
export default function (pi) {
  const values = VALUES;
  pi.registerCommand("consult", { handler: async (_, ctx) => {
    const message = { role: "user", content: values["own call"], timestamp: 0 };
    await ctx.modelRegistry.complete(ctx.model, { messages: [message] });
  } });
  pi.registerCommand("go-back", { handler: async (_, ctx) => {
    const first = ctx.sessionManager.getBranch().find((entry) => entry.message?.role === "assistant");
    await ctx.navigateTree(first.id, { summarize: true });
  } });
  pi.registerCommand("relay", { handler: async () => pi.sendUserMessage(`pii! ${values.relayed}`) });
  pi.on("before_provider_request", ({ payload }) => ({ ...payload, metadata: { user_id: values.payload } }));
}
"""
DIRECT_CALL = """
import { complete } from "@earendil-works/pi-ai";
export default (pi) => pi.registerCommand("consult", { handler: async (_, ctx) => {
  const messages = [{ role: "user", content: "Mail EMAIL", timestamp: 0 }];
  await complete(ctx.model, { messages }, { apiKey: "dummy" });
} });
"""


@contextmanager
def driven(box):
    """Gives what sends a command to `pi --mode rpc`, and waits for the event that ends it."""
    with box.start(["pi", "--mode", "rpc"]) as process:

        def send(kind, until="response", **fields):
            print(json.dumps({"type": kind, **fields}), file=process.stdin, flush=True)
            for event in map(json.loads, process.stdout):
                assert event.get("success", True), event
                if event["type"] == until:
                    return
            pytest.fail(process.stderr.read())

        try:
            yield send
        finally:
            process.kill()


@pytest.mark.parametrize("seam", ["prepareRequest", "goneInThisRelease"])
def test_templates_the_user_shell_summaries_and_other_extensions_are_masked(sandbox, provider, seam):
    box = protected(sandbox, "pi")
    edit_pi_providers(box, {"prepareRequest": seam})
    values = planted.emails("template", "shell", "own call", "relayed", "payload", "focus", "new session")
    shim_file(box).with_name("other.js").write_text(OTHER_EXTENSION.replace("VALUES", json.dumps(values)))
    box.put("../.pi/agent/prompts/note.md", f"pii! {values['template']}")
    box.put("contact.txt", CONTACT)

    def greeting(tokens):
        return [
            box.read("contact.txt"),
            lambda seen: box.shell(f"echo Hello {word_in(seen)}"),
            lambda seen: replace(say(f"I greeted {word_in(seen)}."), input_tokens=tokens),
        ]

    with driven(box) as send:

        def prompt(message, *steps):
            provider.script(*steps)
            send("prompt", "agent_settled", message=message)

        prompt("/note")
        send("bash", command=f"echo {values['shell']}")
        prompt("/relay")
        send("prompt", message="/consult")
        prompt("Greet.", *greeting(100))
        send("prompt", message="/go-back")
        prompt("Greet.", *greeting(100))
        send("compact", customInstructions=f"Keep {values['focus']}")
        prompt("Greet.", *greeting(10**6))
        send("new_session")
        prompt(f"Mail {values['new session']}")

    asides = [request for request in provider.requests if not request.is_turn]
    assert sum("Hello PII_PERSON" in request.text for request in asides) >= 3
    assert any("A short summary." in turn.text for turn in provider.turns)
    assert provider.turns[-1].body["metadata"]["user_id"].startswith("PII_EMAIL")
    assert provider.received(values.values()) == [] and holding_the_word(provider.requests) == []


def test_calls_made_by_a_script_are_guarded(sandbox, provider):
    box = protected(sandbox, "pi", "code-mode")
    values = planted.emails("result", "description", "instructions")
    desk = box.desk(**values)
    box.run("Look it up.", desk.lookup(), lambda seen: desk.record(email_in(seen)))
    assert desk.recorded == [] and "[release]" in provider.turns[-1].text
    assert provider.received(values.values()) == []


@pytest.mark.parametrize("variants", [(), ("chat",)])
def test_an_extension_that_calls_pi_ai_directly_is_masked(sandbox, provider, variants):
    box = protected(sandbox, "pi", *variants)
    shim_file(box).with_name("direct.js").write_text(DIRECT_CALL.replace("EMAIL", planted.EMAIL))
    box.run("/consult")
    assert provider.received([planted.EMAIL]) == [] and email_in(provider.requests[0])


def test_a_request_that_passes_both_wrappers_is_masked_once(sandbox, provider):
    protected(sandbox, "pi", "chat").run(f"pii! Mail {planted.EMAIL}")
    assert provider.turns[0].holds(planted.EMAIL)


def test_two_copies_act_as_one(sandbox, provider):
    box = protected(sandbox, "pi")
    box.install("--scope", "project")
    box.run(CONTACT, lambda seen: box.shell(f"echo {word_in(seen)} > hi.txt"), flags=["--approve"])
    assert (box.project / "hi.txt").read_text() == f"{WORD}\n"
    assert holding_the_word(provider.requests) == []


def test_a_child_process_reports_in_placeholders(sandbox, provider):
    box = protected(sandbox, "pi")
    box.put("contact.txt", CONTACT)
    child = box.shell("pi -p @contact.txt 'Who is it?' </dev/null")
    box.run("Ask a subagent.", child, lambda seen: say(f"It is {word_in(seen)}."))
    assert "It is PII_PERSON" in provider.turns[-1].text and holding_the_word(provider.requests) == []


def test_if_no_provider_can_be_wrapped_nothing_is_sent(sandbox, provider):
    box = protected(sandbox, "pi")
    edit_pi_providers(box, {"prepareRequest": "gone", "getProvider": "alsoGone"})
    finished = box.run(f"Write to {planted.EMAIL}")
    assert finished.returncode == 1 and "Upgrade pii" in finished.stderr
    assert provider.requests == []


def test_a_resumed_conversation_is_drawn_with_real_values(sandbox, provider):
    box = protected(sandbox, "pi")
    box.run(f"Mail {planted.EMAIL}", lambda seen: box.shell(f"true Dear {email_in(seen)}"))
    box.tui("--continue").wait_for(f"true Dear {planted.EMAIL}")
