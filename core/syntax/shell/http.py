"""The traffic of curl, wget and HTTPie."""

import re
from collections.abc import Callable, Iterable

from pii.core.syntax.shell.command import Command
from pii.core.syntax.shell.options import Options, options
from pii.core.syntax.shell.traffic import UPLOADS, Traffic
from pii.core.syntax.urls import host_of

_CURL_BODIES = "-d --data --data-binary --data-ascii --json"
_CURL_ROUTES = "-x --proxy --preproxy --socks4 --socks4a --socks5 --socks5-hostname"
_CURL_VALUED = f"""{_CURL_BODIES} {_CURL_ROUTES} --data-raw --data-urlencode --url-query -F --form
    --form-string -T --upload-file -H --header -X --request -u --user -o --output -A --user-agent -e --referer
    -b --cookie -c --cookie-jar -w --write-out -m --max-time --connect-timeout --retry --retry-delay
    --retry-max-time --url -K --config -E --cert --key --cacert --capath --resolve --connect-to --unix-socket
    -r --range -C --continue-at -D --dump-header --output-dir --limit-rate --max-redirs --proto --proto-redir
    --oauth2-bearer --aws-sigv4 -U --proxy-user --noproxy --interface --mail-from --mail-rcpt --variable -z
    --time-cond -Y -y --trace --stderr --trace-ascii --netrc-file --ciphers --max-filesize --tls-max
    --cert-type --key-type --pass -Q --quote"""
_WGET_VALUED = """--post-file --body-file --post-data --body-data --method --header -O --output-document -o -a
    -P --directory-prefix -i --input-file -U --user-agent --user --password -t --tries -T --timeout -e
    --execute -l -w --wait -A -R -D --referer --load-cookies --save-cookies"""
_HTTPIE_VALUED = (
    "-a --auth -A --auth-type -o --output --session -p --print --proxy --timeout --verify --raw --style"
)
_READING_METHODS = ("GET", "HEAD", "OPTIONS")
_INPUT = ("-", ".", "/dev/stdin")


def curl_options(command: Command) -> Options:
    return options(command.arguments, _CURL_VALUED)


def wget_options(command: Command) -> Options:
    return options(command.arguments, _WGET_VALUED)


def _traffic(
    command: Command, urls: Iterable[str], files: list[str], bodies: list[str], method: str
) -> Traffic:
    urls = tuple(urls)
    proxies = [value for name, value in command.env.items() if re.fullmatch("(?i)(https?|all)_proxy", name)]
    # An input that the call does not show comes from a caller that pii cannot see.
    is_fed = command.piped or command.input_files or command.stdin is not None
    return Traffic(
        tuple(map(host_of, (*urls, *proxies))),
        exposure=UPLOADS if any(name not in _INPUT or not is_fed for name in files) else "",
        sends_input=any(name in _INPUT for name in files),
        writes=method.upper() not in _READING_METHODS if method else bool(files or bodies),
        payload=(*urls, *bodies),
        files=() if command.substituted else tuple(files),
    )


def _curl(command: Command) -> Traffic:
    parsed = curl_options(command)
    forms = parsed.values("-F --form")
    encoded = parsed.values("--data-urlencode --url-query --variable")
    files = [
        *parsed.values("-T --upload-file"),
        *(body[1:] for body in parsed.values(f"{_CURL_BODIES} -H --header") if body.startswith("@")),
        *(found[1] for form in forms if (found := re.match(r"[^=]*=[@<]([^;]*)", form))),
        *(found[1] for field in encoded if (found := re.match("[^=]*?@(.*)", field))),
    ]
    bodies = [*parsed.values(f"{_CURL_BODIES} --data-raw --form-string"), *forms, *encoded]
    urls = [] if parsed.has("--unix-socket") else [*parsed.operands, *parsed.values("--url")]
    routes = [
        *parsed.values(_CURL_ROUTES),
        *(":".join(route.split(":")[2:]) for route in parsed.values("--resolve --connect-to")),
        *("the host in its config" for _ in parsed.values("-K --config")),
    ]
    method = next(iter(parsed.values("-X --request")), "GET" if parsed.has("-G --get") else "")
    return _traffic(command, [*urls, *routes], files, bodies, method)


def _wget(command: Command) -> Traffic:
    parsed = wget_options(command)
    urls = [*parsed.operands, *("the hosts in its list" for _ in parsed.values("-i --input-file"))]
    files, bodies = parsed.values("--post-file --body-file"), parsed.values("--post-data --body-data")
    return _traffic(command, urls, files, bodies, next(iter(parsed.values("--method")), ""))


def _httpie(command: Command) -> Traffic:
    parsed = options(command.arguments, _HTTPIE_VALUED)
    words = list(parsed.operands)
    method = (
        words.pop(0)
        if len(words) > 1 and re.fullmatch("(?i)get|head|options|post|put|patch|delete", words[0])
        else ""
    )
    urls, items = [*words[:1], *(proxy.partition(":")[2] for proxy in parsed.values("--proxy"))], words[1:]
    files = [found[1] for item in items if (found := re.match(r"[^=:@]*(?::?=|:|==)?@(.*)", item))]
    fields = [item for item in items if re.match("[^=:]*:?=(?!=)", item)] + parsed.values("--raw")
    is_fed = command.piped or command.input_files or command.stdin
    return _traffic(command, urls, [*files, *(["-"] if is_fed else [])], fields, method)


CLIENTS: dict[str, Callable[[Command], Traffic]] = {
    **dict.fromkeys(("curl", "curlie"), _curl),
    "wget": _wget,
    **dict.fromkeys(("http", "https", "httpie", "xh", "xhs"), _httpie),
}
