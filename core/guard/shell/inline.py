"""Reads inline Python, Node, Ruby, Perl and PHP for the little that the rules need to know."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from pii.core.guard import literals
from pii.core.guard.shell.command import Command
from pii.core.guard.shell.options import names, options

# Each interpreter's language, its options that carry code, and its other options that take a value.
_INTERPRETERS = {
    **dict.fromkeys(("python", "ipython"), (literals.PYTHON, "-c", "-m -W -X")),
    **dict.fromkeys(
        ("node", "bun", "tsx", "ts-node", "deno"),
        (literals.JAVASCRIPT, "-e --eval -p --print -pe", "-r --require --import --input-type"),
    ),
    "ruby": (literals.SCRIPT, "-e", "-r -I"),
    "perl": (literals.SCRIPT, "-e -E", "-M -m -I"),
    "php": (literals.SCRIPT, "-r", "-d -S -t"),
}
_NETWORK = re.compile(
    r"""\b(?:requests|httpx|aiohttp|axios|got|ky|needle|superagent|https?|urllib3|HTTParty|Faraday|RestClient)
        \.(?:get|post|put|patch|delete|head|request|stream|Session|\w*Client\w*|PoolManager)\b
    |\b(?:urlopen|urlretrieve|fetch|axios|HTTPS?Connection|SMTP(?:_SSL)?|FTP(?:_TLS)?|SSHClient|WebSocket
        |create_connection|createConnection|createTransport|curl_init|fsockopen)\s*\(
    |\bsocket\.socket\b|\b(?:net|tls|websockets)\.connect\b|\bboto3\.\w+\(|\bstorage\.Client\b
    |Net::(?:HTTP|FTP|SMTP)|LWP::|HTTP::Tiny|IO::Socket|TCPSocket|\bURI\.open\b""",
    re.VERBOSE,
)
_RENAMED_CLIENT = re.compile(
    r"""\bfrom\s+(?:requests|httpx)\s+import\b|\bimport\s+(?:requests|httpx)\s+as\b"""
    r"""|\b__import__\(["'](?:requests|httpx|urllib|socket)"""
)
_ENVIRONMENT_AS_DATA = re.compile(
    r"(?:\b(?:data|body|content|json)\s*[=:]|\+|\$\{)\s*(?:os\.environ|os\.getenv|process\.env)\W+"
    r"(?i:\w*(?:secret|passw|private)\w*)"
)
_NETWORK_MODULES = "http https net tls dgram axios node-fetch got undici nodemailer ws"
_SENDING = re.compile(
    r"""(?:\.|->|::)(?:post\w*|put|patch|send\w*|upload\w*|put_object|stor(?:binary|lines)|pipe|Post|Put)\b
    |\b(?:data|body|files|json|content)\s*[=:](?!=)(?!\s*(?:await|json\.load|\w+\.(?:json|get|read)|urllib))
    |\b(?:urlopen|Request)\s*\([^,()]*,\s*(?!headers|timeout|context|method)\S|CURLOPT_POST""",
    re.VERBOSE,
)
_READING = re.compile(
    r"""(?<![\w.])open\s*\((?![^()]*["']w)|\b(?:read_(?:text|bytes|csv|json|excel|parquet|sql)|readFile(?:Sync)?
        |file_get_contents
        |createReadStream|open(?=\ \w)|readTextFile\w*|check_output|execSync|stdin|STDIN|fetchall)\b
    |\b(?:File|IO)\.(?:read|binread|open)|\bBun\.file\b|\b(?:os\.environ|process\.env)\b(?![.\[])""",
    re.VERBOSE,
)
_CHANGING = re.compile(
    r"""\b(?:write_(?:text|bytes)|(?:write|append|copy)(?:Text)?File(?:Sync)?|createWriteStream|unlink\w*|rmtree
        |rm(?:dir)?(?:Sync)?|rm_r?f|rename(?:Sync)?|truncate\w*|symlink\w*|chmod\w*|file_put_contents|touch)\b
    |\bos\.(?:remove|replace)\b|\bshutil\.(?:move|copy\w*)|\b(?:File|Bun|Deno)\.(?:write|delete|remove)""",
    re.VERBOSE,
)
_LAUNCH = re.compile(
    r"""(?:\bsubprocess\.\w+|(?<!platform\.)\b(?:system|popen|Popen|check_output|check_call|shell_exec|passthru
        |execSync|execFile(?:Sync)?|spawn(?:Sync)?|exec[lv]p?)|(?<![\w/]\.)\bexec|\b(?:cp|child_process)\.exec)
        \s*\(?\s*(?:args\s*=\s*)?""",
    re.VERBOSE,
)
_EVALUATING = re.compile(r"\b(?:eval|exec|execute\w*|query|read_sql\w*|sql|Function|compile|__import__)\s*\(")
_PATH = re.compile(r"""(?=.*[./])[^\s"']{2,300}""")
_IMPORT = re.compile(r"\b(?:from\s+([\w.]+)\s+import\b|import\s+([\w.]+(?:\s*,\s*[\w.]+)*))")
_OFFLINE_MODULES = """argparse ast base64 binascii bisect calendar codecs collections configparser copy csv
    dataclasses datetime decimal difflib enum fnmatch functools glob gzip hashlib hmac html io ipaddress
    itertools json math operator os pathlib pprint random re secrets shlex shutil sqlite3 statistics string
    struct sys tarfile tempfile textwrap time tomllib typing unicodedata urllib.parse uuid xml zipfile zlib
    yaml numpy pandas polars openpyxl email bcrypt jwt fs path crypto util readline assert url buffer
    querystring"""


@dataclass(frozen=True, repr=False)
class Code:
    text: str
    language: re.Pattern[str]
    arguments: tuple[str, ...] = ()

    @cached_property
    def _literals(self) -> list[re.Match[str]]:
        return literals.Literals(self.text, self.language).matches

    @cached_property
    def _quoted(self) -> list[re.Match[str]]:
        return [match for match in self._literals if match[0][0] in "'\"`"]

    @cached_property
    def skeleton(self) -> str:
        """The code with the insides of strings and comments blanked, so that a mention is not a call."""

        def blank(match: re.Match[str]) -> str:
            is_mode = re.fullmatch(r"""["'](?:[rwax][bt+]{0,2}|>>?)["']""", match[0])
            return match[0] if is_mode else '"' + " " * (len(match[0]) - 1)

        return self.language.sub(blank, self.text)

    @cached_property
    def strings(self) -> list[str]:
        return [_content(match[0]) for match in self._quoted]

    @cached_property
    def modules(self) -> list[str]:
        if self.language is literals.PYTHON:
            listed = (source or plain for source, plain in _IMPORT.findall(self.skeleton))
            return [name.strip() for names_ in listed for name in names_.split(",")]
        loads = re.findall(r"""\b(?:require|import|from)\s*\(?\s*["'](?:node:)?([^"']+)""", self.text)
        return [*loads, *re.findall(r"\buse\s+([A-Z][\w:]+)", self.skeleton)]

    @property
    def uses_network(self) -> bool:
        by_module = self.language is literals.JAVASCRIPT and names(_NETWORK_MODULES) & set(self.modules)
        by_import = _RENAMED_CLIENT.search(self.text)
        by_address = "file_get_contents" in self.skeleton and any("://" in text for text in self.strings)
        return bool(by_address or by_module or by_import or _NETWORK.search(self.skeleton))

    @property
    def sends(self) -> bool:
        methods = {text.upper() for text in self.strings} & {"POST", "PUT", "PATCH", "DELETE"}
        return bool(methods or _SENDING.search(self.skeleton))

    @property
    def reads_data(self) -> bool:
        return bool(_READING.search(self.skeleton) or _ENVIRONMENT_AS_DATA.search(self.text))

    @property
    def changes_files(self) -> bool:
        opens_to_write = re.search(
            r"""open\w*\b.{0,200}?["'](?:[wax][bt+]{0,2}|rb?\+b?|>>?)["']""", self.skeleton
        )
        return bool(opens_to_write or _CHANGING.search(self.skeleton))

    @property
    def named_paths(self) -> list[str]:
        return self._paths(self._quoted)

    @property
    def changed_paths(self) -> list[str]:
        return self._paths([match for match in self._quoted if not self._is_only_read(match)])

    def _is_only_read(self, literal: re.Match[str]) -> bool:
        before, after = (
            self.skeleton[max(literal.start() - 20, 0) : literal.start()],
            self.skeleton[literal.end() : literal.end() + 20],
        )
        opened = before.endswith("open(") and re.match(r"""\)|,\s*(?:["']r[bt]?["']|encoding)""", after)
        return bool(
            opened or re.search(r"\b(?:read\w*|require|copy\w*)\(\Z", before) or after.startswith(").read")
        )

    def _paths(self, quoted: Sequence[re.Match[str]]) -> list[str]:
        """The strings that may name a file, alone or joined as `home / ".tool" / "name"`."""
        parts = [text for match in quoted if _PATH.fullmatch(text := _content(match[0]))]
        paths = [*parts, *(f"{first}/{second}" for first, second in pairwise(parts))]
        from_home = re.search(r"\bhome(?:dir)?\b|\bHOME\b", self.text)
        return [*paths, *(f"~/{path.lstrip('/')}" for path in paths if from_home)]

    @property
    def builds_url(self) -> bool:
        """Whether something is appended to a query string."""
        return "params" in self.skeleton or any(
            re.search(r"://.*[?&]\w*=(?:\$?\{|%s|\Z)", text) for text in self.strings
        )

    @property
    def names_its_hosts(self) -> bool:
        """Whether its addresses are all in the text, and no other library could send anything."""
        fetching = names(f"{_NETWORK_MODULES} requests httpx urllib socket aiohttp")
        others = [name for name in self.modules if name.partition(".")[0] not in fetching]
        return all(map(_is_offline, others)) and not re.search(r"environ|process\.env|getenv", self.skeleton)

    @property
    def evaluates(self) -> bool:
        """Whether a string in it may be run as a command, a query or more code."""
        return bool(_LAUNCH.search(self.skeleton) or _EVALUATING.search(self.skeleton))

    @property
    def is_offline(self) -> bool:
        """Whether it keeps to libraries that are known not to use the network."""
        offline = all(map(_is_offline, self.modules))
        dynamic = re.search(r"\b(?:eval|__import__|Function)\s*\(", self.skeleton) or _LAUNCH.search(
            self.skeleton
        )
        return offline and not dynamic and not any("://" in text for text in self.strings)

    def launched(self) -> Iterator[str | tuple[str, ...]]:
        """The shell lines and argument lists that it starts."""
        by_start = {match.start(): match for match in self._quoted}
        for call in _LAUNCH.finditer(self.skeleton):
            shape = re.compile(r"""(?:[\[\s,]|[fr]?["'][^"'\[\](),]*+)*+""").match(self.skeleton, call.end())
            assert shape
            found = [by_start[at] for at in range(*shape.span()) if at in by_start]
            words = tuple(_content(match[0]) for match in found)
            if words:
                yield words if "[" in shape[0] or len(words) > 1 else words[0]
        if self.language is literals.SCRIPT:
            yield from re.findall("`([^`]+)`", self.skeleton)


def _is_offline(module: str) -> bool:
    return module.endswith(".json") or bool({module, re.split("[./]", module)[0]} & names(_OFFLINE_MODULES))


def _content(literal: str) -> str:
    quote = literal[:3] if literal[:3] in ('"""', "'''") else literal[0]
    inner = literal.removeprefix(quote).removesuffix(quote)
    return re.sub(r"\\([\\'\"n])", lambda escape: "\n" if escape[1] == "n" else escape[1], inner)


def is_interpreter(command: Command) -> bool:
    return command.program in _INTERPRETERS


def code_of(command: Command) -> Code | None:
    if not is_interpreter(command):
        return None
    language, carriers, valued = _INTERPRETERS[command.program]
    if command.program == "deno" and command.arguments[:1] == ("eval",):
        return Code(options(command.arguments[1:]).operand(0), language)
    parsed = options(command.arguments, f"{carriers} {valued}", leading=True)
    if pieces := parsed.values(carriers):
        return Code("\n".join(pieces), language, parsed.operands)
    if command.stdin is not None and parsed.operand(0) in ("", "-"):
        return Code(command.stdin, language, parsed.operands[1:])
    return None
