import re

import pytest

from benchmarks.scoring_sets import held_out, parse_marked, written_sets


def test_marks_become_spans_and_other_braces_stay():
    row = parse_marked(r'{"to": "{p|Ada}"}\n{a|1 Elm Row\nYork}')
    assert row["text"] == '{"to": "Ada"}\n1 Elm Row\nYork'
    marked = [(row["text"][span["start"] : span["end"]], span["label"]) for span in row["spans"]]
    assert marked == [("Ada", "person"), ("1 Elm Row\nYork", "address")]


@pytest.mark.parametrize("frozen", [False, True])
def test_no_written_line_has_a_broken_mark(frozen):
    rows = [row for _, rows in written_sets(frozen) for row in rows]
    assert rows
    assert [row["id"] for row in rows if re.search(r"\{\w\|", row["text"])] == []


def test_a_held_out_document_is_in_one_set_and_a_training_row_in_none():
    sides = set()
    for document in range(20):
        first, second = ({"id": f"tab/{document}/{number}", "split": "dev"} for number in (1, 2))
        sides.add(frozen := held_out(first, "tab", True))
        assert (held_out(second, "tab", True), held_out(second, "tab", False)) == (frozen, not frozen)
        assert not held_out(first | {"split": "train"}, "tab", frozen)
    assert sides == {False, True}
