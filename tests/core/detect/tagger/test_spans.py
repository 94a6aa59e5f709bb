"""From odds to spans. Examples have «» around the words to which the odds go."""

import numpy as np
import pytest

from pii.core.detect.tagger.pieces import Cutter
from pii.core.detect.tagger.spans import spans
from pii.core.detect.word_lists import DATA
from tests.core.detect.examples import marked, unmarked

CUTTER = Cutter(DATA)


def found(example, odds=0.9, settled_from=1000):
    text, before = unmarked(example), example.index("«")
    pieces = CUTTER.cut(text)
    given = np.zeros((len(pieces.ids), 1), np.float32)
    given[(pieces.starts >= before) & (pieces.ends < example.index("»"))] = odds
    return list(spans(text, pieces, given, ["person"], pieces.starts >= settled_from))


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ('x «"Ines","Varga"» y', 'x "«Ines»","«Varga»" y'),
        ("x «'Ines', 'O'Dwyer'» y", "x '«Ines»', '«O'Dwyer»' y"),
        ("«Ines\tVarga | Okoro\nFenn»", "«Ines»\t«Varga» | «Okoro»\n«Fenn»"),
        ("«(Varga, Ines).»", "(«Varga, Ines»)."),
        ("on «(+44) 7911 284516.»", "on «(+44) 7911 284516»."),
        ("«Ines (Nessa)» came", "«Ines (Nessa)» came"),
    ],
)
def test_a_span_holds_no_delimiter_and_no_stray_sign(example, expected):
    assert marked(unmarked(example), found(example)) == expected


def test_a_doubtful_guess_yields_to_the_other_mentions_of_a_rare_word_and_a_sure_one_does_not():
    elsewhere = " Zorvath::Client" * 5
    assert found("«Zorvath» retries", 0.7)[0].score == pytest.approx(0.7)
    assert found(f"«Zorvath» retries{elsewhere}", 0.7)[0].score < 0.1
    assert found(f"«Zorvath» retries{elsewhere}", 0.999)[0].score > 0.9
    assert found("«Will» said that it will, and it will", 0.7)[0].score == pytest.approx(0.7)


def test_a_span_that_adds_nothing_to_what_is_settled_is_dropped():
    assert found("ask «Ines Varga»", settled_from=4) == []
    assert len(found("ask «Ines Varga»", settled_from=9)) == 1
