"""Tells where a request's text came from. A request does not say, but the hooks have seen it."""

import json
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pii.core.calls import ToolCall, ToolKind
from pii.core.mask.masker import Block, Swap
from pii.core.placeholders import PLACEHOLDER
from pii.core.restore.arguments import strings
from pii.core.store.journal import Kind, Source, Step

LONGEST_TEXT = 4000
_SOURCES: Mapping[ToolKind, Source] = {
    ToolKind.READ: "file",
    ToolKind.WRITE: "file",
    ToolKind.SHELL: "command",
    ToolKind.POWERSHELL: "command",
}


@dataclass(repr=False)
class Sources:
    """A conversation's latest prompts, calls and reasons for refusing one."""

    prompts: deque[str] = field(default_factory=lambda: deque(maxlen=8))
    calls: deque[tuple[set[int], Step]] = field(default_factory=lambda: deque(maxlen=64))
    refusals: deque[str] = field(default_factory=lambda: deque(maxlen=8))

    def add_call(self, call: ToolCall, restored: Mapping[str, Any], project: Path) -> None:
        keys = {hash("\n".join(strings(form)).strip()) for form in (call.arguments, restored)}
        step = step_of("sent", call)
        if step.source == "file" and project in Path(str(restored.get(call.subject))).parents:
            step = step._replace(text=str(Path(*Path(step.text).parts[len(project.parts) :])))
        self.calls.append((keys, step))

    def unwrapped(self, block: Block, swaps: list[Swap]) -> tuple[Block, list[Swap]]:
        """The prompt alone, if all the block's values lie in one, as when a host adds its own words."""
        for prompt in list(self.prompts) if swaps else ():
            if 0 <= (at := block.text.find(prompt)) <= swaps[0].start and swaps[-1].end <= at + len(prompt):
                return Block(prompt), [it._replace(start=it.start - at, end=it.end - at) for it in swaps]
        return block, swaps

    def without_prompts(self, block: Block, swaps: list[Swap]) -> tuple[Block, list[Swap]]:
        """A quoted prompt can be masked more than the one that the model worked on, which alone counts."""
        for prompt in list(self.prompts):
            if (at := block.text.find(prompt)) >= 0:
                swaps = [swap for swap in swaps if not at <= swap.start < at + len(prompt)]
        return block, swaps

    def of_text(self, text: str) -> Step:
        return Step("sent", "prompt", text) if text in self.prompts else Step("sent")

    def of_result(self, call: str) -> Step:
        calls, key = list(self.calls), hash(call.strip())
        if same := [step for keys, step in calls if key in keys]:
            return same[-1]
        # A host may show its hooks another form of the call, or each of a script's commands.
        commands = dict.fromkeys(step.text for _, step in calls if step.source == "command")
        held = [it for it in commands if f"\n{it}\n" in f"{call}\n" or json.dumps(it) in call]
        return Step("sent", "command", "\n".join(held)) if held else Step("sent", "tool", call.strip())

    def is_from_pii(self, result: str) -> bool:
        """A refusal, or a result that a hook has masked already."""
        return bool(PLACEHOLDER.search(result)) or any(it in result for it in list(self.refusals))


def step_of(kind: Kind, call: ToolCall) -> Step:
    source, subject = _SOURCES.get(call.kind), call.arguments.get(call.subject)
    if source and isinstance(subject, str):
        return Step(kind, source, subject[:LONGEST_TEXT], call.name)
    return Step(kind, "tool", json.dumps(call.arguments, ensure_ascii=False)[:LONGEST_TEXT], call.name)
