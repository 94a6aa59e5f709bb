"""What the user reads before a call leaves the machine, and after. Neither text is for a model."""

from collections import Counter

from pii.core.calls import Decision, ToolCall


def question(call: ToolCall, decision: Decision) -> str:
    """Lists every value, since a yes releases exactly what was listed."""
    tool, destination = printable(call.name), printable(decision.destination)
    for entry in decision.restored:
        destination = destination.replace(entry.placeholder, printable(entry.short_form))
    if not decision.released:
        target = f" to {destination}" if destination and destination != tool else ""
        return f"Allow this {tool} call{target}? {decision.reason}"
    sender = f"Send to {tool}" if destination in ("", tool) else f"Let {tool} send to {destination}"
    values = ", ".join(f"{entry.category} {printable(entry.short_form)}" for entry in decision.released)
    others = [rule for rule in decision.rules if rule != "release"]
    return f"{sender}: {values}?" + (f" {decision.reason}" if others else "")


def notice(decision: Decision) -> str:
    """Empty when no value left."""
    counts = Counter(entry.category for entry in decision.released)
    listed = ", ".join(f"{count} {category}" for category, count in sorted(counts.items()))
    return f"pii released {listed} to {printable(decision.destination)}." if counts else ""


def printable(text: str) -> str:
    """A model chooses these texts, and must not draw on the user's terminal with them."""
    return "".join(character if character.isprintable() else "?" for character in text)
