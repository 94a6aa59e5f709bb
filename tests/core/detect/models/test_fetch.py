import hashlib
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import save

from pii.core.detect.models import download, fetch
from pii.core.detect.models.catalog import BUILT_FILES, NAMES, WEIGHTS, Source
from pii.core.errors import PiiError

ARCHITECTURE = """
INPUTS = (("rows", 1, ["rows", 64]),)

def logits(graph, weights):
    return graph.linear("rows", *weights.dense("only"))
"""
FILES = {
    "model.safetensors": save({"only.weight": np.eye(64, dtype="f4"), "only.bias": np.ones(64, "f4")}),
    "tokenizer.json": b"{}",
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, name = self.server.state, self.path.rpartition("/")[2]
        start = int(self.headers["Range"][6:-1]) if hub.honours_range else 0
        hub.requests.append((name, start))
        body = hub.files[name][start:]
        self.send_response(hub.status or (206 if hub.honours_range else 200))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: max(min(hub.per_answer, hub.stop_at - start), 0)])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A loopback hub that serves one tiny model, which stands for the catalog."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.state = SimpleNamespace(
        files=dict(FILES), requests=[], honours_range=True, status=None, per_answer=10**9, stop_at=10**9
    )
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    checkpoint, tokenizer = (Source(name, len(b), hashlib.sha256(b).hexdigest()) for name, b in FILES.items())
    tiny = replace(NAMES, checkpoint=checkpoint, tokenizer=tokenizer, graph_module="tiny", built_bytes=10**5)
    (tmp_path / "tiny.py").write_text(ARCHITECTURE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(fetch, "MODELS", (tiny,))
    monkeypatch.setattr(download, "RETRY_SECONDS", (0,))
    yield server.state
    server.shutdown()
    server.server_close()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "models"


def ensure(folder):
    shares = []
    fetch.ensure(folder, shares.append)
    return shares


def test_fetch_builds_reports_progress_and_keeps_only_what_is_needed(hub, folder):
    assert not fetch.is_ready(folder)
    shares = ensure(folder)
    assert shares == sorted(shares) and 0 < shares[0] < shares[-1] == 1
    assert fetch.is_ready(folder)
    kept = {path.name for path in folder.rglob("*") if path.is_file() and path.stat().st_size}
    assert kept == {*BUILT_FILES, "manifest.json"}


def test_a_filled_folder_needs_no_network_and_no_write(hub, folder, monkeypatch):
    ensure(folder)
    shutil.rmtree(folder / ".downloads")
    hub.requests.clear()
    monkeypatch.setattr("os.access", lambda *_: False)
    assert ensure(folder) == [1]
    assert not hub.requests and not (folder / ".downloads").exists()


def test_a_download_cut_short_names_the_fix_and_resumes(hub, folder):
    hub.stop_at = 5000
    with pytest.raises(PiiError, match="pii model fetch"):
        ensure(folder)
    assert not fetch.is_ready(folder)
    hub.stop_at, hub.requests = 10**9, []
    ensure(folder)
    assert hub.requests == [("model.safetensors", 5000)]
    fetch.check(folder)


def test_a_connection_that_keeps_dropping_still_finishes(hub, folder):
    hub.per_answer = 4000
    ensure(folder)
    fetch.check(folder)


def test_a_mirror_that_ignores_ranges_starts_the_file_again(hub, folder):
    hub.stop_at = 5000
    with pytest.raises(PiiError):
        ensure(folder)
    hub.stop_at, hub.honours_range = 10**9, False
    ensure(folder)
    fetch.check(folder)


def test_an_altered_download_is_never_built(hub, folder):
    hub.files["model.safetensors"] = FILES["model.safetensors"][:-1] + b"\x7f"
    with pytest.raises(PiiError, match="hash"):
        ensure(folder)
    assert not list(folder.rglob("*.safetensors")) and not fetch.is_ready(folder)


def test_a_damaged_partial_download_is_fetched_afresh(hub, folder):
    partial = folder / ".downloads" / NAMES.name / "model.safetensors"
    partial.parent.mkdir(parents=True)
    partial.write_bytes(b"x" * 100)
    ensure(folder)
    fetch.check(folder)


def test_a_refusal_by_the_hub_is_reported_at_once(hub, folder):
    hub.status = 403
    with pytest.raises(PiiError, match="HTTP 403"):
        ensure(folder)
    assert len(hub.requests) == 1


@pytest.mark.parametrize("name", [WEIGHTS, "manifest.json"])
def test_a_corrupt_file_is_named_and_mended(hub, folder, name):
    ensure(folder)
    with open(folder / NAMES.name / name, "r+b") as file:
        file.write(b"\xff\xfe")
    with pytest.raises(PiiError, match="damaged.*pii model fetch"):
        fetch.check(folder)
    ensure(folder)
    fetch.check(folder)


def test_callers_that_arrive_together_download_once(hub, folder):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(ensure, [folder] * 4))
    assert sorted(name for name, _ in hub.requests) == sorted(FILES)


def test_a_full_disk_is_refused_before_any_download(hub, folder, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(PiiError, match="Free some space"):
        ensure(folder)
    assert not hub.requests


def test_a_model_folder_that_is_a_file_is_refused(hub, folder):
    folder.write_text("")
    with pytest.raises(PiiError, match="PII_MODEL_DIR"):
        ensure(folder)
