"""The one short line that tells the user whether they are protected."""

from collections import Counter
from typing import NamedTuple

from pii.core.errors import PiiError
from pii.core.session.session import Session


class State(NamedTuple):
    line: str
    detail: str = ""
    """Something to know or do, with its fix."""
    waiting: bool = False
    """Whether a prompt would wait for the models' download."""


def state_of(session: Session, wake: bool = False) -> State:
    """`wake` starts loading models that have left for idleness."""
    live, models = session.live, session.resources.models
    try:
        pending = session.in_force.pending
        session.policy  # noqa: B018 - opening the vault is the check.
    except PiiError as error:
        return State("⚠ blocking", str(error))
    if session.paused:
        return State("🔓 paused", "/pii resume turns masking back on.")
    if session.policy.detector == "models":
        # The line can show its progress, so the download need not wait for a prompt.
        if not models.failure and (wake or not models.on_disk):
            models.prepare()
        if progress := models.progress:
            way_round = "/pii rules-only goes on without it." if models.downloading else ""
            return State(f"⏳ {progress}", way_round, models.downloading)
        if models.failure:
            return State("⚠ blocking", models.failure)
    if live.blocked_by:
        return State("⚠ blocking", live.blocked_by)
    line = f"🔒 {len(live.masked)}" + (" rules only" if session.policy.detector == "rules" else "")
    return State(line, "A looser policy is not in force until you accept it: /pii trust" if pending else "")


def missing_models(session: Session) -> str | None:
    """The folder to fetch them into."""
    models = session.resources.models
    return str(models.folder) if session.in_force.policy.detector == "models" and not models.on_disk else None


def counts_by_category(session: Session) -> str:
    counts = Counter(list(session.live.masked.values()))
    return ", ".join(f"{count} {category}" for category, count in counts.most_common())
