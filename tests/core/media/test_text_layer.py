import random

import pytest

from tests.core.media.drawing import pdf_of, stream, typed

HEBREW = "אבגדהוזחטיכלמנסעפצקרשת"


def fixed_width(contents, extra=()):
    """In Courier, whose letters are 6 points wide at size 10."""
    return pdf_of(contents, extra).replace(
        b"/Helvetica", b"/Courier /ToUnicode 6 0 R" if extra else b"/Courier"
    )


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("by_letter", [False, True])
def test_cells_that_stand_as_close_as_words_are_told_apart(read, seed, by_letter):
    draw = random.Random(seed)
    widths = [draw.randint(5, 10) for _ in range(draw.randint(2, 5))]
    rows = [
        [str(draw.randrange(10 ** (width - 1), 10**width)) for width in widths]
        for _ in range(draw.randint(2, 18))
    ]
    content = b""
    for number, row in enumerate(rows):
        left = 10
        for cell in row:
            for part in cell if by_letter else [cell]:
                content += typed(part, left, 280 - 14 * number, 10)
                left += 6 * len(part)
            left += 4
    assert read(fixed_width(content)).splitlines() == ["\t".join(row) for row in rows]


def test_a_hyphen_at_the_end_of_a_line_stays_one(read):
    assert read(pdf_of(typed("a well-", 20, 250) + typed("known fact", 20, 236))) == "a well-\nknown fact\n"


def test_words_that_are_placed_one_by_one_stay_a_sentence(read):
    draw, content, lines = random.Random(0), b"", []
    for number in range(18):
        words = ["".join(draw.choices("abcdefgh", k=draw.randint(2, 7))) for _ in range(7)]
        left = 10
        for word in words:
            content += typed(word, left, 280 - 14 * number, 10)
            left += 6 * len(word) + 4 + number / 8
        lines.append(" ".join(words))
    assert read(fixed_width(content)).splitlines() == lines


@pytest.mark.parametrize("seed", range(10))
def test_text_that_runs_leftwards_comes_out_in_reading_order(read, seed):
    draw = random.Random(seed)
    words = ["".join(draw.choices(HEBREW, k=draw.randint(3, 6))) for _ in range(5)]
    words.insert(draw.randint(1, 4), draw.choice(("dana.k@posteo.de", "054-1234567")))
    shown = " ".join(word if word.isascii() else word[::-1] for word in reversed(words))
    # The capitals stand in for the Hebrew letters.
    codes = {ord(letter): 65 + number for number, letter in enumerate(HEBREW)}
    pairs = b" ".join(b"<%02X> <%04X>" % (code, letter) for letter, code in codes.items())
    mapping = stream(b"begincmap %d beginbfchar %s endbfchar endcmap" % (len(codes), pairs))
    letters = [typed(letter, 10 + 6 * at, 200, 10) for at, letter in enumerate(shown.translate(codes))]
    content = [typed(shown.translate(codes), 10, 200, 10), b"".join(letters), b"".join(reversed(letters))]
    assert read(fixed_width(content[seed % 3], [mapping])) == " ".join(words) + "\n"
