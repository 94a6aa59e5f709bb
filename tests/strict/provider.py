"""The scripted provider, as strict as a real one. A request that one would refuse fails the test."""

import json
from dataclasses import replace
from os.path import commonprefix

from pii.installer.verify.provider import Provider
from pii.installer.verify.script import fail
from tests.strict.sdk_types import fault_in

# One of these names each thing that the provider makes.
_NAMES = ("signature", "thoughtSignature", "encrypted_index", "call_id", "id", "tool_use_id")
# Clients may add, move or drop these.
_FREE = ("cache_control", "status", "annotations", "logprobs")
_SUMMARY_MARK = " summary"
_BILLING_MARKER = "x-anthropic-billing-header:"


class Refused(AssertionError):
    pass


class StrictProvider(Provider):
    """It thinks in each turn, so that every later request is checked against all that was sent before."""

    def __init__(self):
        super().__init__()
        self._made = {}
        self._signed = {}
        self.signatures_checked = 0

    def forget(self):
        """For a test that edits a history on purpose."""
        self._made.clear()
        self._signed.clear()

    def reply_to(self, request):
        if fault := fault_in(request) or self._altered(request) or self._unbound(request):
            self._error = self._error or Refused(fault)
            return fail(400, fault)
        reply = super().reply_to(request)
        return replace(reply, thinking=reply.thinking or "Let me see.") if request.is_turn else reply

    def answer(self, wire, request):
        reply, body = super().answer(wire, request)
        self._made |= {name: plain(part) for part in _objects(body) if (name := _name_of(part))}
        for block in body.get("content", ()):
            if block["type"] == "thinking":
                self._signed[block["signature"]] = _prefix(request, len(request.history)), reply.text
        return reply, body

    def _altered(self, request):
        for part in _objects(request.history):
            made, returned = self._made.get(_name_of(part), {}), plain(part)
            for key in made.keys() & returned.keys():
                if made[key] != _without_defaults(returned[key], made[key]):
                    return f"`{key}` came back altered: {_difference(made[key], returned[key])}"
        return ""

    def _unbound(self, request):
        for index, message in enumerate(request.history):
            blocks = list(_objects(message))
            for signature in {block.get("signature") for block in blocks} & self._signed.keys():
                self.signatures_checked += 1
                prefix, text = self._signed[signature]
                if prefix != (now := _prefix(request, index)) and not _was_compacted(prefix, now):
                    return f"What came before signed thinking has changed: {_difference(prefix, now)}"
                returned = "".join(block["text"] for block in blocks if block.get("type") == "text")
                if not text.strip().startswith(returned.strip()):
                    return f"A reply came back altered: {_difference(text, returned)}"
        return ""


def _objects(node):
    if isinstance(node, dict):
        yield node
        node = [item for key, item in node.items() if key not in ("input", "args")]
    for item in node if isinstance(node, list) else ():
        yield from _objects(item)


def _name_of(part):
    return next(
        ((part.get("type"), key, part[key]) for key in _NAMES if isinstance(part.get(key), str)), None
    )


def plain(node, key=""):
    """Without what the provider overlooks: the free fields, and two ways to write the same."""
    if isinstance(node, dict):
        return {key: plain(item, key) for key, item in node.items() if key not in _FREE}
    if isinstance(node, list):
        return [plain(item) for item in node if not (isinstance(item, dict) and _is_marker(item))]
    if key == "arguments" and isinstance(node, str) and node.startswith("{"):
        return json.loads(node)
    return [{"type": "text", "text": node}] if key == "content" and isinstance(node, str) else node


def _without_defaults(returned, made):
    """Claude Code adds parameters to a call's input."""
    is_input = isinstance(made, dict) and isinstance(returned, dict)
    return {key: returned.get(key) for key in made} if is_input else returned


def _was_compacted(before, now):
    """A host that swaps the beginning for a summary gives up the thinking that it keeps."""
    return _SUMMARY_MARK in str(now[-1][:1]) and now[-1][:1] != before[-1][:1]


def _is_marker(block):
    return str(block.get("text")).startswith(_BILLING_MARKER)


def _prefix(request, length):
    """Tools that wait for a search are not part of it, and neither is earlier thinking."""
    tools = [tool for tool in request.body.get("tools", ()) if not tool.get("defer_loading")]
    messages = plain(request.history[:length])
    for message in messages:
        message["content"] = [block for block in message["content"] if block["type"] != "thinking"]
    return [plain(request.body.get("system")), plain(tools), messages]


def _difference(before, after):
    before, after = (json.dumps(side, sort_keys=True) for side in (before, after))
    start = max(len(commonprefix([before, after])) - 60, 0)
    return f"{before[start : start + 200]} is now {after[start : start + 200]}"
