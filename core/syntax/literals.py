"""Escapes a value to stand in a pattern, and tells what a text around it is."""

import json
import re

from pii.core.placeholders import PLACEHOLDER


def is_json(text: str) -> bool:
    """Whether it is an object or an array, with any placeholder or unknown variable taken for a number."""
    if not text.lstrip().startswith(("{", "[")):
        return False
    try:
        json.loads(re.sub(rf"{PLACEHOLDER.pattern}|\$\{{\w+\}}", "1", text))
    except ValueError:
        return False
    except RecursionError:
        # Only brackets nest that deep.
        return True
    return True


def regex_literal(value: str) -> str:
    """Brackets mean the same in basic, extended and Perl patterns, where a backslash does not."""
    return re.sub(
        r"[.*\[\\^$]|([+?(){|])", lambda found: f"[{found[0]}]" if found[1] else f"\\{found[0]}", value
    )


def glob_literal(value: str) -> str:
    return re.sub(r"[*?\[\]{}\\]", r"\\\g<0>", value)


def after_backslash(text: str, position: int) -> bool:
    """Whether an escape is open at the position, and would swallow a value's first character."""
    start = position
    while start and text[start - 1] == "\\":
        start -= 1
    return (position - start) % 2 == 1
