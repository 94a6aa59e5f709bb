"""Pictures and PDFs in a conversation. Each is read once, and then sent as the same bytes."""

import base64
import re
from typing import NamedTuple, cast

from pii.core.mask.masker import Block, Swap
from pii.core.media.formats import is_media, media_type_of
from pii.core.media.layout import set_out
from pii.core.media.reader import Interrupted, MaskedMedia, Withheld
from pii.core.session.history import Fact
from pii.core.session.session import Session
from pii.core.session.tightening import Tightening
from pii.core.spans import Span

_DATA_URL = re.compile(r"data:[^,]{0,200};base64,")
_WITHHELD = "[pii withheld an attachment: "
_BASE64_START = re.compile(r"(?:[A-Za-z0-9+/]{4}){16,32}")


class Attachment(NamedTuple):
    text: str
    """To send beside the picture, or in place of what has none. It may be empty."""
    picture: str = ""
    """In base64."""
    media_type: str = ""
    is_final: bool = True
    """Whether another try would give the same."""

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{self.picture}"


class _Placed(NamedTuple):
    """How an attachment went out in one message. Both are fingerprints of policies."""

    follows: str
    made_under: str | None
    """None if it went as it is, and empty while its reading is unfinished."""


_SENT = Fact("attachment", lambda stored: Attachment(*stored))
_PLACED = Fact("attachment in place", _Placed._make)


def withheld(reason: str) -> Attachment:
    return Attachment(f"{_WITHHELD}{reason}]")


SOUND = withheld("pii cannot check sound.")


def is_data_url(text: str) -> bool:
    return bool(_DATA_URL.match(text))


def is_encoded_media(text: str) -> bool:
    """Whether it is a picture or a PDF, in base64 or as a data URL."""
    start = _BASE64_START.match(text, _base64_offset(text))
    return bool(start and is_media(base64.b64decode(start[0])))


def _base64_offset(text: str) -> int:
    prefix = _DATA_URL.match(text)
    return prefix.end() if prefix else 0


def mask_attachment(session: Session, encoded: str, place: int = -1) -> Attachment | None:
    """Takes base64 or a data URL. None means that it goes as it is, because of a pause."""
    encoded, now = encoded[_base64_offset(encoded) :], session.policy.fingerprint
    key = session.id, session.recipient, now, place, encoded
    if remembered := session.storage.recent.get(key):
        return cast(Attachment | None, remembered[0])
    where = session.recipient, str(place), encoded
    before = session.history.get(_PLACED, *where) if session.recipient else None
    attachment, placed = _in_place(session, encoded, before or _Placed(now, None if session.paused else ""))
    if session.recipient and placed != before:
        session.history.put(_PLACED, *where, value=placed)
        session.history.remember_policy(session.policy)
        if not attachment:
            session.note_unmasked()
        elif before and placed.made_under and attachment != _as_made(session, encoded, before):
            session.masking.note_changed([place])
    if placed.made_under or (session.recipient and not attachment):
        session.storage.recent.put(key, (attachment,), 2 * len(encoded))
    return attachment


def _as_made(session: Session, encoded: str, placed: _Placed) -> Attachment | None:
    return session.history.get(_SENT, placed.made_under, encoded) if placed.made_under else None


def _in_place(session: Session, encoded: str, placed: _Placed) -> tuple[Attachment | None, _Placed]:
    now, attachment = session.policy.fingerprint, _as_made(session, encoded, placed)
    if attachment or placed.made_under is None:
        if placed.follows == now or not (tightening := session.masking.tightening_since(placed.follows)):
            return attachment, placed
        if not _concerns(tightening, session, encoded):
            return attachment, placed._replace(follows=now)
    attachment = session.history.get(_SENT, now, encoded)
    if not attachment or attachment.text.startswith(_WITHHELD):
        session.history.put(_SENT, now, encoded, value=(attachment := _read(session, encoded)))
    return attachment, _Placed(now, now if attachment.is_final else "")


def _concerns(tightening: Tightening, session: Session, encoded: str) -> bool:
    try:
        text = set_out(session.resources.media.read(base64.b64decode(encoded))).text
    except (ValueError, Withheld):
        return True
    return bool(tightening.concerned({Block(text): []}))


def mask_media(session: Session, data: bytes) -> MaskedMedia:
    masker = session.masker
    swaps: list[Swap] = []

    def issue(text: str, span: Span) -> str:
        swaps.extend(masker.swaps([Block(text)], [[span]], session.policy.masks("title"))[0])
        # A picture has room for one label where a name stood.
        return swaps[-1].sent_for(text) if media_type_of(data) == "application/pdf" else swaps[-1].placeholder

    masked = session.resources.media.mask(
        data,
        lambda text: masker.find([Block(text)], session.policy)[0],
        issue,
        digits=session.policy.masks("account"),
    )
    session.live.masked.update((swap.placeholder, swap.category) for swap in swaps)
    session.history.remember_categories(swaps)
    session.audit.masked_picture(swaps)
    return masked


def _read(session: Session, encoded: str) -> Attachment:
    try:
        data = base64.b64decode(encoded)
    except ValueError:
        return withheld("It is not valid base64.")
    try:
        masked = mask_media(session, data)
    except Withheld as error:
        return withheld(str(error))._replace(is_final=not isinstance(error, Interrupted))
    if masked.picture is None:
        return Attachment(masked.text or "[This document holds no text.]")
    text = masked.text and f"[The text of this picture, with placeholders:]\n{masked.text}"
    return Attachment(text, base64.b64encode(masked.picture).decode(), masked.media_type)
