"""Draws lines that mix readable text, other scripts and icons, and says which is where."""

import argparse
import gettext
import io
import random
import re
import string
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from pii.core.media.scripts import FOREIGN, NOTHING, READABLE

# Each entry is drawn equally often, so the scripts that look most like readable ones are repeated.
LANGUAGES = {
    READABLE: ["en_GB"] * 5 + ["code"] * 5 + ["digits", "key", "zh_CN zh_TW", "ja", "zh_CN ja", "vi"]
    + ["de fr es it pt nl", "pl cs tr ro hu lt sv is"] * 2,
    FOREIGN: ["ru"] * 4 + ["uk bg sr be mk kk"] * 3 + ["ko"] * 4 + ["el", "el", "ar", "ar fa ur", "he", "th"]
    + ["hi mr ne", "bn ta te kn ml gu pa or si", "ka hy", "am km my lo dz ka hy"],
}  # fmt: skip
HARD_WORDS = {
    READABLE: [
        ("pl pl pl cs tr ro hu lt lv is da de fr es pt", r"(?:.*[ß-ž]){2}.*"),
        ("en_GB code", r"[abcehikmoptxy]+|\w{2,3}"),
    ],
    FOREIGN: [("ru uk bg sr", r"[авгезкмнорстух]*\w?[авгезкмнорстух]{3,}")] * 3 + [("he el", r"\w{3,5}")],
}
# Arrows, mathematics, box drawing, shapes, dingbats, the Braille of spinners, and icon fonts.
SYMBOLS = ((0x2190, 0x21FF), (0x2200, 0x23FF), (0x2500, 0x259F), (0x25A0, 0x27BF), (0x2800, 0x28FF))
SYMBOLS += ((0xE000, 0xE900), (0xF000, 0xF2E0), (0x1F300, 0x1F64F)) * 2


class Lines:
    def __init__(self, fonts: Path, locales: Path, seed: int, is_hard: bool) -> None:
        """Hard lines have more icons, and words that look like those of the other kind."""
        self._draw, self._locales, self._is_hard = random.Random(seed), locales, is_hard
        listing = ["fc-scan", "--format", "%{file}\t%{family[0]}\t%{charset}\n", str(fonts)]
        rows = sorted(subprocess.check_output(listing, text=True).splitlines())
        self._fonts = [(*row.split("\t")[:2], _characters(row.split("\t")[2])) for row in rows]

    def line(self) -> tuple[Image.Image, np.ndarray]:
        """A line, cut out as the detector would, and the kind of each column of its pixels."""
        draw = self._draw
        size = draw.choice((10, 11, 12, 13, 14, 14, 15, 16, 16, 18, 20, 24, 32))
        kinds = draw.choices(
            (NOTHING, READABLE, FOREIGN),
            (5, 8, 3) if self._is_hard else (2, 6, 5),
            k=draw.choice((1, 2) * 7 + (3, 3, 3, 6)),
        )
        ink, labels = Image.new("L", (150 * size, 4 * size)), np.zeros(150 * size, np.int64)
        left, path = size, ""
        for kind in kinds:
            text, path = self._words(kind, path)
            font = ImageFont.truetype(path, size)
            ImageDraw.Draw(ink).text((left, 2.4 * size), text, 255, font, anchor="ls")
            right = left + round(font.getlength(text))
            labels[left:right] = kind
            left = right + round(size * draw.choice((0, 0.3, 0.3, 0.3, 0.6, 0.6, 1.2)))
        if not (bounds := ink.getbbox()):
            return self.line()
        margin = max(bounds[3] - bounds[1], 0.7 * size) * draw.uniform(0.12, 0.5)
        crop = [
            round(np.clip(edge + way * margin * draw.uniform(0.6, 1.3), 0, limit))
            for edge, way, limit in zip(bounds, (-1, -1, 1, 1), ink.size * 2, strict=True)
        ]
        picture, labels = self._worn(self._crowded(ink, size).crop(crop), size), labels[crop[0] : crop[2]]
        return (picture.rotate(180), labels[::-1]) if draw.random() < 0.08 else (picture, labels)

    def _words(self, kind: int, last_font: str) -> tuple[str, str]:
        while True:
            text = self._text(kind)
            needed = set(map(ord, text.replace(" ", "")))
            families: dict[str, list[str]] = {}
            for path, family, characters in self._fonts:
                # A font of text may keep letters among its private characters.
                fits = not needed & _PRIVATE or re.search("Icons|Awesome", family)
                if fits and needed <= characters:
                    families.setdefault(family[:9], []).append(path)
            if any(last_font in paths for paths in families.values()) and self._draw.random() < 0.8:
                return text, last_font
            if families:
                return text, self._draw.choice(self._draw.choice(list(families.values())))

    def _text(self, kind: int) -> str:
        draw = self._draw
        if kind == NOTHING:
            return self._symbols()
        if self._is_hard and draw.random() < 0.7:
            languages, pattern = draw.choice(HARD_WORDS[kind])
            word = draw.choice(_words_like(self._locales, draw.choice(languages.split()), pattern))
            return draw.choice((str, str.title, str.title, str.title, str.upper))(word)
        return self._phrase(draw.choice(LANGUAGES[kind]))

    def _symbols(self) -> str:
        first, last = self._draw.choice(SYMBOLS)
        symbols = [chr(self._draw.randint(first, last)) for _ in range(self._draw.choice((1, 1, 2, 3, 4)))]
        return (
            symbols[0] * 6 if self._draw.random() < 0.1 else self._draw.choice(("", " ", " ")).join(symbols)
        )

    def _phrase(self, languages: str) -> str:
        draw, language = self._draw, self._draw.choice(languages.split())
        if language in ("digits", "key"):
            alphabet = string.digits * 4 + " -.,:/+()%$" if language == "digits" else string.printable[:62]
            return "".join(draw.choices(alphabet, k=draw.randint(1, 16))).strip() or "0"
        words = draw.choice(_sentences(self._locales, language)).split()
        start = draw.randrange(len(words))
        text = " ".join(words[start : start + draw.choice((1, 1, 2, 2, 3))])[:22]
        if language == "ko" and draw.random() < 0.5:
            # Names use syllables that are rare in messages.
            syllables = (bytes([draw.randint(0xB0, 0xC8), draw.randint(0xA1, 0xFE)]) for _ in range(3))
            text = (text[: draw.randint(0, 2)] + b"".join(syllables).decode("euc-kr"))[: draw.randint(2, 4)]
        if re.match("zh|ja", language):
            text = text[: draw.randint(1, 8)]
        return draw.choice((str, str, str.title, str.title, str.title, str.upper))(text)

    def _crowded(self, ink: Image.Image, size: int) -> Image.Image:
        """With the edges of the lines above and below, and the rules of a table."""
        draw, crowded = self._draw, ink.copy()
        for way in (-1, 1) if draw.random() < 0.25 else ():
            crowded.paste(255, (draw.randint(-size, size), round(way * size * draw.uniform(1.2, 1.5))), ink)
        if draw.random() < 0.15:
            level = size * draw.choice((1.3, 2.55, 2.8))
            ImageDraw.Draw(crowded).line((0, level, ink.width, level), draw.randint(80, 255))
        return crowded

    def _worn(self, ink: Image.Image, size: int) -> Image.Image:
        draw = self._draw
        colours = [tuple(draw.randint(*span) for _ in "rgb") for span in ((205, 255), (0, 120))]
        paper, pen = draw.choice((colours, colours[::-1], ("white", "black"), ("#1e1e1e", "#d4d4d4")))
        if size > 13 and draw.random() < 0.05:
            ink = ink.point(lambda level: 255 * (level > 100))
        picture = Image.composite(Image.new("RGB", ink.size, pen), Image.new("RGB", ink.size, paper), ink)
        if draw.random() < 0.25:
            picture = picture.rotate(draw.uniform(-1, 1), Image.Resampling.BICUBIC, fillcolor=paper)
            picture = picture.filter(ImageFilter.GaussianBlur(draw.uniform(0, size / 20)))
        if draw.random() < 0.3:
            picture.save(buffer := io.BytesIO(), "JPEG", quality=draw.randint(30, 90))
            picture = Image.open(buffer)
        return picture


_PRIVATE = set(range(0xE000, 0xF900))


def _characters(ranges: str) -> set[int]:
    ends = ([int(end, 16) for end in part.split("-")] for part in ranges.split())
    return {code for pair in ends for code in range(pair[0], pair[-1] + 1)}


@cache
def _words_like(locales: Path, language: str, pattern: str) -> list[str]:
    words = set(re.findall(r"[^\W\d_]{2,12}", " ".join(_sentences(locales, language)).lower()))
    return sorted(word for word in words if re.fullmatch(pattern, word))


@cache
def _sentences(locales: Path, language: str) -> list[str]:
    """The translated messages of the programs on this machine, or lines of Python's own source."""
    if language == "code":
        return [line for line in Path(argparse.__file__).read_text().splitlines() if line.strip()]
    messages = []
    for path in sorted((locales / language / "LC_MESSAGES").glob("*.mo")):
        with path.open("rb") as catalogue:
            try:
                messages += gettext.GNUTranslations(catalogue)._catalog.values()
            except (ValueError, IndexError):
                continue
    if any(language in entry.split() for entry in LANGUAGES[FOREIGN]):
        messages = [re.sub(r"[!-~«»“”„…—–]", " ", message) for message in messages]
    return [message for message in messages if message.strip()]
