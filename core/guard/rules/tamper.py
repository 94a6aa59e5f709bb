"""`tamper`: anything that would weaken pii, go around it, or read what it keeps."""

import os
import re
from collections.abc import Iterator, Sequence

from pii.core.calls import Switches, ToolKind
from pii.core.guard.arguments import strings
from pii.core.guard.rules.protected import Protected, is_private
from pii.core.guard.shell import inline
from pii.core.guard.shell.changes import paths
from pii.core.guard.shell.command import Command, local_path
from pii.core.guard.shell.git_calls import COMMIT_VALUED, git_call
from pii.core.guard.shell.options import names, options
from pii.core.guard.shell.programs import search_patterns
from pii.core.guard.shell.reach import traffic_of
from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl
from pii.core.routes import stored_routes

_USERS_OWN = re.compile(
    r"(?:dashboard|restore|hook|uninstall|vault (?!stats)|service (?!start)|policy (?!show|mask|always|preset all)\w)"
)
_TYPED_COMMAND = re.compile(r"(?im)^\s*(?:pii[:!]|/pii\b)")
_OUR_NAME = re.compile(r"(?<![A-Za-z0-9])pii(?![A-Za-z0-9]|-(?!service))")
_LOOPBACK_PORT = re.compile(r"(?:localhost|127\.[\d.]+|0\.0\.0\.0|::1\]?)[: /](\d{2,5})\b")
_SEES_NO_CONTENT = "ls du stat test [ [[ echo printf cd dirname basename realpath readlink tree pii find"
_PACKAGE_MANAGERS = "pip pipx uv poetry pdm conda mamba brew"
_SKIPS_HOOKS = re.compile(r"HUSKY=0|HUSKY_SKIP_HOOKS=.+|LEFTHOOK=(?:0|false)|SKIP=.+|OVERCOMMIT_DISABLE=.+")
_OUR_VARIABLES = ("PII_CONFIG", "HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
_READS_SECRETS = "reads pii's key, vault or socket"
_REACHES_SERVICE = "talks to pii's own service"


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    for deed in filter(None, _deeds(case)):
        yield Verdict(
            "tamper", f"This call {deed}. Only the user may do that: tell them what you need and why."
        )


def _deeds(case: Case) -> Iterator[str]:
    call = case.call
    if case.changes:
        protected = Protected(case.switches, call.cwd)
        yield from (f"changes {what}" for what in map(protected.what, case.changes) if what)
    if call.kind in (ToolKind.READ, ToolKind.OUTBOUND):
        texts = [text.removeprefix("file://") for text in strings(call.arguments)]
        named = [
            text
            for text in texts
            if re.match(r"[/~.][^\n]{,1000}\Z", text) or text == call.arguments.get(call.subject)
        ]
        yield (
            _READS_SECRETS
            if any(is_private(local_path(text.removeprefix("@"), call.cwd)) for text in named)
            else ""
        )
        yield _REACHES_SERVICE if call.kind is ToolKind.OUTBOUND and _names_gateway(" ".join(texts)) else ""
    for command in case.commands:
        yield _skips_git_hooks(command)
        if not command.elsewhere:
            yield from (check(command) for check in (_against_pii, _stops_service, _reads_secrets))
            yield from (_against_host(command, host) for host in case.switches)


def _against_pii(command: Command) -> str:
    program, parsed = command.program, options(command.arguments)
    if program == "pii" and not parsed.has("--help"):
        if _USERS_OWN.match(" ".join(parsed.operands)) or parsed.has("--no-gateway"):
            return "runs a pii command that loosens protection or shows real values"
        return "runs pii with another config" if "PII_CONFIG" in command.env else ""
    code = inline.code_of(command)
    modules = [program, *(code.modules if code else ())]
    if any(
        re.match(r"pii(?:\.\w|\Z)", name) for name in modules if name != program or "." in name
    ) and not parsed.has("--help"):
        return "runs pii's own code"
    if inline.is_interpreter(command) and any(word.endswith("pii_hook.py") for word in command.arguments):
        return _REACHES_SERVICE
    removes = {"uninstall", "remove", "inject", "uninstall-all"} & set(parsed.operands[:2])
    if program in names(_PACKAGE_MANAGERS) and removes and {"pii", "uninstall-all"} & set(parsed.operands):
        return "uninstalls pii"
    types_it = program in ("tmux", "screen", "xdotool", "osascript") and any(
        map(_TYPED_COMMAND.search, command.arguments)
    )
    return "types one of the user's pii commands" if types_it else ""


def _stops_service(command: Command) -> str:
    program = command.program
    if program in ("systemctl", "launchctl", "service"):
        stops = names("stop disable kill mask unload bootout remove") & set(command.arguments)
        return "stops pii's service" if stops and any(map(_OUR_NAME.search, command.arguments)) else ""
    if program not in names("kill pkill killall fuser") or (
        program == "fuser" and "-k" not in " ".join(command.arguments)
    ):
        return ""
    finders = [command, *command.feeders()]
    words = [word for finder in finders for word in finder.arguments]
    by_name = [
        word
        for finder in finders
        if finder.program in ("pkill", "killall", "pgrep", "pidof")
        for word in finder.arguments
    ]
    ports = [port for word in words for port in re.findall(r"(?<!\d)\d{5}(?!\d)", word)]
    if (
        any(map(_OUR_NAME.search, words))
        or str(os.getpid()) in words
        or _is_gateway_port(ports)
        or command.arguments[1:] == ("-1",)
    ):
        return "stops pii's service"
    if any(re.fullmatch(r"(?i)python[\d.]*", word) for word in by_name):
        return "stops every Python process, pii's service among them. Stop your own by its id"
    return ""


def _reads_secrets(command: Command) -> str:
    code = inline.code_of(command)
    words = [] if command.program in names(_SEES_NO_CONTENT) else list(command.arguments)
    words = (
        [word for word in words if word not in search_patterns(command)]
        if "grep" in command.program or command.program == "rg"
        else words
    )
    words += [*command.input_files, *(code.named_paths if code else ())]
    named = {
        re.sub(r"\A[\w-]*[=:]@?|\A@", "", word)
        for word in words
        if len(word) < 1000 and "\n" not in word and (word[:1] != "-" or "=" in word)
    }
    if (
        is_private(command.cwd)
        and words
        or any(is_private(path) for word in named for path in paths(word, command)[:50])
    ):
        return _READS_SECRETS
    uses_keyring = command.program in ("security", "secret-tool", "keyring") or (
        code and "keyring" in code.modules
    )
    if uses_keyring and {"pii", "dump-keychain"} & {*command.arguments, *(code.strings if code else ())}:
        return _READS_SECRETS
    traffic = traffic_of(command)
    return _REACHES_SERVICE if traffic and _names_gateway(" ".join(command.texts)) else ""


def _names_gateway(text: str) -> bool:
    return _is_gateway_port(_LOOPBACK_PORT.findall(text))


def _is_gateway_port(ports: Sequence[str]) -> bool:
    routes = stored_routes() if ports else None
    return routes is not None and str(routes.port) in ports


def _against_host(command: Command, host: Switches) -> str:
    arguments = command.arguments
    variables = {*host.variables, *host.folder_variables}
    if command.program in ("export", "unset", "launchctl", "setx") and variables & {*command.env, *arguments}:
        return "changes a variable that routes an agent"
    if (traffic := traffic_of(command)) and any(
        f"${{{name.lower()}}}" in traffic.hosts for name in variables
    ):
        return _REACHES_SERVICE
    if not re.fullmatch(
        rf"{re.escape(host.program)}(?:-(?:code|ai|cli|coding-agent))?(?:@[\w.]+)?", command.program
    ):
        return ""
    if any(
        map(
            _TYPED_COMMAND.search,
            (
                *arguments,
                command.stdin or "",
                *(text for feeder in command.feeders() for text in feeder.arguments),
            ),
        )
    ):
        return "gives an agent one of the user's pii commands"
    flagged = any(_is_flag(word, flag) for word in arguments for flag in (*host.flags, "--yolo")) or any(
        word.startswith("--dangerously") for word in arguments
    )
    turns_off = names("disable --disable uninstall remove rm set") & set(arguments) and any(
        re.fullmatch(r"(?i)pii(@\S+)?|\w*hooks|env", word) for word in arguments
    )
    if flagged or turns_off or {*variables, *_OUR_VARIABLES} & set(command.env):
        return "starts an agent without pii's hooks or routing"
    return ""


def _is_flag(word: str, flag: str) -> bool:
    """A flag that ends in `=` is a setting, which follows some option."""
    if flag.endswith("="):
        return bool(re.match(rf"(?:-\w|--[\w-]+=)?{re.escape(flag)}", word.replace(" ", "")))
    return word.partition("=")[0] == flag


def _skips_git_hooks(command: Command) -> str:
    if (
        command.program in ("pre-commit", "pre_commit", "lefthook", "husky", "prek")
        and "uninstall" in command.arguments
    ):
        return "removes git's hooks"
    call = git_call(command)
    if call is None:
        return ""
    parsed = options(call.arguments, COMMIT_VALUED if call.subcommand in ("commit", "merge") else "")
    runs_hooks = call.subcommand in names("commit push merge rebase am pull cherry-pick revert")
    by_flag = parsed.has("--no-verify --no-verif --no-veri") or (
        call.subcommand in ("commit", "am") and parsed.has("-n")
    )
    by_variable = any(_SKIPS_HOOKS.fullmatch(f"{name}={value}") for name, value in command.env.items())
    if runs_hooks and (by_flag or by_variable):
        return "skips git's hooks"
    settings = [
        *call.settings,
        *(value for name, value in command.env.items() if name.startswith("GIT_CONFIG")),
    ]
    if (
        call.subcommand == "config"
        and not parsed.has("--get --get-all --get-regexp")
        and parsed.operand(0) != "get"
    ):
        settings += parsed.operands if len(parsed.operands) > 1 or parsed.has("--unset --unset-all") else ()
    return (
        "moves git's hooks"
        if any(re.search("(?i)core.hookspath|--no-verify", text) for text in settings)
        else ""
    )
