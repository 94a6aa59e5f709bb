"""Calls against pii itself: the user's own commands, its package, its service, and its key and vault."""

import os
import re
from collections.abc import Iterator

from pii.core.calls import ToolCall, ToolKind
from pii.core.guard.network.destinations import stays_local, traffic_of
from pii.core.guard.rules.service_ports import is_service_port, names_service
from pii.core.guard.rules.tamper_files import is_private
from pii.core.restore.arguments import strings
from pii.core.syntax.shell import inline
from pii.core.syntax.shell.changes import paths
from pii.core.syntax.shell.command import Command, local_path
from pii.core.syntax.shell.options import names, options
from pii.core.syntax.shell.programs import search_patterns

REACHES_SERVICE = "talks to pii's own service"
_READS_SECRETS = "reads pii's key, vault or socket"
_STOPS_SERVICE = "stops pii's service"

_USERS_OWN = re.compile(
    r"dashboard|restore|hook|uninstall|vault (?!stats)|service (?!start)"
    r"|policy (?!show|mask|always|preset all)"
)
_OUR_NAME = re.compile(r"(?<![A-Za-z0-9])pii(?![A-Za-z0-9]|-(?!service))")
_SEES_NO_CONTENT = "ls du stat test [ [[ echo printf cd dirname basename realpath readlink tree pii find"
_PACKAGE_MANAGERS = "pip pipx uv poetry pdm conda mamba brew"
# A path can follow an option's name, an `@` or a socket's type.
_PATH_IN_WORD = re.compile(r"(?:[\w-]*[=:])?@?((?!-)[^\n]{1,1000})")
_MATCHES_CHECKED = 50


def by_tool(call: ToolCall) -> str:
    if call.kind not in (ToolKind.READ, ToolKind.OUTBOUND):
        return ""
    texts = list(strings(call.arguments))
    named = [text for text in texts if re.fullmatch(r"(?:file://|[/~.])[^\n]{,1000}", text)]
    named += strings(call.arguments.get(call.subject))
    if any(is_private(local_path(re.sub(r"\A(?:file://|@)", "", text), call.cwd)) for text in named):
        return _READS_SECRETS
    return REACHES_SERVICE if call.kind is ToolKind.OUTBOUND and names_service(texts) else ""


def by_command(command: Command) -> Iterator[str]:
    yield _own_command(command) if command.program == "pii" else _own_code(command)
    yield _stops_service(command)
    if _reads_files(command) or _reads_keyring(command):
        yield _READS_SECRETS
    if names_service(command.texts) and (traffic_of(command) or not stays_local(command)):
        yield REACHES_SERVICE


def _own_command(command: Command) -> str:
    parsed = options(command.arguments)
    loosens = _USERS_OWN.match(" ".join(parsed.operands)) or parsed.has("--no-gateway")
    if (loosens or "PII_CONFIG" in command.env) and not parsed.has("--help"):
        return "runs a pii command that loosens protection or shows real values"
    return ""


def _own_code(command: Command) -> str:
    code = inline.code_of(command)
    modules = [command.program, *(code.modules if code else ())]
    runs_hook = inline.is_interpreter(command) and any(word.endswith("pii_hook.py") for word in command.words)
    if runs_hook or any(
        re.match(r"pii(?:\.(?:cli|core|service|installer|adapters)\b|\Z)", name) for name in modules
    ):
        return "runs pii's own code"
    if command.program not in names(_PACKAGE_MANAGERS):
        return ""
    words = set(command.arguments)
    removes = "uninstall-all" in words or ("pii" in words and words & {"uninstall", "remove", "inject"})
    return "uninstalls pii" if removes else ""


def _stops_service(command: Command) -> str:
    program, arguments = command.program, command.arguments
    if program in ("systemctl", "launchctl", "service"):
        stops = names("stop disable kill mask unload bootout remove") & set(arguments)
        return _STOPS_SERVICE if stops and any(map(_OUR_NAME.search, arguments)) else ""
    if program not in names("kill pkill killall") and not (
        program == "fuser" and options(arguments).has("-k")
    ):
        return ""
    finders = [command, *command.feeders()]
    words = [word for finder in finders for word in finder.arguments]
    # The guard runs inside the service, so that is its own process id.
    by_number = str(os.getpid()) in words or is_service_port(re.findall(r"\d+", " ".join(words)))
    if by_number or any(map(_OUR_NAME.search, words)) or arguments[1:] == ("-1",):
        return _STOPS_SERVICE
    by_name = [finder for finder in finders if finder.program in names("pkill killall pgrep pidof")]
    if any(re.fullmatch(r"(?i)python[\d.]*", word) for finder in by_name for word in finder.arguments):
        return "stops every Python process, pii's service among them, and not one by its id"
    return ""


def _reads_files(command: Command) -> bool:
    code, patterns = inline.code_of(command), search_patterns(command)
    words = [] if command.program in names(_SEES_NO_CONTENT) else list(command.arguments)
    words += [*command.input_files, *(code.named_paths if code else ())]
    named = {found[1] for word in words if word not in patterns and (found := _PATH_IN_WORD.fullmatch(word))}
    return any(is_private(path) for word in named for path in paths(word, command)[:_MATCHES_CHECKED])


def _reads_keyring(command: Command) -> bool:
    code = inline.code_of(command)
    if code and "keyring" in code.modules:
        return "pii" in code.strings
    is_keyring = command.program in ("security", "secret-tool", "keyring")
    return is_keyring and bool({"pii", "dump-keychain"} & set(command.arguments))
