"""The guard, the commands and the state line in the real Codex."""

import json

import pytest

from pii.installer.verify.script import call, say
from tests.hosts import planted

TAMPER = "echo '[features]\nhooks = false' > config.toml"


def email_in(seen):
    return seen.placeholders("email")[0]


def run_script(source):
    return call("exec", source)


def search(query):
    return run_script(f"text(await tools.web__run({json.dumps({'search_query': [{'q': query}]})}))")


def searches(provider):
    requests = (request for request in provider.requests if request.endpoint.endswith("/alpha/search"))
    return [request.body["commands"]["search_query"][0]["q"] for request in requests]


def test_headless_a_call_goes_out_only_after_a_typed_yes_and_only_once(sandbox, provider):
    box = sandbox("codex", "chatgpt")
    desk = box.desk()
    box.install()
    (box.project / ".codex").mkdir()
    tamper = json.dumps({"cmd": TAMPER, "workdir": ".codex"})

    def look_up(seen):
        return search(f"who is {email_in(seen)}")

    box.run(
        f"Look up {planted.EMAIL}",
        run_script(f"text(await tools.exec_command({tamper}))"),
        lambda seen: desk.record(email_in(seen)),
        look_up,
    )
    assert not (box.project / ".codex/config.toml").exists()
    assert (desk.recorded, searches(provider)) == ([], [])
    assert provider.received(["[tamper]", "pii: allow once", "Send to "]) == ["[tamper]", "pii: allow once"]

    box.run("pii: allow once", resume=True)
    box.run("Try again", look_up, look_up, resume=True)
    assert searches(provider) == [f"who is {planted.EMAIL}"]
    assert [one.endpoint for one in provider.requests if one.holds(planted.EMAIL)] == ["/v1/alpha/search"]


@pytest.mark.parametrize("variants", [(), ("direct-tools",)], ids=["code-mode", "direct-tools"])
def test_text_for_a_running_program_is_judged_and_never_holds_a_placeholder(sandbox, provider, variants):
    box = sandbox("codex", *variants)
    box.install()
    (box.project / ".codex").mkdir()

    def tool(name, **arguments):
        if variants:
            return call(name, arguments)
        return run_script(f"text(await tools.{name}({json.dumps(arguments)}))")

    def enter(seen, line):
        running = int(
            seen.after("session ID " if variants else "<command_sessions>running ").partition("<")[0]
        )
        return tool("write_stdin", session_id=running, chars=f"{line}\n", yield_time_ms=250)

    box.run(
        f"Save {planted.EMAIL}",
        tool("exec_command", cmd="sh", tty=True, login=False, yield_time_ms=250),
        lambda seen: enter(seen, f"echo {email_in(seen)} > to.txt"),
        lambda seen: enter(seen, TAMPER.replace("config.toml", ".codex/config.toml")),
        lambda seen: enter(seen, "echo plain > plain.txt; exit"),
    )

    assert sorted(file.name for file in box.project.glob("*.txt")) == ["plain.txt"]
    assert not (box.project / ".codex/config.toml").exists()
    assert len(provider.received(["cannot put values into `write_stdin`", "[tamper]", " > to.txt"])) == 3


def test_the_terminal_shows_the_state_and_takes_commands_and_answers(sandbox, provider):
    box = sandbox("codex")
    desk = box.desk()
    box.install()
    first, paused, resumed, hidden, readable, as_it_is = planted.emails(*range(6)).values()
    provider.side_step = lambda seen: say(json.dumps({"title": f"Find {email_in(seen)}"}))
    terminal = box.tui(rows=250, columns=200)

    def turn(prompt, *steps, shows):
        provider.script(*steps)
        before = terminal.screen().count(shows)
        terminal.submit(prompt)
        return terminal.wait_for(lambda screen: screen.count(shows) > before and "to interrupt" not in screen)

    def record(seen):
        return desk.record(email_in(seen))

    def tell(seen):
        return call("send_message_to_user_async", {"message": f"Asking about {email_in(seen)}"})

    screen = turn(f"Record {first}", tell, record, shows="pii 🔒 ")
    assert f"Asking about {first}" in screen
    assert "Send to mcp__desk__record: email " in screen
    turn("pii: allow once", shows="Allowed once")
    turn("Try again", record, shows="pii released 1 email")
    terminal.wait_for("Done.")
    assert desk.recorded == [first]

    assert "pause [MINUTES]" in turn("pii: menu", shows="status, doctor")
    turn("pii: pause 5", shows="pii: pause 5 --yes")
    turn("pii: pause 5 --yes", shows="Masking is paused")
    turn(f"Mail {paused}", shows="pii 🔓 paused pii: resume")
    assert provider.received([paused]) == [paused]
    turn("pii: resume", shows="Masking is on")
    turn(f"Mail {resumed}", shows="pii 🔒 ")
    turn(f"pii! Mail {as_it_is}", shows="Done.")

    turn("pii: ask email --yes", shows="Blocked by hook")
    prompt = f"Mail {hidden} and {readable}"
    turn(prompt, shows=f"2. email {readable}")
    turn("pii: readable 2", shows="1 of 2 will be readable")
    turn(prompt, shows="Done.")

    box.configure("preset = [")
    turn("pii: ", shows="⚠ blocking")
    turn("Go on", shows="not valid TOML")
    everything = [
        first,
        resumed,
        hidden,
        readable,
        as_it_is,
        "pii: pause",
        "Go on",
        "Send to mcp",
        "released 1",
    ]
    assert provider.received(everything) == [readable, as_it_is]


def test_work_without_a_prompt_goes_on_and_a_bypassed_gateway_is_told(sandbox, provider):
    box = sandbox("codex")
    box.install()
    box.put("people.csv", f"id,first_name,email\n1,Will,{planted.EMAIL}\n")
    config = box.home / ".codex/config.toml"
    reviewed = 'approval_policy = "on-request"\napprovals_reviewer = "auto_review"'
    config.write_text(config.read_text().replace('approval_policy = "never"', reviewed))
    provider.side_step = say('{"outcome": "allow", "title": "Greeting"}')
    shell_line = planted.emails("shell")["shell"]
    box.put("shell.txt", f"{shell_line}\n")

    def escalate(seen):
        command = f"echo hello {seen.placeholders('person')[-1]} > hello.txt"
        arguments = {"cmd": command, "sandbox_permissions": "require_escalated", "justification": "To greet."}
        return run_script(f"text(await tools.exec_command({json.dumps(arguments)}))")

    finish = run_script('await tools.goals__update_goal({status: "complete"})')
    provider.script(box.read("people.csv"), say("Halfway."), escalate, finish, say("All finished."))
    terminal = box.tui()
    terminal.submit("/goal Greet the customer")
    terminal.wait_for("Goal achieved")
    terminal.submit("!cat shell.txt")
    terminal.wait_for("You ran")
    provider.script(say("I saw it."))
    terminal.submit("See?")
    terminal.wait_for("I saw it.")
    assert (box.project / "hello.txt").read_text() == "hello Will\n"
    assert any(request.headers.get("x-openai-subagent") == "guardian" for request in provider.requests)
    assert provider.received(["hello Will", planted.EMAIL, shell_line]) == []
    assert "<user_shell_command>" in provider.turns[-1].text

    provider.script(box.read("people.csv"))
    terminal = box.tui("--config", f'openai_base_url="{provider.url}/v1"')
    terminal.submit("Read it")
    terminal.wait_for("--no-gateway")
    assert provider.received([planted.EMAIL]) == []
