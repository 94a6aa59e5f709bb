"""Random strings in no known format, judged by the words that lead up to them."""

import re
from collections.abc import Iterator

from pii.core.detect.document import Document
from pii.core.detect.randomness import UUID, is_random, is_unmistakably_random
from pii.core.detect.secret_labels import Kind, is_public, kind_of, mentions_secret, mentions_vendor, words_of
from pii.core.spans import Span

_CANDIDATE = re.compile(r"(?<![\w+/.~-])[\w+/.~-]{16,}+(?:==?(?![\w\"'=$]))?", re.ASCII)
_HAS_DIGIT_OR_MIXED_CASE = re.compile(r"\d|[A-Z][a-z]?[A-Z][a-z]{1,2}[A-Z]")
_LABEL = re.compile(r"""([\w.-]++)["'`\]]*+\s*+(?:=>|:=|[:=>(,]|\s)[\s"'`(\[{<*]*+\Z""")
_BASE64 = re.compile(r"[A-Za-z0-9+/]+=*")
_PREFIXED = re.compile(r"((?:[A-Za-z][A-Za-z0-9]{0,15}[_.-]){1,4})([A-Za-z0-9][\w-]{19,}=*)")
_KEY_PREFIXES = frozenset("sk rk ak tok live prod sandbox".split())
# Services number their objects the way they make their keys.
_ID_PREFIXES = frozenset(
    "acct ba batch call card ch chatcmpl cmpl cs cus evt fc file in item msg msgbatch org pi pk pm po price prod "
    "proj prt py re req resp rs run ses seti si src srvtoolu sub thread toolu tr txn user asst vs wf".split()
)
LEAD, NEAR_WORDS = 100, 6
MIN_UNLABELLED, MAX_UNLABELLED, MAX_LABELLED = 30, 130, 4096


def by_context(document: Document) -> Iterator[Span]:
    text = document.text
    for candidate in _CANDIDATE.finditer(text):
        if len(candidate[0]) <= MAX_LABELLED and _HAS_DIGIT_OR_MIXED_CASE.search(candidate[0]):
            for start, value in _values_in(candidate[0], candidate.start()):
                if is_random(value) and (rule := _reason(text, start, value)):
                    yield Span(start, start + len(value), "secret", rule)


def _values_in(candidate: str, start: int) -> Iterator[tuple[int, str]]:
    """Slashes belong to a key in base64, but divide a path."""
    if "/" in candidate and not (_BASE64.fullmatch(candidate) and is_unmistakably_random(candidate)):
        parts = re.finditer(r"\w[^/]{14,}[\w=]", candidate)
        yield from ((start + part.start(), part[0]) for part in parts)
    else:
        yield start, candidate.rstrip(".")


def _reason(text: str, start: int, value: str) -> str | None:
    lead = text[max(start - LEAD, 0) : start]
    line = lead.rpartition("\n")[2]
    label = _LABEL.search(line[-60:])
    kind = kind_of(label[1]) if label else None
    if not _is_key_shaped(value) or line.endswith(("\\", "@", "#", "%", "base64,")):
        return None
    if line.endswith("/"):
        return "key-in-path" if re.search(r"(?i)(?:key|token|secret|hook)s?/$", line) else None
    if kind in (Kind.PASSWORD, Kind.TOKEN):
        return "labelled-key"
    if kind is Kind.PUBLIC:
        return None
    if _has_key_prefix(value):
        return "prefixed-key"
    if _is_announced(lead, line, value, kind):
        return "key-nearby"
    return "random-key" if _stands_alone(text, start, value, line) else None


def _is_key_shaped(value: str) -> bool:
    """No version, date, number, file name or host name."""
    if re.search(r"\.[a-z]{2,5}\d?$|\d\.\d+\.\d|\d{4}-\d\d-\d\d|^0x.{,32}$|^sha\d+-|^AAAA[BCE]", value):
        return False
    longest = max(re.findall(r"[A-Za-z0-9+/]+", value), key=len)
    is_grouped = UUID.search(value) or re.fullmatch(r"(?:[A-Z0-9]{4,6}-){3,}[A-Z0-9]{4,6}", value)
    return bool(is_grouped) or (len(longest) >= 10 and not re.fullmatch(r"[\d.e+_-]+L?", value))


def _has_key_prefix(value: str) -> bool:
    parts = _PREFIXED.fullmatch(value)
    if not parts or not is_random(parts[2]):
        return False
    words = words_of(parts[1])
    if words[0] in _ID_PREFIXES or any(map(is_public, words)):
        return False
    if mentions_secret(words) or not _KEY_PREFIXES.isdisjoint(words):
        return not UUID.search(value)
    return len(parts[2]) >= 24 and is_unmistakably_random(parts[2])


def _is_announced(lead: str, line: str, value: str, kind: Kind | None) -> bool:
    """A word such as `token`, or a vendor's name, comes shortly before, with no `id` or `commit` since."""
    # A value that opens its line belongs to the line above.
    words = words_of(re.sub(r"[A-Za-z0-9]{24,}", " id ", line if words_of(line) else lead))[-NEAR_WORDS:]
    if words[-1:] == ["key"] and len(words_of(line)) == 1 and UUID.fullmatch(value):
        return False
    if kind is Kind.HINT:
        return True
    since = max((index + 1 for index, word in enumerate(words) if is_public(word)), default=0)
    return len(value) >= 20 and (mentions_secret(words[since:]) or mentions_vendor(words[since:]))


def _stands_alone(text: str, start: int, value: str, line: str) -> bool:
    """Nothing but its looks speaks for it, so it must be no id, no digest and no line of a larger blob."""
    if not MIN_UNLABELLED <= len(value) <= MAX_UNLABELLED or not is_unmistakably_random(value):
        return False
    words = words_of(line)[-NEAR_WORDS:]
    if any(map(is_public, words)) or value.partition("_")[0] in _ID_PREFIXES or re.search(r"[+/=]", value):
        return False
    end = start + len(value)
    around = text[max(start - 60, 0) : start] + " " + text[end : end + 60]
    return not re.search(r"[A-Za-z0-9+/]{40}", around) and not re.match(
        r"Qm|[13][a-km-zA-HJ-NP-Z1-9]{33}$", value
    )
