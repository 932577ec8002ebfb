"""What a page plans for idle time is just what the next click needs."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from eigencore import DataError
from eigencore.figures.live import projection, rebuilt
from eigencore.recognition import Recognizer
from pages.ui.state.idle import idle
from pages.ui.state.store import small_results
from pages.ui.widgets import gallery
from tests.test_pages import drop, npy, visit


@pytest.mark.parametrize(
    ("name", "click", "slow"),
    [
        ("Compare", {"face": "24"}, (projection, "prepare")),
        ("Face space", {"show": "faces"}, (gallery, "thumbnail")),
        ("Face lab", {"lab": "repair"}, (rebuilt, "scene")),
        ("Face lab", {"lab": "repair", "damage": "mouth"}, (rebuilt, "scene")),
        ("Your photo", {"photo": "cat"}, (rebuilt, "scene")),
        ("Recognition", {"whiten": "True"}, (Recognizer, "search")),
        ("Recognition", {"distance": "cosine"}, (Recognizer, "recognize")),
    ],
)
def test_a_click_finds_its_slow_part_done(name, click, slow, monkeypatch):
    chosen = {"face": "23", "m": "31"}
    small_results.items.clear()
    app = visit(name, **chosen)
    with ThreadPoolExecutor(1) as worker:  # a thread that cannot read the visitor's choices
        list(worker.map(lambda task: task(), idle._tasks))
    monkeypatch.delattr(*slow)
    assert not visit(name, app, **chosen | click).error


@pytest.mark.parametrize("count", [3, 9])
def test_the_work_ahead_copes_with_a_tiny_dataset_at_the_end_of_every_control(count, small):
    labels = "\n".join("ab"[i % 2] for i in range(count)).encode()
    app = drop(visit("Data"), faces_npy=npy(small.images[:count]), labels_txt=labels)
    for name in ("Compare", "Face lab", "Recognition"):
        assert not visit(name, app, face="399", m="200", skip="20").error
        for task in idle._tasks:
            with suppress(DataError):
                task()
