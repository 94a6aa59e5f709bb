"""Masks a tool's output for the PostToolUse hook, in the tool's own shape."""

import re
from typing import Any, NamedTuple

from pii.adapters.claude_code import HOST
from pii.adapters.claude_code.no_gateway_output import map_texts, replaced_by
from pii.core.calls import ToolKind
from pii.core.mask.masker import LONGEST_LABELLED, Block
from pii.core.session.attachments import Attachment, is_data_url, is_encoded_media, mask_attachment
from pii.core.session.session import Session

_MEDIA_TYPE = re.compile(r"image/\w+")


class MaskedResult(NamedTuple):
    output: Any
    picture_texts: list[str]


def mask_result(session: Session, tool: str, output: Any, echoes: tuple[str, ...], call: str) -> MaskedResult:
    # An edit's output holds the whole file for the screen, and tells the model only its path.
    is_edit = HOST.tool(tool).kind is ToolKind.WRITE
    reader = session.by_rules() if is_edit else session
    attachments: list[Attachment] = []
    painted: set[str] = set()
    output = output if is_edit else _with_pictures_painted(reader, output, attachments, painted)
    texts = [attachment.text for attachment in attachments if attachment.text]
    if not all(attachment.picture for attachment in attachments):
        return MaskedResult(replaced_by("\n".join(texts), tool, output), [])

    blocks: dict[tuple[str, str], Block] = {}

    def collect(text: str, key: str) -> str:
        if text not in painted:
            blocks[text, key] = Block(text, key if len(text) <= LONGEST_LABELLED else "", echoes)
        return text

    map_texts(output, collect)
    masked = reader.mask(blocks.values(), dict.fromkeys(blocks.values(), call))
    return MaskedResult(
        map_texts(output, lambda text, key: text if text in painted else masked[blocks[text, key]]), texts
    )


def _with_pictures_painted(session: Session, value: Any, found: list[Attachment], painted: set[str]) -> Any:
    """Tools name a picture's fields in many ways, so it is known by its bytes, and its type by its form."""
    if isinstance(value, list):
        return [_with_pictures_painted(session, item, found, painted) for item in value]
    if not isinstance(value, dict):
        return value
    result = {key: _with_pictures_painted(session, item, found, painted) for key, item in value.items()}
    for key, item in value.items():
        if (
            isinstance(item, str)
            and is_encoded_media(item)
            and (attachment := mask_attachment(session, item))
        ):
            found.append(attachment)
            picture = attachment.data_url if is_data_url(item) else attachment.picture
            types = [name for name, other in value.items() if _MEDIA_TYPE.fullmatch(str(other)[:20])]
            result |= {key: picture, **dict.fromkeys(types, attachment.media_type)}
            painted.add(picture)
    return result
