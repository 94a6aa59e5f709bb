"""Fills the slots of a template with values, and labels them."""

import re
from collections.abc import Callable
from pathlib import Path
from random import Random

from training.rows import Kind, Row
from training.text.template import Slot, Template, labelled, parse, render
from training.text.values import addresses, dates, name_forms, numbers, people, things, users
from training.text.values.addresses import Address
from training.text.values.cases import inflected
from training.text.values.fillers import FILLERS, WORDS
from training.text.values.people import Person
from training.text.values.sources import faker_list, romanised, shaped, slug

_COUNTRY_LOCALES = {"de": "de_DE", "fr": "fr_FR", "es": "es_ES", "pt": "pt_BR", "it": "it_IT", "nl": "nl_NL"}
_COUNTRY_LOCALES |= {"pl": "pl_PL", "ru": "ru_RU", "ja": "ja_JP", "zh": "zh_CN", "ko": "ko_KR", "hi": "hi_IN"}


def _in_file_name(rng: Random, person: Person) -> str:
    parts = [re.sub(r"\W", "", romanised(part)) for part in (person.given, person.family)]
    name = (
        rng.choice("__--. ").join(parts[:: rng.choice((1, 1, -1))]) if rng.random() < 0.9 else "".join(parts)
    )
    return name.lower() if rng.random() < 0.4 else name


_NAME_FORMS: dict[str, Callable[[Random, Person], str]] = {
    "person": name_forms.any_form,
    "given": lambda _, person: person.given,
    "family": lambda _, person: person.family,
    "full": name_forms.full,
    "last_first": name_forms.last_first,
    "initials": name_forms.initials,
    "caps_last_first": lambda rng, person: name_forms.last_first(rng, person).upper(),
    "caps_full": lambda rng, person: name_forms.full(rng, person).upper(),
    "file_person": _in_file_name,
}
_OF_PERSON: dict[str, tuple[Kind | None, Callable[[Random, Person], str]]] = {
    **{name: ("person", form) for name, form in _NAME_FORMS.items()},
    "user": ("username", users.user_name),
    "login": ("username", lambda rng, person: users.user_name(rng, person, from_name=True).lower()),
    "handle": (None, users.user_name),
    "email": (None, users.email),
}
_OF_ADDRESS: dict[str, tuple[Kind, Callable[[Random, Path, Address], str]]] = {
    "address": ("address", addresses.one_line),
    "address_lines": ("address", addresses.several_lines),
    "street": ("address", lambda rng, _, place: addresses.street_line(rng, place)),
    "postcode": ("address", lambda rng, _, place: place.postcode or shaped(rng, "%####")),
    "city": ("place", lambda _, __, place: place.city),
    "state": ("place", lambda _, __, place: place.state),
}
_OTHERS: dict[str, tuple[Kind | None, Callable[[Random, Path, str], str]]] = {
    "country": (
        "place",
        lambda rng, _, lang: rng.choice(
            faker_list(_COUNTRY_LOCALES.get(lang, "en_US"), "address", "countries")
        ),
    ),
    "org": ("organization", things.organisation),
    "tool": ("product", lambda rng, data, _: things.tool(rng, data)),
    "brand": ("product", lambda rng, data, _: things.brand(rng, data)),
    "date": ("date", lambda rng, _, language: dates.written_date(rng, language)),
    "phone": ("phone", lambda rng, _, language: numbers.phone(rng, language)),
    "account": ("account", lambda rng, *_: numbers.account(rng)),
    "word": (None, lambda rng, *_: things.word(rng)),
    "Word": (None, lambda rng, *_: things.word(rng).capitalize()),
    "phrase": (None, lambda rng, _, language: things.phrase(rng, language)),
    "trade": (None, lambda rng, _, language: things.trade(rng, language)),
    "shade": (None, lambda rng, *_: rng.choice(faker_list("en_US", "color", "all_colors"))),
    "serial": (
        None,
        lambda rng, _, lang: rng.choice((numbers.account(rng), numbers.phone(rng, lang).lstrip("+("))),
    ),
    "pkg": (None, lambda rng, data, _: things.package(rng, data)),
    "domain": (None, lambda rng, *_: users.domain(rng)),
    "firm": (None, lambda rng, data, _: slug(things.brand(rng, data)).upper()[:10] or "CORP"),
    "n": (None, lambda rng, *_: str(rng.randint(2, rng.choice((9, 9, 30, 99, 500))))),
    "size": (None, lambda rng, *_: str(rng.randrange(10 ** rng.randint(2, 7)))),
    "hour": (None, lambda rng, *_: f"{rng.randrange(24):02}"),
    "sixty": (None, lambda rng, *_: f"{rng.randrange(60):02}"),
    "day": (None, lambda rng, *_: str(rng.randint(1, 28))),
    "year": (None, lambda rng, *_: str(rng.randint(1998, 2027))),
    "iso": (None, lambda rng, *_: dates.day(rng).isoformat()),
}
SLOTS = frozenset((*_OF_PERSON, *_OF_ADDRESS, *_OTHERS, *FILLERS, *WORDS, "Noun", "NOUN", "Verb", "who"))


class Scene:
    """The values of one text. Slots with the same digit share a person, an address or a value."""

    def __init__(self, rng: Random, data: Path, language: str = "en") -> None:
        self.rng, self.data, self.language = rng, data, language
        self._people: dict[str, Person] = {}
        self._places: dict[str, Address] = {}
        self._tied: dict[Slot, Row] = {}

    def fill(self, template: Template | str) -> Row:
        return render(self.rng, parse(template) if isinstance(template, str) else template, self._slot)

    def afresh(self) -> "Scene":
        return Scene(self.rng, self.data, self.language)

    def _slot(self, slot: Slot) -> Row:
        if not slot.tie:
            return self._draw(slot)
        if slot not in self._tied:
            self._tied[slot] = self._draw(slot)
        return self._tied[slot]

    def _draw(self, slot: Slot) -> Row:
        rng, name = self.rng, slot.name
        if name == "who":
            return self._slot(slot._replace(name=rng.choice(("person", "tool"))))
        if name in _OF_PERSON:
            return self._of_person(slot)
        if name in _OF_ADDRESS:
            if not slot.tie or slot.tie not in self._places:
                self._places[slot.tie] = addresses.address(rng, self.data, self.language)
            address_kind, part = _OF_ADDRESS[name]
            return labelled(part(rng, self.data, self._places[slot.tie]), address_kind)
        if name in _OTHERS:
            kind, draw = _OTHERS[name]
            return labelled(draw(rng, self.data, self.language), kind)
        if name in FILLERS:
            return self.fill(FILLERS[name])
        word = rng.choice(WORDS[name.lower()])
        return Row(word.upper() if name.isupper() else word.capitalize() if name.istitle() else word)

    def _of_person(self, slot: Slot) -> Row:
        if not slot.tie or slot.tie not in self._people:
            self._people[slot.tie] = people.someone(self.rng, self.data, self.language)
        person, (kind, form) = self._people[slot.tie], _OF_PERSON[slot.name]
        return labelled(inflected(form(self.rng, person), self.language, slot.case, person.female), kind)
