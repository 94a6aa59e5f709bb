"""What pii reads in PowerShell, against PowerShell's own parser. Nothing is run."""

import random
from pathlib import Path

import pytest

from pii.core.syntax.shell.command import Unparsable
from pii.core.syntax.shell.script import read_script
from tests.pwsh import for_each

# Each `run` gets a number, so that a lost command shows.
PIECES = [
    *" " * 6,
    *";|\n,'\"`#=.&(){}‘”",
    *["run", "run ", " run", ";run ", "\nrun "] * 2,
    *("$a", "$a = ", "$(run)", '"$(run)"', "(run)", "{run}", "@(run)", "@{a=run}", "<#", "#>", "`\n", " && "),
    *("@'\n", "\n'@", '@"\n', '\n"@', " --% ", " > a", " 2>&1", " -a:", " -eq ", "$a.b", "[0]", "${a}", "\r"),
    *(
        "if (run) {run} ",
        "if (1) {} else {run}",
        "try {run} catch {run} ",
        "foreach ($a in run) {run}",
        "return ",
        "1",
    ),
]
COMMANDS = """$errors = $null
$tree = [Management.Automation.Language.Parser]::ParseInput($_, [ref]$null, [ref]$errors)
$found = $tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true)
if ($errors) { 'invalid' } else { @($found | % { $_.GetCommandName() }) -cmatch '^run\\d+$' -join ' ' }"""


def programs(source):
    return {command.program for command in read_script(source, Path("/"), "powershell").commands}


def test_no_command_is_lost(home):
    chance = random.Random(18)
    texts = ("".join(chance.choices(PIECES, k=chance.randint(2, 8))).split("run") for _ in range(1500))
    sources = [first + "".join(f"run{n}{part}" for n, part in enumerate(rest)) for first, *rest in texts]
    valid, lost, unread = 0, [], []
    for source, names in zip(sources, for_each(sources, COMMANDS, home), strict=True):
        if names not in ("", "invalid"):
            valid += 1
            try:
                lost += [source] if set(names.split()) - programs(source) else []
            except Unparsable:
                unread.append(source)
    assert valid > 200
    assert not lost
    # Those are asked about. Most are commands with a name such as `-eq`.
    assert len(unread) < valid / 4


@pytest.mark.parametrize("line", Path(__file__).with_name("powershell.txt").read_text("utf-8").splitlines())
def test_what_the_grammar_alone_rejects_or_misreads_is_read(line):
    assert "last" in programs(line.replace("␤", "\n") + "\nlast")


@pytest.mark.parametrize("source", ["a 'b", "a (b", "a )", '"$(a"', "@'\na", "if (a)", "a\0", "'a'3"])
def test_what_powershell_rejects_is_not_read(source):
    with pytest.raises(Unparsable):
        programs(source)
