"""install.py, in a throwaway home. The dependencies are borrowed from this environment, not downloaded."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from tests.conftest import CACHE

ROOT = Path(__file__).parent.parent
FILES = ("install.py", "pyproject.toml", "README.md", "LICENSE", "NOTICE")
FOLDERS = ("adapters", "cli", "core", "installer", "service", "src", "examples")
# pip needs the real home for its settings, and tests replace it.
OUTER_ENVIRONMENT = dict(os.environ)


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "clone"
    # The tagger takes long to pack, and the tests' config does without it.
    left_out = shutil.ignore_patterns("__pycache__", "*.npy", "*.onnx")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=left_out)
    for name in FILES:
        shutil.copy(ROOT / name, folder)
    project = folder / "pyproject.toml"
    project.write_text(re.sub(r"(?ms)^dependencies = \[.*?^\]", "", project.read_text()))
    return folder


@pytest.fixture
def borrowed(tmp_path):
    """A wheel that only adds this environment's packages to the path."""
    file = tmp_path / "borrowed-1-py3-none-any.whl"
    with zipfile.ZipFile(file, "w") as wheel:
        wheel.writestr("borrowed.pth", "\n".join(filter(lambda path: "-packages" in path, sys.path)))
        wheel.writestr("borrowed-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: borrowed\nVersion: 1\n")
        wheel.writestr("borrowed-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("borrowed-1.dist-info/RECORD", "")
    return file


@pytest.fixture
def own_index(home, monkeypatch):
    """pip's config names a folder in place of the public index, as a company's would name its own."""
    folder = CACHE.absolute() / "wheels"
    if not any(folder.glob("setuptools-*.whl")):
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder, "setuptools>=77"]
        subprocess.run(download, env=OUTER_ENVIRONMENT, check=True)
    monkeypatch.delenv("PIP_FIND_LINKS", raising=False)
    (home / ".pip").mkdir()
    (home / ".pip/pip.conf").write_text(f"[global]\nno-index = yes\nfind-links = {folder}\n")


def run(*command, code=0):
    environment = {**os.environ, "SHELL": "/bin/zsh"}
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_it_installs_upgrades_survives_a_failure_and_is_removed_without_the_clone(
    clone, borrowed, own_index, home, configure
):
    configure('detector = "rules"\nplugins = ["mine"]\n')
    program = home / ".local/share/pii-program"
    (home / ".zshrc").write_text("alias l=ls")
    script, pii = (sys.executable, clone / "install.py"), home / ".local/bin/pii"
    (program / "plugins").mkdir(parents=True)
    (program / "plugins/mine.py").touch()
    said = run(*script, "--with", borrowed)
    assert "<PII_EMAIL_" in said and "fernpost" not in said and not (clone / "build").exists()
    assert run("sh", "-c", ". ~/.zshrc; command -v pii").strip() == str(pii)
    run(pii, "install", "--target", "claude-code", "--yes")
    settings = (home / ".claude/settings.json").read_text()

    version = clone / "src/pii/__init__.py"
    version.write_text(re.sub(r'__version__ = ".*"', '__version__ = "99.0"', version.read_text()))
    assert "already installed" in run(*script)
    assert "99.0" in run(pii, "--version") and (home / ".claude/settings.json").read_text() == settings

    (program / "plugins/mine.py").rename(home / "mine.py")
    said = run(*script, code=2)
    assert "`mine` cannot be imported" in said and "Nothing was changed" in said
    (home / "mine.py").rename(program / "plugins/mine.py")
    shutil.rmtree(clone)
    assert "Claude Code: protected" in run(pii, "status")

    run(sys.executable, program / "install.py", "--remove")
    assert not program.exists() and not pii.exists() and not (home / ".claude").exists()
    assert (home / ".zshrc").read_text() == "alias l=ls"


def test_another_program_of_that_name_is_left_alone(home):
    other = home / ".local/bin/pii"
    other.parent.mkdir(parents=True)
    other.write_text("#!/bin/sh\n")
    assert "is another program" in run(sys.executable, ROOT / "install.py", code=2)
    run(sys.executable, ROOT / "install.py", "--remove")
    assert other.exists()


def test_a_python_that_does_not_fit_hands_over_to_one_that_does(home, tmp_path, monkeypatch, capfd):
    script = runpy.run_path(str(ROOT / "install.py"))["main"].__globals__
    script["VERSION"] = "3.9"
    monkeypatch.setattr(sys, "argv", ["install.py", "--with", "plugin"])
    monkeypatch.setenv("PATH", str(tmp_path))
    assert script["main"]() == 2 and "and this is 3.9" in capfd.readouterr().err
    (tmp_path / "python3.12").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "python3.12").chmod(0o755)
    assert script["main"]() == 0 and capfd.readouterr().out.endswith("install.py --with plugin\n")


def test_the_script_the_check_and_the_package_name_the_same_pythons():
    versions = runpy.run_path(str(ROOT / "install.py"))["VERSIONS"]
    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    assert required == f">={versions[-1]},<3.{int(versions[0][2:]) + 1}"
    assert str(versions[::-1]).replace("'", '"') in (ROOT / ".ci/check_wheels.py").read_text()
