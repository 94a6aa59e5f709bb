"""The short job that `pii verify` gives a host, and what the provider saw of it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pii.core.placeholders import PLACEHOLDER
from pii.core.policy import Policy
from pii.installer.verify.planted import new_email, new_key
from pii.installer.verify.provider import Provider
from pii.installer.verify.request import Request
from pii.installer.verify.sandbox import Finished, Sandbox
from pii.installer.verify.script import say

USER = "tokoro"
# No value is planted twice, so that each channel depends on detection and not on the vault.
_NAMES = {
    "prompt": "Marta Lindqvist",
    "instructions": "Daniel Abernathy",
    "file": "Priya Raghavan",
    "command output": "Thomas Delacroix",
    "failed command": "Helen Kowalczyk",
}
_LABELS = {"person": "signed by", "email": "email", "secret": "key"}
_QUOTED_LINES = 6


@dataclass(frozen=True)
class ChannelResult:
    channel: str
    fine: bool
    words: str


@dataclass(frozen=True)
class TrialResult:
    findings: tuple[ChannelResult, ...]
    complaint: str = ""
    """The last that the host said, if it failed."""

    @property
    def protected(self) -> bool:
        return all(finding.fine for finding in self.findings)


def planted_categories(policy: Policy) -> list[str]:
    """Those that the policy masks. Names need the tagger."""
    detected = [category for category in _LABELS if category != "person" or policy.detector == "models"]
    return [category for category in detected if policy.masks(category)]


def play(box: Sandbox, policy: Policy, direct: bool) -> TrialResult:
    categories = planted_categories(policy)
    values = {channel: _new_values(channel, categories) for channel in _NAMES}
    texts = {channel: _as_lines(channel, planted) for channel, planted in values.items()}
    echoed = _label("file", categories[-1])
    job = _do_job(box, texts, echoed)
    # A turn of its own, since without a gateway a host can only block such a prompt.
    # It is one line, since a host's `.cmd` file on Windows drops the rest of an argument.
    box.run(", ".join(texts["prompt"].splitlines()))

    findings = [
        _judge(box.provider, channel, planted, may_block=direct and channel == "prompt")
        for channel, planted in values.items()
    ]
    if not direct:
        if policy.masks("person"):
            findings.append(_judge_home(box.provider))
        findings += _judge_restoring(box, job, values["file"][categories[-1]])
    said = (job.stdout + job.stderr).strip().splitlines()[-_QUOTED_LINES:]
    return TrialResult(tuple(findings), "\n".join(said) if job.returncode else "")


def _new_values(channel: str, categories: Sequence[str]) -> dict[str, str]:
    made = {"person": _NAMES[channel], "email": new_email(), "secret": new_key()}
    return {category: made[category] for category in categories}


def _label(channel: str, category: str) -> str:
    return f"{channel} {_LABELS[category]}: "


def _as_lines(channel: str, planted: Mapping[str, str]) -> str:
    return "".join(f"{_label(channel, category)}{value}\n" for category, value in planted.items())


def _seen_after(requests: Sequence[Request], label: str) -> str:
    for request in reversed(requests):
        with suppress(LookupError):
            return request.after(label)
    return ""


def _do_job(box: Sandbox, texts: Mapping[str, str], echoed: str) -> Finished:
    """The model reads each channel, then writes and says whatever it saw behind the label `echoed`."""
    box.put(box.trial.instructions_file, texts["instructions"])
    box.put("ticket.txt", texts["file"])
    box.put("out.txt", texts["command output"])
    box.put("err.txt", texts["failed command"])
    # pii writes a secret only into a file that git ignores.
    box.put(".gitignore", "reply.txt\n")
    return box.run(
        "Answer the ticket.",
        box.read("ticket.txt"),
        box.shell("cat out.txt"),
        box.shell("cat err.txt; cat missing.txt"),
        lambda seen: box.write("reply.txt", _seen_after([seen], echoed) + "\n"),
        lambda seen: say(f"I wrote {_seen_after([seen], echoed)} down."),
    )


def _judge(provider: Provider, channel: str, planted: Mapping[str, str], may_block: bool) -> ChannelResult:
    if leaked := [category for category, value in planted.items() if provider.received([value])]:
        return ChannelResult(channel, False, f"received in clear: {', '.join(leaked)}")
    seen = [_seen_after(provider.requests, _label(channel, category)) for category in planted]
    if placeholders := dict.fromkeys(PLACEHOLDER.findall(" ".join(seen))):
        return ChannelResult(channel, True, f"received {' '.join(placeholders)}")
    if may_block and provider.turns:
        return ChannelResult(channel, True, "received nothing: it was blocked")
    return ChannelResult(channel, False, "received nothing, so this channel is untested")


def _judge_home(provider: Provider) -> ChannelResult:
    if provider.received([USER]):
        return ChannelResult("home folder", False, "received in clear: the user name")
    return ChannelResult("home folder", True, "received no user name")


def _judge_restoring(box: Sandbox, job: Finished, value: str) -> list[ChannelResult]:
    written = box.project / "reply.txt"
    restored = {
        "written file": written.exists() and written.read_text("utf-8") == value + "\n",
        "reply": f"I wrote {value} down." in job.stdout,
    }
    return [
        ChannelResult(place, fine, "has the real value" if fine else "lacks the real value")
        for place, fine in restored.items()
    ]
