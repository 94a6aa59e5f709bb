"""Scripts that tree-sitter's grammar, left to itself, rejects or misreads."""

from pathlib import Path

import pytest

from pii.core.guard.shell.script import read_script


@pytest.mark.parametrize(
    "source, programs",
    [
        ("a | b | c\nd 2>&1 | e", "a b c d e"),
        ("a | b x | c # note\nd && e", "a b c d e"),
        ("a `b` `c`", "b c a"),
        ("a\n\\b", "a b"),
        ("a \\\n  x\nb", "a b"),
        ("x=1 y=\nwhile a\ndo\nb\ndone", "a b"),
        ("a <<E 2>&1 | b; c\nx\nE\nd", "a b c d"),
        ("a <<'E' && b <<F\n$(x)\nE_\nE\n  `c` $(d)\nF", "a c d b"),
        ("a \"$(b <<'E'\nit's )\nE\n)\"", "b a"),
        ("a $((1 << 2))\nb", "a b"),
        ("case x in\n y|z)\n a ;;\n *) b\nesac", "a b"),
        ("f()\n{\n a\n}\nx=(1\n2)\ntime { b; }", "a b"),
        ('[ "$x" \\> y ] && a "^x$" $/', "[ a"),
    ],
)
def test_every_command_is_found(source, programs):
    commands = read_script(source, Path("/")).commands
    assert [command.program for command in commands if command.words] == programs.split()
