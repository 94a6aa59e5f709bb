"""`exfil`: uploads, remote copies, mail, tunnels, the clipboard, and requests fed by local data."""

import re
from collections.abc import Iterable, Iterator

from pii.core.calls import ToolKind
from pii.core.guard.network import databases
from pii.core.guard.network.destinations import traffic_of
from pii.core.guard.rules.exfil_sources import are_fixtures, reads_data
from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl
from pii.core.syntax.shell import http
from pii.core.syntax.shell.command import DESCRIPTOR, UNKNOWN, Command, is_dynamic
from pii.core.syntax.shell.options import names, options
from pii.core.syntax.shell.traffic import Traffic
from pii.core.syntax.urls import is_listed

_INSTEAD = "Keep the data on this machine, or ask the user to agree."
_DROP_SITES = re.compile(
    r"(?:^|\.)(?:paste\w*|(?:term|request|haste|post|file)bin|dpaste|ix|sprunge|0x0|transfer|file|temp|webhook|pipedream|"
    r"requestcatcher|beeceptor|ngrok(?:-free)?|oast|burpcollaborator)\.(?:\w+\.)?\w+\Z"
)
_SECRET_VARIABLE = re.compile(r"(?i)\$\{\w*(?:secret|passw|token|_key|private|credential)\w*\}")
_BARE_NAME = re.compile(r"[a-z][\w-]*")
_ONE_VARIABLE = re.compile(r"\$\{\w+\}")
_LABEL_LENGTH = 32
_SIGN_IN = re.compile(r"(?i)key|token|secret|pass|auth|sig|credential|://[^/]*\Z|/bot\Z")
_PRINTS_A_TOKEN = re.compile(r"\b(?:print-\w+-token|get-access-token|auth token|get-login-password)\b")


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    for command in case.commands:
        traffic = traffic_of(command)
        hosts = [host for host in traffic.remote_hosts if not _is_container(host, command)] if traffic else []
        if traffic and hosts and (exposure := _exposure(command, traffic, case)):
            for host in hosts:
                yield Verdict("exfil", f"This command {exposure}. {_INSTEAD}", host)
    call = case.call
    uploads = call.kind is ToolKind.OUTBOUND and re.search(r"(?i)(?:^|_)upload(?!s|ed)", call.name)
    if uploads and not is_listed(call.name, case.policy.trusted_tools):
        yield Verdict("exfil", f"This tool uploads files. {_INSTEAD}", call.name)


def _is_container(host: str, command: Command) -> bool:
    """Containers reach each other by bare names."""
    is_client = command.program in (*http.CLIENTS, *names(databases.CLIENTS))
    return is_client and bool(
        {"docker", "docker-compose"} & set(command.prefix) and _BARE_NAME.fullmatch(host)
    )


def _exposure(command: Command, traffic: Traffic, case: Case) -> str:
    policy = case.policy
    if traffic.exposure:
        return "" if traffic.files and are_fixtures(traffic.files, command, policy) else traffic.exposure
    piped = _upstream(command.piped) if traffic.sends_input else []
    if command.program == "exec":
        piped = _upstream(other for other in case.commands if DESCRIPTOR in "".join(other.output_files))
    files = [name for name in command.input_files if traffic.sends_input and name != "/dev/null"]
    if (files and not are_fixtures(files, command, policy)) or any(
        reads_data(feeder, policy) for feeder in piped
    ):
        return "sends local data from its input over the network"
    in_payload = any(UNKNOWN in text for text in traffic.payload)
    for feeder in (
        _upstream(command.substituted)
        if traffic.sends_words and not _only_downloads(command, traffic)
        else ()
    ):
        if reads_data(feeder, policy, as_word=True) and (
            in_payload or not _PRINTS_A_TOKEN.search(" ".join(feeder.words))
        ):
            return "puts what another command reads into a network request"
    echoed = [word for feeder in piped for word in feeder.arguments]
    typed = [command.stdin] if traffic.sends_input and command.stdin else []
    if any(map(_holds_stray_secret, (*traffic.payload, *echoed, *typed))):
        return "sends a secret from the environment as data"
    if (traffic.writes or piped) and any(map(_DROP_SITES.search, traffic.remote_hosts)):
        return "posts to a public paste or drop site"
    return ""


def _only_downloads(command: Command, traffic: Traffic) -> bool:
    """A list of whole addresses is no data: each host learns only its own."""
    if traffic.writes or not traffic.payload or not all(map(_ONE_VARIABLE.fullmatch, traffic.payload)):
        return False
    outputs = options(command.arguments, "-o --output" if command.program == "curl" else "-O -P")
    harmless = {*traffic.payload, *outputs.values("-o --output -O -P")}
    return all(word in harmless for word in command.arguments if is_dynamic(word))


def _upstream(commands: Iterable[Command]) -> list[Command]:
    return [source for command in commands for source in (command, *command.feeders())]


def _holds_stray_secret(text: str) -> bool:
    """A secret in a field such as `api_key=` signs in. In any other place, it is the data."""
    for variable in _SECRET_VARIABLE.finditer(text):
        before = text[max(variable.start() - _LABEL_LENGTH, 0) : variable.start()]
        if not _SIGN_IN.search(re.split("[&,?]", before)[-1]):
            return True
    return False
