"""`tamper`: anything that would weaken pii, go around it, or read what it keeps."""

import re
from collections.abc import Iterator

from pii.core.calls import Switches
from pii.core.guard.git_calls import git_call
from pii.core.guard.rules import tamper_service
from pii.core.guard.rules.tamper_files import Protected
from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl
from pii.core.syntax.shell.command import Command, all_texts, with_feeders

_DEEDS = {
    "loosens_pii": "runs a pii command that loosens protection or shows real values",
    "removes_pii": "uninstalls pii",
    "stops_pii": tamper_service.STOPS_SERVICE,
    "reads_pii_key": tamper_service.READS_SECRETS,
}
_TYPED_COMMAND = re.compile(r"(?im)^[ \t]*(?:pii[:!]|/pii\b)")
_OUR_VARIABLES = ("PII_CONFIG", "HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
# A host is also started by its package's name, as in `npx @maker/host-code@latest`.
_PACKAGE_ENDING = re.compile(r"-(?:code|ai|cli|coding-agent)\Z")
_LEADING_WORDS = 3
_DISABLES = frozenset(("disable", "--disable", "uninstall", "remove", "rm", "set"))


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    for deed in filter(None, _deeds(case)):
        yield Verdict(
            "tamper", f"This call {deed}. Only the user may do that: tell them what you need and why."
        )


def _deeds(case: Case) -> Iterator[str]:
    """Each check answers with what the call does, or with nothing."""
    if case.changes:
        protected = Protected(case.switches, case.call.cwd)
        yield from (f"changes {what}" for what in map(protected.what, case.changes) if what)
    yield tamper_service.by_tool(case.call)
    for command in case.commands:
        yield _against_git(git_call(command) or command)
        if not command.elsewhere:
            yield from (deed for role, deed in _DEEDS.items() if command.has(role))
            yield from tamper_service.by_command(command)
            may_start = command.find("may_start")[:_LEADING_WORDS]
            names = [_PACKAGE_ENDING.sub("", word.lower()) for word in (command.program, *may_start)]
            yield from (_against_host(command, names, host) for host in case.switches)


def _against_git(command: Command) -> str:
    settings = " ".join(value for name, value in command.env.items() if name.startswith("GIT_CONFIG"))
    moves = command.program == "git" and re.search("(?i)core.hookspath|--no-verify", settings)
    return "skips, moves or removes git's hooks" if moves or command.has("skips_hooks") else ""


def _against_host(command: Command, names: list[str], host: Switches) -> str:
    variables = {*host.variables, *host.folder_variables}
    named = {*command.env, *(name for word in command.words for name in re.split("[=:\\\\]", word.upper()))}
    if command.has("sets_variables") and variables & named:
        return "changes a variable that routes an agent"
    if any(url.startswith(f"${{{name}}}") for url in command.find("urls") for name in host.variables):
        return tamper_service.REACHES_SERVICE
    is_typed = host.program in names or command.has("types_keys")
    if is_typed and any(map(_TYPED_COMMAND.search, all_texts(with_feeders(command)))):
        return "gives an agent one of the user's pii commands"
    if host.program in names and (
        {*variables, *_OUR_VARIABLES} & set(command.env) or _switches_off(command, host)
    ):
        return "starts an agent without pii's hooks or routing"
    return ""


def _switches_off(command: Command, host: Switches) -> bool:
    words = command.arguments
    # A flag that ends in `=` is a setting, which follows some option.
    flags = [rf"(?:-\w|--[\w-]+=)?{re.escape(f)}" if f.endswith("=") else rf"{f}(?:=|\Z)" for f in host.flags]
    if any(re.match("|".join((*flags, "--dangerously", "--yolo")), word.replace(" ", "")) for word in words):
        return True
    names_us = any(re.fullmatch(r"(?i)pii(@\S+)?|\w*hooks|env", word) for word in words)
    return names_us and not _DISABLES.isdisjoint(words)
