"""Fails if this environment cannot run pii. `install.py` runs it before it replaces an installation.

It writes nothing, since the user's data still belongs to the earlier version.
"""

import os
import sys
from importlib import import_module
from pathlib import Path

from pii.adapters.registry import hosts
from pii.core.errors import PiiError
from pii.installer.targets import accepted_plugins

# Compiled libraries can install and yet not load, as on a Windows without the Visual C++ runtime.
_LIBRARIES = ("cryptography.fernet", "cv2", "onnxruntime", "re2")


def main() -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    for name in _LIBRARIES:
        import_module(name)
    try:
        plugins = accepted_plugins()
    except PiiError:
        return  # A broken config stops the earlier version too, and `pii doctor` names it.
    try:
        hosts(plugins)
    except PiiError as error:
        folder = Path(sys.prefix).with_name("plugins")
        sys.exit(f"{error.cause} Copy it into {folder}, or name its package after `--with`.")


if __name__ == "__main__":
    main()
