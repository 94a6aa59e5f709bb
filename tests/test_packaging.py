"""The package, built and run outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import pytest

from tests.waiting import eventually

ROOT = Path(__file__).parent.parent
LAYERS = ("adapters", "cli", "core", "installer", "service")
# pip needs the real home for its settings and cache, and tests replace it.
OUTER_ENVIRONMENT = dict(os.environ)


def run(*command, **options):
    finished = subprocess.run(
        command, **{"env": OUTER_ENVIRONMENT, **options}, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, without what git ignores."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, folder)
    for name in (*LAYERS, "src"):
        shutil.copytree(
            ROOT / name, folder / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__")
        )
    shutil.copy(ROOT / ".gitignore", folder)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for arguments in (("init", "-q"), ("add", "-A"), (*author, "commit", "-qm", "Start")):
        run("git", *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    output = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", output, repository)
    return next(output.glob("*.whl"))


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent for layer in LAYERS for path in (ROOT / layer).rglob("*.py")}
    assert set(listed) == {"pii"} | {".".join(("pii", *folder.relative_to(ROOT).parts)) for folder in folders}


def test_the_wheel_holds_every_file_of_the_layers(repository, wheel):
    sources = {f"pii/{name}" for name in run("git", "ls-files", *LAYERS, cwd=repository).splitlines()}
    assert sources - set(zipfile.ZipFile(wheel).namelist()) == set()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_runs_once_installed_and_an_upgrade_replaces_the_running_service(
    repository, wheel, source, tmp_path, configure
):
    python = tmp_path / "bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path)
    # The dependencies are borrowed. A path entry does not pick up the checkout's own editable install.
    next(tmp_path.glob("lib/*/site-packages")).joinpath("borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    install = (python, "-m", "pip", "install", "-q", "--no-deps", "--ignore-installed")
    run(*install, wheel if source == "wheel" else f"git+{repository.as_uri()}", cwd=tmp_path)
    configure()

    def pii(*arguments, **options):
        return run(tmp_path / "bin/pii", *arguments, env=os.environ, cwd=tmp_path, **options)

    assert run(python, "-c", "import pii.core; print(pii.core.__file__)", cwd=tmp_path).startswith(
        str(tmp_path)
    )
    masked = pii("mask", input="ines@fernpost.de")
    assert masked.startswith("PII_EMAIL_")
    assert "installed" in pii("install", "--target", "claude-code", "--target", "pi", "--yes")

    before = pii("service", "start")
    run(*install, wheel, cwd=tmp_path)
    eventually(lambda: pii("service", "start") != before)
    assert pii("restore", input=masked) == "ines@fernpost.de"
