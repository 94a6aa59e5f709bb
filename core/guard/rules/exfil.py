"""`exfil`: uploads, remote copies, mail, tunnels, the clipboard, and requests fed by local data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pii.core.calls import ToolKind
from pii.core.guard.rules import WORDS
from pii.core.guard.traffic import UPLOADS, Traffic, traffic_of
from pii.core.guard.verdicts import Case, Verdict
from pii.core.hookspecs import hookimpl
from pii.core.policy import Policy
from pii.core.policy.allowed_paths import is_allowed
from pii.core.syntax.shell.changes import written_files
from pii.core.syntax.shell.code import code_of
from pii.core.syntax.shell.command import DESCRIPTOR, UNKNOWN, Command, is_dynamic, with_feeders
from pii.core.syntax.urls import is_listed

_INSTEAD = "Keep the data on this machine."
_LABEL_LENGTH = 32
_COMMANDS_BACK = 64


@hookimpl
def pii_judge(case: Case) -> Iterator[Verdict]:
    for command in case.commands:
        traffic = traffic_of(command)
        hosts = [host for host in traffic.remote_hosts if not _is_container(host, command)] if traffic else []
        if traffic and hosts and (exposure := _exposure(command, traffic, case)):
            yield from (Verdict("exfil", f"This command {exposure}. {_INSTEAD}", host) for host in hosts)
    call = case.call
    uploads = call.kind is ToolKind.OUTBOUND and re.search(r"(?i)(?:^|_)upload(?!s|ed)", call.name)
    if uploads and not is_listed(call.name, case.policy.trusted_tools):
        yield Verdict("exfil", f"This tool uploads files. {_INSTEAD}", call.name)


def _is_container(host: str, command: Command) -> bool:
    """Containers reach each other by bare names."""
    is_client = command.record.text("service") == "localhost"
    return (
        is_client
        and any("docker" in word for word in command.prefix)
        and host.replace("-", "").isidentifier()
    )


def _exposure(command: Command, traffic: Traffic, case: Case) -> str:
    is_fixture = traffic.files and _are_fixtures(traffic.files, command, case.policy)
    if traffic.exposure and not is_fixture:
        return traffic.exposure
    if _hold_data(traffic.files, command, case):
        return UPLOADS
    piped = with_feeders(*command.piped) if traffic.sends_input else []
    if command.program == "exec":
        piped = with_feeders(*(it for it in case.commands if DESCRIPTOR in "".join(it.output_files)))
    inputs = [name for name in command.input_files if traffic.sends_input and name != "/dev/null"]
    if _hold_data(inputs, command, case) or any(_reads_data(feeder, case) for feeder in piped):
        return "sends local data from its input over the network"
    if any(_reads_data(feeder, case, as_word=True) for feeder in _sent_as_words(command, traffic)):
        return "puts what another command reads into a network request"
    texts = [word for feeder in piped for word in feeder.arguments]
    typed = [command.stdin] if traffic.sends_input and command.stdin else []
    if any(map(_holds_stray_secret, (*traffic.urls, *command.find("bodies"), *texts, *typed))):
        return "sends a secret from the environment as data"
    if (traffic.writes or piped) and any(map(WORDS.regex("drop_site").search, traffic.remote_hosts)):
        return "posts to a public paste or drop site"
    return ""


def _hold_data(files: Iterable[str], reader: Command, case: Case) -> bool:
    """A file that the same call wrote from literal text is no more than a body written out in the command."""
    for name in files:
        if not _are_fixtures([name], reader, case.policy):
            writers = with_feeders(*_writers(name, reader, case.commands))
            texts = (text for writer in writers for text in (*writer.arguments, writer.stdin or ""))
            without_writers = replace(case, commands=())
            if not writers or any(map(_holds_stray_secret, texts)):
                return True
            if any(_reads_data(writer, without_writers) for writer in writers):
                return True
    return False


def _writers(name: str, reader: Command, commands: Sequence[Command]) -> list[Command]:
    """The earlier commands that give a file all that it holds. Empty if it held something before."""
    path, writers = reader.path(name), list[Command]()
    end = commands.index(reader) if reader in commands else 0
    for command in commands[max(end - _COMMANDS_BACK, 0) : end]:
        # Two names that are only known at run time are the same if they have the same origin.
        is_same = not is_dynamic(name) or set(reader.substituted) <= set(command.substituted)
        if path in written_files(command) and is_same:
            writers += [command] if writers or not (command.appends or command.has("appends")) else []
        elif writers and path.name in " ".join(command.words) and not command.has("keeps_text"):
            writers.append(command)
    return writers


def _sent_as_words(command: Command, traffic: Traffic) -> list[Command]:
    dynamic = [word for word in command.arguments if is_dynamic(word)]
    # A list of whole addresses is no data: each host learns only its own.
    addresses = [url for url in traffic.urls if re.fullmatch(r"\$\{\w+\}", url) and not traffic.writes]
    if not command.has("sends_words") or (addresses and set(dynamic) <= {*addresses, *command.find("edits")}):
        return []
    signs_in = all(word.endswith(tuple(traffic.logins)) for word in dynamic if UNKNOWN in word)
    is_token = WORDS.regex("token_source").search
    sources = with_feeders(*command.substituted)
    return [each for each in sources if not (signs_in and is_token(" ".join(each.words)))]


def _holds_stray_secret(text: str) -> bool:
    """A secret in a field such as `api_key=` signs in. In any other place, it is the data."""
    starts = (found.start() for found in WORDS.regex("secret_variable").finditer(text))
    labels = (re.split("[&,?]", text[max(start - _LABEL_LENGTH, 0) : start])[-1] for start in starts)
    return not all(map(WORDS.regex("login_label").search, labels))


def _are_fixtures(files: Iterable[str], command: Command, policy: Policy) -> bool:
    paths = (None if is_dynamic(name) else command.path(name).resolve() for name in files)
    return all(path and is_allowed(path, policy.allow_paths) for path in paths)


def _reads_data(command: Command, case: Case, as_word: bool = False) -> bool:
    """With `as_word`, its output stands in another command's words, where a version is the likely need."""
    if command.has("urls") and (traffic := traffic_of(command)):
        # What a server on this machine answers is local data too.
        return not as_word and not traffic.remote_hosts
    if command.has("prints_no_data") or WORDS.regex("version_option").search(" ".join(command.arguments)):
        return False
    files = [*command.input_files, *(code.strings() if (code := code_of(command)) else command.find("reads"))]
    if as_word and files and all(map(WORDS.regex("describes_project").fullmatch, files)):
        return False
    if not command.has("filter") or command.has("edits"):
        return True
    if files:
        return files != ["-"] and _hold_data(files, command, case)
    return not command.piped and command.stdin is None
