import httpx
import pytest

from pii.cli.client import ServiceClient
from pii.core.store.routes import ANY_CLIENT, ensure_routes
from pii.installer.verify.provider import Provider


@pytest.fixture
def provider():
    with Provider() as started:
        yield started


@pytest.fixture
def service(configure):
    configure()
    client = ServiceClient()
    client.start()
    yield client
    client.stop()


@pytest.fixture
def gateway(service, provider):
    """A client of the gateway, in front of the scripted provider."""
    url = ensure_routes(ANY_CLIENT, provider.url).url(ANY_CLIENT, provider.url)
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        yield client
