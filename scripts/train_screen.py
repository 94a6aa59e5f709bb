"""Rebuilds core/detect/data/screen.json, the word knowledge that picks what the models read.

Its material is the two tokenizers' vocabularies, the words of Python's standard library, names generated
by Faker, and the small model's labels. It needs `pip install faker scikit-learn` and the fetched models.
"""

import json
import re
import sysconfig
from collections import Counter
from pathlib import Path

import numpy as np
from faker import Faker
from faker.config import AVAILABLE_LOCALES
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from tokenizers import CompiledTokenizer, Tokenizer

from pii.core.detect.models.catalog import NAMES, PRIVACY, TOKENIZER, Model
from pii.core.detect.models.lexicon import SCREEN_FILE, WEIGHT_UNIT, letter_groups
from pii.core.detect.models.names import NameTagger
from pii.core.system import paths

FRAMES = ("{} is here .", "Ask {} about it")
NAMES_PER_LOCALE = 2500
PERSON_FROM = 0.6
THING_BELOW = 0.25
RARE = 10**6
SUFFIX = re.compile(r"(?:s|es|d|ed|ing|ly|r|er|rs|ers|able|ness|ment|ments|ize|ized|ation|ations)$")


def tokenizer_of(model: Model) -> CompiledTokenizer:
    return Tokenizer.from_file(paths.model_dir() / model.name / TOKENIZER).compile()


def vocabulary(model: Model) -> dict[str, int]:
    """Whole words, each with its token's id. A lower id means a commoner word."""
    tokenizer = tokenizer_of(model)
    starts_word = "Ġ" if model is PRIVACY else ""
    ids = (index for token, index in tokenizer.get_vocab().items() if token.startswith(starts_word))
    words = {tokenizer.decode([index]).strip(): index for index in sorted(ids, reverse=True)}
    return {word: index for word, index in words.items() if word.isalpha() and has_case(word)}


def caseless_words() -> set[str]:
    """The large model's tokens in Chinese, Japanese, Korean, Arabic and the like."""
    tokenizer = tokenizer_of(PRIVACY)
    words = (tokenizer.decode([index]).strip() for index in tokenizer.get_vocab().values())
    return {word for word in words if len(word) > 1 and word[0].isalpha() and word.lower() == word.upper()}


def has_case(word: str) -> bool:
    return len(word) > 1 and (word.islower() or word.istitle())


def library_words() -> Counter[str]:
    """In how many files each word or part of an identifier stands in lower case."""
    root = Path(sysconfig.get_path("stdlib"))
    files = (path for path in root.rglob("*.py") if not {"site-packages", "test"} & set(path.parts))
    word = re.compile(r"(?<![A-Za-z])[a-z]{2,}(?![a-z])")
    return Counter(found for path in files for found in set(word.findall(path.read_text(errors="replace"))))


def generated_names() -> tuple[set[str], dict[str, set[str]]]:
    """The parts of everyone's names, and each locale's given names."""
    everyone, given_by_locale = set(), {}
    for locale in sorted(AVAILABLE_LOCALES):
        faker = Faker(locale, use_weighting=False)
        faker.seed_instance(1)
        given = {faker.first_name().lower() for _ in range(NAMES_PER_LOCALE)}
        family = {faker.last_name().lower() for _ in range(NAMES_PER_LOCALE)}
        everyone.update(part for name in given | family for part in re.split(r"\W+", name) if has_case(part))
        given_by_locale[locale] = given & everyone
    return everyone, given_by_locale


def label(words: list[str]) -> dict[str, dict[str, float]]:
    """How probable the small model finds each kind, for each word with a capital."""
    tagger = NameTagger(paths.model_dir())
    shares = np.zeros((len(words), len(tagger.kinds)))
    for frame in FRAMES:
        at = frame.split().index("{}")
        rows = [
            tagging.probabilities[at, 1:] for tagging in tagger.tag([frame.format(w.title()) for w in words])
        ]
        shares += np.reshape(rows, (len(words), len(tagger.kinds), -1)).sum(axis=2) / len(FRAMES)
    return {word: dict(zip(tagger.kinds, row, strict=True)) for word, row in zip(words, shares, strict=True)}


def letter_weights(names: set[str], others: set[str]) -> tuple[dict[str, int], int]:
    """A sparse logistic regression that tells names from other words by their spelling."""
    words = [*sorted(names), *sorted(others)]
    counter = CountVectorizer(analyzer=letter_groups, binary=True)
    learner = LogisticRegression(l1_ratio=1, solver="liblinear", C=3, random_state=1, tol=1e-3)
    learner.fit(counter.fit_transform(words), [word in names for word in words])
    weights = zip(counter.get_feature_names_out(), np.rint(learner.coef_[0] / WEIGHT_UNIT), strict=True)
    return {group: int(weight) for group, weight in weights if weight}, round(
        learner.intercept_[0] / WEIGHT_UNIT
    )


def main() -> None:
    large, small, library = vocabulary(PRIVACY), vocabulary(NAMES), library_words()
    generated, given = generated_names()
    capitalised = sorted({word.lower() for word in (*large, *small) if word.istitle() and word.isascii()})
    labels = label(capitalised)
    usually_capital = {word for word in capitalised if large.get(word.title(), RARE) < large.get(word, RARE)}
    usually_capital |= {word for word in capitalised if word not in large}
    # Given only a frame to go by, the model takes many an ordinary word for a name.
    people = {word for word in usually_capital if labels[word]["person"] >= PERSON_FROM and len(word) > 2}
    people &= generated | {word.lower() for word in small}
    people |= given["en_US"]

    common = {word for word in large if word.islower()} - usually_capital
    common |= {word.lower() for word in large if word.istitle()} - people - generated
    english = {word for word in small if word.islower() and word.isascii()}
    english |= {word for word, files in library.items() if files >= 3} - (usually_capital & people)
    english |= {
        word
        for word in common - people - usually_capital
        if len(word) > 5 and SUFFIX.sub("", word) in english
    }
    things = {word for word, kinds in labels.items() if kinds["person"] < THING_BELOW} - english - generated
    places = {word for word, kinds in labels.items() if kinds["place"] >= PERSON_FROM} - english - people

    first_names = {name for name in set().union(*given.values()) if len(name) > 3} - english - common - places

    names = (generated | people) - english
    weights, bias = letter_weights(names, (english | common | things | set(library)) - names)
    lists = {
        "english": english,
        "common": (common - english) | caseless_words(),
        "people": people,
        "first_names": first_names,
        "things": things,
        "places": places,
    }
    screen = {name: sorted(words) for name, words in lists.items()} | {"bias": bias, "weights": weights}
    Path(str(SCREEN_FILE)).write_text(
        json.dumps(screen, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8"
    )
    print({name: len(words) for name, words in lists.items()}, f"{len(weights)} weights")


if __name__ == "__main__":
    main()
