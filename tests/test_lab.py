"""Invented faces, morphs, caricatures and repairs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge

import eigencore as ec
from eigencore import lab, warping
from eigencore.photo import find_faces
from tests.test_appearance import tinted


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


@pytest.fixture(scope="module")
def faces():
    return ec.sample().resized((56, 46))


@pytest.fixture(scope="module")
def shaped(faces):
    return ec.fit_appearance(faces[::2])


@pytest.fixture(scope="module", params=["grey", "colour"])
def few(request, faces):
    return faces[::11] if request.param == "grey" else tinted(faces[::11])


@pytest.fixture(scope="module", params=[ec.fit, ec.fit_appearance])
def either(request, few):
    return request.param(few)


def test_invented_faces_follow_their_seed(either, few):
    sheet = lab.invent(either, 6, seed=3)
    assert sheet.shape == (6, *few.layout.image_shape)
    assert_allclose(sheet[:2], either.combine(lab.invented_weights(either, 2, seed=3)))
    assert lab.rmse(sheet, lab.invent(either, 6, seed=4)) > 10


def test_the_detector_takes_invented_faces_for_faces(shaped):
    assert all(find_faces(face) for face in lab.invent(shaped))


def test_a_morph_runs_from_one_photo_to_the_other(either, few):
    ends = few.images[[0, 5]]
    steps = lab.morph(*ends, [0, 0.3, 1], either)
    assert lab.rmse(steps[[0, 2]], ends) < 4
    assert_allclose(lab.morph(*ends, 0.3, either), steps[1])


def test_a_morph_moves_features_where_a_cross_fade_doubles_them(faces, shaped):
    face = faces.images[0]
    left, right = (np.roll(face, shift, axis=1) for shift in (-3, 3))
    inner = np.s_[20:48, 12:34]
    moved, faded = (lab.morph(left, right, 0.5, model)[inner] for model in (shaped, None))
    assert lab.rmse(moved, face[inner]) < 0.5 * lab.rmse(faded, face[inner])


def test_a_caricature_runs_through_the_mean_and_the_photo(either, few):
    face = few.images[4]
    opposite, mean, same, more = lab.caricature(either, face, [-1, 0, 1, 2])
    assert_allclose(mean, either.mean)
    assert lab.rmse(same, face) < 4
    assert np.vdot(opposite - mean, same - mean) < 0
    assert lab.rmse(more, mean) > 1.1 * lab.rmse(same, mean)


def test_a_caricature_s_parts_run_straight_between_whole_strengths(either, few):
    whole = lab.caricature_parts(either, few.images[4], [-1, 0, 1, 2])
    between = lab.caricature_parts(either, few.images[4], [-0.75, 0.25, 1.25])
    for keys, part in zip(whole, between, strict=True):
        assert_allclose(0.75 * keys[:-1] + 0.25 * keys[1:], part, atol=1e-9)


@pytest.mark.parametrize("spans", [((0.3, 0.6), (0, 1)), ((-1, 0.2), (0.8, 2)), ((0, 0), (0, 0))])
def test_filling_sees_only_the_visible_pixels(either, few, spans):
    face, hidden = few.images[4], lab.region(few.shape, *spans)
    covered = face.astype(float)
    covered[hidden] = np.nan
    stages = lab.fill_stages(either, covered, hidden, [0, 5, 20])
    for stage, m in zip(stages, [0, 5, 20], strict=True):
        assert_allclose(stage, lab.fill(either, face, hidden, m))
        assert_array_equal(stage[~hidden], face[~hidden])
    assert_allclose(stages[0][hidden], either.mean[hidden])


def test_a_wholly_covered_face_is_filled_with_the_mean(either, few):
    filled = lab.fill(either, few.images[0], np.ones(few.shape, bool), 10)
    assert_allclose(filled, either.mean)


def test_fill_refuses_a_mask_that_does_not_fit(either, few):
    for hidden in (np.zeros((3, 3), bool), np.zeros(few.shape)):
        with pytest.raises(ValueError, match="mask"):
            lab.fill(either, few.images[0], hidden, 5)


def test_shape_and_texture_repairs_unseen_eyes_better(faces, shaped):
    hidden = lab.region(faces.shape, rows=(0.38, 0.54), columns=(0.1, 0.9))
    unseen = faces.images[9::20]
    ours, theirs = (
        lab.rmse([lab.fill(model, face, hidden, 50) for face in unseen], unseen)
        for model in (shaped, ec.fit(faces[::2]))
    )
    assert ours < theirs


def test_either_model_removes_noise(either, few):
    face = few.images[few.is_test][0]
    cleaned = lab.denoise(either, lab.add_noise(face, 50), 50, 20)
    assert lab.rmse(cleaned, face) < 1.15 * lab.rmse(either.reconstruct(face, 20), face)


def test_a_caricature_of_a_turned_head_stays_inside_the_frame(faces, shaped):
    for face in faces.images[5::23]:
        places = lab.caricature_parts(shaped, face, 2)[1] + warping.pixel_grid(faces.shape)
        assert abs(places - places.clip(0, (45, 55))).max() < 1
