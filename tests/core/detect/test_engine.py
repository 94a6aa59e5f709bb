import json
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, strategies

from pii.core.detect.built_in import built_in_detectors
from pii.core.detect.engine import Detector
from pii.core.errors import PiiError
from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.spans import Span, replaced
from pii.core.system.plugins import plugin_manager
from tests.core.detect.examples import DETECTOR, WITH_TAGGER, as_detected, generated, unmarked

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases.jsonl").read_bytes().splitlines()]


class Plugin:
    def __init__(self, answer):
        self.answer = answer

    @hookimpl(trylast=True)
    def pii_detect(self, documents):
        return self.answer(documents)


def detector_with(answer):
    return Detector(plugin_manager([Plugin(answer), *built_in_detectors()]))


def readable(case, detector):
    text = unmarked(generated(case["text"]))
    return replaced(text, ((span.start, span.end, "█") for span in detector.find([text], Policy())[0]))


MISSED = {"json-keys": pytest.mark.xfail(strict=True, reason="The tagger takes this name for a place.")}


@pytest.mark.parametrize(
    "case", [pytest.param(each, id=each["id"], marks=MISSED.get(each["id"], ())) for each in CASES]
)
def test_what_agents_read_is_masked_and_no_rule_masks_the_rest(case):
    hidden = [part.partition("»")[0] for part in generated(case["text"]).split("«")[1:]]
    assert [value for value in hidden if value in readable(case, WITH_TAGGER)] == []
    assert [value for value in case["keep"] if value not in readable(case, DETECTOR)] == []


def test_the_tagger_masks_little_of_the_rest():
    lost = [value for case in CASES for value in case["keep"] if value not in readable(case, WITH_TAGGER)]
    assert len(lost) <= 3, lost


@pytest.mark.parametrize(
    ("policy", "example"),
    [
        ({"preset": "secrets"}, "ines@fernpost.test password=«Vq7mottle2»"),
        ({"categories": {"email": "off"}}, "ines@fernpost.test «+44 7911 284516»"),
        ({"categories": {"person": "off"}}, "Ines Varga <«ines.varga@fernpost.test»>"),
        ({"threshold": 0.95, "detector": "rules"}, "312-847-1928 «ines@fernpost.test»"),
        ({"thresholds": {"phone": 0.95}, "detector": "rules"}, "312-847-1928 «i@fernpost.test»"),
        ({"always_mask": ("Project Tern",)}, "«PROJECT TERN» and «Project\u00a0Tern»"),
        ({"always_mask_patterns": (r"EMP-\d+",)}, "é «EMP-12»"),
        ({"never_mask": ("Ines Varga",)}, "Ines Varga met «Tomas Okoro». «Varga» left."),
        ({"never_mask": ("ines.varga@fernpost.test",)}, "ines.varga@fernpost.test"),
        ({"never_mask_patterns": (r"\d{4}",)}, "zip: 7010, «5312 8490 7162 5349»"),
        ({"allow_values": ("Vq7mottle2",)}, "password=Vq7mottle2"),
        ({"allow_email_domains": ("fernpost.test",)}, "a@eu.fernpost.test «a@notfernpost.test»"),
        (
            {"urls": {"wiki.fernpost.test": "mask"}},
            "see «https://wiki.fernpost.test/a?b=1», https://fernpost.test/a",
        ),
        (
            {"urls": {"zoom.us": "off"}},
            "https://acme.zoom.us/j/4829173 «https://meet.google.com/abc-defg-hij»",
        ),
    ],
)
def test_the_policy_decides_what_is_masked(policy, example):
    assert as_detected(example, WITH_TAGGER, **policy) == example


def test_a_bad_pattern_is_refused_without_quoting_it():
    with pytest.raises(PiiError, match="always_mask_patterns") as error:
        as_detected("text", always_mask_patterns=("(?<=Tern)",))
    assert "Tern" not in str(error.value)


@pytest.mark.parametrize(
    "text",
    [
        "log.info(row.id)  # see build.sh",
        "1712.40 -3.18 worker=7 status=200",
        "<disk-usage-report>",
        "q-" * 10_000,
        "AB_C" * 6_400,
        "a.b-" * 10_000,
        '{"a":' * 5_000,
    ],
    ids=lambda text: text[:20],
)
def test_harmless_text_is_unchanged(text):
    assert as_detected(text) == text


def test_a_look_alike_of_a_placeholder_is_masked():
    assert as_detected("password=PII_Vq7mottle2") == "password=«PII_Vq7mottle2»"


def test_the_last_plugin_sees_what_the_rules_settled():
    seen = []
    detector_with(lambda documents: [seen.extend(documents[0].settled) or []]).find(
        ["a@fernpost.test"], Policy()
    )
    assert [span.category for span in seen] == ["email"]


@pytest.mark.parametrize("answer", [None, [], [[Span(0, 99, "person", "far")]]])
def test_a_plugin_that_does_not_answer_for_each_document_stops_the_scan(answer):
    with pytest.raises(PiiError, match="valid spans"):
        detector_with(lambda _: answer).find(["text"], Policy())


def test_a_detector_that_fails_is_never_taken_for_a_clean_scan():
    def late(_):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        detector_with(late).find(["text"], Policy())


def test_threads_and_batches_give_the_same_spans():
    texts = [unmarked(generated(case["text"])) for case in CASES]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: DETECTOR.find([text], Policy())[0], texts))
    assert alone == DETECTOR.find(texts, Policy())


PIECES = [
    *'\n\r\t,"\\ .(İ\ud800',
    "Ines",
    "Varga",
    "Mr",
    "tel",
    "601 884 291",
    "a@b.test",
    "surname:",
    "ul. Długa 5",
]


@given(strategies.lists(strategies.sampled_from(PIECES), max_size=25).map("".join))
def test_spans_are_sorted_apart_and_hold_no_line_break(text):
    [spans] = DETECTOR.find([text], Policy(preset="all"))
    assert all(before.end <= after.start for before, after in pairwise(spans))
    assert all(len(text[span.start : span.end].splitlines()) == 1 for span in spans)
