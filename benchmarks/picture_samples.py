"""Draws forms, receipts and terminal screenshots of invented values, in varied font, skew and quality."""

import io
import random
import string
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from stdnum import iban, luhn

from benchmarks.corpora import person

PRINT_FONTS = ("DejaVuSans", "DejaVuSerif", "DejaVuSansCondensed", "DejaVuSans-Bold", "Arial", "Georgia")
FIXED_FONTS = ("DejaVuSansMono", "DejaVuSansMono-Bold", "Menlo", "Courier New")
STREETS = ("Tanager Hollow Road", "Marlowe Crescent", "Alder Quay Lane", "Kestrel Avenue")
GOODS = ("Walnut desk lamp", "Linen cushion", "Oat milk", "Ground coffee", "Notebook", "Batteries")
Font = ImageFont.FreeTypeFont


@dataclass(frozen=True)
class Sample:
    data: bytes
    planted: list[str]
    harmless: list[str]


@dataclass(frozen=True)
class Values:
    name: str
    email: str
    phone: str
    street: str
    born: str
    card: str
    iban: str
    key: str
    password: str


def invent(draw: random.Random) -> Values:
    def some(alphabet: str, count: int) -> str:
        return "".join(draw.choices(alphabet, k=count))

    given, family = person(draw)
    card, account = "4" + some(string.digits, 14), "37040044" + some(string.digits, 10)
    card += luhn.calc_check_digit(card)
    return Values(
        name=f"{given} {family}",
        email=f"{some(string.ascii_lowercase, 7)}{draw.randint(10, 99)}@posteo.de",
        phone=f"+1 312 {draw.randint(600, 899)} {draw.randint(1000, 9999)}",
        street=f"{draw.randint(10, 999)} {draw.choice(STREETS)}",
        born=f"{draw.randint(10, 28)}/0{draw.randint(1, 9)}/{draw.randint(1950, 1999)}",
        card=" ".join(card[at : at + 4] for at in range(0, 16, 4)),
        iban=iban.format(f"DE{iban.calc_check_digits('DE00' + account)}{account}"),
        key=draw.choice(("ghp_", "npm_", "sk_live_")) + some(string.ascii_letters + string.digits, 36),
        password=some(string.ascii_letters, 8) + some(string.digits, 3),
    )


def form(draw: random.Random) -> Sample:
    values, font = invent(draw), _font(draw, PRINT_FONTS, draw.randint(17, 26))
    fields = {"Full name": values.name, "Date of birth": values.born, "Street address": values.street}
    fields |= {"Phone": values.phone, "Email": values.email, "IBAN": values.iban}
    page = Image.new("RGB", (900, 800), "white")
    pen, layout = ImageDraw.Draw(page), draw.choice(("colon", "beside", "above"))
    pen.text((60, 40), "MEMBERSHIP APPLICATION", "black", font)
    for row, (label, value) in enumerate({**fields, "Plan": "Premium yearly"}.items()):
        top = 120 + row * 90
        left, below = (68, 38) if layout == "above" else (330, 0)
        pen.text((60, top), label + ":" * (layout == "colon"), "#444", font)
        pen.rectangle((left - 8, top + below - 5, 840, top + below + font.size + 10), outline="#999")
        pen.text((left, top + below), value, "#102060", font)
    return Sample(_captured(page, draw), [*fields.values()], ["MEMBERSHIP APPLICATION", "Premium yearly"])


def receipt(draw: random.Random) -> Sample:
    values, font = invent(draw), _font(draw, FIXED_FONTS, draw.randint(15, 22))
    goods = draw.sample(GOODS, 4)
    lines = ["CORNER MARKET", "2026-11-14 09:20", ""]
    lines += [f"{item:24}{draw.uniform(1, 60):8.2f}" for item in goods]
    lines += ["", f"VISA {values.card}", f"Cardholder: {values.name}", f"Receipt sent to {values.email}"]
    lines += [f"Customer phone {values.phone}", "", "THANK YOU"]
    slip = Image.new("RGB", (int(font.size * 27), int(font.size * 24)), "#f6f3ea")
    ImageDraw.Draw(slip).multiline_text((30, 30), "\n".join(lines), "#333", font, spacing=font.size // 2)
    return Sample(_captured(slip, draw), [values.card, values.name, values.email, values.phone], goods)


def terminal(draw: random.Random) -> Sample:
    """A full 1080p screen."""
    values, font = invent(draw), _font(draw, FIXED_FONTS, draw.randint(14, 20))
    customers = [invent(draw) for _ in range(3)]
    lines = [
        "$ cat .env",
        f"DEPLOY_TOKEN={values.key}",
        f"DB_PASSWORD={values.password}",
        "LOG_LEVEL=verbose",
    ]
    lines += ["$ ./report --customers", f"{'id':5}{'full_name':28}{'email':26}{'phone':20}plan"]
    lines += [f"{n:<5}{c.name:28}{c.email:26}{c.phone:20}premium" for n, c in enumerate(customers, 1)]
    lines += ["$ tail -f worker.log"]
    for second in range(int(1040 / (font.size * 1.35)) - len(lines)):
        lines.append(
            f"2026-11-14 09:20:{second:02} INFO export finished rows={draw.randint(1, 999)} queue=default"
        )
    paper, ink = draw.choice((("#1e1e1e", "#d4d4d4"), ("#fdf6e3", "#586e75"), ("black", "#33ff66")))
    screen = Image.new("RGB", (1920, 1080), paper)
    for row, line in enumerate(lines):
        ImageDraw.Draw(screen).text((12, 12 + row * font.size * 1.35), line, ink, font)
    planted = [values.key, values.password, *(v for c in customers for v in (c.name, c.email, c.phone))]
    quality = draw.choice((None, None, 80, 45))
    return Sample(_saved(screen, quality), planted, ["LOG_LEVEL=verbose", "export finished", "premium"])


KINDS: dict[str, Callable[[random.Random], Sample]] = {"form": form, "receipt": receipt, "terminal": terminal}


def _font(draw: random.Random, names: tuple[str, ...], size: int) -> Font:
    for name in draw.sample(names, len(names)):
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    raise SystemExit("The samples need the DejaVu fonts. Install them, then try again.")


def _captured(page: Image.Image, draw: random.Random) -> bytes:
    """Scanned a little askew, or photographed on a table, and now and then on its side or upside down."""
    if draw.random() < 0.5:
        page = _photographed(page, draw)
    angle = draw.uniform(-8, 8) + draw.choice((0, 0, 0, 90, 180, 270))
    page = page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="#8a7a66")
    return _saved(page, draw.choice((None, 85, 50, 30)))


def _photographed(page: Image.Image, draw: random.Random) -> Image.Image:
    width, height = page.size
    outwards = zip((0, 0, 0, height, width, height, width, 0), (-1, -1, -1, 1, 1, 1, 1, -1), strict=True)
    corners = [place + way * draw.uniform(0, 0.1) * width for place, way in outwards]
    size = (int(width * (zoom := draw.uniform(1, 2.6))), int(height * zoom))
    photo = page.transform(size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor="#8a7a66")
    pixels = np.asarray(photo.filter(ImageFilter.GaussianBlur(0.5 * zoom)), float)
    shadow = np.linspace(1, draw.uniform(0.5, 0.9), size[0])[None, :, None]
    grain = np.random.default_rng(draw.getrandbits(32)).normal(0, 5, pixels.shape)
    return Image.fromarray((pixels * shadow + grain).clip(0, 255).astype(np.uint8))


def _saved(picture: Image.Image, quality: int | None) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG" if quality else "PNG", quality=quality)
    return buffer.getvalue()
