"""Counts the names in other scripts that stay visible, and the readable text and icons that are painted over.

python -m benchmarks.picture_scripts [--fonts FOLDER] [--pictures COUNT] [--seed SEED] [--save FOLDER]
"""

import argparse
import io
import random
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from benchmarks.tables import show
from pii.core.media.reader import MediaReader

NAMES = {
    "Arabic": "محمد فاطمة خالد ليلى يوسف سلمى الحداد النجار منصور الخطيب",
    "Armenian": "Արամ Անահիտ Տիգրան Լուսինե Պետրոսյան Սարգսյան",
    "Bengali": "অনিক শ্রেয়া রহমান চৌধুরী তানিয়া সরকার",
    "Cyrillic": "Роман Оксана Артем Варвара Егор Захар Ирина Макаров Серова Орлов Носова Кравец Юрченко",
    "Georgian": "გიორგი ნინო თამარ ლევან ბერიძე კაპანაძე",
    "Greek": "Νίκος Ελένη Μαρία Κώστας Σοφία Αντωνίου Παππάς Οικονόμου Βλάχος",
    "Hebrew": "דוד נועה יוסף מיכל אברהם כהן מזרחי פרידמן שרון",
    "Hindi": "राहुल प्रिया अमित सुनीता विकास शर्मा वर्मा गुप्ता यादव",
    "Korean": "김도현 이하윤 박준서 최은우 정소율 한지민 오세훈 서유나 임태호 송아린 민수 지아",
    "Tamil": "முருகன் கவிதா செல்வம் லட்சுமி அருண்",
    "Thai": "สมชาย สุดา ประเสริฐ มาลี วิชัย ศรีสุข ทองดี แก้วมณี",
}
READABLE = {
    "Latin": "Settings|git push origin main|Save changes|12:45|v2.14.0|def main():|OK|Größe ändern"
    "|HTTP 404|src/app.tsx|Zażółć|49.90 €|[x] done|a7f3c9e|TODO|npm run build|Open|if (i <= n) {|25 µs",
    "Chinese, Japanese": "设置|保存更改|用户列表|打开文件|ファイル|設定を保存|ありがとう|検索|取消|ログイン",
}
ICONS = ((0x2190, 0x21FF), (0x25A0, 0x27BF), (0xF000, 0xF2E0), (0xF0001, 0xF1000))
THEMES = (("white", "black"), ("#1e1e1e", "#d4d4d4"), ("#fdf6e3", "#586e75"), ("#0d1117", "#58a6ff"))
BESIDE = "Text or icon in one line with a name"
ROWS = 8
# A name counts as visible when this share of its ink is left: about one letter.
VISIBLE = 0.15
Bounds = tuple[int, int, int, int]


@cache
def fonts_in(folder: str) -> dict[str, set[int]]:
    listing = subprocess.check_output(["fc-scan", "--format", "%{file}\t%{charset}\n", folder], text=True)
    fonts = {}
    for path, ranges in sorted(line.split("\t") for line in listing.splitlines()):
        ends = ([int(end, 16) for end in part.split("-")] for part in ranges.split())
        if path.endswith(("ttf", "otf", "ttc")) and "Color" not in path:
            fonts[path] = {code for pair in ends for code in range(pair[0], pair[-1] + 1)}
    return fonts


def screenshot(draw: random.Random, folder: str) -> tuple[Image.Image, list[tuple[str, Bounds]]]:
    """Rows of names, readable text and icons, in cells or within one line. Gives each kind and place."""
    size, (paper, ink) = draw.choice((12, 13, 14, 16, 18, 22, 28)), draw.choice(THEMES)
    picture = Image.new("RGB", (36 * size, 2 * size * (ROWS + 1)), paper)
    pen, parts = ImageDraw.Draw(picture), []
    for row in range(ROWS):
        left, gap, path = size, draw.choice((0.4, 3)) * size, ""
        makers = [draw.choice((_name, _name, _readable)), _readable, draw.choice((_readable, _icon))]
        is_crowded = _name in makers and gap < size
        for make in draw.sample(makers, 3):
            fitting = []
            while not fitting:
                kind, text = make(draw)
                fitting = [each for each, codes in fonts_in(folder).items() if set(map(ord, text)) <= codes]
            path = path if path in fitting else draw.choice(fitting)
            place, font = (left, 2 * size * (row + 1)), ImageFont.truetype(path, size)
            if (bounds := pen.textbbox(place, text, font, "ls"))[2] < picture.width:
                pen.text(place, text, ink, font, "ls")
                parts.append(
                    (BESIDE if is_crowded and make is not _name else kind, tuple(map(round, bounds)))
                )
            left = bounds[2] + gap
    return picture, parts


def ink_left(
    picture: Image.Image, parts: list[tuple[str, Bounds]], mask: Callable[[bytes], bytes]
) -> Iterator[tuple[str, float]]:
    """For each part, the share of its ink that masking did not change."""
    picture.save(buffer := io.BytesIO(), "PNG")
    masked = Image.open(io.BytesIO(mask(buffer.getvalue())))
    for kind, bounds in parts:
        before, after = (np.asarray(each.crop(bounds), int) for each in (picture, masked))
        ink = np.abs(before - picture.getpixel((0, 0))).sum(axis=2) > 60
        yield kind, ((before == after).all(axis=2) & ink).sum() / max(ink.sum(), 1) if ink.any() else 1


def _name(draw: random.Random) -> tuple[str, str]:
    script = draw.choice([*NAMES, "Cyrillic", "Cyrillic", "Korean", "Korean"])
    name = " ".join(draw.sample(NAMES[script].split(), 1 if script == "Korean" else draw.randint(1, 2)))
    return script, name.upper() if script in ("Cyrillic", "Greek") and draw.random() < 0.1 else name


def _readable(draw: random.Random) -> tuple[str, str]:
    kind = draw.choices(list(READABLE), (4, 1))[0]
    return kind, draw.choice(READABLE[kind].split("|"))


def _icon(draw: random.Random) -> tuple[str, str]:
    return "Icons", chr(draw.randint(*draw.choice(ICONS)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fonts", default="/usr/share/fonts", metavar="FOLDER")
    parser.add_argument("--pictures", type=int, default=40, metavar="COUNT")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep the masked pictures, to look at")
    options = parser.parse_args()
    draw, drawn, wrong = random.Random(options.seed), Counter(), Counter()
    with closing(MediaReader()) as reader:

        def mask(data: bytes) -> bytes:
            masked = reader.mask(data, lambda text: [], lambda text, span: "", digits=False).picture
            if options.save:
                options.save.mkdir(parents=True, exist_ok=True)
                (options.save / f"{drawn.total()}.png").write_bytes(masked)
            return masked

        for _ in range(options.pictures):
            for kind, left in ink_left(*screenshot(draw, options.fonts), mask):
                drawn[kind] += 1
                wrong[kind] += left > VISIBLE if kind in NAMES else left < 0.5
    faults = dict.fromkeys(NAMES, "visible") | dict.fromkeys([*READABLE, "Icons", BESIDE], "painted over")
    rows = [(kind, str(drawn[kind]), f"{wrong[kind]} {fault}") for kind, fault in faults.items()]
    show(("Kind", "Drawn", "Wrong"), rows)


if __name__ == "__main__":
    main()
