"""The installer and `pii clean-history`, against the real hosts."""

import json

from pii.adapters.codex import trust
from pii.installer.verify.planted import new_key
from pii.installer.verify.script import say


def files_holding(box, value):
    files = (file for file in box.home.rglob("*") if file.is_file() and box.project not in file.parents)
    return [file.name for file in files if value.encode() in file.read_bytes()]


def test_the_doctor_agrees_and_the_host_works_again_after_uninstall(box):
    box.install()
    doctor = box.pii("doctor")
    assert doctor.returncode == 0, doctor.stdout
    assert box.pii("uninstall").returncode == 0
    assert "Back to normal." in box.run("Hello", say("Back to normal.")).stdout


def test_codex_confirms_the_hashes_that_we_compute_without_it(sandbox):
    box = sandbox("codex")
    assert "not protected" not in box.install().stdout
    assert box.pii("status").returncode == 0
    config = (box.home / ".codex/config.toml").read_text()
    hooks = list(trust.hooks_in(json.loads((box.home / ".codex/hooks.json").read_bytes())))
    assert len(hooks) == 5 and all(hook.digest() in config for hook in hooks)


def test_the_doctor_reports_hooks_that_codex_does_not_load(sandbox):
    box = sandbox("codex")
    box.install()
    file = box.home / ".codex/hooks.json"
    hooks = json.loads(file.read_bytes())
    hooks["hooks"]["Stop"].append({"hooks": [{"type": "http", "url": box.provider.url}]})
    file.write_text(json.dumps(hooks))
    doctor = box.pii("doctor")
    assert doctor.returncode == 1 and "does not load" in doctor.stdout


def test_a_conversation_is_skipped_while_open_and_resumes_once_cleaned(box, provider):
    key = new_key()
    box.put("keys.txt", f"aws = {key}\n")
    provider.script(box.shell("cat keys.txt"), say(f"Noted {key}, over.", thinking=f"I saw {key}."))
    terminal = box.tui()
    terminal.submit(f"Remember the otter and {key}")
    terminal.wait_for("over.")
    assert "skipped 1 open conversation" in box.pii("clean-history", "--dry-run").stdout
    terminal.submit("/exit" if box.host.name in ("claude-code", "opencode") else "/quit")
    terminal.wait_for(lambda _: "skipped" not in box.pii("clean-history", "--dry-run").stdout)

    cleaned = box.pii("clean-history", "--yes")
    assert cleaned.returncode == 0 and f"{box.host.title}: 1 secret" in cleaned.stdout, cleaned.stdout
    assert files_holding(box, key) == []
    provider.forget()
    resumed = box.run("Go on", say("Resumed."), resume=True)
    assert "Resumed." in resumed.stdout, resumed.stderr
    assert provider.turns[-1].holds("Remember the otter and [REDACTED]") and not provider.turns[-1].holds(key)
