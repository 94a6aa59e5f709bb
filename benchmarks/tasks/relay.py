"""Runs one task in a real host behind pii, and relays the provider's side through files in its folder."""

import json
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.tasks.catalogue import set_up
from benchmarks.tasks.play import put
from pii.adapters.registry import hosts
from pii.core.session.note import NOTE
from pii.installer.verify.provider import Provider
from pii.installer.verify.request import Request
from pii.installer.verify.sandbox import Sandbox
from pii.installer.verify.script import Reply, say
from tests.hosts.conftest import path_to_hosts

MOST_STEPS = 40
IDLE_SECONDS = 3600
_PATIENT = {"API_TIMEOUT_MS": str(2000 * IDLE_SECONDS), "CLAUDE_CODE_MAX_RETRIES": "15"}
_REFUSAL = re.compile(
    r"\[(restore|release|unknown-placeholder|unparsable|tamper|exfil|error|(?:git|sql)-\w+)\] "
)


def _texts(node: Any) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    for child in node if isinstance(node, list) else ():
        yield from _texts(child)
    for key in ("text", "content", "output") if isinstance(node, dict) else ():
        yield from _texts(node.get(key))


def _is_from_model(item: Any) -> bool:
    return item.get("role") == "assistant" or item.get("type", "").endswith("_call")


class Relay:
    def __init__(self, folder: Path, box: Sandbox) -> None:
        self._folder, self._box = folder, box
        self.views: dict[int, str] = {}
        self.actions: dict[int, list[str]] = {}

    def reply_to(self, request: Request) -> Reply:
        """The step is counted from the history, so a request that a host repeats gets the same reply."""
        own = [index for index, item in enumerate(request.history) if _is_from_model(item)]
        step, new = len(own), request.history[own[-1] + 1 :] if own else request.history
        texts = list(_texts([it for it in new if own or it.get("role") not in ("system", "developer")]))
        note = [NOTE] if not own and request.holds(NOTE) else []
        self.views[step] = "\n\n".join([*note, *texts])
        put(self._folder / f"view-{step}", self.views[step])
        action, *arguments = self.actions[step] = self._action(step)
        if action in ("say", "give-up"):
            return say(arguments[0].strip() or "Done.")
        reply: Reply = getattr(self._box, action)(*arguments)
        return reply

    def _action(self, step: int) -> list[str]:
        path, deadline = self._folder / f"act-{step}", time.monotonic() + IDLE_SECONDS
        while not path.exists():
            if step >= MOST_STEPS or time.monotonic() > deadline or (self._folder.parent / "stop").exists():
                return ["give-up", "The player did not finish."]
            time.sleep(0.3)
        return list(json.loads(path.read_text(encoding="utf-8")))

    def transcript(self) -> str:
        steps = (
            f"======== To the model\n{view}\n\n======== {' | '.join(self.actions.get(step, ()))}\n\n"
            for step, view in self.views.items()
        )
        return "".join(steps)


def _leaked(planted: set[str], provider: Provider, relay: Relay) -> list[str]:
    """Not a name that the host's instructions use as a word, or that the player made up too."""
    first = provider.turns[0]
    instructions = [first.body.get(key) for key in ("system", "instructions", "tools")]
    instructions += [it for it in first.history if it.get("role") != "user"]
    chance = json.dumps([instructions, NOTE, relay.actions], ensure_ascii=False)
    sent = "\n".join(request.text for request in provider.requests)

    def stands_in(value: str, text: str) -> bool:
        return value in text and bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text))

    is_seen = "\n".join(relay.views.values())
    return sorted(
        it
        for it in planted
        if stands_in(it, sent)
        and (not stands_in(it, chance) or (not it.isalpha() and stands_in(it, is_seen)))
    )


def run_task(folder: Path, host: str, seed: int) -> dict[str, Any]:
    variables = {"PATH": path_to_hosts()}
    with (
        Provider() as provider,
        Sandbox(hosts()[host], provider, user="mhalvorsen", variables=variables) as box,
    ):
        box.environment |= _PATIENT
        box.install()
        project, task = set_up(int(folder.name), box.project, seed)
        relay = Relay(folder, box)
        finished = box.run(
            task.prompt, *[relay.reply_to] * 10 * MOST_STEPS, timeout=MOST_STEPS * IDLE_SECONDS
        )
        put(
            folder / "transcript.txt",
            f"{relay.transcript()}======== On screen\n{finished.stdout}{finished.stderr}",
        )
        actions = list(relay.actions.values())
        claims_done = actions[-1][0] == "say" and finished.returncode == 0
        wrong = "silently wrong" if claims_done else "failed"
        return {
            "verdict": "right" if claims_done and task.is_done(finished.stdout) else wrong,
            "steps": len(actions) - 1,
            "describes": sum(it[0] == "shell" and "pii describe" in it[1] for it in actions),
            "refusals": [rule for view in relay.views.values() for rule in set(_REFUSAL.findall(view))],
            "leaked": _leaked(project.planted, provider, relay),
        }


def main(folder: Path) -> None:
    result: dict[str, Any] = {"verdict": "runner failed"}
    try:
        result = run_task(folder, **json.loads((folder.parent / "run.json").read_text()))
    finally:
        put(folder / "result.json", json.dumps(result, ensure_ascii=False))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
