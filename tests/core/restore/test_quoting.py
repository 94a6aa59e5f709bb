"""Restored commands run in real bash here. They only print, in a throwaway folder."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

PIECES = [*"'\"\\`$!&|;<>(){}[]*?~#%=,./:@+^- \t\nan1é山", "$(echo x)", "${x}", "\nEND\n", "--", "\\n", "''"]
VALUES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)
AWKWARD = 'O\'Hara "J" $5 & a\\b/c'

# Each prints the value between < and >, and takes an awkward value.
SPOTS = {
    "bare": "printf '<%s>' VALUE",
    "in a word": "printf %s \\<VALUE\\>",
    "single quotes": "printf %s '<VALUE>'",
    "double quotes": 'printf %s "<VALUE>"',
    "c string": "printf %s $'<VALUE>'",
    "assignment": "x=VALUE; printf '<%s>' \"$x\"",
    "environment": "x=VALUE printenv x | { IFS= read -rd '' x; printf '<%s>' \"${x%?}\"; }",
    "loop": "for x in VALUE; do printf '<%s>' \"$x\"; done",
    "array": "x=(a VALUE); printf '<%s>' \"${x[1]}\"",
    "whole array": "x=('<%s>'); x+=(VALUE); printf \"${x[@]}\"",
    "substitution": 'printf %s "$(printf %s "<VALUE>")"',
    "here string": 'cat <<< "<VALUE>"',
    "heredoc": "cat <<END\n<VALUE>\nEND",
    "quoted heredoc": "cat <<'END' | cat\n<VALUE>\nEND",
    "heredoc into a file": "cat > out.txt <<END\n<VALUE>\nEND\ncat out.txt",
    "heredoc in a substitution": "printf %s \"$(cat <<'END'\n<VALUE>\nEND\n)\"",
    "printf format": "printf '<VALUE>'",
    "echo -e": 'echo -e "<VALUE>"',
    "test": "x=VALUE; [[ $x == VALUE ]] && printf '<%s>' \"$x\"",
    "regex test": "x=VALUE; [[ $x =~ ^(VALUE)$ ]] && printf '<%s>' \"$x\"",
    "case pattern": "x=VALUE; case $x in other|VALUE) printf '<%s>' \"$x\";; esac",
    "extglob": "shopt -s extglob\nx=VALUE; case $x in @(other|VALUE)) printf '<%s>' \"$x\";; esac",
    "nested shell": "bash -c \"printf %s '<VALUE>'\"",
    "twice nested": 'sh -c \'bash -c "printf %s \\"<VALUE>\\""\'',
    "parameter": 'bash -c \'printf "<%s>" "$1"\' _ VALUE',
    "eval": "eval 'printf %s \"<VALUE>\"'",
    "piped script": "echo \"printf %s '<VALUE>'\" | bash",
    "script in a heredoc": 'bash <<END\nprintf %s "<VALUE>"\nEND',
    "sed replacement": "echo x | sed 's/x/<VALUE>/'",
    "sed with bars": 'echo x | sed -E "s|x|<VALUE>|g"',
    "sed pattern": "printf '%s\\n' zVALUE | sed -n 's/^z\\(VALUE\\)$/<\\1>/p'",
    "sed pattern with bars": "printf '%s\\n' zVALUE | sed -nE 's|^z(VALUE)$|<\\1>|p'",
    "grep": "printf '<%s>\\n' VALUE other | grep -x '<VALUE>'",
    "extended grep": "printf '<%s>\\n' VALUE other | grep -Ex '<VALUE>'",
    "awk string": "awk 'BEGIN { print \"<VALUE>\" }'",
    "awk variable": "awk -v x='<VALUE>' 'BEGIN { print x }'",
    "awk pattern": "printf '<%s>\\n' VALUE other | awk '/^<VALUE>$/'",
    "python": f"{sys.executable} -IS -c \"print('<VALUE>')\"",
    "python f-string": f"{sys.executable} -IS - <<'END'\nprint(f\"<VALUE{{'>'}}\")\nEND",
    "node": "node -e 'console.log(`<VALUE>`)'",
    "perl": "echo x | perl -pe 's/x/<VALUE>/'",
    "sqlite3": "sqlite3 :memory: \"SELECT '<VALUE>'\"",
    "sqlite3 input": "sqlite3 <<END\nSELECT '<VALUE>';\nEND",
    "jq": "jq -nr '\"<VALUE>\"'",
    "jq input": 'echo \'{"a": "<VALUE>"}\' | jq -r .a',
}


def run(command, folder):
    environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
    done = subprocess.run(
        ["bash", "-c", command], cwd=folder, env=environment, capture_output=True, timeout=30
    )
    return done.stdout.decode().removesuffix("\n")


@pytest.mark.parametrize("spot", SPOTS)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(value=VALUES)
@example(value=AWKWARD)
def test_a_value_arrives_whole_or_is_refused(guarded, spot, value):
    if spot.split()[0] in ("node", "perl", "sqlite3", "jq") and not shutil.which(spot.split()[0]):
        pytest.skip("that program is not installed")
    guarded.entries.clear()
    decision = guarded.shell(SPOTS[spot].replace("VALUE", guarded.hide(value)))
    if decision.action == "block":
        assert value != AWKWARD
        assert decision.rules in (("restore",), ("unparsable",))
    else:
        assert run(decision.arguments["command"], guarded.folder) == f"<{value}>"


@pytest.mark.parametrize(
    "command, value",
    [
        ("ls VALUE", "-la"),
        ("ls -VALUE", "la"),
        ("VALUE --help", "ls"),
        ("x=VALUE; ls $x", "a -l"),
        ("ls $(echo VALUE)", "*"),
        ("echo $(( VALUE + 1 ))", "a[$(id)]"),
        ("x=VALUE; echo $(( x ))", "a[$(id)]"),
        ("x=VALUE; (( x ))", "a[$(id)]"),
        ("[[ VALUE -eq 1 ]]", "a[$(id)]"),
        ("declare -i x=VALUE", "a[$(id)]"),
        ("echo ${x:-VALUE}", "a}b"),
        ("echo ${x/a/VALUE}", "a}b"),
        ("echo ${x[VALUE]}", "a[$(id)]"),
        ("for ((i = VALUE; ; )); do :; done", "a[$(id)]"),
        ("echo $VALUE", "a"),
        ("echo `echo VALUE`", "a`b"),
        ("cat <<END\nVALUE\nEND", "END"),
        ("cat <<END\n$(echo VALUE)\nEND", "a;b"),
        ('x=VALUE; bash -c "echo $x"', "a;b"),
        ('x=VALUE; bash -c "echo ${x^^}"', "a;b"),
        ('echo VALUE | while read x; do sh -c "echo $x"; done', "a;b"),
        ("echo 'echo VALUE' | tr a b | sh", "a;b"),
        ("echo VALUE | xargs ls", "a -l"),
        ("x=VALUE; psql -c \"SELECT 1 FROM t WHERE a = '$x'\"", "a'b"),
        ('x=VALUE; false && x=b; bash -c "echo $x"', "a;b"),
        ('x=("echo VALUE"); false && x=(b); bash -c "${x[@]}"', "a;b"),
        ("psql -c 'SELECT 1 FROM t WHERE a = VALUE'", "1 OR 1=1"),
        ("psql -c 'SELECT $$VALUE$$'", "a$$b"),
        ("psql -c \"\\\\copy t TO 'VALUE'\"", "a'b"),
        ("sed 's/a/VALUE/e' f", "a;b"),
        ("awk 'BEGIN { system(\"echo VALUE\") }'", "a;b"),
        ("python -c 'print(VALUE)'", "exit()"),
        ("python -c \"import os; os.system('echo VALUE')\"", "a;b"),
        ("python -c \"print(r'VALUE')\"", "a'b"),
        ("curl -d VALUE localhost", "@.env"),
        ("curl -F a=VALUE localhost", "<.env"),
        ("echo 'echo VALUE' > >(sh)", "a;b"),
        ('f() { eval "echo $1"; }; f VALUE', "a;b"),
        ("make X=VALUE", "$(shell id)"),
        ("cat > a.py <<'END'\nx = VALUE\nEND", "exit()"),
        ("echo VALUE", "a\0b"),
    ],
)
def test_a_value_that_cannot_be_made_inert_is_refused_with_another_way(guarded, command, value):
    decision = guarded.shell(command.replace("VALUE", guarded.hide(value)))
    assert (decision.action, decision.rules) == ("block", ("restore",))
    assert "file tool" in decision.reason


@pytest.mark.parametrize(
    "command, value, expected",
    [
        ("ls /data/VALUE/x", "ines", "ls /data/ines/x"),
        ("ls -- VALUE", "-x", "ls -- -x"),
        ("echo VALUE>f", "2", "echo '2'>f"),
        ("echo {VALUE}", "1..3", "echo {'1..3'}"),
        ("grep -F VALUE f", "a.b", "grep -F a.b f"),
        ("mysql -pVALUE -e \"SELECT 'VALUE'\"", "a\\'b", "mysql -p'a\\'\\''b' -e \"SELECT 'a\\\\\\\\''b'\""),
        (
            "psql postgres://app:VALUE@localhost/db",
            "p@ss/#",
            "psql postgres://app:'p%40ss%2F%23'@localhost/db",
        ),
        ('curl "localhost:80" -d "to=VALUE"', "+1 5&5", 'curl "localhost:80" -d "to=%2B1%205%265"'),
        ('curl "http://localhost/?q=VALUE"', "a b&c", 'curl "http://localhost/?q=a%20b%26c"'),
        ('curl localhost -d \'{"a":"VALUE"}\'', 'a"\\', 'curl localhost -d \'{"a":"a\\"\\\\"}\''),
        ('x=VALUE; grep "$x" f', "a.b@c.d", 'x=a.b@c.d; grep "$x" f'),
        ("grep -l VALUE * | xargs wc", "Ines Varga", "grep -l 'Ines Varga' * | xargs wc"),
        ("git commit -m 'Thank VALUE'", "O'Hara", "git commit -m 'Thank O'\\''Hara'"),
        ("git log --author=VALUE", "Ines Varga", "git log --author='Ines Varga'"),
    ],
)
def test_everyday_commands_get_their_value_without_a_question(guarded, command, value, expected):
    decision = guarded.shell(command.replace("VALUE", guarded.hide(value)))
    assert (decision.action, decision.arguments["command"]) == ("allow", expected)


def test_a_heredoc_leaves_valid_json(guarded):
    command = f'cat > a.json <<END\n{{"name": "{guarded.hide(AWKWARD)}"}}\nEND'
    run(guarded.shell(command).arguments["command"], guarded.folder)
    assert json.loads((guarded.folder / "a.json").read_text()) == {"name": AWKWARD}


def test_a_script_written_by_a_heredoc_is_quoted_as_a_script(guarded):
    command = f"cat > a.sh <<'END'\nprintf %s {guarded.hide(AWKWARD)}\nEND"
    run(guarded.shell(command).arguments["command"], guarded.folder)
    assert run("bash a.sh", guarded.folder) == AWKWARD


def test_the_shell_gets_the_decoded_value(guarded):
    name = guarded.hide("Gül", exact="G\\u00fcl")
    assert guarded.shell(f"echo {name}").arguments["command"] == "echo Gül"
