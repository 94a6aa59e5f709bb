"""The dashboard in real Chromium. PII_TEST_SCREENSHOTS names a folder to keep pictures of it in."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from pii.adapters.registry import hosts
from pii.core.system import paths
from pii.installer.verify.provider import Provider
from tests.hosts import planted
from tests.hosts.conftest import path_to_hosts
from tests.hosts.sandbox import HostSandbox
from tests.service.dashboard.lived_in import work_in

SCREENSHOTS = os.environ.get("PII_TEST_SCREENSHOTS")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="session")
def worked_in():
    variables = {"PATH": path_to_hosts()}
    with (
        Provider() as provider,
        HostSandbox(hosts()["claude-code"], provider, user=planted.USER, variables=variables) as box,
    ):
        work_in(box)
        box.pii("service", "stop")
        yield box


@pytest.fixture
def box(worked_in, monkeypatch, tmp_path):
    """This process moves into the hosts' home. What a test changes there is put back."""
    for name, value in worked_in.environment.items():
        monkeypatch.setenv(name, value)
    changed = paths.data_dir(), worked_in.home / "shop", worked_in.home / "blog"
    config = paths.config_file().read_bytes()
    for number, folder in enumerate(changed):
        shutil.copytree(folder, tmp_path / str(number), ignore=shutil.ignore_patterns("*.sock"))
    monkeypatch.chdir(worked_in.project)
    yield worked_in
    monkeypatch.chdir(tmp_path)
    paths.config_file().write_bytes(config)
    for number, folder in enumerate(changed):
        shutil.rmtree(folder)
        shutil.move(tmp_path / str(number), folder)


@pytest.fixture
def tab(browser):
    """Fails on a script's error or dialog, and on anything that the page's own policy had to block."""
    complaints = []
    with browser.new_context(viewport={"width": 1240, "height": 900}) as context:
        context.set_default_timeout(20_000)
        opened = context.new_page()
        opened.on("console", lambda message: complaints.append(message.text))
        opened.on("pageerror", lambda error: complaints.append(error.message))
        opened.on("dialog", lambda dialog: complaints.append(dialog.message) or dialog.dismiss())
        yield opened
    assert [text for text in complaints if not text.startswith("Failed to load resource")] == []


@pytest.fixture
def new_link(service):
    return lambda: service.ask("review/dashboard", environment=dict(os.environ))


@pytest.fixture
def page(box, tab, new_link):
    """Signed in, in the project `shop`."""
    tab.goto(new_link())
    return tab


@pytest.fixture
def keep_picture(tab):
    def keep(name):
        if SCREENSHOTS:
            tab.screenshot(path=Path(SCREENSHOTS) / f"{name}.png", full_page=True)

    return keep
