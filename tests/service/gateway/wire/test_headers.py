import base64
import secrets
import uuid

import pytest

from pii.service.gateway.wire.formats import Outgoing, mask_request


def sent(session, headers):
    return mask_request(session, None, Outgoing(None, headers)).headers


def jwt():
    parts = (b'{"alg":"RS256"}', b'{"email":"ines@fernpost.de"}', secrets.token_bytes(64))
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


def test_the_logins_of_company_gateways_pass_even_once_the_agent_has_read_them(session):
    by_name = ("Ocp-Apim-Subscription-Key", "x-ibm-client-id", "client_id", "x-amzn-oidc-data", "?0 sig")
    logins = {name: secrets.token_urlsafe(24) for name in by_name}
    logins |= {"x-corp-pass": f"Bearer {secrets.token_urlsafe(24)}", "x-corp-sso": jwt()}
    assert "PII_SECRET" in session.mask_text("\n".join(f"password={value}" for value in logins.values()))
    assert sent(session, logins) == logins


@pytest.mark.parametrize("name", ["x-user-id", "x-session-note", "x-trace-context", "x-n"])
@pytest.mark.parametrize(
    "value", ["ines@fernpost.de", "4539148803436467", "db password=Vq7mottle2", "Bearer ines@fernpost.de"]
)
def test_no_name_and_no_run_of_digits_exempts_a_new_value(session, name, value):
    assert "PII_" in sent(session, {name: value})[name]


@pytest.mark.parametrize("name", ["x-session-id", "x-note"])
def test_a_vendors_key_is_not_taken_for_an_id(session, name):
    ids = (f"ses_{secrets.token_hex(16)}", secrets.token_hex(16), str(uuid.uuid4()))
    assert [sent(session, {name: value})[name] for value in ids] == list(ids)
    assert sent(session, {name: f"shpat_{secrets.token_hex(16)}"})[name].startswith("PII_SECRET")
