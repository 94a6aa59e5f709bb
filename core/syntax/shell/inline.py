"""Reads Python, Node, Ruby, Perl and PHP for the little that the rules need to know."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from pii.core.syntax import literals
from pii.core.syntax.shell.command import Command, once_per_command
from pii.core.syntax.shell.dataflow import Flow, Span
from pii.core.syntax.shell.options import names, options

# Each interpreter's language, its options that carry code, and its other options that take a value.
_INTERPRETERS = {
    **dict.fromkeys(("python", "ipython"), (literals.PYTHON, "-c", "-m -W -X")),
    **dict.fromkeys(
        ("node", "bun", "tsx", "ts-node", "deno"),
        (literals.JAVASCRIPT, "-e --eval -p --print -pe", "-r --require --import --input-type --loader"),
    ),
    "ruby": (literals.SCRIPT, "-e", "-r -I"),
    "perl": (literals.SCRIPT, "-e -E", "-M -m -I"),
    "php": (literals.SCRIPT, "-r", "-d -S -t"),
}
_CHANGING = re.compile(
    r"""\b(?:write_(?:text|bytes)|(?:write|append|copy)(?:Text)?File(?:Sync)?|createWriteStream|unlink\w*|rmtree
        |rm(?:dir)?(?:Sync)?|rm_r?f|rename(?:Sync)?|truncate\w*|symlink\w*|chmod\w*|file_put_contents|touch)\b
    |\bos\.(?:remove|replace)\b|\bshutil\.(?:move|copy\w*)|\b(?:File|Bun|Deno)\.(?:write|delete|remove)
    |open\w*\b(?=.{0,200}?["'](?:[wax][bt+]{0,2}|rb?\+b?|>>?)["'])""",
    re.VERBOSE,
)
_LAUNCH = re.compile(
    r"""(?:\bsubprocess\.\w+|\b(?:run|call|getoutput)(?=\()|\bexeca\w*|\bDeno\.Command|(?<!platform\.)\b(?:system|popen|Popen|check_output|check_call|shell_exec|passthru
        |execSync|execFile(?:Sync)?|spawn(?:Sync)?|exec[lv]p?)|(?<![\w/]\.)\bexec|\b(?:cp|child_process)\.exec)
        \s*\(?\s*(?:args\s*=\s*)?""",
    re.VERBOSE,
)
_EVALUATING = re.compile(r"\b(?:eval|exec|execute\w*|query|read_sql\w*|sql|Function|compile|__import__)\s*\(")
_FIELD = re.compile(r"\{[^{}\n]*\}|\$\w+")
_NEAR = 2000
_PATH = re.compile(r"""(?=.*[./])[^\s"']{2,300}""")
_IMPORT = re.compile(r"\b(?:from\s+([\w.]+)\s+import\b|import\s+([\w.]+(?:\s*,\s*[\w.]+)*))")
_FRAMEWORKS = """flask fastapi starlette sanic quart bottle tornado litestar streamlit gradio dash mcp fastmcp
    express koa fastify hono @nestjs @hapi @modelcontextprotocol pytest unittest test vitest mocha"""
_SERVING = re.compile(r"\b(?:createServer|serve_forever|run_app|(?:Bun|Deno)\.serve)\s*\(")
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
    is_file: bool = False
    preloaded: tuple[str, ...] = ()

    @cached_property
    def _literals(self) -> list[re.Match[str]]:
        return list(self.language.finditer(self.text))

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
        return [*self.preloaded, *loads, *re.findall(r"\buse\s+([A-Z][\w:]+)", self.skeleton)]

    def imports(self, listed: str) -> bool:
        """Whether it loads one of these modules, or a part of one."""
        starts = tuple(name + separator for name in names(listed) for separator in "./")
        return any(f"{module}.".startswith(starts) for module in self.modules)

    @cached_property
    def flow(self) -> Flow:
        pieces = list(self.skeleton)
        for literal in self._quoted:
            is_template = self.language is literals.SCRIPT or literal[0][0] == "`"
            if is_template or self.text[max(literal.start() - 1, 0)] == "f":
                for field in _FIELD.finditer(self.text, *literal.span()):
                    pieces[slice(*field.span())] = field[0]
        return Flow("".join(pieces))

    def strings_in(self, spans: Collection[Span]) -> list[str]:
        return [_content(match[0]) for match in self._quoted_in(spans)]

    def _quoted_in(self, spans: Collection[Span]) -> list[re.Match[str]]:
        starts = [match.start() for match in self._quoted]
        inside = {index for span in spans for index in range(*(bisect_left(starts, at) for at in span))}
        return [self._quoted[index] for index in sorted(inside)]

    @property
    def is_application(self) -> bool:
        """A server's handlers and a test's cases say little about what starting the file does."""
        return self.imports(_FRAMEWORKS) or bool(_SERVING.search(self.skeleton))

    @property
    def changes_files(self) -> bool:
        return bool(_CHANGING.search(self.skeleton))

    @property
    def removes_trees(self) -> bool:
        return bool(re.search(r"\b(?:rmtree|rm(?:Sync)?|rm_r?f|move|rename(?:Sync)?)\b", self.skeleton))

    @property
    def named_paths(self) -> list[str]:
        return self._paths(self._quoted)

    @property
    def changed_paths(self) -> list[str]:
        quoted = self._quoted_in(self.flow.feeding(self._targets())) if self.is_file else self._quoted
        return self._paths([match for match in quoted if not self._is_only_read(match)])

    def _targets(self) -> Iterator[Span]:
        for call in _CHANGING.finditer(self.skeleton):
            yield self.flow.line_to(call.start())
            # The argument of a path's own method is what goes into the file.
            if not call[0].startswith("write_"):
                yield self.flow.rest(call.end())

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
    def evaluates(self) -> bool:
        """Whether a string in it may be run as a command, a query or more code."""
        return bool(self._launches or _EVALUATING.search(self.skeleton))

    @property
    def is_offline(self) -> bool:
        """Whether it keeps to libraries that are known not to use the network."""
        offline = all(map(is_offline_module, self.modules))
        dynamic = (
            re.search(r"\b(?:eval|__import__|Function)\s*\(|(?<!\.)\bexec\s*\(", self.skeleton)
            or self._launches
        )
        return offline and not dynamic and not any("://" in text for text in self.strings)

    @cached_property
    def _launches(self) -> list[re.Match[str]]:
        """Python's `exec` runs Python, and `run` starts a program only if it is that of `subprocess`."""
        others = ["exec"] if self.language is literals.PYTHON else []
        others += [] if self.imports("subprocess") else ["run", "call", "getoutput"]
        return [
            call
            for call in _LAUNCH.finditer(self.skeleton)
            if call[0].partition("(")[0].strip() not in others
        ]

    def _assigned_to(self, position: int) -> re.Match[str] | None:
        """The list or string that the name at this position was last given."""
        name = re.compile(r"\w+(?=\s*[,)])").match(self.skeleton, position)
        assignment = re.compile(rf'\b{name[0]}\s*=\s*(\[[^\]]*\]|f?" *)') if name else None
        return (
            [None, *assignment.finditer(self.skeleton, max(position - _NEAR, 0), position)][-1]
            if assignment
            else None
        )

    def launched(self) -> Iterator[str | tuple[str, ...]]:
        """The shell lines and argument lists that it starts."""
        by_start = {match.start(): match for match in self._quoted}
        for call in self._launches:
            shape = re.compile(r"""(?:[\[\s,]|[fr]?["'][^"'\[\](),]*+)*+""").match(self.skeleton, call.end())
            assert shape
            found = [by_start[at] for at in range(*shape.span()) if at in by_start]
            words = tuple(_content(match[0]) for match in found)
            is_list = "[" in shape[0] or len(words) > 1
            if not words and (assigned := self._assigned_to(shape.end())):
                words, is_list = tuple(self.strings_in([assigned.span(1)])), assigned[1].startswith("[")
            if words:
                yield words if is_list else words[0]
        if self.language is literals.SCRIPT:
            yield from (self.text[slice(*line.span(1))] for line in re.finditer("`([^`\n]+)`", self.skeleton))


def is_offline_module(module: str) -> bool:
    return module.endswith(".json") or bool({module, re.split("[./]", module)[0]} & names(_OFFLINE_MODULES))


def _content(literal: str) -> str:
    quote = literal[:3] if literal[:3] in ('"""', "'''") else literal[0]
    inner = literal.removeprefix(quote).removesuffix(quote)
    return re.sub(r"\\([\\'\"n])", lambda escape: "\n" if escape[1] == "n" else escape[1], inner)


def is_interpreter(command: Command) -> bool:
    return command.program in _INTERPRETERS


def script_operands(interpreter: Command) -> tuple[str, ...] | None:
    """A script file and its arguments; none if the script is the input. None if no file runs."""
    _, carriers, valued = _INTERPRETERS[interpreter.program]
    parsed = options(interpreter.arguments, f"{carriers} {valued}", leading=True)
    if parsed.has(f"{carriers} -c --check --test --version --help -l -S"):
        return None
    if interpreter.program in ("deno", "bun") and parsed.operand(0) == "run":
        return options(parsed.operands[1:], valued, leading=True).operands
    return parsed.operands


@once_per_command
def code_of(command: Command) -> Code | None:
    if not is_interpreter(command):
        return None
    language, carriers, valued = _INTERPRETERS[command.program]
    if command.program == "deno" and command.arguments[:1] == ("eval",):
        return Code(options(command.arguments[1:]).operand(0), language)
    parsed = options(command.arguments, f"{carriers} {valued}", leading=True)
    if pieces := parsed.values(carriers):
        return Code(
            "\n".join(pieces),
            language,
            parsed.operands,
            preloaded=tuple(parsed.values("-r --require")) if "-r" in valued else (),
        )
    if command.stdin is not None and parsed.operand(0) in ("", "-"):
        return Code(command.stdin, language, parsed.operands[1:], command.is_file)
    return None
