"""Names of software, brands and organisations: what looks like a person and is none."""

from functools import cache
from pathlib import Path
from random import Random

from training.text.values.people import native
from training.text.values.sources import faker_list, table, words

SOFTWARE = words(Path(__file__).with_name("software.txt").read_text(encoding="utf-8").partition("\n")[2])
_NOUNS = words(
    """falcon otter heron badger lynx koala gecko orca puffin raven wombat yak zebra mantis marmot
    pelican hermes athena apollo atlas zeus hydra janus thor odin freya vulcan titan kronos
    osiris gaia helios chimera mango kiwi papaya wasabi pesto tofu miso basil cocoa waffle
    pretzel churro biscuit saffron nutmeg quince anvil beacon compass forge lantern prism quill
    relay rudder spindle turbine vector flux nimbus quartz ember"""
)
_STEMS = words(
    """data log web net cloud dev test type query task flow sync stack graph hyper micro auto fast snap
    pipe mock lint pack form auth cache queue trace grid node byte dash schema build deploy
    stream parse"""
)
_ENDS = words(
    "ify io ly r ix ora ium ity o a ex JS .js DB Kit Hub Lab Ops ctl QL Base -cli -rs .io x let ster"
)
_FIRMS = (
    "Inc.|Inc|LLC|Ltd|Ltd.|Corp|Group|Holdings|Partners|& Sons|& Co.|Associates|Consulting"
    "|Logistics|Bank|Labs|Systems|Industries|Foundation|University|Hospital|Medical Center"
    "|High School|Insurance|Motors|Energy"
)
_LOCALES = {
    locale[:2]: locale
    for locale in words("ar_AA cs_CZ da_DK de_DE es_ES fr_FR it_IT ja_JP nl_NL pl_PL ru_RU zh_CN")
}
_FIRM_FORMS = {
    "de": "{} GmbH|{} AG|{} GmbH & Co. KG|Autohaus {}|{}-Stiftung",
    "fr": "{} SARL|{} SA|Groupe {}|Cabinet {}|Société {}",
    "es": "{} S.L.|{} S.A.|Grupo {}|Hospital {}|Fundación {}",
    "pt": "{} Ltda.|{} S.A.|Grupo {}|Instituto {}",
    "it": "{} S.r.l.|{} S.p.A.|Gruppo {}",
    "nl": "{} B.V.|{} Groep",
    "pl": "{} Sp. z o.o.|{} S.A.",
    "tr": "{} A.Ş.|{} Holding",
    "ru": "ООО «{}»|АО {}-Групп|{}-Банк",
    "ja": "株式会社{}|{}商事|{}工業株式会社|{}病院",
    "zh": "{}氏集团|华{}科技有限公司|新{}银行",
    "ko": "{}성전자|(주){}진산업|{}화건설",
    "ar": "شركة {}|مجموعة {}|مؤسسة {}",
}


@cache
def _names(data: Path, name: str, like_person: bool = False, source: str = "") -> list[str]:
    rows = [row for row in table(data, name) if row["name"][0].isalpha() and 2 < len(row["name"]) < 28]
    if like_person:
        return [row["name"] for row in rows if row["also_person_name"] == "1"]
    return [row["name"] for row in rows if row["source"].startswith(source) and not row.get("lang")]


@cache
def _local_firms(data: Path, language: str) -> list[str]:
    return [row["name"] for row in table(data, "company_names") if row["lang"] == language]


def word(rng: Random) -> str:
    return rng.choice(faker_list("en_US", "lorem", "word_list")).lower()


def phrase(rng: Random, language: str) -> str:
    """Up to three common words, capitalised as a label or a title is."""
    drawn = rng.sample(faker_list(_LOCALES.get(language, "en_US"), "lorem", "word_list"), rng.randint(1, 3))
    text = ("" if language in ("ja", "zh") else " ").join(drawn)
    return text.title() if rng.random() < 0.4 else text[0].upper() + text[1:]


def trade(rng: Random, language: str) -> str:
    return rng.choice(faker_list(_LOCALES.get(language, "en_US"), "job", "jobs") or ["Clerk"])


def made_up_product(rng: Random) -> str:
    stem, noun = rng.choice(_STEMS), rng.choice(_NOUNS)
    ended = rng.choice((stem, noun, word(rng))).capitalize().rstrip("aeiouy") + rng.choice(_ENDS)
    camel = stem.capitalize() + rng.choice((noun, word(rng), rng.choice(_STEMS))).capitalize()
    return rng.choice(
        (noun.capitalize(), ended, ended, camel, camel.capitalize(), f"{stem}-{noun}", f"Py{noun}")
    )


def tool(rng: Random, data: Path) -> str:
    luck = rng.random()
    if luck < 0.3:
        return rng.choice(SOFTWARE)
    if luck < 0.48:
        return made_up_product(rng)
    name = rng.choice(_names(data, "software_names", luck < 0.54, "simple-icons" if luck < 0.78 else ""))
    return name.capitalize() if name.islower() and rng.random() < 0.45 else name


def package(rng: Random, data: Path) -> str:
    name = (
        rng.choice(_names(data, "software_names", False, "cspell")) if rng.random() < 0.7 else tool(rng, data)
    )
    return name.lower().replace(" ", "-")


def brand(rng: Random, data: Path) -> str:
    name = rng.choice(_names(data, "company_names"))
    return name + rng.choice(("", "", "", "", " Pro", " Max", " 3", " Classic", " X200", " Mini"))


def organisation(rng: Random, data: Path, language: str) -> str:
    luck = rng.random()
    if luck < 0.25 and _local_firms(data, language):
        return rng.choice(_local_firms(data, language))
    if luck < 0.55:
        return rng.choice(_names(data, "company_names"))
    if language in _FIRM_FORMS and luck < 0.85:
        return rng.choice(_FIRM_FORMS[language].split("|")).format(native(rng, data, language).family)
    stem = (
        native(rng, data, "en").family if rng.random() < 0.45 else rng.choice((made_up_product(rng), "Acme"))
    )
    return f"{stem} {rng.choice(_FIRMS.split('|'))}"
