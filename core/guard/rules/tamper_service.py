"""Calls against pii itself: the user's own commands, its package, its service, and its key and vault."""

import os
import re
from collections.abc import Iterator, Sequence

from pii.core.calls import ToolCall, ToolKind
from pii.core.guard.rules.service_ports import is_service_port, names_service
from pii.core.guard.rules.tamper_files import any_private
from pii.core.guard.traffic import traffic_of
from pii.core.restore.arguments import strings
from pii.core.syntax.shell.changes import paths
from pii.core.syntax.shell.code import code_of
from pii.core.syntax.shell.command import Command, with_feeders
from pii.core.system.path_names import local_path

REACHES_SERVICE = "talks to pii's own service"
READS_SECRETS = "reads pii's key, vault or socket"
STOPS_SERVICE = "stops pii's service"

_OUR_NAME = re.compile(r"(?<![A-Za-z0-9])pii(?![A-Za-z0-9]|-(?!service))")
_OUR_MODULE = re.compile(r"pii(?:\.(?:cli|core|service|installer|adapters)\b|\Z)")
# A path can follow an option's name, an `@` or a socket's type.
_PATH_IN_WORD = re.compile(r"(?:[\w-]*=|[\w-]{2,}:)?@?((?!-)[^\n]{1,1000})")
_MATCHES_CHECKED = 50


def by_tool(call: ToolCall) -> str:
    if call.kind not in (ToolKind.READ, ToolKind.OUTBOUND):
        return ""
    texts = list(strings(call.arguments))
    named = [text for text in texts if re.fullmatch(r"(?:file://|[/\\~.%]|\w:)[^\n]{,1000}", text)]
    named += strings(call.arguments.get(call.subject))
    if any_private([local_path(re.sub(r"\A(?:file://|@)", "", text), call.cwd) for text in named]):
        return READS_SECRETS
    return REACHES_SERVICE if call.kind is ToolKind.OUTBOUND and names_service(texts) else ""


def by_command(command: Command) -> Iterator[str]:
    code = code_of(command)
    modules = code.modules if code else [] if command.program == "pii" else [command.program]
    if any(map(_OUR_MODULE.match, modules)) or "".join(command.find("script")).endswith("pii_hook.py"):
        yield "runs pii's own code"
    yield _kills_service(command) if command.has("kills") else ""
    words = [*command.input_files, *(() if command.has("sees_no_content") else _values(command))]
    words = [*set(words).difference(command.find("regex")), *(code.paths() if code else ())]
    named = {found[1] for word in words if (found := _PATH_IN_WORD.fullmatch(word))}
    reads = any_private([path for word in named for path in paths(word, command)[:_MATCHES_CHECKED]])
    if reads or (code and "keyring" in modules and "pii" in code.strings()):
        yield READS_SECRETS
    if (traffic_of(command) or not command.has("local")) and names_service(command.texts):
        yield REACHES_SERVICE


def _values(command: Command) -> Sequence[str]:
    return [value for _, value in command.options.given] if command.is_cmdlet else command.arguments


def _kills_service(command: Command) -> str:
    finders = with_feeders(command)
    words = [word for finder in finders for word in _values(finder)]
    # The guard runs inside the service, so that is its own process id.
    by_number = str(os.getpid()) in words or is_service_port(re.findall(r"\d+", " ".join(words)))
    if by_number or any(map(_OUR_NAME.search, words)):
        return STOPS_SERVICE
    names = [word for finder in finders if finder.has("finds_processes") for word in _values(finder)]
    if any(re.fullmatch(r"(?i)\*?pythonw?[\d.]*(?:\.exe|\*)?", name) for name in names):
        return "stops every Python process, pii's service among them, and not one by its id"
    return ""
