"""Records written as data files and as code."""

import re
from typing import NamedTuple

from training.rows import Row
from training.text.slots import Scene
from training.text.structured.fields import keys, schema
from training.text.template import joined


class Syntax(NamedTuple):
    opening: str
    pair: str
    """`KEY` and `VALUE` stand for a field's."""
    between: str
    closing: str = ""
    quote: str = '"'


_TYPE = "<<User|Person|Customer|Employee|Contact|Item|Entry|Record|Account|{Noun}>>"
_SYNTAXES = (
    Syntax("{", '"KEY": VALUE', ", ", "}<<|,>>"),
    Syntax("{", '"KEY":VALUE', ",", "}"),
    Syntax("{\\n  ", '"KEY": VALUE', ",\n  ", "\\n}"),
    Syntax("    ", '"KEY": VALUE', ",\n    ", ","),
    Syntax("<<|{noun} = >>{", "'KEY': VALUE", ", ", "}", "'"),
    Syntax("<<const {noun} = |  |await db.{noun}s.insert(>>{ ", "KEY: VALUE", ", ", " }<<;|,>>", "'"),
    Syntax("- ", "KEY: VALUE", "\n  ", quote=""),
    Syntax("{noun}:\\n  ", "KEY: VALUE", "\n  "),
    Syntax("", "KEY: VALUE", "\n", quote=""),
    Syntax("", "KEY: VALUE", " | ", quote=""),
    Syntax("", "**KEY:** VALUE", "\n", quote=""),
    Syntax("<<[{noun}]|[[{noun}s]]>>\\n", "KEY = VALUE", "\n"),
    Syntax("", "KEY=VALUE", "\n", quote=""),
    Syntax("{stamp} {level} ", "KEY=VALUE", " "),
    Syntax("<{noun1}>", "<KEY>VALUE</KEY>", "", "</{noun1}>", ""),
    Syntax("  ", "<KEY>VALUE</KEY>", "\n  ", "", ""),
    Syntax("<{noun} ", "KEY=VALUE", " ", " />"),
    Syntax(f"<<{{noun}} = |    |return >>{_TYPE}<<|.objects.create|Factory>>(", "KEY=VALUE", ", ", ")"),
    Syntax(f"<<var {{noun}} = |{{noun}}s.add(|>>new {_TYPE}(", "VALUE", ", ", ");"),
    Syntax(f"<<{_TYPE}|{{ident}}|{_TYPE}::new|make_{{noun}}>>(", "VALUE", ", ", ")<<|,|;>>"),
    Syntax(f"<<{{noun}} := &|\\t|let {{noun}} = >>{_TYPE}{{", "KEY: VALUE", ", ", "}"),
    Syntax(f"new {_TYPE} {{ ", "KEY = VALUE", ", ", " };"),
    Syntax("<<create(:{noun}, |{Noun}.create!(>>", "KEY: VALUE", ", ", ")", "'"),
    Syntax("$data = [", "'KEY' => VALUE", ", ", "];", "'"),
    Syntax(
        "<<INSERT INTO {noun}s VALUES |INSERT INTO {noun}s VALUES |  |>>(", "VALUE", ", ", ")<<;|,>>", "'"
    ),
    Syntax("UPDATE {noun}s SET ", "KEY = VALUE", ", ", " WHERE id = {n};", "'"),
    Syntax("SELECT * FROM {noun}s WHERE ", "KEY = VALUE", " AND ", ";", "'"),
    Syntax("[", "VALUE", ", ", "]<<|,>>"),
    Syntax("", "assert result.KEY == VALUE", "\n"),
    Syntax("", "expect(res.body.KEY).toBe(VALUE);", "\n", quote="'"),
    Syntax("", "assertEquals(VALUE, saved.KEY());", "\n"),
    Syntax("", "await page.fill('#KEY', VALUE);", "\n", quote="'"),
    Syntax("", "dto.KEY = VALUE;", "\n"),
    Syntax("{pkg} {verb} ", "--KEY VALUE", " "),
)


def fixture(scene: Scene) -> Row:
    syntax = scene.rng.choice(_SYNTAXES)
    fields = schema(scene.rng, 4, keyed="KEY" in syntax.pair)
    names = keys(scene, fields, spaces=not syntax.quote and ": VALUE" in syntax.pair)
    opening, closing = scene.fill(syntax.opening), scene.fill(syntax.closing)
    records = []
    for _ in range(scene.rng.choice((1, 1, 2))):
        record, pairs = scene.afresh(), []
        for key, field in zip(names, fields, strict=True):
            value = record.fill(field.value)
            quote = "" if re.fullmatch(r"[\d.]{1,6}", value.text) else syntax.quote
            before, after = syntax.pair.split("VALUE")
            pairs.append(joined((before.replace("KEY", key), quote, value, quote, after.replace("KEY", key))))
        records.append(joined((opening, joined(pairs, syntax.between), closing)))
    return joined(records, "\n")
