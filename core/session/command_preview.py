"""What the guard would say to a command, for `pii check`. Nothing runs, and nothing is logged."""

from dataclasses import replace

from pii.core.calls import Decision, ToolCall
from pii.core.placeholders import PLACEHOLDER, Entry
from pii.core.session import calls
from pii.core.session.session import Session

_MADE_UP = "The vault does not know a placeholder here, so it was judged as if it stood for a value."


def would_decide(session: Session, call: ToolCall) -> Decision:
    decision = calls.decide(session, call)
    command = call.arguments[call.subject]
    if decision.action != "allow" or set(PLACEHOLDER.findall(command)) <= session.entries_in(command).keys():
        return decision
    # Someone who tries a command out makes its placeholder up.
    decision = session.resources.guard(session.policy).decide(call, _StandIns(session), session.policy)
    return replace(decision, reason=f"{decision.reason} {_MADE_UP}".strip())


class _StandIns:
    def __init__(self, session: Session) -> None:
        self._lookup, self.entries_in, self.find = session.lookup, session.entries_in, session.find

    def lookup(self, placeholder: str) -> Entry:
        category = placeholder.split("_")[1].lower()
        value = f"some-{category}"
        return self._lookup(placeholder) or Entry(placeholder, category, value, value)
