"""Only `core/system` and the hook entry know the operating system, so that the rest runs on all of them."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ("adapters", "cli", "core", "installer", "service")
MAY_KNOW = ("core/system/", "cli/hook_client.py")
MODULES = re.compile(
    r"fcntl|grp|msvcrt|nt|ntpath|platform|posix|posixpath|pty|pwd|resource|select|syslog|termios|tty|winreg|_winapi"
)
NAMES = re.compile(
    r"shutil\.which|sys\.(platform|getwindowsversion)|.*\.(st_ctime\w*|st_[ug]id|AF_UNIX)|ctypes\.(CDLL|WinDLL|[a-z]+dll)"
    r"|os\.(name|uname|fork|exec\w+|kill|killpg|setsid|gete?[ug]id|getlogin|[fl]?chown|fchmod|pread|pwrite"
    r"|mkfifo|nice|sched_\w+|sysconf|startfile|environb|O_NO\w+)|signal\.(alarm|SIG(?!INT|TERM)[A-Z]\w+)"
)
ARGUMENTS = {"creationflags", "pass_fds", "preexec_fn", "process_group", "start_new_session"}
VARIABLE = re.compile(r"os\.(environ\.get\(|environ\[|getenv\()'(HOME|USER|LOGNAME|USERPROFILE|USERNAME)'")


def knows_the_system(node):
    match node:
        case ast.Import(names=names):
            return any(MODULES.fullmatch(alias.name) for alias in names)
        case ast.ImportFrom(module=module, names=names):
            return MODULES.fullmatch(module) or any(NAMES.fullmatch(f"{module}.{it.name}") for it in names)
        case ast.Attribute(value=owner, attr=name):
            return NAMES.fullmatch(f"{getattr(owner, 'id', '')}.{name}")
        case ast.keyword(arg=name):
            return name in ARGUMENTS
        case ast.Call(args=[ast.Constant(), *_]) | ast.Subscript(slice=ast.Constant()):
            return VARIABLE.match(ast.unparse(node))


def leaves_the_encoding_open(node):
    """Windows would use an old code page."""
    if not isinstance(node, ast.Call) or "encoding" in (given := {word.arg for word in node.keywords}):
        return False
    match node.func, node.args:
        case (ast.Attribute(attr="read_text"), []) | (ast.Attribute(attr="write_text"), [_]):
            return True
        case (ast.Name(id="open"), [_]) | (ast.Attribute(attr="open"), []):
            return "mode" not in given
        case (ast.Name(id="open"), [_, ast.Constant(mode)]) | (
            ast.Attribute(attr="open"),
            [ast.Constant(mode)],
        ):
            return "b" not in mode
        case ast.Attribute(value=ast.Name(id="subprocess")), _:
            return "text" in given


def lines_where(check, source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if check(node)]


@pytest.mark.parametrize(("check", "exempt"), [(knows_the_system, MAY_KNOW), (leaves_the_encoding_open, ())])
def test_the_source_is_portable(check, exempt):
    files = {it.relative_to(ROOT).as_posix(): it for layer in LAYERS for it in (ROOT / layer).rglob("*.py")}
    checked = {name: file.read_bytes() for name, file in files.items() if not name.startswith(exempt)}
    assert [f"{name}:{line}" for name, source in checked.items() for line in lines_where(check, source)] == []


def test_the_checks_find_what_they_look_for():
    bound = [
        *("import fcntl", "from os import getuid", "sys.platform", "path.stat().st_ctime_ns"),
        *("signal.SIGKILL", "run(start_new_session=True)", "os.environ['HOME']", "os.getenv('USER', '')"),
    ]
    assert [line for line in bound if not lines_where(knows_the_system, line)] == []
    unnamed = ["path.read_text()", "open(path, 'a')", "path.open()", "subprocess.run(command, text=True)"]
    assert [line for line in unnamed if not lines_where(leaves_the_encoding_open, line)] == []
