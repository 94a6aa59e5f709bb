"""What the tests of OpenCode and Pi have in common."""

import base64
import json
import re
from pathlib import Path

from tests.core.media.drawing import picture_of, saved

SHIMS = {"opencode": ".config/opencode/plugins/pii.js", "pi": ".pi/agent/extensions/pii.js"}
WORD = "Will"
"""A name that only its field gives away."""
CONTACT = f"first_name: {WORD}\n"


def protected(sandbox, host, *variants):
    box = sandbox(host, *variants)
    box.install()
    return box


def shim_file(box) -> Path:
    return box.home / SHIMS[box.host.name]


def edit_pi_providers(box, replacements):
    """Stands in for a release of Pi that has renamed something."""
    file = box.home / ".pi/agent/pii/pi/providers.js"
    for old, new in replacements.items():
        file.write_text(file.read_text().replace(old, new))


def email_in(seen):
    return seen.placeholders("email")[0]


def word_in(seen):
    return re.search(r"first_name: (PII_PERSON_\w{8})", seen.text)[1]


def holding_the_word(requests):
    return [request for request in requests if re.search(rf"\b{WORD}\b", request.text)]


def save_picture(box, name, email):
    """Returns it as a provider would receive it."""
    data = saved(picture_of([f"Ticket of {name}", f"Email: {email}"]))
    (box.project / name).write_bytes(data)
    return base64.b64encode(data).decode()


def assert_history_is_stable(turns):
    """Each turn begins with the whole turn before. Hosts move their cache marks, and Pi ends on a setting."""

    def history(turn):
        items = [item for item in turn.history if item.get("content") != []]
        return [re.sub(r', "cache_control": \{.*?\}', "", json.dumps(item)) for item in items]

    assert len(turns) > 1
    for earlier, later in zip(map(history, turns), map(history, turns[1:]), strict=False):
        assert later[: len(earlier)] == earlier


def break_service(box):
    """Stops it, and leaves it unable to start."""
    box.pii("service", "stop")
    lock = box.service_lock()
    lock.unlink()
    lock.mkdir()
    return lock.rmdir
