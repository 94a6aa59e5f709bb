"""The lists of the data folder, Faker's locales, and small ways to draw from them."""

import gzip
import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from anyascii import anyascii
from faker import Faker

T = TypeVar("T")
_SHAPES = {
    "#": "0123456789",
    "%": "123456789",
    "?": "ABCDEFGHJKLMNPRSTUVWXYZ",
    "^": "0123456789abcdef",
    "&": "aabcdeefghiiklmnooprsstuvx",
}


@cache
def table(data: Path, name: str) -> list[dict[str, str]]:
    with gzip.open(data / f"{name}.tsv.gz", "rt", encoding="utf-8") as file:
        header = next(file).rstrip("\n").split("\t")
        return [dict(zip(header, line.rstrip("\n").split("\t"), strict=False)) for line in file]


@cache
def _faker(locale: str) -> Any:
    return Faker(locale, use_weighting=False)[locale]


def faker(rng: Random, locale: str) -> Any:
    """Faker's generator for a locale, drawing from `rng`."""
    generator = _faker(locale)
    generator.random = rng
    return generator


@cache
def faker_list(locale: str, provider: str, *attributes: str) -> list[str]:
    """Lists of one Faker provider, sorted because Faker builds some from sets."""
    source = _faker(locale).provider(f"faker.providers.{provider}")
    found = (getattr(source, attribute, ()) for attribute in attributes)
    return sorted({word for group in found for word in group if isinstance(word, str) and word.strip()})


def words(text: str) -> list[str]:
    return text.split()


def weighted(rng: Random, weights: Mapping[T, float]) -> T:
    return rng.choices(list(weights), list(weights.values()))[0]


def shaped(rng: Random, shape: str) -> str:
    """`#` becomes a digit, `%` one above zero, `?` a capital and `^` a hex digit."""
    return "".join([rng.choice(_SHAPES[sign]) if sign in _SHAPES else sign for sign in shape])


def is_latin(text: str) -> bool:
    return all(sign < "ɐ" or "Ḁ" <= sign <= "ỿ" or not sign.isalpha() for sign in text)


def romanised(text: str) -> str:
    return anyascii(unicodedata.normalize("NFC", text)).replace("`", "")


def slug(text: str) -> str:
    return re.sub("[^a-z0-9]", "", romanised(text).lower())
