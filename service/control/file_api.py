"""`pii mask` and `pii restore`: a file's bytes in, and a notice, a zero byte and the new bytes out."""

from collections.abc import Callable, Mapping
from functools import partial

from pii.core.media.formats import is_media, refuse_if_packed
from pii.core.restore.text import substituted, written_placeholders
from pii.core.session.attachments import mask_media
from pii.core.session.session import Session
from pii.core.system.encodings import decode_file
from pii.service.control.text_api import notice_for


def _mask(session: Session, data: bytes, keep_picture: bool = False) -> bytes:
    refuse_if_packed(data)
    if is_media(data):
        media = mask_media(session, data)
        masked = media.picture if keep_picture and media.picture else f"{media.text}\n".encode()
    else:
        text = decode_file(data)
        masked = text.encoded(session.masking.once_and_for_all(text.content, text.encoding))
    return _answer(notice_for(session), masked)


def _restore(session: Session, data: bytes) -> bytes:
    refuse_if_packed(data)
    text = decode_file(data)
    written = written_placeholders(text.content)
    entries = session.lookup_all(written)
    session.audit.restored(entries.values(), "command-line")
    unknown = ", ".join(sorted(written - entries.keys())[:10])
    notice = unknown and f"not in the vault, and left as they are: {unknown}"
    return _answer(notice, text.encoded(substituted(text.content, entries, "exact")))


def _answer(notice: str, data: bytes) -> bytes:
    return b"%b\0%b" % (notice.encode(), data)


VERBS: Mapping[str, Callable[[Session, bytes], bytes]] = {
    "mask": _mask,
    "mask-to-file": partial(_mask, keep_picture=True),
    "restore": _restore,
}
