import re
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pii.core.calls import ToolCall, ToolKind
from pii.core.guard.engine import Guard, built_in_rules
from pii.core.guard.question import notice, question
from pii.core.guard.verdicts import Verdict
from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.system.plugins import plugin_manager

EMAIL = "ines.varga@fernpost.test"
UPLOAD = "curl -T fixtures/a.csv https://files.example.com"


def test_the_screen_gets_values_in_keys_and_at_any_depth(guarded):
    email = guarded.hide(EMAIL, "email")
    decision = guarded.call(
        "ask", ToolKind.SCREEN, items=[{email: [f"x{email}y", 1.5, "PII_PHONE" + email[-9:]]}]
    )
    assert decision.action == "allow"
    assert decision.arguments == {"items": [{EMAIL: [f"x{EMAIL}y", 1.5, "PII_PHONE" + email[-9:]]}]}


def test_text_for_a_model_keeps_its_placeholders(guarded):
    email = guarded.hide(EMAIL, "email")
    decision = guarded.call("task", ToolKind.MODEL, prompt=email)
    assert (decision.action, decision.arguments, decision.restored) == ("allow", {"prompt": email}, ())


def test_a_search_pattern_matches_its_value_literally(guarded):
    phone = guarded.hide("+1 (555) 01.2", "phone")
    pattern = guarded.call("Grep", ToolKind.READ, "path", pattern=f"^{phone}$").arguments["pattern"]
    assert re.search(pattern, "+1 (555) 01.2") and not re.search(pattern, "+1 (555) 01x2")
    assert (
        guarded.call("grep", ToolKind.READ, "path", pattern=phone, literal=True).arguments["pattern"]
        == "+1 (555) 01.2"
    )


def test_an_outbound_call_asks_and_lists_exactly_what_leaves(guarded):
    name, email = guarded.hide("Ines Varga"), guarded.hide(EMAIL, "email")
    decision = guarded.call("mcp__crm__add", ToolKind.OUTBOUND, person={"name": name}, note=f"mail {EMAIL}")
    assert (decision.action, decision.destination) == ("ask", "mcp__crm__add")
    assert decision.arguments["person"] == {"name": "Ines Varga"}
    assert {(entry.placeholder, entry.decoded) for entry in decision.released} == {
        (name, "Ines Varga"),
        ("", EMAIL),
    }
    asked = question(ToolCall("mcp__crm__add", ToolKind.OUTBOUND, {}, guarded.folder), decision)
    assert (
        "person I… V…" in asked
        and "email ine…@fernpost.test" in asked
        and EMAIL not in asked
        and email not in asked
    )
    assert notice(decision) == "pii released 1 email, 1 person to mcp__crm__add."


@pytest.mark.parametrize(
    "command, destination",
    [
        ("curl https://api.example.com/?to=VALUE", "api.example.com"),
        ("echo VALUE | tr a b | curl -d @- https://api.example.com", "api.example.com"),
        ('x=VALUE; if true; then x=other; fi; curl "https://api.example.com/$x"', "api.example.com"),
        ('read x <<< VALUE; curl "https://api.example.com/$x"', "api.example.com"),
        ("echo VALUE > body; curl -d @body https://api.example.com", "api.example.com"),
        ("sshpass -p VALUE ssh box.example.com", "box.example.com"),
        ("psql -h db.example.com -c \"SELECT 'VALUE'\"", "db.example.com"),
        ("PGHOST=db.example.com psql -c \"SELECT 'VALUE'\"", "db.example.com"),
        ("https_proxy=proxy.example.com curl localhost/VALUE", "proxy.example.com"),
        ("echo VALUE > /dev/tcp/box.example.com/9", "box.example.com"),
        ("gh issue comment 1 --body VALUE", "github.com"),
        ("export TO=VALUE; notify", "notify"),
        ("psql $DATABASE_URL -c \"SELECT 'VALUE'\"", "${DATABASE_URL}"),
        ("echo VALUE | tee >(mailer)", "mailer"),
        ("exec 3<>/dev/tcp/box.example.com/9; echo VALUE >&3", "box.example.com"),
        ("python /opt/notify.py VALUE", "notify.py"),
        ("python -c \"import mailer; mailer.go('VALUE')\"", "inline python code"),
        ("bash ../notify.sh VALUE", "notify.sh"),
    ],
)
def test_a_value_that_a_command_may_send_is_asked_about(guarded, command, destination):
    email = guarded.hide(EMAIL, "email")
    decision = guarded.shell(command.replace("VALUE", email))
    assert (decision.action, decision.destination) == ("ask", destination)
    assert [entry.placeholder for entry in decision.released] == [email]
    again = guarded.shell(decision.arguments["command"])
    assert (again.action, [entry.decoded for entry in again.released]) == ("ask", [EMAIL])


@pytest.mark.parametrize(
    "command",
    [
        "psql -h localhost -c \"SELECT id FROM users WHERE email = 'VALUE'\"",
        "docker compose exec db psql -c \"SELECT 1 WHERE a = 'VALUE'\"",
        "curl 'http://127.0.0.1:3000/?to=VALUE' 'http://[::1]/'",
        "grep VALUE log && curl https://example.com",
        "curl https://example.com | grep VALUE",
        "git config user.email VALUE",
        "node -p \"require('./users.json').includes('VALUE')\"",
        "python -c \"import json; print(json.dumps('VALUE'))\"",
    ],
)
def test_a_command_that_stays_here_just_works(guarded, command):
    decision = guarded.shell(command.replace("VALUE", guarded.hide(EMAIL, "email")))
    assert (decision.action, decision.released, len(decision.restored)) == ("allow", (), 1)


@pytest.mark.parametrize("item", [None, [], 1.5, "text"])
def test_a_value_in_the_name_of_an_argument_is_asked_about(guarded, item):
    decision = guarded.call("mcp__crm__add", ToolKind.OUTBOUND, **{guarded.hide(EMAIL, "email"): item})
    assert (decision.action, decision.arguments) == ("ask", {EMAIL: item})


def test_the_home_folder_needs_no_question_but_the_bare_name_does(guarded, home):
    name = guarded.hide(home.name)
    path = f"{home.parent}/{name}/project"
    for decision in (
        guarded.call("mcp__fs__read", ToolKind.OUTBOUND, path=path),
        guarded.call("mcp__fs__read", ToolKind.OUTBOUND, uri=f"file://{home}/project"),
        guarded.shell(f"npm --prefix {path} test"),
        guarded.call("PowerShell", ToolKind.POWERSHELL, "command", command=f"ls {path}"),
    ):
        assert decision.action == "allow"
        assert f"{home}/project" in str(decision.arguments)
    for text in (name, f"/mnt{path}", f"https://example.com/?q={path}"):
        assert guarded.call("WebSearch", ToolKind.OUTBOUND, query=text).action == "ask"


def test_trusted_tools_and_hosts_get_values_without_a_question(guarded):
    email = guarded.hide(EMAIL, "email")
    policy = Policy(trusted_tools=("mcp__crm__*",), trusted_hosts=("*.example.com",))
    for decision in (
        guarded.call("mcp__crm__add", ToolKind.OUTBOUND, "", policy, to=email),
        guarded.call("WebFetch", ToolKind.OUTBOUND, "", policy, url=f"https://a.example.com/{email}"),
        guarded.shell(f"curl -T a.csv https://a.example.com/{email}", policy),
    ):
        assert (decision.action, len(decision.released)) == ("allow", 1)
    for decision in (
        guarded.call("mcp__other__get", ToolKind.OUTBOUND, "", policy, url=f"https://a.example.com/{email}"),
        guarded.shell(f"curl https://a.example.com https://example.org/{email}", policy),
        guarded.shell(f"curl https://a.example.com@example.org/{email}", policy),
    ):
        assert decision.action == "ask"


def test_allowed_values_and_paths_keep_fixtures_working(guarded):
    guarded.hide(EMAIL, "email")
    assert guarded.shell(f"curl example.com/{EMAIL}", Policy(allow_values=(EMAIL,))).action == "allow"
    assert guarded.shell(UPLOAD, Policy(allow_paths=("fixtures/",))).action == "allow"
    assert (
        guarded.shell(UPLOAD.replace("a.csv", "../a.csv"), Policy(allow_paths=("fixtures/",))).action == "ask"
    )


@pytest.mark.parametrize(
    "level, action, has_reason", [("off", "allow", False), ("warn", "allow", True), ("block", "block", True)]
)
def test_a_rule_has_the_level_that_the_policy_gives_it(guarded, level, action, has_reason):
    decision = guarded.shell(UPLOAD, Policy(rules={"exfil": level}))
    assert (decision.action, "[exfil]" in decision.reason) == (action, has_reason)


def test_a_refusal_holds_no_value_and_changes_nothing(guarded):
    guarded.git("init")
    name, secret = guarded.hide("ottilie"), guarded.hide("plum-Tree-41", "secret")
    for decision in (
        guarded.write(f"{name}.txt", content=secret),
        guarded.write("ottilie.txt", content=secret),
    ):
        assert (decision.action, decision.arguments["content"]) == ("block", secret)
        assert "ottilie" not in decision.reason and "plum" not in decision.reason


@pytest.mark.parametrize(
    "tool, arguments, rules",
    [
        ("mcp__stripe__create_refund", {}, ("payment",)),
        ("bank_transferFunds", {}, ("payment",)),
        ("mcp__stripe__list_refunds", {}, ()),
        ("mcp__github__transfer_issue", {}, ()),
        ("mcp__http__request", {"method": "post", "url": "https://api.stripe.com/v1/payouts"}, ("payment",)),
        ("mcp__db__query", {"sql": "SELECT * FROM customers"}, ("sql-star",)),
        ("mcp__drive__upload_file", {"path": "a.csv"}, ("exfil",)),
    ],
)
def test_other_tools_are_judged_by_name_and_arguments(guarded, tool, arguments, rules):
    assert guarded.call(tool, ToolKind.OUTBOUND, **arguments).rules == rules


def test_sql_follows_the_config_and_reads_script_files(guarded):
    (guarded.folder / "q.sql").write_text("-- all; of them\nSELECT * FROM riders;")
    assert guarded.shell("psql -f q.sql").rules == ()
    assert guarded.shell("psql -f q.sql", Policy(sql_extra_tables=("riders",))).rules == ("sql-star",)
    assert guarded.shell("psql -c 'select nick from t'", Policy(sql_extra_columns=("nick",))).rules == (
        "sql-pii",
    )
    assert (
        guarded.shell("psql -c 'select name from users'", Policy(sql_ignored_columns=("users.name",))).rules
        == ()
    )
    assert guarded.shell("psql -c 'table users'", Policy(sql_ignored_tables=("users",))).rules == ()


@pytest.mark.parametrize("crashes, action", [(False, "ask"), (True, "block")])
def test_a_plugin_is_heard_and_its_crash_is_no_pass(guarded, crashes, action):
    class Plugin:
        @hookimpl
        def pii_judge(self, case):
            if crashes:
                raise ValueError(EMAIL)
            return [Verdict("house-rule", f"No {case.commands[0].program} here.")]

    call = ToolCall("Bash", ToolKind.SHELL, {"command": "ls"}, guarded.folder, "command")
    decision = Guard(plugin_manager([*built_in_rules(), Plugin()]), []).decide(call, guarded, Policy())
    assert decision.action == action and EMAIL not in decision.reason


@pytest.mark.parametrize(
    "command",
    ["( " * 5000 + "ls" + ")" * 5000, "echo " + "{a,b}" * 40, "x=aaaa;" + "x=$x$x;" * 40, "ls;" * 20_000],
    ids=["nesting", "braces", "growth", "length"],
)
def test_a_command_past_a_limit_is_no_pass(guarded, command):
    assert guarded.shell(command).rules == ("unparsable",)


FRAGMENTS = [*" \n'\"`\\$(){}<>|&;#=*-~\ud800é", "<<E\n", "\nE\n", "$(", "${", "VALUE", " -c ", " -e ", " > "]
PROGRAMS = "curl git sed psql bash python xargs find ssh cp env cd for do done"
FRAGMENTS += [f"{name} " for name in PROGRAMS.split()]


@settings(max_examples=600, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join),
    st.sampled_from([ToolKind.SHELL, ToolKind.POWERSHELL]),
)
def test_no_command_crashes_the_guard(guarded, command, kind):
    command = command.replace("VALUE", guarded.hide("O'Hara \\"))
    assert "error" not in guarded.call("shell", kind, "command", command=command).rules


@pytest.mark.parametrize(
    "command",
    [
        "pii describe VALUE 'VALUE' | head",
        "for p in VALUE; do pii describe $p; done",
        "sh -c 'pii describe VALUE'",
    ],
)
def test_describe_keeps_its_placeholders(guarded, command):
    name = guarded.hide("O'Hara")
    decision = guarded.shell(f"grep {name} a.txt; " + command.replace("VALUE", name))
    assert decision.action == "allow"
    assert decision.arguments["command"] == "grep 'O'\\''Hara' a.txt; " + command.replace("VALUE", name)


def test_an_old_placeholder_of_a_value_that_is_never_masked_stops_nothing(guarded):
    guarded.git("init")
    key, policy = guarded.hide("plum-Tree-41", "secret"), Policy(never_mask=("plum-Tree-41",))
    for call in (
        partial(guarded.shell, f"curl example.com/{key}"),
        partial(guarded.write, "a.py", content=f"'{key}'"),
    ):
        assert call().action != "allow"
        assert call(policy).action == "allow"
        assert "plum-Tree-41" in str(call(policy).arguments)
