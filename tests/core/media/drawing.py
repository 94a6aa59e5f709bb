"""Small pictures and PDFs, made without any font of the system."""

import io

from PIL import Image, ImageDraw, ImageFont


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


def typed(text, left, bottom):
    return b"BT /F 12 Tf %d %d Td (%s) Tj ET\n" % (left, bottom, text.encode())


def pdf_of(content, extra=(), page=b"", catalogue=b"", trailer=b"", copies=1):
    """`extra` objects are numbered from 6. The first one is what `/Picture Do` draws."""
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R %s >>" % catalogue,
        b"<< /Type /Pages /Kids [%s] /Count %d >>" % (b"3 0 R " * copies, copies),
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 300] /Contents 4 0 R %s"
        b" /Resources << /Font << /F 5 0 R >> /XObject << /Picture 6 0 R >> >> >>" % page,
        stream(content),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        *extra,
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer\n<< /Root 1 0 R %s >>\n%%%%EOF\n" % (body, trailer)


def embedded(picture):
    entries = (
        b"/Subtype /Image /Width %d /Height %d /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode"
    )
    return stream(saved(picture, "JPEG", quality=90), entries % picture.size)
