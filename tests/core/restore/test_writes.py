import ast
import csv
import json
import subprocess
import tomllib
from dataclasses import replace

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


@pytest.mark.parametrize(
    "name, template, value, expected",
    [
        ("a.swift", 'let a = "\\(b) VALUE"', 'a"\\(x)', 'let a = "\\(b) a\\"\\\\(x)"'),
        ("a.swift", 'let a = #"VALUE"#', 'a"#', 'let a = "a\\"#"'),
        ("a.cs", 'var a = """VALUE""";', 'a"', 'var a = "a\\"";'),
        ("a.h", '#define A "VALUE"\n', 'a"', '#define A "a\\""\n'),
        ("a.sql", "INSERT INTO `a` values ('VALUE');", "a\\'", "INSERT INTO `a` values ('a\\\\''');"),
        (
            "a.py",
            "q = \"SELECT a FROM b WHERE c = 'VALUE'\"",
            "O'H",
            "q = \"SELECT a FROM b WHERE c = 'O''H'\"",
        ),
        ("a.py", '"""By VALUE."""  # VALUE', "O'H", '"""By O\'H."""  # O\'H'),
        ("a.py", "def test_VALUE(): ...", "Gül", "def test_Gül(): ..."),
        (
            "a.php",
            "<script>a = <?= $a ?>; b = 'VALUE'</script>",
            "O'H",
            "<script>a = <?= $a ?>; b = 'O\\'H'</script>",
        ),
        ("a.yml", "- run: echo 'VALUE'\n", "O'H", "- run: echo 'O'\\''H'\n"),
        ("a.yaml", "{{- if .a }}\nk: 'VALUE'\n{{- end }}\n", "O'H", "{{- if .a }}\nk: 'O''H'\n{{- end }}\n"),
        ("a.yaml", "k: Ines VALUE\r\n", "a: b", 'k: "Ines a: b"\r\n'),
        ("a.yaml", "k: VALUE", "52.5163", "k: 52.5163"),
        ("a.yaml", "k: http://[VALUE]/", "2001:db8::7", "k: http://[2001:db8::7]/"),
        ("Dockerfile", 'CMD ["a", "VALUE"]', 'a"$', 'CMD ["a", "a\\"$"]'),
        ("bin/deploy", "#!/usr/bin/env python3\na = 'VALUE'", "O'H", "#!/usr/bin/env python3\na = 'O\\'H'"),
        ("a.sh", 'say() { echo "$1"; }\nsay "VALUE"', "O'H $", 'say() { echo "$1"; }\nsay "O\'H \\$"'),
        (".gitconfig", "[user]\nname = VALUE", "a #1", '[user]\nname = "a #1"'),
        ("a.md", "| VALUE |\n", "a|b", "| a\\|b |\n"),
        ("a.ex", 'a = "VALUE"', "O'H, 12", 'a = "O\'H, 12"'),
        ("a.conf", "url pg://a:VALUE@b;", "a#b", "url pg://a:a%23b@b;"),
    ],
)
def test_a_value_is_written_for_its_spot(guarded, name, template, value, expected):
    assert written(guarded, name, template.replace("VALUE", guarded.hide(value))) == expected


@pytest.mark.parametrize(
    "name, template, value",
    [
        ("a.py", "a = VALUE", "exit()"),
        ("a.py", "a = 'C:\\VALUE'", "nina"),
        ("a.js", "it's\na = 'VALUE'", "O'H"),
        ("a.js", "/* VALUE */", "a*/b"),
        ("a.php", "<?php $a = <<<END\nVALUE\nEND;", "END;"),
        ("a.ex", 'a = "VALUE"', "#{a}"),
        ("a.conf", "password VALUE;", "a;b"),
        ("a.sh", "if then 'VALUE", "O'H"),
        ("a.sh", 'run() { eval "echo $1"; }; run VALUE', "a;b"),
        ("a.html", "<%= f('VALUE') %>", "O'H"),
        (".env", 'A="${B}VALUE"', "a$b"),
        ("Makefile", "A = $(subst a,VALUE,b)", "a,b"),
    ],
)
def test_a_value_that_has_no_form_in_its_spot_is_refused_with_another_way(guarded, name, template, value):
    placeholder = guarded.hide(value)
    decision = guarded.write(name, content=template.replace("VALUE", placeholder))
    assert decision.rules == ("restore",)
    assert placeholder in decision.reason and "read it from there" in decision.reason


def test_a_line_keeps_its_value_as_it_stood_when_its_end_changes(guarded):
    (guarded.folder / "a.conf").write_text("login a;b port=80\n")
    assert written(guarded, "a.conf", f"login {guarded.hide('a;b')} port=81\n") == "login a;b port=81\n"


def test_a_value_is_copied_as_it_stands_in_a_like_string_of_the_file(guarded):
    (guarded.folder / "a.yaml").write_text("a: 4821\n")
    assert written(guarded, "a.yaml", f"b: {guarded.hide('4821')}\n") == "b: 4821\n"


def test_each_edit_stands_in_what_the_edits_before_it_left(guarded):
    (guarded.folder / "a.py").write_text('a = "x"\n')
    edits = [{"oldText": '"x"', "newText": "'y'"}, {"oldText": "y", "newText": guarded.hide("O'H")}]
    assert guarded.write("a.py", edits=edits).arguments["edits"][1]["newText"] == "O\\'H"


def test_one_edit_of_places_that_need_different_quoting_is_refused(guarded):
    (guarded.folder / "a.py").write_text("a = 'x', 'x'\nb = 'y', \"y\"\n")
    name = guarded.hide("O'H")
    assert guarded.edit("a.py", "x", name).arguments["new_string"] == "O\\'H"
    assert guarded.edit("a.py", "y", name).rules == ("restore",)


def test_an_edit_finds_a_value_in_the_quotes_and_line_endings_that_the_file_has(guarded):
    (guarded.folder / "a.toml").write_bytes(b'a = "O\'H"\r\nb = 1\r\n')
    old = f"a = '{guarded.hide(chr(39).join('OH'))}'\nb = 1"
    arguments = guarded.edit("a.toml", old, old + "0").arguments
    assert (arguments["old_string"], arguments["new_string"]) == ('a = "O\'H"\nb = 1', 'a = "O\'H"\nb = 10')


def test_a_change_whose_spot_is_unknown_takes_only_a_plain_value(guarded):
    (guarded.folder / "a.py").write_text("a = 'x'\n")
    for value, rules in (("Ines Varga", ()), ("O'H", ("restore",))):
        name = guarded.hide(value)
        assert guarded.edit("a.py", "missing", name).rules == rules
        assert guarded.patch(f"*** Update File: a.py\n@@\n-missing\n+{name}\n").rules == rules
        assert guarded.shell(f"sed -i 's/x/{name}/' a.py").rules == rules


def test_each_hunk_of_a_patch_stands_where_its_context_is(guarded):
    (guarded.folder / "a.py").write_text(
        "a = '''\nx\n'''\ndef f():\n  b = 'O\\'H'\n\n  c = \"\"\"\nx\n\"\"\"\n"
    )
    patch = '*** Update File: a.py\n@@\n x\n+{}\n@@ def f():\n   b = \'{}\'\n\n   c = """\n-x\n+{}\n'
    restored = guarded.patch(patch.format(*[guarded.hide("O'H")] * 3)).arguments["command"]
    assert restored == patch.format("O\\'H", "O\\'H", "O'H")


@pytest.mark.parametrize(
    "command",
    [
        "echo \"b = 'VALUE'\" >> a.toml",
        "printf \"b = 'VALUE'\\n\" | tee -a a.toml",
        "cat >> a.toml <<END\nb = 'VALUE'\nEND",
        "git apply <<'END'\n--- a/a.toml\n+++ b/a.toml\n@@ -1 +1,2 @@\n a = 1\n+b = 'VALUE'\nEND",
        "cat > a.sh <<'END'\necho \"b = 'VALUE'\" >> a.toml\nEND\nbash a.sh",
    ],
)
def test_a_command_that_writes_a_file_changes_quotes_too(guarded, command):
    (guarded.folder / "a.toml").write_text("a = 1\n")
    decision = guarded.shell(command.replace("VALUE", guarded.hide("O'H $a\\")))
    subprocess.run(["bash", "-c", decision.arguments["command"]], cwd=guarded.folder, check=True)
    assert tomllib.loads((guarded.folder / "a.toml").read_text()) == {"a": 1, "b": "O'H $a\\"}


def test_a_secret_is_kept_from_git_in_whatever_form_its_file_needs(guarded):
    guarded.git("init")
    line = f"url: pg://app:{guarded.hide('Mv3#wren@Oak/2', 'secret')}@db"
    for decision in (
        guarded.write("a.yml", content=line),
        guarded.patch(f"*** Add File: a.yml\n+{line}\n"),
        guarded.shell(f"echo '{line}' > a.yml"),
    ):
        assert decision.rules == ("git-secret",)


def test_the_password_of_a_url_that_format_1_stored_is_not_encoded_twice(guarded):
    name = guarded.hide("p%40ss")
    assert written(guarded, "a.txt", f"pg://a:{name}@b") == "pg://a:p%2540ss@b"
    guarded.entries[name] = replace(guarded.entries[name], may_be_encoded=True)
    assert written(guarded, "a.txt", f"pg://a:{name}@b") == "pg://a:p%40ss@b"
