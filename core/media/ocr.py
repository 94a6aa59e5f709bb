"""Reads all the text in a picture, whichever way up it is, and marks what it cannot read."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from statistics import median

import zxingcpp

from pii.core.media.layout import rows_of
from pii.core.media.networks import Networks, Pixels, Reading, smallest_box
from pii.core.media.pieces import BARCODE, UNREADABLE, Box, Piece, main_direction
from pii.core.media.unread import LEGIBLE, unread_parts, without_look_alikes

# In pixels of a whole picture: the size that suits the detector, and the most searched for small print.
COMFORTABLE, FINEST = 1_500_000, 16_000_000
MAX_ENLARGEMENT = 2
LARGE_PRINT = 28
# In widths of a character.
LOST_SPACE = 1.6
SAMPLE_LINES, SAMPLE_CHARACTERS = 4, 12
SURE = 0.9

# In line heights.
WORD_GAP, CELL_GAP, WIDE_CELL_GAP = 0.9, 1.1, 1.6

_WORD = re.compile(r"[A-Za-z0-9]{3,}")
_COMMA_FOR_DOT = re.compile(r"(\w@[\w-]++),(?=[a-z]{2,4}\b)")
_ADDRESS_OR_KEY = re.compile(r"(?<!\S)[^\s@_]*+[@_]\S*+")
_NARROW_PAIR = re.compile(r"[a-ln-vx-z][A-Za-ln-vx-z]")
_ZERO_FOR_O = re.compile(r"(?=.*[G-Zg-z])(?:[A-Z]*0[A-Z]+|[A-Z]{3,}0|0[a-wyz][a-z]+)")


class Ocr:
    def __init__(self) -> None:
        self._networks = Networks()

    def read(self, pixels: Pixels) -> list[Piece]:
        boxes = self._locate(pixels)
        read_line = cache(partial(self._read_line, pixels))
        direction = self._direction(read_line, boxes)
        lines = _joined([_facing(box, direction) for box in boxes])
        readings = self._networks.each(read_line, lines)
        return without_look_alikes([piece for each in readings for piece in _pieces(_with_lost_spaces(each))])

    def _locate(self, pixels: Pixels) -> list[Box]:
        area = pixels.shape[0] * pixels.shape[1]
        comfortable = min(math.sqrt(COMFORTABLE / area), MAX_ENLARGEMENT)
        if comfortable > 0.7:
            return self._networks.locate(pixels, max(comfortable, 1))
        # A photo's large print falls apart at full size, and small print vanishes at a comfortable one.
        coarse = self._networks.locate(pixels, comfortable)
        large = [box for box in coarse if min(box.width, box.height) * comfortable >= LARGE_PRINT]
        fine = self._networks.locate(pixels, min(math.sqrt(FINEST / area), 1))
        return large + [box for box in fine if not any(line.holds(box.centre) for line in large)]

    def _direction(self, read_line: Callable[[Box], Reading], boxes: list[Box]) -> complex:
        """Boxes show how lines lie but not which end comes first, so the longest are read both ways."""
        longest = sorted(map(_lengthways, boxes), key=lambda box: -box.width)
        legible: list[Reading] = []
        for first in range(0, min(len(longest), 8 * SAMPLE_LINES), SAMPLE_LINES):
            starts = [_start(box) for box in longest[first : first + SAMPLE_LINES]]
            readings = self._networks.each(read_line, starts)
            legible += (each for each in readings if each.confidence > SURE and len(each.known) > 2)
            if sum(len(reading.known) for reading in legible) >= SAMPLE_CHARACTERS:
                break
        return main_direction(reading.box for reading in legible)

    def _read_line(self, pixels: Pixels, box: Box) -> Reading:
        reading = self._networks.read(pixels, box)
        if reading.confidence >= SURE:
            return reading
        flipped = self._networks.read(pixels, box.upside_down())
        is_surer = flipped.confidence > max(reading.confidence + 0.1, LEGIBLE)
        is_fuller = sum(flipped.known) > max(sum(reading.known), 2)
        return flipped if is_surer and is_fuller else reading


def barcodes(pixels: Pixels) -> list[Piece]:
    """All but those on goods: a QR code or a boarding pass can hold anything, in a form no detector knows."""
    pieces = []
    for code in zxingcpp.read_barcodes(pixels):
        if not re.match("EAN|UPC|ISBN", code.format.name):
            at = code.position
            box = smallest_box(
                [(p.x, p.y) for p in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
            )
            pieces.append(Piece(BARCODE, _facing(box, 1)))
    return pieces


def _start(box: Box) -> Box:
    return box.part(0, 12 * box.height) if box.width > 12 * box.height else box


def _lengthways(box: Box) -> Box:
    return box if box.width >= box.height else box.turned()


def _facing(box: Box, direction: complex) -> Box:
    """A box with no clear long side reads like the rest of the page."""
    elongated = max(box.width, box.height) > 2 * min(box.width, box.height)
    axes = [_lengthways(box)] if elongated else [box, box.turned()]
    ways = axes + [axis.upside_down() for axis in axes]
    return max(ways, key=lambda way: (way.direction / direction).real)


def _joined(boxes: list[Box]) -> list[Box]:
    """The detector can break a line at any space or underscore, which would cut a name or a key in two."""
    lines: list[Box] = []
    for row in rows_of([Piece("", box) for box in boxes]):
        lines.append(row[0].piece.box)
        for last, cell in pairwise(row):
            line, box = lines[-1], cell.piece.box
            both = _facing(smallest_box(line.corners + box.corners), line.direction)
            lower, taller = sorted((line.height, box.height))
            is_near = cell.left - last.right < WORD_GAP * taller
            if is_near and both.height < 1.3 * taller and lower > taller / 2:
                lines[-1] = both
            else:
                lines.append(box)
    return lines


def _with_lost_spaces(reading: Reading) -> Reading:
    """The network sometimes skips a space, and two words run together are no longer a name."""
    letters = list(zip(reading.text, reading.centres, reading.confidences, strict=True))
    steps = [after - before for before, after in pairwise(reading.centres)]
    unbroken = {index for word in _ADDRESS_OR_KEY.finditer(reading.text) for index in range(*word.span())}
    lost = LOST_SPACE * max(median(steps or [0]), reading.box.height / 4)
    for index in reversed(range(len(steps))):
        middle, reach = reading.centres[index] + steps[index] / 2, steps[index] / 6
        is_gap = steps[index] > lost and not reading.ink_between(middle - reach, middle + reach)
        is_wide = steps[index] > max(CELL_GAP * reading.box.height, 1.5 * lost)
        if is_wide or (is_gap and index not in unbroken and _NARROW_PAIR.match(reading.text, index)):
            letters.insert(index + 1, (" ", middle, 1.0))
    if len(letters) == len(reading.text):
        return reading
    text, centres, confidences = zip(*letters, strict=True)
    return replace(reading, text="".join(text), centres=centres, confidences=confidences)


def _pieces(reading: Reading) -> list[Piece]:
    unread, kept = unread_parts(reading)
    cells = list(_cells(reading, kept, [start for start, _ in unread])) if kept else []
    return cells + [Piece(UNREADABLE, reading.box.part(*part)) for part in unread]


def _cells(reading: Reading, visible: list[int], unread: list[float]) -> Iterator[Piece]:
    """Cuts a line at its wide gaps, and where something unread starts between two words."""
    centres, height = [reading.centres[index] for index in visible], reading.box.height
    pitch = median([after - before for before, after in pairwise(centres)] or [0])
    wide = max(CELL_GAP * height, min(2.5 * pitch, WIDE_CELL_GAP * height))
    cuts = [
        place
        for place, (before, after) in enumerate(pairwise(centres), 1)
        if after - before > wide
        or (visible[place] > visible[place - 1] + 1 and any(before < start < after for start in unread))
    ]
    for first, end in pairwise([0, *cuts, len(visible)]):
        yield _cell(reading, visible[first], visible[end - 1] + 1)


def _cell(reading: Reading, first: int, end: int) -> Piece:
    centres, reach = reading.centres[first:end], reading.box.height * 0.7
    start, stop = max(centres[0] - reach, 0), min(centres[-1] + reach, reading.box.width)
    edges = [start, *((before + after) / 2 for before, after in pairwise(centres)), stop]
    text = _COMMA_FOR_DOT.sub(r"\1.", _WORD.sub(_with_letter_o, reading.text[first:end]))
    return Piece(text, reading.box.part(start, stop), tuple(edge - start for edge in edges))


def _with_letter_o(word: re.Match[str]) -> str:
    """Terminal fonts make `TOKEN` read as `T0KEN`, which no rule would take for a label."""
    return word[0].replace("0", "O") if _ZERO_FOR_O.fullmatch(word[0]) else word[0]
