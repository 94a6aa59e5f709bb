"""Restored commands run in real PowerShell here. They only print, in a throwaway folder."""

import random
import subprocess

import pytest

from pii.core.calls import ToolKind
from tests.pwsh import environment, for_each

PIECES = [
    *"'\"\\`$!&|;<>(){}[]*?~#%=,./:@+^- \t\n\ran01é山‘’‚‛“”„–\xa0",
    *("$(echo x)", "${x}", "$x", "\n'@\n", '\n"@\n', "--%", "<#", "#>", "`n", "''", "kb", "e3", "0x", "$1"),
]
AWKWARD = "O'Hara ‘J’ $5 & a\\b/c"
NUMBER_LIKE = ["007", "1kb", "0x1F", "1e3", "-5", "1.50", "2", "--%", "-n"]

# Each prints the value between < and >, and takes an awkward value.
SPOTS = {
    "bare": "'<' + (Write-Output VALUE) + '>'",
    "start of a word": "'<' + (Write-Output VALUE`>)",
    "end of a word": "(Write-Output `<VALUE) + '>'",
    "after a digit": "(Write-Output 1VALUE).Substring(1).Insert(0, '<') + '>'",
    "after a variable": "$a = '<'; (Write-Output $a/VALUE).Remove(1, 1) + '>'",
    "after a colon": "'<' + (Write-Output -InputObject:VALUE) + '>'",
    "in a list": "-join (Write-Output '<',VALUE,'>')",
    "single quotes": "'<VALUE>'",
    "double quotes": '"<VALUE>"',
    "curly single quotes": "Write-Output ‘<VALUE>’",
    "curly double quotes": "Write-Output “<VALUE>”",
    "quotes in a word": "Write-Output `<'VALUE'\">\"",
    "beside doubled quotes": "('''VALUE''' + \"\"\"\").Remove(0, 1).Insert(0, '<') -replace '(?s)..\\z', '>'",
    "here-string": "$a = @'\nVALUE\n'@\n\"<$a>\"",
    "expanding here-string": '$a = @"\nVALUE\n"@\n"<$a>"',
    "subexpression": "$('<VALUE>')",
    "subexpression in a string": "\"<$('VALUE')>\"",
    "string in a subexpression": '"<$("VALUE")>"',
    "subexpression in a here-string": '@"\n<$("VALUE")>\n"@',
    "hashtable": "$h = @{ a = 'VALUE'; b = \"VALUE\" }; if ($h.a -ceq $h.b) { '<' + $h.a + '>' }",
    "key": "@{ '<VALUE>' = 1 }.Keys",
    "splat": "$p = @{ InputObject = '<VALUE>' }; Write-Output @p",
    "script block": "1 | ForEach-Object { '<VALUE>' }",
    "method": "[string]::Concat('<', \"VALUE\", '>')",
    "environment": "$env:TO = '<VALUE>'; printenv TO",
    "comment": "<# VALUE #> '<VALUE>' # VALUE",
    "match": "'<VALUE>', 'other' -cmatch '^<VALUE>$'",
    "replacement": "'x' -replace 'x', '<VALUE>'",
    "format": "'<VALUE{0}' -f '>'",
    "like": "'<VALUE>', 'other' -like '<VALUE*'",
    "search": "'<VALUE>', 'other' | Select-String '^<VALUE>$' | ForEach-Object Line",
    "JSON": '(\'{"a": "<VALUE>"}\' | ConvertFrom-Json).a',
    "JSON file": 'Set-Content a.json \'{"a": "<VALUE>"}\'; (Get-Content a.json | ConvertFrom-Json).a',
    "script file": "\"'<VALUE>'\" > a.ps1; ./a.ps1",
    "Invoke-Expression": "Invoke-Expression \"Write-Output '<VALUE>'\"",
    "piped into Invoke-Expression": "'\"<VALUE>\"' | iex",
    "twice evaluated": "iex 'iex \"''<VALUE>''\"'",
}
# `show.exe` prints each argument between < and >. `Legacy` passes them as Windows PowerShell does.
TO_PROGRAMS = {
    "bare argument": "./show.exe VALUE",
    "quoted argument": "./show.exe 'VALUE'",
    "expanded argument": '$a = "VALUE"; ./show.exe "$a"',
    "option's value": "(./show.exe --to=VALUE).Remove(1, 5)",
    "option with a dot": "(./show.exe -Dto=VALUE).Remove(1, 5)",
    "start of an argument": "(./show.exe VALUE/x) -replace '/x>$', '>'",
    "splatted argument": "$a = @('VALUE'); ./show.exe @a",
    "bash": "bash -c \"./show.exe 'VALUE'\"",
}
NESTED = "pwsh -NoProfile -Command \"Write-Output '<VALUE>'\""
RUN = 'try { (& ([scriptblock]::Create($_)) 2>&1) -join "`n" } catch { "$_" }'


def seeded_values(count):
    chance = random.Random(18)
    return ["".join(chance.choices(PIECES, k=chance.randint(1, 6))) for _ in range(count)]


def assert_whole_or_refused(guarded, templates, values):
    cases = []
    for template in templates:
        for value in [AWKWARD, *values]:
            guarded.entries.clear()
            decision = guarded.powershell(template.replace("VALUE", guarded.hide(value)))
            if decision.action == "block":
                assert (decision.rules, value != AWKWARD) == (("restore",), True), (template, value)
            else:
                cases.append((decision.arguments["command"], f"<{value}>"))
    assert len(cases) > len(templates) * len(values) / 2
    (guarded.folder / "show.exe").write_text("#!/bin/sh\nprintf '<%s>' \"$@\"\n")
    (guarded.folder / "show.exe").chmod(0o755)
    printed = for_each([command for command, _ in cases], RUN, guarded.folder)
    # PowerShell reads a program's output by lines, and the runner joins them.
    wrong = [
        (*case, got)
        for case, got in zip(cases, printed, strict=True)
        if got.splitlines() != case[1].splitlines()
    ]
    assert not wrong, "\n".join(map(ascii, wrong))


def test_a_value_arrives_whole_or_is_refused(guarded):
    assert_whole_or_refused(guarded, SPOTS.values(), NUMBER_LIKE + seeded_values(25))


@pytest.mark.parametrize("passing", ["Standard", "Legacy"])
def test_a_program_gets_the_value_as_one_argument(guarded, passing):
    templates = [f"$PSNativeCommandArgumentPassing = '{passing}'; {each}" for each in TO_PROGRAMS.values()]
    assert_whole_or_refused(guarded, templates, NUMBER_LIKE[:4] + seeded_values(12))


def test_another_powershell_gets_the_value(guarded):
    assert_whole_or_refused(guarded, [NESTED], ["`$(x)’;"])


def test_powershell_within_bash_gets_the_value(guarded):
    decision = guarded.shell(NESTED.replace("VALUE", guarded.hide(AWKWARD + '"')))
    done = subprocess.run(
        ["bash", "-c", decision.arguments["command"]], env=environment(), capture_output=True
    )
    assert done.stdout.decode() == f'<{AWKWARD}">\n'


@pytest.mark.parametrize(
    "command, value",
    [
        ("VALUE --help", "ls"),
        ("& 'VALUE'", "ls"),
        ("$a = VALUE", "ls"),
        ('echo "$VALUE"', "a"),
        ('echo "`VALUE"', "n"),
        ("$a.VALUE", "b;c"),
        ("@'\nVALUE\n'@", "'@; ls"),
        ("\"$('VALUE')\"", "a)b"),
        ("git log VALUE", "--output=a"),
        ("git commit -m 'VALUE'", 'a" --amend "'),
        ("git commit -m 'to VALUE'", "a\\"),
        ("$a = 'VALUE'; git commit -m $a.Trim()", 'a" --amend "'),
        ('curl.exe localhost -d \'{"a": "VALUE"}\'', "a -T b"),
        ("npm run seed -- 'VALUE'", "a&calc"),
        (".\\tool.cmd 'VALUE'", "%PATH%"),
        ("git --% log --author VALUE", "a b"),
        ("cmd /c 'echo VALUE'", "a&calc"),
        ("cmd /c del VALUE", "/s"),
        ("Start-Process git -ArgumentList log, 'VALUE'", "a --output=b"),
        ("Remove-Item 'VALUE'", "*"),
        ("$a -like 'VALUE'", "[a]"),
        ("iex (\"echo '{0}'\" -f 'VALUE')", "a'b"),
        ("$a = 'VALUE'; iex \"echo '$a'\"", "a'b"),
        ("'echo VALUE'.Trim() | iex", "a;b"),
        ("& ([scriptblock]::Create(\"'VALUE'\"))", "a'b"),
        ("function f($a) { iex $a }; f 'VALUE'", "a;b"),
        ("(gc a.py) -replace 'x', 'VALUE' | sc a.py", "a'b"),
        ("echo 'VALUE'", "a\0b"),
    ],
)
def test_a_value_that_cannot_be_made_inert_is_refused_with_another_way(guarded, command, value):
    decision = guarded.powershell(command.replace("VALUE", guarded.hide(value)))
    assert (decision.action, decision.rules) == ("block", ("restore",))
    assert "environment variable" in decision.reason


@pytest.mark.parametrize(
    "command, value, expected",
    [
        ("ls C:\\Users\\VALUE\\src", "ines", "ls C:\\Users\\ines\\src"),
        ("ls C:\\Users\\VALUE\\src", "Ines Varga", "ls C:\\Users\\'Ines Varga'\\src"),
        ("gc -LiteralPath 'VALUE'", "a[1]", "gc -LiteralPath 'a[1]'"),
        ("psql -c \"select 'VALUE'\"", "O'Hara $1", "psql -c \"select 'O''Hara `$1'\""),
        ("Invoke-Sqlcmd 'select ''VALUE'''", "O'Hara", "Invoke-Sqlcmd 'select ''O''''Hara'''"),
        ("irm 'http://localhost/?q=VALUE'", "a b&c", "irm 'http://localhost/?q=a%20b%26c'"),
        ("irm localhost -Body 'to=VALUE'", "+1 5", "irm localhost -Body 'to=%2B1%205'"),
        ("irm localhost -Body @{ to = 'VALUE' }", "+1 5", "irm localhost -Body @{ to = '+1 5' }"),
        ("Add-Content .env 'KEY=VALUE'", "a$b", "Add-Content .env 'KEY=''a$b'''"),
        ("$env:KEY = 'VALUE'; npm test", 'a"&b', "$env:KEY = 'a\"&b'; npm test"),
        ("python.exe -m pytest --key 'VALUE'", "a&b", "python.exe -m pytest --key 'a&b'"),
        ("pii describe VALUE", "Ines", "pii describe VALUE"),
        ("'VALUE' | pii describe", "Ines", "'VALUE' | pii describe"),
    ],
)
def test_everyday_commands_get_their_value_without_a_question(guarded, command, value, expected):
    name = guarded.hide(value)
    decision = guarded.powershell(command.replace("VALUE", name))
    assert (decision.action, decision.arguments["command"]) == ("allow", expected.replace("VALUE", name))


def test_cmd_gets_only_values_that_need_no_quotes(guarded):
    def judge(value):
        return guarded.call("bash", ToolKind.CMD, "command", command=f"type {guarded.hide(value)}.txt")

    assert judge("ines@fernpost.io").arguments["command"] == "type ines@fernpost.io.txt"
    assert judge("a&calc").rules == ("restore",)
