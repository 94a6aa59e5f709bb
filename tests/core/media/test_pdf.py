import random

import pytest

from pii.core.media import limits
from pii.core.media.reader import Withheld
from tests.core.media.drawing import SAMPLES, drawn, embedded, pdf_of, picture_of, stream, typed

EMAIL = "ines.varga@posteo.de"
MASKED = "PII_EMAIL_aaaaaaaa"
DRAW_PICTURE = drawn(6, 20, 100, 320, 100)


@pytest.mark.parametrize("page", [b"", b"/Rotate 90"])
def test_a_pdf_becomes_masked_text_with_each_value_beside_its_label(mask, page):
    labels = typed("Contact", 20, 250) + typed("Order no. 48291736501", 20, 230)
    masked = mask(pdf_of(labels + typed(EMAIL, 150, 250), page=page))
    assert masked.text == f"[page 1]\nContact\t{MASKED}\nOrder no. 48291736501\n"
    assert (masked.picture, masked.media_type) == (None, "text/plain")


@pytest.mark.parametrize("matrix", [b"0 1 -1 0 100 20", b"0 -1 1 0 100 280", b"-1 0 0 -1 380 100"])
def test_text_that_is_set_sideways_is_read_in_order(mask, matrix):
    content = b"BT /F 12 Tf %s Tm (Write to %s) Tj 0 -16 Td (by Monday) Tj ET" % (matrix, EMAIL.encode())
    assert mask(pdf_of(content)).text == f"[page 1]\nWrite to {MASKED}\nby Monday\n"


def test_two_columns_of_prose_are_read_one_after_the_other(mask):
    left = [f"the first column has its line {number}" for number in range(8)]
    right = [f"the other column has its line {number}" for number in range(8)]
    content = typed("A title that is long enough to run across both of the columns", 20, 280)
    for number, (first, second) in enumerate(zip(left, right, strict=True)):
        content += typed(first, 20, 250 - 14 * number) + typed(second, 210, 250 - 14 * number)
    assert mask(pdf_of(content)).text.splitlines()[2:] == left + right


def test_a_picture_inside_a_page_is_read_in_its_place(mask):
    content = typed("Above", 20, 250) + DRAW_PICTURE + typed("Below", 20, 50)
    masked = mask(pdf_of(content, [embedded(picture_of([f"Write to {EMAIL}"]))]))
    assert masked.text == f"[page 1]\nAbove\nWrite to {MASKED}\nBelow\n"


def test_a_searchable_scan_gives_its_text_once(mask):
    layer = b"3 Tr " + typed(f"Write to {EMAIL}", 30, 180)
    masked = mask(pdf_of(DRAW_PICTURE + layer, [embedded(picture_of([f"Write to {EMAIL}"]))]))
    assert masked.text == f"[page 1]\nWrite to {MASKED}\n"


def test_what_was_typed_into_a_form_is_read(mask):
    field = b"<< /Subtype /Widget /FT /Tx /T (a) /V (%s) /Rect [150 244 380 264] /DA (/F 12 Tf 0 g) /F 4 >>"
    form = b"/AcroForm << /Fields [6 0 R] /DR << /Font << /F 5 0 R >> >> >>"
    data = pdf_of(typed("Contact", 20, 250), [field % EMAIL.encode()], b"/Annots [6 0 R]", form)
    assert mask(data).text == f"[page 1]\nContact\t{MASKED}\n"


def test_every_page_is_read(mask):
    assert mask(pdf_of(typed(EMAIL, 20, 250), copies=120)).text.count(MASKED) == 120


ENCRYPTION = b"<< /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >>" % (b"ab" * 32, b"cd" * 32)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (pdf_of(b"", [ENCRYPTION], trailer=b"/Encrypt 6 0 R /ID [<00> <00>]"), "encrypted"),
        (b"%PDF-1.4\nnothing more", "damaged"),
        (pdf_of(b"", copies=limits.MAX_PAGES + 1), "pages"),
    ],
    ids=["encrypted", "damaged", "long"],
)
def test_a_pdf_that_cannot_be_checked_is_withheld_with_a_reason(mask, data, reason):
    with pytest.raises(Withheld, match=reason):
        mask(data)


def test_too_many_scanned_pages_are_withheld_before_any_is_read(mask, ocr_runs):
    with pytest.raises(Withheld, match="scanned pages"):
        mask(pdf_of(DRAW_PICTURE, [embedded(picture_of([]))], copies=limits.MAX_SCANNED_PAGES + 1))
    assert not ocr_runs


def test_a_manual_with_a_logo_on_each_page_is_read(mask, ocr_runs):
    assert mask((SAMPLES / "logo60.pdf").read_bytes()).text.count("Turn the knob.") == 60
    assert len(ocr_runs) == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_picture_that_recurs_is_read_once_and_counts_on_every_page(mask, ocr_runs, seed):
    draw = random.Random(seed)
    logo = drawn(6, draw.uniform(10, 200), draw.uniform(255, 265), 150, 30)
    letterhead = drawn(7, 0, 0, 400, 300) + logo
    in_a_form = b"q 0.9 0 0 0.9 5 5 cm /X8 Do Q\n"
    decoration = [logo, logo + drawn(7, 300, 10, 60, 20), letterhead, in_a_form][seed]
    extra = [
        embedded(picture_of([EMAIL], size=(300, 60))),
        embedded(picture_of([], paper="ivory")),
        stream(logo, b"/Subtype /Form /BBox [0 0 400 300] /Resources 3 0 R"),
    ]
    pages = [
        decoration
        + typed(f"Chapter {number}", 20, draw.randint(50, 200))
        + drawn(7, 8, number + 40, 9, 9) * (seed != 2)
        for number in range(draw.randint(51, 90))
    ]
    text = mask(pdf_of(pages, extra)).text
    assert text.count(MASKED) == text.count("Chapter") == len(pages)
    assert len(ocr_runs) <= 2


def test_only_the_pictures_of_a_page_go_to_ocr_and_not_the_space_between_them(mask, ocr_runs):
    corners = drawn(6, 0, 270, 150, 30) + drawn(7, 250, 0, 150, 30)
    extra = [embedded(picture_of([text], size=(300, 60))) for text in (EMAIL, "Page foot")]
    assert (
        mask(pdf_of(corners + typed("Body", 20, 150), extra)).text == f"[page 1]\n{MASKED}\nBody\nPage foot\n"
    )
    assert max(height for height, _, _ in ocr_runs) < 100


def test_a_scan_that_is_stored_in_strips_is_read_whole(mask):
    scan = picture_of([EMAIL], size=(300, 60))
    strips = [embedded(scan.crop((0, top, 300, top + 6))) for top in range(0, 60, 6)]
    content = b"".join(drawn(6 + number, 20, 200 - 3 * number, 150, 3) for number in range(10))
    assert MASKED in mask(pdf_of(content + typed("Stamp", 20, 20), strips)).text


def test_past_the_budget_for_pictures_the_text_is_still_read_and_each_gap_is_marked(mask, monkeypatch):
    monkeypatch.setattr("pii.core.media.worker.MAX_PICTURE_PIXELS", 300_000)
    extra = [embedded(picture_of([f"Figure {number}"], size=(150, 60))) for number in range(60)]
    pages = [drawn(6 + number, 20, 200, 75, 30) + typed(EMAIL, 20, 100) for number in range(60)]
    text = mask(pdf_of(pages, extra)).text
    assert (text.count(MASKED), text.count("Figure"), text.count("[picture not read]")) == (60, 2, 58)


def test_a_page_in_a_font_without_a_map_to_unicode_is_read_by_ocr(mask):
    cipher = b"/Span << /ActualText <FEFF%s> >> BDC " % (b"E001" * 20)
    assert mask(
        pdf_of(cipher + typed(EMAIL, 20, 250) + b"EMC", page=b"/CropBox [0 230 200 280]")
    ).text.endswith(f"]\n{MASKED}\n")
