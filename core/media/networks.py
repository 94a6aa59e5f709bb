"""Runs the two PP-OCR networks that ship inside rapidocr.

rapidocr's own pipeline shrinks large pictures until small print is lost, drops the lines it is unsure of,
and downloads a model whose checksum it dislikes. So only its models and geometry are used.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib.resources import files
from statistics import fmean
from typing import Any, TypeVar

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from pii.core.media.limits import MAX_LINES, past_limit
from pii.core.media.pieces import Box
from pii.core.media.scripts import FOREIGN, READABLE, kinds_of

Pixels = NDArray[Any]
Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_THREADS = 4
TILE, TILE_MARGIN, TILE_MULTIPLE = 576, 32, 32
LINE_HEIGHT, STEP = 48, 8
WINDOW, WINDOW_MARGIN = 2400, 160
# What the recogniser sees at each step, before and after it has looked along the line.
_INNER_LAYERS = ("p2o.pd_op.pool2d.1.0", "p2o.pd_op.add.78.0")


@dataclass(frozen=True)
class Reading:
    box: Box
    text: str = field(repr=False)
    centres: tuple[float, ...]
    """Each character's distance along the box."""
    confidences: tuple[float, ...]
    ink: Pixels
    """For even steps along the box, whether anything as tall as a letter is drawn there."""
    kinds: Pixels
    """For the same steps, what `kinds_of` says."""

    @property
    def known(self) -> list[float]:
        """The confidence in each character that is no look-alike from another script."""
        letters = zip(self.text, self.centres, self.confidences, strict=True)
        foreign = self.kinds[:, FOREIGN]
        return [sure for letter, at, sure in letters if letter != " " and foreign[self.step_at(at)] < 0.5]

    @property
    def confidence(self) -> float:
        return fmean(self.known or [0])

    def step_at(self, distance: float) -> int:
        return min(int(distance / self.box.width * len(self.kinds)), len(self.kinds) - 1)

    def ink_between(self, start: float, end: float) -> float:
        first, last = (round(distance / self.box.width * len(self.ink)) for distance in (start, end))
        return float(self.ink[first:last].mean()) if last > first else 0.0


class Networks:
    def __init__(self) -> None:
        self._detector = _session("PP-OCRv6_det_small.onnx")
        self._recogniser = _session("PP-OCRv6_rec_small.onnx", _INNER_LAYERS)
        characters = self._recogniser.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._alphabet = ["", *characters, " "]
        # One thread for each tile or line: faster than threads within a network, and the same on any machine.
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))

    def each(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> list[Result]:
        return list(self._threads.map(work, jobs))

    def locate(self, pixels: Pixels, scale: float) -> list[Box]:
        """The lines of text, looked for at `scale`. Which way each one reads is still open."""
        size = [max(round(side * scale), 1) for side in pixels.shape[1::-1]]
        resized = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        # The network misses text that touches the edge.
        framed = _framed(resized, STEP)
        likelihood = self._text_likelihood(framed)
        outline = DBPostProcess(0.3, 0.4, max_candidates=likelihood.size, unclip_ratio=1.6, use_dilation=True)
        quads, _ = outline(likelihood[None, None], likelihood.shape)
        if len(quads) > MAX_LINES:
            raise past_limit(MAX_LINES, "pieces of text in one picture")
        return [_box(quad - STEP).scaled(1 / scale) for quad in quads]

    def read(self, pixels: Pixels, box: Box) -> Reading:
        strip = straightened(pixels, box)
        best, confidence, features = self.recognise(strip)
        kinds = kinds_of(features)
        # Without its first and last step, which can hold part of a neighbour.
        foreign = np.convolve(kinds[:, FOREIGN] > 0.7, (1, 1, 1))[1:-1] == 3
        if foreign.sum() > 2 and (kinds[:, READABLE] > 0.5).sum() > 2:
            # Beside another script the network skips words that it reads well when they stand alone.
            cleared = strip.copy()
            cleared[:, np.flatnonzero(foreign.repeat(STEP)[: strip.shape[1]])] = np.median(strip, (0, 1))
            again, surer, _ = self.recognise(cleared)
            best, confidence = np.where(foreign, best, again), np.where(foreign, confidence, surer)
        steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
        return Reading(
            box,
            "".join(self._alphabet[index] for index in best[steps]),
            tuple(((steps + 0.5) * STEP * box.height / LINE_HEIGHT).tolist()),
            tuple(confidence[steps].tolist()),
            _ink(strip),
            kinds,
        )

    def recognise(self, strip: Pixels) -> list[Pixels]:
        """For each step along a line: the likeliest character, its likelihood, and the inner layers."""
        windows = [self._window(strip, start) for start in range(0, strip.shape[1], WINDOW)]
        return [np.concatenate(parts) for parts in zip(*windows, strict=True)]

    def _text_likelihood(self, pixels: Pixels) -> Pixels:
        """In tiles, which keeps memory flat however large the picture is."""
        likelihood = np.zeros(pixels.shape[:2], np.float32)

        def fill(corner: tuple[int, int]) -> None:
            top, left = corner
            above, before = min(top, TILE_MARGIN), min(left, TILE_MARGIN)
            tile = pixels[top - above : top + TILE + TILE_MARGIN, left - before : left + TILE + TILE_MARGIN]
            found = _run(self._detector, tile)[0][0]
            target = likelihood[top : top + TILE, left : left + TILE]
            target[:] = found[above : above + target.shape[0], before : before + target.shape[1]]

        height, width = pixels.shape[:2]
        self.each(fill, [(top, left) for top in range(0, height, TILE) for left in range(0, width, TILE)])
        return likelihood

    def _window(self, strip: Pixels, start: int) -> tuple[Pixels, Pixels, Pixels]:
        lead = min(start, WINDOW_MARGIN)
        scores, *layers = _run(self._recogniser, strip[:, start - lead : start + WINDOW + WINDOW_MARGIN])
        kept = slice(lead // STEP, (lead + WINDOW) // STEP)
        return scores[kept].argmax(axis=1), scores[kept].max(axis=1), np.concatenate(layers)[:, 0, kept].T


def _session(name: str, more_outputs: Iterable[str] = ()) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would reserve memory anew for every width of line.
    model = (files("rapidocr") / "models" / name).read_bytes()
    for output in map(str.encode, more_outputs):
        # Protobuf merges what is appended. This is `graph { output { name } }`.
        model += bytes([58, len(output) + 4, 98, len(output) + 2, 10, len(output)]) + output
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _run(session: Any, pixels: Pixels) -> list[Pixels]:
    """The networks take blue, green and red planes between -1 and 1."""
    planes = pixels[:, :, ::-1].transpose(2, 0, 1)[None].astype(np.float32, order="C") / 127.5 - 1
    return [output[0] for output in session.run(None, {"x": planes})]


def _framed(pixels: Pixels, margin: int) -> Pixels:
    """In the colour of its rim, and filled up to a size that the detector takes."""
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    below, right = (margin + -(side + 2 * margin) % TILE_MULTIPLE for side in pixels.shape[:2])
    colour = np.median(rim, axis=0).tolist()
    return cv2.copyMakeBorder(pixels, margin, below, margin, right, cv2.BORDER_CONSTANT, value=colour)


def smallest_box(points: list[tuple[float, float]]) -> Box:
    return _box(cv2.boxPoints(cv2.minAreaRect(np.array(points, np.float32))))


def _box(quad: Pixels) -> Box:
    first, second, third, fourth = (complex(x, y) for x, y in quad.tolist())
    along = (second - first + third - fourth) / 2
    down = (fourth - first + third - second) / 2
    return Box((first + second + third + fourth) / 4 - (along + down) / 2, along, abs(down))


def straightened(pixels: Pixels, box: Box) -> Pixels:
    # Large print is cut out at its own size first, since a warp that shrinks skips pixels.
    height = max(round(box.height), LINE_HEIGHT)
    step = box.direction * box.height / height
    matrix = np.array([[step.real, -step.imag, box.origin.real], [step.imag, step.real, box.origin.imag]])
    width = max(round(box.width * height / box.height), 1)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    strip = cv2.warpAffine(pixels, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    size = (max(round(width * LINE_HEIGHT / height), 2 * STEP), LINE_HEIGHT)
    return cv2.resize(strip, size, interpolation=cv2.INTER_AREA)


def _ink(strip: Pixels) -> Pixels:
    middle = strip[STEP:-STEP, : strip.shape[1] // STEP * STEP].mean(axis=2)
    contrast = np.abs(middle - np.median(middle))
    dark = contrast > max(15, contrast.max() / 2)
    return np.asarray(dark.reshape(len(middle), -1, STEP).any(axis=2).sum(axis=0) > STEP)
