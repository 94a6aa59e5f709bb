"""Install then uninstall, over generated settings files."""

import json
import re
import tomllib

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from pii.core.errors import PiiError
from pii.installer import operations
from pii.installer.editors.json_editor import JsonEditor
from pii.installer.editors.toml_editor import TomlEditor
from pii.installer.targets import known_targets
from tests.installer.generated import json_files, toml_files
from tests.installer.machine import CLAUDE, CODEX, OPENCODE, THEIR_HOOK

generated = settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])


def round_trip(machine, target, name, original, meanwhile=lambda content: content):
    """Returns the file as it is while installed, and after uninstalling."""
    file, known = machine.put(name, original), known_targets()[target]
    setup, place = known.setup(), known.place("user", machine.project)
    try:
        operations.install(setup, place, machine.project)
        installed = file.read_bytes()
        assert not operations.install(setup, place, machine.project).changed
        file.write_bytes(meanwhile(installed))
    finally:
        operations.uninstall(setup, place)
    if b"\r\n" in original:
        assert not re.search(rb"(?<!\r)\n", installed)
    return installed.decode("utf-8-sig"), file.read_bytes()


@generated
@given(json_files(comments=False))
def test_plain_json_comes_back_byte_for_byte(machine, original):
    installed, removed = round_trip(machine, "claude-code", CLAUDE, original)
    assert removed == original
    assert json.loads(installed)["env"]["ANTHROPIC_BASE_URL"].startswith("http://127.0.0.1:")
    assert installed.count("say hello") == original.count(b"say hello")


@generated
@given(json_files(comments=True))
@example(b"{/* nothing yet */}")
@example(b"// nothing yet\r")
def test_json_with_comments_comes_back_byte_for_byte(machine, original):
    installed, removed = round_trip(machine, "opencode", OPENCODE, original)
    assert removed == original
    assert "pii-plugin-not-loaded" in JsonEditor(machine.home, installed).data["enabled_providers"]


@generated
@given(toml_files())
@example(b'model_provider = "own"\n[model_providers.own.http_headers]\n')
def test_toml_comes_back_byte_for_byte(machine, original):
    installed, removed = round_trip(machine, "codex", CODEX, original)
    assert removed == original
    config = tomllib.loads(installed)
    providers = config.get("model_providers", {}).values()
    for url in [config["openai_base_url"], *(provider["base_url"] for provider in providers)]:
        assert url.startswith("http://127.0.0.1:")
    assert installed.count("#") == original.count(b"#")


@generated
@given(json_files(comments=False), st.sampled_from([None, 2, "\t"]))
def test_json_keeps_what_a_program_added_and_laid_out_anew(machine, original, indent):
    def add(content):
        data = json.loads(content.decode("utf-8-sig").strip() or "{}")
        data.setdefault("env", {})["LATER"] = "1"
        data.setdefault("hooks", {}).setdefault("PreToolUse", []).append(THEIR_HOOK)
        return json.dumps(data, indent=indent).encode()

    _, removed = round_trip(machine, "claude-code", CLAUDE, original, add)
    assert json.loads(removed) == json.loads(add(original))


@generated
@given(json_files(comments=True).filter(lambda content: b'"model"' in content))
def test_json_keeps_text_edited_by_hand(machine, original):
    def edit(content):
        return content.replace(b'"model"', b'"later": [1,], /* mine */ "model"') + b"\n// the end"

    assert round_trip(machine, "opencode", OPENCODE, original, edit)[1] == edit(original)


@generated
@given(toml_files().filter(lambda content: content.decode("utf-8-sig")))
def test_toml_keeps_text_edited_by_hand(machine, original):
    def edit(content):
        return content.replace(b'"gpt"', b'"newer"') + b"\n# below pii's tables\n[later]\nkept = true\n"

    assert round_trip(machine, "codex", CODEX, original, edit)[1] == edit(original)


@settings(max_examples=300)
@given(st.data())
@pytest.mark.parametrize(("kind", "files"), [(JsonEditor, json_files(True)), (TomlEditor, toml_files())])
def test_a_mangled_file_is_refused_or_edited_exactly(kind, files, data):
    text = data.draw(files).decode("utf-8-sig")
    cut = data.draw(st.integers(0, len(text)))
    text = text[:cut] + data.draw(st.text("\"'\\/*#,=[]{}\n\r\0\x0c", max_size=2)) + text[cut + 1 :]
    try:
        document = kind("file", text)
        document.insert(("hooks", "state", "ours", "key"), "value")
    except PiiError:
        return
    assert document.data["hooks"]["state"]["ours"] == {"key": "value"}
    document.remove(("hooks", "state", "ours", "key"))
    document.tidy()
    assert document.text == text
