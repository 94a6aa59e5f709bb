"""The `pii` program, and the one place where errors become exit codes."""

import sys


def main() -> None:
    from pii.cli.app import build_app
    from pii.core.errors import explain

    try:
        build_app()(prog_name="pii")
    except BrokenPipeError:
        sys.exit(2)
    except Exception as error:
        print(f"pii: {explain(error)}", file=sys.stderr)
        sys.exit(2)
