"""Notes what happened: counts in the decision log, and the story of each conversation in the journal."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from pii.core.calls import Decision, ToolCall
from pii.core.detect.text.borders import stands_alone
from pii.core.mask.masker import Block, Swap, swapped
from pii.core.placeholders import PLACEHOLDER, Entry
from pii.core.policy import CATEGORIES
from pii.core.restore.text import substituted
from pii.core.session.sources import LONGEST_TEXT, Sources, step_of
from pii.core.spans import replaced
from pii.core.store.journal import Kind, Step, Thread, Value
from pii.core.store.log import Action, Event
from pii.core.store.log_queries import categories_of
from pii.core.store.stores import Stores

_LINES, _MARGIN, _DISTINCTIVE = 100, 70, 8
_IN_WORDS = {
    "prompt": "your prompt",
    "picture": "a picture",
    "context": "the host's instructions",
    "filter": "pii mask",
    "command": "$ {text}",
    "file": "{text}",
    "tool": "{tool} {text}",
}


class Masked(NamedTuple):
    masked: str
    value: str
    category: str
    rule: str
    source: str
    time: float

    def __repr__(self) -> str:
        return f"<{self.masked}>"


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

    def masked(self, swaps: Mapping[Block, list[Swap]], calls: Mapping[Block, str]) -> None:
        """Each text counts once in a conversation, also if a change of policy has it masked again."""
        swaps = dict(
            (block, found) if calls.get(block) else self.sources.unwrapped(block, found)
            for block, found in swaps.items()
        )
        for step, blocks in self._unrecorded(swaps, calls).items():
            found = {block.text: swaps[block] for block in blocks}
            values = _values(found)
            if isinstance(step, int):
                self._count_masks(values)
                self.stores.journal.complete(self.thread.name, step, values)
            elif step.source == "context":
                self._add_once(step if self.conversation else Step("sent", "filter"), values, found)
            elif values or step.source == "prompt" or not any(map(self.sources.is_from_pii, found)):
                text = swapped(*next(iter(found.items()))).strip() if step.source == "prompt" else step.text
                self._count_masks(values)
                self._add(step._replace(text=text), values, found)

    def masked_picture(self, swaps: Sequence[Swap]) -> None:
        counts = Counter(swap[2:5] for swap in swaps)
        self._add_once(Step("sent", "picture"), [Value(*found, times) for found, times in counts.items()])

    def sent_in_pause(self, blocks: Iterable[Block], calls: Mapping[Block, str]) -> None:
        """Nothing is searched for values now. They are filled in when the history is masked again."""
        for step, some in self._unrecorded({block: [] for block in blocks}, calls).items():
            if not isinstance(step, int):
                self._add(step._replace(kind="unmasked", rules=("pause",)), texts=[it.text for it in some])

    def sent_as_typed(self, prompt: str) -> None:
        if not self._seen([prompt]):
            self.count([Event("release", rule="typed-prompt")])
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
        local = Counter(entry.category for entry in set(decision.restored).difference(decision.released))
        where = "own-code" if decision.runs_own_code else "local"
        self.count(Event("restore", category, where, times) for category, times in local.items())
        if decision.released or decision.action == "ask":
            self._count_call("release", decision)
            self._add_call("released", decision)
        elif decision.rules:
            self.count(Event("warn", rule=rule) for rule in decision.rules)
            self._add_call("warned", decision)

    def count(self, events: Iterable[Event]) -> None:
        if self.is_on and (rows := list(events)):
            self.stores.log.append(self.host, rows)

    def masked_values(self, limit: int, everywhere: bool) -> list[Masked]:
        found: dict[str, Masked] = {}
        for stored in self.stores.journal.steps("" if everywhere else self.thread.name):
            step = stored.step
            new = (it for it in stored.values if step.kind == "sent" and it.masked not in found)
            values = list(islice(new, limit - len(found)))
            entries = self.stores.vault.lookup_all(PLACEHOLDER.findall(" ".join(it.masked for it in values)))
            source = " ".join(_IN_WORDS[step.source].format(tool=step.tool, text=step.text[:200]).split())
            for masked, category, rule, *_ in values:
                names = PLACEHOLDER.findall(masked)
                if all(name in entries for name in names):
                    value = substituted(masked, {name: entries[name] for name in names}, "decoded")
                    found.setdefault(masked, Masked(masked, value, category, rule, source, step.time))
            if len(found) >= limit:
                break
        return list(found.values())

    def categories_of(self, placeholder: str) -> set[str]:
        """All that its value was ever masked as. The placeholder only tells the first."""
        steps = (it for it in self.stores.journal.steps() if placeholder in it.values_json)
        found = {value.category for it in steps for value in it.values if placeholder in value.masked}
        return found | set(categories_of(self.stores.log, placeholder))

    def forget(self, entries: Collection[Entry], names: Collection[str]) -> None:
        """Also out of the texts, where a value stands if it was missed or went out unmasked."""
        gone = {entry.placeholder for entry in entries}
        forms = {form for entry in entries for form in (entry.exact, entry.decoded)}
        forms |= set(names).difference(CATEGORIES, [""])
        search = AhoCorasick(
            [it.encode(errors="replace").decode() for it in forms], MatchKind.LeftmostLongest
        )

        def without_values(text: str) -> str:
            found = (match[1:] for match in search.find_matches_as_indexes(text))
            # A short one can be a part of any word.
            whole = (at for at in found if at[1] - at[0] >= _DISTINCTIVE or stands_alone(text, *at))
            return replaced(text, ((*at, "[erased]") for at in whole))

        self.stores.journal.rewrite(
            without_values, lambda it: gone.isdisjoint(PLACEHOLDER.findall(it.masked))
        )

    def _unrecorded(
        self, swaps: Mapping[Block, list[Swap]], calls: Mapping[Block, str]
    ) -> dict[Step | int, list[Block]]:
        """The blocks by their source, or by the number of the step that awaits their values."""
        of_result, wanted = cache(self.sources.of_result), {}
        for block, found in swaps.items() if self.is_on else ():
            text, call = block.text.strip(), calls.get(block)
            step = of_result(call) if call else self.sources.of_text(text)
            if found or (step.source != "context" and text not in wanted):
                wanted[text] = step, block
        seen, groups = self._seen(wanted), defaultdict(list)
        for text, (step, block) in wanted.items():
            if group := seen.get(text, step):
                groups[group].append(block)
        return groups

    def _seen(self, texts: Iterable[str]) -> dict[str, int]:
        return self.stores.journal.seen(self.thread.name, texts) if self.conversation else {}

    def _count_masks(self, values: Iterable[Value]) -> None:
        counts: Counter[tuple[str, str]] = Counter()
        for value in values:
            counts[value.category, value.rule] += value.times
        self.count(Event("mask", *found, times) for found, times in counts.items())

    def _count_call(self, action: Action, decision: Decision) -> None:
        counts = Counter(entry.category for entry in decision.released) or {"": 1}
        self.count(Event(action, name, ",".join(decision.rules), times) for name, times in counts.items())

    def _add_call(self, kind: Kind, decision: Decision, why: str = "", texts: Iterable[str] = ()) -> None:
        step = step_of(kind, decision.written) if decision.written else Step(kind, "tool")
        reason = f"{why} {decision.reason}".strip()
        values = [Value(entry.placeholder, entry.category, "") for entry in decision.released]
        step = step._replace(rules=decision.rules, reason=reason, destination=decision.destination)
        self._add(step, values, texts)

    def _add_once(self, step: Step, values: Sequence[Value], texts: Iterable[str] = ()) -> None:
        """For what is known only by its values. Hosts word their context anew on every turn."""
        key = " ".join([step.source, *(value.masked + value.category for value in values)])
        if not self._seen([key]):
            self._count_masks(values)
            self._add(step, values, [key, *texts])

    def _add(self, step: Step, values: Sequence[Value] = (), texts: Iterable[str] = ()) -> None:
        if self.is_on:
            step = step._replace(text=step.text[:LONGEST_TEXT], time=time.time())
            self.stores.journal.add(self.thread, step, values, texts if self.conversation else ())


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
