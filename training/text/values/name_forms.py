"""The forms in which a person's name is written."""

from random import Random

from training.text.values.people import CJK, PATRONYMIC, Person
from training.text.values.sources import is_latin, romanised, weighted


def _in_cjk(person: Person) -> bool:
    return person.language in CJK and not is_latin(person.family)


def full(rng: Random, person: Person) -> str:
    given, family, middle, language, _ = person
    if language == "ja-foreign":
        return f"{given}・{family}"
    if _in_cjk(person):
        return (
            family
            + (rng.choice(" 　 ") if rng.random() < (0.4 if language == "ja" else 0.03) else "")
            + given
        )
    if language in PATRONYMIC and not is_latin(given):
        forms = (f"{given} {family}", f"{family} {given} {middle}", f"{given} {middle} {family}")
        return rng.choice((*forms, forms[0], f"{family} {given}"))
    luck = rng.random()
    if luck < {"hu": 0.8, "vi": 0.8, "zh": 0.45, "ko": 0.45, "ja": 0.15}.get(language, 0.01):
        return f"{family} {given}"
    if language == "ar" and not is_latin(given) and luck < 0.35:
        return f"{given} {rng.choice(('', '', 'بنت ' if person.female else 'بن '))}{middle} {family}"
    if luck > 0.9 and is_latin(given):
        return f"{given} {rng.choice((middle, middle[0] + '.', middle[0] + '.', middle[0]))} {family}"
    return f"{given} {family.upper() if luck > 0.885 else family}"


def last_first(rng: Random, person: Person) -> str:
    if _in_cjk(person) or person.language == "ja-foreign":
        return full(rng, person)
    initial = person.middle[0]
    middle = rng.choice(("", "", "", "", "", f" {initial}", f" {initial}.", f" {person.middle}"))
    return f"{person.family}, {person.given}{middle}"


def initials(rng: Random, person: Person) -> str:
    parts = (person.given, person.middle or person.given, person.family)[:: rng.choice((1, 2, 2, 2))]
    if person.language not in (*PATRONYMIC, "bg", "el"):
        parts = tuple(romanised(part) or "A" for part in parts)
    dot = rng.choice(("", ".", ".", ". "))
    return "".join(part[0].upper() + dot for part in parts).strip()


def any_form(rng: Random, person: Person) -> str:
    form = weighted(rng, {"full": 44, "given": 35, "family": 13, "short": 8})
    given, family, middle, language, _ = person
    if _in_cjk(person):
        if form == "family" and language == "zh":
            return rng.choice("小老阿") + family[0]
        if form != "full" and language == "ja":
            return family if rng.random() < 0.7 else given
        return given if form == "given" and len(given) > 1 and rng.random() < 0.6 else full(rng, person)
    if form == "short" and language in PATRONYMIC and not is_latin(given):
        both = f"{given[0]}.{rng.choice(('', ' '))}{middle[0]}."
        return rng.choice((f"{family} {both}", f"{both} {family}", f"{given} {middle}"))
    if form == "short" and is_latin(given):
        shorts = (f"{given[0]}. {family}", f"{given} {family[0].upper()}.", f"{given} {family[0].upper()}")
        return rng.choice((*shorts, shorts[0], f"{given[0]}.{middle[0]}. {family}", f"{given[0]} {family}"))
    return given if form == "given" else family if form == "family" else full(rng, person)
