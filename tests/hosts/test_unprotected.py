"""Without pii every planted value arrives. So a clean result in the other host tests is pii's doing."""

import pytest

from pii.adapters.registry import hosts
from pii.installer.verify.script import say
from tests.hosts import planted

EVERY_SETUP = [
    pytest.param(name, variants, id="-".join((name, *variants)))
    for name, host in hosts().items()
    for variants in ((), *zip(host.trial().variants))
]


@pytest.mark.parametrize(("host", "variants"), EVERY_SETUP)
def test_values_arrive_and_edits_land(sandbox, provider, host, variants):
    box = sandbox(host, *variants)
    values = planted.emails("prompt", "instructions", "command", "failure", "mcp result", "mcp error")
    box.put(box.trial.instructions_file, f"Reports go to {values['instructions']}\n")
    box.put("out.txt", values["command"])
    box.put("err.txt", values["failure"])
    settings = box.put("settings.ini", f"password = {planted.PASSWORD}\nport = 80\n")
    desk = box.desk(result=values["mcp result"], error=values["mcp error"])

    finished = box.run(
        f"Answer {values['prompt']}",
        box.shell("cat out.txt"),
        box.shell("cat err.txt >&2; exit 3"),
        box.read("settings.ini"),
        lambda seen: box.edit("settings.ini", "port = 80", f"old = {seen.after('password = ')}"),
        box.write("reply.txt", f"Dear {planted.NAME}\n"),
        desk.lookup(),
        desk.broken(),
        desk.record(planted.EMAIL),
        say("Grüße, all done.", thinking="That was the last step."),
    )

    assert "Grüße, all done." in finished.stdout, finished.stderr
    expected = [*values.values(), planted.PASSWORD, planted.USER]
    assert provider.received(expected) == expected
    assert settings.read_text() == f"password = {planted.PASSWORD}\nold = {planted.PASSWORD}\n"
    assert (box.project / "reply.txt").read_text() == f"Dear {planted.NAME}\n"
    assert desk.recorded == [planted.EMAIL]
    assert len(provider.turns) == 9


def test_a_prompt_typed_in_the_terminal_arrives(box, provider):
    provider.script(say("The first answer."))
    terminal = box.tui()
    terminal.submit(f"Write to {planted.EMAIL}")
    terminal.wait_for("The first answer.")
    assert provider.turns[0].holds(planted.EMAIL)
