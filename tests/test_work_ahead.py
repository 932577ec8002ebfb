"""What a page plans for idle time is just what the next click needs."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event, Lock

import pytest

from eigencore import Appearance, DataError, lab, routes
from eigencore.figures.live import projection, rebuilt
from eigencore.lesson import bases, scenes
from eigencore.recognition import Recognizer
from eigencore.routes import Formulas
from pages.ui import ahead
from pages.ui.state.idle import idle
from pages.ui.state.jobs import Job
from pages.ui.state.store import models, small_results
from pages.ui.widgets import gallery, m_control
from tests.test_pages import drop, npy, visit, words


@pytest.mark.parametrize(
    ("name", "click", "slow"),
    [
        ("Learn", {"step": "bases"}, (scenes, "three_bases")),
        ("Learn", {"step": "bases"}, (bases, "contest")),
        ("Learn", {"step": "parts"}, (scenes, "patterns")),
        ("Learn", {"step": "shift"}, (scenes, "shift")),
        ("Compare", {"face": "24"}, (projection, "scene")),
        ("Compare", {"face": "24"}, (m_control, "image_tiles")),
        ("Face space", {"show": "faces"}, (gallery, "thumbnail")),
        ("Face lab", {"lab": "invent"}, (lab, "invent")),
        ("Face lab", {"lab": "morph"}, (Appearance, "split")),
        ("Face lab", {"lab": "caricature"}, (lab, "caricature_parts")),
        ("Face lab", {"lab": "repair"}, (rebuilt, "scene")),
        ("Face lab", {"lab": "repair", "damage": "mouth"}, (rebuilt, "scene")),
        ("Your photo", {"photo": "cat"}, (rebuilt, "scene")),
        ("Recognition", {"whiten": "True"}, (Recognizer, "search")),
        ("Recognition", {"distance": "cosine"}, (Recognizer, "recognize")),
        ("Recognition", {"look": "unknown"}, (Recognizer, "unknowns")),
        ("Under the hood", {"topic": "formulas"}, (Formulas, "largest_difference")),
        ("Under the hood", {"topic": "formulas"}, (projection, "m_slider")),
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


def test_shaping_holds_up_no_other_task_and_never_piles_up(small, monkeypatch):
    started, gate = [], Event()

    def shaping(faces):
        started.append(len(faces))
        return Job(lambda _: gate.wait(60), worker)

    monkeypatch.setattr(ahead, "shaping", shaping)
    monkeypatch.setattr(ahead, "_shaping_ahead", Lock())
    for counts in ([30, 29], [28]):
        with ThreadPoolExecutor(1) as worker:
            gate.clear()
            for count in counts:
                for task in ahead.tasks_for(small[:count]):
                    task()
            gate.set()
    assert started == [30, 28]


@pytest.mark.parametrize("count", [3, 9])
def test_the_work_ahead_copes_with_a_tiny_dataset_at_the_end_of_every_control(count, small):
    labels = "\n".join("ab"[i % 2] for i in range(count)).encode()
    app = drop(visit("Data"), faces_npy=npy(small.images[:count]), labels_txt=labels)
    for name in ("Learn", "Compare", "Face lab", "Recognition", "Under the hood"):
        assert not visit(name, app, face="399", m="200", skip="20").error
        for task in idle._tasks:
            with suppress(DataError):
                task()


def test_the_two_formulas_do_not_wait_for_the_gram_route(monkeypatch):
    models.items.clear()
    small_results.items.clear()
    monkeypatch.delattr(routes, "by_gram")
    assert "the two sides differ by at most" in words(visit("Under the hood", topic="formulas"))


def test_the_quick_routes_are_shown_before_the_slow_one_has_finished(monkeypatch):
    def never_finishes(_):
        raise DataError("Stopped.")

    models.items.clear()
    monkeypatch.setattr(routes, "by_covariance", never_finishes)  # the slowest, on wide data
    covariance, gram, svd = (metric.value for metric in visit("Under the hood").metric)
    assert covariance == "…" and gram.endswith(" ms") and svd.endswith(" ms")
