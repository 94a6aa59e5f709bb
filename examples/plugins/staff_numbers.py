"""A detector for one company's staff numbers, such as STAFF-48213."""

import re
from collections.abc import Sequence

from pii.core.detect.document import Document
from pii.core.hookspecs import hookimpl
from pii.core.spans import Span

_STAFF_NUMBER = re.compile(r"\bSTAFF-\d{5}\b")


@hookimpl
def pii_detect(documents: Sequence[Document]) -> list[list[Span]]:
    return [
        [Span(*match.span(), "staff", "staff-number") for match in _STAFF_NUMBER.finditer(document.text)]
        for document in documents
    ]
