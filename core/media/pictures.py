"""Decodes, paints and encodes pictures. What goes on is always drawn anew from the pixels that were read."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps, ImageStat

from pii.core.media.limits import MAX_PIXELS, MAX_SIDE, past_limit, unreadable
from pii.core.media.pieces import Box, Patch

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
# In base64 this is the 5 MB that Anthropic accepts.
PROVIDER_BYTES = 3_750_000
JPEG_QUALITIES = (92, 80, 65, 50)
PAINT, LABEL_INK = (32, 36, 48), (255, 255, 255)
LABEL_SIZE = 48


def page_count(data: bytes) -> int:
    """Only a TIFF has pages. Of an animation the first frame alone is read, and it alone goes on."""
    with _opened(data) as picture:
        return int(getattr(picture, "n_frames", 1)) if picture.format == "TIFF" else 1


def decode(data: bytes, page: int = 0) -> Image.Image:
    """Upright, opaque, in RGB, and without metadata."""
    with _opened(data) as picture:
        picture.seek(page)
        if picture.width * picture.height > MAX_PIXELS:
            raise past_limit(MAX_PIXELS, "pixels")
        if max(picture.size) > MAX_SIDE:
            raise past_limit(MAX_SIDE, "pixels on one side")
        ImageOps.exif_transpose(picture, in_place=True)
        plain = _opaque(_eight_bit(picture))
    plain.info.clear()
    return plain


def paint(picture: Image.Image, patches: Iterable[Patch]) -> None:
    canvas = ImageDraw.Draw(picture)
    drawn = list(patches)
    for patch in drawn:
        canvas.polygon(patch.box.grown(max(patch.box.height / 16, 1)).corners, fill=PAINT)
    for patch in drawn:
        _write(picture, patch.label, patch.box)


def encode(picture: Image.Image, lossy: bool) -> tuple[bytes, str]:
    """The bytes and their media type. Quality gives way only where a provider would refuse the size."""
    if not lossy and len(data := _saved(picture, "PNG")) <= PROVIDER_BYTES:
        return data, "image/png"
    for quality in JPEG_QUALITIES:
        if len(data := _saved(picture, "JPEG", quality=quality)) <= PROVIDER_BYTES:
            break
    return data, "image/jpeg"


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        quiet = warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning)
        with quiet, Image.open(io.BytesIO(data), formats=FORMATS) as picture:
            yield picture
    except Image.DecompressionBombError:
        raise past_limit(MAX_PIXELS, "pixels") from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError):
        raise unreadable("picture") from None


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow clips deeper greys where it should scale them, which turns a 16-bit scan white."""
    if not picture.mode.startswith(("I", "F")):
        return picture
    levels = np.nan_to_num(np.asarray(picture, np.float32)).clip(0)
    return Image.fromarray((levels / (levels.max() or 1) * 255).astype(np.uint8))


def _opaque(picture: Image.Image) -> Image.Image:
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    layer = picture.convert("RGBA")
    alpha = layer.getchannel("A")
    is_light = alpha.getbbox() and ImageStat.Stat(layer.convert("L"), alpha).mean[0] > 160
    backdrop = Image.new("RGB", layer.size, PAINT if is_light else "white")
    backdrop.paste(layer, mask=alpha)
    return backdrop


def _write(picture: Image.Image, label: str, box: Box) -> None:
    font = ImageFont.load_default(LABEL_SIZE)
    stencil = Image.new("L", (round(font.getlength(label)) + LABEL_SIZE // 3, round(LABEL_SIZE * 1.4)))
    ImageDraw.Draw(stencil).text((stencil.width / 2, stencil.height / 2), label, 255, font, anchor="mm")
    # Narrow letters stay legible for longer than small ones.
    height = min(box.height, 1.6 * box.width * stencil.height / stencil.width)
    width = min(box.width, height * stencil.width / stencil.height)
    stencil = stencil.resize((max(round(width), 1), max(round(height), 1)), Image.Resampling.LANCZOS)
    degrees = -float(np.angle(box.along, deg=True))
    stencil = stencil.rotate(round(degrees, 1), Image.Resampling.BICUBIC, expand=True)
    corner = box.centre - complex(*stencil.size) / 2
    picture.paste(LABEL_INK, (round(corner.real), round(corner.imag)), stencil)


def _saved(picture: Image.Image, file_format: str, **options: int) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, file_format, **options)
    return buffer.getvalue()
