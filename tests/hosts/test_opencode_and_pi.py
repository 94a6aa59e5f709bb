"""What both shims promise, in headless runs of the real hosts."""

import json
import re

import pytest

from pii.adapters.shared.trials import merge_json
from pii.core.session.note import NOTE
from pii.installer.verify.script import say, together
from tests.core.media.drawing import pdf_of, typed
from tests.hosts import planted
from tests.hosts.shims import (
    CONTACT,
    SHIMS,
    WORD,
    assert_history_is_stable,
    break_service,
    email_in,
    holding_the_word,
    protected,
    save_picture,
    shim_file,
    word_in,
)

both_hosts = pytest.mark.parametrize("host", SHIMS)
# Pi is masked before it picks a format, so a second one is enough there.
every_format = pytest.mark.parametrize(
    "setup",
    ["opencode", "opencode chat", "opencode responses", "opencode gemini", "pi", "pi responses"],
)


def let_the_model_see_pictures(box):
    """A host's own models do already."""
    if box.host.name == "opencode" and "chat" in box.site.variants:
        models = {"model": {"modalities": {"input": ["text", "image", "pdf"], "output": ["text"]}}}
        merge_json(
            box.home / ".config/opencode/opencode.json", {"provider": {"scripted": {"models": models}}}
        )
    elif box.host.name == "pi" and box.site.variants:
        models = [{"id": "model", "input": ["text", "image"]}]
        merge_json(box.home / ".pi/agent/models.json", {"providers": {"scripted": {"models": models}}})


@every_format
def test_no_value_arrives_and_the_work_gets_done(sandbox, provider, setup):
    host, *variants = setup.split()
    box = sandbox(host, *variants)
    let_the_model_see_pictures(box)
    box.install()
    values = planted.emails(
        *(
            "prompt",
            "attachment",
            "instructions",
            "nested instructions",
            "command",
            "failure",
        ),
        *("mcp result", "mcp error", "mcp description", "mcp instructions", "picture", "pdf"),
    )
    box.put("AGENTS.md", f"Reports go to {values['instructions']}\n")
    box.put("conf/AGENTS.md", f"Ask {values['nested instructions']}\n")
    box.put("note.txt", f"From {values['attachment']}\n")
    box.put("out.txt", f"{values['command']}\n{CONTACT}")
    box.put("err.txt", values["failure"])
    settings = box.put("conf/settings.ini", f"password = {planted.PASSWORD}\nport = 80\n")
    picture = save_picture(box, "scan.png", values["picture"])
    (box.project / "bill.pdf").write_bytes(pdf_of(typed(f"Invoice for {values['pdf']}", 72, 700)))
    desk = box.desk(*(values[f"mcp {part}"] for part in ("result", "error", "description", "instructions")))

    finished = box.run(
        f"Answer {values['prompt']}",
        together(
            box.shell("cat out.txt"), box.shell("cat err.txt >&2; exit 3"), box.read("conf/settings.ini")
        ),
        together(desk.lookup(), desk.broken(), box.read("scan.png"), box.read("bill.pdf")),
        lambda seen: box.edit("conf/settings.ini", "port = 80", f"old = {seen.after('password = ')}"),
        lambda seen: together(
            say(f"I greet {word_in(seen)}."), box.shell(f"echo {word_in(seen)} | tee hi.txt")
        ),
        lambda seen: box.read(f"gone/{word_in(seen)} and {email_in(seen)}"),
        lambda seen: together(
            desk.record(email_in(seen)), box.write("made.txt", "made.up@fernpost-mail.net\n")
        ),
        lambda seen: say(f"Grüße, {word_in(seen)}, {seen.after('Answer ')[:18]}.", thinking="The last step."),
        flags=["-f", "note.txt"] if host == "opencode" else ["@note.txt"],
    )

    assert f"Grüße, {WORD}, {values['prompt']}." in finished.stdout, finished.stderr
    assert provider.received([*values.values(), planted.PASSWORD, picture]) == []
    assert holding_the_word(provider.requests) == []
    last = provider.turns[-1]
    # Pi reads no nested instructions, and gives a server's instructions only to scripts.
    assert len(set(re.findall(r"PII_EMAIL_\w{8}", last.text))) == len(values) - 2 * (host == "pi")
    assert "Invoice for PII_EMAIL" in last.text and "JVBER" not in last.text
    assert "Ticket of scan.png" in last.text and "iVBOR" in last.text
    assert last.holds("made.up@fernpost-mail.net") and last.raw.count(json.dumps(NOTE)[1:-1].encode()) == 1
    assert settings.read_text() == f"password = {planted.PASSWORD}\nold = {planted.PASSWORD}\n"
    assert (box.project / "hi.txt").read_text() == f"{WORD}\n"
    assert desk.recorded == [] and "pii: allow once" in last.text
    assert not any(name.startswith("x-pii") for request in provider.requests for name in request.headers)
    assert_history_is_stable(provider.turns)
    assert provider.received([planted.USER]) == []


@both_hosts
@pytest.mark.tagger
def test_names_in_prose_and_attached_pictures_are_masked(sandbox, provider, host):
    box = protected(sandbox, host)
    values = planted.emails("picture")
    picture = save_picture(box, "scan.png", values["picture"])
    box.put("ticket.txt", f"Please ring {planted.NAME}, who lives at {planted.ADDRESS}, before noon.\n")

    finished = box.run(
        "Read the ticket that Marta Lindqvist sent in.",
        box.read("ticket.txt"),
        lambda seen: say(f"I will ring {seen.after('Please ring ').partition(',')[0]}."),
        flags=["-f", "scan.png"] if host == "opencode" else ["@scan.png"],
    )

    assert f"I will ring {planted.NAME}." in finished.stdout, finished.stderr
    assert provider.received([planted.NAME, planted.ADDRESS, "Lindqvist", picture, *values.values()]) == []
    assert "Ticket of scan.png" in provider.turns[0].text


@both_hosts
def test_a_refused_call_goes_through_after_a_typed_allow_and_a_restart_changes_no_history(
    sandbox, provider, host
):
    box = protected(sandbox, host)
    desk = box.desk()
    installed = shim_file(box).read_text()

    def send(seen):
        return desk.record(email_in(seen))

    box.run(
        f"Record {planted.EMAIL}\n{CONTACT}",
        box.shell(f"rm ~/{SHIMS[host]}"),
        send,
        lambda seen: say(f"I could not, {word_in(seen)}."),
    )
    assert desk.recorded == []
    assert "[tamper]" in provider.turns[-1].text and shim_file(box).read_text() == installed

    sent = len(provider.requests)
    answered = box.run("pii: allow once", resume=True)
    assert "Allowed once" in answered.stderr and len(provider.requests) == sent

    released = box.run(
        "Try again.", send, send, lambda _: box.pii("service", "stop") and box.shell("true"), resume=True
    )
    assert desk.recorded == [planted.EMAIL]
    assert "pii released 1 email" in released.stderr and "Done." in released.stdout
    assert provider.received([planted.EMAIL]) == [] and holding_the_word(provider.requests) == []
    assert_history_is_stable(provider.turns)


@both_hosts
def test_only_typed_text_goes_as_it_is(sandbox, provider, host):
    box = protected(sandbox, host)
    values = planted.emails("typed", "piped", "nested")
    command = [host, *box.trial.headless("Go on", [], False)]

    box.execute(command[:-1], stdin=f"pii! {values['piped']}")
    # From a file, since the guard stops a script that spells the prompt out.
    box.put("prompt.txt", f"pii! {values['nested']}")
    box.put("job.sh", f'{" ".join(command[:-1])} "$(cat prompt.txt)" </dev/null')
    box.run(f"pii! Write to {values['typed']}", box.shell("sh job.sh"))

    assert sum("pii! PII_EMAIL" in turn.text for turn in provider.turns) == 2
    assert provider.received(values.values()) == [values["typed"]]


@both_hosts
def test_with_the_service_dead_nothing_is_sent(sandbox, provider, host):
    box = protected(sandbox, host)
    mend = break_service(box)
    finished = box.run(f"Write to {planted.EMAIL}")
    mend()
    assert finished.returncode == 1 and "pii doctor" in finished.stderr
    assert provider.requests == []
