"""Where a word begins and ends, for values that are matched as they are written."""

import re

# Thai, Lao, Burmese, Khmer and the scripts of East Asia put no space between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\U0010ffff]")


def stands_alone(text: str, start: int, end: int) -> bool:
    """A capital within a word, as in `getAnnSmith`, and a change between letters and digits begin a word."""
    return _is_border(text, start) and _is_border(text, end)


def _is_border(text: str, position: int) -> bool:
    if position in (0, len(text)):
        return True
    before, after = text[position - 1], text[position]
    if not (before.isalpha() and after.isalpha()):
        return not (before.isdigit() and after.isdigit())
    is_capital = after.isupper() and (before.islower() or text[position + 1 : position + 2].islower())
    return is_capital or bool(_UNSPACED.search(before + after))
