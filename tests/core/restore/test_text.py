import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.core.placeholders import Entry
from pii.core.restore.text import StreamRestorer, substituted

INES = "PII_PERSON_k7q2ab9x"
ENTRIES = {INES: Entry(INES, "person", "Ines Varga", "Ines Varga")}


def show(text):
    return substituted(text, ENTRIES, "decoded")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (f"<td>{INES}</td>", "<td>Ines Varga</td>"),
        ("**PII\\_PERSON\\_k7q2ab9x**", "**Ines Varga**"),
        (f"To:\n{INES}님 x{INES}_backup.txt", "To:\nInes Varga님 xInes Varga_backup.txt"),
        ("PII_PHONE_k7q2ab9x", "PII_PHONE_k7q2ab9x"),
    ],
)
def test_only_issued_placeholders_are_restored_however_they_stand(written, shown):
    assert show(written) == shown


def test_only_a_possible_placeholder_waits():
    stream = StreamRestorer(show)
    assert stream.feed("Working on it. ") == "Working on it. "
    assert stream.feed("see the AP") == "see the A"
    assert stream.close() == "P"


@given(
    st.lists(
        st.sampled_from([INES, INES.replace("_", "\\_"), INES[:-1], "PII", "PII_", "P", "\\", "_", "a", " "])
    ),
    st.lists(st.integers(0, 120)),
)
def test_any_cuts_give_what_the_whole_text_gives(pieces, cuts):
    text = "".join(pieces)
    borders = [0, *sorted(cuts), None]
    stream = StreamRestorer(show)
    streamed = [stream.feed(text[start:end]) for start, end in zip(borders, borders[1:], strict=False)]
    assert "".join(streamed) + stream.close() == show(text)
