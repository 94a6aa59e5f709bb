"""Makes a folder of stored data: `python -m tests.stored.record PII_PROGRAM FOLDER`.

It starts from `format-1`, holds a conversation through that program's gateway, and keeps what the program
stored, with the host's last request and what the provider got for it.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from pii.core.store.routes import ensure_routes
from pii.core.system import paths
from pii.installer.verify.provider import Provider
from pii.installer.verify.script import call, say, together

KEY = bytes(range(32)).hex()
HEADERS = {"x-claude-code-session-id": "stored-talk"}
TOOLS = [{"name": "Bash", "input_schema": {"type": "object"}}]


def converse(url, provider):
    """The first prompt holds a password that is only learned later, and the words need their labels."""
    body = {"model": "m", "system": "Working directory: /srv/shop", "tools": TOOLS, "messages": []}

    def turn(content, step):
        body["messages"].append({"role": "user", "content": content})
        provider.script(step)
        reply = httpx.post(f"{url}/v1/messages", json=body, headers=HEADERS, trust_env=False, timeout=60)
        body["messages"].append({"role": "assistant", "content": reply.json()["content"]})
        return [block["id"] for block in reply.json()["content"] if block["type"] == "tool_use"]

    def use_both(seen):
        (date,), (word, _) = seen.placeholders("birthdate"), seen.placeholders("secret")
        return together(say(f"Born {date}, with {word}."), call("Bash", {"command": f"echo {word} {date}"}))

    def result(call_id, text):
        return [{"type": "tool_result", "tool_use_id": call_id, "content": text}]

    turn("Build Vq7mottle2 is green.", say("Ask nobody@fernpost.de."))
    (echo,) = turn("date_of_birth: 1984-03-17\nDB_PASSWORD=sunshine\npass=Vq7mottle2", use_both)
    (tamper,) = turn(result(echo, "sunshine 1984-03-17"), call("Bash", {"command": "pii uninstall"}))
    turn(result(tamper, "No such tool."), say("Done."))
    body["messages"].pop()
    return {
        "headers": HEADERS,
        "body": body,
        "recipient": url.rpartition("/")[2],
        "sent": provider.requests[-1].history,
    }


def main(program, folder):
    first = Path(__file__).with_name("format-1")
    shutil.copytree(first, folder)
    with tempfile.TemporaryDirectory() as home, Provider() as provider:
        os.environ.update(HOME=home, XDG_DATA_HOME=home)
        data = paths.data_dir()
        shutil.copytree(first, data, ignore=shutil.ignore_patterns("routes.json"))
        (data / "key").write_text(KEY)
        url = ensure_routes("claude-code", provider.url).url("claude-code", provider.url)

        def pii(*arguments):
            environment = {"HOME": home, "XDG_DATA_HOME": home, "PII_CONFIG": str(data / "config.toml")}
            subprocess.run([program, *arguments], env=environment, cwd=home, check=True)

        try:
            pii("service", "start")
            conversation = converse(url, provider)
        finally:
            pii("service", "stop")
        for file in filter(Path.exists, [*data.glob("*.db"), paths.rules_file()]):
            shutil.copyfile(file, folder / file.name)
    (folder / "conversation.json").write_text(json.dumps(conversation, indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
