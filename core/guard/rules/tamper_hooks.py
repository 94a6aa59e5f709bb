"""Commands that go around a host's hooks and routing, or around git's hooks."""

import re

from pii.core.calls import Switches
from pii.core.guard.git_calls import COMMIT_VALUED, GitCall, git_call
from pii.core.guard.rules.tamper_service import REACHES_SERVICE
from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.http import CLIENTS
from pii.core.syntax.shell.options import names, options

_TYPED_COMMAND = re.compile(r"(?im)^[ \t]*(?:pii[:!]|/pii\b)")
_TYPISTS = "tmux screen xdotool osascript"
_OUR_VARIABLES = ("PII_CONFIG", "HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
# A host is also started by its package's name, as in `npx @maker/host-code@latest`.
_PACKAGE_ENDING = re.compile(r"-(?:code|ai|cli|coding-agent)\Z")
_SKIPS_GIT_HOOKS = re.compile(r"HUSKY=0|LEFTHOOK=(?:0|false)|(?:SKIP|HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE)=.+")
_HOOK_MANAGERS = "pre-commit pre_commit lefthook husky prek"


def against_host(command: Command, host: Switches) -> str:
    variables = {*host.variables, *host.folder_variables}
    is_host = _PACKAGE_ENDING.sub("", command.program) == host.program
    if command.program in names("export unset launchctl setx") and variables & {*command.env, *command.words}:
        return "changes a variable that routes an agent"
    in_address = any(word.startswith(f"${{{name}}}") for word in command.arguments for name in host.variables)
    if in_address and command.program in CLIENTS:
        return REACHES_SERVICE
    if (is_host or command.program in names(_TYPISTS)) and _gives_typed_command(command):
        return "gives an agent one of the user's pii commands"
    if is_host and ({*variables, *_OUR_VARIABLES} & set(command.env) or _switches_off(command, host)):
        return "starts an agent without pii's hooks or routing"
    return ""


def _gives_typed_command(command: Command) -> bool:
    texts = (text for source in (command, *command.feeders()) for text in source.texts)
    return any(map(_TYPED_COMMAND.search, texts))


def _switches_off(command: Command, host: Switches) -> bool:
    words = command.arguments
    if any(_is_flag(word, flag) for word in words for flag in host.flags):
        return True
    if any(word.startswith(("--dangerously", "--yolo")) for word in words):
        return True
    disables = names("disable --disable uninstall remove rm set") & set(words)
    return bool(disables) and any(re.fullmatch(r"(?i)pii(@\S+)?|\w*hooks|env", word) for word in words)


def _is_flag(word: str, flag: str) -> bool:
    """A flag that ends in `=` is a setting, which follows some option."""
    if flag.endswith("="):
        return bool(re.match(rf"(?:-\w|--[\w-]+=)?{re.escape(flag)}", word.replace(" ", "")))
    return word.partition("=")[0] == flag


def against_git(command: Command) -> str:
    if command.program in names(_HOOK_MANAGERS) and "uninstall" in command.arguments:
        return "removes git's hooks"
    call = git_call(command)
    if call is None:
        return ""
    if _skips_hooks(call, command):
        return "skips git's hooks"
    by_variable = [value for name, value in command.env.items() if name.startswith("GIT_CONFIG")]
    settings = "\n".join([*call.settings, *by_variable, *_configured(call)])
    return "moves or skips git's hooks" if re.search("(?i)core.hookspath|--no-verify", settings) else ""


def _skips_hooks(call: GitCall, command: Command) -> bool:
    if call.subcommand not in names("commit push merge rebase am pull cherry-pick revert"):
        return False
    parsed = options(call.arguments, COMMIT_VALUED if call.subcommand in ("commit", "merge") else "")
    # Git takes any unambiguous start of a long option.
    flags = "--no-verify --no-verif --no-veri" + (" -n" if call.subcommand in ("commit", "am") else "")
    assigned = (f"{name}={value}" for name, value in command.env.items())
    return parsed.has(flags) or any(map(_SKIPS_GIT_HOOKS.fullmatch, assigned))


def _configured(call: GitCall) -> tuple[str, ...]:
    """The key and the value that `git config` changes."""
    parsed = options(call.arguments)
    reads = parsed.has("--get --get-all --get-regexp") or parsed.operand(0) == "get"
    writes = len(parsed.operands) > 1 or parsed.has("--unset --unset-all")
    return parsed.operands if call.subcommand == "config" and writes and not reads else ()
