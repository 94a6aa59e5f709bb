import json
from pathlib import PureWindowsPath

import pytest

from pii.adapters.codex.events import CodexEvents
from pii.core.errors import PiiError
from pii.core.events import Handled, Hook, ProviderRequest
from pii.core.placeholders import PLACEHOLDER
from pii.core.session.sessions import Sessions

EMAIL = "ines@fernpost.de"


class Codex:
    """Plays the host's part in one conversation."""

    def __init__(self, sessions, folder):
        self.sessions, self.folder, self.direct = sessions, folder, False

    def hook(self, event, turn="first", **payload):
        payload = {"session_id": "talk", "turn_id": turn, "cwd": str(self.folder), **payload}
        return CodexEvents().on_hook(Hook(event, payload, {}, self.direct, lambda: None), self.sessions)

    def prompt(self, text="Hello", **payload):
        return self.hook("UserPromptSubmit", prompt=text, **payload)

    def call(self, tool, arguments, **payload):
        return self.hook("PreToolUse", tool_name=tool, tool_input=arguments, tool_use_id="call", **payload)

    def request(self, path="/v1/responses", body=None, headers=None, **metadata):
        metadata = json.dumps({"session_id": "talk", "turn_id": "first", **metadata})
        request = ProviderRequest(path, {"x-codex-turn-metadata": metadata, **(headers or {})}, body or {})
        return CodexEvents().on_request(request, self.sessions)

    def script(self, source):
        return self.request().settle("call", "exec", {"input": source})

    def mask(self, text):
        return self.sessions.session("codex", "talk").mask_text(text)

    def placeholder(self, text):
        return PLACEHOLDER.search(self.mask(text))[0]


@pytest.fixture
def codex(sessions, home):
    return Codex(sessions, home)


@pytest.mark.parametrize(
    ("path", "headers", "url"),
    [
        ("/v1/responses", {}, "https://api.openai.com/v1/responses"),
        ("/v1/responses", {"chatgpt-account-id": "a"}, "https://chatgpt.com/backend-api/codex/responses"),
        ("/v1/models", {"chatgpt-account-id": "a"}, "https://chatgpt.com/backend-api/codex/models"),
    ],
)
def test_each_login_goes_to_its_own_service(codex, path, headers, url):
    codex.prompt()
    assert codex.request(path, headers=headers).default_url == url


def test_a_check_in_covers_its_turn_and_subagents_through_a_restart_and_no_later_turn(codex):
    codex.prompt()
    codex.sessions = Sessions()
    assert codex.request().shows_text
    assert not codex.request(turn_id="child", root_turn_id="first", subagent_kind="thread_spawn").shows_text
    with pytest.raises(PiiError, match="hooks did not run"):
        codex.request(turn_id="second", root_turn_id="first")


@pytest.mark.parametrize("work", [{"request_kind": "compaction"}, {"thread_source": "thread_title"}])
def test_side_work_needs_no_hooks_but_gets_no_call_with_a_placeholder(codex, work):
    patch = {"input": codex.placeholder(EMAIL)}
    settled = codex.request(**work).settle("call", "apply_patch", patch)
    assert "hooks did not run" in settled.refusal
    assert "PII_" not in str(settled.arguments)


def test_a_turn_without_a_prompt_is_refused_once_the_settings_switch_hooks_off(codex, home):
    codex.prompt()
    assert codex.request(turn_id="second", turn_trigger="goal").shows_words
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text("[features]\nhooks = false\n")
    with pytest.raises(PiiError, match="hooks did not run"):
        codex.request(turn_id="third", turn_trigger="goal")


def test_a_working_folder_of_the_models_choice_does_not_shed_the_projects_policy(codex, home, tmp_path):
    (home / "shop").mkdir()
    (home / "shop/.pii.toml").write_text('[rules]\ngit-push = "block"\n')
    codex.folder = home / "shop"
    codex.prompt()
    codex.sessions = Sessions()
    answer = codex.call("Bash", {"command": "git push"}, cwd=str(tmp_path))
    assert "allow once" not in answer["hookSpecificOutput"]["permissionDecisionReason"]


def test_a_subagents_prompt_is_never_a_command(codex):
    assert codex.prompt("pii: pause --yes", agent_id="child") is None
    codex.prompt(f"pii! {EMAIL}", agent_id="child")
    assert EMAIL not in codex.mask(f"pii! {EMAIL}")


@pytest.mark.parametrize(
    ("source", "is_refused"),
    [
        ('tools.write_stdin({session_id: 7, chars: "X\\n"})', True),
        ("tools.write_stdin({chars: `X`, session_id: run.session_id})", True),
        ('const line = "X"; tools.write_stdin({session_id: 7, chars: line})', True),
        ('const chars = "X"; tools.write_stdin({session_id: 7, chars})', True),
        ('const line = "X"; tools.write_stdin({session_id: 7, chars: "a" + line})', True),
        ('const line = "X"; tools.write_stdin({session_id: 7, chars: `${line}`})', True),
        ('const line = "X"; tools["write_stdin"]({session_id: 7, chars: line})', True),
        ("tools.write_stdin({session_id: 7, chars: 'git push\\n'})", True),
        ('tools.exec_command({cmd: "grep X"}); tools.write_stdin({session_id, chars: "", a: 1})', False),
        ('tools.exec_command({cmd: "grep X"}); tools.write_stdin({"session_id": run.session_id})', False),
        ('tools.exec_command({cmd: "grep X write_stdin.py"})', False),
        ('tools.write_stdin({session_id: 7, chars: "print((1\\n\\u0003"})', False),
    ],
)
def test_a_script_is_refused_only_if_write_stdin_may_get_a_placeholder_or_break_a_rule(
    codex, source, is_refused
):
    codex.prompt()
    assert bool(codex.script(source.replace("X", codex.placeholder(EMAIL))).refusal) == is_refused


def test_a_folder_is_restored_into_a_script_as_inert_text(codex):
    codex.prompt()
    name = codex.mask("full_name: Siobhan O'Faherty").removeprefix("full_name: ")
    settled = codex.script(f"run({{workdir: 'clients/{name}', cmd: 'ls {name}'}})")
    assert settled.arguments == {
        "input": f"run({{workdir: 'clients/Siobhan O\\u{{27}}Faherty', cmd: 'ls {name}'}})"
    }


def test_only_the_users_own_home_is_restored_at_the_start_of_a_string(codex, monkeypatch):
    codex.prompt()
    own, other = codex.placeholder("/home/tokoro/shop"), codex.placeholder("/home/ivarga/shop")
    monkeypatch.setattr("pathlib.Path.home", lambda: codex.folder.__class__("/home/tokoro"))
    rest = f'"/home/{other}/shop", "https://a.example/home/{own}"'
    assert codex.script(f'"/home/{own}/shop", {rest}').arguments["input"] == f'"/home/tokoro/shop", {rest}'


def test_a_search_carries_what_the_model_wrote_but_not_what_a_script_read(codex):
    codex.prompt()
    codex.script('tools.web__run({search_query: [{q: "who is Ada Lovelace"}, {q: notes}]})')
    commands = {"search_query": [{"q": "who is Ada Lovelace"}, {"q": "read from a file"}]}
    codex.call("webrun", commands)
    first, again = (codex.request("/v1/alpha/search", {"commands": commands}).verbatim for _ in range(2))
    assert ("who is Ada Lovelace" in first, "read from a file" in first, again) == (True, False, ())


def test_ask_mode_masks_when_there_is_nobody_to_ask(codex):
    with pytest.raises(Handled):
        codex.prompt("pii: ask email --yes")
    assert codex.prompt(f"Mail {EMAIL}") is None
    assert EMAIL not in codex.mask(f"Mail {EMAIL}")
    with pytest.raises(Handled, match="No prompt is waiting"):
        codex.prompt("pii: readable 1")


def test_the_state_is_told_when_it_changes(codex):
    codex.prompt()
    codex.request()
    told = [codex.hook("Stop"), codex.hook("Stop"), codex.mask(EMAIL) and codex.hook("Stop")]
    assert [one and one["systemMessage"] for one in told] == [
        "pii 🔒 0 rules only",
        None,
        "pii 🔒 1 rules only",
    ]


def test_a_change_to_earlier_turns_is_told_once(codex):
    codex.prompt()
    codex.request().session.update(lambda now: now._replace(notice="Changed."))
    assert ["Changed." in str(codex.hook("Stop")) for _ in range(2)] == [True, False]


def test_without_the_gateway_a_restored_word_is_hidden_in_the_result(codex):
    codex.direct = True
    name = codex.placeholder("first_name: Will")
    codex.call("Bash", {"command": f"echo ok {name}"})
    assert codex.hook("PostToolUse", tool_use_id="call", tool_response="ok Will")["reason"].endswith(name)
    assert codex.hook("PostToolUse", tool_use_id="other", tool_response="ok Will") is None


def test_without_the_gateway_every_field_of_an_mcp_result_is_masked(codex):
    codex.direct = True
    response = {"content": [{"type": "text", "text": "Found."}], "structuredContent": {"to": EMAIL}}
    reason = codex.hook("PostToolUse", tool_response=response)["reason"]
    assert ("Found." in reason, "PII_EMAIL_" in reason, EMAIL in reason) == (True, True, False)


def test_a_prompt_sent_as_it_is_stays_protected_in_other_conversations(codex):
    codex.direct = True
    codex.prompt(f"pii! {EMAIL}")
    assert EMAIL not in codex.sessions.session("codex", "other").mask_text(f"pii! {EMAIL}")


def test_a_recap_gets_the_policy_of_the_project_whose_prompt_it_quotes(codex, home):
    (home / "shop").mkdir()
    (home / "shop/.pii.toml").write_text('always_mask = ["Project Tern"]\n')
    codex.prompt("Plan Project Tern", cwd=str(home / "shop"))
    codex.prompt("Tidy up", session_id="elsewhere")
    codex.sessions = Sessions()
    body = {"input": [{"role": "user", "content": [{"text": "User: Plan Project Tern"}]}]}
    recap = codex.request(body=body, session_id="recap", thread_source="system")
    assert "Tern" not in recap.session.mask_text("User: Plan Project Tern")


def test_ask_mode_holds_a_prompt_back_and_sends_readable_only_the_numbers_that_were_typed(codex, home):
    (home / "rollout.jsonl").write_text(json.dumps({"payload": {"source": "cli"}}))
    prompt = f"{EMAIL} tomas@fernpost.de"
    for typed, told in [
        ("pii: ask email --yes", "Asked about"),
        (prompt, "2. email tomas"),
        ("pii: readable 3", "numbered 1 to 2"),
        ("pii: readable 2", "1 of 2 will be readable"),
    ]:
        with pytest.raises(Handled, match=told):
            codex.prompt(typed, transcript_path=str(home / "rollout.jsonl"))
    told = codex.prompt(prompt, transcript_path=str(home / "rollout.jsonl"))
    assert told == {"systemMessage": "pii masked ines@fernpost.de"}
    assert PLACEHOLDER.sub("*", codex.mask(prompt)) == "* tomas@fernpost.de"


def test_a_call_that_needs_a_yes_shows_its_question_to_the_user_alone(codex):
    codex.prompt()
    output = codex.call("mcp__crm__add", {"to": codex.placeholder(EMAIL)})
    assert ("fernpost" in output["systemMessage"], "fernpost" in str(output["hookSpecificOutput"])) == (
        True,
        False,
    )


def test_a_turn_that_the_gateway_never_saw_ends_with_a_warning_and_the_real_reply(codex):
    codex.prompt()
    told = codex.hook("Stop", last_assistant_message=codex.placeholder(EMAIL))["systemMessage"]
    assert "did not pass through the gateway" in told and told.endswith(EMAIL)


@pytest.mark.parametrize(
    ("default", "source", "is_refused"),
    [
        ("/bin/zsh", 'tools.exec_command({cmd: "ls", shell: "pwsh"})', True),
        ("/bin/zsh", 'tools.exec_command({cmd: "ls", "shell": "/bin/bash"})', False),
        ("/bin/zsh", """tools.exec_command({cmd: "echo shell: 'pwsh'"})""", False),
        ("powershell", 'tools.exec_command({cmd: "ls", shell: "C:\\\\Git\\\\bash.exe"})', True),
        ("powershell", 'tools.exec_command({cmd: "ls", shell: "pwsh.exe"})', False),
    ],
)
def test_a_shell_of_another_language_is_refused(codex, monkeypatch, default, source, is_refused):
    monkeypatch.setattr("pii.adapters.codex.gateway_calls.login_shell", lambda: default)
    codex.prompt()
    assert ("default shell" in codex.script(source).refusal) == is_refused


def test_the_home_folder_of_windows_is_restored_into_a_script(codex, monkeypatch):
    codex.prompt()
    script = json.dumps("C:\\Users\\Ines Varga\\shop")
    masked = codex.mask(script)
    monkeypatch.setattr(
        "pii.core.system.path_names.PureWindowsPath", lambda _: PureWindowsPath("C:/Users/Ines Varga")
    )
    assert "Varga" not in masked
    assert codex.script(masked).arguments == {"input": script}
