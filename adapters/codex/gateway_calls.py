"""The parts of a tool call that no hook can change or see. The gateway settles them in the reply.

In code mode the call is a script, and `input` holds its JavaScript.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pii.adapters.codex import HOST, turns
from pii.adapters.codex.own_requests import OwnRequests
from pii.adapters.codex.requests import Purpose
from pii.core.calls import Decision
from pii.core.detect.text.escapes import unescape
from pii.core.events import Settled
from pii.core.hosts import shell_kind
from pii.core.placeholders import PLACEHOLDER
from pii.core.restore.arguments import strings
from pii.core.session import calls
from pii.core.session.session import Session
from pii.core.system.path_names import home_folder
from pii.core.system.paths import login_shell

_LITERAL = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\$]|\\.|\$(?!\{))*+`)"""
# The hook of a command can rewrite the command alone.
_BESIDE_THE_COMMAND = ("workdir", "justification")
_SCRIPT_FIELD = re.compile(rf"""\b(?:{"|".join(_BESIDE_THE_COMMAND)})["']?\s*:\s*{_LITERAL}""")
_STDIN_USE = re.compile(r"tools\W{1,2}write_stdin|write_stdin\(")
_PLAIN_STDIN_CALL = re.compile(
    rf"""write_stdin\(\s*\{{(?:\s*(?:["']?chars["']?\s*:\s*(?P<chars>{_LITERAL})"""
    r"""|(?!["']?chars\b)["']?\w+["']?(?:\s*:\s*[\w.]+)?)\s*(?:,|(?=\})))*+\s*\}"""
)
_SHELL_FIELD = re.compile(rf"""(?<![\w.])["']?shell["']?\s*:\s*(?P<shell>{_LITERAL})|{_LITERAL}""")
_OTHER_SHELL = (
    "[unparsable] pii reads commands in the language of the default shell. Leave out `shell`, and start "
    "the other one in the command itself, as in `bash -c` or `pwsh -Command`."
)
_NO_STDIN = (
    "[restore] pii cannot put values into `write_stdin`. Pass the value in the command itself, "
    "or pipe it in with `printf`. In a script, give `write_stdin` a plain string."
)


def settle(session: Session, purpose: Purpose, name: str, arguments: Mapping[str, Any]) -> Settled:
    session.live.of(OwnRequests).note_written(arguments)
    ready = _with_folders(session, name, arguments)
    refusal = _shell_refusal(name, ready) or _stdin_refusal(session, name, ready)
    if not refusal and _holds_placeholders(ready) and not turns.hooks_run(session, purpose):
        refusal = str(turns.HooksAreOff())
    if not refusal:
        return Settled(name, ready)
    # Without its arguments the call does nothing, and the model gets the refusal as its result.
    return Settled(name, {"input": "// pii refused this call."} if "input" in arguments else {}, refusal)


def _shell_refusal(name: str, arguments: Mapping[str, Any]) -> str:
    """The hook is not told of `shell`, and would quote and judge the command in the wrong language."""
    named = [arguments.get("shell")] if name == "exec_command" else []
    if name == "exec":
        named = [unescape(text[1:-1]) for text in _SHELL_FIELD.findall(str(arguments.get("input")))]
    kinds = {shell_kind(str(shell)) for shell in named if shell}
    return _OTHER_SHELL if kinds - {shell_kind(login_shell())} else ""


def _holds_placeholders(arguments: Mapping[str, Any]) -> bool:
    return any(map(PLACEHOLDER.search, strings(arguments)))


def _with_folders(session: Session, name: str, arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    if name == "exec" and isinstance(script := arguments.get("input"), str):
        script = _SCRIPT_FIELD.sub(lambda field: _restored_literal(session, field[0]), script)
        return {"input": _with_home(session, script)}
    if name != "exec_command":
        return arguments
    fields = {key: text for key in _BESIDE_THE_COMMAND if isinstance(text := arguments.get(key), str)}
    return {**arguments, **{key: session.show(text) for key, text in fields.items()}}


def _restored_literal(session: Session, source: str) -> str:
    entries = session.entries_in(source)
    session.words.note_restored(entries.values())
    for placeholder, entry in entries.items():
        inert = re.sub(r"[^\w .@-]", lambda other: f"\\u{{{ord(other[0]):x}}}", entry.decoded)
        source = source.replace(placeholder, inert)
    return source


def _with_home(session: Session, script: str) -> str:
    """A script may keep its folder in a variable, so this restores it at the start of any string."""
    parent, name = home_folder()
    entries = session.entries_in(script)

    def restored(path: re.Match[str]) -> str:
        written = PLACEHOLDER.sub(
            lambda word: entries[word[0]].decoded if word[0] in entries else word[0], path[2]
        )
        return (
            path[1] + written
            if written.lower() == name.lower() and re.fullmatch(r"[\w.@ -]+", name)
            else path[0]
        )

    masked = rf"{PLACEHOLDER.pattern}(?:[ .]{PLACEHOLDER.pattern}){{,{len(re.findall('[ .]', name))}}}"
    return re.sub(rf"""(?<=["'`])({parent})({masked})(?![\w.-])""", restored, script)


def _stdin_refusal(session: Session, name: str, arguments: Mapping[str, Any]) -> str:
    if name == "write_stdin":
        typed = [str(arguments.get("chars", ""))]
    elif name == "exec":
        script = str(arguments.get("input"))
        plain = list(_PLAIN_STDIN_CALL.finditer(script))
        typed = [unescape(found["chars"][1:-1]) for found in plain if found["chars"]]
        if len(_STDIN_USE.findall(script)) > len(plain):
            typed += PLACEHOLDER.findall(script)
    else:
        return ""
    if any(map(PLACEHOLDER.search, typed)):
        call = HOST.call(name, arguments, session.cwd or Path.home())
        session.audit.refused(Decision("block", arguments, _NO_STDIN, ("restore",), written=call))
        return _NO_STDIN
    return next(filter(None, (_command_refusal(session, text) for text in typed if text.strip())), "")


def _command_refusal(session: Session, typed: str) -> str:
    """The program that reads it may be a shell. If it is no command, it is meant for something else."""
    call = HOST.call("Bash", {"command": typed}, session.cwd or Path.home(), login_shell())
    decision = calls.decide(session, call)
    if decision.action == "allow" or set(decision.rules) <= {"unparsable", "release"}:
        return ""
    return calls.judge(session, call, decision).for_model
