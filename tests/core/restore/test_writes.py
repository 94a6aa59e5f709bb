import ast
import csv
import json
import tomllib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pii.core.calls import ToolKind

UNKNOWN = "PII_EMAIL_zzzzzzzz"
VALUES = st.text("ab'\"\\,{}é山 $", min_size=1, max_size=8)
shared_bench = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def written(guarded, name, content):
    decision = guarded.write(name, content=content)
    assert decision.action == "allow"
    return decision.arguments["content"]


@pytest.mark.parametrize(
    "name, template, read",
    [
        ("a.json", '{"n": 1.50, "a": "VALUE"}', lambda text: json.loads(text)["a"]),
        ("a.toml", 'a = "VALUE"', lambda text: tomllib.loads(text)["a"]),
        ("a.py", "# it's\n'VALUE'", ast.literal_eval),
        ("a.csv", "1,VALUE,2", lambda text: next(csv.reader([text]))[1]),
    ],
)
@shared_bench
@given(value=VALUES)
def test_a_file_stays_valid_and_holds_the_value(guarded, name, template, read, value):
    assert read(written(guarded, name, template.replace("VALUE", guarded.hide(value)))) == value


@pytest.mark.parametrize("name", ["a.json", ".env", "a.yaml", "a.sh", "a.csv", "a.html", "a.py", "a.log"])
@shared_bench
@given(exact=VALUES, decoded=VALUES, quote=st.sampled_from(["", "'", '"']))
def test_a_value_read_from_a_file_is_written_back_exactly(guarded, name, exact, decoded, quote):
    line = f"pass={quote}VALUE{quote} user={quote}VALUE{quote}\n"
    (guarded.folder / name).write_text(line.replace("VALUE", exact) + "port=80\n")
    content = line.replace("VALUE", guarded.hide(decoded, exact=exact)) + "port=81\n"
    assert written(guarded, name, content) == line.replace("VALUE", exact) + "port=81\n"


@pytest.mark.parametrize(
    "name, template, exact, decoded, expected",
    [
        ("b.json", '["VALUE"]', "G\\u00fcl", "Gül", '["G\\u00fcl"]'),
        ("notes.md", "Thanks, VALUE.", "G\\u00fcl", "Gül", "Thanks, Gül."),
        (".env.bak", 'P="VALUE"', 'ab\\"c', 'ab"c', "P='ab\"c'"),
        ("a.txt", "VALUE", "a%40b", "a@b", "a@b"),
        ("a.log", "GET /u?to=VALUE", "a%40b", "a@b", "GET /u?to=a%40b"),
        ("a.html", "<td>VALUE</td>", "Ines Varga", "Ines Varga", "<td>Ines Varga</td>"),
        ("a.xml", '<a b="VALUE"/>', 'a&"b', 'a&"b', '<a b="a&amp;&quot;b"/>'),
        ("a.sql", "SELECT 'VALUE'", "O'Hara", "O'Hara", "SELECT 'O''Hara'"),
        ("a.yaml", "a: VALUE", "*x: y", "*x: y", 'a: "*x: y"'),
        ("a.md", "It's VALUE's", "O'Hara", "O'Hara", "It's O'Hara's"),
        ("a.txt", "To:\nVALUE님\txVALUE_old", "Ines", "Ines", "To:\nInes님\txInes_old"),
    ],
)
def test_a_new_file_gets_the_form_for_its_kind(guarded, name, template, exact, decoded, expected):
    content = template.replace("VALUE", guarded.hide(decoded, exact=exact))
    assert written(guarded, name, content) == expected


def test_an_edit_inside_a_json_string_matches_and_stays_valid(guarded):
    saved = json.dumps({"owner": 'Gül "G"'})
    (guarded.folder / "a.json").write_text(saved)
    edit = {"oldText": guarded.hide('Gül "G"'), "newText": guarded.hide('Al "B" \\')}
    [restored] = guarded.write("a.json", edits=[edit]).arguments["edits"]
    assert json.loads(saved.replace(restored["oldText"], restored["newText"])) == {"owner": 'Al "B" \\'}


def test_a_notebook_cell_gets_source_and_not_json(guarded):
    source = "name = " + repr(guarded.hide('a"b'))
    decision = guarded.call(
        "NotebookEdit", ToolKind.WRITE, "notebook_path", notebook_path="a.ipynb", new_source=source
    )
    assert decision.arguments["new_source"] == "name = 'a\"b'"


def test_a_placeholder_that_the_vault_lacks_never_replaces_real_data(guarded):
    guarded.hide("ines@fernpost.test", "email")
    decisions = [
        guarded.write("a.txt", content=UNKNOWN),
        guarded.patch(f"*** Begin Patch\n*** Add File: a.txt\n+{UNKNOWN}\n*** End Patch"),
        guarded.shell(f"echo {UNKNOWN} > a.txt"),
        guarded.shell(f"sed -i s/a/{UNKNOWN}/ a.txt"),
        guarded.shell(f"python -c \"open('a.txt', 'w').write('{UNKNOWN}')\""),
    ]
    assert {(decision.action, decision.rules) for decision in decisions} == {
        ("block", ("unknown-placeholder",))
    }


def test_a_look_alike_that_the_file_already_holds_stays(guarded):
    (guarded.folder / "guide.md").write_text(f"Looks like {UNKNOWN}")
    assert written(guarded, "guide.md", f"Like {UNKNOWN}") == f"Like {UNKNOWN}"


def test_a_patch_restores_each_file_in_its_own_way(guarded):
    name = guarded.hide('A "B"')
    patch = '*** Begin Patch\n*** Add File: a.json\n+["{}"]\n*** Add File: {name}.txt\n+{name}\n*** End Patch'
    restored = guarded.patch(patch.format(name, name=name)).arguments["command"]
    assert restored == patch.format('A \\"B\\"', name='A "B"')


def test_a_value_cannot_add_a_header_to_a_patch(guarded):
    value = guarded.hide("a\n*** Delete File: b")
    restored = guarded.patch(f"*** Add File: a.txt\n+{value}\n").arguments["command"]
    assert restored == "*** Add File: a.txt\n+a\n+*** Delete File: b\n"
