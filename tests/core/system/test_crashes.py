import json
import subprocess
import sys

import httpx
import pytest

from pii.core.errors import PiiError
from pii.core.store.routes import ANY_CLIENT, ensure_routes
from pii.core.system import crashes, paths
from pii.core.system.launch import hook_command
from pii.core.system.worker import Worker
from pii.installer.verify.provider import Provider

VALUE = "ines@fernpost.test"
NAMED = "The trace is in ~/"
CRASHING = f"""
from pii.core.hookspecs import hookimpl

@hookimpl
def pii_detect(documents):
    raise KeyError({VALUE!r})

@hookimpl
def pii_judge(case):
    raise IndexError({VALUE!r})
"""


def logged():
    text = paths.crash_log().read_text()
    assert VALUE not in text and str(paths.data_dir().parent) not in text
    return text


def caught(work):
    with pytest.raises(Exception) as raised:
        work()
    return raised.value


@pytest.fixture
def crashing(home, configure, monkeypatch):
    (home / "crashing.py").write_text(CRASHING)
    monkeypatch.setenv("PYTHONPATH", str(home))
    configure('detector = "rules"\nplugins = ["crashing"]\n')


def test_the_log_has_each_cause_with_file_line_and_function_and_no_text():
    def parse():
        try:
            json.loads(VALUE)
        except ValueError as error:
            raise ExceptionGroup(VALUE, [KeyError(VALUE)]) from error

    words = crashes.explain(caught(parse))
    assert NAMED in words and VALUE not in words
    line = parse.__code__.co_firstlineno + 2
    for part in (
        "ExceptionGroup",
        "KeyError",
        "JSONDecodeError",
        f"test_crashes.py:{line} in",
        "  json/__init__",
    ):
        assert part in logged()
    assert paths.crash_log().stat().st_mode & 0o077 == 0


def test_a_scripts_stack_loses_its_folders_and_any_other_text():
    stack = (
        f"Error: {VALUE}\n    at async guard (file:///home/{VALUE}/a b/shim.js:7:3)\n    at /{VALUE}/b.js:1:1"
    )
    assert NAMED in crashes.record_script("TypeError", stack)
    assert logged().endswith("TypeError\n  shim.js:7 in guard\n  b.js:1 in ?\n\n")


def test_a_refusal_is_no_crash():
    assert crashes.explain(PiiError("No.", "Do this.")) == "No. Do this."
    assert not paths.crash_log().exists()


def test_the_log_keeps_the_newest_whole_entries(monkeypatch):
    monkeypatch.setattr(crashes, "MAX_BYTES", 300)
    for number in range(20):
        crashes.record(f"entry {number}")
    assert len(logged()) <= 300 and logged()[:4].isdigit() and logged().endswith("entry 19\n\n")


def test_a_log_that_cannot_be_written_is_not_named():
    paths.crash_log().mkdir(parents=True)
    assert crashes.explain(OSError(28, "No space")) == "The system reported: No space. Run `pii doctor`."


def test_a_crash_in_a_child_process_and_its_death_are_logged():
    with pytest.raises(PiiError, match=NAMED):
        Worker("numbers", "builtins:int", VALUE).call("bit_length")
    with pytest.raises(PiiError, match=f"died. {NAMED}"):
        Worker("numbers", "os:_exit", 7).call("bit_length")
    assert "ValueError" in logged() and "Exit status: 7" in logged()


@pytest.mark.parametrize("start", ["int(value)", "threading.Thread(target=int, args=[value]).start()"])
def test_an_uncaught_error_is_logged_and_not_printed(start):
    setup = "import sys, threading, pii.core.system.crashes as c; c.report_uncaught(); value = input()"
    done = subprocess.run(
        [sys.executable, "-c", f"{setup}; {start}"], input=VALUE, text=True, capture_output=True
    )
    assert "ValueError" in logged() and VALUE not in done.stderr


def test_a_hook_whose_service_cannot_start_names_the_log():
    paths.service_lock().mkdir(parents=True)
    done = subprocess.run(hook_command("codex", "PreToolUse"), input="{}", text=True, capture_output=True)
    assert done.returncode == 2 and NAMED in done.stderr
    assert "in run_service" in logged() and "hook_client.py" in logged()


def test_the_command_line_the_service_and_the_doctor_name_the_log(crashing, pii, home):
    (home / "a.txt").write_text("Hello")
    call = {"session_id": "a", "cwd": "/", "tool_name": "Bash", "tool_input": {"command": "ls"}}
    for done in (
        pii("scan", "a.txt"),
        pii("mask", stdin="Hello"),
        pii("hook", "codex", "PreToolUse", stdin=json.dumps(call)),
    ):
        assert NAMED in done.stdout + done.stderr and VALUE not in done.stdout + done.stderr
    assert "crashing.py:6 in pii_detect" in logged()
    assert "crashes.log has the trace" in pii("doctor").stdout


def test_the_gateway_names_the_log(crashing, pii):
    pii("service", "start")
    with Provider() as provider:
        url = ensure_routes(ANY_CLIENT, provider.url).url(ANY_CLIENT, provider.url)
        body = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}
        assert NAMED in httpx.post(f"{url}/v1/messages", json=body, trust_env=False, timeout=60).text
        assert provider.requests == []
    assert "KeyError" in logged()
