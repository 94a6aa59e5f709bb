"""People's names by language."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from training.text.values.sources import faker_list, is_latin, romanised, table, words

# Language: Faker's locales, and the countries whose most popular names count as common.
_SOURCES = {
    "en": ("en_US en_GB en_IE en_NZ", "US GB AU CA IE NZ"),
    "en-IN": ("en_IN en_PK", "IN PK BD LK NP"),
    "en-AF": ("en_NG en_KE yo_NG ig_NG ha_NG zu_ZA sw tw_GH fr_DZ", "ZA ML"),
    "es": ("es_ES es_MX es_CO es_AR es_CL es_CA", "ES MX AR CL CO PE"),
    "pt": ("pt_BR pt_PT", "BR PT"),
    "fr": ("fr_FR fr_CA fr_BE fr_CH", "FR BE LU"),
    "de": ("de_DE de_AT de_CH", "DE AT CH"),
    "it": ("it_IT", "IT"),
    "nl": ("nl_NL nl_BE", "NL"),
    "pl": ("pl_PL", "PL"),
    "cs": ("cs_CZ", "CZ"),
    "sk": ("sk_SK", "SK"),
    "sl": ("sl_SI", "SI"),
    "hr": ("hr_HR", "HR BA"),
    "ro": ("ro_RO", "RO MD"),
    "hu": ("hu_HU", "HU"),
    "da": ("da_DK", "DK"),
    "sv": ("sv_SE", ""),
    "no": ("no_NO is_IS", "NO"),
    "fi": ("fi_FI", "FI"),
    "et": ("et_EE", "EE"),
    "lt": ("lt_LT", "LT"),
    "lv": ("lv_LV", "LV"),
    "tr": ("tr_TR", "TR"),
    "id": ("id_ID", "MY"),
    "vi": ("vi_VN", "VN"),
    "ru": ("ru_RU", "RU KZ"),
    "uk": ("uk_UA", "UA"),
    "bg": ("bg_BG", "BG"),
    "el": ("el_GR", "GR"),
    "he": ("he_IL", "IL"),
    "ar": ("ar_AA ar_SA ar_PS ar_DZ", "EG AE SA JO MA"),
    "fa": ("fa_IR", "IR"),
    "hi": ("hi_IN mr_IN", "IN"),
    "bn": ("bn_BD", "BD"),
    "ta": ("ta_IN", ""),
    "th": ("th_TH", "TH"),
    "zh": ("zh_CN zh_TW", "CN TW"),
    "ja": ("ja_JP", "JP"),
    "ko": ("ko_KR", "KR"),
}
_SAME_NAMES = {"nb": "no", "nn": "no", "ms": "id", "ca": "es", "sr": "hr", "bs": "hr", "ur": "ar", "mr": "hi"}
CJK = ("zh", "ja", "ko")
OTHER_SCRIPTS = (*CJK, "ru", "uk", "bg", "el", "he", "ar", "fa", "hi", "bn", "ta", "th")
_ABROAD = [
    *(language for language in _SOURCES if language not in ("bn", "ta", "th", "he")),
    *["en", "en-IN", "en-IN", "en-AF", "es", "zh", "zh", "de", "fr", "ar", "ja", "pt"] * 2,
]
_NICKNAMES = words(
    """Abby Al Alex Andy Annie Art Barb Bea Becky Ben Bernie Beth Betty Bill Billy Bob Bobby Brad Cam
    Cathy Charlie Chris Chuck Cindy Dan Danny Dave Deb Debbie Dee Dick Don Doug Drew Ed Eddie
    Ellie Em Fran Frank Fred Gabe Greg Gus Hal Hank Izzy Jack Jackie Jake Jan Jay Jeff Jen Jenny
    Jerry Jess Jim Jimmy Jo Joe Joey Jon Josh Jules Kat Kate Kathy Katie Ken Kev Kim Larry Len
    Liz Lizzie Lou Maddie Maggie Mandy Mark Marty Matt Max Meg Mel Mick Mike Mitch Mo Nat Nate
    Nick Ollie Pam Pat Peg Pete Phil Ray Rich Rick Rob Rod Ron Russ Sal Sam Sandy Stan Steph
    Steve Stu Sue Ted Terry Tess Tim Tom Tommy Tony Trish Val Vic Vicky Vince Walt Will Zach
    Alice Carol Eve John Jane Mary Sarah David Priya Raj Wei Omar Grace Hope Rose June April
    Dawn Chase"""
)
_PARTICLES = {
    "en": ("O'", "Mc", "Mac", "St. ", "De", "Van ", "van der ", "de la ", "Di", "D'", "Le", "al-", "El-"),
    "nl": ("van ", "van der ", "van den ", "de ", "ter ", "van 't "),
    "de": ("von ", "von der ", "zu "),
    "fr": ("de ", "Le ", "du ", "de La ", "Saint-"),
    "es": ("de ", "de la ", "del ", "de los "),
    "pt": ("da ", "de ", "dos ", "do "),
    "it": ("Di ", "De ", "Della ", "Lo "),
    "ar": ("al-", "Al-", "El ", "bin ", "Abu ", "Ben ", "Abdel "),
}
# Romanised letter by letter, names in these scripts come out wrong.
_ROMAN_LISTS = {
    "ar": ("fr_DZ", "{}_names"),
    "fa": ("en_PK", "{}_names"),
    "hi": ("en_IN", "{}_names"),
    "ja": ("ja_JP", "{}_romanized_names"),
}
PATRONYMIC = ("ru", "uk")
_HANGUL = "민서지현수영준우진은하윤도예성재승혜경미정희주연태동상호석철훈아유선소나원용기종광숙순자환빈규"
_KATAKANA = (
    words("ジョン マイケル デイビッド サラ エマ マリア アンナ トム ポール アレックス ケビン リサ"),
    words("スミス ジョンソン ブラウン ミラー ガルシア ウィルソン テイラー ミュラー マーティン"),
)


class Person(NamedTuple):
    given: str
    family: str
    middle: str = ""
    language: str = "en"
    female: bool = False


class _Names(NamedTuple):
    given: dict[bool, list[str]]
    family: dict[bool, list[str]]
    common_given: list[str]
    common_family: list[str]


@cache
def _listed(data: Path, name: str) -> dict[str, list[str]]:
    """Names under their language, their country if popular, `country*` if romanised, and "" if Latin."""
    groups = defaultdict(list)
    for row in table(data, name):
        if row["source"] == "popular-names":
            groups[row["country"]].append(row["name"])
            groups[row["country"] + "*"].append(row["romanised"] or romanised(row["name"]))
        elif row["lang"] and row["country"] not in ("IN", "NG", "GH", "ZA"):
            groups[row["lang"]].append(row["name"])
        if is_latin(row["name"]) and len(row["name"]) > 1:
            groups[""].append(row["name"])
    return groups


@cache
def _names(data: Path, language: str, latin: bool) -> _Names:
    locales, countries = (part.split() for part in _SOURCES[language])
    convert = latin and language in OTHER_SCRIPTS

    def from_faker(stem: str, female: bool) -> list[str]:
        found: list[str] = []
        for locale in locales:
            gendered = faker_list(locale, "person", f"{stem}_{'female' if female else 'male'}")
            if language == "pl" and stem == "last_names":
                gendered = faker_list(locale, "person", "male_last_names", "unisex_last_names")
            found += gendered or faker_list(locale, "person", stem)
        return found

    def common(name: str) -> list[str]:
        names = [n for code in countries for n in _listed(data, name).get(code + "*" * convert, [])]
        names = [n for n in names if is_latin(n) == latin]
        return [n for n in names if latin or language != "ko" or n >= "가"]  # Hangul, not Chinese characters.

    def pool(stem: str, name: str, female: bool) -> list[str]:
        names = from_faker(stem, female)
        if convert and language in _ROMAN_LISTS:
            locale, attribute = _ROMAN_LISTS[language]
            return faker_list(locale, "person", attribute.format(stem.split("_")[0])) + common(name) * 3
        if language not in (*PATRONYMIC, "cs", "sk", "pl"):  # The lists do not tell gender.
            names = names + _listed(data, name).get(language, [])
        return [romanised(n).capitalize() for n in names] if convert else names

    return _Names(
        {female: pool("first_names", "given_names", female) for female in (False, True)},
        {female: pool("last_names", "surnames", female) for female in (False, True)},
        common("given_names"),
        common("surnames"),
    )


@cache
def _cjk_full_names(data: Path, language: str) -> list[str]:
    names = table.__wrapped__(data, "full_names_cjk")  # Too large to keep twice.
    return [row["name"] for row in names if row["lang"] == language and 3 <= len(row["name"]) <= 4]


@cache
def _census(data: Path) -> list[str]:
    return [row["name"] for row in table(data, "names_given_or_family")]


def _made_up(rng: Random, names: list[str]) -> str:
    """The start of one name and the end of another, cut at a vowel."""
    first, second = rng.choice(names), rng.choice(names).lower()
    cuts = [[i for i, sign in enumerate(name) if i and sign in "aeiouаеиоу"] for name in (first, second)]
    name = first[: rng.choice(cuts[0])] + second[rng.choice(cuts[1]) :] if all(cuts) else first
    return name if len(name) > 3 else first


def _part(rng: Random, names: list[str], common: list[str], world: list[str]) -> str:
    luck = rng.random()
    if luck < 0.25 and common:
        return rng.choice(common)
    if luck > 0.94:
        return _made_up(rng, names)
    return rng.choice(world if luck > 0.72 and world else names)


def native(rng: Random, data: Path, language: str, latin: bool = False) -> Person:
    """Someone named as speakers of `language` are, in Latin letters if asked."""
    language = _SAME_NAMES.get(language, language)
    language = language if language in _SOURCES else "en"
    latin = latin or language not in OTHER_SCRIPTS
    names, female = _names(data, language, latin), rng.random() < 0.5
    world_given = world_family = list[str]()
    if language == "en":
        world_given = _listed(data, "given_names")[""] if rng.random() < 0.6 else _NICKNAMES
        world_family = _listed(data, "surnames")[""] if rng.random() < 0.5 else _census(data)
    gendered = language in (*PATRONYMIC, "cs", "sk", "pl")
    given = _part(rng, names.given[female], [] if gendered else names.common_given, world_given)
    family = _part(rng, names.family[female], [] if gendered else names.common_family, world_family)
    person = Person(given, family, rng.choice(names.given[female]), language, female)
    return _customary(rng, data, person, names) if latin else _in_own_script(rng, data, person)


def _customary(rng: Random, data: Path, person: Person, names: _Names) -> Person:
    given, family, middle, language, female = person
    luck = rng.random()
    if language == "pl" and female and family.endswith(("ski", "cki", "dzki")):
        family = family[:-1] + "a"
    if language in ("es", "pt") and luck < 0.45:
        family += " " + rng.choice(names.family[female])
    elif luck > 0.96 and language not in CJK:
        family += "-" + rng.choice(names.family[female])
    elif luck > (0.935 if language == "en" else 0.9) and language in _PARTICLES and " " not in family:
        family = rng.choice(_PARTICLES[language]) + family
    luck = rng.random()
    if language == "en" and luck < 0.12:
        given = rng.choice(_NICKNAMES)
    elif language == "zh" and luck < 0.5 and len(given + middle) < 10:
        given += rng.choice(("", "", "-")) + middle.lower()
    elif language in ("es", "pt", "vi") and luck < 0.2 and " " not in given:
        given += " " + middle
    elif luck > (0.88 if language == "fr" else 0.98):
        given += "-" + middle
    return Person(given, family, middle, language, female)


def _in_own_script(rng: Random, data: Path, person: Person) -> Person:
    given, family, middle, language, female = person
    luck = rng.random()
    if language in PATRONYMIC:
        gender = "female" if female else "male"
        middle = rng.choice(faker_list(_SOURCES[language][0], "person", f"middle_names_{gender}"))
    elif language == "ko" and luck < 0.6:
        given = rng.choice(_HANGUL) + rng.choice(_HANGUL)
    elif language == "zh" and luck < 0.5:
        given = rng.choice((given[-1], middle[0], rng.choice(_cjk_full_names(data, "zh"))[-1])) + middle[-1]
    elif language == "ja" and luck < 0.06:
        return Person(rng.choice(_KATAKANA[0]), rng.choice(_KATAKANA[1]), "", "ja-foreign")
    elif language == "ja" and luck < 0.12:
        given, family = (
            rng.choice(faker_list("ja_JP", "person", f"{p}_kana_names")) for p in ("first", "last")
        )
    elif language == "ja" and luck < 0.65 and len(name := rng.choice(_cjk_full_names(data, "ja"))) == 4:
        family, given = name[:2], name[2:]
    return Person(given, family, middle, language, female)


def someone(rng: Random, data: Path, language: str) -> Person:
    """Someone who might be named in a text of `language`: often a foreigner."""
    luck = rng.random()
    if luck < (0.62 if language == "en" else 0.88 if language in OTHER_SCRIPTS else 0.75):
        return native(rng, data, language)
    if language != "en" and rng.random() < 0.4:
        return native(rng, data, "en")
    return native(rng, data, rng.choice(_ABROAD), latin=luck < 0.985)
