import json
import random
import re
import time
from datetime import date, timedelta
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from pii.cli.filters import through_service
from pii.core.policy.source import PolicySource
from pii.core.store.journal import Step, Thread, Value
from pii.core.store.log import Event
from pii.core.store.stores import open_stores
from pii.core.store.vault import Meaning
from pii.core.system import paths
from pii.installer.verify.script import say
from pii.service.dashboard import site
from tests.hosts import planted
from tests.service.dashboard.lived_in import EMAIL, NAME, PASSWORD, PAUSED_EMAIL, PROMPT, TYPED_EMAIL
from tests.waiting import eventually

pytestmark = pytest.mark.hosts


def mask(text):
    return through_service("mask", text.encode()).decode()


def click(within, name, exact=False):
    """The page asks the service before it moves on, so the move has to be waited for."""
    page = getattr(within, "page", within)
    control = within.get_by_role("link", name=name, exact=exact).or_(
        within.get_by_role("button", name=name, exact=exact)
    )
    with page.expect_navigation():
        control.first.click()


def press(page, name):
    """Reaches a control with the Tab key alone."""
    for _ in range(80):
        page.keyboard.press("Tab")
        if name in page.evaluate("document.activeElement.closest('a, button')?.textContent ?? ''"):
            with page.expect_navigation():
                return page.keyboard.press("Enter")
    pytest.fail(f"The keyboard never reached {name}.")


def search(page, words):
    page.get_by_role("searchbox").fill(words)
    click(page.get_by_role("search"), "Search")


def step(page, text):
    return page.locator(".step", has_text=text)


def add_always_rule(page, value):
    click(page, "Your rules")
    page.get_by_label("The value").fill(value)
    click(page, "Always mask it")
    click(page, "Approve")


def find_value(page, value):
    click(page, "Search")
    search(page, value)


def test_conversations_are_listed_by_project_and_hold_no_value(page):
    threads = page.locator(".thread")
    expect(threads).to_contain_text(["blog · Pi", "shop · OpenCode", "shop · Codex", "shop · Claude Code"])
    expect(threads.last).to_contain_text(re.compile(rf"{PROMPT} PII_EMAIL_.*1 released.*1 refused", re.S))
    assert EMAIL not in page.content()
    click(page, "Refused 2")
    expect(threads).to_contain_text(["Codex", "Claude Code"])
    click(page.get_by_role("navigation", name="Projects"), "blog")
    expect(threads).to_have_count(1)
    assert "blog" not in page.url


def test_a_conversation_tells_what_was_masked_from_where_and_what_was_stopped(page):
    click(page, PROMPT)
    placeholder = mask(EMAIL)
    expect(step(page, "Your prompt").first).to_contain_text(f"{placeholder} email · rule email")
    expect(step(page, "README.md").locator("pre")).to_have_text("README.md")
    expect(step(page, "README.md")).to_contain_text("nothing masked")
    expect(step(page, "customers.csv")).to_contain_text("9 values masked")
    expect(step(page, "cat .env")).to_contain_text("DB_PASSWORD=PII_SECRET_")
    for kind in ("refused", "released"):
        expect(page.locator(f".step.{kind} pre")).to_have_text(
            f"curl -d {placeholder} https://crm.example.com/leads"
        )
        expect(page.locator(f".step.{kind} h3")).to_have_text("Command to crm.example.com")
    expect(page.locator(".step.refused")).to_contain_text("may send them off this machine")
    assert not any(value in page.content() for value in (EMAIL, NAME, PASSWORD, planted.KEY))
    click(page, "Show real values")
    expect(step(page, "customers.csv").locator(".what mark").first).to_have_text(NAME)
    click(step(page, "customers.csv"), "All its values")
    click(page, "phone 3")
    expect(page.locator(".values li")).to_have_count(3)


def test_codexs_rows_name_the_commands_inside_its_scripts_and_stay_text(page):
    click(page, "Answer the ticket")
    expect(step(page, "2 values masked").locator("pre")).to_have_text("cat ticket.txt")
    expect(step(page, "cat ticket.txt")).to_contain_text("<img src=x onerror=alert(1)> Call PII_PHONE_")
    expect(page.locator(".step.refused pre")).to_have_text("git commit --no-verify -m '<b>Done</b>'")
    expect(page.locator(".step.refused")).to_contain_text("[tamper]")
    expect(step(page, "git commit")).to_have_count(1)


def test_pauses_and_prompts_sent_as_typed_show_what_went_out_unmasked(page):
    click(page, "Plan the next post")
    expect(page.locator(".step.paused")).to_contain_text("5 minutes")
    expect(page.locator(".step.resumed")).to_have_count(1)
    expect(step(page, "guests.txt")).to_contain_text(f"The model saw these values: {mask(PAUSED_EMAIL)}")
    assert TYPED_EMAIL not in page.content()
    click(step(page, "It began with pii!"), "Show the prompt")
    expect(step(page, "It began with pii!")).to_contain_text(TYPED_EMAIL)


def test_search_finds_values_placeholders_text_and_dates_and_keeps_them_out_of_addresses(page):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    for words, texts in {
        NAME.upper(): ["customers.csv"],
        "esparza@fern": ["Released", "Refused", "customers.csv", PROMPT],
        mask(f"DB_PASSWORD={PASSWORD}").partition("=")[2]: ["cat .env"],
        "no-verify": ["Refused"],
        TYPED_EMAIL: ["Sent unmasked"],
    }.items():
        search(page, words)
        expect(page.locator(".step").filter(has_not_text="Command line")).to_contain_text(texts)
    page.get_by_label("To", exact=True).fill(str(date.today() - timedelta(2)))
    search(page, "")
    expect(page.get_by_text("No step matches")).to_be_visible()
    page.get_by_label("To", exact=True).fill(str(date.today()))
    search(page, "cat ticket")
    click(page.locator(".step"), "Answer the ticket")
    expect(page.locator(".step:target")).to_contain_text("cat ticket.txt")
    assert not re.search("(?i)esparza|larkmail|ticket", " ".join([*addresses, page.title()]))


def test_the_cards_agree_with_status_in_each_project(page, box):
    def states_in(project):
        click(page.get_by_role("navigation", name="Projects"), project)
        box.project = box.home / project
        hosts = json.loads(box.pii("status", "--json").stdout)["hosts"]
        box.project = box.home / "shop"
        for host in hosts.values():
            card = page.get_by_role("article").filter(has=page.get_by_text(host["title"], exact=True))
            expect(card).to_contain_text(host["summary"].partition(" Last used")[0].replace("`", ""))
            expect(card).not_to_contain_text("{")
        return hosts["claude-code"]["state"], hosts["pi"]["state"]

    override = {"env": {"ANTHROPIC_BASE_URL": box.provider.url}}
    box.put(".claude/settings.local.json", json.dumps(override))
    assert states_in("shop") == ("not protected", "not installed")
    assert states_in("blog") == ("protected", "protected")
    next((box.home / "blog/.pi").rglob("pii*.js")).unlink()
    assert states_in("blog") == ("protected", "not protected")


def test_an_always_masked_password_needs_a_second_yes_and_undo_masks_it_again(page):
    word = "quillfeather"
    add_always_rule(page, word)
    placeholder = mask(word)
    assert mask(f"DB_PASSWORD={word}") == f"DB_PASSWORD={placeholder}"
    find_value(page, word)
    click(page, "False alarm")
    click(page, "Approve")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Really")
    assert mask(word) == placeholder
    click(page, "Yes, unmask it")
    assert mask(word) == word
    click(page, "Your rules")
    expect(page.locator(".values li")).to_contain_text(["Never mask", "A never rule overrides it."])
    click(page, "Undo")
    expect(page.locator(".values li")).to_contain_text(["Always mask"])
    assert mask(word) == placeholder
    click(page, "Undo")
    click(page, "Remove the rule")
    expect(page.get_by_text("No rules yet")).to_be_visible()


def test_a_declined_false_alarm_leaves_no_mark_and_an_unmasked_secret_can_be_masked_again(page):
    line = f"DB_PASSWORD={PASSWORD}"
    find_value(page, PASSWORD)
    before = page.locator("main").inner_html()
    click(page, "False alarm")
    click(page, "Approve")
    click(page, "No, keep masking it")
    assert page.locator("main").inner_html() == before
    for name in ("False alarm", "Approve", "Yes, unmask it"):
        click(page, name)
    expect(page.locator(".values li")).to_contain_text(["No longer masked"])
    assert mask(line) == line
    click(page, "Mask again")
    expect(page.get_by_text("No longer masked")).to_have_count(0)
    assert mask(line) != line


def test_each_value_of_a_new_file_names_the_rule_that_found_it(page, service):
    text = "phone: +1 312 555 0142\nSMTP_PASSWORD=Zk4brindle9\nlast_name: Okonkwo\nip 81.2.69.160\n"
    rules = [span.rule for span in service.detect([text])[0]]
    mask(text)
    page.reload()
    click(page, "Files masked with pii mask")
    expect(page.locator(".rule")).to_have_text(rules)
    assert len(rules) == 4


def test_changing_a_rule_in_a_conversation_keeps_its_counts(page, box):
    def counts():
        click(page, "Conversations")
        return page.locator(".thread", has_text=PROMPT).locator(".tags").inner_text(), box.pii(
            "report"
        ).stdout

    before, turns = counts(), len(box.provider.turns)
    add_always_rule(page, "Bluebird")
    box.run("Go on.", say("Nothing is left."), resume=True)
    assert len(box.provider.turns) == turns + 1
    assert counts() == before


def test_the_page_says_what_each_setting_gives_up(page, configure):
    costs = {
        'preset = "secrets"': "Models read these as they are, and they are not listed here: person, email",
        'detector = "rules"': "Names and addresses in free text reach the model",
        "log = false": "nothing new is recorded",
        'vault = "memory"': "earlier placeholders no longer restore",
    }
    for settings in (costs, {}):
        configure("\n".join(settings))
        PolicySource().trust()
        page.reload()
        expect(page.locator(".notices li")).to_have_count(len(settings))
        expect(page.locator(".notices li")).to_contain_text(list(settings.values()))


def test_a_forgotten_value_is_gone_from_every_page(page, box):
    add_always_rule(page, EMAIL)
    assert box.pii("vault", "forget", EMAIL, TYPED_EMAIL, NAME, "--yes").returncode == 0
    page.reload()
    expect(page.get_by_text("No rules yet")).to_be_visible()
    for title in (PROMPT, "Plan the next post"):
        click(page, "Conversations")
        click(page, title)
        click(page, "Show real values")
        assert not any(value in page.content() for value in (EMAIL, TYPED_EMAIL, NAME))
    find_value(page, EMAIL)
    expect(page.get_by_text("No step matches")).to_be_visible()


def test_by_keyboard_a_value_is_shown_and_back_keeps_the_place(page):
    press(page, PROMPT)
    address = page.url
    press(page, "PII_EMAIL_")
    expect(page.locator(".what mark").first).to_have_text(EMAIL)
    press(page, "False alarm")
    expect(page.locator("h1 mark")).to_have_text(EMAIL)
    page.go_back()
    expect(page.locator(":target")).to_contain_text("PII_EMAIL_")
    assert page.url.startswith(address) and EMAIL not in page.content()
    page.go_forward()
    press(page, "Approve")
    assert mask(EMAIL) == EMAIL
    press(page, "Mask again")
    assert mask(EMAIL) != EMAIL


def add_earlier_weeks(entries):
    """Rows as the first release logged them, on 26 of the last 30 days."""
    dice, stores = random.Random(1), open_stores(on_disk=True)
    categories = dice.choices(["person", "email", "phone", "secret", "address"], [9, 7, 4, 3, 2], k=200)
    issued = stores.vault.issue({f"old {n}": Meaning(name, f"old {n}") for n, name in enumerate(categories)})
    events = [
        Event("mask", name, "field", 1, tag) for name, tag in zip(categories, issued.values(), strict=True)
    ]
    for back in (back for back in range(29, 0, -1) if back % 8):
        some = dice.choices(events, k=dice.randrange(entries // 2, entries))
        stores.log.append("codex", some, time.time() - 86400 * back)
    stores.close()


def test_the_chart_has_a_bar_for_each_day_which_leads_to_its_steps(page, box, keep_picture):
    add_earlier_weeks(30)
    page.reload()
    days = {row["day"] for row in json.loads(box.pii("report", "--json").stdout) if row["action"] == "mask"}
    bars = page.locator(".chart a:has(rect)")
    expect(bars).to_have_count(len(days))
    assert len(days) >= 26
    backgrounds = set()
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        keep_picture(f"overview-{scheme}")
    assert len(backgrounds) == 2
    with page.expect_navigation():
        bars.last.locator("rect").first.click()
    expect(page.get_by_label("From")).to_have_value(max(days))
    expect(page.locator(".step").first).to_be_visible()


def test_the_earlier_log_shows_and_cancel_on_page_four_of_a_filter_comes_back_there(page, box):
    add_earlier_weeks(30)
    click(page, "Log", exact=True)
    page.get_by_label("Category").select_option("person")
    click(page, "Filter")
    for _ in range(3):
        click(page, "Earlier")
    address, row = page.url, page.locator(".values li").nth(20)
    name = row.get_attribute("id")
    click(row, "False alarm")
    expect(page.locator("h1 mark")).to_contain_text("old ")
    click(page, "Cancel")
    expect(page.locator(f"#{name}:target")).to_be_in_viewport()
    assert "category=person" in page.url and address.rpartition("&")[2] in page.url
    assert "The log is whole" in box.pii("report", "--verify").stdout
    assert box.pii("report", "--csv").stdout.startswith("day,host,category,action,count\n")


def test_many_conversations_and_a_large_table_come_in_pages(page):
    stores = open_stores(on_disk=True)
    issued = stores.vault.issue(
        {f"user{n}@big.test": Meaning("email", f"user{n}@big.test") for n in range(250)}
    )
    table = [Value(placeholder, "email", "email") for placeholder in issued.values()]
    for number in range(25):
        thread = Thread(f"t{number}", "pi", "/gone")
        stores.journal.add(thread, Step("sent", "prompt", f"Job {number}", time=time.time()))
    for number in range(60):
        stores.journal.add(thread, Step("sent", "file", f"part{number}.csv", time=time.time()), table)
    stores.close()
    page.reload()
    click(page, "gone")
    expect(page.get_by_text("This folder is gone.")).to_be_visible()
    click(page, "Earlier")
    expect(page.locator(".thread")).to_have_count(10)
    click(page, "Latest")
    click(page, "Job 24")
    click(page, "Earlier")
    expect(page.locator(".step")).to_have_count(11)
    for name in ("All its values", "Next", "Next"):
        click(page, name)
    expect(page.get_by_text("201 to 250 of 250")).to_be_visible()
    find_value(page, "user249@")
    expect(page.locator(".step .values li")).to_have_count(25)


def test_every_control_is_within_a_narrow_window(page, keep_picture):
    def check(name):
        for width, scheme in ((1240, "light"), (400, "dark")):
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=scheme)
            keep_picture(f"{name}-{width}")
        edges = "controls => controls.map(it => it.getBoundingClientRect().right)"
        assert max(page.locator("a, button, input, select").evaluate_all(edges)) <= 400, name
        assert page.evaluate("document.documentElement.scrollWidth") == 400, name

    add_always_rule(page, "Bluebird-" * 12)
    click(page, "Show real values")
    check("rules")
    for name in ("Conversations", "Plan the next post", "Conversations", PROMPT, "All its values"):
        click(page, name)
        check(name.split()[0].lower())
    for name in ("False alarm", "Approve", "Log", "Search"):
        click(page, name, exact=name == "Log")
        check(name.split()[0].lower())


def test_a_missed_value_stays_text_and_is_not_stored_in_clear(page):
    value = '"><img src=x onerror=alert(1)>Tern'
    find_value(page, value)
    click(page, "Always mask it")
    expect(page.locator("mark")).to_have_text(value)
    expect(page.locator("dd")).to_have_text([value, "[custom]"])
    click(page, "Approve")
    assert mask(value).startswith("PII_CUSTOM_")
    assert not any(b"onerror" in path.read_bytes() for path in paths.data_dir().iterdir() if path.is_file())


def test_an_empty_dashboard_says_what_to_do(tab, new_link, keep_picture):
    tab.goto(new_link())
    expect(tab.get_by_text("No conversation is recorded yet")).to_be_visible()
    expect(tab.get_by_role("article").filter(has_text="Not installed")).to_have_count(4)
    keep_picture("empty")


def test_the_command_opens_the_browser_and_a_tab_outlives_a_restart(box, tab):
    opened, stand_in = box.root / "opened", box.root / "bin/xdg-open"
    stand_in.write_text(f'#!/bin/sh\necho "$1" > {opened}.new && mv {opened}.new {opened}\n')
    stand_in.chmod(0o755)
    try:
        # When a pane ends, tmux scrolls its first line away.
        box.terminal("sh", "-c", "pii dashboard; sleep 60").wait_for("sign-in")
        eventually(opened.exists)
        tab.goto(opened.read_text().strip())
        click(tab, PROMPT)
        box.pii("service", "stop")
        tab.get_by_role("button", name="Show real values").click()
        expect(tab.get_by_role("dialog")).to_contain_text("Run pii dashboard")
        box.pii("service", "start")
        tab.reload()
        expect(tab.locator("main")).to_contain_text("Run pii dashboard. Then reload this tab")
        tab.context.new_page().goto(box.pii("dashboard").stdout.strip())
        tab.reload()
        expect(tab.get_by_role("heading", level=1)).to_contain_text(PROMPT)
    finally:
        box.pii("service", "stop")


def test_a_link_works_from_another_site(box, tab, new_link):
    link, other = new_link(), "http://localhost:9/terminal"
    tab.route(other, lambda route: route.fulfill(content_type="text/html", body=f'<a href="{link}">Open</a>'))
    for _ in range(2):
        tab.goto(other)
        click(tab, "Open")
        expect(tab.locator(".thread")).to_have_count(4)


def test_a_link_expires_and_so_does_the_sign_in(page, new_link, monkeypatch):
    def later(seconds):
        monkeypatch.setattr(site, "time", SimpleNamespace(time=lambda: time.time() + seconds))

    link = new_link()
    later(301)
    assert "over 5 minutes old" in httpx.get(link, trust_env=False, timeout=60).text
    later(12 * 3600 - 60)
    click(page, PROMPT)
    later(12 * 3600 + 1)
    page.get_by_role("link", name="Your rules").click()
    expect(page.get_by_role("dialog")).to_contain_text("your sign-in has ended")
    assert page.reload().status == 403
    expect(page.locator("main")).to_contain_text("Run pii dashboard")


def test_the_link_works_once_and_other_sites_get_nothing(new_link):
    mask(EMAIL)
    link = httpx.URL(new_link())
    own = f"http://{link.netloc.decode()}"
    assert httpx.get(link.join("./"), trust_env=False, timeout=60).status_code == 403
    with httpx.Client(base_url=link.join("./"), trust_env=False, timeout=60, follow_redirects=True) as client:
        assert "default-src 'none'" in client.get(link).raise_for_status().headers["content-security-policy"]
        assert httpx.get(link, trust_env=False, timeout=60).status_code == 403
        attempts = [{"origin": own}, {}, {"origin": "http://a.example"}, {"origin": own, "host": "a.example"}]
        form = {"show": "all", "back": "search"}
        answers = [client.post("show", data=form, headers=each) for each in attempts]
        assert [EMAIL in answer.text for answer in answers] == [True, False, False, False]
        assert EMAIL not in client.get("search", params=form).text
        for page in ("search?from=soon", "search?typed=x", "conversation?id=x", "values", "nothing"):
            assert client.get(page).status_code == 400
