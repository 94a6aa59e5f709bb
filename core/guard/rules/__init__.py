from pathlib import Path

from pii.core.syntax.word_lists import WordLists

WORDS = WordLists(Path(__file__).parent / "data" / "words.toml")
