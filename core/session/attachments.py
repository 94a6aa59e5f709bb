"""Pictures and PDFs in a conversation. Each is read once, and then sent as the same bytes."""

import base64
import re
from typing import NamedTuple

from pii.core.mask.masker import Block, Swap
from pii.core.media.formats import is_media, media_type_of
from pii.core.media.reader import Interrupted, MaskedMedia, Withheld
from pii.core.session.history import Fact
from pii.core.session.session import Session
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

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{self.picture}"


_SENT = Fact("attachment", Attachment._make)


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


def mask_attachment(session: Session, encoded: str) -> Attachment | None:
    """Takes base64 or a data URL. None while the conversation is paused, when it goes as it is."""
    encoded = encoded[_base64_offset(encoded) :]
    key = session.policy.fingerprint, encoded
    attachment: Attachment | None = session.storage.recent.get((session.id, key))
    if attachment is None:
        attachment = session.history.get(_SENT, *key)
        if session.paused:
            return attachment
        if attachment is None or attachment.text.startswith(_WITHHELD):
            attachment, is_final = _read(session, encoded)
            session.history.put(_SENT, *key, value=attachment)
            if not is_final:
                return attachment
        session.storage.recent.put((session.id, key), attachment, 2 * len(encoded))
    return attachment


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
    session.audit.masked_picture(swaps)
    return masked


def _read(session: Session, encoded: str) -> tuple[Attachment, bool]:
    """Also tells whether another try would give the same."""
    try:
        data = base64.b64decode(encoded)
    except ValueError:
        return withheld("It is not valid base64."), True
    try:
        masked = mask_media(session, data)
    except Withheld as error:
        return withheld(str(error)), not isinstance(error, Interrupted)
    if masked.picture is None:
        return Attachment(masked.text or "[This document holds no text.]"), True
    text = masked.text and f"[The text of this picture, with placeholders:]\n{masked.text}"
    return Attachment(text, base64.b64encode(masked.picture).decode(), masked.media_type), True
