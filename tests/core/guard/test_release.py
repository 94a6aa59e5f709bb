"""A question must come before a value leaves, and must name where it goes."""

import pytest

from pii.core.calls import ToolCall, ToolKind
from pii.core.guard.question import question
from pii.core.policy import Policy

SITE = "https://crm.example.org"


def judged(guarded, shell, command, policy=None):
    return getattr(guarded, shell)(
        command.replace("EMAIL", guarded.hide("ines@fernpost.io", "email")), policy
    )


@pytest.mark.parametrize(
    ("shell", "command"),
    [
        ("shell", f"echo EMAIL > ./a.txt; curl -d @a.txt {SITE}"),
        ("shell", f'echo EMAIL > "$PWD/a.txt"; curl -d @a.txt {SITE}'),
        ("shell", f"echo EMAIL | tee sub/a.txt; cd sub; cat a.txt | curl -d @- {SITE}"),
        ("shell", f"echo EMAIL > -a; curl -d @-a {SITE}"),
        ("shell", f"echo EMAIL > /dev/shm/a.txt; curl -d @/dev/shm/a.txt {SITE}"),
        ("powershell", f"Set-Content .\\a.txt EMAIL; curl.exe -d '@a.txt' {SITE}"),
        ("powershell", f"'EMAIL' > sub\\A.txt; irm {SITE} -Method Post -InFile sub/a.TXT"),
        ("powershell", f"$PSDefaultParameterValues['irm:Body'] = 'EMAIL'; irm {SITE}"),
    ],
)
def test_a_value_is_followed_through_a_file_or_a_default(guarded, shell, command):
    decision = judged(guarded, shell, command)
    assert "release" in decision.rules and decision.destination == "crm.example.org"


@pytest.mark.parametrize(
    ("shell", "command"),
    [
        ("shell", f"curl -d EMAIL {SITE} > //localhost/c/a.txt"),
        ("powershell", f"irm {SITE} -Body EMAIL > \\\\files\\share\\a.txt"),
    ],
)
def test_a_share_that_gets_the_answer_does_not_hide_the_request(guarded, shell, command):
    decision = judged(guarded, shell, command, Policy(trusted_hosts=("files",)))
    assert decision.action == "ask" and "crm.example.org" in decision.destination


def test_a_question_lists_people_who_share_their_words(guarded):
    names = [" ".join(map(guarded.hide, name.split())) for name in ("Ines Varga", "Ines Costa", "Ana Varga")]
    decision = guarded.shell(f"curl -d '{';'.join(names)}' {SITE}")
    asked = question(ToolCall("Bash", ToolKind.SHELL, {}, guarded.folder), decision)
    assert asked.count("person") == 3
