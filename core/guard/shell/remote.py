"""The traffic of ssh, copying tools, raw sockets and database clients."""

import re
from collections.abc import Callable

from pii.core.guard.network import URL, host_of
from pii.core.guard.shell import programs
from pii.core.guard.shell.command import Command, is_dynamic
from pii.core.guard.shell.options import Options, names, options
from pii.core.guard.shell.traffic import COPIES, TUNNELS, UPLOADS, Traffic
from pii.core.guard.shell.wrappers import SSH_VALUED

_REMOTE_PATH = re.compile(r"[a-z]+://|(?:[^/:@]+@)?(?:\[[^/]+\]|[^/:]+):")
_RSYNC_VALUED = """-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter --chmod
    --chown --port --bwlimit --timeout --link-dest --log-file --rsync-path --backup-dir --max-size --min-size"""
_DATABASE_VARIABLES = ("PGHOST", "PGHOSTADDR", "PGSERVICE", "MYSQL_HOST")
DATABASE_TOOLS = """psql pgcli usql pg_dump pg_dumpall pg_restore pg_isready createdb dropdb createuser mysql mycli
    mysqldump mysqladmin mysqlimport redis-cli valkey-cli mongosh mongo mongodump mongoexport mongoimport
    mongorestore clickhouse clickhouse-client sqlcmd cockroach kcat kafkacat kafka-console-consumer
    kafka-console-producer kafka-topics kafka-consumer-groups"""


def _detours(parsed: Options) -> list[str]:
    settings = [re.split("[= ]", setting, maxsplit=1) for setting in parsed.values("-o")]
    routes = [setting[-1] for setting in settings if re.match("(?i)hostname|proxy", setting[0])]
    return [*parsed.values("-J"), *routes]


def _ssh(command: Command) -> Traffic:
    parsed = options(command.arguments, SSH_VALUED, leading=True)
    later = options(parsed.operands[1:], SSH_VALUED, leading=True)
    both = Options((*parsed.given, *later.given), later.operands)
    tunnels = both.has("-R -w") or any(
        setting.lower().startswith("remoteforward") for setting in both.values("-o")
    )
    # A script on the input is a list of commands for the other machine, and no upload.
    runs_script = re.fullmatch(r"(sudo )?(ba|z)?sh( -s.*)?", " ".join(later.operands)) and not command.piped
    return Traffic(
        tuple(map(host_of, (parsed.operand(0), *_detours(both)))),
        exposure=TUNNELS if tunnels else "",
        sends_input=not (both.has("-n") or runs_script),
        addresses=(parsed.operand(0), *both.values("-J")),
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
    batch = any(name != "-" for name in parsed.values("-b -f"))
    host = parsed.operand(0) or next(
        iter(re.findall(r"\bopen\s+(?:-\S+\s+\S+\s+)*([^\s;]+)", script)), "a server"
    )
    return Traffic((host_of(host.lstrip("/")),), UPLOADS if puts or batch else "", True, addresses=(host,))


def _netcat(command: Command) -> Traffic:
    parsed = options(
        command.arguments,
        "-p -s -w -i -q -x -X -e -c --exec --sh-exec -b -l"
        if command.program == "telnet"
        else "-p -s -w -i -q -x -X -e -c --exec --sh-exec",
    )
    host = "" if parsed.has("-U") else parsed.operand(0)
    if parsed.has("-l --listen") and (not host or host.isdigit() or host == "0.0.0.0"):
        host = "whoever connects"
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
    return Traffic((*hosts, *(["whoever connects"] if listeners else [])), exposure, sends_input=True)


def _openssl(command: Command) -> Traffic:
    parsed = options(command.arguments, "-connect -host")
    hosts = parsed.values("-connect -host") if parsed.operand(0) == "s_client" else []
    return Traffic(tuple(map(host_of, hosts)), sends_input=True)


def _lookup(command: Command) -> Traffic:
    names_ = [
        word.lstrip("@")
        for word in command.arguments
        if re.match(r"(?![-+]|[\d.]{1,5}\Z).*[.:]|localhost|\$", word)
    ]
    return Traffic(tuple(map(host_of, names_)) or ("a name server",))


def _browser(command: Command) -> Traffic:
    urls = [word for word in command.arguments if URL.match(word) or word.startswith(("mailto:", "$"))]
    return Traffic(tuple(map(host_of, urls)), payload=tuple(urls))


def _database(command: Command) -> Traffic:
    valued = "-h --host -S --url --uri -b --bootstrap-server --broker-list --eval"
    queries = programs.sql_texts(command)
    words = [word for word in command.arguments if word not in queries and not word.startswith("-p")]
    parsed = options(words, valued)
    hosts = parsed.values(
        "-h --host --bootstrap-server --broker-list"
        + {"sqlcmd": " -S", "kcat": " -b", "kafkacat": " -b"}.get(command.program, "")
    )
    hosts += [command.env[name] for name in _DATABASE_VARIABLES if name in command.env]
    if command.program in programs.SQL_CLIENTS:
        client = programs.sql_options(command)
        targets = [*client.operands[:1], *client.values("-d --dbname --url")]
    else:
        targets = [word for word in words if URL.search(word) or re.fullmatch(r"\$\{\w*UR[LI]\}", word)]
    targets += (
        parsed.operands[:1] if command.program in ("mongosh", "mongo") and "/" in parsed.operand(0) else []
    )
    for target in targets:
        hosts += re.findall(r"\b(?:host|hostaddr|service)=([^\s&]+)", target)
        hosts += URL.findall(target) or ([target] if target.startswith("$") or "/" in target else [])
    hosts += [
        found for query in queries for found in re.findall(r"\\c(?:onnect)?\s+(\S*(?:://|host=)\S*)", query)
    ]
    named = tuple(host_of(part) for host in hosts for part in host.split(",") if not part.isdigit())
    return Traffic(named, sends_input=not any(map(is_dynamic, named)), sends_words=False)


READERS: dict[str, Callable[[Command], Traffic]] = {
    **dict.fromkeys(("ssh", "mosh"), _ssh),
    **dict.fromkeys(("scp", "rsync", "pscp", "rcp"), _copy),
    **dict.fromkeys(("sftp", "ftp", "lftp", "tftp", "ncftp", "smbclient", "cadaver"), _file_session),
    **dict.fromkeys(("nc", "telnet"), _netcat),
    **dict.fromkeys(names("dig nslookup host ping ping6 traceroute mtr whois drill"), _lookup),
    **dict.fromkeys(names("open xdg-open lynx w3m links websocat wscat aria2c"), _browser),
    **dict.fromkeys(names(DATABASE_TOOLS), _database),
    "socat": _socat,
    "openssl": _openssl,
}
