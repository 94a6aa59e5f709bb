"""`ask` mode. Codex lets a hook draw no dialog, so the prompt is held back and the user types the answer."""

import json
import re
from dataclasses import dataclass, field

from pii.core.events import Handled, Hook
from pii.core.session import prompts
from pii.core.session.session import Session

_ANSWER = re.compile(r"\s*pii:\s*readable((?:[\s,]+\d{1,6})*)\s*", re.IGNORECASE)
_MASK_IT, _SEND_READABLE, _ = prompts.ASK_CHOICES


@dataclass(repr=False)
class _Held:
    prompt: str | None = None
    answers: dict[str, str] = field(default_factory=dict)
    """By the text of each question, in the order in which they were numbered."""


def ask_about(hook: Hook, session: Session, prompt: str) -> None:
    """Returns if there is nothing to ask, nobody to ask, or the prompt comes for the second time."""
    held = session.live.of(_Held)
    earlier, held.prompt = held.prompt, None
    if earlier == prompt:
        return prompts.take_answers(session, prompt, held.answers)
    questions = prompts.questions_about(session, prompt)
    if not questions or not has_a_user(hook):
        return None
    held.prompt, held.answers = prompt, {question.text: _MASK_IT for question in questions}
    listed = [f"  {number}. {category} {value}" for number, (value, category) in enumerate(questions, 1)]
    categories = " ".join(dict.fromkeys(question.category for question in questions))
    ways = [
        "Mask them: send the prompt again.",
        "Send some readable: type `pii: readable 1` with their numbers, then send the prompt again.",
        f"Stop asking and mask: type `pii: mask {categories}`.",
    ]
    raise Handled("\n".join(["pii: what should the model see of these?", *listed, *ways]))


def take_answer(session: Session, typed: str) -> str | None:
    """What to tell the user, if they typed an answer. With no numbers, it covers every value."""
    if not (answer := _ANSWER.fullmatch(typed)):
        return None
    held = session.live.of(_Held)
    if held.prompt is None:
        return "No prompt is waiting for an answer."
    numbers = range(1, len(held.answers) + 1)
    chosen = set(map(int, re.findall(r"\d+", answer[1]))) or set(numbers)
    if not chosen.issubset(numbers):
        return f"The values are numbered 1 to {len(numbers)}."
    for number, question in enumerate(held.answers, 1):
        held.answers[question] = _SEND_READABLE if number in chosen else _MASK_IT
    return f"{len(chosen)} of {len(numbers)} will be readable. Send the prompt again."


def has_a_user(hook: Hook) -> bool:
    """The transcript's first line names what started the conversation."""
    try:
        with open(hook.payload.get("transcript_path", ""), "rb") as transcript:
            return json.loads(transcript.readline())["payload"]["source"] in ("cli", "vscode")
    except (OSError, ValueError, LookupError, TypeError):
        return False
