import random
import re

import pytest

from tests.core.media.drawing import SAMPLES, pdf_of, picture_of, saved, typed

# Nothing but the header tells that these are personal.
PERSONAL = {
    "birth_date": lambda draw: f"19{draw.randint(50, 99)}-0{draw.randint(1, 9)}-{draw.randint(10, 28)}",
    "ssn": lambda draw: str(draw.randint(200_111_111, 599_999_999)),
    "passport": lambda draw: f"X{draw.randint(10_000_000, 99_999_999)}",
}
HARMLESS = {
    "plan": lambda draw: draw.choice(("basic", "premium")),
    "total": lambda draw: f"{draw.randint(1, 99)}.50",
}


def row_of(cells, bottom, shift=0, is_right_aligned=False):
    lefts = (20 + shift + 74 * column for column in range(len(cells)))
    return b"".join(
        typed(cell, left + is_right_aligned * (58 - 4.4 * len(cell)), bottom, 8)
        for cell, left in zip(cells, lefts, strict=True)
    )


def report(draw):
    """The pages of a table, its personal values, and its harmless ones."""
    makers = PERSONAL | HARMLESS
    header = ["ssn", *draw.sample(sorted(makers.keys() - {"ssn"}), draw.randint(1, 4))]
    draw.shuffle(header)
    repeats, has_head, has_foot, has_gaps, has_groups, to_right = (draw.random() < 0.4 for _ in range(6))
    gutter, pages, values = draw.choice((0, 0, 12)), [], {name: [] for name in makers}
    for number in range(draw.randint(2, 9)):
        page, bottom, shift = b"", 240, gutter * (number % 2)
        if has_head:
            page += typed("Harbour Supplies", 20, 285, 8) + typed("Internal", 330, 285, 8)
            page += typed("Members", 20, 272, 8)
        if has_foot:
            page += typed("Printed for review", 20, 12, 8) + typed(f"Page {number + 1}", 330, 12, 8)
        if repeats or number == 0:
            page += row_of(header, 252, shift)
        for _ in range(draw.randint(1, 6)):
            cells = [makers[name](draw) for name in header]
            if has_gaps and len(header) > 2 and bottom < 240:
                cells[draw.randrange(len(cells))] = ""
            for name, cell in zip(header, cells, strict=True):
                values[name] += [cell] * bool(cell)
            page, bottom = page + row_of(cells, bottom, shift, to_right), bottom - 12
            for _ in range(3 if has_groups and draw.random() < 0.2 and bottom > 120 else 0):
                page, bottom = page + typed("Moved from the old system", 20, bottom, 8), bottom - 12
        pages.append(page)
    return pages, *([value for name in kind for value in values[name]] for kind in (PERSONAL, HARMLESS))


@pytest.mark.parametrize("seed", range(60))
def test_a_table_keeps_its_labels_on_every_page(mask, issued, seed):
    pages, personal, _ = report(random.Random(seed))
    text = mask(pdf_of(pages)).text
    assert sorted(issued) == sorted(personal)
    assert re.findall(r"\[page (\d+)\]", text) == [str(number + 1) for number in range(len(pages))]


def test_another_table_in_the_same_columns_has_its_own_labels(mask, issued):
    people = row_of(["plan", "birth_date"], 250) + row_of(["basic", "1984-03-17"], 238)
    goods = row_of(["item", "shipped"], 250) + row_of(["lamp", "1999-04-12"], 238)
    mask(pdf_of([people, goods, row_of(["rug", "1998-05-13"], 250)]))
    assert issued == ["1984-03-17"]


def test_a_table_of_one_column_goes_on_too(mask, issued):
    mask(pdf_of([row_of(["birth_date"], 250) + row_of(["1984-03-17"], 238), row_of(["1979-11-02"], 250)]))
    assert issued == ["1984-03-17", "1979-11-02"]


def test_a_scanned_table_keeps_its_labels_too(mask, issued):
    rows = [("plan", "birth_date"), ("basic", "1984-03-17"), ("premium", "1979-11-02")]
    cells = [dict(zip((20, 200), row, strict=True)) for row in rows]
    first, second = (picture_of(page, size=(400, 110)) for page in (cells[:2], cells[2:]))
    mask(saved(first, "TIFF", save_all=True, append_images=[second]))
    assert issued == ["1984-03-17", "1979-11-02"]


def test_no_figure_of_an_exported_table_is_left(mask):
    assert not re.search(r"\d{4}", mask((SAMPLES / "table.pdf").read_bytes()).text)
