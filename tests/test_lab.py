"""Invented faces, morphs, caricatures and repairs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge

import eigencore as ec
from eigencore import lab


@pytest.fixture(scope="module")
def model(small):
    return ec.fit(small)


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
