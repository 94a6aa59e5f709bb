"""Notes what happened: counts in the decision log, and the story of each conversation in the journal."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from pii.core.calls import Decision, ToolCall
from pii.core.mask.masker import Block, Swap, swapped
from pii.core.placeholders import Entry, one_for_each
from pii.core.session.sources import LONGEST_TEXT, Sources, step_of
from pii.core.store.journal import Kind, Step, Thread, Value
from pii.core.store.log import Action, Event
from pii.core.store.stores import Stores

_LINES, _MARGIN = 100, 70
# A text that goes out both masked and in a pause is recorded once for each.
_IN_PAUSE = "in a pause: "


@dataclass(repr=False)
class Audit:
    stores: Stores
    host: str
    conversation: str
    project: Path
    sources: Sources
    is_on: bool

    @property
    def thread(self) -> Thread:
        """The command line has one for each day and project."""
        name = self.stores.cipher.digest(self.host, self.conversation or f"{date.today()} {self.project}")
        return Thread(name.hex(), self.host, str(self.project))

    def note_prompt(self, prompt: str) -> None:
        self.sources.prompts.append(prompt.strip())

    def note_call(self, call: ToolCall, restored: Mapping[str, Any]) -> None:
        self.sources.add_call(call, restored, self.project)

    def masked(
        self, swaps: Mapping[Block, list[Swap]], calls: Mapping[Block, str], is_retold: bool = False
    ) -> None:
        """Each text counts once in a conversation, also if a change of policy has it masked again."""
        narrowed = self.sources.without_prompts if is_retold else self.sources.unwrapped
        swaps = dict(
            (block, found) if calls.get(block) else narrowed(block, found) for block, found in swaps.items()
        )
        for step, blocks in self._unrecorded(swaps, calls).items():
            found = {block.text: swaps[block] for block in blocks}
            values = _values(found)
            if isinstance(step, int):
                self._count_values("mask", values)
                self.stores.journal.complete(self.thread.name, step, values)
            elif step.source == "context":
                self._add_once(step if self.conversation else Step("sent", "filter"), values, found)
            elif values or step.source == "prompt" or not any(map(self.sources.is_from_pii, found)):
                text = swapped(*next(iter(found.items()))).strip() if step.source == "prompt" else step.text
                self._count_values("mask", values)
                self._add(step._replace(text=text), values, found)

    def masked_picture(self, swaps: Sequence[Swap]) -> None:
        counts = Counter(swap[2:5] for swap in swaps)
        self._add_once(Step("sent", "picture"), [Value(*found, times) for found, times in counts.items()])

    def sent_in_pause(self, blocks: Iterable[Block], calls: Mapping[Block, str]) -> None:
        """Nothing is searched for values until the pause has ended."""
        for step, some in self._unrecorded({block: [] for block in blocks}, calls, _IN_PAUSE).items():
            if not isinstance(step, int):
                self._add(_in_pause(step), texts=[_IN_PAUSE + it.text.strip() for it in some])

    def found_after_pause(self, swaps: Mapping[Block, list[Swap]], calls: Mapping[Block, str]) -> None:
        """These values went out as they are, and stay so in the history."""
        for step, blocks in self._unrecorded(swaps, calls, _IN_PAUSE).items():
            values = _values({block.text: swaps[block] for block in blocks})
            self._count_values("release", [it._replace(rule="pause") for it in values])
            if isinstance(step, int):
                self.stores.journal.complete(self.thread.name, step, values)
            elif values:
                self._add(_in_pause(step), values)

    def sent_as_typed(self, prompt: str) -> None:
        if not self._seen([prompt]):
            self._count([Event("release", rule="typed-prompt")])
            self._add(Step("unmasked", "prompt", prompt, rules=("typed-prompt",)), texts=[prompt])

    def paused(self, minutes: int) -> None:
        """For 0 minutes, the pause has ended."""
        self._add(Step("paused", text=f"{minutes} minutes") if minutes else Step("resumed"))

    def asked(self, decision: Decision) -> None:
        """A host's own dialog tells no one of a no, so the question is all that is known of one."""
        key = f"asked {decision.written and decision.written.arguments}"
        if not self._seen([key]):
            self._add_call("asked", decision, texts=[key])

    def refused(self, decision: Decision, why: str = "") -> None:
        self.sources.refusals.extend(filter(None, [decision.reason.rstrip(".")]))  # A host may trim it.
        self._count_call("refuse", decision)
        self._add_call("refused", decision, why)

    def ran(self, decision: Decision) -> None:
        local = set(decision.restored).difference(decision.released)
        self.restored(local, "own-code" if decision.runs_own_code else "local")
        if decision.released or decision.action == "ask":
            self._count_call("release", decision)
            self._add_call("released", decision)
        elif decision.rules:
            self._count(Event("warn", rule=rule) for rule in decision.rules)
            self._add_call("warned", decision)

    def restored(self, entries: Iterable[Entry], where: str) -> None:
        counts = Counter(entry.category for entry in entries)
        self._count(Event("restore", category, where, times) for category, times in counts.items())

    def _count(self, events: Iterable[Event]) -> None:
        if self.is_on and (rows := list(events)):
            self.stores.log.append(self.host, rows)

    def _unrecorded(
        self, swaps: Mapping[Block, list[Swap]], calls: Mapping[Block, str], prefix: str = ""
    ) -> dict[Step | int, list[Block]]:
        """The blocks by their source, or by the number of the step that awaits their values."""
        of_result, wanted = cache(self.sources.of_result), {}
        for block, found in swaps.items() if self.is_on else ():
            text, call = block.text.strip(), calls.get(block)
            step = of_result(call) if call else self.sources.of_text(text)
            if found or (step.source != "context" and prefix + text not in wanted):
                wanted[prefix + text] = step, block
        seen, groups = self._seen(wanted), defaultdict(list)
        for text, (step, block) in wanted.items():
            if group := seen.get(text, step):
                groups[group].append(block)
        return groups

    def _seen(self, texts: Iterable[str]) -> dict[str, int]:
        return self.stores.journal.seen(self.thread.name, texts) if self.conversation else {}

    def _count_values(self, action: Action, values: Iterable[Value]) -> None:
        counts: Counter[tuple[str, str]] = Counter()
        for value in values:
            counts[value.category, value.rule] += value.times
        self._count(Event(action, *found, times) for found, times in counts.items())

    def _count_call(self, action: Action, decision: Decision) -> None:
        counts = Counter(entry.category for entry in one_for_each(decision.released)) or {"": 1}
        self._count(Event(action, name, ",".join(decision.rules), times) for name, times in counts.items())

    def _add_call(self, kind: Kind, decision: Decision, why: str = "", texts: Iterable[str] = ()) -> None:
        step = step_of(kind, decision.written) if decision.written else Step(kind, "tool")
        reason = f"{why} {decision.reason}".strip()
        values = list(dict.fromkeys(Value(it.placeholder, it.category, "") for it in decision.released))
        step = step._replace(rules=decision.rules, reason=reason, destination=decision.destination)
        self._add(step, values, texts)

    def _add_once(self, step: Step, values: Sequence[Value], texts: Iterable[str] = ()) -> None:
        """For what is known only by its values. Hosts word their context anew on every turn."""
        key = " ".join([step.source, *(value.masked + value.category for value in values)])
        if not self._seen([key]):
            self._count_values("mask", values)
            self._add(step, values, [key, *texts])

    def _add(self, step: Step, values: Sequence[Value] = (), texts: Iterable[str] = ()) -> None:
        if self.is_on:
            step = step._replace(text=step.text[:LONGEST_TEXT], time=time.time())
            self.stores.journal.add(self.thread, step, values, texts if self.conversation else ())


def _in_pause(step: Step) -> Step:
    return step._replace(kind="unmasked", rules=("pause",))


def _values(swaps: Mapping[str, list[Swap]]) -> list[Value]:
    """Each value once, in the order of their first places. The first few come with their lines."""
    found = [((it.sent_for(text), it.category), it.rule) for text, some in swaps.items() for it in some]
    counts, first_rules = Counter(value for value, _ in found), dict(reversed(found))
    lines: dict[str, str] = {}
    for text, some in islice((each for each in swaps.items() if each[1]), _LINES):
        masked = swapped(text[: some[_LINES].start] if some[_LINES:] else text, some[:_LINES])
        for name in (swap.sent_for(text) for swap in some[:_LINES]):
            lines.setdefault(name, _line_around(masked, name))
    return [Value(*it, first_rules[it], times, lines.get(it[0], "")) for it, times in counts.items()]


def _line_around(text: str, name: str) -> str:
    at = text.find(name)
    before, after = text[max(at - _MARGIN, 0) : at], text[at + len(name) : at + len(name) + _MARGIN]
    return (before.rpartition("\n")[2] + name + after.partition("\n")[0]).strip()
