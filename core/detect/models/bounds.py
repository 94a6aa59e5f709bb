"""Where a name begins and ends."""

import re
from keyword import iskeyword

from pii.core.detect.models import context
from pii.core.detect.models.lexicon import Grade, is_english, is_known_name, is_spelt_like_a_name, is_strange
from pii.core.detect.models.words import Word
from pii.core.detect.personal.name_words import is_given, is_surname
from pii.core.detect.personal.shapes import is_technical

_WORD_BEFORE = re.compile(r"(?<![\w-])([a-z]{3,})(?: [a-z])? \Z")
_WORD_AFTER = re.compile(r"(?: [a-z])? ([^\W\d_]{3,30})\b")


def trimmed(name: list[Word]) -> list[Word]:
    """Without the titles and the filler at its ends."""

    def is_filler(word: Word) -> bool:
        return word.text == "I" or (is_technical(word.text) and not is_known_name(word.text))

    while name and (is_filler(name[0]) or (name[0].text.lower() in context.honorifics() and len(name) > 1)):
        name = name[1:]
    while name and (is_filler(name[-1]) or name[-1].grade == Grade.PARTICLE):
        name = name[:-1]
    return name


def with_other_half(text: str, name: list[Word]) -> list[Word]:
    """With no capitals to show where a name ends, the words beside it may be its other half."""
    first, last = name[0], name[-1]
    before = _WORD_BEFORE.search(text[max(first.start - 16, 0) : first.start])
    if before and _can_open_name(before[1], first.text, len(name)):
        name = [Word(first.start - len(before[0]), first.start - 1, before[1], Grade.NONE), *name]
    after = _WORD_AFTER.match(text, last.end)
    if after and len(name) == 1 and (is_known_name(after[1]) or is_strange(after[1])):
        name = [*name, Word(*after.span(1), after[1], Grade.NONE)]
    return name


def _can_open_name(word: str, following: str, length: int) -> bool:
    if not is_english(word):
        return is_given(word) or (length == 1 and is_strange(word) and not is_given(following))
    # `elif` is a first name too.
    return (
        is_given(word) and not iskeyword(word) and (is_surname(following) or is_spelt_like_a_name(following))
    )
