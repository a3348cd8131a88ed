import hashlib
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from castlist import ModelError
from castlist.runtime import catalog, downloads
from castlist.runtime.store import Store
from helpers import EXAMPLE, run


@pytest.fixture(scope="module")
def filled():
    assert run("models", "fetch", "--device", "cpu").returncode == 0
    return Store().folder


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub on loopback that answers every path with the same few bytes."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("ETag", '"abc"')
            self.send_header("X-Repo-Commit", catalog.DINO.revision)
            self.send_header("Content-Length", "7")
            self.end_headers()

        def do_GET(self):
            requests.append(self.path)
            self.do_HEAD()
            self.wfile.write(b"weights")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        real, address = downloads.hf_hub_download, f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(
            downloads,
            "hf_hub_download",
            lambda *a, **k: real(*a, **k, endpoint=address, token=False),
        )
        yield requests
        server.shutdown()


def test_a_download_with_the_wrong_hash_is_refused(hub):
    with pytest.raises(ModelError, match="SHA-256"):
        downloads.fetch(catalog.DINO)


def test_a_file_is_downloaded_once_and_again_if_damaged(hub):
    file = replace(catalog.DINO, sha256=hashlib.sha256(b"weights").hexdigest())
    path = downloads.fetch(file)
    assert (downloads.fetch(file), len(hub)) == (path, 1)
    path.write_bytes(b"damaged")
    assert (downloads.fetch(file).read_bytes(), len(hub)) == (b"weights", 2)


def test_fetched_models_work_with_no_network_and_no_hub_cache(filled, tmp_path):
    result = run("analyze", EXAMPLE, "--device", "cpu", HF_HUB_OFFLINE="1", HF_HOME=str(tmp_path))
    assert (result.returncode, result.stderr) == (0, "")


def test_no_network_on_first_use(tmp_path):
    empty = {"CASTLIST_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    assert run("models", **empty).stdout.count("absent") >= len(catalog.MODELS)
    result = run("analyze", EXAMPLE, **empty)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "castlist models fetch" in result.stderr


def test_damage_is_found_and_mended(filled, tmp_path):
    store = Store(folder=shutil.copytree(filled, tmp_path / "cache"))
    with store.path(catalog.PATCHES).open("r+b") as file:
        file.seek(5_000_000)
        file.write(b"damage")
    here = {"CASTLIST_CACHE": str(store.folder)}
    result = run("models", "verify", "--device", "cpu", **here)
    assert (result.returncode, "patches.onnx is damaged" in result.stderr) == (2, True)
    store.ready(catalog.PATCHES)
    assert run("models", "verify", "--device", "cpu", **here).returncode == 0


def test_a_cache_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelError, match="CASTLIST_CACHE"):
        Store(folder=tmp_path / "file/cache").ready(catalog.PATCHES)
