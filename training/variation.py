"""Changes a labelled row in ways that keep its labels true, so that the tagger cannot learn it by heart."""

import re
from functools import partial
from pathlib import Path
from random import Random

from training.rows import Kind, Row
from training.text.slots import Scene
from training.text.template import joined, labelled

_INFLECTING = ("ru", "hr", "sk", "fi", "hu")
_SWAPPED_SHARE = 0.35
_STAND_IN_USERS = "tweebank"
_SOFTWARE = "stackoverflow"
_IN_CODE = re.compile(r"(?<=[/@\[_=:.])[A-Za-z]{4,}|(?<![A-Za-z])[A-Za-z]{4,}(?=::|[(\[/_=\d]|\.[A-Za-z])")


def retyped(row: Row, lower_case: float, rng: Random) -> Row:
    """As people type in a hurry: in one letter case, or without the last full stop."""
    draw, text = rng.random(), row.text
    text = text.lower() if draw < lower_case else text.upper() if draw > 0.985 else text
    if len(text) != len(row.text):
        return row
    is_bare = rng.random() < 0.15 and all(label.end < len(text) for label in row.labels)
    return row._replace(text=text[:-1] if is_bare and text.endswith((".", "?", "。")) else text)


def with_other_values(row: Row, corpus: str, language: str, values: Path, rng: Random) -> Row:
    swaps = rng.random() < _SWAPPED_SHARE and language not in _INFLECTING
    if not (swaps or corpus == _STAND_IN_USERS):
        return row
    scene, at = Scene(rng, values, "no" if language in ("nb", "nn") else language), 0
    parts: list[Row | str] = []
    for start, end, kind in row.labels:
        value = row.text[start:end]
        slot = _slot_for(value, kind, corpus, rng) if swaps or kind == "username" else None
        parts += row.text[at:start], scene.fill(slot) if slot else labelled(value, kind)
        at = end
    return joined([*parts, row.text[at:]])._replace(unlabelled=row.unlabelled)


def _slot_for(value: str, kind: Kind, corpus: str, rng: Random) -> str | None:
    if kind == "person":
        is_whole = " " in value or (value >= "\u2e80" and len(value) > 2)
        return "{full}" if is_whole else rng.choice(("{given}", "{family}"))
    if kind == "address":
        return rng.choice(("{street}", "{address}"))
    if kind == "product" and corpus == _SOFTWARE:
        return "{tool}"
    return "{user}" if kind == "username" else None


def with_other_identifiers(text: str, values: Path, rng: Random) -> str:
    """A module, a host or a package stays one whatever it is called. Few real ones are called like people."""
    found, scene = _IN_CODE.findall(text), Scene(rng, values)
    for old in rng.sample(found, min(len(found), rng.choice((0, 1, 1, 2)))):
        slot = rng.choice(("{tool}", "{tool}", "{tool}", "{pkg}", "{pkg}", "{family}", "{given}"))
        new = re.sub("[^A-Za-z]", "", scene.fill(slot).text) or old
        text = re.sub(rf"(?i)(?<![a-z]){old}(?![a-z])", partial(_in_same_case, new), text, count=6)
    return text


def _in_same_case(new: str, old: re.Match[str]) -> str:
    return new.upper() if old[0].isupper() else new.lower() if old[0].islower() else new[0].upper() + new[1:]
