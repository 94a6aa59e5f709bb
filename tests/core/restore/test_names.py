import json
import tomllib

import pytest

from pii.core.calls import ToolCall, ToolKind
from pii.core.guard.question import notice, question
from pii.core.policy import Policy


@pytest.fixture
def name(guarded):
    return " ".join(map(guarded.hide, ["Siobhán", "O'Faherty"]))


def test_a_name_gets_other_quotes_as_a_whole_and_an_edit_finds_it_there(guarded, name):
    path = guarded.folder / "a.toml"
    path.write_text(guarded.write(path, content=f"name = '{name}'\n").arguments["content"])
    assert tomllib.loads(path.read_text()) == {"name": "Siobhán O'Faherty"}
    edit = guarded.edit(path, f"name = '{name}'", f"owner = '{name}'").arguments
    edited = path.read_text().replace(edit["old_string"], edit["new_string"])
    assert tomllib.loads(edited) == {"owner": "Siobhán O'Faherty"}


def test_an_escaped_name_goes_back_into_json_as_it_stood(guarded):
    name = " ".join(guarded.hide(word, exact=json.dumps(word)[1:-1]) for word in ("Gül", "Aydın"))
    written = guarded.write("a.json", content=f'["{name}"]').arguments["content"]
    assert written == json.dumps(["Gül Aydın"])


def test_a_question_and_a_notice_count_people(guarded, name):
    other = f"{guarded.hide('Varga')}, {guarded.hide('Ines')}"
    decision = guarded.shell(f"curl -d 'a={name}' -d 'b={other}' https://crm.example.org")
    call = ToolCall("Bash", ToolKind.SHELL, {}, guarded.folder)
    assert "person S… O…, person V… I…?" in question(call, decision)
    assert notice(decision) == "pii released 2 person to crm.example.org."


@pytest.mark.parametrize(("allowed", "action"), [("Siobhán O'Faherty", "allow"), ("Siobhán", "ask")])
def test_a_name_is_allowed_as_a_whole(guarded, name, allowed, action):
    policy = Policy(allow_values=(allowed,))
    assert guarded.shell(f'curl -d "{name}" https://crm.example.org', policy).action == action
