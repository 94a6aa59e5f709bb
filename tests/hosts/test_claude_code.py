"""The real Claude Code behind the gateway."""

import json
import os
import signal

import pytest

from pii.core.placeholders import PLACEHOLDER
from pii.core.session.note import NOTE
from pii.installer.verify.script import call, say
from tests.hosts import planted

AUTO_MODE = ("--permission-mode", "auto")


@pytest.fixture
def claude(sandbox):
    box = sandbox("claude-code")
    box.install()
    return box


def without_cache_marks(value):
    """The host moves these to the newest message on each turn, and wraps a plain prompt to carry one."""
    if isinstance(value, dict) and "role" in value and isinstance(value["content"], str):
        return {**value, "content": [{"type": "text", "text": value["content"]}]}
    if isinstance(value, dict):
        return {key: without_cache_marks(item) for key, item in value.items() if key != "cache_control"}
    return list(map(without_cache_marks, value)) if isinstance(value, list) else value


def user_and_model_messages(request):
    return [json.dumps(without_cache_marks(item)) for item in request.history if item["role"] != "system"]


@pytest.mark.tagger
@pytest.mark.parametrize("protected", [True, False])
def test_no_channel_carries_a_value_that_arrives_without_pii(sandbox, provider, protected):
    box = sandbox("claude-code")
    values = planted.emails(
        *("prompt", "mention", "instructions", "author", "commit", "read", "grep", "command", "failure"),
        *("mcp result", "mcp error", "subagent"),
    )
    box.put("CLAUDE.md", f"Reports go to {values['instructions']}\n")
    for name in ("mention", "read", "grep", "command", "failure", "subagent"):
        box.put(f"{name}.txt", f"{name} contact: {values[name]}\n")
    box.put(
        "ticket.txt", f"Hello, I am {planted.NAME} and I live at {planted.ADDRESS}. Call {planted.PHONE}.\n"
    )
    box.put("key.txt", f"{planted.KEY}\n")
    box.commit(f"Thank {values['commit']}", name="Tomasz Okoro-Lindqvist", email=values["author"])
    desk = box.desk(result=values["mcp result"], error=values["mcp error"])
    if protected:
        box.install()

    finished = box.run(
        f"Answer {values['prompt']} about @mention.txt",
        box.read("read.txt"),
        box.read("ticket.txt"),
        call("Grep", {"pattern": "grep contact", "output_mode": "content"}),
        box.shell("cat command.txt key.txt; git log"),
        box.shell("cat failure.txt >&2; exit 3"),
        desk.lookup(),
        desk.broken(),
        call("Agent", {"description": "Look", "prompt": "Read it.", "run_in_background": False}),
        box.read("subagent.txt"),
        lambda seen: say(f"The subagent found {seen.after('subagent contact: ')}"),
        lambda seen: say(f"Wrote to {seen.after('read contact: ')}."),
    )
    box.run("/compact", resume=True)

    assert f"Wrote to {values['read']}." in finished.stdout, finished.stderr
    assert any(request.compacts for request in provider.requests)
    names = ["Siobhan", "Faherty", "Larkspur", "Tomasz", "Okoro-Lindqvist", planted.USER]
    everything = [*values.values(), *names, planted.PHONE, planted.KEY]
    assert provider.received(everything) == ([] if protected else everything)


def test_a_name_that_is_a_word_stays_hidden_through_results_titles_and_compaction(claude, provider):
    claude.put("people.csv", "id,first_name,email\n1,Will,w@fernpost.de\n")
    provider.side_step = lambda seen: say(f"<summary>We greeted {seen.placeholders('person')[-1]}.</summary>")

    finished = claude.run(
        "Greet the customer",
        claude.read("people.csv"),
        lambda seen: claude.shell(f"echo greeting {seen.placeholders('person')[-1]} now"),
        lambda seen: say(f"I greeted {seen.placeholders('person')[-1]} for you."),
    )
    claude.run("/rename", resume=True)
    assert "greeted PII_PERSON_" in provider.requests[-1].text
    claude.run("/compact", resume=True)
    claude.run("Go on", resume=True)

    assert "I greeted Will for you." in finished.stdout
    assert "We greeted PII_PERSON_" in provider.turns[-1].text
    assert provider.received(["1,Will", "greeting Will", "greeted Will"]) == []


@pytest.mark.parametrize("flags", [(), AUTO_MODE], ids=["accept-edits", "auto"])
def test_edits_and_writes_through_placeholders_land_exactly(claude, provider, flags):
    claude.put(".gitignore", ".env*\n")
    env = claude.put(".env", f"DB_PASSWORD={planted.PASSWORD}\nPORT=80\n")
    ticket = claude.put("ticket.yaml", f"full_name: {planted.NAME}\nstate: open\n")

    def name(seen):
        return seen.after("full_name: ")

    def here(seen, file):
        return f"{seen.after('Primary working directory: ')}/{file}"

    claude.run(
        "Close the ticket and move the port",
        lambda seen: claude.read(here(seen, ".env")),
        lambda seen: claude.write(here(seen, ".env"), f"DB_PASSWORD={seen.after('DB_PASSWORD=')}\nPORT=81\n"),
        lambda seen: claude.read(here(seen, "ticket.yaml")),
        lambda seen: claude.edit(
            here(seen, "ticket.yaml"), f"{name(seen)}\nstate: open", f"{name(seen)}\nstate: done"
        ),
        flags=flags,
    )

    assert env.read_text() == f"DB_PASSWORD={planted.PASSWORD}\nPORT=81\n"
    assert ticket.read_text() == f"full_name: {planted.NAME}\nstate: done\n"
    assert provider.received([planted.PASSWORD, "Siobhan", "Faherty", planted.USER]) == []


def test_an_invented_placeholder_never_replaces_real_data(claude, provider):
    notes = claude.put("notes.txt", f"owner: {planted.EMAIL}\n")
    claude.run(
        "Rewrite it", claude.read("notes.txt"), claude.write("notes.txt", "owner: PII_EMAIL_00000000\n")
    )
    assert notes.read_text() == f"owner: {planted.EMAIL}\n"
    *_, attempt, result = (item for item in provider.turns[-1].history if item["role"] != "system")
    assert attempt["content"][-1]["name"] == "Write"
    assert result["content"][0]["is_error"]
    assert "PII_EMAIL_00000000" in result["content"][0]["content"]


def test_history_keeps_its_bytes_through_new_values_a_restart_and_resume(claude, provider):
    claude.put("first.txt", "Build Vq7mottle2x is green.\n")
    claude.put("second.txt", f"password = Vq7mottle2x\nowner = {planted.EMAIL}\n")
    claude.run(
        f"Tell {planted.EMAIL}",
        claude.read("first.txt"),
        claude.read("second.txt"),
        lambda seen: claude.shell(
            f"cd {seen.after('Primary working directory: ')} && echo {seen.after('owner = ')}  "
        ),
        lambda seen: say(f"Told {seen.after('owner = ')}, not nobody@fernpost.de. ", thinking="Easy."),
    )
    claude.pii("service", "stop")
    claude.run("Again", resume=True)
    claude.run("Once more", resume=True)

    histories = [user_and_model_messages(turn) for turn in provider.turns]
    for earlier, later in zip(histories, histories[1:], strict=False):
        assert later[: len(earlier)] == earlier
    assert "not nobody@fernpost.de" in provider.turns[-1].text
    assert provider.received([planted.EMAIL]) == []


@pytest.mark.tagger
@pytest.mark.parametrize("flags", [(), AUTO_MODE], ids=["accept-edits", "auto"])
def test_the_system_prompt_and_tools_are_unaltered_but_for_the_note_and_the_home_path(
    sandbox, provider, flags
):
    box = sandbox("claude-code")
    box.run("Say hello.", flags=flags)
    box.install()
    box.run("Say hello.", flags=flags)
    plain, masked = provider.turns

    def restored(part):
        return json.loads(box.pii("restore", stdin=json.dumps(part)).stdout)

    assert masked.body["tools"] == plain.body["tools"]
    assert restored(masked.body["system"]) == [*plain.body["system"], {"type": "text", "text": NOTE}]
    assert restored(sorted(set(PLACEHOLDER.findall(masked.text)))) == [planted.USER]


def test_a_corrupt_config_stops_the_prompt_and_names_the_file(claude, provider):
    claude.configure("preset = [")
    finished = claude.run(f"Mail {planted.EMAIL}")
    assert "config.toml is not valid TOML" in finished.stdout + finished.stderr
    assert provider.requests == []


def test_a_detector_that_throws_stops_the_request_without_quoting_the_text(sandbox, provider):
    box = sandbox("claude-code")
    plugin = "from pii.core.hookspecs import hookimpl\n@hookimpl\ndef pii_detect(documents):\n"
    fault = "    return [[] if '@' not in it.text else int(it.text) for it in documents]\n"
    box.put("plugins/faulty.py", plugin + fault)
    box.put("CLAUDE.md", f"Mail {planted.EMAIL}")
    box.environment["PYTHONPATH"] = str(box.project / "plugins")
    box.configure('detector = "rules"\nplugins = ["faulty"]\n')
    box.install()
    by_hook, by_gateway = box.run(f"Mail {planted.EMAIL}").stdout, box.run("Go on.").stdout
    assert "An internal check failed (ValueError)" in by_hook
    assert "pii sent nothing. An internal check failed (ValueError)" in by_gateway
    assert planted.EMAIL not in by_gateway
    assert provider.requests == []


def test_a_service_that_cannot_start_stops_the_prompt(claude, provider):
    claude.pii("service", "stop")
    lock = claude.service_lock()
    lock.unlink()
    lock.mkdir()
    finished = claude.run(f"Mail {planted.EMAIL}")
    assert "the service is not running" in finished.stdout + finished.stderr
    assert provider.requests == []


def test_a_project_that_overrides_the_base_url_is_stopped(claude, provider):
    claude.put(".claude/settings.json", json.dumps({"env": {"ANTHROPIC_BASE_URL": provider.url}}))
    finished = claude.run(f"Mail {planted.EMAIL}")
    assert "--no-gateway" in finished.stdout + finished.stderr
    assert provider.turns == []


def test_a_service_killed_in_mid_turn_comes_back_and_restores_old_placeholders(claude, provider):
    pid = int(claude.pii("service", "start").stdout.split()[-1].strip(")."))
    claude.environment["CLAUDE_CODE_MAX_RETRIES"] = "8"

    def kill(seen):
        os.kill(pid, signal.SIGKILL)
        return say("Lost.")

    finished = claude.run(
        f"Mail {planted.EMAIL}", kill, lambda seen: say(f"Mailed {seen.placeholders('email')[0]}.")
    )
    assert f"Mailed {planted.EMAIL}." in finished.stdout
    assert provider.received([planted.EMAIL]) == []


def test_changing_folder_does_not_shed_the_projects_policy(claude, provider):
    elsewhere = claude.home / "notes"
    claude.put(".pii.toml", 'always_mask = ["Project Tern"]\n')
    claude.put("../notes/plan.txt", "Project Tern starts in May.\n")
    steps = claude.shell(f"cd {elsewhere}"), claude.shell("cat plan.txt")
    claude.run("What about Project Tern?", *steps, flags=("--add-dir", str(elsewhere)))
    assert "starts in May" in provider.turns[-1].text
    assert provider.received(["Project Tern"]) == []
