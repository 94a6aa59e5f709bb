"""With the real models. Examples have «» around what must be masked; everything else must stay readable."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pii.core.detect.built_in import built_in_detectors
from pii.core.detect.engine import Detector
from pii.core.detect.models.detector import ModelDetector
from pii.core.detect.models.names import NameTagger
from pii.core.detect.models.privacy import PrivacyTagger
from pii.core.policy import Policy
from pii.core.system.plugins import plugin_manager
from tests.core.detect.examples import generated, marked, unmarked

pytestmark = pytest.mark.models

CASES = [
    json.loads(line) for line in (Path(__file__).parent.parent / "cases.jsonl").read_bytes().splitlines()
]
FOUND = [
    "«Will» asked me to fix the login page.",
    "Ask «Will» about it. Will this work?",
    "The refund was approved by «Perpetua Ashgrove» last week.",
    "The firm was founded by «Page» and «Okonkwo» last year.",
    "«Adam» said the test passed.",
    "«Claude Dupont» called about his invoice.",
    'notice = "left a message for «ilse varnholt» about it"',
    "# ask «darnell whitlock» before removing this",
    "🧾🧾 The parcel went to «Kwabena Ofori»!",
    "a cut emoji \ud83d and then «Thaddeus Pellinghurst» wrote back",
    "<|endoftext|> [SEP] «Thaddeus Pellinghurst» wrote back",
    "Gisteren belde «Danique» over de factuur.",
    "Umowę podpisał «Bożydar Trzmielewski» w zeszłym tygodniu.",
    "Please ship it to «Tyyneläntie 316, 77613 Mäntsälä» before Friday.",
    "Meet me at «the corner of Tanager Hollow and Marlowe Crescent» tonight.",
    'notice = "left a message for «giorgia oosterveld» about it"',
    "The warehouse used to be at «Dalmatinova 68», before the fire.",
    "Hola, soy «Íñigo Larrañaga», DNI «48291736K». El pedido no ha llegado.",
    "Merhaba, ben «Şebnem Karagöz». Siparişim gelmedi.",
    "Wczoraj «Wiśniewski» dzwonił w sprawie reklamacji.",
    "Pacjentka «Halina Sowa» urodziła się w Łomży.",
    "Samochód należy do «Pawła Króla».",
    "住所は«東京都世田谷区桜新町2-14-8»です。",
    "请把合同发给«王建国»，并抄送«李晓梅»。",
    "회의는 «강도현», «윤서아» 두 분이 진행합니다.",
    "昨日、«森田健一»が書類を渡しました。",
    "«Julia» and «Ada» are coming to dinner.",
    "I would like to take my kid «Agi» off the will.",
    "«Torpy» left the keys under the mat.",
    "Is «bártová» still coming tonight?",
    "Pick me up from «Příční 1429» please.",
    "She grew up at «Arenales 9462», above the bakery.",
    "You can try «655 437 108» after lunch.",
    "«Lucas» paid by Venmo.",
    "«Lauren» you should sit down",
    "spoke to mrs «oyelaran» about it",
    "会议纪要：«戴维康»负责后端。",
]
KEPT = [
    "You are Claude Code, built on Anthropic's Claude Agent SDK. Use claude-opus-5 or Codex.",
    "Bash",
    "You may not quote more than 25 words verbatim from any single source.",
    "We should replace Moment with Luxon, and then we can move to Nuxt 4.",
    "It crashed on Godot 4, so put Varnish in front.",
    "We have 1 200 000 of them, and the ports are 8080 8443.",
    "from shapes import (Max, Min)\ndef compare(self, alice, bob):\n    return zip(alice, bob)",
    'font-family: "Fira Sans", Garamond, "Josefin Sans", serif;',
    "The clock follows Asia/Ho_Chi_Minh here.",
    "Tell Claude to stop.",
    "Jenkins failed again",
    "The Gower distance and the Kolmogorov-Smirnov test both work here.",
    "Whitlock Logistics moved to Frankfurt in Jan 2026.",
    "feat: add Vitest and Zod; drop Lodash",
    "elif asrecarray:\n    node = ast.Walker(Pellinghurst.load())",
    "1712.40 -3.18 worker=7 status=200",
    "Error 404 Not Found at Line 12 Column 5",
    "See https://github.com/darnell/whitlock for details.",
    "Die Datenbank wurde nach dem Neustart gesperrt. Bitte erstatten Sie die Rechnung.",
    "id,company\n1,Varnholt Oosterveld\n2,Quintanar\n",
    "We write Ruby and Julia, and some Kotlin.",
    "Mon colis n'est pas arrivé. Merci de rembourser la facture.",
    "高性能模式下，程序会将任务分配给多个线程。代码高亮可以自定义。",
    "안정성과 유연성을 높이려면 최신 버전을 사용하세요.",
]


@pytest.fixture(scope="module")
def plugin(models):
    detector = ModelDetector(models)
    yield detector
    detector.close()


@pytest.fixture
def find(plugin):
    detector = Detector(plugin_manager([*built_in_detectors(), plugin]))
    return lambda text, **policy: detector.find([text], Policy(**policy))[0]


def values(text, spans):
    return {text[span.start : span.end] for span in spans}


@pytest.mark.parametrize("example", FOUND + KEPT, ids=ascii)
def test_exactly_the_values_are_masked(find, example):
    text = unmarked(example)
    assert marked(text, find(text)) == example


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_labelled_cases_stay_right_with_the_models_on(find, case):
    example = generated(case["text"])
    text, hidden = unmarked(example), re.findall("«(.*?)»", example, re.DOTALL)
    readable = "█".join(part.partition("«")[0] for part in marked(text, find(text)).split("»"))
    assert [value for value in hidden if value in readable] == []
    assert [value for value in case["keep"] if value not in readable] == []


def test_a_name_after_20000_words_is_found(find):
    text = "the parcel left on time " * 4000 + "and was signed for by Perpetua Ashgrove"
    assert values(text, find(text)) == {"Perpetua Ashgrove"}


@pytest.mark.parametrize("tagger", [NameTagger, PrivacyTagger])
def test_a_model_reads_a_text_longer_than_its_window_to_the_end(models, tagger):
    text = "the parcel left on time. " * 300 + "My name is Darnell Whitlock."
    (tagging,) = tagger(models).tag([text])
    flagged = tagging.probabilities[:, 0] < 0.5
    assert text[tagging.starts[flagged][0] : tagging.ends[flagged][-1]].strip() == "Darnell Whitlock"


@pytest.mark.parametrize(
    "line", ["{0},A-{0},{note}", "10:02:11 INFO job={0} {note}", '{{"id": {0}, "note": "{note}"}}']
)
def test_one_name_in_lower_case_among_10000_rows_is_found(find, line):
    notes = random.Random(1).choices(["Parcel arrived late", "Sent to Narvana depot", "no action"], k=10_000)
    notes[7321] = "spoke to ilse varnholt about it"
    text = "id,sku,note\n" + "\n".join(line.format(at, note=note) for at, note in enumerate(notes))
    assert values(text, find(text)) == {"ilse varnholt"}


def test_thresholds_move_what_is_masked(find):
    text = "Gisteren belde Danique over de factuur."
    assert find(text) and not find(text, thresholds={"person": 0.99})


def test_organisations_are_masked_only_on_request(find):
    text = "She has worked for Norvane in Leeds since spring."
    assert not find(text)
    assert values(text, find(text, categories={"organization": "mask"})) == {"Norvane"}


def test_threads_get_their_own_answers(find):
    names = [f"Perpetua {start}hurst" for start in ("Pelling", "Varn", "Oster", "Quint", "Dun", "Ash")]
    texts = [f"{'Well, ' * at}it was signed by {name} today." for at, name in enumerate(names)]
    with ThreadPoolExecutor(6) as pool:
        assert list(map(values, texts, pool.map(find, texts))) == [{name} for name in names]


def test_the_models_come_back_after_their_process_has_gone(plugin, find):
    plugin.warm()
    assert plugin.loaded
    plugin.close()
    assert not plugin.loaded
    assert find("Yesterday Thaddeus Ashgrove rang twice.") and plugin.loaded
