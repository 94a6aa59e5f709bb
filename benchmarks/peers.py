"""Presidio, in an environment of its own, for the benchmarks to measure beside pii.

Run as a script inside that environment, this file answers one JSON list of texts on standard input.
"""

import json
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ENVIRONMENT = Path(__file__).parent.parent / ".cache" / "presidio"
PIECE = 5000
# Dropping these and low scores gives Presidio its best precision, at about one point of leak.
_LEFT_OUT = ("URL", "DATE_TIME", "NRP")
_MIN_SCORE = 0.35


@dataclass(frozen=True)
class PresidioRun:
    spans: list[list[tuple[int, int]]]
    wall_seconds: float
    """It leaves out loading the model."""


def presidio(texts: list[str]) -> PresidioRun:
    command = [str(_presidio_python()), "-P", __file__]
    answer = subprocess.run(command, input=json.dumps(texts), text=True, stdout=subprocess.PIPE, check=True)
    return PresidioRun(**json.loads(answer.stdout))


def _presidio_python() -> Path:
    python, ready = ENVIRONMENT / "bin" / "python", ENVIRONMENT / "ready"
    if not ready.exists():
        if not shutil.which("micromamba"):
            sys.exit("Presidio's language model comes from conda-forge. Install micromamba, then try again.")
        create = ["micromamba", "create", "-qy", "-p", str(ENVIRONMENT), "-c", "conda-forge"]
        install = [str(python), "-m", "pip", "install", "-q", "presidio-analyzer~=2.2"]
        for command in ([*create, "python=3.11", "pip", "spacy-model-en_core_web_lg"], install):
            subprocess.run(command, stdout=sys.stderr, check=True)
        ready.touch()
    return python


def _answer() -> None:
    import tldextract
    from presidio_analyzer import AnalyzerEngine

    # Its email check would otherwise download the list of public suffixes.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    analyzer = AnalyzerEngine()
    analyzer.analyze("Warm up.", language="en")
    texts = json.load(sys.stdin)
    began = time.perf_counter()
    spans = [
        [
            (offset + found.start, offset + found.end)
            for offset in range(0, len(text), PIECE)
            for found in analyzer.analyze(text[offset : offset + PIECE], language="en")
            if found.score >= _MIN_SCORE and found.entity_type not in _LEFT_OUT
        ]
        for text in texts
    ]
    json.dump({"spans": spans, "wall_seconds": time.perf_counter() - began}, sys.stdout)


if __name__ == "__main__":
    _answer()
