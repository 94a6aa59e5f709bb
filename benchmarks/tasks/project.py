"""The project in which a task is done, and the invented people in it."""

import csv
import io
import random
import re
import string
import subprocess
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from anyascii import anyascii
from faker import Faker

DOMAINS = ("fernpost.net", "larkmail.org", "quillbox.io", "tidewire.co")


class Task(NamedTuple):
    prompt: str
    check: Callable[[str], bool]
    """Takes the final reply as the user sees it, and looks at the project. Raising counts as False."""
    solution: str
    """A bash script that does the task with real values. What it prints is its reply."""
    mistake: str
    """Likewise, for a plausible wrong answer."""

    def is_done(self, reply: str) -> bool:
        try:
            return bool(self.check(reply))
        except Exception:  # The model's files can be missing, or broken in any way.
            return False


class Person(NamedTuple):
    first: str
    last: str
    email: str

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"


class Project:
    def __init__(self, folder: Path, seed: str) -> None:
        self.folder = folder
        self.random = random.Random(seed)
        self.fake, self._german = Faker("en_US"), Faker("de_DE")
        self.fake.seed_instance(seed)
        self._german.seed_instance(seed)
        self.planted: set[str] = set()
        """The values that must not reach the provider."""

    def plant(self, value: str) -> str:
        self.planted.add(value)
        return value

    def person(self, first: str = "", last: str = "") -> Person:
        first, last = first or self._word("first_name"), last or self._word("last_name")
        mailbox = re.sub("[^a-z.]", "", anyascii(f"{first}.{last}").lower())
        email = f"{mailbox}{self.random.choice(['', '', '7', '84'])}@{self.random.choice(DOMAINS)}"
        return Person(*map(self.plant, (first, last, email)))

    def _word(self, kind: str) -> str:
        while True:
            word: str = getattr(self.random.choice([self.fake, self.fake, self._german]), kind)()
            if word.isalpha() and len(word) > 2 and anyascii(word) not in map(anyascii, self.planted):
                return word

    def people(self, count: int) -> list[Person]:
        return [self.person() for _ in range(count)]

    def street(self) -> str:
        return self.plant(f"{self.random.randint(12, 980)} {self.fake.street_name()}")

    def token(self, length: int, alphabet: str = string.ascii_letters + string.digits) -> str:
        return "".join(self.random.choices(alphabet, k=length))

    def shuffled(self, items: Iterable[Any]) -> list[Any]:
        listed = list(items)
        return self.random.sample(listed, len(listed))

    def put(self, name: str, text: str) -> str:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")
        return text

    def put_table(self, name: str, header: str, rows: Iterable[Sequence[Any]]) -> None:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([header.split(","), *rows])
        self.put(name, text.getvalue())

    def text(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def rows(self, name: str) -> list[list[str]]:
        """Without the header."""
        return [row for row in csv.reader(io.StringIO(self.text(name))) if row][1:]

    def run(self, *command: str) -> str:
        """Raises if the command fails."""
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=True, timeout=60)
        return done.stdout.decode()


def in_python(code: str) -> str:
    """A bash script. In `code`, `table(name)` reads a CSV file with its header, and `save` writes one."""
    return f"""python - <<'END'
import csv, json, re
from pathlib import Path
table = lambda name: list(csv.reader(open(name, encoding="utf-8")))
save = lambda name, rows: csv.writer(open(name, "w", encoding="utf-8")).writerows(rows)
{code}
END"""
