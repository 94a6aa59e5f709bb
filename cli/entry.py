"""The `pii` program, and the one place where errors become exit codes."""

import sys

from pii.core.system import set_up_process


def main() -> None:
    set_up_process()
    try:
        _dispatch(*sys.argv[1:])
    except BrokenPipeError:
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        from pii.core.system.crashes import explain

        print(f"pii: {explain(error)}", file=sys.stderr)
        sys.exit(2)


def _dispatch(command: str = "", *arguments: str) -> None:
    """The parser takes longer to load than a hook, a small text or the status takes, so those skip it."""
    is_plain = not any(argument.startswith("-") for argument in arguments)
    if is_plain and command == "hook" and len(arguments) == 2:
        from pii.cli.hook_client import run
        from pii.core.system.paths import socket_file

        sys.exit(run(arguments[0], arguments[1], str(socket_file())))
    elif is_plain and command in ("mask", "restore") and len(arguments) <= 1:
        from pii.cli import filters

        getattr(filters, command)(*arguments)
    elif command == "status" and arguments in ((), ("--json",)):
        from pii.cli.status import show

        sys.exit(show(as_json=bool(arguments)))
    else:
        from pii.cli.app import build_app

        build_app()(prog_name="pii")
