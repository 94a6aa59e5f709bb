"""What the user reads before a call leaves the machine, and after. Neither text is for a model."""

import re
from collections import Counter

from pii.core.calls import Decision, ToolCall
from pii.core.placeholders import one_for_each

# The first sentence of a rule's reason says what the call does. The rest is advice for the model.
_DEED = re.compile(r"\[(?!release\])[^\]\s]+\] (.*?(?:\.(?= )|\Z))")


def question(call: ToolCall, decision: Decision) -> str:
    """Lists every value, since a yes releases exactly what was listed."""
    values = ", ".join(f"{entry.category} {entry.short_form}" for entry in one_for_each(decision.released))
    programs = ", ".join(decision.programs)
    places = ", ".join(place for place in decision.destination.split(", ") if place not in decision.programs)
    if not values:
        text = f"Allow this {call.name} call{f' to {places}' if places not in ('', call.name) else ''}?"
    elif not programs:
        text = f"Send to {places or call.name}: {values}?"
    else:
        start = f"Send to {places}, and give" if places else "Give"
        text = (
            f"{start} to {programs}: {values}? pii cannot tell whether {programs} keeps that on this machine."
        )
    text = " ".join([text, *_DEED.findall(decision.reason)])
    for entry in decision.restored:
        text = text.replace(entry.placeholder, entry.short_form)
    return printable(text)


def notice(decision: Decision) -> str:
    """Empty when no value left."""
    counts = Counter(entry.category for entry in one_for_each(decision.released))
    listed = ", ".join(f"{count} {category}" for category, count in sorted(counts.items()))
    return f"pii released {listed} to {printable(decision.destination)}." if counts else ""


def printable(text: str) -> str:
    """A model chooses these texts, and must not draw on the user's terminal with them."""
    return "".join(character if character.isprintable() else "?" for character in text)
