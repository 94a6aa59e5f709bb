import pytest

from tests.core.detect.examples import as_detected


@pytest.mark.parametrize(
    "example",
    [
        "1180,«Etta»,«Gumprich»,«eg7@gmx.net»,«2123833636»,«1951-07-17»,«C69410519»,«809exvaJjG»,pro",
        "Failing row contains (7, «j@gmx.net», «(415) 949-7248», «4293 Karen Street», «Summer2024!», null).",
        "VALUES (1,'«a.b@gmx.net»','«453117076»',12.50),(2,'«c.d@gmx.net»','«195245761»',1700000000)",
        "100200300 | «eg7@gmx.net» | 2024-03-01 | 48213 | 9f2c1ab | cus_Nf3x9Qk2Lm | Enterprise | v1.2.3",
        # The column says what one cell cannot.
        "7;«a.b@gmx.net»;«809exvaJjG»;2021-03-01\n8;«c.d@gmx.net»;«Summer2024!»;2009-03-01\n"
        "9;«e.f@gmx.net»;«5MnkCvDvD8»;2022-03-01\n10;;«marzipan»;2023-03-01",
        "1180,widget,2123833636,1951-07-17,809exvaJjG",
    ],
)
def test_a_row_that_holds_a_person_is_a_record_about_them(example):
    assert as_detected(example) == example
