"""Traces what a query returns back to its tables' columns, through sqlglot."""

import logging
from collections.abc import Iterator, Mapping

import sqlglot
from sqlglot import exp

from pii.core.guard.rules import WORDS

# Its warnings quote the query.
logging.getLogger("sqlglot").disabled = True

Source = tuple[str, str]
"""A table, and a column or `*`."""
Output = dict[str, set[Source]]

_AGGREGATES = (exp.Count, exp.Avg, exp.Sum, exp.ApproxDistinct)
_HIDES_VALUES = (*_AGGREGATES, exp.Length, exp.Predicate, exp.Exists, exp.Where, exp.Order)


def returned(statement: str, dialect: str) -> set[Source] | None:
    """None if sqlglot cannot read the statement."""
    try:
        tree = sqlglot.parse_one(statement, read=dialect)
    except (sqlglot.errors.SqlglotError, RecursionError):
        return None
    return None if isinstance(tree, exp.Command) else _all(_output(tree, {}))


def _all(output: Output) -> set[Source]:
    return set().union(*output.values())


def _output(query: exp.Expr, named: Mapping[str, Output]) -> Output:
    for table in getattr(query, "ctes", ()):
        columns = _output(table.this, named)
        renamed = {name.lower(): _all(columns) for name in table.alias_column_names}
        named = {**named, table.alias.lower(): renamed or columns}
    if isinstance(query, exp.SetOperation):
        left, right = _output(query.this, named), _output(query.expression, named)
        return {name: sources | _all(right) for name, sources in left.items()}
    if isinstance(query, exp.Subquery | exp.Lateral):
        return _output(query.this, named)
    if isinstance(query, exp.Table):
        return named.get(query.name.lower(), {"*": {(query.name, "*")}})
    if isinstance(query, exp.Select):
        if query.args.get("into") or _is_empty(query):
            return {}
        inputs = [
            clause.this for clause in query.iter_expressions() if isinstance(clause, exp.From | exp.Join)
        ]
        return _projected(query.expressions, inputs, named)
    returning = query.args.get("returning")
    target = query.this.find(exp.Table) if returning else None
    return _projected(returning.expressions, [target], named) if returning and target else {}


def _is_empty(query: exp.Select) -> bool:
    """The usual ways to ask for the column names alone."""
    limit, where = query.args.get("limit"), query.args.get("where")
    never = where and where.this.sql() in ("FALSE", "0", "1 = 0", "0 = 1", "1 = 2")
    return bool(never) or (isinstance(limit, exp.Limit) and limit.expression.name == "0")


def _projected(projections: list[exp.Expr], inputs: list[exp.Expr], named: Mapping[str, Output]) -> Output:
    tables = {source.alias_or_name.lower(): _output(source, named) for source in inputs}
    output: Output = {}
    for projection in projections:
        if projection.is_star:
            qualifier = projection.table.lower() if isinstance(projection, exp.Column) else ""
            for columns in [tables[qualifier]] if qualifier in tables else tables.values():
                for name, sources in columns.items():
                    output.setdefault(name, set()).update(sources)
        else:
            output.setdefault(projection.alias_or_name.lower(), set()).update(
                _sources(projection, tables, named)
            )
    return output


def _function_name(node: exp.Expr) -> str:
    if isinstance(node, exp.Anonymous):
        return node.name
    return node.sql_name() if isinstance(node, exp.Func) else ""


def _sources(node: exp.Expr, tables: Mapping[str, Output], named: Mapping[str, Output]) -> Iterator[Source]:
    if isinstance(node, _HIDES_VALUES) or WORDS.has("sql", "measures", _function_name(node).lower()):
        # `string_agg(email ORDER BY id)` holds its value inside the ordering.
        if isinstance(node, exp.Order) and node.this:
            yield from _sources(node.this, tables, named)
    elif isinstance(node, exp.Query):
        yield from _all(_output(node, named))
    elif isinstance(node, exp.Column):
        name, qualifier = node.name.lower(), node.table.lower()
        if name == "*" or (name in tables and not qualifier):
            yield from _all(tables.get(qualifier or name, {}))
        for columns in [tables[qualifier]] if qualifier in tables else tables.values():
            yield from columns.get(name, {(table, node.name) for table, _ in columns.get("*", ())})
    else:
        if isinstance(node, exp.JSONExtract | exp.JSONExtractScalar):
            # A key of a JSON column counts as a column of its table.
            keys = [key.name for key in node.find_all(exp.JSONPathKey)]
            yield from ((table, key) for table, _ in _sources(node.this, tables, named) for key in keys[-1:])
        for part in node.iter_expressions():
            yield from _sources(part, tables, named)
