"""The traffic of ssh, copying tools, raw sockets and name look-ups."""

import re
from collections.abc import Callable

from pii.core.syntax.shell.command import Command, is_dynamic
from pii.core.syntax.shell.options import Options, names, options
from pii.core.syntax.shell.traffic import COPIES, TUNNELS, UPLOADS, Traffic
from pii.core.syntax.shell.wrappers import ssh_parts
from pii.core.syntax.urls import URL, host_of

_REMOTE_PATH = re.compile(r"[a-z]+://|(?:[^/:@]+@)?(?:\[[^/]+\]|[^/:]+):")
_RSYNC_VALUED = """-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter --chmod
    --chown --port --bwlimit --timeout --link-dest --log-file --rsync-path --backup-dir --max-size
    --min-size"""
_NETCAT_VALUED = "-p -s -w -i -q -x -X -e -c --exec --sh-exec"
_ANYONE = "whoever connects"


def _detours(parsed: Options) -> list[str]:
    settings = [re.split("[= ]", setting, maxsplit=1) for setting in parsed.values("-o")]
    routes = [setting[-1] for setting in settings if re.match("(?i)hostname|proxy", setting[0])]
    return [*parsed.values("-J"), *routes]


def _ssh(command: Command) -> Traffic:
    given, address, words = ssh_parts(command)
    forwards = any(setting.lower().startswith("remoteforward") for setting in given.values("-o"))
    # A script on the input is a list of commands for the other machine, and no upload.
    runs_script = re.fullmatch(r"(sudo )?(ba|z)?sh( -s.*)?", " ".join(words)) and not command.piped
    return Traffic(
        tuple(map(host_of, (address, *_detours(given)))),
        exposure=TUNNELS if forwards or given.has("-R -w") else "",
        sends_input=not (given.has("-n") or runs_script),
        addresses=(address, *given.values("-J")),
    )


def _copy(command: Command) -> Traffic:
    is_rsync = command.program == "rsync"
    parsed = options(command.arguments, _RSYNC_VALUED if is_rsync else "-c -D -F -i -J -l -o -P -S -X")
    remote = [word for word in parsed.operands if _REMOTE_PATH.match(word)]
    target = parsed.operands[-1] if len(parsed.operands) > 1 else ""
    # scp has no local use, so a target in a variable is a remote one.
    remote += [target] if is_dynamic(target) and not (is_rsync or remote) else []
    uploads = target in remote and not (is_rsync and parsed.has("-n --dry-run --list-only"))
    hosts = [host_of(word) for word in ([target] if uploads else remote)] + list(
        map(host_of, _detours(parsed))
    )
    return Traffic(
        tuple(hosts), COPIES if uploads else "", addresses=tuple(remote), files=parsed.operands[:-1]
    )


def _file_session(command: Command) -> Traffic:
    parsed = options(command.arguments, "-b -B -c -e -F -i -J -o -P -p -u -f")
    script = "\n".join([command.stdin or "", *parsed.values("-e -c"), *parsed.operands])
    puts = re.search(
        r"(?:^|[\s;])(?:m?put|reput|send|append|mirror\s+(?:-\S+\s+)*(?:-\w*R|--reverse))\b", script
    )
    batch = any(name != "-" for name in parsed.values("-b -f")) or "://" in "".join(parsed.values("-u"))
    host = parsed.operand(0) or next(
        iter(re.findall(r"\bopen\s+(?:-\S+\s+\S+\s+)*([^\s;]+)", script)), "a server"
    )
    return Traffic((host_of(host.lstrip("/")),), UPLOADS if puts or batch else "", True, addresses=(host,))


def _netcat(command: Command) -> Traffic:
    parsed = options(command.arguments, _NETCAT_VALUED)
    host = "" if parsed.has("-U") else parsed.operand(0)
    if parsed.has("-l --listen") and (not host or host.isdigit() or host == "0.0.0.0"):
        host = _ANYONE
    exposure = TUNNELS if parsed.has("-e -c --exec --sh-exec") else ""
    return Traffic((host, *map(host_of, parsed.values("-x"))), exposure, sends_input=not parsed.has("-z"))


def _socat(command: Command) -> Traffic:
    ends = options(command.arguments, "-t -T -b").operands
    sockets = [re.match(r"(?i)(?:tcp|udp|ssl|openssl|socks|proxy)[\w-]*:([^:,]*)", end) for end in ends]
    hosts = [found[1] for found in sockets if found and not found[1].isdigit()]
    listeners = [
        end for end in ends if re.match(r"(?i)(tcp|udp|ssl|openssl)\w*-l", end) and "bind=127." not in end
    ]
    serves = any(re.match("(?i)(file|open|gopen|exec|system):|[./]", end) for end in ends)
    exposure = TUNNELS if listeners else UPLOADS if serves else ""
    return Traffic((*hosts, *([_ANYONE] if listeners else [])), exposure, sends_input=True)


def _openssl(command: Command) -> Traffic:
    parsed = options(command.arguments, "-connect -host")
    hosts = parsed.values("-connect -host") if parsed.operand(0) == "s_client" else []
    return Traffic(tuple(map(host_of, hosts)), sends_input=True)


def _lookup(command: Command) -> Traffic:
    is_name = re.compile(r"(?![-+]|[\d.]{1,5}\Z).*[.:]|localhost|\$").match
    hosts = tuple(host_of(word) for word in command.arguments if is_name(word))
    return Traffic(hosts or ("a name server",))


def _browser(command: Command) -> Traffic:
    urls = [word for word in command.arguments if URL.match(word) or word.startswith(("mailto:", "$"))]
    return Traffic(tuple(map(host_of, urls)), sends_input=True, payload=tuple(urls))


READERS: dict[str, Callable[[Command], Traffic]] = {
    **dict.fromkeys(("ssh", "mosh", "ssh-copy-id"), _ssh),
    **dict.fromkeys(("scp", "rsync", "pscp", "rcp"), _copy),
    **dict.fromkeys(("sftp", "ftp", "lftp", "tftp", "ncftp", "smbclient", "cadaver"), _file_session),
    **dict.fromkeys(("nc", "telnet"), _netcat),
    **dict.fromkeys(
        names("dig nslookup host ping ping6 traceroute mtr whois drill nmap ssh-keyscan"), _lookup
    ),
    **dict.fromkeys(names("open xdg-open lynx w3m links websocat wscat aria2c"), _browser),
    "socat": _socat,
    "openssl": _openssl,
}
