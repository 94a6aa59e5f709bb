"""Puts a labelled row where an agent meets such text: in JSON, a comment, a diff, Markdown or a log."""

from collections.abc import Sequence
from random import Random

from training.rows import Label, Row
from training.text.template import joined, parse, render
from training.text.values.fillers import WORDS
from training.text.values.sources import weighted

_KEY = "<<text|body|message|content|description|comment|note|summary|title|prompt|value|msg|output|{noun}>>"
_SPAN = "`<<{verb}_{noun}()|{noun}.{ext}|--{verb}|{dir}/{noun}.{ext}|{verb}|git status|npm test>>`"
_TIME = "202{~#}-0{~%}-1{~#}<< |T>>1{~#}:2{~#}:0{~#}"
# Before the text, at the start of each further line, and after it. `{code}` is a real line of code.
_DATA = (
    (f'{{"{_KEY}": "', "", '"}'),
    (f'{{"id": {{~%##}}, "{_KEY}": "', "", '", "{noun}": <<null|true|[]|{~%#}>>}'),
    ('{"role":"<<user|assistant>>","content":"', "", '"}'),
    (f'<<  |    >>"{_KEY}": "', "", '"<<,|>>'),
    ('["', "", '"]'),
    (f"<<|  |- >>{_KEY}: ", "  ", ""),
    (f"{_KEY}: <<\\||>- >>\\n  ", "  ", ""),
    (f'{_KEY}<<: | = |=>>"', "", '"'),
    ('<<msgid|msgstr>> "', "", '"'),
    *((f"<{tag}>", "", f"</{tag}>") for tag in ("p", "li", "td", "description")),
    ('<div class="{noun}">', "", "</div>"),
    ('<string name="{verb}_{noun}">', "", "</string>"),
    ('<{noun} <<title|alt|value>>="', "", '"/>'),
)
_COMMENTS = (
    *(
        (mark, mark, "")
        for mark in ("# ", "# ", "// ", "// ", "    # ", "\t// ", "/// ", "-- ", "; ", "% ", " * ")
    ),
    ("<<#|//>> <<TODO|NOTE|FIXME>>: ", "# ", ""),
    ("{code}  <<#|//>> ", "# ", ""),
    ("/* ", "   ", " */"),
    ("/**\\n * ", " * ", "\\n */"),
    ("<!-- ", "", " -->"),
    ("(* ", "", " *)"),
    ('def {verb}_{noun}({noun}):\\n    """', "    ", '"""'),
    ('"""\\n', "", '\\n"""'),
    (
        '<<print|console.log|logger.info|fmt.Println|raise ValueError|t.Run|System.out.println>>("',
        "",
        '")<<|;>>',
    ),
    ("<<const |let |>>{noun} = '", "", "'<<|;>>"),
    ('<<git commit -m|echo>> "', "", '"'),
)
_DIFFS = (
    *((mark, mark, "") for mark in ("+", "-", "+# ", "+    // ", "- ")),
    ("@@ -{~%#},{~%} +{~%#},{~%} @@\\n {code}\\n+", "+", "<<|\\n {code}>>"),
    ("--- a/{dir}/{noun}.md\\n+++ b/{dir}/{noun}.md\\n@@ -1 +1 @@\\n-", "-", ""),
)
_MARKDOWN = (
    ("> ", "> ", ""),
    ("<<- |* |1. |- [ ] |  - >>", "  ", ""),
    ("\\| <<{~%#}|{noun}>> \\| ", "", " \\|<<| open \\|>>"),
    ("<<#|##|###>> ", "", ""),
    ("**", "", "**"),
    ("_", "", "_"),
    ("**<<Note|Update|Summary>>:** ", "", ""),
    ("[", "", "]({dir}/{noun}.md)"),
    (f"{_SPAN}<<:|| ->> ", "", ""),
    ("", "", f" <<|See |(>>{_SPAN}"),
    ("", "", " <<#{~%##}|ASAP|[WIP]|PROJ-{~%##}>>"),
    ("", "", "\\n```<<|python|js|sh>>\\n{code}\\n```"),
    ("```\\n{code}\\n```\\n", "", ""),
    ("```<<|text>>\\n", "", "\\n```"),
)
_LOGS = (
    (f"{_TIME} <<INFO|WARN|ERROR|DEBUG>> <<|[{{noun}}] |{{noun}}: >>", "", ""),
    (f'time={_TIME} level=info msg="', "", '" {noun}_id={~%###}'),
    ("<<[INFO] |Error: |warning: |{dir}/{noun}.{ext}:{~%#}:|    {~%#}\\t|{~%#}→>>", "", ""),
)
_BETWEEN_CODE = tuple(
    ("{code}\\n<<|{code}\\n>>" + mark, mark, "\\n{code}<<|\\n{code}>>")
    for mark in ("", "# ", "// ", "    // ")
)
_SHARES: dict[tuple[tuple[str, str, str], ...], float] = {
    _DATA: 26,
    _COMMENTS: 22,
    _DIFFS: 9,
    _MARKDOWN: 24,
    _LOGS: 7,
    _BETWEEN_CODE: 12,
}


def wrapped(rng: Random, row: Row, code_lines: Sequence[str]) -> Row:
    """Nothing is escaped: the tagger reads text after its escapes are decoded."""
    before, margin, after = rng.choice(weighted(rng, _SHARES))

    def filled(source: str) -> Row:
        words = {**WORDS, "code": code_lines or ("return result",)}
        return render(rng, parse(source), lambda slot: Row(rng.choice(words[slot.name])))

    return joined((filled(before), _with_margin(row, margin), filled(after)))


def _with_margin(row: Row, margin: str) -> Row:
    """Starts each further line with `margin`, which a label over several lines takes in."""

    def moved(at: int) -> int:
        return at + len(margin) * row.text.count("\n", 0, at)

    labels = tuple(Label(moved(start), moved(end), kind) for start, end, kind in row.labels)
    return Row(row.text.replace("\n", "\n" + margin), labels, row.unlabelled)
