"""The detector plugin that asks the tagger. It is loaded on first use, in a third of a second."""

import re
import threading
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from pii.core.detect.document import Document
from pii.core.detect.overlaps import coverage
from pii.core.detect.word_lists import DATA
from pii.core.errors import PiiError
from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.spans import Span

if TYPE_CHECKING:
    from pii.core.detect.tagger.detector import Begun, Tagger

CATEGORIES = ("person", "address", "organization", "date", "phone", "account")
_QUANTITY = re.compile(r"-?\d{1,4}|-?\d{1,6}[.,]\d\d?")
_HIDDEN_FOLDER = re.compile(r"/\.[a-z]+\b")
_HASH_OR_UUID = re.compile(r"[\da-f]{8}(?<![^\W_].{8})(?:(?:-[\da-f]{4}){4})?[\da-f]*+(?![^\W_])", re.ASCII)
_LOADING = threading.Lock()
_BEGUN: "WeakKeyDictionary[Document, Begun]" = WeakKeyDictionary()


@hookimpl(specname="pii_detect", tryfirst=True)
def pii_begin(documents: Sequence[Document], policy: Policy) -> list[list[Span]]:
    """The gate needs nothing from the rules, so it works while they do."""
    for document in documents if _wanted(policy) else ():
        _BEGUN[document] = loaded().begin(document.text)
    return [[] for _ in documents]


@hookimpl(trylast=True)
def pii_detect(documents: Sequence[Document], policy: Policy) -> list[list[Span]]:
    wanted = _wanted(policy)
    return [_find(document, wanted) if wanted else [] for document in documents]


def _wanted(policy: Policy) -> list[str]:
    return [category for category in CATEGORIES if policy.masks(category) and policy.detector != "rules"]


def _find(document: Document, wanted: Sequence[str]) -> list[Span]:
    """Structure decides a short number under a header, a hash, and a hidden folder such as `/.claude`."""
    text = document.text
    cells = (field for field in document.fields if field.cell)
    decided = [Span(*cell[1:3], "", "") for cell in cells if _QUANTITY.fullmatch(text, cell.start, cell.end)]
    decided += (Span(*folder.span(), "", "") for folder in _HIDDEN_FOLDER.finditer(text))
    hashes = (found for found in _HASH_OR_UUID.finditer(text) if not found[0].isdigit())
    decided += (Span(*found.span(), "", "") for found in hashes)
    is_decided = coverage(len(text), decided)
    decided += (Span(*run.span(), "", "") for run in re.finditer(b"\1+", document.is_decided))
    found = loaded().find(_BEGUN.pop(document), wanted, coverage(len(text), [*document.settled, *decided]))
    return [span for span in found if not all(is_decided[span.start : span.end])]


def loaded() -> "Tagger":
    with _LOADING:
        return _tagger()


def unload() -> None:
    _tagger.cache_clear()


@cache
def _tagger() -> "Tagger":
    from pii.core.detect.tagger.detector import Tagger

    try:
        return Tagger(DATA)
    except Exception as error:  # Each library has an error of its own for a damaged file.
        raise PiiError(
            f"The tagger in {DATA} did not load ({type(error).__name__}).", "Install pii again."
        ) from None
