"""Text with its place on a page. It passes between processes, so it needs no heavy import."""

import cmath
from collections.abc import Iterable
from dataclasses import dataclass, field

# Each stands in the text for something that was not checked, and is painted over in a picture.
UNREADABLE, BARCODE, SKIPPED = MARKS = "[unreadable]", "[barcode]", "[picture not read]"


@dataclass(frozen=True)
class Box:
    """A rectangle at any angle. Points are complex numbers, `x + yj`, with y growing downwards."""

    origin: complex
    """The corner above the first character."""
    along: complex
    """From there to the corner above the last one."""
    height: float

    @property
    def direction(self) -> complex:
        return cmath.rect(1, cmath.phase(self.along))

    @property
    def width(self) -> float:
        return abs(self.along)

    @property
    def down(self) -> complex:
        return self.direction * 1j * self.height

    @property
    def centre(self) -> complex:
        return self.origin + (self.along + self.down) / 2

    @property
    def corners(self) -> list[tuple[float, float]]:
        offsets = (0, self.along, self.along + self.down, self.down)
        return [((self.origin + offset).real, (self.origin + offset).imag) for offset in offsets]

    def part(self, start: float, end: float) -> "Box":
        """The stretch between two distances from the origin."""
        return Box(self.origin + self.direction * start, self.direction * (end - start), self.height)

    def grown(self, margin: float) -> "Box":
        step = self.direction * margin
        return Box(self.origin - step - step * 1j, self.along + 2 * step, self.height + 2 * margin)

    def scaled(self, factor: float, shift: complex = 0) -> "Box":
        return Box(self.origin * factor + shift, self.along * factor, self.height * factor)

    def upside_down(self) -> "Box":
        return Box(self.origin + self.along + self.down, -self.along, self.height)

    def turned(self) -> "Box":
        """The same rectangle, read a quarter turn clockwise."""
        return Box(self.origin + self.along, self.down, self.width)

    def holds(self, point: complex) -> bool:
        inside = (point - self.origin) / self.direction
        return 0 <= inside.real <= self.width and 0 <= inside.imag <= self.height


@dataclass(frozen=True)
class Piece:
    """Words that stand together: a line, a label, or a cell of a table."""

    text: str = field(repr=False)
    box: Box
    edges: tuple[float, ...] = ()
    """For OCR text, where each character starts along the box, and where the last one ends."""

    def scaled(self, factor: float, shift: complex) -> "Piece":
        return Piece(self.text, self.box.scaled(factor, shift), tuple(edge * factor for edge in self.edges))


@dataclass(repr=False)
class Progress:
    """How far a file has been read."""

    pages: list[list[Piece]] = field(default_factory=list)
    page_count: int | None = None
    pictures: dict[bytes, list[Piece]] = field(default_factory=dict)
    """By a hash of their pixels, so that a logo is read once."""
    pixels: int = 0


@dataclass(frozen=True)
class Patch:
    """A region to paint over."""

    box: Box
    label: str


def main_direction(boxes: Iterable[Box]) -> complex:
    """The way most of the text runs: the mean of the lines that agree with the commonest quarter turn."""
    lines = [box.along for box in boxes]
    groups = [sum(line for line in lines if (line / way).real > 0.7 * abs(line)) for way in (1, 1j, -1, -1j)]
    return cmath.rect(1, cmath.phase(max(groups, key=abs)))
