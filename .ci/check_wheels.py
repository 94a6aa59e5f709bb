"""Checks that every supported system gets each dependency as a wheel, so that nobody has to compile.

Plain pip, pipx and uv take the newest release even if it has no wheel for the system. So this resolves as
they do, and then asks for exactly those releases as wheels. It reads package metadata and installs nothing.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from uv import find_uv_bin

PYPROJECT = Path(__file__).parent.parent / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
MACS = [(f"{chip}-apple-darwin", release) for chip in ("aarch64", "x86_64") for release in ("13", "14", "15")]
OTHERS = ("x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "x86_64-pc-windows-msvc")
SYSTEMS = [*MACS, *((system, "") for system in OTHERS)]


def is_supported(system: str, macos: str, python: str) -> bool:
    """onnxruntime has no wheel for the others. install.py and docs/install.md say so."""
    return not (python == "3.14" and (system == "x86_64-apple-darwin" or macos == "13"))


def problem(system: str, macos: str, python: str) -> str:
    def resolve(*options: str, pins: str = "") -> subprocess.CompletedProcess[str]:
        target = ("--python-platform", system, "--python-version", python)
        command = [find_uv_bin(), "pip", "compile", "--quiet", "--no-annotate", *target, *options]
        environment = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": f"{macos}.0"} if macos else {})
        return subprocess.run(command, input=pins, env=environment, capture_output=True, text=True)

    newest = resolve(str(PYPROJECT))
    done = (
        newest if newest.returncode else resolve("--offline", "--only-binary=:all:", "-", pins=newest.stdout)
    )
    return f"{system} {macos}, Python {python}:\n{done.stderr}" if done.returncode else ""


def main() -> int:
    cases = [(*system, python) for system in SYSTEMS for python in PYTHONS]
    supported = [case for case in cases if is_supported(*case)]
    with ThreadPoolExecutor(4) as threads:
        problems = [found for found in threads.map(lambda case: problem(*case), supported) if found]
    print(
        *problems, f"{len(supported) - len(problems)} of {len(supported)} systems have every wheel.", sep="\n"
    )
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
