"""The program that hosts run as a hook: `pii_hook.py HOST EVENT SOCKET`.

Python compiles a script anew at each start, so the work is in a module, whose bytecode it keeps.
"""

import sys

if __name__ == "__main__":
    sys.path.append(__file__.removesuffix("pii_hook.py"))
    try:
        run = __import__("hook_client").run
    except Exception:  # As in the middle of an upgrade. A crash would exit 1, which lets the call through.
        sys.stderr.write("pii: Its files are incomplete, so this was blocked. Install pii again.")
        sys.exit(2)
    sys.exit(run(*sys.argv[1:]))
