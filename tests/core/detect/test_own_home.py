import pytest

from pii.core.detect.document import Document
from pii.core.detect.own_home import pii_detect
from pii.core.system.paths import HOME_VARIABLE


@pytest.mark.parametrize(
    ("folder", "text", "found"),
    [
        ("/export/home/ines.varga", "cd /export/home/ines.varga/shop", ["ines.varga"]),
        ("/export/home/ines.varga", "projects/-export-home-ines-varga-shop", ["ines-varga"]),
        ("D:\\Users\\Ines M Varga", '{"cwd": "d:\\\\users\\\\ines m varga\\\\shop"}', ["ines m varga"]),
        ("D:\\Users\\Ines M Varga", "projects\\D--Users-Ines-M-Varga-shop", ["Ines-M-Varga"]),
        ("\\\\files01\\homes\\ines", "cd //files01/HOMES/Ines/shop", ["Ines"]),
        ("/home/ines", "/home/inessa", []),
        ("/home/runner", "/home/runner/work", []),
        ("/var/lib/builds", "/var/lib/builds/7", []),
    ],
)
def test_the_users_name_is_found_in_their_own_home_path(monkeypatch, folder, text, found):
    monkeypatch.setenv(HOME_VARIABLE, folder)
    (spans,) = pii_detect([document := Document(text)])
    assert [document.text[span.start : span.end] for span in spans] == found
