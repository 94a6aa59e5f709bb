"""Lists of names in a TOML file, each written as one text of words."""

import re
import tomllib
from functools import cache, cached_property
from pathlib import Path
from typing import Any


class WordLists:
    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def table(self) -> dict[str, Any]:
        return tomllib.loads(self._path.read_text("utf-8"))

    @cache  # noqa: B019 (each instance lasts as long as the process)
    def pattern(self, section: str, listed: str, around: str = r"(?:{})\Z") -> re.Pattern[str]:
        """Matches any word of the listed lists. A `*` in a word stands for any letters."""
        words = (word for key in listed.split() for word in _words(self.table[section][key]))
        return re.compile(around.format("|".join(re.escape(word).replace(r"\*", r"\w*") for word in words)))

    def regex(self, name: str) -> re.Pattern[str]:
        return re.compile(self.table["patterns"][name], re.VERBOSE)

    def has(self, section: str, listed: str, *words: str) -> bool:
        return any(map(self.pattern(section, listed).match, words))


def _words(listed: str | dict[str, str]) -> list[str]:
    return (listed if isinstance(listed, str) else " ".join(listed)).split()
