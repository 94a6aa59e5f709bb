"""play TASK ACTION, for whoever plays the model. It prints what the model would get next.

look                  start the task, or show the latest message again
shell [COMMAND]       run a bash command
read PATH             read a file
write PATH [CONTENT]  write a whole file
edit PATH OLD NEW     replace a text that the file holds once
say [TEXT]            end the task as done, with this answer to the user
give-up [TEXT]        end it, telling the user that it is not done
detour [TEXT]         note extra work that placeholders or pii caused; the host sees nothing of it

A last argument in brackets is read from standard input if it is left out.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

ENDED = "The task has ended."
_ARGUMENTS = {"look": 0, "shell": 1, "read": 1, "write": 2, "edit": 3, "say": 1, "give-up": 1, "detour": 1}
_WAIT_SECONDS = 100


def put(path: Path, text: str) -> None:
    """The other process sees the file whole, or not at all."""
    draft = path.with_name(f"draft-{path.name}")
    draft.write_text(text, encoding="utf-8", errors="backslashreplace")
    draft.replace(path)


def _start(folder: Path) -> None:
    folder.mkdir()
    with open(folder / "errors.txt", "w") as errors:
        subprocess.Popen(
            [sys.executable, "-m", "benchmarks.tasks.relay", folder],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.DEVNULL,
            stdout=errors,
            stderr=errors,
            start_new_session=True,
        )


def _message(folder: Path, step: int) -> str:
    path, deadline = folder / f"view-{step}", time.monotonic() + _WAIT_SECONDS
    while time.monotonic() < deadline:
        if (folder / "result.json").exists():
            return ENDED
        if path.exists():
            return path.read_text(encoding="utf-8")
        time.sleep(0.2)
    return "No answer yet. Use `look` to wait on; do not repeat the action."


def play(run: Path, task: str = "", action: str = "", *arguments: str) -> str:
    if len(arguments) + 1 == _ARGUMENTS.get(action) and action not in ("read", "edit"):
        arguments = (*arguments, sys.stdin.read())
    if task not in map(str, range(1, 21)) or len(arguments) != _ARGUMENTS.get(action):
        sys.exit(__doc__)
    if not (folder := run / task).exists():
        _start(folder)
    step = len(list(folder.glob("act-*")))
    if action == "detour":
        with open(folder / "detours.txt", "a", encoding="utf-8") as notes:
            print(" ".join(arguments[0].split()), file=notes)
        return "Noted."
    if action == "look":
        return _message(folder, step)
    if not (folder / f"view-{step}").exists():
        return ENDED if (folder / "result.json").exists() else "Not done: use `look` to get the next message."
    put(folder / f"act-{step}", json.dumps([action, *arguments]))
    return _message(folder, step + 1)


if __name__ == "__main__":
    print(play(Path(sys.argv[1]), *sys.argv[2:]))
