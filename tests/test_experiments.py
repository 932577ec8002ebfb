"""Compression, face space and the route comparison."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from skimage.metrics import peak_signal_noise_ratio
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors

import eigencore as ec
from eigencore import compression, space
from eigencore.routes import compare_routes


@pytest.fixture(scope="module")
def model(small):
    return ec.fit(small)


@pytest.mark.parametrize("m", [1, 17, 279])
def test_errors_and_stages_match_scikit_learn(m, small, model):
    x, test = small.vectors.astype(float), small.is_test
    peer = PCA(m, svd_solver="full").fit(x[~test])
    rebuilt = peer.inverse_transform(peer.transform(x))
    squares = (rebuilt - x) ** 2
    unseen = small.images[test]
    errors = compression.face_errors(model, unseen, model.project(unseen))
    assert errors[m] == pytest.approx(squares[test].mean() ** 0.5)
    training = compression.training_errors(model)[m]
    assert training == pytest.approx(squares[~test].mean() ** 0.5, abs=1e-9)
    stages = compression.build_up(model, model.project(small.images[8]), [0, 1, m])
    assert_allclose(stages[[0, 2]].reshape(2, -1), [peer.mean_, rebuilt[8]])
    expected = peak_signal_noise_ratio(x[test], rebuilt[test], data_range=255)
    assert compression.psnr(errors[m], compression.peak(small)) == pytest.approx(expected)


def test_a_training_face_comes_back_exactly(small, model):
    face = small.images[0]
    assert compression.face_errors(model, face, model.project(face))[-1] == 0


def test_storage_counts_the_basis(model):
    assert sum(compression.stored_numbers(model, 10).values()) == 644 + 6440 + 2800
    m = compression.break_even(model)
    below, above = (sum(compression.stored_numbers(model, k).values()) for k in (m, m + 1))
    assert below <= 280 * 644 < above


def test_published_uncentred_coordinates(reference):
    x = np.loadtxt(reference / "course/faces_train.txt")
    points = space.coordinates(ec.fit(x), x, [0, 1], centred=False)
    assert_allclose(abs(points[0]), [4907.497, 458.054], atol=1e-3)


def test_neighbours_match_scikit_learn(small, model):
    points = space.coordinates(model, small.images, [4, 0, 9])
    assert_allclose(points, model.project(small.images)[:, [4, 0, 9]], atol=1e-9)
    distances, order = NearestNeighbors(n_neighbors=5).fit(points).kneighbors(points[7:8])
    assert_allclose(space.nearest(points, points[7], 5), [order[0], distances[0]], atol=1e-9)


def test_routes_agree_at_a_size_they_all_manage():
    comparison = compare_routes(ec.sample())
    covariance, gram, svd = comparison.runs
    assert [run.matrix for run in comparison.runs] == [(1015, 1015), (280, 280), (280, 1015)]
    for run in (covariance, gram):
        assert_allclose(run.squares, svd.squares)
        assert run.difference(svd) < 1e-10
    projected, truncated = comparison.both_formulas(20)
    assert_allclose(projected, truncated, atol=1e-8)
    assert np.linalg.matrix_rank(truncated.reshape(280, -1)) == 20
    comparison.svd[0][-1] *= 1.01  # spoils the last face alone
    assert comparison.largest_difference(20) == pytest.approx(np.abs(truncated[-1]).max() / 100)


def test_colour_faces_go_through_routes_space_and_compression(small):
    tints = np.random.default_rng(0).uniform(0.5, 1, (60, 1, 1, 3))
    colour = ec.Faces.of(np.uint8(small.images[:60, ..., None] * tints))
    model, x = ec.fit(colour), colour.vectors.astype(float)
    peer = PCA(5, svd_solver="full").fit(x)
    rebuilt = peer.inverse_transform(peer.transform(x))
    assert_allclose(space.coordinates(model, colour.images, [0, 4]), peer.transform(x)[:, [0, 4]])
    weights = model.project(colour)
    stages = compression.build_up(model, weights[3], [0, 5])
    assert_allclose(stages[1], rebuilt[3].reshape(28, 23, 3))
    rmse = np.mean((rebuilt - x) ** 2) ** 0.5
    assert compression.face_errors(model, colour.images, weights)[5] == pytest.approx(rmse)
    assert compression.training_errors(model)[5] == pytest.approx(rmse)

    tiny = colour.resized((10, 8))
    covariance, _, svd = compare_routes(tiny).runs
    assert covariance.eigenfaces.shape == (5, 10, 8, 3) and covariance.difference(svd) < 1e-10
    assert_allclose(svd.squares, PCA(5, svd_solver="full").fit(tiny.vectors).singular_values_ ** 2)
    reduced = compare_routes(colour.resized((56, 46))).centred
    assert reduced.shape[-1] == 3 and reduced[0].size <= 1024
