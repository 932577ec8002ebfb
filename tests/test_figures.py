"""The numbers that the charts plot, against scikit-learn's and plain NumPy's."""

import html
import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier

import eigencore as ec
from eigencore import compression, space
from eigencore.figures import points, recognition, variance
from eigencore.recognition import Confusion, Recognizer

AWKWARD = ['Al "Bud" O\'Neil', "<b>R&D</b>", "$x^2$ &lt; %{y}", '<a href="x">link</a>']


@pytest.fixture(scope="module")
def model(small):
    return ec.fit(small)


@pytest.fixture(scope="module")
def peer(small):
    return PCA(279, svd_solver="full").fit(small.vectors[~small.is_test].astype(float))


@pytest.fixture(scope="module")
def recognizer(small, model):
    return Recognizer(small, model)


def peer_predictions(small, peer, m):
    weights, test = peer.transform(small.vectors)[:, :m], small.is_test
    return KNeighborsClassifier(1).fit(weights[~test], small.labels[~test]).predict(weights[test])


def as_plotly_shows(text):
    """Plotly takes tags, $...$ and %{...} for markup, and knows few signs by name."""
    assert not re.search(r"[<>$]|%\{", text)
    return re.sub(r"&(#\d+|amp|lt|gt);", lambda entity: html.unescape(entity[0]), text)


@pytest.mark.parametrize("log", [False, True])
def test_scree(model, peer, log):
    figure = variance.scree(model, 12, log=log, threshold=0.01)
    kept, left_out = figure.data
    assert_array_equal(kept.x, np.arange(1, 13))
    assert_array_equal(left_out.x, np.arange(13, 280))
    assert_allclose([*kept.y, *left_out.y], peer.explained_variance_ratio_)
    assert_allclose([*kept.customdata, *left_out.customdata], peer.explained_variance_)
    assert (figure.layout.shapes[0].x0, figure.layout.shapes[1].y0) == (12, 0.01)
    assert (figure.layout.yaxis.type == "log") == log


def test_cumulative(model, peer):
    figure = variance.cumulative(model, 12, singular_values=True)
    whole, kept, singular = figure.data
    shares = np.append(0, peer.explained_variance_ratio_.cumsum())
    assert_array_equal(whole.x, np.arange(280))
    assert_allclose(whole.y, shares)
    assert_allclose([kept.x, kept.y], [np.arange(13), shares[:13]])
    assert_allclose(singular.y[1:], peer.singular_values_.cumsum() / peer.singular_values_.sum())
    assert figure.layout.shapes[0].label.text == f"m = 12: {shares[12]:.1%}"


def test_errors(small, model, peer):
    (curve,) = variance.errors({"Training": compression.training_errors(model)}, 12).data
    centred = small.vectors[~small.is_test] - peer.mean_
    for m in (0, 12, 200):
        left = centred - centred @ peer.components_[:m].T @ peer.components_[:m]
        assert (curve.x[m], curve.y[m]) == pytest.approx((m, np.sqrt(np.mean(left**2))))


@pytest.mark.parametrize("m", [12, 150])
def test_weights(small, model, peer, m):
    used, left_out = variance.weights(model.project(small.images[8]), m).data
    corners = np.concatenate([used.x, left_out.x]).reshape(-1, 2)
    assert_allclose(corners.mean(axis=1), np.arange(1, 280))
    assert len(used.x) == 2 * m and used.line.shape == "hv"
    tops = np.concatenate([used.y, left_out.y])[::2]
    assert_allclose(tops, peer.transform(small.vectors[8:9])[0], atol=1e-4)


def test_accuracy(small, peer, recognizer):
    (curve,) = recognition.accuracy({"Eigenfaces": recognizer.curve()}, 12, 279).data
    for m in (1, 12, 279):
        expected = np.mean(peer_predictions(small, peer, m) == small.labels[small.is_test])
        assert (curve.x[m - 1], curve.y[m - 1]) == pytest.approx((m, expected))


def test_confusion_has_the_truth_in_rows(small, peer, recognizer):
    right, wrong = recognition.confusion(recognizer.recognize(m=3).confusion()).data
    truth, predicted = small.labels[small.is_test], peer_predictions(small, peer, 3)
    expected = confusion_matrix(truth.astype(str), predicted.astype(str), labels=right.y)
    assert right.x == right.y
    assert_array_equal(np.nan_to_num(right.z), np.diag(expected.diagonal()))
    assert_array_equal(np.nan_to_num(wrong.z), expected - np.diag(expected.diagonal()))


def test_confusion_has_room_for_every_name():
    names = [f"Person {i}" for i in range(61)]
    layout = recognition.confusion(Confusion(names, np.eye(61, dtype=int))).layout
    side = layout.height - layout.margin.t - layout.margin.b
    for axis in (layout.xaxis, layout.yaxis):
        assert axis.dtick == 1 and 8 <= axis.tickfont.size < side / 61


def test_error_rates(recognizer):
    unknowns = recognizer.unknowns(m=20)
    accepted, rejected = recognition.error_rates(unknowns, 500).data
    assert_allclose(accepted.y, np.mean(unknowns.unknown <= accepted.x[:, None], axis=1))
    assert_allclose(rejected.y, np.mean(unknowns.known > rejected.x[:, None], axis=1))
    assert (accepted.name, accepted.y[-1], rejected.y[-1]) == ("Strangers accepted", 1, 0)


def test_distances():
    figure = recognition.distances(np.array([1.0, 2, 3]), 4, 9)
    assert (list(figure.data[0].x), figure.data[1].x) == ([1, 2, 3], (9,))
    assert figure.layout.shapes[0].x0 == 4 and figure.layout.xaxis.range[1] > 9


def weights_in_3d(figure, trace):
    """Read off the drawn axes, by the numbers at their ends."""
    axes, labels = figure.data[1], figure.data[-1]
    ends = [
        float(text.split("<br>")[-1].replace(",", "").replace("−", "-")) for text in labels.text
    ]
    tips, places = (np.column_stack([t.x, t.y, t.meta["depth"]]) for t in (axes, trace))
    assert_allclose(tips[1::3] @ tips[1::3].T, np.eye(3), atol=1e-6)
    assert np.linalg.det(tips[1::3]) > 0  # not a mirror image
    high, low = np.reshape(ends, (2, 3))
    return low + (high - low) * (places @ tips[1::3].T + 1) / 2


@pytest.mark.parametrize("components", [[0, 1], [4, 0, 9]])
def test_every_point_is_its_own_face(small, model, peer, components):
    names = np.where(np.arange(400) < 390, small.labels.astype(str), "")
    places = space.coordinates(model, small.images, components)
    figure = points.scatter(places, "abc"[: len(components)], names, [names[25], ""], 7)
    others, person, ring = faces = [trace for trace in figure.data if trace.mode == "markers"]
    assert sorted([*others.customdata, *person.customdata]) == list(range(400))
    assert (list(person.customdata), list(ring.customdata)) == (list(range(20, 30)), [7])
    expected = peer.transform(small.vectors)[:, components]
    for trace in faces:
        if len(components) == 3:  # the labels are rounded to whole numbers
            assert_allclose(weights_in_3d(figure, trace), expected[trace.customdata], atol=0.5)
        else:
            assert_allclose(np.transpose([trace.x, trace.y]), expected[trace.customdata], atol=1e-3)
        assert_array_equal(trace.text, names[trace.customdata])


def test_a_great_crowd_is_thinned_in_3d_and_says_so():
    places, names = np.random.default_rng(0).normal(9e3, 1e3, (50_000, 3)), np.full(50_000, "b")
    names[:7] = "a"
    figure = points.scatter(places, "xyz", names, ["a"], 8)
    others, person, ring = (trace for trace in figure.data if trace.mode == "markers")
    assert (others.name, len(others.x), len(person.x)) == ("Others (one in 3)", 16_665, 7)
    assert_allclose(weights_in_3d(figure, ring), places[[8]], atol=0.5)


def test_labels_show_as_typed(small):
    faces = replace(small[:40], labels=np.repeat(AWKWARD, 10))
    heatmap = recognition.confusion(ec.recognize(faces).confusion()).data[0]
    assert list(map(as_plotly_shows, heatmap.x)) == AWKWARD
    people = points.scatter(np.eye(40, 2), "xy", faces.labels, AWKWARD, 0).data[:4]
    assert [as_plotly_shows(trace.name) for trace in people] == AWKWARD
    assert [as_plotly_shows(trace.text[0]) for trace in people] == AWKWARD


@pytest.mark.parametrize("m", [0, 38, 39, 279])
def test_a_chart_carries_what_it_would_show_at_any_other_m(model, m):
    for draw in (variance.scree, variance.cumulative):
        first, other = draw(model, 12), draw(model, m)
        follow = first.layout.meta["follow"]
        axis = next(axis for axis in follow["axes"] if m <= axis["last"])
        assert m < other.layout.xaxis.range[1] == axis["settings"]["range"][1]
        label = follow["labels"][m] if follow["labels"] else f"m = {m}"
        assert other.layout.shapes[0].label.text == label
        for whole, part in zip(
            first.select_traces({"uid": "kept"}), other.select_traces({"uid": "kept"}), strict=True
        ):
            assert_allclose(np.extract(np.array(whole.meta["x"]) <= m, whole.meta["y"]), part.y)


def test_a_curve_that_has_ended_goes_on_at_its_last_value(recognizer):
    curve = recognizer.curve(method="fisherfaces")
    _, tail = recognition.accuracy({"Fisherfaces": curve}, 12, 279).data
    expected = recognizer.recognize(method="fisherfaces", m=200).accuracy
    assert (list(tail.x), list(tail.y)) == ([39, 279], [expected, expected])


@pytest.mark.parametrize("components", [[0, 1], [4, 0, 9], [2, 2]])
@pytest.mark.parametrize("centred", [True, False])
def test_the_face_at_a_point(small, model, peer, components, centred):
    origin, *steps = space.plane(model, components, centred=centred)
    point = space.coordinates(model, small.images[8], components, centred=centred)
    weights = peer.transform(small.vectors[8:9]) * np.isin(np.arange(279), components)
    shown = origin + np.tensordot(point, steps, 1)
    assert_allclose(small.layout.to_vectors(shown), peer.inverse_transform(weights)[0])


def test_thumbnails_never_overlap_and_leave_no_room_for_another():
    places = np.random.default_rng(0).normal(size=(2000, 2)) * [1000, 0.01]
    chosen = space.spread_out(places, (14, 7))
    cells_apart = np.abs(places[:, None] - places[chosen]) / np.ptp(places, axis=0) * [14, 7]
    covers = cells_apart.max(axis=2) < 1
    assert_array_equal(covers[chosen], np.eye(len(chosen)))
    assert covers.any(axis=1).all()
