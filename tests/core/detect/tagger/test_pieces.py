import pytest
from hypothesis import given, strategies

from pii.core.detect.tagger.networks import WINDOW, _windows
from pii.core.detect.tagger.pieces import Cutter, Gap
from pii.core.detect.word_lists import DATA, Listed, WordLists

CUTTER = Cutter(DATA)
SCRIPTS = "aZ9 \n\t_-.=@éßЖж中の김ก้मोدّ😀\ud800\u0301\u3000，"


def parts(text):
    pieces = CUTTER.cut(text)
    return list(dict.fromkeys(zip(pieces.starts.tolist(), pieces.ends.tolist(), strict=True)))


def words(text):
    pieces, found = CUTTER.cut(text), []
    for gap, start, end in zip(pieces.features[:, 0], pieces.starts, pieces.ends, strict=True):
        found.append((found.pop()[0] if gap >= Gap.NEXT_PART else start, end))
    return [text[start:end] for start, end in found]


@given(strategies.text(SCRIPTS) | strategies.text())
def test_the_pieces_cover_every_character_but_white_space_once(text):
    assert "".join(text[start:end] for start, end in parts(text)) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ask JohnDoe92 now", ["ask", "JohnDoe92", "now"]),
        ("cv_ines_varga.pdf", ["cv", "_", "ines", "_", "varga", ".", "pdf"]),
        ("किशोरी ने", ["किशोरी", "ने"]),
        ("Rene\u0301e", ["Rene\u0301e"]),
    ],
)
def test_a_word_is_never_split_at_a_mark_or_a_change_of_case(text, expected):
    assert words(text) == expected


@given(strategies.integers(0, 50), strategies.integers(1, 2000))
def test_each_piece_counts_in_exactly_one_window(start, length):
    found = list(_windows(start, start + length, WINDOW, 4))
    assert [at for _, first, last, _ in found for at in range(first, last)] == list(
        range(start, start + length)
    )
    assert all(start <= before and after - before <= WINDOW for before, _, _, after in found)


def test_the_lists_know_a_word_in_any_letter_case():
    lists = WordLists()
    assert lists.holding("INGRID") & Listed.GIVEN_NAME
    assert lists.holding("the") & Listed.FREQUENT
    assert lists.holding("qzxvwkq") == 0
