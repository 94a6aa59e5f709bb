"""A rule that the dashboard proposes, and what it would have changed."""

from dataclasses import dataclass, replace
from typing import Literal

from pii.core.errors import PiiError
from pii.core.placeholders import Entry
from pii.core.policy import Policy
from pii.core.session.session import Session
from pii.core.spans import with_category_marks
from pii.core.store.log_queries import masks_of

_NEEDS_SECOND_YES = ("secret", "account", "passport", "license")
_SHORTEST_VALUE = 2


@dataclass(frozen=True, repr=False)
class Proposal:
    kind: Literal["never", "always"]
    value: str
    category: str
    masks: tuple[tuple[str, str, int, int], ...] = ()
    """For `never`: the past masks that it would have prevented."""
    before: str = ""
    after: str = ""
    """For `always`: a sample as the model sees it, now and with the rule."""
    needs_second_yes: bool = False


def stored_entry(session: Session, placeholder: str) -> Entry:
    entry = session.lookup(placeholder)
    if entry is None:
        raise PiiError("That value has expired or was forgotten.", "Go back, and reload the page.")
    return entry


def never_mask(session: Session, placeholder: str) -> Proposal:
    entry = stored_entry(session, placeholder)
    masks = tuple(masks_of(session.stores.log, placeholder))
    return Proposal(
        "never", entry.decoded, entry.category, masks, needs_second_yes=entry.category in _NEEDS_SECOND_YES
    )


def always_mask(session: Session, value: str, sample: str) -> Proposal:
    value = value.strip()
    if len(value) < _SHORTEST_VALUE:
        raise PiiError("That is too short to mask everywhere.", "Go back, and type the whole value.")
    sample = sample or value
    policy = replace(session.policy, always_mask=(*session.policy.always_mask, value))
    return Proposal(
        "always",
        value,
        "custom",
        before=_seen(session, sample, session.policy),
        after=_seen(session, sample, policy),
    )


def _seen(session: Session, sample: str, policy: Policy) -> str:
    return with_category_marks(sample, session.preview(sample, policy))
