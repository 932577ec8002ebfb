from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from eigencore._lazy import lazy_property


def test_two_instances_compute_at_the_same_time_and_once_each():
    both_inside = Barrier(2, timeout=10)

    class Question:
        @lazy_property
        def fit(self):
            return [both_inside.wait()]

    questions = [Question(), Question()]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda question: question.fit, questions))
    assert sorted(results) == [[0], [1]]
    assert all(q.fit is result for q, result in zip(questions, results, strict=True))
