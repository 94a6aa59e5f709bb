"""Each format's own reader, the spots that it is tried on, and the values. `VALUE` marks a spot."""

import configparser
import csv
import html.parser
import io
import json
import string
import sys
import tomllib
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit
from xml.etree import ElementTree

import dotenv
import yaml

KNOWN = ["O'Faherty", "Mv3#wren@Oak/2", "Kx7$tarling9", "12 Fern St, Apt #4: rear", "Gül 山田", "+15550142"]
_SIGNS = [
    *"'\"\\`$!&|;<>(){}[]*?~#%=,.:@/- an1é’😀",
    "${x}",
    "\\n",
    "&lt;",
    "%41",
    "''",
    '"""',
    "]]>",
    "#{",
    "{{",
]
_LOOK_TYPED = ["no", "null", "0123", "4821", "1984-03-17", "1e5", "12:30", "(555) 014-2231", "a\tb", "a\nb"]


def values(rng, count):
    """Passwords as generators make them, runs of signs that formats care about, and text like a type."""
    everything = string.ascii_letters + string.digits + string.punctuation
    makers = [
        lambda: "".join(rng.choices(everything, k=10)),
        lambda: "".join(rng.choices(string.ascii_letters + string.digits + "!@#$%^&*", k=14)),
        lambda: "".join(rng.choices(_SIGNS, k=rng.randint(1, 4))),
        lambda: rng.choice(_LOOK_TYPED),
    ]
    return KNOWN + [makers[index % len(makers)]() for index in range(count - len(KNOWN))]


class Language(NamedTuple):
    """A program prints each of its spots, and `=END=` on a line after each."""

    command: str
    statement: str
    spots: list[str]
    file: str = "BODY"
    skips: str = "(?!)"
    """The values that this way of reading them would change."""


_QUOTES = ["'VALUE'", '"VALUE"']
_PRINTLN = 'println(SPOT); println("=END=")'
_JSX = """const h = (tag, props, ...inner) => (props ? props.a : inner.join(""));
const it = <p>It's</p>;\nBODY"""
_VUE = """node -e 'const {parse} = require("vue/compiler-sfc"), {createSSRApp} = require("vue");
const {template} = parse(require("fs").readFileSync("a.vue", "utf8")).descriptor;
const Say = {props: ["a"], render() {
  console.log((this.a ?? this.$slots.default()[0].children) + "\\n=END=") }};
const app = createSSRApp({template: template.content, components: {Say}});
require("vue/server-renderer").renderToString(app)'"""

LANGUAGES = {
    "a.py": Language(
        f"{sys.executable} -IS a.py",
        "print(SPOT, '=END=', sep='\\n')  # it's",
        [*_QUOTES, '"""VALUE"""', "r'VALUE'", "f'{\"\"}VALUE'"],
    ),
    "a.js": Language(
        "node a.js",
        "/it's/; console.log(SPOT + '\\n=END='); // it's",
        [*_QUOTES, '`${""}VALUE`', "`${'VALUE'}`"],
    ),
    "a.tsx": Language(
        "esbuild a.tsx --jsx-factory=h | node",
        "console.log((SPOT as string) + '\\n=END=');",
        [*_QUOTES, "<p>VALUE</p>", '<p a="VALUE"/>', "<p a='VALUE'/>", "<p>{'VALUE'}</p>"],
        _JSX,
    ),
    "a.vue": Language(
        _VUE,
        "<i>It's</i>SPOT",
        ["<Say>VALUE</Say>", '<Say a="VALUE"/>', "<Say :a=\"'VALUE'\"/>", "<Say>{{ 'VALUE' }}</Say>"],
        "<template><p>BODY</p></template>",
        skips=r"[\t\n]|  |\A | \Z",
    ),
    "a.rb": Language(
        "ruby a.rb",
        'x = SPOT\nprint x, "\\n=END=\\n" # it\'s',
        [*_QUOTES, "<<~E.chop\n  VALUE\nE", "<<~'E'.chop\n  VALUE\nE", "\"#{'VALUE'}\""],
    ),
    "a.php": Language(
        "php a.php",
        'echo SPOT, "\\n=END=\\n"; // it\'s',
        [*_QUOTES, "<<<E\nVALUE\nE", "<<<'E'\nVALUE\nE"],
        "It's\n=START=\n<?php\nBODY",
    ),
    "a.pl": Language("perl a.pl", 'print SPOT, "\\n=END=\\n"; # it\'s', _QUOTES),
    "a.lua": Language("lua5.4 a.lua", "print(SPOT) print('=END=') -- it's", [*_QUOTES, "[[VALUE]]"]),
    "a.R": Language("Rscript a.R", "cat(SPOT, '\\n=END=\\n', sep='') # it's", [*_QUOTES, 'r"(VALUE)"']),
    "a.sh": Language(
        "bash a.sh",
        "SPOT\nprintf '%s\\n=END=\\n' \"$x\" # it's",
        ["x=VALUE", "x='VALUE'", 'export x="VALUE"'],
    ),
    "a.ps1": Language(
        "pwsh -NoProfile -File a.ps1",
        "Write-Output SPOT\nWrite-Output '=END=' # it's",
        [*_QUOTES, "@'\nVALUE\n'@", '@"\nVALUE\n"@', "VALUE"],
    ),
    "a.sql": Language("sqlite3 < a.sql", "SELECT SPOT; SELECT '=END='; -- it's", ["'VALUE'"]),
    "a.go": Language(
        "go run a.go",
        'fmt.SPOT; fmt.Println("\\n=END=") // it\'s',
        ['Print("VALUE")', "Print(`VALUE`)", 'Printf("VALUE")'],
        'package main\nimport "fmt"\nfunc main() {\nBODY\n}',
    ),
    "a.rs": Language(
        "rustc a.rs && ./a",
        'println!(SPOT); println!("=END="); // it\'s',
        ['"VALUE"', '"{}", "VALUE"', '"{}", r"VALUE"', '"{}", r#"VALUE"#'],
        "fn f<'a>() {}\nfn main() {\nBODY\n}",
    ),
    "a.c": Language(
        "gcc -std=c11 a.c && ./a.out",
        'printf(SPOT); puts("\\n=END=");',
        ['"VALUE"', '"%s", "VALUE"'],
        "#include <stdio.h>\nchar q = '\"';\nint main() {\nBODY\n}",
    ),
    "A.java": Language(
        "java -Dfile.encoding=UTF-8 A.java",
        'System.out.println(SPOT + "\\n=END="); // it\'s',
        ['"VALUE"', '"""\n  VALUE"""'],
        "class A { public static void main(String[] a) {\nBODY\n} }",
    ),
    "a.cs": Language(
        "mcs a.cs && mono a.exe",
        'System.Console.WriteLine(SPOT + "\\n=END=");',
        ['"VALUE"', '@"VALUE"', '$"VALUE{e}"', '$@"VALUE"'],
        'class A { static void Main() { var e = "";\nBODY\n} }',
    ),
    "a.kts": Language("kotlinc -script a.kts", _PRINTLN, ['"VALUE"', '"""VALUE"""']),
    "a.gradle": Language("groovy a.gradle", _PRINTLN + " // it's", [*_QUOTES, "'''VALUE'''", '"""VALUE"""']),
    "a.dart": Language(
        "dart a.dart",
        "print(SPOT); print('=END='); // it's",
        [*_QUOTES, "r'VALUE'", "'''VALUE'''", "'${e}VALUE'"],
        "void main() { var e = '';\nBODY\n}",
    ),
    "a.tf": Language(
        "echo 'base64encode(join(\"\", local.a))' | tofu console | tr -d '\"' | base64 -d",
        'SPOT, "\\n=END=\\n",',
        ['"VALUE"', '"${""}VALUE"', "chomp(<<E\nVALUE\nE\n)"],
        "locals {\na = [\nBODY\n]\n}\n",
    ),
    "Makefile": Language(
        "make -s",
        "SPOT",
        ["X := VALUE\n$(info $(X))\n$(info =END=)", "all::\n\t@printf '%s\\n=END=\\n' 'VALUE'"],
        "BODY\nall::\n",
    ),
    "a.properties": Language(
        "printf %s 'class R { public static void main(String[] a) throws Exception { "
        " new java.util.Properties() {"
        ' public Object put(Object k, Object v) { System.out.println((k.equals("k") ? v : k) + "\\n=END=");'
        ' return null; } }.load(new java.io.FileInputStream("a.properties")); } }\' > R.java;'
        " java -Dfile.encoding=UTF-8 R.java",
        "# it's\nSPOT",
        ["k=VALUE", "k : VALUE", "VALUE=1"],
    ),
    # Docker's own reader needs its engine. But for backticks, it takes these quotes as the shell does.
    "Dockerfile": Language(
        "sed 's/^ENV //; s/^RUN //' Dockerfile | bash",
        "# it's\nSPOT\nRUN printf '%s\\n=END=\\n' \"$k\"",
        ["ENV k=VALUE j=1", "ENV k='VALUE'", 'ENV k="VALUE"', "RUN k='VALUE'"],
        skips="`",
    ),
    ".env": Language("bash .env", "k=SPOT\nprintf '%s\\n=END=\\n' \"$k\"", [*_QUOTES, "VALUE"]),
}


class _Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found += dict(attributes).get("k", "")

    def handle_data(self, data):
        self.found += data.replace("It's", "")


def _ini(text, **options):
    parser = configparser.ConfigParser(**options)
    parser.read_string(text)
    return parser["s"]["k"]


def _dotenv(text):
    return dotenv.dotenv_values(stream=io.StringIO(text))["k"]


def _compose(text):
    """Compose reads YAML, and then expands `$` as Python's templates do."""
    found = yaml.safe_load(text)["services"]["a"]["environment"]
    return string.Template(found["k"] if isinstance(found, dict) else found[0][2:]).substitute()


def _cell(delimiter):
    return lambda text: list(csv.reader(io.StringIO(text), delimiter=delimiter))[1][1]


def _password(read):
    return lambda text: unquote(urlsplit(read(text)).password)


def _query(read):
    return lambda text: parse_qs(urlsplit(read(text)).query)["q"][0]


def _json(text):
    return str(json.loads(text)["k"])


def _yaml(text):
    return yaml.safe_load(text)["k"]


def _toml(text):
    return str(tomllib.loads(text)["k"])


def _python(text):
    names = {}
    exec(text, names)
    return names["k"]


def _xml(text):
    root = ElementTree.fromstring(text)
    return root.get("k", root.text)


_DATABASE, _SEARCH = "postgres://app:VALUE@db.test/x", "https://a.test/s?q=VALUE&n=1"
_SERVICE = "services:\n  a:\n    image: a\n    environment:\n      "

# A file's name, its text and how its spot is read.
FILES = [
    *(("a.json", f'{{"n": "it\'s",\n"k": {spot}}}\n', _json) for spot in ('"VALUE"', "VALUE")),
    *(
        ("a.toml", f"# it's\nk = {spot}\n", _toml)
        for spot in (*_QUOTES, "'''VALUE'''", '"""VALUE"""', "VALUE")
    ),
    ("a.toml", "VALUE = 1\n", lambda text: next(iter(tomllib.loads(text)))),
    *(("a.yaml", f"n: it's\nk: {spot}\n", _yaml) for spot in (*_QUOTES, "VALUE # c", "|-\n  VALUE")),
    *(("a.yaml", f"k: {spot}\n", lambda text: _yaml(text)[0]) for spot in ("[VALUE]", "\n  - VALUE")),
    ("a.yaml", "k: {j: VALUE, l: 1}\n", lambda text: _yaml(text)["j"]),
    ("a.yaml", "VALUE: 1\n", lambda text: next(iter(yaml.safe_load(text)))),
    *(("compose.yml", f"{_SERVICE}{spot}\n", _compose) for spot in ("k: VALUE", "- k=VALUE", "k: 'VALUE'")),
    *((".env", f"# it's\nexport k={spot}\n", _dotenv) for spot in (*_QUOTES, "VALUE # c")),
    ("a.ini", "[s]\nn = it's\nk = VALUE\n", _ini),
    ("a.ini", "[s]\nk=VALUE\n", lambda text: _ini(text, interpolation=None)),
    ("alembic.ini", f"[s]\nk = {_DATABASE}\n", _password(_ini)),
    *(("a.csv", f"a,b,c\nit's,{spot},2\n", _cell(",")) for spot in ('"VALUE"', "VALUE")),
    ("a.csv", "a;b;c\n1;VALUE;2\n", _cell(";")),
    ("a.tsv", "a\tb\n1\tVALUE\n", _cell("\t")),
    *(("a.xml", text, _xml) for text in ("<a>VALUE</a>\n", "<a k='VALUE'/>\n", "<a><![CDATA[VALUE]]></a>\n")),
    *(
        ("a.html", f"<i>It's</i>{spot}\n", lambda text: _Page(text[:-1]).found)
        for spot in ("<p>VALUE</p>", '<p k="VALUE"></p>', "<p k=VALUE></p>")
    ),
    ("a.py", 'k = \'{"k": "VALUE"}\'\n', lambda text: _json(_python(text))),
    *((name, "It's VALUE\n", lambda text: text[5:-1]) for name in ("a.md", "a.txt", "NOTES")),
    ("a.md", '```json\n{"k": "VALUE"}\n```\n', lambda text: _json(text[8:-4])),
    (".env", f"k={_DATABASE}\n", _password(_dotenv)),
    ("a.yaml", f"k: {_DATABASE}\n", _password(_yaml)),
    ("compose.yml", f"{_SERVICE}- k={_DATABASE}\n", _password(_compose)),
    ("a.json", f'{{"k": "{_DATABASE}"}}\n', _password(_json)),
    ("a.py", f"k = '{_SEARCH}'\n", _query(_python)),
    ("a.py", "k = '/s?q=VALUE'\n", _query(_python)),
    ("a.xml", f"<a>{_DATABASE}</a>\n", _password(_xml)),
    ("a.md", f"[a]({_SEARCH})\n", _query(lambda text: text[4:-2])),
]
