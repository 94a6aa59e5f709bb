import pytest


@pytest.mark.parametrize(
    "command",
    [
        "echo VALUE | pii describe",
        "printf '%s\\n' VALUE | xargs pii describe",
        "pii describe <<END\nVALUE\nEND",
        "cat <<END | sort | pii describe -\nVALUE\nEND",
        'for p in VALUE; do echo "$p"; pii describe "$p"; done',
        "echo VALUE | while read p; do pii describe $p; done",
        'names=("VALUE VALUE"); python -m pii describe "${names[@]}" > notes.txt',
        'for p in VALUE; do echo "$p"; pii describe "$p"; done | grep valid',
        "echo VALUE | sort -u | xargs pii describe | head",
    ],
)
def test_what_reaches_describe_stays_a_placeholder(guarded, command):
    command = command.replace("VALUE", guarded.hide("O'Hara"))
    decision = guarded.shell(command)
    assert (decision.action, decision.arguments["command"]) == ("allow", command)


def test_a_search_that_feeds_describe_gets_its_value(guarded):
    decision = guarded.shell(f"grep {guarded.hide('Ines')} a.csv | pii mask | pii describe")
    assert decision.arguments["command"] == "grep Ines a.csv | pii mask | pii describe"


def test_a_loop_in_powershell_keeps_its_placeholders(guarded):
    command = f"'{guarded.hide('Ines')}', 'x' | ForEach-Object {{ Write-Host $_; pii describe $_ }}"
    decision = guarded.powershell(command)
    assert (decision.action, decision.arguments["command"]) == ("allow", command)


def test_an_exported_value_is_not_taken_for_one_to_describe(guarded):
    asked = f"pii describe {guarded.hide('Varga')}"
    decision = guarded.shell(f"export TO={guarded.hide('Ines')}; {asked}; npm test")
    assert decision.arguments["command"] == f"export TO=Ines; {asked}; npm test"


@pytest.mark.parametrize(
    "other",
    [
        "grep $p a.csv",
        'grep "${p,,}" a.csv',
        "echo $p > a.txt",
        "echo hello > $p.txt",
        "pii describe $p > $p.txt",
        "echo $p | sort | tee a.txt",
        "echo $p | sort -o a.txt",
        "uniq $p",
        "python -c \"import os; open('a', 'w').write('$p'); os.system('ls')\"",
    ],
)
def test_one_word_cannot_be_both_placeholder_and_value(guarded, other):
    decision = guarded.shell(f"for p in {guarded.hide('Ines')}; do pii describe $p; {other}; done")
    assert decision.action == "block" and "a call of its own" in decision.reason
