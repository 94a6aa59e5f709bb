"""Tells whether a value stood escaped in its source, by what stands around it."""

import html
import re
from urllib.parse import unquote

from pii.core.detect.text.escapes import unescape
from pii.core.detect.text.normalise import Normalised, decode

_REACH = 2000
_MAY_BE_ESCAPED = re.compile(r"""[\\%&=\x00\x1b]|''|""|\$\$""")
# `NAME='` in a shell or an `.env` file, and `name: '` in YAML. These quotes have no escapes.
_SETTING = re.compile(r"""[^"]*?(?:(?<![^\s→:])[\w.-]+=|(?<![^\s→])[\w.-]+: +)'[^']*""")
_ESCAPED_FOR_SHELL = re.compile(r"""(?=.*\\[$`])(?:[^\\]|\\[$`"\\])*+""")
_IN_URL = re.compile(r"""(?:://|[?&][\w.\[\]%-]+=|(?<![^\s"'])/)[^\s"'<>]*\Z""")
_ENCODED_TEXT = re.compile(r"(?i)%40[\w-]+\.\w|%[C-E]\w%[89AB]")
_IN_TAG = re.compile(r"""<[A-Za-z][\w:.-]*\s[^<>]*=\s*["'][^<>]*\Z""")
_AFTER_TAG = re.compile(r"<(?!script)/?[A-Za-z][\w:.-]*(?:\s[^<>]*)?/?>[^<>]*\Z")


def meaning(text: str, start: int, end: int) -> str:
    """The value at `text[start:end]`, as the reader of its source gets it."""
    exact = text[start:end]
    if not _MAY_BE_ESCAPED.search(exact):
        return exact
    lead, rest = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    before, after = lead.rpartition("\n")[2], rest.partition("\n")[0]
    if sign := _doubled_sign(exact, lead, before):
        return exact.replace(sign * 2, sign)
    quote = before[-1] if before.endswith(("'", '"')) and after.startswith(before[-1]) else ""
    if quote == '"' and _ESCAPED_FOR_SHELL.fullmatch(exact):
        return re.sub(r"\\(.)", r"\1", exact)
    if "%" in exact and "\\" not in exact and _is_in_url(exact, before, after, quote):
        return exact if "\ufffd" in (plain := unquote(exact)) else plain
    if re.search(r"[&\\]", exact) and _is_in_markup(lead, before, rest):
        is_in_string = re.sub("<[^<>]*>?", "", lead).rpartition("\n")[2].count('"') % 2
        plain = unescape(exact) if is_in_string and "\\" in exact else exact
        return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), plain)
    if "\\" in exact:
        decoded = unescape(exact)
        decoded = exact if _keeps_backslashes(exact, decoded, before, after) else decoded
    else:
        # What is left are colours, UTF-16 and the escapes of a mail.
        is_plain = quote or re.search("[%&]", exact) or _SETTING.fullmatch(before)
        decoded = exact if is_plain and exact.isprintable() else decode(exact)
    return exact if decoded == exact or exact in Normalised(before + exact + after).text else decoded


def _is_in_url(exact: str, before: str, after: str, quote: str) -> bool:
    is_field = re.match(r"&[\w.\[\]-]+=", after) or (_ENCODED_TEXT.search(exact) and not quote)
    return bool(is_field or _IN_URL.search(before))


def _doubled_sign(exact: str, lead: str, before: str) -> str:
    """A quote as SQL, YAML and CSV write it within quotes, or a dollar sign as Compose does."""
    for sign in "'\"$":
        if sign in exact and sign not in exact.replace(sign * 2, ""):
            if sign == "$":
                return sign if re.search(r"(?m)(?<!\w)services:\r?$", lead) and "  " in before else ""
            return sign if before.count(sign) % 2 else ""
    return ""


def _keeps_backslashes(exact: str, decoded: str, before: str, after: str) -> bool:
    if "\\'" in exact:
        return False
    is_setting = _SETTING.fullmatch(before) and not re.match(r"[^']*'\s*[,)}]", after)
    # Ruby, PHP and TOML keep `\n` between single quotes, and no short word holds a real line break.
    is_word = before.endswith("'") and len(exact) < 64 and " " not in exact
    return bool(is_setting or (is_word and not decoded.isprintable()))


def _is_in_markup(lead: str, before: str, rest: str) -> bool:
    is_text = (
        _AFTER_TAG.search(lead) and re.match(r"[^<>]*</?[A-Za-z]", rest) and not _SETTING.fullmatch(before)
    )
    return bool(is_text or _IN_TAG.search(lead))
