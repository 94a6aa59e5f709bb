"""`exfil`: uploads, remote copies, mail, tunnels, the clipboard, and requests fed by local data."""

import re
from collections.abc import Iterable, Iterator

from pii.core.calls import ToolKind
from pii.core.guard.allowed import is_allowed
from pii.core.guard.network import is_listed
from pii.core.guard.shell import http, programs
from pii.core.guard.shell.command import UNKNOWN, Command
from pii.core.guard.shell.options import names, options
from pii.core.guard.shell.reach import FILTERS, SAYS_NO_DATA, traffic_of
from pii.core.guard.shell.traffic import Traffic
from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl

_INSTEAD = "Keep the data on this machine, or ask the user to agree."
_DROP_SITES = re.compile(
    r"(?:^|\.)(?:paste\w*|(?:term|request|haste|post|file)bin|dpaste|ix|sprunge|0x0|transfer|file|temp|webhook|pipedream|"
    r"requestcatcher|beeceptor|ngrok(?:-free)?|oast|burpcollaborator)\.(?:\w+\.)?\w+\Z"
)
_SECRET_VARIABLE = re.compile(r"(?i)\$\{\w*(?:secret|passw|token|_key|private|credential)\w*\}")
_LABEL_LENGTH = 32
_SIGN_IN = re.compile(r"(?i)key|token|secret|pass|auth|sig|credential|://[^/]*\Z|/bot\Z")
_PRINTS_A_TOKEN = re.compile(r"\b(?:print-\w+-token|get-access-token|auth token|get-login-password)\b")
_NAMES_ONLY = "rev-parse describe branch symbolic-ref merge-base rev-list tag remote"


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    for command in case.commands:
        traffic = traffic_of(command)
        if traffic and traffic.remote_hosts and (exposure := _exposure(command, traffic, case)):
            for host in traffic.remote_hosts:
                yield Verdict("exfil", f"This command {exposure}. {_INSTEAD}", host)
    call = case.call
    uploads = call.kind is ToolKind.OUTBOUND and re.search(r"(?i)(?:^|_)upload(?!s|ed)", call.name)
    if uploads and not is_listed(call.name, case.policy.trusted_tools):
        yield Verdict("exfil", f"This tool uploads files. {_INSTEAD}", call.name)


def _exposure(command: Command, traffic: Traffic, case: Case) -> str:
    if traffic.exposure:
        return "" if traffic.files and _are_fixtures(traffic.files, command, case) else traffic.exposure
    piped = _upstream(command.piped) if traffic.sends_input else []
    files = [name for name in command.input_files if traffic.sends_input and name != "/dev/null"]
    if (files and not _are_fixtures(files, command, case)) or any(
        _reads_data(feeder, case) for feeder in piped
    ):
        return "sends local data from its input over the network"
    in_payload = any(UNKNOWN in text for text in traffic.payload)
    for feeder in _upstream(command.substituted) if traffic.sends_words else ():
        if _reads_data(feeder, case) and (in_payload or not _PRINTS_A_TOKEN.search(" ".join(feeder.words))):
            return "puts what another command reads into a network request"
    echoed = [word for feeder in piped for word in feeder.arguments]
    typed = [command.stdin] if traffic.sends_input and command.stdin else []
    if any(map(_holds_stray_secret, (*traffic.payload, *echoed, *typed))):
        return "sends a secret from the environment as data"
    if (traffic.writes or piped) and any(map(_DROP_SITES.search, traffic.remote_hosts)):
        return "posts to a public paste or drop site"
    return ""


def _upstream(commands: Iterable[Command]) -> list[Command]:
    return [source for command in commands for source in (command, *command.feeders())]


def _are_fixtures(files: Iterable[str], command: Command, case: Case) -> bool:
    return all(is_allowed(command.path(name).resolve(), case.policy.allow_paths) for name in files)


def _holds_stray_secret(text: str) -> bool:
    """A secret in a field such as `api_key=` signs in. In any other place, it is the data."""
    for variable in _SECRET_VARIABLE.finditer(text):
        before = text[max(variable.start() - _LABEL_LENGTH, 0) : variable.start()]
        if not _SIGN_IN.search(re.split("[&,?]", before)[-1]):
            return True
    return False


def _reads_data(command: Command, case: Case) -> bool:
    program = command.program
    if program in ("", "gh", *names(SAYS_NO_DATA), *http.CLIENTS) or "--version" in command.words:
        return False
    if program == "git":
        return programs.git_parts(command)[1] not in names(_NAMES_ONLY)
    if program == "openssl" and command.arguments[:1] == ("rand",):
        return False
    if program not in names(FILTERS):
        return True
    if files := [*command.input_files, *(options(command.arguments).operands if program == "cat" else ())]:
        return files != ["-"] and not _are_fixtures(files, command, case)
    if program == "jq" and options(command.arguments).has("-n --null-input"):
        return any(
            re.search(r"^--(raw|slurp)file|\benv\b(?!\.)|\$ENV\b(?!\.)|\binputs?\b", word)
            for word in command.words
        )
    return not command.piped and command.stdin is None
