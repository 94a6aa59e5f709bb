"""Real hosts from npm, in sandboxes. PII_TEST_HOSTS=newest takes their newest releases, not the pinned."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from datetime import date
from pathlib import Path

import pytest

from pii.adapters.registry import hosts
from pii.core.system.files import locked
from tests.company import company  # noqa: F401
from tests.conftest import CACHE
from tests.hosts import planted
from tests.hosts.sandbox import HOSTS, RULES_ONLY, HostSandbox
from tests.strict.provider import StrictProvider

NEWEST = os.environ.get("PII_TEST_HOSTS") == "newest"
# npm needs the real home for its settings and cache, and tests replace it.
OUTER_ENVIRONMENT = dict(os.environ)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "host_path" in item.fixturenames:
            item.add_marker(pytest.mark.hosts)


def wanted_packages():
    package = json.loads(Path(__file__).with_name("package.json").read_bytes())
    if NEWEST:
        package["dependencies"] |= {name: "latest" for name in package["dependencies"] if name != "node"}
        package["description"] = f"The newest hosts on {date.today()}"
    return json.dumps(package)


def install_hosts(folder):
    wanted, installed = wanted_packages(), folder / "installed.json"
    if installed.exists() and installed.read_text() == wanted:
        return
    if not shutil.which("npm"):
        pytest.fail("The host tests need npm. Install it, or leave them out with -m 'not hosts'.")
    installed.unlink(missing_ok=True)
    shutil.rmtree(folder / "node_modules", ignore_errors=True)
    (folder / "package.json").write_text(wanted)
    npm = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
    subprocess.run(npm, cwd=folder, env=OUTER_ENVIRONMENT, check=True)
    # OpenCode would download ripgrep, and Codex ships one.
    (folder / "node_modules/.bin/rg").symlink_to(next(folder.glob("node_modules/@openai/**/rg")))
    installed.write_text(wanted)


def path_to_hosts():
    """A PATH that leads to the hosts, their Node, `rg` and this `pii`."""
    folder = CACHE.absolute() / "hosts" / ("newest" if NEWEST else "pinned")
    with locked(folder / "install.lock"):
        install_hosts(folder)
    first = (folder / "node_modules/.bin", Path(sys.executable).parent)
    return os.pathsep.join([*map(str, first), os.environ["PATH"]])


@pytest.fixture(scope="session")
def host_path():
    return path_to_hosts()


@pytest.fixture
def provider():
    with StrictProvider() as started:
        yield started


@pytest.fixture
def sandbox(host_path, provider, request):
    """Makes sandboxes, with pii not yet installed. It uses the tagger in a test marked `tagger`."""
    with_tagger = request.node.get_closest_marker("tagger")
    variables = {"PATH": host_path}

    def make(host, *variants):
        box = HostSandbox(hosts()[host], provider, variants, user=planted.USER, variables=variables)
        stack.enter_context(box).configure("" if with_tagger else RULES_ONLY)
        return box

    with ExitStack() as stack:
        yield make


@pytest.fixture(params=HOSTS)
def box(request, sandbox):
    """A sandbox for each host in turn."""
    return sandbox(request.param)
