"""In a translation file, the value of `password` is a word for "password", in a language that no list has."""

import re

from pii.core.detect.fields import labels
from pii.core.detect.fields.field import Field
from pii.core.detect.vocabulary import is_ordinary

_NEVER_WORDS = ("email", "phone", "birthdate", "postcode")
_TELLING = (*_NEVER_WORDS, "password", "name", "street", "maybe_address", "prompt")
_PROMPTS = ("placeholder", "Placeholder")
_WORDS = re.compile(r"(?![a-z]\S*$)[^\W\d_](?:(?![a-z][A-Z])[^\d@_=!#$&*+^~])*+!?")


def without_captions(text: str, fields: list[Field]) -> list[Field]:
    """Two captions give the file away: they repeat their label, or stand where a number or an email would."""
    captions, data = set(), 0
    for label, start, end, _, cell in fields:
        kind = "" if cell else "prompt" if label.endswith(_PROMPTS) else labels.kind_of(label)
        if kind in _TELLING and not _WORDS.fullmatch(text, start, end):
            data += kind in _NEVER_WORDS and re.search(r"[\d@]", text[start:end]) is not None
        elif kind in _TELLING and _is_caption(text[start:end], kind):
            captions.add(text[start:end])
    if len(captions) <= max(data, 1):
        return fields
    return [field for field in fields if field.cell or not _WORDS.fullmatch(text, field.start, field.end)]


def _is_caption(value: str, kind: str) -> bool:
    words = labels.words_of(value[: labels.LONGEST])
    if kind in _NEVER_WORDS:
        return labels.is_label(value) or not all(map(is_ordinary, words))
    if kind in ("password", "prompt") and not value.isascii():
        return True
    # `Baker Street` is an address, but `Full name` is no name.
    parts = [value, *(words if kind in ("name", "password") else ())]
    return any(labels.is_label(it) and labels.kind_of(it) in (kind, f"maybe_{kind}") for it in parts)
