"""What the words near a value say about it, where no label calls it a password or a token."""

from functools import lru_cache

from pii.core.detect.fields import labels


@lru_cache(maxsize=1 << 13)
def kind_of(label: str) -> str:
    """`password`, `token`, `hint`, `public` or nothing."""
    if (kind := labels.kind_of(label)) in (*labels.SECRETS, "public"):
        return kind
    words = telling_words(label)
    if words and is_public(words[-1]):
        return "hint" if words[-2:] == ["session", "id"] else "public"
    return "hint" if mentions_secret(words) or mentions_vendor(words[-1:]) else ""


def telling_words(label: str) -> list[str]:
    words = labels.words_of(label)
    while len(words) > 1 and words[-1] in labels.kinds("secret"):
        words.pop()
    return words


def mentions_secret(words: list[str]) -> bool:
    kinds = {kind for word in words for kind in (labels.kinds("words").get(word), labels.kind_of(word))}
    is_key = any(word.endswith("key") and not is_public(word) for word in words)
    return is_key or not kinds.isdisjoint(("hint", *labels.SECRETS))


def mentions_vendor(words: list[str]) -> bool:
    return any(word in labels.kinds("vendors") for word in (*words, *map(str.__add__, words, words[1:])))


def is_public(word: str) -> bool:
    return "public" in (labels.kinds("words").get(word), labels.kinds("fields").get(word))
