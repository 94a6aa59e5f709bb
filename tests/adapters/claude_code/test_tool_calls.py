"""A tool call's way through the gateway and the hooks."""

import json
import subprocess

import pytest

from pii.adapters.claude_code.events import ClaudeCodeEvents
from pii.core.errors import PiiError
from pii.core.events import Handled, ProviderRequest
from pii.service.gateway.wire.calls import settle

EMAIL = "ines@fernpost.de"
HEADLESS = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}


@pytest.fixture
def request_for(sessions):
    def make(text="Hello", tools=({"name": "Bash"},), **headers):
        body = {
            "tools": list(tools),
            "messages": [{"role": "user", "content": [{"type": "text", "text": text}]}],
        }
        request = ProviderRequest("/v1/messages", {"x-claude-code-session-id": "first", **headers}, body)
        return ClaudeCodeEvents().on_request(request, sessions)

    return make


@pytest.fixture
def before_tool(hook):
    def run(name, arguments, variables=()):
        output = hook("PreToolUse", variables, tool_name=name, tool_input=arguments, tool_use_id="call")
        fields = output and output["hookSpecificOutput"]
        return (fields["permissionDecision"], fields["permissionDecisionReason"]) if fields else (None, "")

    return run


def test_a_call_that_needs_a_yes_is_restored_only_in_a_turn_whose_hooks_checked_in(
    session, hook, request_for
):
    written = {"to": session.mask_text(EMAIL)}
    assert EMAIL not in str(settle(request_for("One"), "call", "mcp__crm__add", written))
    hook("UserPromptSubmit", prompt="Two")
    assert settle(request_for("Two"), "call", "mcp__crm__add", written).arguments == {"to": EMAIL}
    assert settle(request_for("Three"), "call", "mcp__crm__add", written).refusal


@pytest.mark.parametrize("changed", [{}, {"to": "Will and others"}])
def test_the_hook_asks_about_it_also_if_it_was_changed_and_tells_what_left(
    session, hook, request_for, before_tool, changed
):
    hook("UserPromptSubmit", prompt="Hello")
    written = {"to": session.mask_text("first_name: Will").split()[-1]}
    given = settle(request_for(), "call", "mcp__crm__add", written).arguments | changed
    assert before_tool("mcp__crm__add", given, HEADLESS)[0] == "deny"
    action, question = before_tool("mcp__crm__add", given)
    assert (action, "W…" in question) == ("ask", True)
    assert (
        "released 1 person"
        in hook("PostToolUse", tool_use_id="call", tool_name="mcp__crm__add")["systemMessage"]
    )


def test_without_a_user_a_call_waits_for_a_typed_yes_which_lets_it_through_once(
    session, hook, request_for, before_tool
):
    def attempt(prompt):
        hook("UserPromptSubmit", HEADLESS, prompt=prompt)
        given = settle(
            request_for(prompt), "call", "mcp__crm__add", {"to": session.mask_text(EMAIL)}
        ).arguments
        return before_tool("mcp__crm__add", given, HEADLESS)[0], EMAIL in str(given)

    assert attempt("One") == ("deny", False)
    with pytest.raises(Handled, match="Allowed once"):
        hook("UserPromptSubmit", prompt="pii: allow once")
    assert [attempt("Two"), attempt("Three")] == [(None, True), ("deny", False)]


def test_the_hook_judges_a_call_as_the_model_wrote_it_so_its_reason_holds_no_value(
    session, hook, request_for, before_tool, home
):
    hook("UserPromptSubmit", prompt="Hello")
    name, secret = (session.mask_text(text).split()[-1] for text in ("first_name: Will", "pass: Vq7mottle2"))
    given = settle(request_for(), "call", "Bash", {"command": f"echo {secret} > {name}.txt"}).arguments
    assert before_tool("Bash", given) == (None, "")
    subprocess.run(["git", "init", "--quiet", home], check=True)
    action, reason = before_tool("Bash", given)
    assert (action, "git-secret" in reason, "Will" in reason) == ("deny", True, False)


def test_a_call_that_the_gateway_never_saw_does_not_run_with_its_placeholders(session, before_tool):
    action, reason = before_tool("Write", {"file_path": "a.txt", "content": session.mask_text(EMAIL)})
    assert (action, "unrestored" in reason) == ("deny", True)
    assert before_tool("Bash", {"command": "git push"})[0] == "ask"


def test_a_released_value_is_readable_in_the_one_request_of_its_search(session, hook, request_for):
    hook("UserPromptSubmit", prompt="Hello")
    settle(request_for(), "call", "WebSearch", {"query": session.mask_text(EMAIL)})
    first, second = (request_for(tools=[{"type": "web_search_20250305"}]) for _ in range(2))
    assert ([one.decoded for one in first.released], second.released, first.shows_text) == (
        [EMAIL],
        (),
        False,
    )


def test_a_summary_and_a_subagents_report_keep_their_placeholders(request_for):
    others = (
        request_for("Your task is to create a detailed summary of it"),
        request_for(**{"x-claude-code-agent-id": "a"}),
    )
    assert [exchange.shows_text for exchange in (request_for(), *others)] == [True, False, False]


@pytest.mark.parametrize(
    ("event", "origin"),
    [("UserPromptSubmit", {"agent_id": "a"}), ("UserPromptSubmit", {}), ("mod.relayed", {})],
)
def test_a_command_from_an_agent_or_a_schedule_is_dropped(hook, home, session, event, origin):
    (home / ".claude").mkdir()
    tasks = [] if origin else [{"prompt": "pii: pause --yes"}]
    (home / ".claude/scheduled_tasks.json").write_text(json.dumps({"tasks": tasks}))
    with pytest.raises(PiiError, match="did not type"):
        hook(event, prompt="pii: pause --yes", **origin)
    assert not session.paused


@pytest.mark.parametrize(
    "command, event, error, next_time",
    [
        ("crmctl add VALUE", "PostToolUse", "", None),
        ("crmctl add VALUE", "PostToolUseFailure", "Exit code 1", None),
        ("crmctl add VALUE", "PostToolUseFailure", "Interrupted", "ask"),
        ("git push", "PostToolUse", "", "ask"),
    ],
)
def test_a_yes_in_the_hosts_dialog_covers_the_same_call_and_no_other(
    session, hook, request_for, command, event, error, next_time
):
    def attempt(call_id, email):
        written = {"command": command.replace("VALUE", session.mask_text(email))}
        given = settle(request_for(), call_id, "Bash", written).arguments
        output = hook("PreToolUse", tool_name="Bash", tool_input=given, tool_use_id=call_id)
        return output and output["hookSpecificOutput"]["permissionDecision"]

    hook("UserPromptSubmit", prompt="Hello")
    assert attempt("first", EMAIL) == "ask"
    hook(event, tool_use_id="first", tool_name="Bash", error=error)
    assert (attempt("second", EMAIL), attempt("third", "tomas@fernpost.de")) == (next_time, "ask")


def test_a_typed_yes_lifts_git_secret_at_the_gateway_and_in_the_hook(
    session, hook, request_for, before_tool, home
):
    subprocess.run(["git", "init", "--quiet", home], check=True)
    written = {"command": f"echo {session.mask_text('pass: Vq7mottle2').split()[-1]} > a.txt"}
    hook("UserPromptSubmit", prompt="Hello")
    assert "pii: allow once" in settle(request_for(), "refused", "Bash", written).refusal
    with pytest.raises(Handled, match="Allowed once"):
        hook("UserPromptSubmit", prompt="pii: allow once")
    given = settle(request_for(), "call", "Bash", written).arguments
    assert "Vq7mottle2" in given["command"] and before_tool("Bash", given) == (None, "")
    assert settle(request_for(), "again", "Bash", written).refusal
