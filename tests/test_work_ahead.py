"""What a page plans for idle time is just what the next click needs."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from eigencore.figures.live import projection, rebuilt
from eigencore.recognition import Recognizer
from pages.ui.state.idle import idle
from pages.ui.state.store import small_results
from tests.test_pages import visit


@pytest.mark.parametrize(
    ("name", "click", "slow"),
    [
        ("Compare", {"face": "1"}, (projection, "prepare")),
        ("Face lab", {"lab": "repair"}, (rebuilt, "scene")),
        ("Face lab", {"lab": "repair", "damage": "mouth"}, (rebuilt, "scene")),
        ("Your photo", {"photo": "cat"}, (rebuilt, "scene")),
        ("Recognition", {"whiten": "True"}, (Recognizer, "search")),
        ("Recognition", {"distance": "cosine"}, (Recognizer, "recognize")),
    ],
)
def test_a_click_finds_its_slow_part_done(name, click, slow, monkeypatch):
    app = visit(name)
    small_results.items.clear()
    with ThreadPoolExecutor(1) as worker:  # a thread that cannot read the visitor's choices
        list(worker.map(lambda task: task(), idle._tasks))
    monkeypatch.delattr(*slow)
    assert not visit(name, app, **click).error
