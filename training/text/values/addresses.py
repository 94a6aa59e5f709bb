"""Postal addresses, as they are printed, typed and exported."""

import re
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from training.rows import Row
from training.text.template import Slot, parse, render
from training.text.values.cases import inflected
from training.text.values.countries import COUNTRIES, Country
from training.text.values.people import native
from training.text.values.sources import faker, faker_list, is_latin, romanised, shaped, table

_US = COUNTRIES[0]
_US_TYPES = (
    "<<Street|St|St.|Street|Avenue|Ave|Ave.|Road|Rd|Drive|Dr|Dr.|Boulevard|Blvd|Lane|Ln|Way|Court|Ct|Place|Pl"
    "|Circle|Parkway|Pkwy|Highway|Hwy|Terrace|Trail|Plaza|Pike|Loop|{type}|{type}>>"
)
_US_SIDE = "<<N|S|E|W|N.|S.|E.|W.|North|South|East|West|NW|NE|SW|SE>>"
_US_STREET = (
    f"{{big}} <<|||{_US_SIDE} >><<{{w}}|{{f}}|{{f}}|{{th}}|{{w}} {{w}}|{{g}} {{f}}>> {_US_TYPES}<<||||||"
    f"| {_US_SIDE}>>"
)
_US_RARE = (
    "<<<<PO|P.O.|P O|Post Office>> Box {big}|<<PO|P.O.>> Box {big}|<<RR|Rural Route|HC|Route>> {k}<<"
    "|,>> Box {no}"
    "|{big} <<County Road|State Route|Highway|US Highway|FM|State Hwy|US-|Route>> {no}|{big} <<Broadway"
    "|El Camino Real>>"
    f"|<<One|Two>> {{f}} <<Plaza|Center|Square>>|{{big}} {_US_SIDE} {{f}}|{{big}} <<N|S|E|W>> {{k}}00 <<N|S"
    f"|E|W>>>>"
)
_US_UNIT = (
    "<<<<Apt|Apt.|Apartment|Unit|Suite|Suite|Ste|Ste.|Room|Bldg|Lot>> <<{no}|{k}{a}|{k}00|{a}>>|#{no}"
    "|{th} Floor|Fl {k}>>"
)
_US_TOWN = (
    "<<|||North |West |Lake |Fort |Mount |New |San >><<{f}|{w}>><<||ville|ton|field|burg|wood| Park| Falls"
    "| City>>"
)
_US_LAYOUT = "{street}\\n{city}<<, |, |, | >>{state}<< | | | |, >>{postcode}\\n{country}"
_UNSPACED = ("ja", "zh")
_FIELD = re.compile(r"\[([^\]]*)\]|\{\w+\}")


class Address(NamedTuple):
    street: str
    unit: str
    city: str
    state: str
    postcode: str
    country: str
    home: Country


@cache
def _options(options: str) -> list[str]:
    return [option.strip() for option in options.split("|")]


@cache
def _spoken(language: str) -> list[Country]:
    return [country for country in COUNTRIES if country.language == language]


@cache
def _street_types(data: Path) -> list[str]:
    rows = [
        row for row in table(data, "street_words") if (row["lang"], row["kind"]) == ("en", "street_types")
    ]
    return [row["word"].title() for row in rows]


@cache
def _us_rows(data: Path, whole: bool) -> list[dict[str, str]]:
    return [row for row in table(data, "us_addresses") if row["street"] and (row["city"] or not whole)]


@cache
def _layouts(data: Path) -> dict[str, str]:
    """OpenCage's layout of each country, cut down to the fields that an `Address` has."""

    def field(match: re.Match[str]) -> str:
        names = re.findall(r"\w+", match[0])
        known = (("road", "street"), *((name, name) for name in ("city", "state", "postcode", "country")))
        return next((f"{{{ours}}}" for theirs, ours in known if theirs in names), "")

    layouts = {row["country"]: _FIELD.sub(field, row["template"]) for row in table(data, "address_templates")}
    return {
        code: layout
        for code, layout in layouts.items()
        if layout.count("{city}") == 1 and "{street}" in layout
    }


def _house_number(rng: Random) -> str:
    number = str(rng.randint(1, rng.choice((20, 99, 99, 300, 999))))
    luck = rng.random()
    return (
        number + rng.choice("abcABC")
        if luck < 0.07
        else f"{number}-{int(number) + 2}"
        if luck < 0.09
        else number
    )


def _piece(rng: Random, data: Path, home: Country, slot: Slot) -> str:
    language = home.language.rstrip("*")
    match slot.name:
        case "no":
            return _house_number(rng)
        case "big":
            return str(rng.randint(1, rng.choice((99, 999, 999, 9_999, 9_999, 30_000))))
        case "k":
            return str(rng.randint(1, rng.choice((5, 9, 25))))
        case "th":
            number = rng.randint(1, 99)
            return (
                f"{number}{'th' if 10 < number < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
            )
        case "a":
            return rng.choice("ABCDEF")
        case "w":
            return rng.choice(_options(home.words))
        case "type":
            return rng.choice(_street_types(data))
        case "g" | "f":
            person = native(rng, data, language, latin=home.language.endswith("*"))
            name = person.given if slot.name == "g" else person.family.split(" ")[-1]
            return inflected(name, language, slot.case, person.female)
    method = {"road": "street_name", "line": "street_address", "town": "town"}[slot.name]
    return " ".join(getattr(faker(rng, home.locale), method)().split())


def _filled(rng: Random, data: Path, home: Country, pattern: str) -> str:
    return render(rng, parse(pattern), lambda slot: Row(_piece(rng, data, home, slot))).text


def _american(rng: Random, data: Path) -> Address:
    row, luck = rng.choice(_us_rows(data, whole=True)), rng.random()
    street = _filled(rng, data, _US, _US_STREET if luck < 0.88 else _US_RARE)
    if luck < 0.35:
        street = rng.choice(_us_rows(data, whole=False))["street"]
    unit = _filled(rng, data, _US, _US_UNIT) if rng.random() < 0.25 else ""
    city = rng.choice((row["city"], rng.choice(_options(_US.cities)), _filled(rng, data, _US, _US_TOWN)))
    states = faker_list("en_US", "address", "states" if rng.random() < 0.15 else "states_abbr")
    postcode, country = shaped(rng, rng.choice(_options(_US.postcode))), rng.choice(_options(_US.names))
    return Address(street, unit, city.title(), rng.choice(states), postcode, country, _US)


def _city(rng: Random, home: Country) -> str:
    cities = _options(home.cities) if home.cities else faker_list(home.locale, "address", "cities")
    return rng.choice(cities) if cities else str(faker(rng, home.locale).city())


def address(rng: Random, data: Path, language: str) -> Address:
    """An address that might stand in a text of `language`: often one from abroad."""
    local, luck = _spoken(language), rng.random()
    if local and luck < (0.55 if language == "en" else 0.85):
        home = local[0] if rng.random() < 0.6 else rng.choice(local)
    else:
        home = rng.choice(COUNTRIES)
    if home is _US:
        return _american(rng, data)
    state = faker(rng, "ja_JP").prefecture() if home.language == "ja" else rng.choice(_options(home.states))
    return Address(
        _filled(rng, data, home, home.street),
        _filled(rng, data, home, home.unit) if rng.random() < 0.3 else "",
        _city(rng, home),
        state,
        shaped(rng, rng.choice(_options(home.postcode))),
        rng.choice(_options(home.names)),
        home,
    )


def street_line(rng: Random, place: Address) -> str:
    if not place.unit:
        return place.street
    gap = (
        ""
        if place.home.language in _UNSPACED
        else " "
        if place.home.language == "ko"
        else rng.choice((", ", " "))
    )
    return place.street + gap + place.unit


def _lines(rng: Random, data: Path, place: Address) -> list[str]:
    home = place.home
    fields = place._asdict() | {"street": street_line(rng, place)}
    if not home.layout:
        odds = {"country": 0.75, "postcode": 0.17, "state": 0.1 if home.language == "en" else 0.5}
        fields |= {name: "" for name, chance in odds.items() if rng.random() < chance}
    layout = _US_LAYOUT if home is _US else home.layout or _layouts(data).get(home.code, _US_LAYOUT)
    text = render(rng, parse(layout), lambda slot: Row(str(fields[slot.name]))).text
    lines = (" ".join(line.split()).strip(" ,-/").replace(", ,", ",") for line in text.split("\n"))
    return [line for line in lines if line]


def _as_typed(rng: Random, text: str, place: Address) -> str:
    if rng.random() < (0.25 if place.home.language in ("ru", "uk", "bg", "el") else 0.06 * is_latin(text)):
        text = romanised(text)
    luck = rng.random()
    return text.upper() if luck < 0.06 else text.lower() if luck < 0.11 else text


def one_line(rng: Random, data: Path, place: Address) -> str:
    luck = rng.random()
    if place.home is _US and luck < 0.12:
        return rng.choice(_us_rows(data, whole=False))["full"].strip()
    text = (", " if luck < 0.87 else " " if luck < 0.98 else " - ").join(_lines(rng, data, place))
    return _as_typed(rng, text.replace(",", "") if 0.87 < luck < 0.94 else text, place)


def several_lines(rng: Random, data: Path, place: Address) -> str:
    return _as_typed(rng, "\n".join(_lines(rng, data, place)), place)
