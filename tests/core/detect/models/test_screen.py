"""What reaches the models, seen through a scripted stand-in for their process."""

import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.core.detect.document import Document
from pii.core.detect.models import passages, reading
from pii.core.detect.models.detector import ModelDetector
from pii.core.detect.models.guesses import Guess
from pii.core.errors import PiiError
from pii.core.policy import Policy
from pii.core.spans import Span

SYLLABLES = ("var", "hol", "quin", "tan", "mar", "sel", "dor", "ken", "bri", "ost", "lan", "pel")
SURNAMES = ["".join(parts).title() + "ez" for parts in itertools.product(SYLLABLES, repeat=3)]


class ScriptedModels:
    """Takes `Ines` and the capitalised word after it for a person."""

    running = True

    def __init__(self, *_):
        self.calls = []
        self.pattern = r"Ines \w+"

    def call(self, _method, _reader, texts):
        self.calls.append(texts)
        return [
            [Guess(*name.span(), "person", 0.99) for name in re.finditer(self.pattern, text)]
            for text in texts
        ]

    @property
    def read(self):
        return "\n".join(text for call in self.calls for text in call)


@pytest.fixture
def scripted(monkeypatch):
    models = ScriptedModels()
    monkeypatch.setattr(reading, "Worker", lambda *_: models)
    return models


@pytest.fixture
def find(scripted, tmp_path):
    plugin = ModelDetector(tmp_path)

    def run(text, settled=(), **policy):
        document = Document(text)
        document.settled += settled
        return [
            document.text[span.start : span.end]
            for span in plugin.pii_detect([document], Policy(**policy))[0]
        ]

    return run


@pytest.mark.parametrize(
    "text",
    [
        "def total(rows):\n    return sum(Decimal(row.amount) for row in rows)  # The sum of all rows.\n",
        "2026-11-14 09:20:11 INFO request done id=97626293-6a8b-4ce6-a790-bfe15d4e348f bytes=48291736\n",
        "Run the tests first. If they fail, read the error and try again.",
        "数据库连接超时，请重试。",
    ],
)
def test_text_without_a_cue_reaches_no_model(find, scripted, text):
    assert find(text * 50) == [] and not scripted.calls


def test_what_the_rules_have_settled_is_not_read_again(find, scripted):
    find("Ines Varga", settled=[Span(0, 10, "person", "label")])
    assert not scripted.calls


@pytest.mark.parametrize("policy", [{"detector": "rules"}, {"preset": "secrets"}])
def test_a_policy_that_needs_no_model_asks_none(find, scripted, policy):
    assert find("It was Ines Varga.", **policy) == [] and not scripted.calls


def test_a_file_read_again_costs_only_what_changed(find, scripted):
    before = "It went to Ines Varga.\n\nNothing else here.\n\nThen Ines Okoro rang."
    find(before)
    scripted.calls.clear()
    assert find("A new opening.\n\n" + before.replace("Okoro", "Valtonen")) == ["Ines Varga", "Ines Valtonen"]
    assert "Valtonen" in scripted.read and "Varga" not in scripted.read


def test_the_cache_is_bounded(find, scripted, monkeypatch):
    monkeypatch.setattr(reading, "_REMEMBERED", 2)
    for name in ("Varga", "Okoro", "Valtonen", "Ofori", "Varga"):
        scripted.calls.clear()
        find(f"It went to Ines {name}.")
    assert "Varga" in scripted.read


def test_a_slot_that_holds_names_is_masked_without_reading_every_line(find, scripted):
    found = find("".join(f"12:00 refund approved by Ines {name} in 3 ms\n" for name in SURNAMES))
    assert set(found) == {f"Ines {name}" for name in SURNAMES}
    assert scripted.read.count("Ines") < 30


def test_a_slot_that_holds_things_is_skipped_except_for_a_known_name(find, scripted):
    hosts = [*SURNAMES[:1000], "Ines Varga", *SURNAMES[1000:]]
    assert find("".join(f"12:00 health of host {host} is fine\n" for host in hosts)) == ["Ines Varga"]
    assert scripted.read.count("host") < 300


def test_a_slot_that_holds_both_is_read_in_full(find, scripted):
    scripted.pattern = "|".join(SURNAMES[:300:3])
    found = find("".join(f"12:00 sent to {name} at noon\n" for name in SURNAMES[:300]))
    assert set(found) == set(SURNAMES[:300:3])


def test_no_call_is_long_enough_to_hold_up_another_conversation(scripted, tmp_path):
    text = " ".join(SURNAMES) * 5
    ModelDetector(tmp_path, read_everything=True).pii_detect([Document(text)], Policy())
    assert len(scripted.calls) > 10 and max(len("".join(call)) for call in scripted.calls) < 6000


def test_missing_models_are_an_error_that_names_the_fix(tmp_path):
    plugin = ModelDetector(tmp_path)
    with pytest.raises(PiiError, match="pii model fetch"):
        plugin.pii_detect([Document("It was Ines Varga.")], Policy())
    assert not plugin.loaded
    plugin.close()


@given(st.lists(st.sampled_from(["word", " ", "\n", "\n\n", "x" * 900, "山"]), max_size=30).map("".join))
def test_reading_everything_leaves_nothing_out(text):
    pieces = passages.everything(text)
    assert all(text.startswith(piece.text, piece.start) for piece in pieces)
    assert "".join("".join(piece.text for piece in pieces).split()) == "".join(text.split())


PIECES = [
    "Ines",
    "Varga",
    "ines",
    "van",
    "Straße",
    "İ",
    "ǅ",
    "12",
    "4829173650",
    "정하윤",
    "周",
    "ß",
    "\ud83d",
    "é",
]


@given(st.lists(st.sampled_from([*PIECES, *" \n.,-'(:"]), max_size=25).map("".join), st.randoms())
def test_any_guesses_on_any_text_give_spans_inside_it(text, draw):
    class RandomModels(ScriptedModels):
        def call(self, _method, _reader, texts):
            kinds = ("person", "address", "account", "place", "organization", "date")
            starts = [draw.randrange(len(text)) for text in texts]
            return [
                [Guess(start, draw.randint(start + 1, len(text)), kind, 0.9) for kind in kinds]
                for start, text in zip(starts, texts, strict=True)
            ]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "Worker", RandomModels)
        document = Document(text)
        (spans,) = ModelDetector(None).pii_detect([document], Policy(preset="all"))
    assert all(0 <= span.start < span.end <= len(document.text) for span in spans)
