import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event, Thread
from unittest.mock import patch

import numpy as np
from cachetools import TTLCache

import eigencore as ec
from eigencore.routes import trial_of
from pages.ui.state import jobs, results
from pages.ui.state.idle import QUIET_SECONDS, Idle
from pages.ui.state.store import Store, held, models
from tests.test_pages import drop, npy, visit, words


def test_the_oldest_go_once_the_bytes_run_out():
    made = []

    @Store(1000, most_items=100).remember()
    def make(size):
        made.append(size)
        return {"parts": [np.zeros(size, np.uint8)]}

    for size in (400, 401, 400, 402, 400, 401, 5000, 5000):
        make(size)
    assert made == [400, 401, 402, 401, 5000]


def test_one_changed_pixel_is_another_dataset(small):
    total = Store(1000, most_items=10).remember()(lambda faces: int(faces.images.sum()))
    images = small.images.copy()
    images[200, 9, 9] += 1
    assert total(ec.Faces.of(images)) == total(ec.Faces.of(small.images)) + 1


def test_visitors_who_ask_at_once_share_one_computation():
    made, together = [], Barrier(8)

    @Store(1000, most_items=10).remember()
    def slow():
        made.append(1)
        Event().wait(0.1)  # long enough for the others to arrive
        return "model"

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: (together.wait(), slow())[1], range(8)))
    assert results == ["model"] * 8 and made == [1]


def test_expired_work_is_freed_without_anyone_asking_for_it():
    store, answer = Store(1000, most_items=10, seconds=0.01), np.zeros(9)
    store.put("answer", answer)
    answer = weakref.ref(answer)
    Event().wait(0.02)
    store.drop_expired()
    assert answer() is None


def test_a_job_that_the_store_drops_is_freed_at_once():
    with ThreadPoolExecutor(1) as worker, patch.object(jobs, "_shared_workers", worker):
        started = Event()
        job = jobs.shared_job("a job", lambda _: started.wait(60) and np.zeros(2**25, np.uint8))
        started.set()
    assert models.items.currsize >= 2**25
    gc.disable()  # a busy server seldom collects cycles
    try:
        result = weakref.ref(job.result())
        del job, models.items["a job"]
        assert result() is None
    finally:
        gc.enable()


def test_a_tab_keeps_its_files_while_it_waits_for_longer_than_they_last(monkeypatch, small):
    now, renewed = [0], Event()
    monkeypatch.setattr(held, "items", TTLCache(2**20, 10, lambda: now[0]))
    app = drop(visit("Check my work"), "answers", mine_npy=npy([3.0, 2.0]))
    monkeypatch.setattr(held, "put", lambda *item: (Store.put(held, *item), renewed.set()))

    def slowly(*_):
        for _ in range(2):
            now[0] += 6
            renewed.clear()
            renewed.wait(10)
        return trial_of(small)

    models.items.clear()
    monkeypatch.setattr(results, "trial_of", slowly)
    visit("Under the hood", app)
    models.items.clear()  # the result is not that of the page's own faces
    assert now == [12] and "no longer" not in words(visit("Check my work", app))


def test_what_is_one_click_away_is_done_first_and_in_its_own_order():
    idle, order, done = Idle(), [], Event()
    idle.plan([lambda: order.append("another page"), done.set])
    idle.plan_first([lambda: order.append("first"), lambda: order.append("second")])
    Thread(target=idle.work, daemon=True).start()
    assert done.wait(60) and order == ["first", "second", "another page"]


def test_work_ahead_waits_for_the_page_and_outlasts_a_task_that_fails():
    idle, done = Idle(), Event()
    Thread(target=idle.work, daemon=True).start()
    with idle.drawing():
        idle.plan([lambda: ec.fit([[1, 2]]), done.set])
        assert not done.wait(2 * QUIET_SECONDS)
    assert done.wait(60)
