"""The `pii` program, and the one place where errors become exit codes."""

import sys


def main() -> None:
    from pii.core.errors import explain

    try:
        if len(sys.argv) == 4 and sys.argv[1] == "hook":
            # A hook has no time to load the command line's parser.
            from pii.cli.pii_hook import run
            from pii.core.paths import socket_file

            sys.exit(run(sys.argv[2], sys.argv[3], str(socket_file())))

        from pii.cli.app import build_app

        build_app()(prog_name="pii")
    except BrokenPipeError:
        sys.exit(2)
    except Exception as error:
        print(f"pii: {explain(error)}", file=sys.stderr)
        sys.exit(2)
