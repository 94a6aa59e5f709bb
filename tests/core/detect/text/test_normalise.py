import pytest
from hypothesis import given, strategies

from pii.core.detect.document import Normalised, decode
from tests.core.detect.examples import as_detected


@pytest.mark.parametrize(
    "example",
    [
        "🧾🧾 山田 → «ines@fernpost.test»!",
        "\ud83d cut «ines@fernpost.test»",
        "to «ｉｎｅｓ＠ｆｅｒｎｐｏｓｔ．ｔｅｓｔ»",
        "\ufeff«in\u200bes@fern\u00adpost.test»\u200b",
        "\x1b[31m«ines\x1b[0m@fernpost.test»\x1b[K",
        "«ju\u0308rgen@fernpost.test»",
        r'"a\n«ines\u0040fernpost.test»\tb"',
        r"b'surname=«G\xc3\xbclbrenn»\n'",
        "«ines&#64;fernpost.test»&nbsp;x",
        "/login?next=%2Fa%3Fto%3D«ines%2540fernpost.test»",
        "/home/«ivarga»/a.py:3:x = 1\n/home/«ivarga»/b.py:9:y = 2",
        r'"C:\\Users\\«nadia»\\tmp"',
    ],
)
def test_a_value_is_found_through_its_disguise_at_its_own_offsets(example):
    assert as_detected(example) == example


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_that_was_read_as_utf8_is_understood(encoding):
    text = "id,surname\r\n1,Zörvałth\r\n".encode(encoding).decode(errors="replace")
    before, _, rest = as_detected(text).replace("\0", "").partition("«")
    assert before.endswith("1,") and rest.endswith("th»\r\n")


def test_a_value_of_several_lines_gets_a_span_for_each_and_no_gutter():
    example = "     7\t«19 Marlowe Crescent»\r\n     8\t  «Springfield, IL 62704»\r\n"
    assert as_detected(example) == example


@pytest.mark.parametrize(
    ("exact", "value"),
    [(r"G\u00fcl", "Gül"), (r"ab\"c", 'ab"c'), ("a%40b.test", "a@b.test"), ("O&#39;Brenn", "O'Brenn")],
)
def test_an_escaped_value_is_decoded(exact, value):
    assert decode(exact) == value


@pytest.mark.parametrize("exact", ['k"7\\n', r"C:\Users\nadia", "50%off", "Ab%41!x", "a&b", "０９０"])
def test_a_value_that_only_looks_escaped_stays_as_it_is(exact):
    assert decode(exact) == exact


PIECES = [
    *"ab\"'\\\n\r\0é\u200b\ud800 ",
    "\\n",
    "\\u0041",
    "%40",
    "/",
    "&amp;",
    "  1\t",
    "a.py:1:",
    "@@ \n+",
    "\x1b[m",
    "=C3=A9",
    "=?utf-8?Q?a_b?=",
    "a b" * 21 + "=\n",
]


@given(strategies.lists(strategies.sampled_from(PIECES), max_size=30).map("".join))
def test_every_line_maps_back_into_the_original_and_no_surrogate_is_left(text):
    normalised = Normalised(text)
    normalised.text.encode()
    for start, end in normalised.lines_in_original(0, len(normalised.text)):
        assert 0 <= start < end <= len(text)
        assert "\n" not in text[start:end]
