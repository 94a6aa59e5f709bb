"""Random strings in no known format. Each is a key unless its form or the words before it say otherwise."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from pii.core.detect.document import Document
from pii.core.detect.fields.labels import SECRETS, words_of
from pii.core.detect.secrets import randomness
from pii.core.detect.secrets.hints import is_public, kind_of, mentions_secret, mentions_vendor
from pii.core.detect.secrets.randomness import ALPHABETS, UUID, is_filler, is_random, is_well_mixed, wordiness
from pii.core.detect.text.encoded import blobs
from pii.core.spans import Span

_CANDIDATE = re.compile(r"(?<![\w+/.~-])[\w+/.~-]{16,}+(?:==?(?![\w=$]))?(?!\()", re.ASCII)
_INSIDE_BLOB = re.compile(r"(?<=[A-Za-z0-9+/]{60}\n)[A-Za-z0-9+/]{60,80}\n[A-Za-z0-9+/]{60}")
_UNLIKE_A_NAME = re.compile(r"\d|[A-Z][a-z]?[A-Z][a-z]{1,2}[A-Z]|[a-z]{16}|[A-Z]{16}")
_LABEL = re.compile(r"""(?<![\w.-])([\w.-]++)["'`\]]*+(?:\s*+[:=]|[>(,\s])[\s"'`(\[{<>=*]*+\Z""")
_LEADS_ON = re.compile(r"""(?i)(?:[:=(>\\]|\bis|key|token|secret|password|private)[\s"'`*]*+\Z""")
_BASE64 = re.compile(r"(?:\w{1,8}\.)?[\w+/-]+=*")
# The pieces of one key that the search for candidates cuts off.
_GLUED_REST = re.compile(r"(?:=++[\w+/-]++){1,8}+=*+", re.ASCII)
_GLUED_START = re.compile(r"(?<![\w:.])(?:\d{1,12}\||\d{5,12}:)\Z")
_NAMED_DIGEST = re.compile(rf"([A-Za-z]{{2,16}})[_-](?:[0-9a-fA-F]{{32,}}|{UUID.pattern})")
_PATH_SEGMENT = re.compile(r"(?<=/)[\w.~-]{15,}\w(?=/|$)")
_BEFORE_KEY_IN_PATH = re.compile(r"(?i)(?:api[_-]?keys?|token|(?<!io/)secret|hooks?)/\Z")
# An API takes a key after its version, after a word that is no collection like `users`, or in the query.
_IN_API_URL = re.compile(
    r"""(?:https?|wss?)://(?=[\w.-]*?(?:api|rpc|node|infura|alchemy)|[^/\s]++/api/)[\w.:-]++
    (?: (?:/v\d[\w.]*+|/api)*+(?:/([a-z-]++)(?<![^s]s))?/ | /[^\s?"']*+\?(?:[^\s"']*&)?(\w++)= )\Z""",
    re.VERBOSE,
)
# These say as much as `id`: an earlier random string or time, a keyword, and a key that opens nothing.
_NO_CUE = re.compile(
    rf"""\b(?=[A-Za-z]*\d)[A-Za-z0-9]{{24,}} | {UUID.pattern} | \dZ\b
    | \bprivate(?=\ (?:static|const|final|readonly))
    | (?i:(?:cache|cert|gpg|public|signed).{{0,60}}?(?<!api.)(?<!secret.)(?<!private.)\bkey)""",
    re.VERBOSE,
)
# A log names a session by its id. In a URL, a setting or a string, that id is the cookie.
_SESSION_COOKIE = re.compile(
    r"""(?i)(?:(?:^\W*(?:[a-z]+ )?|[?&;"']|; )[\w.-]*session(?:id|[_-]id(?==))?\W*[:=]|\bsessionid=)\W*$"""
)
_NO_KEY = re.compile(
    r"\.[a-z]{2,5}\d?$|\d\.\d+[.~+][\da-z]|^\d{4}-\d\d-\d\d|^0x.{,32}$|^_ZN|^xn--|^sha\d+-|^AAAA[BCE]|^-?[\d_]+\.[\de+-]+$"
)
_GROUPED = re.compile(r"(?:[A-Za-z0-9]{4,8}-){3,}[A-Za-z0-9]{4,12}")
_SERIAL = re.compile(rf"{UUID.pattern}|[\d_.-]+|(?:\w+-)+[0-9a-f]{{40,}}")
_DIGEST = re.compile(r"(?:0x)?[0-9a-f]+|[0-9A-F]+")
_NAMES_ITSELF = re.compile(
    r"(?i)(?:(?<!cache.)(?<!pub)(?<!public.)key|secret|token(?!iz)|private|(?:^|[_-])(?:api|access|pat|[sra]k|tok|live)[_-])"
    r"(?![a-z_-]{0,12}(?:id|hash|name)[_-])(.{16,})"
)
# Services number their objects the way they make their keys. Then come IPFS, ULID, CUID and Nix.
_ID = re.compile(
    r"(?:acct|batch|call|card|ch|chatcmpl|cmpl|cs|cus|evt|fc|file|in|item|msg|msgbatch|org|pi|pk|pm|price|proj"
    r"|prt|req|resp|rs|run|ses|sesn|sess|src|srvtoolu|sub|thread|toolu|txn|user|asst|vs)[_-]|[a-z]+_01\w{22,24}$"
    r"|Qm\w{44}$|01[0-9A-Z]{24}$|c[k-m][0-9a-z]{23}$|[0-9a-z]{32}-[a-z]|[a-z]+_-?\d+_\d[a-z\d_]*$"
)
LEAD, NEAR_WORDS = 100, 6
MIN_NEARBY, MIN_UNLABELLED, MAX_UNLABELLED, MAX_LABELLED = 20, 24, 200, 4096
# More strings of one length than this make a list of ids or digests.
MAX_ALIKE = 3
GUESS = 0.6


def by_context(document: Document) -> Iterator[Span]:
    text = document.text
    candidates = {}
    for found in _CANDIDATE.finditer(text):
        start, value = found.start(), found[0].rstrip(".")
        if len(value) > MAX_LABELLED or not _UNLIKE_A_NAME.search(value) or _INSIDE_BLOB.match(text, start):
            continue
        # Slashes belong to a key in base64, but divide a path.
        if "/" in value and _is_path(value):
            yield from _in_path(text, start, start + len(value))
        elif _is_key_shaped(value):
            candidates[start] = value
    alike = Counter(map(len, set(candidates.values())))
    for start, value in candidates.items():
        if reason := _reason(document, start, value, is_rare=alike[len(value)] <= MAX_ALIKE):
            first = _GLUED_START.search(text, max(start - 13, 0), start)
            end = rest.end() if (rest := _GLUED_REST.match(text, start + len(value))) else start + len(value)
            yield Span(first.start() if first else start, end, "secret", *reason)


def _is_path(value: str) -> bool:
    has_word = any(len(part) > 3 and part.islower() and wordiness(part) == 1 for part in value.split("/"))
    return has_word or not (_BASE64.fullmatch(value) and is_well_mixed(value))


def _in_path(text: str, start: int, end: int) -> Iterator[Span]:
    for segment in _PATH_SEGMENT.finditer(text, start, end):
        lead = text[max(segment.start() - LEAD, 0) : segment.start()]
        is_announced = _BEFORE_KEY_IN_PATH.search(lead) or _is_in_api_url(lead, segment[0])
        if is_announced and _is_key_shaped(segment[0]):
            yield Span(*segment.span(), "secret", "key-in-path")


def _is_in_api_url(lead: str, value: str) -> bool:
    if not (url := _IN_API_URL.search(lead)) or UUID.search(value):
        return False
    return not url.lastindex or (len(value) >= 32 and not any(map(is_public, words_of(url[url.lastindex]))))


def _is_key_shaped(value: str) -> bool:
    """Random, and no version, date, decimal, file name or host name."""
    if _NO_KEY.search(value):
        return False
    if _DIGEST.fullmatch(value) or UUID.search(value):
        return not is_filler(value)
    has_body = re.search(r"[A-Za-z0-9+/]{10}", value) or _GROUPED.search(value) or is_well_mixed(value)
    return bool(has_body) and is_random(value)


def _reason(document: Document, start: int, value: str, is_rare: bool) -> tuple[str, float] | None:
    lead = document.text[max(start - LEAD, 0) : start]
    line, after = lead.rpartition("\n")[2], document.text[start + len(value) : start + len(value) + 50]
    kind = kind_of(_label(document, start, line))
    named = _NAMED_DIGEST.fullmatch(value)
    if (
        kind == "public"
        or line.endswith(("\\", "@", "#", "%", "base64,"))
        or (named and is_public(named[1].lower()))
    ):
        return None
    if kind in SECRETS:
        return "labelled-key", 1.0
    if _ID.match(value) or after.startswith("@"):
        return None
    if (named := _NAMES_ITSELF.search(value)) and _is_key_shaped(named[1]):
        return "prefixed-key", 1.0
    # A value that opens its line can belong to the line above.
    is_continued = words_of(line) in ([], ["value"]) and _LEADS_ON.search(lead)
    words = words_of(_NO_CUE.sub(" id ", lead if is_continued else line))[-NEAR_WORDS:]
    words = ["id" if word in ("session", "sessionid") else word for word in words if kind or word != "login"]
    is_cookie = _SESSION_COOKIE.search(line) and not _SERIAL.fullmatch(value)
    if is_cookie or _is_announced(words, value, kind) or _is_in_api_url(line, value):
        return "key-nearby", 1.0
    if any(map(is_public, words)) or _is_in_blob(value, f"{lead[-50:]} {after}"):
        return None
    is_named = is_rare and _is_named(line, after[:3])
    return ("random-key", GUESS) if _looks_like_key(value, is_named, is_rare) else None


def _label(document: Document, start: int, line: str) -> str:
    index = bisect_right(document.fields, start, key=attrgetter("start")) - 1
    if index >= 0 and document.fields[index].start == start:
        return document.fields[index].label
    return label[1] if (label := _LABEL.search(line[-60:])) else ""


def _is_announced(words: list[str], value: str, kind: str) -> bool:
    """A word such as `token`, or a vendor's name, comes shortly before, with no `id` or `commit` since."""
    since = max((index + 1 for index, word in enumerate(words) if is_public(word)), default=0)
    cues = [] if is_public(" ".join(words[-2:])) else words[since:]
    is_serial = _SERIAL.fullmatch(value) is not None
    if is_serial and (cues in ([], ["key"], ["api"]) or cues[-2:] in (["with", "key"], ["for", "key"])):
        return False
    is_long = len(value) >= MIN_NEARBY or (kind == "hint" and not is_serial)
    return is_long and (mentions_secret(cues) or mentions_vendor(cues))


def _is_in_blob(value: str, around: str) -> bool:
    """One line of a certificate or of a file in base64, or an encoded sentence."""
    is_encoded = any(b" " in blob.content or value.startswith("H4sI") for blob in blobs(value))
    return is_encoded or len(value) > MAX_UNLABELLED or re.search(r"[\w+/]{40}|-----", around) is not None


def _is_named(line: str, after: str) -> bool:
    """Its line holds little else than a name that is no word, which is most often a vendor's."""
    words = words_of(line)
    is_alone = len(words) <= 3 and not re.search(r"\d\d", line) and not re.match(r"\W*? \w", after)
    return is_alone and any(len(word) > 2 and not randomness.is_known_word(word) for word in words)


def _looks_like_key(value: str, follows_name: bool, is_rare: bool) -> bool:
    if ALPHABETS.search(value) or value.count(".") > 3:
        return False
    if UUID.fullmatch(value) or _DIGEST.fullmatch(value):
        return follows_name and len(value) >= MIN_UNLABELLED
    if named := _NAMED_DIGEST.fullmatch(value):
        return is_rare and not randomness.is_known_word(named[1].lower())
    body = max(re.split(r"[_.-]", value), key=len)
    if len(value) < (MIN_NEARBY if follows_name else MIN_UNLABELLED) or UUID.search(value):
        return False
    if follows_name and _GROUPED.fullmatch(value):
        return wordiness(value) < 0.3 and not _SERIAL.fullmatch(value)
    if len(body) < 12 or _DIGEST.fullmatch(body) or (body.isalpha() and wordiness(body) > 0.2):
        return False
    return (is_well_mixed(value) or is_well_mixed(body) or follows_name) and (is_rare or len(body) >= 32)
