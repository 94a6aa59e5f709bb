import io
import random
import subprocess
import sys

import numpy as np
import pytest
import zxingcpp
from PIL import Image, ImageOps, PngImagePlugin

from pii.core.media import limits
from pii.core.media.pictures import PROVIDER_BYTES, encode
from pii.core.media.reader import Withheld, is_media
from tests.core.detect.examples import generated
from tests.core.media.drawing import picture_of, saved

EMAIL = "ines.varga@posteo.de"
NOTE = ["Weekly export report", f"Send it to {EMAIL} before Monday"]
MASKED_NOTE = "Weekly export report\nSend it to PII_EMAIL_aaaaaaaa before Monday\n"


def opened(data):
    return Image.open(io.BytesIO(data))


@pytest.mark.parametrize("angle", [0, 7, 90, 180, 265, 35])
def test_a_value_is_painted_over_at_any_angle(mask, read, issued, angle):
    turned = picture_of(NOTE).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    masked = mask(saved(turned, "JPEG", quality=70))
    assert (masked.text, issued, masked.media_type) == (MASKED_NOTE, [EMAIL], "image/jpeg")
    seen = read(masked.picture)
    assert "Weekly export" in seen and "Monday" in seen
    assert not any(word in seen for word in ("ines", "varga", "posteo"))


def test_the_paint_is_labelled_with_the_placeholder(mask, read):
    assert "EMAIL" in read(mask(saved(picture_of(NOTE))).picture)


def test_the_same_picture_gives_the_same_bytes(mask):
    assert mask(saved(picture_of(NOTE))) == mask(saved(picture_of(NOTE)))


def test_a_picture_without_findings_keeps_its_pixels_and_loses_its_metadata(mask):
    original, notes = picture_of(NOTE[:1]), PngImagePlugin.PngInfo()
    notes.add_text("Author", EMAIL)
    masked = mask(saved(original, pnginfo=notes) + EMAIL.encode())
    assert masked.text == ""
    assert opened(masked.picture).tobytes() == original.tobytes()
    assert EMAIL.encode() not in masked.picture


def test_a_phone_photo_goes_on_upright_and_without_its_exif(mask):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Ines Varga"})
    photo = picture_of(NOTE).resize((3200, 1000), Image.Resampling.BICUBIC).rotate(90, expand=True)
    masked = mask(saved(photo, "JPEG", exif=exif, comment="Ines Varga"))
    assert masked.text == MASKED_NOTE
    assert opened(masked.picture).size == (3200, 1000)
    assert b"Ines" not in masked.picture


def test_small_print_in_a_very_tall_screenshot_is_read(mask, issued):
    tall = Image.new("RGB", (640, 7000), "white")
    tall.paste(picture_of(NOTE, font_size=13), (0, 4290))
    mask(saved(tall))
    assert issued == [EMAIL]


@pytest.mark.parametrize("ink", ["white", "black"])
def test_text_on_a_transparent_ground_is_read(mask, ink):
    assert mask(saved(picture_of(NOTE, paper=(0, 0, 0, 0), ink=ink, mode="RGBA"))).text == MASKED_NOTE


def test_pixels_hidden_by_transparency_do_not_go_on(mask):
    hidden = picture_of(NOTE)
    hidden.putalpha(0)
    assert len(opened(mask(saved(hidden)).picture).getcolors()) == 1


@pytest.mark.parametrize("file_format", ["GIF", "PNG", "WEBP"])
def test_only_the_first_frame_of_an_animation_goes_on(mask, file_format):
    masked = mask(saved(picture_of(NOTE[:1]), file_format, save_all=True, append_images=[picture_of(NOTE)]))
    assert masked.text == ""
    assert not getattr(opened(masked.picture), "is_animated", False)


def test_a_sixteen_bit_scan_is_read(mask):
    deep = np.asarray(picture_of(NOTE, mode="L", ink=60), np.uint16) * 257
    assert mask(saved(Image.fromarray(deep))).text == MASKED_NOTE


def test_a_fax_of_several_pages_becomes_text(mask):
    masked = mask(saved(picture_of(["Cover sheet"]), "TIFF", save_all=True, append_images=[picture_of(NOTE)]))
    assert (masked.text, masked.picture) == (f"[page 1]\nCover sheet\n\n[page 2]\n{MASKED_NOTE}", None)


def test_a_table_keeps_its_rows_and_its_empty_cells(read):
    rows = [
        {20: "item", 220: "colour", 420: "price"},
        {20: "lamp", 420: "49.90"},
        {20: "rug", 220: "red", 420: "19.00"},
    ]
    assert read(saved(picture_of(rows))) == "item\tcolour\tprice\nlamp\t\t49.90\nrug\tred\t19.00\n"


@pytest.mark.parametrize("rows", [[{20: "Password", 300: "Marmot44"}], ["Password", "Marmot44"]])
def test_a_label_without_a_colon_counts_beside_or_above_its_value(mask, issued, rows):
    mask(saved(picture_of(["Sign in to continue", *rows])))
    assert issued == ["Marmot44"]


def test_the_end_of_a_key_that_a_terminal_wrapped_is_masked(mask):
    key = generated("ghp_{{a-hA-H2-9:36}}")
    rows = [f"$ export GREETING=hello EDITOR=nano DEPLOY_TOKEN={key[:28]}", key[28:], "$ make"]
    assert mask(saved(picture_of(rows, size=(1200, 160)))).text.splitlines()[1:] == [
        "PII_SECRET_aaaaaaaa",
        "$ make",
    ]


def test_long_runs_of_digits_need_no_checksum_but_times_and_amounts_stay(mask, issued):
    data = saved(picture_of(["Paid with 9539 1488 2071 6355", "2026-11-14 09:20:11 total 1,482,917.50"]))
    assert mask(data, digits=False).text == ""
    mask(data)
    assert issued == ["9539 1488 2071 6355"]


@pytest.mark.parametrize("kind", ["QRCode", "PDF417", "Aztec", "DataMatrix", "Code128"])
@pytest.mark.parametrize("is_dark", [False, True])
def test_a_barcode_can_no_longer_be_scanned(mask, kind, is_dark):
    picture = with_barcode(EMAIL, kind)
    picture = (
        ImageOps.invert(picture)
        if is_dark and kind == "QRCode"
        else picture.rotate(90 * is_dark, expand=True)
    )
    assert zxingcpp.read_barcodes(picture)
    masked = mask(saved(picture))
    assert not zxingcpp.read_barcodes(opened(masked.picture))
    assert "[barcode]" in masked.text and NOTE[0] in masked.text


def test_the_barcode_of_a_product_stays(mask):
    assert zxingcpp.read_barcodes(opened(mask(saved(with_barcode("4006381333931", "EAN13"))).picture))


def with_barcode(text, kind):
    picture = picture_of(NOTE[:1], size=(640, 260))
    code = zxingcpp.create_barcode(text, getattr(zxingcpp.BarcodeFormat, kind)).to_image(scale=2)
    picture.paste(Image.fromarray(np.asarray(code)), (30, 80))
    return picture


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (2, 3000)])
def test_a_sliver_goes_on(mask, size):
    assert opened(mask(saved(Image.new("RGB", size))).picture).size == size


def test_a_picture_that_grew_past_what_providers_take_is_compressed():
    noise = Image.frombytes("L", (500, 400), random.Random(0).randbytes(200_000)).resize((2500, 2000))
    data, media_type = encode(ImageOps.colorize(noise, "navy", "gold"), lossy=False)
    assert media_type == "image/jpeg" and len(data) <= PROVIDER_BYTES


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: saved(picture_of(NOTE))[:900], "damaged"),
        (lambda: saved(Image.new("1", (9000, 9000))), "pixels"),
        (lambda: saved(Image.new("1", (20_000, 20_000))), "pixels"),
        (lambda: saved(Image.new("1", (40_000, 2))), "on one side"),
        (lambda: b"\xff\xd8\xff" + bytes(limits.MAX_BYTES), "bytes"),
        (lambda: b"\0\0\0\x18ftypheic" + bytes(40), "cannot read"),
        (lambda: b"<svg/>", "cannot read"),
    ],
)
def test_what_cannot_be_checked_is_withheld_with_a_reason(mask, make, reason):
    with pytest.raises(Withheld, match=reason):
        mask(make())


@pytest.mark.parametrize(
    "text", [b"", b"BMW 320i, 2019", b"GIF89a is the format", b"see %PDF-1.4", b"II* note"]
)
def test_text_is_not_taken_for_a_picture(text):
    assert not is_media(text)


def test_the_service_loads_no_decoder_itself():
    code = "import sys, pii.core.media.reader; sys.exit(bool({'PIL', 'cv2', 'pypdfium2'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-P", "-c", code]).returncode == 0
