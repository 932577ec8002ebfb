"""A large dataset is drawn from its first components, and shows what a small one would."""

import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from time import monotonic, sleep

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import eigencore as ec
from eigencore.compact import CompactModel, fit_compact
from eigencore.io.export import dataset_npz
from pages.ui import ahead
from pages.ui.sections.learn import limits
from pages.ui.state import fits, results
from pages.ui.state.store import models, small_results
from pages.ui.state.view import shaping
from pages.ui.widgets import early
from tests.browser import drawn, grab, grey, hold, named_m, serve
from tests.test_pages import VIEWS, drop, live, meters, npy, run, visit, widget

# The app, with every dataset taken as large. The whole fit waits until a file appears.
HELD_BACK = """
import os, time
from eigencore import cli, compact
whole = compact.fit_compact
def held_back(faces):
    while not os.path.exists({gate!r}):
        time.sleep(0.05)
    return whole(faces)
compact.fit_compact = held_back
from pages.ui.state import fits
fits.MOST_SIDE = 0
cli.main()
"""


@pytest.fixture
def gate(monkeypatch):
    """Makes every dataset count as large. Its whole fit waits until this event is set."""
    event = Event()
    monkeypatch.setattr(fits, "MOST_SIDE", 0)
    monkeypatch.setattr(fits, "fit_compact", lambda faces: event.wait() and fit_compact(faces))
    for store in (models, small_results):
        store.items.clear()
    yield event
    event.set()
    early._finisher.submit(int).result()  # so that no fit arrives in the next test
    for store in (models, small_results):
        store.items.clear()


@pytest.fixture
def app(gate, small):
    return drop(visit("Data"), small_npz=dataset_npz(small))


def test_the_first_pages_need_not_wait_for_the_whole_fit(app, gate, small):
    exact = ec.fit(small)
    for name in ("Home", "Eigenfaces", "Face space", "Recognition"):
        assert not visit(name, app).error
    words, (_, projection, _) = live(visit("Compare", app, m="40", face="7"))
    assert_allclose(projection, exact.reconstruct(small.images[7], 40), atol=1e-6)
    assert f"{exact.variance_kept[40]:.1%}" in words
    gate.set()
    app.session_state.finishing[1].result()
    assert live(run(app))[0] == words


def test_the_bases_and_the_checker_s_example_need_not_wait_either(gate, small, monkeypatch):
    monkeypatch.setattr(fits, "MOST_SIDE", 300)  # which the built-in faces are under
    monkeypatch.setattr(limits, "is_large", lambda _: True)  # or that step would hold some out
    app = drop(visit("Data"), faces_npy=npy(small.images))
    assert "on the built-in faces" in visit("Check my work", app).subheader[0].value
    _, (*_, by_eigenfaces, face) = live(visit("Learn", app, step="bases", m="200"))
    assert_allclose(by_eigenfaces, ec.fit(small.images).reconstruct(face, 200), atol=1e-6)


def test_a_field_takes_a_component_that_is_yet_to_be_found(app):
    assert widget(visit("Eigenfaces", app), "number_input", "component").max == 279


def test_a_tab_starts_early_again_once_the_whole_fit_is_pushed_out(app, gate):
    job = visit("Compare", app).session_state.finishing[1]
    gate.set()
    job.result()
    run(app)
    models.items.clear()
    assert run(app).session_state.finishing[1] is not job


def test_recognition_is_prepared_without_waiting_for_the_whole_fit(gate, small):
    with ThreadPoolExecutor(1) as worker:
        worker.submit(lambda: [task() for task in ahead.tasks_for(small)])
        try:
            deadline = monotonic() + 60
            while not models.has(results.recognizer, f"{small.digest} 200"):
                assert monotonic() < deadline
                sleep(0.05)
            assert not models.has(fits.model_of, small)
        finally:
            gate.set()


def test_every_m_stays_available(app, gate, small):
    gate.set()
    for m in (250, 0, 40):
        _, (_, projection, _) = live(visit("Compare", app, m=str(m), face="7"))
        assert_allclose(projection, ec.fit(small).reconstruct(small.images[7], m), atol=1e-6)
    assert isinstance(fits.model_of(small), CompactModel)
    for m in (30, 250):
        scores = meters(visit("Recognition", app, m=str(m)), "scores")
        assert scores[0]["at_rest"][1] == f"{ec.recognize(small, m=m).correct} of 120"


def test_every_view_works_on_eigenfaces_that_are_built_when_needed(app, gate, small):
    gate.set()
    fits.model_of(small)
    for name, choices in VIEWS:
        assert not visit(name, app, **{"m": "150"} | choices).error, (name, choices)


def test_pixels_stand_in_until_shape_and_texture_is_ready(gate, monkeypatch):
    faces = ec.sample().resized((56, 46))
    app = drop(visit("Data"), faces_npz=dataset_npz(faces))
    fit_appearance = ec.fit_appearance
    monkeypatch.setattr(ec, "fit_appearance", lambda *args: gate.wait() and fit_appearance(*args))
    assert "1. Eigenface" in live(visit("Face lab", app))[0]
    assert "with pixels" in live(visit("Face lab", app, lab="repair"))[0]
    face, pixels = live(visit("Your photo", app, m="40"))[1]
    assert_allclose(pixels, ec.fit(faces).reconstruct(face, 40), atol=1e-6)
    assert app.get("progress")
    gate.set()
    shaping(faces).result()
    assert "with shape and texture" in live(run(app))[0]
    assert "Shape" in live(visit("Face lab", app, lab="sculpt"))[0]


def test_a_drag_outlasts_the_arrival_of_the_other_eigenfaces(page, small, tmp_path):
    (tmp_path / "faces.npz").write_bytes(dataset_npz(small))
    command = [sys.executable, "-c", HELD_BACK.format(gate=str(tmp_path / "gate"))]
    with serve(tmp_path / "faces.npz", command=command) as server:
        page.goto(f"{server.url}/compare")
        bar, slider = page.get_by_role("progressbar"), page.get_by_role("slider")
        expect(page.get_by_text("Finding the eigenfaces after the first 100")).to_be_visible()
        at_first = bar.get_attribute("aria-valuenow")
        expect(bar).not_to_have_attribute("aria-valuenow", at_first)
        hold(page, slider, 0.5)
        (tmp_path / "gate").touch()
        expect(bar).to_have_count(0)
        page.wait_for_timeout(1500)
        grab(page, slider, 0.6)
        m = named_m(page)
        expected = grey(ec.fit(small).reconstruct(small.images[0], m), small)
        assert 20 < m < 40 and np.abs(drawn(page) - expected).max() < 3
        page.mouse.up()
        expect(page.locator(".track span").last).to_have_text("279")
        assert named_m(page) == m
        expect(slider).to_be_focused()
