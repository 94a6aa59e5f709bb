"""Builds what the networks look up: the pieces with their pretrained vectors, and the word lists."""

import json
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from pii.core.detect import word_lists
from pii.core.detect.tagger import networks, pieces
from pii.core.detect.word_lists import Listed
from training import corpora
from training.text.values.things import SOFTWARE

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
PIECES = 108_000
_LISTED = {
    Listed.GIVEN_NAME: [
        ("given_names", "name"),
        ("given_names", "romanised"),
        ("names_given_or_family", "name"),
    ],
    Listed.SURNAME: [("surnames", "name"), ("surnames", "romanised"), ("names_given_or_family", "name")],
    Listed.SOFTWARE: [("software_names", "name")],
    Listed.COMPANY: [("company_names", "name")],
    Listed.STREET_WORD: [("street_words", "word"), ("street_words", "variants")],
}
_WORD = re.compile(r"[^\s\d!-/:-@\[-`{-~\u2000-\u206f\u3000-\u303f\uff00-\uff20«»،।]+")


def base_file(name: str) -> str:
    return hf_hub_download(BASE, name, revision=REVISION)


def build(data: Path, clean: Path, out: Path) -> None:
    words = Counter(word for text in _running_text(data, clean) for word in _WORD.findall(text))
    listed = {name: set(_listed(data, columns)) for name, columns in _LISTED.items()}
    listed[Listed.SOFTWARE].update(SOFTWARE)
    _write_pieces(words + Counter(word.title() for each in listed.values() for word in each), out)
    # A word that is mostly written in lower case is rarely a name, whatever its case in one sentence.
    lower = {word: n for word, n in words.items() if word.islower() and 3 * n >= words[word.title()]}
    listed[Listed.ORDINARY] = {word for word, n in lower.items() if n >= 3}
    listed[Listed.FREQUENT] = {word for word, n in lower.items() if n >= 40}
    _write_lists(listed, out)


def _running_text(data: Path, clean: Path) -> Iterator[str]:
    for name in corpora.corpus_names(data):
        yield from (row.text for _, _, row in corpora.labelled(data, name))
    for file in [*sorted((data / "unlabelled").glob("*.gz")), *sorted((clean / "train").glob("[dt]*.gz"))]:
        yield from corpora.texts(file)


def _listed(data: Path, columns: list[tuple[str, str]]) -> Iterator[str]:
    for file, column in columns:
        for row in corpora.values(data, file):
            if row.get("kind") not in ("personal_titles", "company_types"):
                yield from (word for word in re.split("[|,]", row[column] or "") if _WORD.fullmatch(word))


def _write_lists(listed: dict[Listed, set[str]], out: Path) -> None:
    entries: dict[int, int] = defaultdict(int)
    for bit, words in listed.items():
        for word in words:
            entries[word_lists.key(word)] |= bit.value
    in_order = sorted(key | bits for key, bits in entries.items())
    np.array([*in_order, 1 << 62], "<i8").tofile(out / word_lists.FILE)


def _write_pieces(words: Counter[str], out: Path) -> None:
    model = json.loads(Path(base_file("tokenizer.json")).read_bytes())["model"]
    vocabulary = [(piece, score) for piece, score in model["vocab"]]
    tokenizer = SentencePieceProcessor(model_proto=_as_model(vocabulary, model["unk_id"]))
    uses: Counter[int] = Counter()
    for word, count in words.items():
        for each in tokenizer.encode(pieces.WORD_START + word):
            uses[each] += count
    index = {piece: at for at, (piece, _) in enumerate(vocabulary)}
    special = {pieces.FIRST: index[pieces.FIRST], pieces.UNKNOWN: model["unk_id"]}
    special[pieces.RANDOM] = index[pieces.RANDOM]
    ranked = sorted(index.values(), key=lambda at: -_worth(*vocabulary[at], uses[at]))
    kept = sorted(at for at in ranked[: PIECES - len(special)] if vocabulary[at][0] not in special)
    listed = [
        *((piece, -20) for piece in special),
        *((vocabulary[at][0], round(vocabulary[at][1], 2)) for at in kept),
    ]
    (out / pieces.FILE).write_bytes(_as_model(listed, [*special].index(pieces.UNKNOWN)))
    vectors = load_file(base_file("model.safetensors"))["embeddings.word_embeddings.weight"]
    _write_vectors(vectors[[*special.values(), *kept]], out)


def _as_model(vocabulary: list[tuple[str, float]], unknown: int) -> bytes:
    """One that cuts exactly the text that it is given."""
    model, kinds = ModelProto(), ModelProto.SentencePiece
    spec = model.normalizer_spec
    spec.add_dummy_prefix = spec.remove_extra_whitespaces = spec.escape_whitespaces = False
    for at, (piece, score) in enumerate(vocabulary):
        model.pieces.add(piece=piece, score=score, type=kinds.UNKNOWN if at == unknown else kinds.NORMAL)
    return bytes(model.SerializeToString())


def _worth(piece: str, score: float, uses: int) -> float:
    """Single characters stay, so that any word can be spelled. Capitalised pieces are often names."""
    bare = piece.lstrip(pieces.WORD_START)
    if len(piece) == 1 and (uses or piece < "\u3000" or bare.isalpha()):
        return math.inf
    if bare.isdigit():
        return math.inf if len(bare) <= 2 else score if len(bare) <= 4 else -math.inf
    if not all(unicodedata.category(each)[0] in "LM" for each in bare):
        return -math.inf
    return score + 1.5 * min(math.log1p(uses), 3) + 1.5 * bare.istitle() + bare.isascii()


def _write_vectors(vectors: np.ndarray, out: Path) -> None:
    table = np.zeros(len(vectors), [("values", np.int8, vectors.shape[1]), ("scale", np.float32)])
    table["scale"] = np.abs(vectors).max(1) / 127
    table["values"] = np.round(vectors / table["scale"][:, None])
    np.save(out / networks.VECTORS, table)
