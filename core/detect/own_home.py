"""The user's name in the path of their own home folder, wherever that lies and however a host spells it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from pii.core.detect.document import Document
from pii.core.detect.personal.checks import own_user_name
from pii.core.hookspecs import hookimpl
from pii.core.spans import Span
from pii.core.system import paths


@hookimpl
def pii_detect(documents: Sequence[Document]) -> list[list[Span]]:
    pattern = _home_pattern(Path.home(), paths.user_name())
    return [
        [Span(*match.span(1), "person", "own-home") for match in pattern.finditer(document.text)]
        if pattern
        else []
        for document in documents
    ]


@lru_cache(1)
def _home_pattern(home: Path, login: str) -> re.Pattern[str] | None:
    *_, parent, name = ["", *re.split(r"[\\/]", str(home))]
    if not (name == login or parent.lower().startswith(("home", "user"))) or not own_user_name(name):
        return None
    parent, name = _with_dashes(parent), _with_dashes(name)
    return re.compile(rf"(?i){parent}(?:[\\/]{{1,4}}|-|%5C|%2F)({name})(?![^\W_])")


def _with_dashes(text: str) -> str:
    """Hosts name their own folders after a path, with a dash for each mark in it."""
    return "".join(letter if letter.isalnum() else f"[-{re.escape(letter)}]" for letter in text)
