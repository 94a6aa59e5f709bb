"""`pii describe` for a conversation or the command line."""

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from pii.core.describe import answer
from pii.core.describe.facts import SECRETS
from pii.core.placeholders import Entry
from pii.core.session.history import Fact

if TYPE_CHECKING:
    from pii.core.session.session import Session

_DESCRIBED = Fact("described", str)


def describe(session: "Session", names: Sequence[str]) -> str:
    storage, always = session.storage, set(map(str.lower, session.policy.always_mask))

    def became_secret(entry: Entry) -> bool:
        was_masked_as = partial(session.history.was_also_masked_as, entry.placeholder)
        return entry.decoded.lower() in always or any(map(was_masked_as, SECRETS))

    text = answer.describe(names, storage.stores, session.project, tuple(storage.by_model), became_secret)
    # It returns as a command's output, and the tagger can take one of its words for a name.
    given = set(re.split("[ ,]+", " ".join(names)))
    if session.lookup_all(given).keys() == given:
        for printed in (text, f"{text}\n"):
            storage.finder.declare_clean(printed, session.policy)
    return text


def with_answers(session: "Session", text: str, place: int) -> str:
    """A question from a sandbox keeps its first answer. In a later message, it is a new question."""

    def first_answer(names: list[str]) -> str:
        if (first := session.history.get(_DESCRIBED, str(place), *names)) is None:
            session.history.put(_DESCRIBED, str(place), *names, value=(first := describe(session, names)))
        return first

    return answer.with_answers(text, first_answer) if session.id else text
