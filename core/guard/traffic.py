"""What one command does on the network, by its program's record or by its code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tree_sitter import Node

from pii.core.syntax.grammars import text_of
from pii.core.syntax.shell.code import LANGUAGES, Code, code_of
from pii.core.syntax.shell.command import Command, once_per_command
from pii.core.syntax.urls import URL, host_of, is_loopback

UPLOADS = "uploads a file"
_EXPOSURES = {
    "uploads": UPLOADS,
    "publishes": "publishes files",
    "tunnels": "opens this machine to the outside",
    "mails": "sends mail",
    "clipboard": "puts data on the clipboard",
    "copies_away": "copies files to another machine",
}
_ONLY_TRIES = frozenset(("--dry-run", "--dry-run=client", "--dryrun", "--help", "--version"))
_INPUT = ("-", ".", "/dev/stdin")
_CLIPBOARD = "the clipboard"
_SOCKET_FILE = re.compile("/dev/(?:tcp|udp)/([^/]+)")
_SHARE = re.compile(r"(?i)[\\/]{2}(?!wsl\b)(\w[\w.-]+)[\\/]")
_BUCKET = re.compile("(?:s3|gcs|gs|az|abfss?|hf)://")
_HOST_NAME = re.compile(
    r"(?i)\A((?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|app|co|cloud|test|example)|localhost|[\d.]{7,15})\Z|\bhost=([^\s;]+)"
)


@dataclass(frozen=True, repr=False)
class Traffic:
    hosts: Sequence[str]
    """A service's name stands in where the command does not name the host."""
    exposure: str = ""
    """How it gives data away whatever feeds it, in words that follow "This command"."""
    sends_input: bool = False
    writes: bool = False
    """Whether the request changes something at the other end."""
    urls: Sequence[str] = ()
    files: Sequence[str] = ()
    logins: Sequence[str] = ()
    """The texts that only sign it in."""

    @property
    def remote_hosts(self) -> list[str]:
        return [host for host in dict.fromkeys(self.hosts) if not is_loopback(host)]


@once_per_command
def traffic_of(command: Command) -> Traffic | None:
    """None for a program that is not known to use the network."""
    own = _by_code(code, command.is_file) if (code := code_of(command)) else _by_record(command)
    by_files = _by_files(command)
    if own and by_files:
        return replace(own, hosts=[*own.hosts, *by_files.hosts], exposure=by_files.exposure or own.exposure)
    return own or by_files


def _by_files(command: Command) -> Traffic | None:
    """Bash's sockets and Windows' shares look like files."""
    files = (*command.input_files, *command.output_files, *command.error_files)
    if hosts := [found[1] for name in files if (found := _SOCKET_FILE.match(name))]:
        # `echo > /dev/tcp/host/port` only tests a port.
        says_nothing = command.has("prints_no_data") and not command.substituted
        return Traffic(hosts, "writes to a raw socket" if command.output_files and not says_nothing else "")
    written = (*command.output_files, *command.find("tees"), *command.find("target"))
    for names, exposure in ((written, _EXPOSURES["copies_away"]), (command.find("paths"), "")):
        if hosts := [found[1].lower() for name in names if (found := _SHARE.match(name))]:
            return Traffic(hosts, exposure)
    return None


def _by_record(command: Command) -> Traffic | None:
    only_tries = not _ONLY_TRIES.isdisjoint(command.arguments)
    role = "" if only_tries else next(filter(command.has, _EXPOSURES), "")
    urls, files = command.find("urls"), [] if only_tries else command.find("sends_files")
    hosts = [_CLIPBOARD] if role == "clipboard" else list(map(host_of, (*urls, *command.find("hosts"))))
    if not (role or hosts or command.has("online")):
        return None
    # An input that the call does not show comes from a caller that pii cannot see.
    is_fed = command.piped or command.input_files or command.stdin is not None
    method = "".join(command.find("method")[:1]).upper()
    return Traffic(
        hosts or [command.record.text("service") or command.program],
        _EXPOSURES.get(role, ""),
        sends_input=command.has("sends_input") or any(name in _INPUT for name in files),
        writes=method not in ("GET", "HEAD", "OPTIONS") if method else bool(files or command.has("bodies")),
        urls=urls,
        files=[name for name in files if name not in _INPUT or not is_fed],
        logins=command.find("logins") + command.find("own_logins"),
    )


def _by_code(code: Code, is_file: bool) -> Traffic | None:
    if code.uses("clipboards") and code.calls("copies"):
        return Traffic([_CLIPBOARD], _EXPOSURES["clipboard"])
    saved_to = code.strings(node for call in code.calls("saves") for node in call.arguments[:1])
    if buckets := list(filter(_BUCKET.match, saved_to)):
        return Traffic(list(map(host_of, buckets)), UPLOADS)
    services, connects = code.uses("services"), code.calls("connects") or code.nodes("connects")
    if not (services or connects or (code.uses("clients") and not code.is_application)):
        unnamed = ["a database that the code picks"] if code.nodes("environment") else []
        return Traffic(_hosts(code, code.strings()) or unnamed) if code.uses("databases") else None
    sending = code.calls("sends") + (code.calls("service_writes") if services else [])
    second = (call for call in code.calls("sends_second") if call.arguments[1:])
    sending += [call for call in second if call.arguments[1] not in code.nodes("option")]
    sent = request_parts(code)
    texts = [*code.strings(sent if is_file else None), *code.arguments]
    writes = bool(sending or code.options("bodies") or {"POST", "PUT", "PATCH", "DELETE"} & set(texts))
    # A script that only downloads may read files too, so the data must have a way into the request.
    builds_url = "params" in code.text or any(re.search(r"://.*(?:\{|%s|[?&=/]\Z)", text) for text in texts)
    uploads = (writes or builds_url) and _reads_data(code, sent)
    puts = code.uses("copiers") and any(call.name.endswith(".put") for call in sending)
    hosts = _hosts(code, texts) or _hosts(code, [] if services else code.strings())
    if services and not (hosts and code.options("endpoints")):
        table = LANGUAGES.table["modules"]["services"].items()
        hosts += [
            host for key, host in table for name in services if name.lower().startswith(tuple(key.split()))
        ]
    return Traffic(
        hosts or ["a host that the code picks"],
        UPLOADS if uploads or puts or code.calls("uploads") else "",
        writes=writes,
        urls=list(filter(URL.match, texts)),
        logins=code.strings(code.feeding(code.options("logins")) - sent),
    )


def request_parts(code: Code, with_logins: bool = False) -> set[Node]:
    """The parts of the code that can end up in a request."""
    calls = code.calls("sends requests connects service_writes")
    waiting = [node for call in calls for node in call.arguments]
    waiting += [node for call in calls if call.name.endswith(".pipe") for node in call.receiver]
    waiting += [child for node in code.nodes("connects") for child in node.named_children]
    skipped = set(code.options("settings" if with_logins else "logins settings"))
    parts = [part for node in waiting for part in (node.named_children if node.type == "object" else [node])]
    return code.feeding(part for part in parts if part not in skipped)


def _hosts(code: Code, texts: list[str]) -> list[str]:
    named = [found[1] or found[2] for text in texts if (found := _HOST_NAME.search(text))]
    spots = [
        *code.options("hosts"),
        *(node for call in code.calls("takes_host") for node in call.arguments[:1]),
    ]
    return list(map(host_of, (*filter(URL.match, texts), *named, *code.strings(spots))))


def _reads_data(code: Code, sent: set[Node]) -> bool:
    readers = {call.node for call in code.calls("reads")} - set(code.nodes("connects"))
    secrets = (re.search("(?i)secret|passw|private", text_of(n)) for n in code.nodes("environment", sent))
    selects = (re.match(r"(?i)\s*select\b.*\bfrom\b", text) for text in code.strings(sent))
    is_read = code.nodes("reads", sent) or not readers.isdisjoint(code.nodes("call", sent))
    return bool(is_read or any(secrets) or (code.calls("queries") and any(selects)))
