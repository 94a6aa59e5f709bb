"""A company's network on loopback: an authority, a provider's HTTPS address, and proxies."""

import base64
import ipaddress
import select
import socket
import ssl
import threading
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

# Only the proxies below know this name, so a request that arrives has come through one.
PROVIDER_NAME = "llm.corp.test"
PEM = serialization.Encoding.PEM


class Authority:
    """Like some company roots, it breaks the strict rules that Python 3.13 checks by default."""

    def __init__(self, folder, name="company"):
        self._folder, self._name, self._key = folder, name, ec.generate_private_key(ec.SECP256R1())
        self.file = self._write(name, self._key, x509.BasicConstraints(ca=True, path_length=None))

    def issue(self, name, passphrase=None, days=1):
        """The files of a certificate and its key, good for a client and for these servers."""
        key = ec.generate_private_key(ec.SECP256R1())
        names = [*map(x509.DNSName, (name, "localhost")), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]
        locked = passphrase and serialization.BestAvailableEncryption(passphrase.encode())
        key_file = self._folder / f"{name}.key"
        key_file.write_bytes(
            key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, locked or serialization.NoEncryption())
        )
        return self._write(name, key, x509.SubjectAlternativeName(names), days), str(key_file)

    def server_context(self, name=PROVIDER_NAME, wants_client=False, days=1):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*self.issue(name, days=days))
        if wants_client:
            context.verify_mode = ssl.CERT_REQUIRED
            context.load_verify_locations(self.file)
        return context

    def _write(self, name, key, extension, days=1):
        subject, issuer = (x509.Name.from_rfc4514_string(f"CN={each}") for each in (name, self._name))
        start, end = (datetime.now(UTC) + timedelta(days=each) for each in (-2, days))
        builder = x509.CertificateBuilder(
            issuer, subject, key.public_key(), x509.random_serial_number(), start, end
        )
        signed = builder.add_extension(extension, critical=False).sign(self._key, hashes.SHA256())
        (self._folder / f"{name}.pem").write_bytes(signed.public_bytes(PEM))
        return str(self._folder / f"{name}.pem")


class Front(ThreadingTCPServer):
    """Passes each connection on to the server `behind` it. With `tls`, it is that server's HTTPS address."""

    daemon_threads = True

    def __init__(self, behind, tls=None):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.behind, self.tls, self.port = behind, tls, self.server_address[1]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def finish_request(self, request, address):
        with suppress(OSError):
            if self.tls:
                request = self.tls.wrap_socket(request, server_side=True)
            with request:
                super().finish_request(request, address)

    def opening(self, connection):
        """What goes on to the server first, or None to end the connection."""
        return b""


class Proxy(Front):
    """Speaks HTTP and SOCKS5. It leads to the provider alone, and refuses every other address."""

    def __init__(self, behind, tls=None, login=None, status=200):
        super().__init__(behind, tls)
        self.login, self.status = login, status
        self.address = f"127.0.0.1:{self.port}"
        self.asked = []
        """Each name and port that a client wanted."""

    @property
    def was_used(self):
        return any(name == PROVIDER_NAME for name, _ in self.asked)

    def opening(self, connection):
        first = connection.rfile.read(1)
        return self._socks(connection) if first == b"\5" else first and self._http(connection, first)

    def _leads_to(self, name, port):
        self.asked.append((name, port))
        return name == PROVIDER_NAME or port == self.behind.server_address[1]

    def _http(self, connection, first):
        line = first + connection.rfile.readline()
        head = b"".join(iter(lambda: connection.rfile.readline().removeprefix(b"\r\n"), b""))
        method, target, _ = line.decode("latin-1").split()
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        status = self.status if self._leads_to(url.hostname, url.port) else 403
        if self.login and base64.b64encode(self.login.encode()) not in head:
            status = 407
        if method != "CONNECT" and status == 200:
            return line.replace(f"http://{url.netloc}".encode(), b"") + head + b"\r\n"
        more = b"" if status == 200 else b"content-length: 0\r\nconnection: close\r\n"
        connection.wfile.write(b"HTTP/1.1 %d Answer\r\n%b\r\n" % (status, more))
        return b"" if status == 200 else None

    def _socks(self, connection):
        read, write = connection.rfile.read, connection.wfile.write

        def counted():
            return read(read(1)[0])

        counted()
        write(b"\5\2" if self.login else b"\5\0")
        if self.login:
            is_right = read(1) and b":".join([counted(), counted()]).decode() == self.login
            write(b"\1\0" if is_right else b"\1\1")
            if not is_right:
                return None
        kind = read(4)[3]
        name = counted().decode() if kind == 3 else str(ipaddress.ip_address(read(4 if kind == 1 else 16)))
        leads = self._leads_to(name, int.from_bytes(read(2)))
        write(b"\5%b\0\1\0\0\0\0\0\0" % (b"\0" if leads else b"\2"))
        return b"" if leads else None


class _Connection(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        opening = self.server.opening(self)
        if opening is None:
            return _drain(self.request)
        with socket.create_connection(self.server.behind.server_address) as behind:
            behind.sendall(opening)
            other = {self.request: behind, behind: self.request}
            while True:
                is_buffered = self.server.tls and self.request.pending()
                source = self.request if is_buffered else select.select(other, (), ())[0][0]
                if not (data := source.recv(1 << 16)):
                    return
                other[source].sendall(data)


def _drain(connection):
    """Closing with unread bytes would reset the connection, and the client could miss the answer."""
    with suppress(OSError):
        connection.settimeout(1)
        while connection.recv(1 << 16):
            pass


class Company:
    """Makes the servers that one test needs, in front of the scripted provider."""

    def __init__(self, folder, provider, stack):
        self.authority, self.provider, self._start = Authority(folder), provider, stack.enter_context

    def front(self, **how):
        return self._start(Front(self.provider, self.authority.server_context(**how)))

    def proxy(self, behind=None, is_https=False, **how):
        tls = self.authority.server_context("proxy") if is_https else None
        return self._start(Proxy(behind or self.front(), tls, **how))


@pytest.fixture
def company(tmp_path, provider):
    with ExitStack() as stack:
        yield Company(tmp_path, provider, stack)
