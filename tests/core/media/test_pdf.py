import pytest

from pii.core.media import limits
from pii.core.media.reader import Withheld
from tests.core.media.drawing import embedded, pdf_of, picture_of, typed

EMAIL = "ines.varga@posteo.de"
MASKED = "PII_EMAIL_aaaaaaaa"
DRAW_PICTURE = b"q 320 0 0 100 20 100 cm /Picture Do Q\n"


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


def test_too_many_scanned_pages_are_withheld(mask, monkeypatch):
    monkeypatch.setattr("pii.core.media.reader.MAX_SCANNED_PAGES", 1)
    with pytest.raises(Withheld, match="scans"):
        mask(pdf_of(DRAW_PICTURE, [embedded(picture_of([]))], copies=2))
