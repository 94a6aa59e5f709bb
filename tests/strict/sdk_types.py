"""Checks a request against the types of the providers' own SDKs.

Pydantic would read their `Iterable` fields lazily, and so accept any list. Hosts send fields and kinds of
items that the SDKs lack, so an unknown field passes, as does an object with a `type` that no member has.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Required, Union, get_args, get_origin

from typing_extensions import get_type_hints, is_typeddict

_REQUESTS = {
    "/messages": ("anthropic.types.beta.message_create_params", "MessageCreateParamsBase"),
    "/responses": ("openai.types.responses.response_create_params", "ResponseCreateParamsBase"),
    "/chat/completions": ("openai.types.chat.completion_create_params", "CompletionCreateParamsBase"),
}
# The SDK requires these, and OpenCode and Pi leave them out.
_LEFT_OUT = {
    "FunctionToolParam": ("strict",),
    "ResponseReasoningItemParam": ("id",),
    "ResponseOutputMessageParam": ("id", "status"),
}
_PLAIN = {str: str, bool: bool, int: int, float: (int, float), NoneType: NoneType}


def fault_in(request):
    """The first place where the body departs from its type, if any."""
    for ending, (module, name) in _REQUESTS.items():
        if request.endpoint.endswith(ending):
            return _fault(request.body, getattr(import_module(module), name), "body")
    return ""


@cache
def _fields(kind):
    hints = get_type_hints(kind, include_extras=True)
    return hints, [
        name
        for name, hint in hints.items()
        if get_origin(hint) is Required and name not in _LEFT_OUT.get(kind.__name__, ())
    ]


def _first(faults):
    return next(filter(None, faults), "")


def _fault(value, kind, path):
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin in (Required, Annotated):
        return _fault(value, arguments[0], path)
    if origin in (Union, UnionType):
        return _union_fault(value, arguments, path)
    if origin is Literal:
        return "" if value in arguments else f"{path} is none of {arguments}"
    if origin in _PLAIN:
        return "" if isinstance(value, _PLAIN[origin]) else f"{path} is no {origin.__name__}"
    if origin in (object, Any):
        return ""
    if is_typeddict(origin) or origin in (dict, Mapping):
        return _object_fault(value, origin, path) if isinstance(value, dict) else f"{path} is no object"
    if not (arguments and issubclass(origin, Iterable) and isinstance(value, list)):
        return f"{path} is no {origin.__name__}"
    return _first(_fault(item, arguments[0], f"{path}[{index}]") for index, item in enumerate(value))


def _object_fault(value, kind, path):
    hints, required = _fields(kind) if is_typeddict(kind) else ({}, [])
    # Codex writes an absent field as null, which the API takes.
    value = {name: item for name, item in value.items() if item is not None or name in required}
    lacking = (f"{path} lacks `{name}`" for name in required if name not in value)
    return _first(lacking) or _first(
        _fault(item, hints[name], f"{path}.{name}") for name, item in value.items() if name in hints
    )


def _union_fault(value, members, path):
    if isinstance(value, dict) and "type" in value:
        members = [member for member in members if _may_be(value["type"], member)]
    faults = [_fault(value, member, path) for member in members]
    return max(faults, key=lambda fault: len(fault.split()[0]), default="") if all(faults) else ""


def _may_be(name, member):
    if is_typeddict(member):
        return not _fault(name, _fields(member)[0].get("type", NoneType), "")
    return (get_origin(member) or member) in (dict, Mapping, object)
