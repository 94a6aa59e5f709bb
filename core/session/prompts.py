"""What happens to a prompt that the user typed, before the host sends it."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from pii.core.errors import PiiError
from pii.core.mask.masker import Block
from pii.core.policy import CATEGORIES
from pii.core.policy.source import set_modes
from pii.core.session.commands import run_command
from pii.core.session.lists import as_listed
from pii.core.session.preview import would_mask
from pii.core.session.session import Session
from pii.core.spans import Span

ASK_CHOICES = ("Mask it", "Send it readable", "Stop asking and mask")
_PAUSED_NOTICE = "pii 🔓 paused: this prompt is sent unmasked."
_LINE_WIDTH, _LONG_PROMPT = 50, 20_000

_COMMAND = re.compile(r"\s*(?:pii:|/pii\b)(.*)", re.IGNORECASE | re.DOTALL)
_AS_IT_IS = re.compile(r"\s*pii!", re.IGNORECASE)


class Question(NamedTuple):
    value: str
    category: str

    @property
    def text(self) -> str:
        return f"pii: your prompt holds the {self.category} {self.value}. What should the model see?"


class Admission(NamedTuple):
    answer: str | None = None
    """The answer, if the prompt was a command. Such a prompt must not be sent."""
    notice: str = ""


def goes_as_it_is(prompt: str) -> bool:
    return bool(_AS_IT_IS.match(prompt))


def speaks_to_pii(prompt: str) -> bool:
    """Whether it is a prompt that only the user may send."""
    return bool(_COMMAND.fullmatch(prompt)) or goes_as_it_is(prompt)


def admit(session: Session, prompt: str, confirm: Callable[[], None] = lambda: None) -> Admission:
    """Raises, with the reason, if the prompt could not be masked now.

    `confirm` raises if the host is not protected.
    """
    if command := _COMMAND.fullmatch(prompt):
        return Admission(run_command(session, command[1]).as_typed())
    with session.live.noting_refusal():
        confirm()
    session.audit.note_prompt(prompt)
    # A host's plugin and its hook may both admit one prompt.
    if goes_as_it_is(prompt) and session.recall(Block(prompt)) != prompt:
        session.masking.send_as_it_is(prompt)
        session.audit.sent_as_typed(prompt)
    elif not (session.paused or goes_as_it_is(prompt)):
        session.masking.learn_from(prompt)
    return Admission(notice=_PAUSED_NOTICE if session.paused else "")


def masked_line(session: Session, prompt: str) -> str:
    """Names what the model will not see of an admitted prompt. It holds real values: for the screen alone."""
    if session.paused or goes_as_it_is(prompt):
        return ""
    values = {prompt[span.start : span.end]: span.category for span in _to_be_masked(session, prompt)}
    shown: list[str] = []
    for value, category in values.items():
        if len(", ".join([*shown, word := as_listed(value, category)])) > _LINE_WIDTH:
            break
        shown.append(word)
    more = f" and {len(values) - len(shown):,} more" if len(values) > len(shown) else ""
    return f"masked {', '.join(shown)}{more}" if values else ""


def _to_be_masked(session: Session, prompt: str) -> list[Span]:
    block, policy = Block(prompt), session.policy
    # The user may have chosen to send some values readable.
    if settled := session.history.frozen([block], "", policy):
        return [swap.span for swap in settled[block].swaps or ()]
    # The request reuses what the detectors find. It searches the vault again, which is slow for a table.
    if len(prompt) > _LONG_PROMPT:
        return session.masker.outside_placeholders(prompt, *session.storage.finder.detected([prompt], policy))
    return session.masker.find([block], policy, store=False)[0]


def refuse_findings(session: Session, prompt: str) -> None:
    """For a hook that can stop a prompt, but not rewrite it."""
    if (masked := session.masking.once_and_for_all(prompt)) != prompt:
        raise PiiError(
            "The prompt holds protected values, and without the gateway it cannot be masked on its way.",
            f"Start it with `pii!` to send it as it is, or send this, which works as well:\n\n{masked}",
        )


def questions_about(session: Session, prompt: str) -> list[Question]:
    """One for each value whose category is in `ask` mode. A value that nobody answers about is masked."""
    asked = {category for category in CATEGORIES if session.policy.mode(category) == "ask"}
    if not asked or session.paused or goes_as_it_is(prompt):
        return []
    found = (Question(prompt[span.start : span.end], span.category) for span in would_mask(session, prompt))
    return [question for question in dict.fromkeys(found) if question.category in asked]


def take_answers(session: Session, prompt: str, answers: Mapping[str, str]) -> None:
    """`answers` gives one of `ASK_CHOICES` for each question's text."""
    _, send_readable, stop_asking = ASK_CHOICES
    chosen = {question: answers.get(question.text) for question in questions_about(session, prompt)}
    session.masking.all_but(
        prompt, [question.value for question in chosen if chosen[question] == send_readable]
    )
    if settled := [question.category for question in chosen if chosen[question] == stop_asking]:
        session.policies.apply(set_modes(settled, "mask"))
