"""The user's always and never rules: the list, and the questions before one changes."""

from dataclasses import replace

from pii.core.errors import PiiError
from pii.core.policy.rules import Rule
from pii.core.session import rules
from pii.core.session.preview import would_mask
from pii.core.session.session import Session
from pii.core.spans import with_category_marks
from pii.service.dashboard.visit import Asked, Page, address


def listing(asked: Asked) -> Page:
    session = asked.session
    return Page("rules", {"rules": session.in_force.rules[::-1], "config": session.policies.config_file})


def propose(asked: Asked) -> str:
    """Changes nothing, so that a proposal which is declined leaves no trace."""
    return address("decide", typed=asked.forms.hold(asked.fields))


def proposal(asked: Asked) -> Page:
    session, form = asked.session, asked.forms.get(asked.text("typed"))
    values: dict[str, object] = {"back": f"./{form.get('back', '').removeprefix('./')}"}
    if "rule" in form:
        return Page("proposal", values | {"kind": "undo", "value": _rule(session, form["rule"]).value})
    review = rules.review_never(session, form.get("value", ""))
    if form.get("kind") != "always":
        return Page("proposal", values | {"kind": "never", "value": review.value, "review": review})
    policy, sample = session.policy, form.get("sample") or review.value
    exempt = tuple(value for value in policy.never_mask if value.lower() != review.value.lower())
    with_rule = replace(policy, always_mask=(*policy.always_mask, review.value), never_mask=exempt)
    before, after = (
        with_category_marks(sample, would_mask(session.under(it), sample)) for it in (policy, with_rule)
    )
    return Page(
        "proposal", values | {"kind": "always", "value": review.value, "before": before, "after": after}
    )


def approve(asked: Asked) -> str:
    session, form = asked.session, asked.forms.get(asked.text("typed"))
    if "rule" in form:
        asked.visit.message = rules.undo(session, _rule(session, form["rule"]))
    elif form.get("kind") == "always":
        asked.visit.message = rules.add(session, "always", form.get("value", ""))
    elif rules.review_never(session, form.get("value", "")).warning and not asked.text("again"):
        return address("decide", typed=asked.text("typed"), again="yes")
    else:
        asked.visit.message = rules.add(session, "never", form.get("value", ""))
    return form.get("back", "")


def undo(asked: Asked) -> str:
    """Taking an always rule away can unmask its value, so that is asked about first."""
    rule = _rule(asked.session, asked.text("rule"))
    if rule.kind == "always":
        return propose(asked)
    asked.visit.message = rules.undo(asked.session, rule)
    return asked.text("back")


def _rule(session: Session, name: str) -> Rule:
    for rule in session.in_force.rules:
        if rule.id == name:
            return rule
    raise PiiError("That rule is gone already.", "Open your rules to see the list as it is now.")
