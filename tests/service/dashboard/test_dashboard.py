"""The dashboard in real Chromium. PII_TEST_SCREENSHOTS names a folder to keep pictures of it in."""

import json
import os
import random
import shutil
import time
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from pii.cli.filters import through_service
from pii.core.store.log import Event
from pii.core.store.stores import open_stores
from pii.core.store.vault import Meaning
from pii.core.system import paths

EMAIL = "ines@fernpost.de"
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


@pytest.fixture
def page(browser, service):
    complaints = []
    with browser.new_context(viewport={"width": 1240, "height": 900}) as context:
        opened = context.new_page()
        opened.on("console", lambda message: complaints.append(message.text))
        opened.on("dialog", lambda dialog: complaints.append(dialog.message) or dialog.dismiss())
        yield opened
    assert complaints == []


def sign_in(page, service):
    page.goto(service.ask("review/dashboard"))


def mask(text):
    return through_service("mask", text.encode()).decode()


def keep_picture(page, name):
    if SCREENSHOTS:
        page.screenshot(path=Path(SCREENSHOTS) / f"{name}.png")


def press(page, name):
    """Reaches a control with the Tab key alone."""
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent").startswith(name):
            with page.expect_navigation():
                return page.keyboard.press("Enter")
    pytest.fail(f"The keyboard never reached {name}.")


def test_an_empty_dashboard_says_what_to_do(page, service):
    sign_in(page, service)
    expect(page.get_by_text("Nothing was masked yet")).to_be_visible()
    expect(page.get_by_text("Run pii install")).to_have_count(4)
    keep_picture(page, "empty")


def test_the_cards_tell_when_a_host_was_last_heard_and_what_is_wrong(page, service, pii, home):
    assert pii("install", "--target", "pi", "--target", "opencode", "--yes").returncode == 0
    service.ask("session/request", host="pi", session="a", path="/v1/messages", body={"system": EMAIL})
    next(home.rglob("opencode/plugins/pii.js")).unlink()
    sign_in(page, service)
    cards = page.get_by_role("article")
    expect(cards.filter(has=page.get_by_role("heading", name="Pi", exact=True))).to_contain_text(
        "Last seen today"
    )
    expect(cards.filter(has_text="OpenCode")).to_contain_text("Run `pii install")
    expect(cards.filter(has_text="OpenCode")).not_to_contain_text("{")


def test_by_keyboard_a_value_is_shown_unmasked_by_a_rule_and_masked_again_by_undo(page, service):
    placeholder = mask(EMAIL)
    sign_in(page, service)
    assert EMAIL not in page.content()
    press(page, placeholder)
    expect(page.locator("mark")).to_have_text(EMAIL)
    press(page, "Correct")
    expect(page.get_by_role("button", name="Correct")).to_have_attribute("aria-pressed", "true")
    press(page, "False alarm")
    expect(page.locator("tbody")).to_contain_text("cli")
    keep_picture(page, "proposal")
    assert mask(EMAIL) == placeholder
    press(page, "Approve")
    assert EMAIL not in page.content()
    keep_picture(page, "rules")
    assert mask(EMAIL) == EMAIL
    press(page, "Undo")
    assert mask(EMAIL) == placeholder


def test_unmasking_a_secret_needs_a_second_yes(page, service):
    line = "password=Vq7mottle2"
    mask(line)
    sign_in(page, service)
    page.get_by_role("button", name="False alarm").click()
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("heading")).to_contain_text("Really")
    assert mask(line) != line
    page.get_by_role("button", name="Yes, unmask it").click()
    expect(page.get_by_text("Never mask")).to_be_visible()
    assert mask(line) == line


def test_a_missed_value_stays_text_is_masked_after_a_restart_and_is_not_stored_in_clear(page, service):
    value = '"><img src=x onerror=alert(1)>Tern'
    sign_in(page, service)
    page.get_by_role("link", name="Was something missed?").click()
    page.get_by_label("The value").fill(value)
    page.get_by_label("A sentence").fill(f"Ship {value} today")
    page.get_by_role("button", name="Propose").click()
    expect(page.locator("mark")).to_have_text(value)
    expect(page.locator("dd")).to_have_text([f"Ship {value} today", "Ship [custom] today"])
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_text("Always mask")).to_be_visible()
    service.stop()
    assert mask(value).startswith("PII_CUSTOM_")
    assert not any(b"onerror" in path.read_bytes() for path in paths.data_dir().glob("*.db*"))


def fill_log(entries):
    dice, stores = random.Random(1), open_stores(on_disk=True)
    rules = {"person": "column-header", "email": "email", "phone": "phone", "secret": "field-name"}
    rules |= {"address": "address", "account": "iban", "ip": "public-ip", "birthdate": "field-name"}
    categories = dice.choices(list(rules), [9, 7, 4, 3, 2, 1, 1, 1], k=500)
    issued = stores.vault.issue(
        {f"value {n}": Meaning(name, f"value {n}") for n, name in enumerate(categories)}
    )
    events = [
        Event("mask", name, rules[name], 1, tag)
        for name, tag in zip(categories, issued.values(), strict=True)
    ]
    events += [event._replace(action="release", rule="release") for event in events[:12]]
    events += [Event("refuse", rule=rule) for rule in ("tamper", "git-secret", "exfil") * 4]
    moments = sorted(
        time.time() - 86400 * dice.choice([d for d in range(30) if d % 7 != 5]) for _ in range(200)
    )
    for moment in moments:
        stores.log.append(
            dice.choice(["claude-code", "codex"]), dice.choices(events, k=entries // 200), moment
        )
    stores.close()


def test_a_hundred_thousand_entries_can_be_filtered_and_paged_in_light_and_dark(page, service, pii):
    fill_log(100_000)
    pii("install", "--target", "claude-code", "--yes")
    sign_in(page, service)
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        keep_picture(page, scheme)
    assert len(backgrounds) == 2
    expect(page.get_by_text("✓ Protected")).to_have_count(1)
    page.get_by_label("Action").select_option("refuse")
    page.get_by_label("Rule").fill("tamper")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("tbody tr", has_text="tamper")).to_have_count(25)
    first = page.locator("tbody tr").first.get_attribute("id")
    page.get_by_role("link", name="Older").click()
    expect(page.locator(f"#{first}")).to_have_count(0)
    expect(page.locator("tbody tr", has_text="tamper")).to_have_count(25)

    assert sum(row["count"] for row in json.loads(pii("report", "--json").stdout)) == 100_000
    assert pii("report", "--csv").stdout.startswith("day,host,category,action,count\n")
    assert "100,000 entries" in pii("report", "--verify").stdout


def test_the_link_works_once_and_other_sites_get_nothing(service, pii):
    placeholder = mask(EMAIL)
    link = httpx.URL(pii("dashboard").stdout.strip())
    own = f"http://{link.netloc.decode()}"
    assert httpx.get(link.join("./"), trust_env=False).status_code == 403
    with httpx.Client(base_url=link.join("./"), trust_env=False, follow_redirects=True) as client:
        assert "default-src 'none'" in client.get(link).raise_for_status().headers["content-security-policy"]
        assert httpx.get(link, trust_env=False).status_code == 403
        attempts = [{"origin": own}, {}, {"origin": "http://a.example"}, {"origin": own, "host": "a.example"}]
        answers = [client.post("show", data={"placeholder": placeholder}, headers=each) for each in attempts]
    assert [EMAIL in answer.text for answer in answers] == [True, False, False, False]
