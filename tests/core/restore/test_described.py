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
    ],
)
def test_what_reaches_describe_stays_a_placeholder(guarded, command):
    command = command.replace("VALUE", guarded.hide("O'Hara"))
    decision = guarded.shell(command)
    assert (decision.action, decision.arguments["command"]) == ("allow", command)


def test_a_search_that_feeds_describe_gets_its_value(guarded):
    decision = guarded.shell(f"grep {guarded.hide('Ines')} a.csv | pii mask | pii describe")
    assert decision.arguments["command"] == "grep Ines a.csv | pii mask | pii describe"


@pytest.mark.parametrize("other", ["grep $p a.csv", "echo $p > a.txt"])
def test_one_word_cannot_be_both_placeholder_and_value(guarded, other):
    decision = guarded.shell(f"for p in {guarded.hide('Ines')}; do pii describe $p; {other}; done")
    assert decision.action == "block" and "a call of its own" in decision.reason
