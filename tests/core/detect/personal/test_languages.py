"""The rule tier outside English. Examples have «» around what must be masked; the rest must stay readable."""

import pytest

from tests.core.detect.examples import as_detected


@pytest.mark.parametrize(
    "example",
    [
        "Wczoraj holowano pojazd «ZS 9021F», który stał przy wjeździe.",
        "Podróżny okazał się właścicielem dokumentu «EK1029384».",
        "Zawodnik Oskar Drozd («17.08.2004») został zgłoszony.",
        "Adres korespondencyjny: «Długa 14/3, 80-827 Gdańsk»; REGON «123456785».",
        "urodzony «5 XI 1982»",
    ],
)
def test_polish_values_are_found_by_their_shape(example):
    assert as_detected(example) == example


@pytest.mark.parametrize(
    "text",
    [
        "The build ZS 9021F passed on EK1029384.",
        "Proszę sprawdzić, czy zamówienie WA 48291 jest już wysłane.",
        "Ustawa z dnia 23.04.1964 określa, że Wykonawca może odstąpić od Umowy.",
        "Po aktualizacji Dockera kontener się nie uruchamia, zobacz RFC 7231.",
    ],
)
def test_their_look_alikes_stay_readable(text):
    assert as_detected(text) == text
