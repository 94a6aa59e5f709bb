import threading

import httpx
import pytest

from pii.cli.client import ServiceClient
from pii.core.store.routes import ANY_CLIENT, ensure_routes
from pii.core.system import paths
from pii.core.system.control import ControlSocket
from pii.core.system.files import locked
from pii.installer.verify.provider import Provider
from pii.service.port import GatewayPort
from pii.service.server import Server
from tests.company import company  # noqa: F401


@pytest.fixture
def provider():
    with Provider() as started:
        yield started


@pytest.fixture
def service(configure):
    """The service, in a thread of this process."""
    configure()
    client, listening = ServiceClient(), threading.Event()

    def serve():
        with locked(paths.service_lock()):
            server = Server(ControlSocket(), GatewayPort())
            listening.set()
            server.serve()

    threading.Thread(target=serve, daemon=True).start()
    assert listening.wait(30)
    yield client
    client.stop()


@pytest.fixture
def gateway(service, provider):
    """A client of the gateway, in front of the scripted provider."""
    url = ensure_routes(ANY_CLIENT, provider.url).url(ANY_CLIENT, provider.url)
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        yield client
