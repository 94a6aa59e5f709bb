"""The rule tier outside English. Examples have «» around what must be masked; the rest must stay readable."""

import pytest

from pii.core.detect.personal.everyday import is_everyday
from pii.core.detect.vocabulary import word_list
from tests.core.detect.examples import as_detected


@pytest.mark.parametrize(
    "example",
    [
        "Olá, meu nome é «Thiago Albuquerque».",
        "Lütfen gönderin. Adresim «Bağdat Caddesi No: 118».",
        "Adres korespondencyjny: «Długa 14/3, 80-827 Gdańsk»; REGON «123456785».",
        "Proszę wysłać list, «Obywatelska 12, 94-104 Łódź».",
        "Mr «Hoy» met Mrs «Tam».",
    ],
)
def test_a_span_holds_the_value_and_no_everyday_word(example):
    assert as_detected(example) == example


@pytest.mark.parametrize(
    "example",
    [
        "Wczoraj holowano pojazd «ZS 9021F», który stał przy wjeździe.",
        "Podróżny okazał się właścicielem dokumentu «EK1029384».",
        "Świadek zeznał, że widział «Dziubę» około północy.",
        "prosze zapisz «kaske nowicka» na jutro",
        "moje dane sa takie, prosze: «lesna 5 05-120 legionowo»",
        "Zaproszenie proszę wysłać na «Sadową 8 w Grójcu».",
        "Zawodnik «Oskar Drozd» («17.08.2004») został zgłoszony.",
        "urodzony «5 XI 1982»",
    ],
)
def test_polish_values_need_no_label(example):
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


def test_no_known_surname_is_an_everyday_word():
    assert [name for name in word_list("surnames") if is_everyday(name)] == []


@pytest.mark.parametrize(
    "example",
    [
        "«Dmoch» twierdzi, że zapłacił w terminie.",
        "czy «ryszarda» nie będzie jutro w biurze, proszę dać znać",
        "Paczka czeka już pod adresem: «Goleniów, ul. Brzozowa 12».",
        "«Ines Varga», «504 983 798»",
        "«Ines Varga» 85/100",
        "On se retrouve «rue Sauvage».",
    ],
)
def test_a_value_is_told_by_its_place_in_the_sentence(example):
    assert as_detected(example) == example
