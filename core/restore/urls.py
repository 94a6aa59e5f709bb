"""Percent-encodes a value that stands inside a URL."""

import re
from urllib.parse import quote, unquote, unquote_plus

from pii.core.placeholders import Entry

_REACH = 2000
# Read backwards. Brackets count in pairs, as in `$(USER)`, since a lone one borders a link in Markdown.
_WORD = re.compile(r"""(?:[^\s"'<>`\\|()]|\)[^\s()]*\()*+""")
# With a scheme, or as a path with a query. SQLite's address is a plain path.
_BEGUN = re.compile(r"(?<!sqlite)://(.*)|\A(?:[\w.${}-]*/[^?]*|mailto:[^?]*)(\?(?:.*&)?[\w.\[\]-]+=[^&]*)\Z")
_TO_THE_HOST = re.compile(r"""[^\s"'<>`/?#]*@""")


def in_url(entry: Entry, text: str, start: int, end: int, first: int = 0) -> str:
    """The value as it must stand at `text[start:end]`. No URL begins before `first`."""
    word = _WORD.match(text[max(first, start - _REACH) : start][::-1])
    found = word and _BEGUN.search(word[0][::-1])
    if not found:
        return entry.decoded
    before = found[1] or found[2] or ""
    if entry.exact != entry.decoded in (unquote(entry.exact), unquote_plus(entry.exact)):
        return entry.exact
    if entry.may_be_encoded and re.fullmatch("(?:[^%]|%[0-9A-Fa-f]{2})*", entry.exact):
        return quote(entry.exact, safe="%", errors="surrogatepass")
    is_host = not re.search("[/?#]", before) and not _TO_THE_HOST.match(text, end, end + _REACH)
    if is_host or entry.category == "url":
        return entry.decoded
    safe = "@" if re.search("[?#]", before) else "/:@+=," if "/" in before else ""
    return quote(entry.decoded, safe=safe, errors="surrogatepass")
