"""Shows the model its own write as it wrote it: a value that pii escaped keeps its placeholder."""

import re
from collections.abc import Sequence
from typing import Any

from pii.core.detect.text.meaning import meaning
from pii.core.mask.masker import Block, Swap
from pii.core.placeholders import Entry
from pii.core.restore.arguments import strings
from pii.core.session.history import Fact, History
from pii.core.syntax.formats import written_forms

_HAS_ESCAPED = Fact("has escaped", bool)
_ESCAPED_FROM = Fact("escaped from", str)
# Each costs a search of the call.
_MOST_VALUES = 500
_ESCAPE = re.compile(r"""[\\%&$]|''|\"\"""")


def note_escaped(history: History, restored: Sequence[Entry], arguments: Any) -> None:
    """Takes the values that went into a call, and the call's arguments with them."""
    escapes = ((it, written_forms(it.decoded) - {it.decoded, it.exact}) for it in restored[:_MOST_VALUES])
    forms = {form: entry for entry, some in escapes for form in some}
    text = "\n".join(strings(arguments)) if forms else ""
    for form in filter(text.__contains__, forms):
        history.put(_ESCAPED_FROM, form, value=forms[form].placeholder)
        history.put(_HAS_ESCAPED, value=True)


def as_written(history: History, swaps: dict[Block, list[Swap]]) -> dict[Block, list[Swap]]:
    """Only where the text around it undoes the escapes. A program that prints them has a fault to be seen."""

    def own(text: str, swap: Swap) -> Swap:
        value = text[swap.start : swap.end]
        if not _ESCAPE.search(value) or meaning(text, swap.start, swap.end) == value:
            return swap
        words = swap.words or [(0, len(value), swap.placeholder)]
        return swap._replace(
            words=[
                (start, end, history.get(_ESCAPED_FROM, value[start:end]) or it) for start, end, it in words
            ]
        )

    if not any(swaps.values()) or not history.get(_HAS_ESCAPED):
        return swaps
    return {block: [own(block.text, swap) for swap in some] for block, some in swaps.items()}
