"""The routes and guards that the app adds to the web server."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from pages.ui.server import _unpack
from pages.ui.state import uploads
from pages.ui.state.datasets import Sent
from tests.browser import serve


def answers_to(url, host):
    """Whether the page and its WebSocket answer a request that names this host."""
    page = requests.get(url, headers={"Host": host}).ok
    port = int(url.rpartition(":")[2])
    try:
        with connect(f"ws://{host}/_stcore/stream", address=("localhost", port), proxy=None):
            return page, True
    except InvalidStatus:
        return page, False


def unpacked(body, chunk_size, most_bytes=1000):
    async def chunks():
        for start in range(0, len(body), chunk_size):
            yield body[start : start + chunk_size]

    return asyncio.run(_unpack(chunks(), most_bytes))


def test_only_localhost_is_answered_by_default(url):
    for host in ("localhost:8501", "127.0.0.1", "[::1]:80"):
        assert answers_to(url, host) == (True, True)
    assert answers_to(url, "rebound.example") == (False, False)


def test_layers_that_nobody_was_offered_are_not_found(url):
    assert requests.get(f"{url}/api/layers/{'0' * 32}").status_code == 404


def test_sharing_answers_to_addresses_and_to_a_named_proxy():
    arguments = "--share", "--server.address=localhost", "--server.allowedHosts=pca.example"
    with serve(*arguments) as server:
        for host in ("192.168.1.20:8501", "laptop.local", "pca.example", "localhost"):
            assert answers_to(server.url, host) == (True, True)
        assert answers_to(server.url, "10.0.0.1.rebound.example") == (False, False)


def test_the_key_is_given_once_and_hidden_from_scripts(url):
    with requests.Session() as browser:
        assert "HttpOnly" in browser.get(url).headers["set-cookie"]
        assert "eigencore" not in browser.get(url).headers.get("set-cookie", "")
        assert browser.put(f"{url}/api/upload/dataset", b'[["a.npy",9]]\n123').status_code == 400
    assert requests.put(f"{url}/api/upload/dataset", b'[["a.npy",1]]\n1').status_code == 403
    embedded = requests.get(url, headers={"Sec-Fetch-Dest": "image"})
    assert "eigencore_visitor" not in embedded.cookies


@pytest.mark.parametrize("chunk_size", [1, 7, 64, 10_000])
def test_files_come_out_as_they_went_in_however_the_request_is_cut(chunk_size):
    chance = np.random.default_rng(chunk_size)
    files = [(f"é/{size}\n.png", chance.bytes(size)) for size in (5, 0, 300, 1, 64, 0)]
    listed = json.dumps([[name, len(content)] for name, content in files]).encode()
    body = listed + b"\n" + b"".join(content for _, content in files)
    assert [(file.name, file.content) for file in unpacked(body, chunk_size)] == files
    with pytest.raises(StopAsyncIteration):
        unpacked(body[:-1], chunk_size)
    with pytest.raises(ValueError):
        unpacked(body, chunk_size, most_bytes=369)


def test_a_photo_waits_its_turn_behind_those_being_read(monkeypatch):
    done = Event()
    with ThreadPoolExecutor(1) as reader:
        monkeypatch.setattr(uploads, "_photo_readers", reader)
        monkeypatch.setattr(uploads.Photo, "of", lambda _: done.wait(60))
        first = uploads.photo_turn()
        uploads.start("someone", "photo", [Sent("me.jpg", b"")])
        second = uploads.photo_turn()
        first.result(60)
        assert not second.done()
        done.set()
        second.result(60)
