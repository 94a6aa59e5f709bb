"""Codex's hooks and requests. The gateway masks, and restores text; the hooks restore and guard calls."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pii.adapters.codex import (
    HOST,
    asking,
    gateway_calls,
    no_gateway,
    proxy,
    requests,
    residency,
    route,
    turns,
)
from pii.adapters.codex.hook_state import codex_home, tool_hook_is_off
from pii.adapters.codex.network import CodexNetworking
from pii.adapters.codex.own_requests import Clearance, OwnRequests
from pii.adapters.codex.tool_calls import before_tool
from pii.adapters.shared import hook_protocol
from pii.core.errors import PiiError
from pii.core.events import Exchange, Handled, Hook, Output, ProviderRequest, send_as_usual
from pii.core.session import prompts
from pii.core.session.session import Session
from pii.core.session.sessions import Sessions
from pii.core.session.state import state_of

# Codex keeps `/` for its own commands.
_SLASH_COMMAND = re.compile(r"(?<!\S)/pii (?=resume|trust)")
_BYPASSED = (
    "pii ⚠ This turn did not pass through the gateway, so your prompt and instructions went out unmasked. "
    "Restart Codex, or run `pii doctor` to find the setting that overrides the base URL. "
    "If it cannot be changed, run `pii install --no-gateway`."
)


@dataclass
class _LastState:
    line: str = ""


class CodexEvents:
    networking = CodexNetworking()

    def on_hook(self, hook: Hook, sessions: Sessions) -> Output:
        hook_protocol.check_types(hook)
        session_id, cwd = hook.payload["session_id"], hook.payload["cwd"]
        # A tool hook's folder is the model's choice, so the project's policy comes from the last prompt's.
        by_user = hook.event in ("SessionStart", "UserPromptSubmit") and "agent_id" not in hook.payload
        session = sessions.session(HOST.name, session_id, cwd if by_user else None, home_readable=hook.direct)
        if not by_user:
            _assume_folder(session, cwd)
        self.networking.check_in(hook, session)
        handler = _HANDLERS.get(hook.event)
        return handler(hook, session) if handler else None

    def on_request(self, request: ProviderRequest, sessions: Sessions) -> Exchange:
        purpose = requests.purpose_of(request)
        session = sessions.session(HOST.name, purpose.session_id, home_readable=False)
        _assume_folder(session, requests.working_folder(request))
        if purpose.retells and session.cwd is None:
            _assume_folder(
                session, turns.quoted_folder(session, "\n".join(requests.user_texts(request.body)))
            )
        if purpose.is_turn and not turns.hooks_run(session, purpose):
            raise turns.HooksAreOff
        turns.note(session, turns.GATEWAY, purpose.turn_id)
        cleared = (
            session.live.of(OwnRequests).take(request.body)
            if requests.is_from_a_tool(request)
            else Clearance()
        )
        return Exchange(
            session,
            shows_text=purpose.is_for_the_screen,
            shows_words=not purpose.subagent_kind and turns.hooks_run(session, purpose),
            released=cleared.released,
            verbatim=cleared.verbatim,
            retells=purpose.retells,
            settle=lambda _, name, arguments: gateway_calls.settle(session, purpose, name, arguments),
            default_url=requests.default_url(request),
            send=partial(residency.send, turns.home_of(session))
            if requests.has_workspace(request)
            else send_as_usual,
        )


def _assume_folder(session: Session, folder: str | None) -> None:
    if folder and session.cwd is None:
        session.update(lambda now: now._replace(cwd=Path(folder)))


def _at_start(hook: Hook, session: Session) -> Output:
    turns.check_in(session, hook)
    return hook_protocol.answer(hook, additionalContext=no_gateway.INTRODUCTION) if hook.direct else None


def _before_prompt(hook: Hook, session: Session) -> Output:
    prompt = hook.payload["prompt"]
    if "agent_id" in hook.payload:
        # A model wrote it, so it is no command, and `pii!` means nothing in it.
        turns.note(session, turns.HOOKS, hook.payload.get("turn_id", ""))
        return None
    if (answer := asking.take_answer(session, prompt)) is not None:
        raise Handled(answer)
    answer, notice = prompts.admit(session, prompt, lambda: _confirm_protection(hook))
    if answer is not None:
        raise Handled(_as_typed(answer))
    asking.ask_about(hook, session, prompt)
    if hook.direct:
        prompts.refuse_findings(session, prompt)
    turns.check_in(session, hook)
    turns.note_prompt(session, prompt, hook.payload["cwd"])
    session.live.of(OwnRequests).forget()
    line = prompts.masked_line(session, prompt) if asking.has_a_user(hook) else ""
    lines = [
        f"{notice} Type `pii: resume` to end that." if session.paused else notice,
        "pii 🔓 This one prompt is sent as it is." * (prompts.goes_as_it_is(prompt) and not session.paused),
        line and f"pii {line}",
    ]
    return {"systemMessage": "\n".join(filter(None, lines))} if any(lines) else None


def _confirm_protection(hook: Hook) -> None:
    if not hook.direct:
        hook.gateway()
        proxy.require_exemption(codex_home(hook), hook.environment)
        route.require_gateway(codex_home(hook), hook.payload.get("transcript_path"))
    if tool_hook_is_off(codex_home(hook)):
        raise PiiError(
            "Codex skips pii's PreToolUse hook, so placeholders would be written over real data.",
            "Switch it on under /hooks, or run `pii install` again.",
        )


def _after_tool(hook: Hook, session: Session) -> Output:
    return no_gateway.replace_result(hook, session) if hook.direct or _is_bypassed(hook, session) else None


def _at_stop(hook: Hook, session: Session) -> Output:
    lines = [_BYPASSED if _is_bypassed(hook, session) else _news(session), session.take_notice()]
    reply = hook.payload.get("last_assistant_message") or ""
    if (hook.direct or _is_bypassed(hook, session)) and (shown := session.show(reply)) != reply:
        lines.append(f"pii: the reply with its real values:\n{shown}")
    message = "\n".join(filter(None, lines))
    return {"systemMessage": message} if message else None


def _is_bypassed(hook: Hook, session: Session) -> bool:
    return not hook.direct and not turns.has_seen(session, turns.GATEWAY, hook.payload.get("turn_id", ""))


def _news(session: Session) -> str:
    """Codex has no status line for us, so the state is told when it changes, and all through a pause."""
    state = state_of(session)
    line = _as_typed(f"pii {state.line} {state.detail}".strip())
    last = session.live.of(_LastState)
    told, last.line = last.line, line
    return line if line != told or session.paused else ""


def _as_typed(text: str) -> str:
    return _SLASH_COMMAND.sub("pii: ", text)


_HANDLERS = {
    "SessionStart": _at_start,
    "UserPromptSubmit": _before_prompt,
    "PreToolUse": before_tool,
    "PostToolUse": _after_tool,
    "Stop": _at_stop,
}
