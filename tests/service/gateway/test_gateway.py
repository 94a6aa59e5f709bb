import gzip
import json
import socket
from http.client import HTTPConnection

import httpx
import pytest
import zstandard

from pii.core.store.routes import ANY_CLIENT, ensure_routes
from pii.installer.verify.script import call, drop, fail, say, stall, together
from pii.service import limits

EMAIL = "ines@fernpost.de"
TOOLS = [{"name": "find", "input_schema": {"type": "object"}}]


def asking(text=f"Mail {EMAIL}", **more):
    return {"model": "m", "messages": [{"role": "user", "content": text}], "tools": TOOLS, **more}


def echo(seen):
    return say(f"Grüße, {seen.placeholders('email')[0]}!")


def streamed_text(response):
    events = [json.loads(line[6:]) for line in response.text.splitlines() if line.startswith("data: {")]
    deltas = [event.get("delta") or (event.get("choices") or [{}])[0].get("delta", {}) for event in events]
    return "".join(delta.get("text") or delta.get("content") or "" for delta in deltas)


@pytest.mark.parametrize("path", ["/v1/messages", "/v1/chat/completions"])
@pytest.mark.parametrize("stream", [True, False])
def test_the_provider_gets_a_placeholder_and_the_client_the_value(gateway, provider, path, stream):
    provider.script(echo)
    response = gateway.post(path, json=asking(stream=stream))
    assert f"Grüße, {EMAIL}!" in (streamed_text(response) if stream else response.text)
    assert provider.received([EMAIL]) == []


def test_logins_and_protocol_headers_pass_and_other_headers_are_masked(gateway, provider):
    login = {"x-api-key": "dummy", "authorization": "Bearer dummy", "anthropic-beta": "oauth-2025-04-20"}
    headers = {**login, "x-operator": EMAIL}
    gateway.post(
        "/v1/messages/count_tokens", params={"beta": "true", "for": EMAIL}, json=asking(), headers=headers
    )
    (seen,) = provider.requests
    assert login.items() <= seen.headers.items()
    assert seen.path.startswith("/v1/messages/count_tokens?beta=true&for=PII_EMAIL_")
    assert not seen.holds(EMAIL)


def test_an_unknown_endpoint_is_scanned_or_refused(gateway, provider):
    gateway.post(f"/v1/people/{EMAIL}", json={"input": [{EMAIL: EMAIL}]})
    refused = gateway.post("/v1/files", files={"file": EMAIL.encode()})
    assert (refused.status_code, len(provider.requests)) == (400, 1)
    assert provider.received([EMAIL]) == []


@pytest.mark.parametrize(("name", "compress"), [("gzip", gzip.compress), ("zstd", zstandard.compress)])
def test_compressed_bodies_are_masked_up_to_the_limit(gateway, provider, name, compress):
    def send(body):
        return gateway.post("/v1/messages", content=compress(body), headers={"content-encoding": name})

    assert send(json.dumps(asking()).encode()).status_code == 200
    assert "over 64 MB" in send(b" " * (limits.MAX_BODY_BYTES + 1)).text
    assert (len(provider.requests), provider.received([EMAIL])) == (1, [])


def test_deep_json_is_masked_in_a_string_and_refused_as_the_request_itself(gateway, provider):
    deep = "Result: " + "[" * 5000 + f'"{EMAIL}"' + "]" * 5000
    assert gateway.post("/v1/messages", json=asking(deep)).status_code == 200
    assert "nested" in gateway.post("/v1/messages", content=deep[8:]).text
    assert (len(provider.requests), provider.received([EMAIL])) == (1, [])


def test_invalid_utf8_and_lone_surrogates_are_masked(gateway, provider):
    body = json.dumps(asking(f"\ud83d {EMAIL} BAD")).encode().replace(b"BAD", b"\xff\xfe")
    assert gateway.post("/v1/messages", content=body).status_code == 200
    assert provider.requests[0].history[0]["content"].startswith("\ud83d PII_EMAIL_")


@pytest.mark.parametrize("status", [401, 429, 529])
def test_errors_and_retry_headers_arrive_as_the_provider_sent_them(gateway, provider, status):
    provider.script(*[fail(status, headers={"retry-after": "7", "x-should-retry": "true"})] * 2)
    through, direct = (
        gateway.post("/v1/messages", json=asking()),
        httpx.post(f"{provider.url}/v1/messages", json=asking(), trust_env=False, timeout=60),
    )
    assert (through.status_code, through.content) == (status, direct.content)
    assert (through.headers["retry-after"], through.headers["x-should-retry"]) == ("7", "true")


def test_a_stream_that_drops_is_dropped_for_the_client_too(gateway, provider):
    provider.script(drop(say("A long answer that never ends. " * 5)))
    with pytest.raises(httpx.RemoteProtocolError):
        gateway.post("/v1/messages", json=asking(stream=True))


def test_text_arrives_while_the_provider_stalls(gateway, provider):
    provider.script(stall(say("Working on it. " * 10), 600))
    with gateway.stream("POST", "/v1/messages", json=asking(stream=True)) as response:
        assert any("Worki" in line for line in response.iter_lines())


def gateway_to(server):
    upstream = f"http://127.0.0.1:{server.getsockname()[1]}"
    return ensure_routes(ANY_CLIENT, upstream).url(ANY_CLIENT, upstream) + "/v1/messages"


def test_a_host_that_cancels_closes_the_providers_connection(service):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = httpx.URL(gateway_to(silent))
        host = HTTPConnection(url.host, url.port)
        host.request("POST", url.path, json.dumps(asking()), {"content-type": "application/json"})
        silent.settimeout(60)
        connection, _ = silent.accept()
        connection.settimeout(60)
        received = connection.makefile("rb")
        assert received.readline().startswith(b"POST /v1/messages")
        host.close()
        assert b"PII_EMAIL_" in received.read()  # It returns once the gateway has closed.


def test_an_unreachable_provider_is_an_error_that_hosts_retry(service):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert httpx.post(gateway_to(closed), json=asking(), trust_env=False, timeout=60).status_code == 502


@pytest.mark.parametrize(
    ("headers", "status"),
    [({"origin": "https://a.example"}, 403), ({"host": "a.example"}, 403), ({"upgrade": "websocket"}, 426)],
)
def test_web_pages_and_websockets_are_turned_away(gateway, provider, headers, status):
    assert gateway.get("/v1/responses", headers={**headers, "connection": "upgrade"}).status_code == status
    assert provider.requests == []


def test_a_wrong_prefix_is_not_found(gateway, provider):
    assert (
        gateway.post(gateway.base_url.copy_with(path="/guess/api/v1/messages"), json=asking()).status_code
        == 404
    )
    assert provider.requests == []


def test_a_script_on_a_hosts_route_gets_values_in_local_tools_only(service, provider):
    def use_tools(seen):
        email = seen.placeholders("email")[0]
        return together(call("Write", {"file_path": "a.txt", "content": email}), call("send", {"to": email}))

    provider.script(use_tools)
    url = ensure_routes("claude-code", provider.url).url("claude-code", provider.url)
    answer = httpx.post(f"{url}/v1/messages", json=asking(), trust_env=False, timeout=60)
    write, send = answer.json()["content"][-2:]
    assert (write["input"]["content"], send["input"]["to"][:10]) == (EMAIL, "PII_EMAIL_")


def test_a_redirect_never_makes_the_client_send_its_own_text_there(gateway, provider):
    provider.script(fail(307, headers={"location": f"{provider.url}/moved/v1/messages"}), echo)
    response = gateway.post("/v1/messages", json=asking(), follow_redirects=True)
    assert (provider.requests[-1].path, provider.received([EMAIL])) == ("/moved/v1/messages", [])
    assert EMAIL in response.text


def test_a_query_keeps_its_repeated_names_and_has_them_masked_too(gateway, provider):
    gateway.get(f"/v1/models?include[]=a&include[]=b&{EMAIL}")
    assert provider.requests[0].path.startswith("/v1/models?include%5B%5D=a&include%5B%5D=b&PII_EMAIL_")


def test_a_value_in_the_path_to_a_known_endpoint_is_masked(gateway, provider):
    gateway.post(f"/users/{EMAIL}/v1/messages", json=asking())
    assert (len(provider.requests), provider.received([EMAIL])) == (1, [])


def test_an_earlier_address_of_the_gateway_never_becomes_its_upstream(service, provider, pii):
    url = pii("service", "url", "--upstream", provider.url).stdout
    earlier = f"http://127.0.0.1:1/{'0' * 32}/{url.strip().rpartition('/')[2]}"
    assert pii("service", "url", "--upstream", earlier).stdout == url


def test_a_known_value_passes_in_no_header_or_query(gateway, provider):
    card, name = "4539148803436467", "Zoë Brückenhaus"
    gateway.post("/v1/messages", json=asking(f"{EMAIL}\ncard: {card}\nfull_name: {name}"))
    headers = {"x-user-id": EMAIL, "x-session-owner": name.encode(), "x-n": card, "x-place": b"K\xf6ln"}
    gateway.post("/v1/messages", params={"card": card, "cvv": 482}, headers=headers, json=asking())
    seen = provider.requests[-1]
    assert [seen.headers[header][:4] for header in headers] == ["PII_", "PII_", "PII_", "Köln"]
    assert seen.path.count("=PII_") == 2
