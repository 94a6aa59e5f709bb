"""Masks generated pictures, then looks for the planted values in the result with a second OCR.

python -m benchmarks.pictures [--quick] [--rules] [--save FOLDER]
"""

import argparse
import io
import os
import random
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from difflib import SequenceMatcher
from pathlib import Path

from PIL import Image

from benchmarks.picture_samples import KINDS, Sample
from benchmarks.tables import show
from pii.core.detect.built_in import built_in_detectors
from pii.core.detect.engine import Detector
from pii.core.media.reader import MaskedMedia, MediaReader
from pii.core.policy import Policy
from pii.core.spans import Span
from pii.core.system.plugins import plugin_manager

HEADER = ("Pictures", "Count", "Planted", "Read before", "Read after", "Target", "Harmless kept", "Seconds")
SAMPLES, QUICK_SAMPLES = 20, 4
# A value counts as read when one line holds this share of it, so that a misread digit hides no leak.
RECOGNISABLE = 0.7
_THREADS = "EngineConfig.onnxruntime.intra_op_num_threads"


def rows(quick: bool = False, rules_only: bool = False, folder: Path | None = None) -> list[tuple[str, ...]]:
    policy = Policy(detector="rules" if rules_only else "models")
    look, table = _second_ocr(), []
    with closing(MediaReader()) as reader:
        detector = Detector(plugin_manager(built_in_detectors(with_tagger=True)))

        def mask(sample: Sample) -> tuple[MaskedMedia, float]:
            began = time.perf_counter()
            masked = reader.mask(sample.data, lambda text: detector.find([text], policy)[0], _placeholder)
            return masked, time.perf_counter() - began

        mask(KINDS["form"](random.Random("warm up")))
        for kind, make in KINDS.items():
            samples = [make(random.Random(seed)) for seed in range(QUICK_SAMPLES if quick else SAMPLES)]
            results, seconds = zip(*map(mask, samples), strict=True)
            if folder:
                _save(results, folder / kind)
            table.append((kind, *_scores(samples, results, look), f"{statistics.median(seconds):.1f}"))
    return table


def _scores(
    samples: list[Sample], results: tuple[MaskedMedia, ...], look: Callable[[bytes], str]
) -> list[str]:
    before = after = kept = 0
    for sample, masked in zip(samples, results, strict=True):
        seen = look(masked.picture or b"")
        before += _count_read(sample.planted, look(sample.data))
        after += _count_read(sample.planted, f"{seen}\n{masked.text}")
        kept += _count_read(sample.harmless, seen)
    planted = sum(len(sample.planted) for sample in samples)
    harmless = sum(len(sample.harmless) for sample in samples)
    shares = [f"{before / planted:.1%}", f"{after / planted:.1%}", "2%", f"{kept / harmless:.1%}"]
    return [str(len(samples)), str(planted), *shares]


def _second_ocr() -> Callable[[bytes], str]:
    """rapidocr's own pipeline, which shares the networks with pii but none of its handling."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "error", "Global.text_score": 0.0, _THREADS: 1})
    return lambda data: "\n".join(engine(Image.open(io.BytesIO(data))).txts or ())


def _count_read(values: list[str], text: str) -> int:
    lines = {_plain(line) for line in text.splitlines()}
    return sum(any(_share(_plain(value), line) >= RECOGNISABLE for line in lines) for value in values)


def _share(value: str, line: str) -> float:
    blocks = SequenceMatcher(None, value, line, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks if block.size > 2) / len(value)


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _placeholder(text: str, span: Span) -> str:
    return f"PII_{span.category.upper()}_k7q2ab9x"


def _save(results: tuple[MaskedMedia, ...], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, masked in enumerate(results):
        (folder / f"{number}.{masked.media_type.partition('/')[2]}").write_bytes(masked.picture or b"")
        (folder / f"{number}.txt").write_text(masked.text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer pictures")
    parser.add_argument("--rules", action="store_true", help="without the tagger")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep the masked pictures, to look at")
    options = parser.parse_args()
    show(HEADER, rows(options.quick, options.rules, options.save))


if __name__ == "__main__":
    main()
