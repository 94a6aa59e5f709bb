"""Claude Code's hooks and requests. The gateway restores tool calls; the hooks vouch for it and ask."""

from pii.adapters.claude_code import HOST, clouds, no_gateway, proxy, relayed, requests
from pii.adapters.claude_code.network import ClaudeCodeNetworking
from pii.adapters.claude_code.tool_calls import after_tool, before_tool, can_ask, settle
from pii.adapters.claude_code.turn import Turn
from pii.adapters.shared import hook_protocol
from pii.core.errors import PiiError
from pii.core.events import Exchange, Handled, Hook, Output, ProviderRequest
from pii.core.session import prompts
from pii.core.session.session import Session
from pii.core.session.sessions import Sessions

_EXAMPLES_WITH_NAMES = ("send this draft to Dana by email?", "PR Steward")


class ClaudeCodeEvents:
    networking = ClaudeCodeNetworking()

    def on_hook(self, hook: Hook, sessions: Sessions) -> Output:
        hook_protocol.check_types(hook)
        root = hook.environment.get("CLAUDE_PROJECT_DIR") or hook.payload.get("root")
        session = sessions.session(
            HOST.name, hook.payload["session_id"], hook.payload.get("cwd"), root, hook.direct
        )
        self.networking.check_in(hook, session)
        if hook.event == "UserPromptSubmit":
            return _before_prompt(hook, session)
        if hook.event == "mod.relayed":
            relayed.refuse_command(hook.payload["prompt"])
        if hook.direct:
            return no_gateway.on_hook(hook, session)
        if hook.event == "PreToolUse":
            return before_tool(hook, session)
        if hook.event in ("PostToolUse", "PostToolUseFailure"):
            return after_tool(hook, session)
        return None

    def on_request(self, request: ProviderRequest, sessions: Sessions) -> Exchange | None:
        conversation_id = request.headers.get("x-claude-code-session-id")
        if conversation_id is None or not isinstance(request.body, dict):
            return None
        session = sessions.session(HOST.name, conversation_id)
        if not session.conversation.root and (root := requests.working_folder(request.body)):
            session.update(lambda now: now._replace(root=root, cwd=now.cwd or root))
        is_subagent = "x-claude-code-agent-id" in request.headers
        is_summary = requests.asks_for_summary(request.body)
        turn = session.live.of(Turn)
        if not is_subagent and not is_summary and (opening := requests.turn_opening(request)):
            turn.begin(opening)
        return Exchange(
            session,
            shows_text=not is_subagent and not is_summary and not requests.is_tool_work(request.body),
            released=turn.take_search_release() if requests.is_web_search(request.body) else (),
            retells=requests.retells(request.body),
            boilerplate=_EXAMPLES_WITH_NAMES,
            settle=lambda call_id, name, arguments: settle(session, call_id, name, arguments),
        )


def _before_prompt(hook: Hook, session: Session) -> Output:
    prompt = hook.payload["prompt"]
    relayed.refuse_unless_typed(hook)
    answer, notice = prompts.admit(session, prompt, lambda: _confirm_route(hook))
    if answer is not None:
        raise Handled(answer)
    if hook.direct:
        no_gateway.stop_unmasked_prompt(hook, session)
    session.live.of(Turn).check_in(can_ask(hook))
    told = f"{session.take_notice()} {notice}".strip()
    return {"systemMessage": told} if told else None


def _confirm_route(hook: Hook) -> None:
    if hook.direct:
        return
    through_cloud = clouds.switched_on(hook.environment.get)
    if through_cloud or not hook.gateway().is_gateway(hook.environment.get("ANTHROPIC_BASE_URL", "")):
        raise PiiError(
            "Claude Code is not using the gateway, so this prompt would go out unmasked.",
            "Restart Claude Code, or run `pii doctor` to find the setting that overrides it. "
            "If the base URL cannot be changed, run `pii install --no-gateway`.",
        )
    proxy.require_exemption(hook.environment)
