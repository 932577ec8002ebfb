"""Compression, the lab, face space and the route comparison."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from skimage.metrics import peak_signal_noise_ratio
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.neighbors import NearestNeighbors

import eigencore as ec
from eigencore import compression, lab, space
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


def test_fill_is_ridge_regression_on_the_visible_pixels(small, model):
    face, hidden = small.images[8], lab.region(small.shape, (0.3, 0.55), (0, 1))
    scaled = model.eigenfaces[:40] * model.sigmas[:40, None, None]
    ridge = Ridge(model.eigenvalues[40], fit_intercept=False)
    ridge.fit(scaled[:, ~hidden].T, (face - model.mean)[~hidden])
    filled = lab.fill(model, np.where(hidden, 0, face), hidden, 40)
    assert_allclose(filled[hidden], model.mean[hidden] + ridge.predict(scaled[:, hidden].T))
    assert_array_equal(filled[~hidden], face[~hidden])


def test_denoising_helps_unseen_faces(small, model):
    for face in small.images[small.is_test][::20]:
        noisy = lab.add_noise(face, 50)
        assert lab.rmse(noisy, face) == pytest.approx(50, rel=0.1)
        assert lab.rmse(lab.denoise(model, noisy, 50, 100), face) < 25


def test_made_up_faces_have_the_model_s_spread(model):
    draws = [lab.random_weights(model, seed=seed) for seed in range(2000)]
    assert_allclose(np.var(draws, axis=0), model.eigenvalues, rtol=0.15)
    moved = model.project(lab.along(model, 2, np.array([-3, 1])), 3)
    assert_allclose(moved / model.sigmas[:3], [[0, 0, -3], [0, 0, 1]], atol=1e-9)


def test_morph_does_not_wrap_bytes():
    assert lab.morph(np.uint8([250]), np.uint8([10]), 0.25) == 190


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
