"""Real code, translations, manuals and logs with no people in them, from the packages in clean_text.toml.

    python -m training.clean_text OUT [--pack TRAINING_PACK]

Writes OUT/{train,dev,test}/{code,translations,docs,logs}.jsonl.gz, rows of `{"source", "lang", "text"}`.
`lang` is the file's format. Needs pip, npm and Debian's apt-get. Downloads are kept in OUT/packages.
"""

import argparse
import csv
import gzip
import html
import io
import json
import random
import re
import shlex
import subprocess
import sys
import tarfile
import tomllib
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, zip_longest
from pathlib import Path, PurePosixPath
from typing import NamedTuple

TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
CLIENTS = {
    "pip": [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--quiet"],
    "npm": ["npm", "pack", "--silent", "--ignore-scripts"],
    "apt": ["apt-get", "download", "-qq"],
}
# Characters per format.
BUDGETS = {
    "train": {"code": 1_300_000, "translations": 1_500_000, "docs": 2_000_000, "logs": 1_500_000},
    "dev": {"code": 45_000, "translations": 60_000, "docs": 80_000, "logs": 50_000},
    "test": {"code": 150_000, "translations": 150_000, "docs": 150_000, "logs": 150_000},
}
# Short rows in the small parts, so that they hold many files.
LONGEST_ROW = {"train": 20_000, "dev": 5_000, "test": 5_000}
_LONGEST_LINE = 1000  # Longer ones are minified.
_LARGEST_FILE = 400_000
_FORMATS = {
    "python": "py", "javascript": "js mjs jsx", "typescript": "ts tsx", "go": "go", "rust": "rs",
    "java": "java", "c": "c h cc cpp hpp", "ruby": "rb rake", "php": "php", "shell": "sh bash zsh bats",
    "csharp": "cs", "kotlin": "kt", "sql": "sql", "web": "css scss html vue", "lock": "lock sum",
    "config": "yml yaml json toml ini xml gradle", "make": "mk cmake gyp makefile dockerfile",
}  # fmt: skip
LANGUAGES = {suffix: language for language, suffixes in _FORMATS.items() for suffix in suffixes.split()}

_SKIPPED = re.compile(
    r"(?i)author|contribut|change|history|news|release|licen[cs]e|copying|copyright|notice|credit|thanks"
    r"|maintainer|conduct|faker|fixture|\.min\.|\.map$|package\.json$|emoji|lorem|bundle|route_guide"
)
_LOCALE = re.compile(r"(?i)/(locales?|i18n|langs?|languages|translations?|l10n)/")
_OTHER_LANGUAGE = re.compile(
    r"(?i)[/._-](zh|cn|ja|jp|ko|kr|ru|es|fr|de|pt|tr|it|id)(cn|tw|kr|br|la|eu)?[/._-]"
)
_PEOPLE = re.compile(
    r"(?i)author|copyright|\(c\)|©|contribut(?:ed|or)|thank|courtesy|credits?\b(?!.card)|maintainer|translator"
    r"|translated by|signed-off|作者|感谢|[\w.+-]@[\w-]+\.[a-z]{2}|(?:todo|fixme|note|xxx|bug) ?\(\w"
    r"|\[@\w|(?:by|from|via|cc|to) @\w|twitter\.com/|/(?:home|users)/(?!runner|user|me\b)\w|\bet al\b"
    r"|(?<![a-z])(?:alice|bob|john|jane|joe|doe|smith|james|david|mary|sarah?|michael|mike|peter|tom|fred|tobi"
    r"|jack|eve|carol|charlie|dave|steve|paul|george|susan|jim|jeff|jennifer|wendy|sandy)(?![a-z])|张三|李四"
    r"|\bthx\b|'s avatar|github\.com/[\w-]+/?[)\">]"
    r"|(?-i:\b(?:[Bb]y|[Ff]rom) [A-Z][a-z]+ [A-Z][a-z.])"
)
_TWO_CAPITALISED = re.compile(r"\b(?=([A-Z][a-zà-ž]{2,}) (?:[A-Z]\. )?([A-Z][a-zà-ž]{2,}))")
_QUOTED_WORD = re.compile(r"""(?:name\W+|[(\[])["']([A-Z][a-z]{2,})["']""")


class Row(NamedTuple):
    kind: str
    source: str
    lang: str
    text: str


def fetch(client: str, package: str, downloads: Path) -> Path:
    folder = downloads / client / package.replace("/", "+")
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        done = subprocess.run([*CLIENTS[client], package], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{client} could not fetch {package}. Mend clean_text.toml.\n{done.stderr}")
    return next(folder.iterdir())


def members(archive: Path) -> Iterator[tuple[str, bytes]]:
    if archive.suffix == ".whl":
        with zipfile.ZipFile(archive) as wheel:
            yield from ((name, wheel.read(name)) for name in wheel.namelist() if not name.endswith(".mo"))
        return
    if archive.suffix == ".deb":
        packed = subprocess.check_output(["dpkg-deb", "--fsys-tarfile", archive])
    else:
        packed = archive.read_bytes()
    with tarfile.open(fileobj=io.BytesIO(packed), mode="r|*") as tar:
        for member in tar:
            if member.isfile() and (file := tar.extractfile(member)):
                name, content = member.name, file.read()
                zipped = name.endswith(".gz") and "/doc/" in name
                yield (name[:-3], gzip.decompress(content)) if zipped else (name, content)


def classify(name: str, content: bytes) -> tuple[str, str] | None:
    """A file's kind and format."""
    suffix = PurePosixPath(name.removesuffix(".ejs")).name.rpartition(".")[2].lower()
    if _SKIPPED.search(name) or len(content) < 400:
        return None
    if suffix in ("po", "xlf") or (_LOCALE.search(name) and suffix in ("json", "yml", "properties", "js")):
        return "translations", suffix
    if suffix == "html" and "/manual/" in name:
        return None if "/en/" in name else ("docs", "manual")
    if suffix in ("md", "rst", "markdown", "rdoc", "metadata"):
        foreign = _OTHER_LANGUAGE.search(name) or len(re.findall(rb"[\xc3\xd0\xd1\xe3-\xed]", content)) > 30
        return "docs", "translated" if foreign else "english"
    if suffix == "log":
        return "logs", "samples"
    if re.match(rb"#!.*\b(?:ba|z)?sh\n", content):
        return "code", "shell"
    if name.endswith(("-lock.json", "shrinkwrap.json", "-lock.yaml")):
        return "code", "lock"
    return ("code", LANGUAGES[suffix]) if suffix in LANGUAGES else None


def pieces(text: str, longest: int) -> list[str]:
    """Runs of whole lines, without a message catalogue's header, which lists its translators."""
    before, header, after = text.partition('msgid ""\nmsgstr ""\n')
    body = after.partition("\n\n")[2] if header else before
    lines = "".join(line for line in body.splitlines(True) if len(line) < _LONGEST_LINE)
    return re.findall(rf"(?s).{{1,{longest - 1}}}\n", lines)


def without_people(text: str, given_names: frozenset[str]) -> str:
    words = set(re.findall(r"\b[a-z]+\b", text))

    def names_someone(line: str) -> bool:
        pairs = _TWO_CAPITALISED.findall(line)
        pairs += [(name, name) for name in _QUOTED_WORD.findall(line)]
        return bool(_PEOPLE.search(line)) or any(
            first in given_names and first.lower() not in words and last.lower() not in words
            for first, last in pairs
        )

    return "".join(line for line in text.splitlines(True) if not names_someone(line))


def package_rows(package: str, archive: Path, longest: int) -> list[Row]:
    rows = []
    for name, content in members(archive):
        if len(content) < _LARGEST_FILE and (found := classify(name, content)):
            text = content.decode(errors="replace")
            if found[1] == "manual":
                text = html.unescape(re.sub(r"\n\s*\n", "\n\n", re.sub(r"<[^>]*>", "", text)))
            if "\ufffd" not in text and "General Public License" not in text:
                source = f"{package}/{name.removeprefix('./')}"
                rows += [Row(found[0], source, found[1], each) for each in pieces(text, longest)[:6]]
    return random.Random(package).sample(rows, len(rows))


def log_rows(source: str, lang: str, text: str, part: str) -> list[Row]:
    rows = [Row("logs", source, lang, each) for each in pieces(text, LONGEST_ROW[part] // 2)]
    return random.Random(source).sample(rows, len(rows))


def local_logs(part: str) -> Iterator[list[Row]]:
    """This computer's own logs and listings, so these rows differ between computers."""
    for pattern in TABLE[part].get("logs", ()):
        paths = sorted(Path("/").glob(str(Path(pattern).expanduser())[1:]))
        yield log_rows(pattern, "system", "".join(path.read_text(errors="replace") for path in paths), part)
    for command in TABLE[part].get("commands", ()):
        done = subprocess.run(shlex.split(command), capture_output=True, text=True, errors="replace")
        yield log_rows(command, "commands", done.stdout + done.stderr, part)


def sample_logs(part: str, downloads: Path) -> Iterator[list[Row]]:
    """Servers' logs and commands' output that a package quotes in its parsers' tests, split by file."""
    share = {"train": range(6), "dev": range(6, 7), "test": range(7, 10)}[part]
    for name, content in members(fetch("pip", TABLE["quoted_logs"], downloads)):
        if "/tests/" in name and zlib.crc32(name.encode()) % 10 in share:
            for quoted in re.findall(r'(?s)= r?"""(.*?)"""', content.decode(errors="replace")):
                timed = len(re.findall(r"(?m)^.{0,40}\d\d:\d\d:\d\d", quoted)) * 2 > quoted.count("\n")
                yield log_rows(name, "servers" if timed else "reports", quoted, part)


def ci_logs(pack: Path) -> list[Row]:
    with gzip.open(pack / "unlabelled/ci_logs.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [Row("logs", "ci_logs", "ci", json.loads(line)["text"]) for line in lines]


def read_given_names(pack: Path) -> frozenset[str]:
    with gzip.open(pack / "values/given_names.tsv.gz", "rt", encoding="utf-8") as lines:
        return frozenset(row["name"] for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def select(sources: Iterable[list[Row]], budgets: dict[str, int], names: frozenset[str]) -> Iterator[Row]:
    """Takes a row from each source in turn, so that no package fills a format's budget alone."""
    queues: dict[tuple[str, str], dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for number, rows in enumerate(sources):
        for row in rows:
            queues[row.kind, row.lang][number].append(row)
    for (kind, _), by_source in sorted(queues.items()):
        left = budgets[kind]
        for row in filter(None, chain.from_iterable(zip_longest(*by_source.values()))):
            text = without_people(row.text, names)
            if len(text) >= 200:
                yield row._replace(text=text)
                if (left := left - len(text)) <= 0:
                    break


def write(folder: Path, rows: Iterable[Row], seen: set[str]) -> None:
    lines = defaultdict(list)
    for kind, source, lang, text in rows:
        if text not in seen:
            seen.add(text)
            row = {"source": source, "lang": lang, "text": text}
            lines[kind].append(json.dumps(row, ensure_ascii=False) + "\n")
    folder.mkdir(parents=True, exist_ok=True)
    for kind, found in lines.items():
        (folder / f"{kind}.jsonl.gz").write_bytes(gzip.compress("".join(found).encode(), 5, mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--pack", type=Path, help="adds its CI logs, and drops lines with its given names")
    parser.add_argument("--parts", nargs="+", choices=list(BUDGETS), default=list(BUDGETS))
    options = parser.parse_args()
    names = read_given_names(options.pack) if options.pack else frozenset()
    seen: set[str] = set()
    for part in options.parts:
        wanted = [(client, package) for client in CLIENTS for package in TABLE[part][client]]
        with ThreadPoolExecutor(4) as pool:
            archives = list(pool.map(lambda each: fetch(*each, options.out / "packages"), wanted))
        sources = [
            package_rows(package, archive, LONGEST_ROW[part])
            for (_, package), archive in zip(wanted, archives, strict=True)
        ]
        sources += [*local_logs(part), *sample_logs(part, options.out / "packages")]
        if options.pack and part == "train":
            sources.append(ci_logs(options.pack))
        write(options.out / part, select(sources, BUDGETS[part], names), seen)


if __name__ == "__main__":
    main()
