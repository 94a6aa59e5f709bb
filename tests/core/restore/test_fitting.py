"""A format's own reader gives back exactly the value, or the write is refused.

`RESTORE_SEED` and `RESTORE_VALUES` give a longer run on other values.
"""

import os
import random
import re
import shutil
import subprocess

import pytest

from tests.core.restore.readers import FILES, KNOWN, LANGUAGES, values

SEED, COUNT = os.environ.get("RESTORE_SEED", ""), int(os.environ.get("RESTORE_VALUES", 18))
# Version managers find a compiler through the real home, and tests replace it.
OUTER_ENVIRONMENT = dict(os.environ)
# Where a command starts with something other than the program that it needs.
NEEDS = {"a.tf": "tofu", "a.properties": "java", "a.vue": "esbuild"}


def values_for(name):
    return values(random.Random(SEED + name), COUNT)


def as_whole(guarded, name, template, placeholder):
    decision = guarded.write(name, content=template.replace("VALUE", placeholder))
    assert decision.rules in ((), ("restore",)), decision.reason
    return decision.arguments["content"] if decision.action == "allow" else None


def as_edit(guarded, name, template, placeholder):
    """The edit shows nothing of what stands around the spot."""
    saved = template.replace("VALUE", "Former")
    (guarded.folder / name).write_text(saved)
    decision = guarded.edit(name, "Former", placeholder)
    assert decision.rules in ((), ("restore",)), decision.reason
    old, new = decision.arguments["old_string"], decision.arguments["new_string"]
    assert saved.count(old) == 1
    return saved.replace(old, new) if decision.action == "allow" else None


def as_patch(guarded, name, template, placeholder):
    saved = template.replace("VALUE", "Former")
    (guarded.folder / name).write_text(saved)
    line = next(line for line in saved.split("\n") if "Former" in line)
    start = f"*** Begin Patch\n*** Update File: {name}\n@@\n-{line}\n"
    decision = guarded.patch(f"{start}+{line.replace('Former', placeholder)}\n*** End Patch")
    assert decision.rules in ((), ("restore",)), decision.reason
    added = decision.arguments["command"].removeprefix(start).split("\n")[:-1]
    assert all(line.startswith("+") for line in added)
    return saved.replace(line, "\n".join(line[1:] for line in added)) if decision.action == "allow" else None


def as_heredoc(guarded, name, template, placeholder):
    decision = guarded.shell(f"cat > {name} <<'EOF'\n{template.replace('VALUE', placeholder)}EOF")
    assert decision.rules in ((), ("restore",)), decision.reason
    if decision.action != "allow":
        return None
    subprocess.run(["bash", "-c", decision.arguments["command"]], cwd=guarded.folder, check=True)
    return (guarded.folder / name).read_bytes().decode()


def attempt(way, guarded, name, template, value):
    guarded.entries.clear()
    (guarded.folder / name).unlink(missing_ok=True)
    return way(guarded, name, template, guarded.hide(value))


@pytest.mark.parametrize("way", [as_whole, as_edit, as_patch, as_heredoc])
def test_a_data_file_gives_back_the_value_and_few_writes_are_refused(guarded, way):
    refused, wrong = [], []
    for name, template, read in FILES:
        for value in values_for(name + template):
            text = attempt(way, guarded, name, template, value)
            if text is None:
                refused.append((name, value))
            elif _read(read, text) != value:
                wrong.append((name, value, text))
    print(f"{len(refused)} of {len(FILES) * COUNT} refused")
    assert not wrong, "\n".join(map(repr, wrong[:20]))
    assert len(refused) < 0.1 * len(FILES) * COUNT
    assert not [value for _, value in refused if value in KNOWN[:3]]


def _read(read, text):
    try:
        return read(text)
    except Exception as error:
        return error


@pytest.mark.parametrize("name", LANGUAGES)
def test_a_program_prints_the_value_and_few_writes_are_refused(guarded, name):
    command, statement, spots, file, skips = LANGUAGES[name]
    cases = [(statement.replace("SPOT", spot), value) for spot in spots for value in values_for(name + spot)]
    cases = [(line, value) for line, value in cases if not re.search(skips, value)]
    lines, expected = [], []
    for line, value in cases:
        template = file.replace("BODY", line) + "\n"
        whole = attempt(as_whole, guarded, name, template, value)
        assert whole is not None or value not in KNOWN[:3]
        if whole is not None:
            assert attempt(as_edit, guarded, name, template, value) == whole
            lines.append((line, value))
            expected.append(value)
    print(f"{len(cases) - len(lines)} of {len(cases)} refused")
    assert len(lines) > (0.8 if name == ".env" else 0.9) * len(cases)
    if not shutil.which(NEEDS.get(name, command.split()[0])):
        pytest.skip("its reader is not installed")
    (guarded.folder / name).unlink(missing_ok=True)
    body = "\n".join(line.replace("VALUE", guarded.hide(value)) for line, value in lines)
    (guarded.folder / name).write_text(as_whole(guarded, name, file.replace("BODY", body) + "\n", ""))
    environment = {
        **OUTER_ENVIRONMENT,
        "LANG": "C.UTF-8",
        "LC_ALL": "C.UTF-8",
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
    }
    done = subprocess.run(command, shell=True, cwd=guarded.folder, env=environment, capture_output=True)
    printed = done.stdout.decode().rpartition("=START=\n")[2].split("\n=END=\n")[:-1]
    assert printed == expected, done.stderr.decode()[:2000]
