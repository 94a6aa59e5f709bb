"""What the command line asks of the service."""

import pytest

from pii.cli.filters import through_service
from pii.core.errors import PiiError

EMAIL = "ines@fernpost.de"


def mask(text):
    return through_service("mask", text.encode()).decode()


def test_restore_gives_what_it_can_and_fails_while_placeholders_are_left(service, pii):
    mine, other = mask(f"{EMAIL} tomas@fernpost.de").split()
    assert pii("restore", stdin=f"{mine} {other}").returncode == 0
    assert service.ask("text/forget", names=["tomas@fernpost.de"])["count"] == 1
    done = pii("restore", stdin=f"{mine} {other}")
    assert (done.returncode, done.stdout, other in done.stderr) == (1, f"{EMAIL} {other}", True)


def test_forgetting_takes_categories_and_placeholders_and_ends_the_spread_outside_conversations(service):
    secret = mask(f"{EMAIL} pass=Vq7mottle2").partition("=")[2]
    assert service.ask("text/vault-counts") == {"email": 1, "secret": 1}
    assert service.ask("text/forget", names=["email", secret])["count"] == 2
    assert (service.ask("text/vault-counts"), mask("try Vq7mottle2")) == ({}, "try Vq7mottle2")


def test_detecting_stores_nothing(service):
    ((span,),) = service.detect([f"to {EMAIL}"])
    assert (span[:3], service.ask("text/vault-counts")) == ((3, 3 + len(EMAIL), "email"), {})


def test_the_report_counts_what_was_masked(service):
    mask(f"{EMAIL} {EMAIL}")
    assert [row[1:] for row in service.ask("review/totals", days=1)] == [["cli", "email", "mask", 2]]
    assert service.ask("review/verify") == 1


def test_an_unknown_request_is_refused_by_name(service):
    with pytest.raises(PiiError, match="Did you mean `detect`"):
        service.ask("text/detekt")
