"""The one short line that tells the user whether they are protected."""

from collections import Counter
from typing import NamedTuple

from pii.core.errors import PiiError
from pii.core.session.session import Session


class State(NamedTuple):
    line: str
    detail: str = ""
    """Something to know or do, with its fix."""


def state_of(session: Session) -> State:
    live = session.live
    try:
        pending = session.in_force.pending
        session.policy  # noqa: B018 - opening the vault is the check.
    except PiiError as error:
        return State("⚠ blocking", str(error))
    if session.paused:
        return State("🔓 paused", "/pii resume turns masking back on.")
    if live.blocked_by:
        return State("⚠ blocking", live.blocked_by)
    line = f"🔒 {len(live.masked)}" + (" rules only" if session.policy.detector == "rules" else "")
    return State(line, "A looser policy is not in force until you accept it: /pii trust" if pending else "")


def counts_by_category(session: Session) -> str:
    counts = Counter(list(session.live.masked.values()))
    return ", ".join(f"{count} {category}" for category, count in counts.most_common())
