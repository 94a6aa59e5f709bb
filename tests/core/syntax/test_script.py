"""Scripts that tree-sitter's grammar, left to itself, rejects or misreads."""

from pathlib import Path

import pytest

from pii.core.syntax.shell.command import Unparsable
from pii.core.syntax.shell.script import read_script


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
        ("a !(x|y).txt +(z|@($(b))) && c", "b a c"),
        ("if !(a); then ! b; fi", "a b"),
        ("for x do a; done; for y in; do b; done", "a b"),
        ("for ((i = $(a); i < 3; i++)); do b; done", "a b"),
        ("a $((1.5 * ${x}${y} + `b`)) $(( )); ((x = $(c) ? 1 : 0)) && d", "b a c d"),
        ("((a; b); (c)); d $((e) | f)", "a b c e f d"),
        ("a ${x:$i:${#y}-1} ${x//[()]/$(b)} ${x:+$(c)} ${x:-<a;b>} ${#} ${x:$((i))}", "b c a"),
        ("x=1 >f; y=$(a) 2>/dev/null && b", "a b"),
        ('[[ $x == \\#* ||\n  $(a) =~ ^(y z|"/")$ ]] && b', "a [[ b"),
        ("a [[ x; b ]]", "a b"),
        ("if (a) then if { b; } then c; fi fi", "a b c"),
        ("case $x in\n (y)\n a ;;\n ?*' '?*|$(b)\\;*) c ;& @(z|w)) d\nesac", "a b c d"),
        ("a $(case x in y) b;; esac) $() c", "b : a"),
        ("a x\\ #y $(b)#z; c", "b a c"),
    ],
)
def test_every_command_is_found(source, programs):
    commands = read_script(source, Path("/")).commands
    assert [command.program for command in commands if command.words] == programs.split()


@pytest.mark.parametrize(
    "source",
    ["a @(x", "[[ x ; a", "a $((1 + 2)", "a ${x", "case x in y) a", "a ;; b", "a )", "if a; then b", "a 'x"],
)
def test_what_bash_rejects_is_not_read(source):
    with pytest.raises(Unparsable):
        read_script(source, Path("/"))
