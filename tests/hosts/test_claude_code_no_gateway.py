"""The real Claude Code without the gateway."""

import base64
import json
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pii.adapters.claude_code.coverage import CHANNELS
from pii.adapters.shared.trials import merge_json
from pii.core.session.note import NOTE
from pii.installer.verify.script import call, say
from tests.core.media.drawing import pdf_of, picture_of, saved, typed
from tests.hosts import planted

AUTO_MODE = ("--permission-mode", "auto")
TO = "reply_to: "
*_, TOKEN_COUNTS, SAFETY_CHECK = (channel.name for channel in CHANNELS)
MANUAL = Path(__file__).parents[2] / "docs/hosts/claude-code.md"


@pytest.fixture
def claude(sandbox):
    box = sandbox("claude-code")
    box.install("--no-gateway")
    return box


def remove_mod(box):
    shutil.rmtree(box.home / ".claude/skills/pii")


def break_service(box):
    box.pii("service", "stop")
    lock = box.service_lock()
    lock.unlink()
    lock.mkdir()


def account_of(email):
    return {"emailAddress": email, "accountUuid": "1", "organizationUuid": "1"}


def put_media(box, name, data):
    """Returns a piece of the file as a request would hold it."""
    (box.project / name).write_bytes(data)
    return base64.b64encode(data).decode()[:2000]


def plant_channels(box):
    """Puts a new value into each channel. Returns them by channel, and the MCP server."""
    values = planted.emails(*(channel.name for channel in CHANNELS))
    for name, file in (("pasted pictures", "pasted.png"), ("pictures that a tool returns", "read.png")):
        values[name] = put_media(box, file, saved(picture_of([f"Mail {values[name]}"])))
    pdf = pdf_of(typed(values["PDFs that a tool reads"], 20, 100))
    values["PDFs that a tool reads"] = put_media(box, "read.pdf", pdf)
    for name, file in (("tool results", "read"), ("errors of tools", "error"), ("@file attachments", "at")):
        box.put(f"{file}.txt", f"contact: {values[name]}\n")
    box.put("bang.txt", f"contact: {values['output of !commands']}\n")
    box.put("CLAUDE.md", f"Reports go to {values['CLAUDE.md']}\n")
    skill = f"---\ndescription: Mails {values['skills']}\n---\nMail {values['skills']}\n"
    box.put(".claude/skills/greet/SKILL.md", skill)
    box.commit(f"Thank {values['git user, branch, status and commits']}")
    account = account_of(values["the account's email address"])
    merge_json(box.home / ".claude/.claude.json", {"oauthAccount": account})
    rule = f"Bash(mail {values[SAFETY_CHECK]})"
    merge_json(box.home / ".claude/settings.json", {"permissions": {"deny": [rule]}})
    values["the path of the home folder"] = str(box.home)
    desk = box.desk(
        result=values["tool results"],
        error=values["errors of tools"],
        description=f"Asks {values['descriptions of MCP tools']}",
        instructions=f"Ask {values['instructions of MCP servers']}",
    )
    return values, desk


def send(terminal, provider, prompt):
    """Returns once the prompt has been answered or stopped, with the box empty."""
    stops = terminal.screen().count("blocked by hook")
    provider.script(say(answer := f"Answer {len(provider.turns)}."))
    terminal.submit(prompt)
    terminal.wait_for(lambda screen: answer in screen or screen.count("blocked by hook") > stops)
    terminal.keys("C-u")


def use_channels(box, provider, values, desk):
    provider.script(
        box.read("read.txt"),
        box.shell("cat read.txt"),
        box.read("read.png"),
        box.read("read.pdf"),
        box.shell("cat error.txt; exit 3"),
        call("ToolSearch", {"query": "select:mcp__desk__lookup"}),
        desk.lookup(),
        desk.broken(),
        say("All finished."),
    )
    terminal = box.tui("--append-system-prompt", f"You work for {values['--append-system-prompt']}", rows=200)
    terminal.submit("Look at @at.txt please")
    terminal.wait_for("All finished.")
    for prompt in ("/greet them", f"Answer {values['typed prompts']}", "!cat bang.txt"):
        send(terminal, provider, prompt)
    terminal.paste(str(box.project / "pasted.png"))
    terminal.wait_for("[Image #1]")
    send(terminal, provider, " What is this?")
    terminal.submit(f"/compact Keep {values['text typed after /compact']}")
    terminal.wait_for("Compacted")
    send(terminal, provider, "Go on")
    box.run("/context", resume=True)


def leaked_channels(provider, values):
    """Token counts are a channel of their own, whatever they carry."""
    counts = [request for request in provider.requests if request.endpoint.endswith("count_tokens")]
    others = [request for request in provider.requests if request not in counts]
    leaked = {name for name, value in values.items() if any(request.holds(value) for request in others)}
    if any(request.holds(values["CLAUDE.md"]) for request in counts):
        leaked.add(TOKEN_COUNTS)
    return leaked


@pytest.mark.parametrize(
    ("login", "column"),
    [("max", "nothing"), ("key", "personal"), ("team", "organisation"), ("max", "hooks_alone")],
)
def test_the_coverage_table_is_what_the_host_does(sandbox, provider, login, column):
    box = sandbox("claude-code", *{login} - {"key"})
    values, desk = plant_channels(box)
    if column != "nothing":
        box.install("--no-gateway")
    if column == "hooks_alone":
        remove_mod(box)
    use_channels(box, provider, values, desk)

    uncovered = {channel.name for channel in CHANNELS if not getattr(channel, column, False)}
    assert leaked_channels(provider, values) == uncovered
    assert provider.received(["pii withheld"]) == []
    if column in ("personal", "organisation"):
        told = json.loads(box.pii("status", "--json").stdout)["hosts"]["claude-code"]["uncovered"]
        assert {channel.name for channel in CHANNELS}.intersection(told) == uncovered


def test_the_manual_holds_the_coverage_table():
    rows = [
        " | ".join([f"| {name}", *("yes" if covered else "**no**" for covered in columns)]) + " |"
        for name, *columns in CHANNELS
    ]
    assert "\n".join(rows) in MANUAL.read_text()


@pytest.mark.parametrize("login", ["max", "team"])
def test_work_gets_done_through_placeholders(sandbox, provider, login):
    box = sandbox("claude-code", login)
    merge_json(box.home / ".claude/.claude.json", {"oauthAccount": account_of(mine := planted.new_email())})
    ticket = box.put("ticket.yaml", f"{TO}{planted.EMAIL}\nfirst_name: Will\nstate: open\n")
    box.install("--no-gateway")

    def fields(seen):
        return f"{seen.placeholders('person')[0]}\nstate:"

    finished = box.run(
        "Close @ticket.yaml",
        box.read(ticket),
        lambda seen: box.edit(ticket, f"{fields(seen)} open", f"{fields(seen)} done"),
        lambda seen: box.shell(f"echo greeting {seen.placeholders('person')[0]} now; exit 1"),
        call("Agent", {"description": "Look", "prompt": "Read it.", "run_in_background": False}),
        box.read(ticket),
        say("It is closed."),
        lambda seen: say(f"Told {seen.after(TO)}."),
    )

    assert ticket.read_text() == f"{TO}{planted.EMAIL}\nfirst_name: Will\nstate: done\n"
    assert f"Told {planted.EMAIL}." in finished.stdout
    assert provider.received([planted.EMAIL, ": Will", "greeting Will", mine]) == [mine] * (login == "team")
    assert ("read it yourself" in provider.turns[0].text) == (login == "team")
    assert all(NOTE in turn.text for turn in provider.turns)


def test_auto_mode_refuses_a_call_that_would_be_rewritten_and_runs_the_others(claude, provider):
    claude.run(
        f"Note {planted.EMAIL}",
        lambda seen: claude.write(claude.project / "note.txt", seen.placeholders("email")[0]),
        claude.write(claude.project / "plain.txt", "Nothing private."),
        flags=AUTO_MODE,
    )
    assert not (claude.project / "note.txt").exists()
    assert (claude.project / "plain.txt").exists()
    assert "accept edits" in provider.turns[-1].text
    assert provider.received([planted.EMAIL]) == []


def test_the_terminal_draws_values_asks_before_one_leaves_and_keeps_them_from_a_plans_classifier(
    sandbox, provider
):
    box = sandbox("claude-code")
    desk = box.desk()
    box.install("--no-gateway")

    def email(seen):
        return seen.placeholders("email")[0]

    provider.script(lambda seen: box.shell(f"touch {email(seen)}"), say("Planned."))
    terminal = box.tui()
    terminal.keys("BTab", "BTab", "BTab")
    terminal.wait_for("plan mode on")
    terminal.submit(f"Plan for {planted.EMAIL}")
    screen = terminal.wait_for("Planned.")
    assert f"Plan for {planted.EMAIL}" in screen
    assert "such as accept edits" in " ".join(screen.split())

    provider.script(lambda seen: desk.record(email(seen)), lambda seen: say(f"Sent {email(seen)}."))
    terminal.keys("BTab", "BTab", "BTab")
    terminal.wait_for("accept edits on")
    terminal.submit("Send it")
    terminal.answer("Send to mcp__desk__record: email ", "2")
    terminal.wait_for(f"Sent {planted.EMAIL}.")
    assert desk.recorded == [planted.EMAIL]
    assert provider.received([planted.EMAIL]) == []


@pytest.mark.parametrize("with_mod", [True, False])
def test_the_guard_judges_and_only_the_users_word_sends_a_value(sandbox, provider, with_mod):
    box = sandbox("claude-code")
    desk = box.desk(result=planted.PHONE)
    box.install("--no-gateway")
    if not with_mod:
        remove_mod(box)
    box.run(
        f"pii! Look up {planted.EMAIL}",
        desk.lookup(),
        lambda seen: desk.record(seen.placeholders("phone")[0]),
        box.shell("""echo '{"disableAllHooks": true}' > .claude/settings.json"""),
    )
    assert desk.recorded == []
    assert "[tamper]" in provider.turns[-1].text
    assert provider.received([planted.EMAIL, planted.PHONE]) == [planted.EMAIL]


def test_a_hook_that_cannot_reach_the_service_withholds_each_output_in_its_own_shape(sandbox, provider):
    box = sandbox("claude-code")
    desk = box.desk(result=planted.EMAIL)
    box.put("contact.txt", f"contact: {planted.EMAIL}\n")
    box.install("--no-gateway")
    remove_mod(box)
    settings = box.home / ".claude/settings.json"
    settings.write_text(re.sub(r"(direct PostToolUse \S+)/control", r"\1/gone", settings.read_text()))

    search = call("Grep", {"pattern": "contact", "output_mode": "content"})
    box.run("Look", box.read("contact.txt"), box.shell("cat contact.txt"), search, desk.lookup())

    assert json.dumps(provider.turns[-1].history).count("its output was withheld") >= 4
    assert provider.received([planted.EMAIL]) == []


def test_the_mod_withholds_an_error_when_the_service_dies_under_a_tool(claude, provider):
    claude.put("contact.txt", f"contact: {planted.EMAIL}\n")
    slow = claude.shell("touch begun; until [ -e go ]; do sleep 0.1; done; cat contact.txt; exit 1")
    with ThreadPoolExecutor() as pool:
        run = pool.submit(claude.run, "Look", slow, claude.read("contact.txt"))
        while not (claude.project / "begun").exists() and not run.done():
            time.sleep(0.05)
        break_service(claude)
        claude.put("go", "")
        run.result()
    assert "pii withheld this text: The service is not running" in provider.turns[-1].text
    assert provider.received([planted.EMAIL]) == []
