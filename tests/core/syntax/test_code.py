"""Inline code is parsed here, never run."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pii.core.syntax.shell.code import Code
from pii.core.syntax.shell.command import Unparsable

NAMES = st.sampled_from(["json", "crm", "os.path", "a_b.c"])
ALIASES = st.sampled_from(["", " as x"])
GAPS = st.sampled_from([", ", ",", " , \\\n  "])
IMPORTS = st.one_of(
    st.builds(
        lambda gap, names: f"import {gap.join(names)}",
        GAPS,
        st.lists(st.builds(str.__add__, NAMES, ALIASES), min_size=1),
    ),
    st.builds("from {} import (one{},\n two)".format, NAMES, ALIASES),
)
PLACES = st.sampled_from(["{}", "x = 'import no'; {}", "if x:\n  {}", "def f():\n  # import no\n  {}"])


@given(st.lists(st.builds(str.format, PLACES, IMPORTS), max_size=4).map("\n".join))
def test_the_imports_are_those_that_python_itself_finds(text):
    statements = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Import | ast.ImportFrom)]
    expected = {
        ".".join(filter(None, (getattr(node, "module", ""), name.name)))
        for node in statements
        for name in node.names
    }
    assert set(Code(text, "python", (), ()).modules) == expected


@pytest.mark.parametrize(
    "language, clean, broken",
    [
        ("python", "print(1)", "print(1"),
        ("javascript", "console.log(1)", "console.log(1"),
        ("typescript", "let a: number = 1", "let a: = 1"),
        ("ruby", "puts [1]", "puts [1"),
        ("php", "echo strlen('a');", "echo strlen('a';"),
        ("perl", "print lc('a');", "print lc('a';"),
    ],
)
def test_only_a_clean_parse_is_plain(language, clean, broken):
    assert [Code(text, language, (), ()).is_plain for text in (clean, broken)] == [True, False]


def test_only_a_string_that_reaches_a_write_is_taken_for_a_changed_file():
    text = "s = open('a.txt').read(); target = 'b.txt'; open(target, 'w').write(s.replace('x', 'v1.2'))"
    assert Code(text, "python", (), ()).changed_paths() == ["b.txt"]


def test_code_that_nests_without_bound_is_refused():
    code = Code("fetch(" + "f(x => " * 2000 + "1" + ")" * 2001, "javascript", (), ())
    with pytest.raises(Unparsable):
        code.feeding([code.root])
