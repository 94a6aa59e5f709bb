"""Small pictures and PDFs, made without any font of the system."""

import io
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

SAMPLES = Path(__file__).parent / "samples"


def picture_of(rows, size=(640, 200), paper="white", ink="black", mode="RGB", font_size=22):
    """Each row is a text, or a mapping from the left edge of each cell to its text."""
    picture = Image.new(mode, size, paper)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(font_size)
    for number, row in enumerate(rows):
        for left, text in (row if isinstance(row, dict) else {20: row}).items():
            pen.text((left, 20 + number * font_size * 1.8), text, ink, font)
    return picture


def saved(picture, file_format="PNG", **options):
    buffer = io.BytesIO()
    picture.save(buffer, file_format, **options)
    return buffer.getvalue()


def stream(content, entries=b""):
    return b"<< %s /Length %d >>\nstream\n%s\nendstream" % (entries, len(content), content)


def typed(text, left, bottom, size=12):
    return b"BT /F %d Tf %g %g Td (%s) Tj ET\n" % (size, left, bottom, text.encode())


def pdf_of(content, extra=(), page=b"", catalogue=b"", trailer=b"", copies=1):
    """`content` is one page's or a list. `extra` objects are numbered from 6: `/X6 Do` draws the first."""
    contents = content if isinstance(content, list) else [content] * copies
    first = 6 + len(extra)
    kids = b" ".join(b"%d 0 R" % (first + 2 * number) for number in range(len(contents)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R %s >>" % catalogue,
        b"<< /Type /Pages /Kids [%s] /Count %d /MediaBox [0 0 400 300] >>" % (kids, len(contents)),
        b"<< /Font << /F 5 0 R >> /XObject 4 0 R >>",
        b"<< %s >>" % b" ".join(b"/X%d %d 0 R" % (number, number) for number in range(6, first)),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        *extra,
    ]
    for each in contents:
        entries = b"/Parent 2 0 R /Resources 3 0 R /Contents %d 0 R %s" % (len(objects) + 2, page)
        objects += b"<< /Type /Page %s >>" % entries, stream(each)
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer\n<< /Root 1 0 R %s >>\n%%%%EOF\n" % (body, trailer)


def drawn(number, left, bottom, width, height):
    return b"q %g 0 0 %g %g %g cm /X%d Do Q\n" % (width, height, left, bottom, number)


def embedded(picture):
    entries = (
        b"/Subtype /Image /Width %d /Height %d /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode"
    )
    return stream(saved(picture, "JPEG", quality=90), entries % picture.size)
