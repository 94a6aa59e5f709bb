"""Takes greetings, labels and other everyday words off the ends of a guessed name or address."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from pii.core.detect.personal.clues import Clues
from pii.core.detect.personal.name_words import is_given, is_particle
from pii.core.detect.vocabulary import FIRST_CJK, everyday_words, word_list
from pii.core.spans import Span

_FIRST_WORD = re.compile(r"([^\W\d_]++)(?:[ ,.:;!\n]++|\Z)")
_LAST_WORD = re.compile(r"[ ,.:;\n]++([^\W\d_]++)\Z")
# These scripts do not set the rest of the sentence apart from an address.
_UNSPACED_ADDRESS = re.compile(
    r"(?:\D{1,8}?(?:は|地址[是为]?|寄[到至往]|[는은] ))?(.+?)"
    r"(?:(?<=[\d号號室階楼호])(?:で[すし]|にな|にお|に[\u4e00-\u9fff]|まで|へ|を|就"
    r"|입니다|이고| ?\(?으?\)?로)\D*)?",
    re.DOTALL,
)


def trimmed(clues: Clues, spans: Iterable[Span], *categories: str) -> Iterator[Span]:
    """Spans of other categories pass as they are."""
    for span in spans:
        if span.category not in categories:
            yield span
            continue
        foreign = not clues.is_all_english and bool(clues.countries_near(span.start))
        start, end = _value_in(clues.text[span.start : span.end], span.category, foreign)
        if start < end:
            yield span._replace(start=span.start + start, end=span.start + end)


@lru_cache(maxsize=1 << 12)
def _value_in(guess: str, category: str, foreign: bool) -> tuple[int, int]:
    if guess >= FIRST_CJK:
        address = category == "address" and _UNSPACED_ADDRESS.fullmatch(guess)
        return address.span(1) if address else (0, len(guess))
    start, end = 0, len(guess)
    while word := _FIRST_WORD.match(guess, start):
        if not _only_leads(word[1], guess[word.end() :], category, foreign):
            break
        start = word.end()
    # With a capital, the last word of a name is a surname, whatever else it means.
    while (word := _LAST_WORD.search(guess, start, end)) and is_everyday(word[1]):
        if not word[1].islower() and (category == "person" or word[0][0] == " " or len(word[1]) < 3):
            break
        end = word.start()
    return start, end


def _only_leads(word: str, rest: str, category: str, foreign: bool) -> bool:
    if category == "address" and rest[:1].isdigit() and len(word) > 3:
        return False  # A street can be named after anything.
    is_out_of_place = word.islower() and not rest.islower() and bool(rest)
    if is_everyday(word):
        # `Ben`, `Do` and `Hoy` are names too.
        could_be_name = len(word) < (3 if foreign else 5) or word.lower() in word_list("given_names")
        return is_out_of_place or not could_be_name
    following = rest.split()
    if category == "address" or not is_out_of_place or is_given(word, True) or is_particle(word):
        return False
    return following[0].istitle() and is_given(following[0], True)


@lru_cache(maxsize=1 << 12)
def is_everyday(word: str) -> bool:
    whole, stems, endings = _listed()
    lowered = word.lower()
    return lowered in whole or lowered.startswith(stems) or lowered.endswith(endings)


@cache
def _listed() -> tuple[frozenset[str], tuple[str, ...], tuple[str, ...]]:
    words = frozenset(word for word, _ in everyday_words())
    stems = tuple(word[:-1] for word in words if word.endswith("*"))
    return words, stems, tuple(word[1:] for word in words if word.startswith("*"))
