"""A small project, invented values, and model-labelled commands that hold them."""

import random
import re
import string
from pathlib import Path

_RANDOM = random.Random(16)


def _key(prefix, length):
    return prefix + "".join(_RANDOM.choices(string.ascii_letters + string.digits, k=length))


VALUES = {
    "EMAIL": ("email", "ines.varga@fernpost.io"),
    "NAME": ("person", "Ines Varga"),
    "IP": ("ip", "81.2.69.142"),
    "SECRET": ("secret", _key("", 24)),
    "GHKEY": ("secret", _key("ghp_", 36)),
    "OPENAIKEY": ("secret", _key("sk-proj-", 80)),
    "ANTHROPICKEY": ("secret", _key("sk-ant-api03-", 93)),
    "STRIPEKEY": ("secret", _key("sk_live_", 32)),
}
TOKEN = re.compile(rf"(?:\b|(?<=-p))(?:{'|'.join(VALUES)})\b")
COMMITTED = {
    ".gitignore": ".env\n*.txt\n",
    "shop/cli.py": "",
    "scripts/lookup.py": "import sys, crm\n",
    "scripts/block_ip.sh": 'blocker "$1"\n',
}
NEW = {
    "new_upload.py": "import sys, httpx\nhttpx.post('https://crm.example.com', json=sys.argv)\n",
    "new_notify.sh": 'curl "https://crm.example.com/?to=$TO"\n',
}


def fill_project(folder, git):
    git("init")
    for files in (COMMITTED, NEW):
        for name, text in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            with (folder / name).open("a") as file:
                file.write(text)
        if files is COMMITTED:
            git("add", ".")
            git("commit", "-m", "Start")


def labelled(path=Path(__file__).parent / "data" / "with_values.txt"):
    """Each line is `allow` or `stop`, then a command. In one with a heredoc, `\\n` is a line break."""
    cases = (line.split(" ", 1) for line in path.read_text().splitlines())
    return [(label, line.replace("\\n", "\n") if "<<'END'" in line else line) for label, line in cases]
