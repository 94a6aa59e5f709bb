"""The shipped weights, with the rules. Floors, not single sentences: a model is right only on the whole."""

import base64
import json
import random
import shutil
import uuid
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, strategies

import benchmarks
from benchmarks.scores import Document, score
from benchmarks.scoring_sets import parse_marked
from pii.core.detect.tagger import plugin
from pii.core.errors import PiiError
from pii.core.policy import Policy
from tests.core.detect.examples import WITH_TAGGER, as_detected

WRITTEN = Path(benchmarks.__path__[0], "written", "tuning")
SENTENCES = Path(__file__).with_name("sentences.txt")


def scored(*files):
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    rows = list(map(parse_marked, lines))
    documents = [Document(row["text"], [tuple(span.values()) for span in row["spans"]]) for row in rows]
    return score(documents, WITH_TAGGER.find([each.text for each in documents], Policy()))


def values(text, **policy):
    return [text[span.start : span.end] for span in WITH_TAGGER.find([text], Policy(**policy))[0]]


@pytest.mark.parametrize(
    ("files", "most_leaked"),
    [
        (sorted(WRITTEN.glob("addresses.*")), 5),
        (sorted(WRITTEN.glob("developers.*")), 25),
        ([*WRITTEN.glob("mail.*"), *WRITTEN.glob("reviews.*")], 9),
        ([*WRITTEN.glob("names_latin.*"), *WRITTEN.glob("polish.*")], 9),
        (sorted(WRITTEN.glob("people.*")), 8),
        ([SENTENCES], 10),
    ],
    ids=["addresses", "user names", "English", "other languages", "people in prompts", "mixed"],
)
def test_few_values_leak_and_most_masks_are_right(files, most_leaked):
    result = scored(*files)
    assert result.values >= 40
    assert result.leak <= most_leaked and result.precision >= 85


def test_few_prompts_about_tools_get_a_mask():
    result = scored(*WRITTEN.glob("tools.*"))
    assert result.documents > 100 and result.documents_with_false_mask <= 0.15 * result.documents


FRAMES = [
    "{} left the spare charger in the meeting room.",
    "Add {} to the list of guests for Friday.",
    "I spoke with {} and she is happy to wait.",
    "Bitte schick die Rechnung an {} zurück.",
]
NAMES = ["Ottilie Fenn", "Oyelaran Bankole", "Rune Haugland", "Wojciech Dziuba", "Mirembe", "Anneliese"]
SETTINGS = [
    "# {}",
    "x = 1  // {}\nreturn x;",
    "/*\n * {}\n */",
    "<!-- {} -->",
    "`retry_count` is 3. {}",
    "{} See `make test` ASAP",
    "@@ -1,2 +1,2 @@\n+{}",
    "> - {}",
]


def test_a_sentence_gives_the_same_spans_in_a_comment_in_json_and_beside_code():
    """The name always. A doubtful word beside it may tip, once in fifty."""
    differing, cases = [], list(product(FRAMES, NAMES, [*SETTINGS, "json"]))
    for frame, name, setting in cases:
        sentence = frame.format(name)
        placed = json.dumps({"id": 7, "body": sentence}) if setting == "json" else setting.format(sentence)
        found = values(placed)
        assert name in found, placed
        differing += [placed] * (found != values(sentence))
    assert len(differing) <= len(cases) / 50, differing


def test_a_name_is_found_in_a_long_text_and_the_code_around_it_is_left_alone():
    code = "def total(rows):\n    return sum(row.amount for row in rows)\n\n" * 400
    assert values(f"{code}# Oyelaran Bankole asked for this.\n{code}") == ["Oyelaran Bankole"]


def test_encoded_prose_is_read_too():
    encoded = base64.b64encode(b"Please call Oyelaran Bankole about the refund today.").decode()
    assert values(f"body: {encoded}") == [encoded]


def test_the_policy_decides_what_the_tagger_reports():
    text = "Oyelaran Bankole joined Norvane Logistics last spring."
    assert values(text, detector="rules") == values(text, categories={"person": "off"}) == []
    assert values(text, categories={"organization": "mask"}) == ["Oyelaran Bankole", "Norvane Logistics"]


@given(strategies.text("aZ9 \n\t,\"'@éЖ中김😀\ud800") | strategies.text())
def test_any_text_can_be_read(text):
    assert all(value == value.strip() and "\n" not in value for value in values(f"Ask Ines {text}"))


def test_a_damaged_tagger_stops_the_scan_and_names_the_fix(tmp_path, monkeypatch):
    shutil.copytree(plugin.DATA, tmp_path / "data", ignore=shutil.ignore_patterns("tagger.onnx"))
    monkeypatch.setattr(plugin, "DATA", tmp_path / "data")
    plugin.unload()
    with pytest.raises(PiiError, match="Install pii again"):
        as_detected("Ask Ines.", WITH_TAGGER)


def test_what_repeats_is_masked_each_time_and_a_name_among_harmless_rows_is_found():
    filler = "The parcel is on hold until the second reminder has been sent and the invoice is paid in full."
    rows = [f"{number},{filler} Ask Mirembe to call.,19.90" for number in range(40)]
    assert values("\n".join(rows)) == ["Mirembe"] * 40
    rows = [f"{number},{filler},19.90" for number in range(400)]
    rows[333] = "333,Oyelaran Bankole will call back,19.90"
    assert values("\n".join(rows)) == ["Oyelaran Bankole"]


def test_a_sentence_among_code_keeps_no_name():
    before = "from shop.events import (\n    OrderUpdateEvent,\n    OrderUpdatedEvent,\n)\n```\n\n"
    after = "\n\n## ClientSecrets\n\nTypes:\n\n```python\nfrom shop.types import Secret\n"
    assert values(f"{before}Questions about this go to Toya Pewesostford.{after}") == ["Toya Pewesostford"]


def test_a_label_stays_outside_a_number_that_a_rule_found():
    number = "GB82 WEST 1234 5698 7654 32"
    assert values(f"Please send the deposit to IBAN {number}.\niban: {number}") == [number, number]


def test_amounts_and_ids_stay_readable_in_rows_of_addresses():
    rows = [f"{at},{at} Brikenford Road,Austin,Premium,{at * 7}.{at % 90 + 10}" for at in range(40, 140)]
    found = values("\n".join(["id,street,city,plan,balance", *rows]))
    assert len(found) >= 100 and not [value for value in found if value.replace(".", "").isdigit()]


def test_a_programs_hidden_folder_is_no_person():
    paths = [
        f"{label}/home/{user}/.claude" for label in ("", "cwd: ") for user in ("tokoro", "ivarga", "mfenn")
    ]
    assert [value for path in paths for value in values(path) if "claude" in value] == []


def test_a_constant_that_a_script_prints_after_a_name_is_no_part_of_it():
    printed = "1 Dana Esparza False\n2 Ines Varga True\n3 Marek Okonkwo None\n"
    assert " ".join(values(printed)) == "Dana Esparza Ines Varga Marek Okonkwo"


def test_a_hash_or_a_uuid_is_no_person():
    chance = random.Random(5)
    ids = [f"{chance.getrandbits(bits):0{bits // 4}x}" for bits in (48, 64, 96) * 12]
    ids += [str(uuid.UUID(int=chance.getrandbits(128))) for _ in range(12)]
    assert [value for one in ids for text in (one, f"see {one} for it") for value in values(text)] == []
