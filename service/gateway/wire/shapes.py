"""Says which parts of a request are protocol. Whatever a shape does not name is masked."""

from collections.abc import Callable, Mapping
from typing import Any

from pii.core.mask.masker import KEYWORD
from pii.core.session.attachments import Attachment
from pii.service.gateway.wire.walk import Walk
from pii.service.gateway.wire.walked import Origin

Shape = Callable[[Walk, Any], Any]


class Several(list[Any]):
    """Takes the place of one item in a list."""


def keep(walk: Walk, value: Any) -> Any:
    return value


def data(walk: Walk, value: Any) -> Any:
    return walk.data(value)


def reply(walk: Walk, value: Any) -> Any:
    return walk.reply(value) if isinstance(value, str) else walk.data(value)


def made(shape: Shape) -> Shape:
    """For a part that the provider may have made. Each string that it did send goes back untouched."""

    def within(walk: Walk, value: Any) -> Any:
        outside, walk.from_provider = walk.from_provider, True
        masked = shape(walk, value)
        walk.from_provider = outside
        return masked

    return within


def thinking(walk: Walk, value: Any) -> Any:
    return walk.data(value) if walk.is_withdrawn(value) else value


def signed_thinking(walk: Walk, value: Any) -> Any:
    """In a list. The provider would refuse it once anything before it has changed, so it is then left out."""
    return Several() if walk.is_withdrawn(value, is_bound=True) else value


def messages(shape: Shape) -> Shape:
    """The conversation's history."""
    return _list(lambda walk, items: walk.in_order(items, shape, are_messages=True))


def tools(shape: Shape) -> Shape:
    """The request's own list of them."""
    return _list(lambda walk, items: walk.in_order(items, shape, are_messages=False))


def result_of(origin: Origin) -> Shape:
    """Data in a call's result."""
    return lambda walk, value: walk.data(value, origin=origin)


def metadata(walk: Walk, value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {walk.text(key): metadata(walk, item, key) for key, item in value.items()}
    return walk.metadata(value, name) if isinstance(value, str) else walk.data(value, name)


def schema(walk: Walk, value: Any, keyword: str = "") -> Any:
    """A JSON schema, where a key such as `password` names a parameter and says nothing about a value."""
    if isinstance(value, dict):
        return {schema(walk, key): schema(walk, item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [schema(walk, item, keyword) for item in value]
    if isinstance(value, str):
        is_word = value.isascii() and value.replace("-", "_").isidentifier()
        return walk.text(value, KEYWORD if is_word else "")
    return walk.data(value) if keyword in ("const", "default", "enum", "examples") else value


def attached(
    walk: Walk, part: Any, encoded: str, as_picture: Callable[[Attachment], Any], **text_part: str
) -> Any:
    """Replaces a part that holds a picture or a PDF. `text_part` is a text part, less its text."""
    attachment = walk.attachment(encoded)
    if attachment is None:
        return part
    parts = Several([as_picture(attachment)] if attachment.picture else [])
    if attachment.text:
        parts.append({**text_part, "text": attachment.text})
    return parts


def fields(*protocol: str, **shapes: Shape) -> Shape:
    """An object whose `protocol` keys stay as they are."""
    known = {**dict.fromkeys(protocol, keep), **shapes}

    def shape(walk: Walk, value: Any) -> Any:
        if not isinstance(value, dict):
            return walk.data(value)
        return dict(
            (key, known[key](walk, item)) if key in known else (walk.text(key), walk.data(item, key))
            for key, item in value.items()
        )

    return shape


def request_fields(*protocol: str, **shapes: Shape) -> Shape:
    """A request's own fields. One that we do not know may hold a token from an earlier reply."""
    named, others = fields(*protocol, **shapes), made(fields())
    known = {*protocol, *shapes}

    def shape(walk: Walk, value: Any) -> Any:
        if not isinstance(value, dict):
            return walk.data(value)
        parts = ((named if key in known else others)(walk, {key: item}) for key, item in value.items())
        return {key: item for part in parts for key, item in part.items()}

    return shape


def each(item_shape: Shape, otherwise: Shape = data) -> Shape:
    """A list. `otherwise` takes what stands in its place, such as a plain string."""
    return _list(lambda walk, items: [item_shape(walk, item) for item in items], otherwise)


def _list(of_items: Shape, otherwise: Shape = data) -> Shape:
    def shape(walk: Walk, value: Any) -> Any:
        if not isinstance(value, list):
            return otherwise(walk, value)
        items = []
        for item in of_items(walk, value):
            items += item if isinstance(item, Several) else [item]
        return items

    return shape


def by(key: str, shapes: Mapping[str, Shape], otherwise: Shape) -> Shape:
    """Chooses by a field such as `type` or `role`."""

    def shape(walk: Walk, value: Any) -> Any:
        kind = value.get(key) if isinstance(value, dict) else None
        return shapes.get(kind, otherwise)(walk, value) if isinstance(kind, str) else otherwise(walk, value)

    return shape
