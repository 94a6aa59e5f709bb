"""Tables with and without a header, and plain lists."""

from training.rows import Row
from training.text.slots import Scene
from training.text.structured.fields import keys, schema
from training.text.template import joined


def _delimited(cells: list[Row], delimiter: str, quote_all: bool) -> Row:
    return joined(
        (joined(('"', c, '"')) if quote_all or delimiter in c.text else c for c in cells), delimiter
    )


def _padded(grid: list[list[Row]]) -> list[list[Row]]:
    widths = [max(len(cell.text) for cell in column) for column in zip(*grid, strict=True)]
    return [[c._replace(text=c.text.ljust(w)) for c, w in zip(line, widths, strict=True)] for line in grid]


def table(scene: Scene) -> Row:
    rng = scene.rng
    headed = rng.random() < 0.5
    fields = schema(rng, 5, headed)
    grid = [[Row(key) for key in keys(scene, fields, spaces=True)]] if headed else []
    for _ in range(rng.randint(1, 4)):
        record = scene.afresh()
        grid.append([Row("") if rng.random() < 0.02 else record.fill(field.value) for field in fields])
    style = rng.choice(("delimited",) * 6 + ("markdown", "markdown", "psql", "columns", "box", "html"))
    if style == "delimited":
        delimiter, quote_all = (
            rng.choice((",", ",", ",", ",", "\t", "\t", ";", "|", ", ")),
            rng.random() < 0.12,
        )
        return joined((_delimited(line, delimiter, quote_all) for line in grid), "\n")
    if style == "html":
        return joined((joined(("<tr><td>", joined(line, "</td><td>"), "</td></tr>")) for line in grid), "\n")
    if style != "markdown" or rng.random() < 0.4:
        grid = _padded(grid)
    left, between, right, cross = {
        "markdown": ("| ", " | ", " |", "-|-"),
        "psql": (" ", " | ", "", "-+-"),
        "columns": ("", "  ", "", "  "),
        "box": ("│ ", " │ ", " │", "-┼-"),
    }[style]
    lines = [joined((left, joined(line, between), right)) for line in grid]
    if headed:
        lines.insert(1, Row(left + cross.join("-" * len(cell.text) for cell in grid[0]) + right))
    return joined(lines, "\n")


_ITEMS = (
    *(
        "{full}",
        "{full}",
        "{person}",
        "{given}",
        "{family}",
        "{last_first}",
        "{caps_last_first}",
        "{caps_full}",
    ),
    *(
        "{full} ({dept})",
        "{full} - {job}",
        "{last_first} ({org})",
        "{full1} <{email1}>",
        "{full1} (@{user1})",
    ),
    *("<<Dr.|Mr.|Ms.|Mrs.|Prof.>> {full}", "{given}: {n}", "@{user}", "{who}", "{caps_last_first}  {num}"),
    *(
        "{tool}",
        "{tool}",
        "{tool} {version}",
        "{goods}",
        "{city}",
        "{city}, {country}",
        "{org}",
        "{job}",
        "{dept}",
    ),
    *(
        "{class}",
        "{pkg}",
        "{brand}",
        "{colour}",
        "{NOUN}, {NOUN}",
        "{Verb} {Noun}",
        "{phrase}",
        "{phrase}",
        "{tool} ({dept})",
        "{country}",
    ),
)
_HEADINGS = (
    "<<||||Attendees:\\n|Present: |Team\\n|## Credits\\n|Thanks to |Roster\\n|See also: |Todo:\\n|Results:"
    "\\n|Group {n}\\n>>"
)


def listing(scene: Scene) -> Row:
    rng = scene.rng
    item, heading = rng.choice(_ITEMS), scene.fill(_HEADINGS)
    items = [scene.afresh().fill(item) for _ in range(rng.randint(1, 6))]
    if heading.text.endswith(" ") or rng.random() < 0.3:
        separator = rng.choice(("; ", " / ", "\t", *(() if "," in items[0].text else (", ",) * 4)))
        return joined((heading, joined(items, separator)))
    mark = rng.choice(("", "", "", "- ", "* ", "{}. ", "  ", "- [x] ", "• "))
    return joined((heading, joined((joined((mark.format(n), row)) for n, row in enumerate(items, 1)), "\n")))
