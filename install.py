"""Installs or upgrades pii for this user, outside the clone, and puts it on PATH.

It needs nothing but Python. It keeps to the syntax of Python 3.6, so that an old one can find a newer one.
"""

import argparse
import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

VERSIONS = ("3.14", "3.13", "3.12", "3.11")
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
WINDOWS = sys.platform == "win32"
SIGNATURE = "Written by pii's install.py"

CLONE = Path(__file__).resolve().parent
LAYERS = ("adapters", "cli", "core", "installer", "service")
TICKET = CLONE / "examples/support-desk/ticket.txt"
ROOT = Path.home() / ("AppData/Local/Programs/pii" if WINDOWS else ".local/share/pii-program")
# Hosts know only LIVE, so those that are running outlast an upgrade. NEXT is as long, for `write_command`.
LIVE, NEXT, LAST = ROOT / "live", ROOT / "next", ROOT / "last"
EXTRAS, PLUGINS = ROOT / "extras.txt", ROOT / "plugins"
BIN = Path.home() / ".local/bin"
COMMAND = BIN / ("pii.exe" if WINDOWS else "pii")
PATH_LINE = f'export PATH="$HOME/.local/bin:$PATH"  # {SIGNATURE}\n'.encode()
NOTHING_SELECTED = 64
PIP_FAILED = (
    "pip failed, and says why above. It follows `pip config`, PIP_INDEX_URL and HTTPS_PROXY. "
    "docs/install.md lists the systems that have every wheel."
)


class Failure(Exception):
    """A cause and its fix."""


def run(*command: object, failure: str) -> None:
    if subprocess.call([str(part) for part in command]):
        raise Failure(failure)


def succeeds(*command: object, cwd: "Path | None" = None) -> bool:
    """Runs a command in silence."""
    try:
        subprocess.check_output([str(part) for part in command], cwd=cwd, stderr=subprocess.STDOUT)
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if WINDOWS else "bin/python")


def pii_in(environment: Path, *arguments: str) -> "list[str]":
    return [str(python_in(environment)), "-P", "-m", "pii", *arguments]


def why_unfit() -> str:
    """Why some library has no wheel for this Python. .ci/check_wheels.py checks that the others have all."""
    if VERSION not in VERSIONS:
        return f"pii needs Python {VERSIONS[-1]} to {VERSIONS[0]}, and this is {VERSION}."
    if sys.maxsize < 2**32 or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "pii needs the ordinary 64-bit Python, not the 32-bit or the free-threaded one."
    if sysconfig.get_platform() == "win-arm64":
        return "On Windows for Arm, pii needs the x64 build of Python."
    macos, _, chip = platform.mac_ver()
    if VERSION == "3.14" and macos and (chip == "x86_64" or macos.startswith("13.")):
        return "On Intel Macs and on macOS 13, pii needs Python 3.11 to 3.13."
    return ""


def fitting_python() -> "list[str]":
    for version in VERSIONS:
        python = ["py", f"-{version}"] if WINDOWS else [f"python{version}"]
        if succeeds(*python, __file__, "--check-python"):
            return python
    raise Failure(f"{why_unfit()} Install such a Python, then run this again.")


def unpack_pip(folder: Path) -> Path:
    """A pip that runs from `folder`, so that it sees none of the system's packages. It reads pip's config."""
    installed = importlib.util.find_spec("pip")
    # The user's own comes first, since a newer pip trusts a company's certificates.
    if installed and installed.origin and succeeds(sys.executable, "-m", "pip", "--version"):
        return Path(shutil.copytree(Path(installed.origin).parent, folder / "pip"))
    bundled = sysconfig.get_config_var("WHEEL_PKG_DIR") or Path(sysconfig.get_path("stdlib"), "ensurepip")
    wheels = list(Path(bundled).rglob("pip-*.whl"))
    if not wheels:
        # Debian and Ubuntu ship Python without pip. Fetching their package takes no administrator.
        if succeeds("apt-get", "download", "python3-pip-whl", cwd=folder):
            succeeds("dpkg-deb", "--extract", *folder.glob("*.deb"), folder)
        wheels = list(folder.rglob("pip-*.whl"))
    if not wheels:
        raise Failure("This Python has no pip. On Debian or Ubuntu, run `sudo apt install python3-venv`.")
    with zipfile.ZipFile(wheels[-1]) as wheel:
        wheel.extractall(folder)
    return folder / "pip"


def copy_source(folder: Path) -> Path:
    """A build in the clone would take in whatever an earlier one left in `build/`."""
    if not all((CLONE / layer).is_dir() for layer in LAYERS):
        raise Failure("This copy can only remove pii. To install or upgrade, run install.py in a clone.")
    for name in (*LAYERS, "src"):
        # The layers' names in `src` are links for type checkers.
        unwanted = shutil.ignore_patterns("__pycache__", "*.egg-info", *(LAYERS if name == "src" else ()))
        shutil.copytree(CLONE / name, folder / name, ignore=unwanted)
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(CLONE / name, folder)
    return folder


def make_environment(folder: Path) -> Path:
    """Returns its Python."""
    # By its full version, since a system upgrade can point `python3` at one that our packages do not fit.
    base = Path(getattr(sys, "_base_executable", sys.executable))
    base = next(filter(Path.exists, [base.with_name(f"python{VERSION}"), base]))
    run(base, "-m", "venv", "--without-pip", folder, failure=f"Python could not make {folder}.")
    for config in Path(sys.prefix).glob("pip.ini" if WINDOWS else "pip.conf"):
        shutil.copy(config, folder)
    return python_in(folder)


def build(extras: "list[str]") -> None:
    """Makes NEXT, and proves that it runs."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        source = copy_source(scratch / "source")
        pip = ("-I", unpack_pip(scratch), "--quiet", "--disable-pip-version-check")
        # Not with the Python in NEXT, since setuptools fails on a `$` in its path.
        builder, python = make_environment(scratch / "builder"), make_environment(NEXT)
        run(builder, *pip, "wheel", "--no-deps", "--wheel-dir", scratch, source, failure=PIP_FAILED)
        options = ("--only-binary=:all:", "--no-compile", "--no-user", "--no-warn-script-location")
        run(python, *pip, "install", *options, *scratch.glob("pii-*.whl"), *extras, failure=PIP_FAILED)
    PLUGINS.mkdir(exist_ok=True)
    packages = next(NEXT.glob("Lib/site-packages" if WINDOWS else "lib/*/site-packages"))
    (packages / "pii-plugins.pth").write_text(os.path.relpath(PLUGINS, packages), "ascii")
    # On every processor, unlike pip. A library's file that does not compile is no fault of the installation.
    succeeds(python, "-I", "-m", "compileall", "-j0", "-x", r"site-packages.*\Wtests\W", NEXT)
    run(python, "-P", "-m", "pii.installer.self_check", failure="The new installation does not start.")


def switch() -> None:
    # Windows renames no folder that a running program has files open in.
    succeeds(*pii_in(NEXT, "service", "stop"))
    try:
        if LIVE.exists():
            LIVE.rename(LAST)
        NEXT.rename(LIVE)
    except OSError as error:
        raise Failure(
            f"{LIVE} cannot be replaced: {error.strerror}. Close the hosts, and try again."
        ) from None
    finally:
        if LAST.exists() and not LIVE.exists():
            LAST.rename(LIVE)


def command_holds(*marks: "str | Path") -> bool:
    return COMMAND.exists() and any(os.fsencode(mark) in COMMAND.read_bytes() for mark in marks)


def write_command() -> None:
    if WINDOWS:
        # pip's launcher holds the path of its Python.
        launcher = (LIVE / "Scripts/pii.exe").read_bytes()
        content = launcher.replace(os.fsencode(NEXT), os.fsencode(LIVE))
    else:
        content = os.fsencode(f'#!/bin/sh\n# {SIGNATURE}\nexec {shlex.join(pii_in(LIVE))} "$@"\n')
    BIN.mkdir(parents=True, exist_ok=True)
    draft = BIN / "pii.new"
    draft.write_bytes(content)
    draft.chmod(0o755)
    draft.replace(COMMAND)


def start_up_files() -> "list[Path]":
    """Those of the user's shell. bash reads one as a login shell, and another otherwise."""
    home, shell = Path.home(), Path(os.environ.get("SHELL", "sh")).name
    if shell == "zsh":
        return [Path(os.environ.get("ZDOTDIR") or home, ".zshrc")]
    if shell == "fish":
        return [home / ".config/fish/conf.d/pii.fish"]
    logins = [file for file in (home / ".bash_profile", home / ".bash_login") if file.exists()]
    return [(logins or [home / ".profile"])[0], home / ".bashrc"] if shell == "bash" else [home / ".profile"]


def keep_on_path(wanted: bool) -> None:
    """Adds BIN to the PATH of new terminals, or takes out what was added."""
    if sys.platform == "win32":
        import ctypes
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
            folders = []
            with suppress(FileNotFoundError):
                folders = [one for one in winreg.QueryValueEx(key, "Path")[0].split(";") if one != str(BIN)]
            winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, ";".join([str(BIN)] * wanted + folders))
        every_window, setting_changed, skip_hung = 0xFFFF, 0x1A, 2
        tell = ctypes.windll.user32.SendMessageTimeoutW
        tell(every_window, setting_changed, 0, "Environment", skip_hung, 1000, None)
        return
    for file in start_up_files():
        text = file.read_bytes() if file.exists() else b""
        if wanted and PATH_LINE not in text:
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("ab") as end:
                end.write(b"\n" + PATH_LINE)
        elif not wanted and PATH_LINE in text:
            file.write_bytes(text.replace(b"\n" + PATH_LINE, b""))


def put_on_path() -> str:
    """Returns how to start pii in this terminal."""
    found, by_path = shutil.which("pii"), f"~/{COMMAND.relative_to(Path.home()).as_posix()}"
    if found and Path(found) == COMMAND:
        return "pii"
    if BIN in map(Path, os.get_exec_path()):
        print(f"Another pii comes first on PATH: {found}. Remove it, or leave its environment.")
        return by_path
    try:
        keep_on_path(True)
        print(f"New terminals have {BIN} on PATH.")
    except OSError as error:
        print(f"Add {BIN} to PATH yourself: {error}.")
    return by_path


def refresh_hosts() -> None:
    """With no terminal, `pii install` brings the installed hosts up to date, and adds none."""
    # A pipe, since Windows takes NUL for a terminal.
    done = subprocess.run(pii_in(LIVE, "install"), input=b"", stderr=subprocess.PIPE)
    if done.returncode not in (0, NOTHING_SELECTED):
        said = done.stderr.decode(errors="replace").strip()
        raise Failure(
            f"pii is installed, but a host is not up to date. Mend this, and run `pii install`:\n{said}"
        )


def install(extras: "list[str] | None") -> None:
    # pip, pipx and uv write commands that import `pii.cli`.
    if COMMAND.exists() and not command_holds(SIGNATURE, "pii.cli"):
        raise Failure(f"{COMMAND} is another program. Move it away, and run this again.")
    if extras is None:
        extras = EXTRAS.read_text("utf-8").splitlines() if EXTRAS.exists() else []
    extras = [os.path.abspath(one) if os.path.exists(one) else one for one in extras]
    print(f"Installing pii in {ROOT}, with Python {VERSION}. This downloads about 170 MB.", flush=True)
    try:
        for leftover in (NEXT, LAST):
            shutil.rmtree(leftover, ignore_errors=True)
        build(extras)
        switch()
    except Failure as failure:
        raise Failure(f"{failure} Nothing was changed.") from None
    finally:
        shutil.rmtree(NEXT, ignore_errors=True)
        with suppress(OSError):
            ROOT.rmdir()  # Empty only after a first install that failed.
    shutil.rmtree(LAST, ignore_errors=True)
    write_command()
    EXTRAS.write_text("\n".join(extras), "utf-8")
    shutil.copy(__file__, ROOT / "install.py")
    refresh_hosts()
    print(f"\nThis is what a model gets when an agent reads {TICKET.relative_to(CLONE)}:\n", flush=True)
    run(*pii_in(LIVE, "mask", str(TICKET)), failure="pii is installed, but cannot mask. Run `pii doctor`.")
    print("\npii is installed, and no longer needs this clone.")
    print(f"To protect your coding agents, run: {put_on_path()} install")


def remove() -> None:
    if python_in(LIVE).exists():
        failure = "The hosts still use pii, so it was not removed."
        run(*pii_in(LIVE, "uninstall"), failure=failure)
    elif LIVE.exists():
        raise Failure("This pii no longer starts, so it cannot leave the hosts. Install it again first.")
    if command_holds(SIGNATURE, LIVE):
        COMMAND.unlink()
    # Other programs may have come to rely on the folder.
    if BIN.is_dir() and not any(BIN.iterdir()):
        keep_on_path(False)
    if ROOT.exists():
        shutil.rmtree(ROOT)
    print("pii is removed.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    plugins = "plugins to install with pii, as pip names them; an upgrade keeps the last list"
    parser.add_argument("--with", dest="extras", nargs="*", metavar="PACKAGE", help=plugins)
    parser.add_argument("--remove", action="store_true", help="take pii out of every host, then delete it")
    parser.add_argument("--check-python", action="store_true", help="only say whether this Python fits")
    options = parser.parse_args()
    if options.check_python:
        print(why_unfit() or "This Python fits.")
        return bool(why_unfit())
    try:
        if options.remove:
            remove()
        elif why_unfit():
            return subprocess.call([*fitting_python(), __file__, *sys.argv[1:]])
        else:
            install(options.extras)
    except (Failure, OSError) as failure:
        print(f"install.py: {failure}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
