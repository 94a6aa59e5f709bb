import random
import shutil
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from benchmarks.picture_scripts import BESIDE, NAMES, VISIBLE, ink_left, screenshot
from tests.core.media.drawing import SAMPLES, saved

FONTS = "/usr/share/fonts/truetype/dejavu"
needs_fonts = pytest.mark.skipif(
    not (Path(FONTS).exists() and shutil.which("fc-scan")), reason="needs DejaVu"
)


@needs_fonts
def test_names_in_other_scripts_are_painted_over_and_readable_text_and_icons_are_not(mask):
    draw = random.Random(0)
    parts = [
        part for _ in range(8) for part in ink_left(*screenshot(draw, FONTS), lambda data: mask(data).picture)
    ]
    names = [left for kind, left in parts if kind in NAMES]
    others = [left for kind, left in parts if kind not in (*NAMES, BESIDE)]
    assert len(names) > 30 and len(others) > 80
    # One in capitals can have the very pixels of a Latin word.
    assert sum(left > VISIBLE for left in names) <= 1
    assert sum(left < 0.5 for left in others) < len(others) / 10


@pytest.mark.parametrize("angle", [0, 180])
def test_korean_and_cyrillic_names_in_a_table_are_painted_over_and_its_other_cells_stay(mask, angle):
    picture = Image.open(SAMPLES / "ko-ru-names.png").rotate(angle)
    assert mask(saved(picture)).text.splitlines() == [
        f"10{row}\t[unreadable]\tactive\t20{row}\t[unreadable]\tpaid" for row in range(1, 9)
    ]


@needs_fonts
@pytest.mark.parametrize("name", ["Вера Орехова", "Νίκος", "מיכל כהן", "سلمى الحداد"])
def test_a_value_in_the_same_line_as_such_a_name_is_still_found(mask, issued, name):
    picture, font = Image.new("RGB", (560, 50), "#1e1e1e"), ImageFont.truetype(f"{FONTS}/DejaVuSans.ttf", 18)
    ImageDraw.Draw(picture).text((12, 12), f"From {name} via ines.varga@posteo.de today", "#d4d4d4", font)
    assert mask(saved(picture)).text.split() == ["From", "[unreadable]", "via", "PII_EMAIL_aaaaaaaa", "today"]
    assert issued == ["ines.varga@posteo.de"]
