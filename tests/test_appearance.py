"""PCA on shape and texture, and the warping and flow under it."""

import subprocess
import sys
import tracemalloc

import cv2
import numpy as np
import pytest
import skimage.data
from numpy.testing import assert_allclose, assert_array_equal
from skimage.metrics import structural_similarity

import eigencore as ec
from eigencore import lab, warping
from eigencore.appearance import warp


def scores(model, images, m):
    """The mean SSIM and the RMSE."""
    rebuilt, span = (
        model.reconstruct(images, m),
        255 if images.dtype == np.uint8 else np.ptp(images),
    )
    similarity = [
        structural_similarity(a, b, data_range=span, channel_axis=2 if a.ndim == 3 else None)
        for a, b in zip(images.astype(float), rebuilt, strict=True)
    ]
    return np.mean(similarity), lab.rmse(rebuilt, images)


def tinted(faces):
    """The faces in colour, each person with a hue of their own."""
    hues = np.random.default_rng(0).uniform(0.6, 1, (41, 3))[faces.labels]
    images = (faces.images[..., None] * hues[:, None, None]).astype(np.uint8)
    return ec.Faces.of(images, faces.labels, is_test=faces.is_test)


def smooth_shape(seed, reach):
    return warping.to_coarse(np.random.default_rng(seed).normal(0, reach, (16, 16, 2)), 0.12)


@pytest.fixture(scope="module")
def faces():
    """Eight whole people are held out."""
    faces = ec.sample()
    return faces.with_test(faces.labels % 5 == 2)


@pytest.fixture(scope="module")
def shaped(faces):
    return ec.fit_appearance(faces)


@pytest.fixture(scope="module")
def few(faces):
    return faces[::10].resized((56, 46))


@pytest.mark.parametrize("channels", [(), (3,)])
def test_warp_matches_opencv_also_outside_the_frame(channels):
    random = np.random.default_rng(0)
    textures = random.random((2, 9, 7, *channels), np.float32)
    shapes = (random.integers(-160, 160, (2, 9, 7, 2)) / 32).astype(np.float32)
    rows, columns = np.indices((9, 7), np.float32)
    for texture, shape, drawn in zip(textures, shapes, warp(textures, shapes), strict=True):
        x, y = columns + shape[..., 0], rows + shape[..., 1]
        expected = cv2.remap(texture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        assert_allclose(drawn, expected, atol=1e-5)


def test_warp_refuses_parts_that_do_not_match():
    with pytest.raises(ValueError, match="needs a shape"):
        warp(np.zeros((5, 4)), np.zeros((4, 5, 2)))


@pytest.mark.parametrize("size", [(56, 46), (112, 92), (219, 171)])  # halved 0, 1 and 2 times
def test_unwarp_undoes_warp(size):
    texture = ec.sample()[::4].resized(size).images.mean(axis=0)
    shape = warping.to_pixels(smooth_shape(0, 4), size)
    image = warp(texture, shape)
    assert lab.rmse(warping.unwarp(image, shape), texture) < 0.1 * lab.rmse(image, texture)


def test_a_mirrored_shape_draws_the_mirror_image(faces):
    coarse, face = smooth_shape(1, 4), faces.images[0]
    shape, flipped = (warping.to_pixels(c, faces.shape) for c in (coarse, warping.mirrored(coarse)))
    assert_allclose(warp(face[:, ::-1], flipped), warp(face, shape)[:, ::-1], atol=0.01)


def test_unfold_removes_folds_and_leaves_gentle_shapes_alone():
    def least_area(coarse):
        return warping.areas(warping.to_pixels(coarse, (32, 32))).min()

    folded, gentle = smooth_shape(2, 12), smooth_shape(2, 1)
    assert least_area(folded) < 0 < least_area(warping.unfold(folded))
    assert_array_equal(warping.unfold(gentle), gentle)


@pytest.mark.parametrize("shift", [(3, -2), (-9, 0), (8, 6)])
def test_the_shape_of_a_shifted_mean_is_that_shift(shaped, shift):
    _, shape = shaped.split(warp(shaped.mean, np.full((112, 92, 2), shift)))
    assert_allclose(shape[50:80, 35:57].mean(axis=(0, 1)), shift, atol=0.75)


def test_strangers_come_back_better_than_from_pixels(faces, shaped):
    strangers = faces.images[faces.is_test]
    ours, theirs = (scores(model, strangers, 50) for model in (shaped, ec.fit(faces)))
    assert shaped.reason is None
    assert ours[0] > theirs[0] + 0.08
    assert ours[1] < theirs[1]


def test_faces_neither_fold_nor_reach_outside_the_frame(faces, shaped):
    strangers = shaped.project(faces[faces.is_test][::4], 50)
    for weights in (strangers, lab.invented_weights(shaped, 100)):
        shapes = shaped.parts(weights)[1]
        assert warping.areas(shapes[:, 14:-14, 12:-12]).min() > 0
        places = shapes + warping.pixel_grid(faces.shape)
        assert abs(places - places.clip(0, (91, 111))).max() < 2.5


def test_it_behaves_like_the_pixel_model(faces, shaped):
    weights = shaped.project(faces[:3])
    assert weights.shape == (3, shaped.rank) == (3, len(shaped.sigmas))
    assert (np.diff(shaped.sigmas) <= 0).all()
    assert_allclose(shaped.project(faces.images[1], 20), weights[1, :20])
    assert_allclose(shaped.reconstruct(faces[:3], 20), shaped.combine(weights[:, :20]))
    assert_allclose(shaped.reconstruct(faces.images[0], 0), shaped.mean)
    assert shaped.reconstruct(faces[:0], 5).shape == (0, 112, 92)
    errors = [lab.rmse(shaped.combine(weights[:, :m]), faces[:3]) for m in (0, 5, 20, 80, 200)]
    assert errors == sorted(errors, reverse=True)


def test_sigmas_are_the_spread_of_the_training_faces(faces, shaped):
    weights = shaped.project(faces[~faces.is_test][::3], 20)
    assert_allclose(np.sqrt(np.mean(weights**2, axis=0)), shaped.sigmas[:20], rtol=0.3)


def test_parts_are_affine_and_draw_the_face(shaped):
    weights = lab.invented_weights(shaped, 2)
    textures, shapes = shaped.parts(np.eye(40))
    texture = shaped.mean + np.tensordot(weights, textures - shaped.mean, 1)
    assert_allclose(warp(texture, np.tensordot(weights, shapes, 1)), shaped.combine(weights))
    assert_array_equal(shapes.any(axis=(1, 2, 3)), shaped.is_shape[:40])
    assert_array_equal((textures == shaped.mean).all(axis=(1, 2)), shaped.is_shape[:40])


def test_a_face_builds_up_as_combine_draws_it(faces, shaped):
    weights, counts = shaped.project(faces.images[10]), [0, 1, 2, 2, 30, shaped.rank]
    expected = [shaped.combine(weights[:m]) for m in counts]
    # OpenCV 4 rounds each place to 1/32 of a pixel.
    assert lab.rmse(shaped.build_up(weights, counts), expected) < 0.2


def test_bad_images_and_counts_are_refused(faces, shaped):
    face = faces.images[0]
    for call in (shaped.project, shaped.split):
        with pytest.raises(ValueError, match="shape"):
            call(face.T)
        with pytest.raises(ec.DataError, match="NaN"):
            call(face * np.nan)
    with pytest.raises(ValueError, match="m must be"):
        shaped.project(face, shaped.rank + 1)
    with pytest.raises(ValueError, match="m must be"):
        shaped.combine(np.zeros(shaped.rank + 1))
    with pytest.raises(ValueError, match="mask"):
        shaped.project(face, hidden=np.zeros((3, 3), bool))


def test_a_blank_or_noisy_image_gives_a_finite_face(shaped):
    images = [np.zeros((112, 92)), np.random.default_rng(0).uniform(0, 255, (112, 92))]
    assert abs(shaped.reconstruct(images) - 128).max() < 300


def test_held_out_faces_take_no_part_and_the_fit_repeats(few):
    reports = []
    whole = ec.fit_appearance(few, lambda share, text: reports.append(share))
    alone = ec.fit_appearance(few.images[~few.is_test])
    assert whole.reason is None
    assert_array_equal(whole.reconstruct(few[:3]), alone.reconstruct(few[:3]))
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == (0, 1)
    assert np.diff(reports).max() < 0.2


@pytest.mark.parametrize(("gain", "offset"), [(1 / 255, 0), (2 / 255, -1), (257, 0), (1e-9, 0)])
def test_the_range_of_the_values_does_not_matter(few, gain, offset):
    training, unseen = few.images[~few.is_test], few.images[few.is_test]
    expected = lab.rmse(ec.fit_appearance(training).reconstruct(unseen), unseen)
    training, unseen = (images * float(gain) + offset for images in (training, unseen))
    error = lab.rmse(ec.fit_appearance(training).reconstruct(unseen), unseen)
    assert error / gain == pytest.approx(expected, rel=0.03)


def test_colour(few):
    faces = tinted(few)
    model, strangers = ec.fit_appearance(faces), faces.images[faces.is_test]
    texture, shape = model.parts(model.project(strangers, 25))
    assert (texture.shape, shape.shape) == ((8, 56, 46, 3), (8, 56, 46, 2))
    ours, theirs = (scores(each, strangers, 25) for each in (model, ec.fit(faces)))
    assert ours[0] > theirs[0] + 0.05
    assert ours[1] < theirs[1]


def test_nbytes_is_the_memory_held(few, shaped):
    tracemalloc.start()
    model = ec.fit_appearance(few)
    model.reconstruct(few[:1])
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert model.nbytes == pytest.approx(held, rel=0.15)


def symmetric_face(images):
    return images[0] / 2 + images[0, :, ::-1] / 2


UNHELPED = {
    "few": (lambda images: images[:5], "at least 10"),
    "tiny": (lambda images: images[:, ::4, ::4], "too small"),
    "centred": (lambda images: images - images.mean(axis=0), "subtracted"),
    "noise": (lambda images: np.random.default_rng(0).random(images.shape), "upright faces"),
    "bricks": (
        lambda _: (
            skimage.data.brick().reshape(8, 64, 8, 64)[:, :, :4].swapaxes(1, 2).reshape(32, 64, 64)
        ),
        "upright faces",
    ),
    "sideways": (lambda images: images.swapaxes(1, 2), "upright faces"),
    "one face, relit": (lambda images: np.multiply.outer(range(1, 21), images[0] / 1), "better"),
    "alike": (lambda images: np.add.outer(range(20), symmetric_face(images)), "alike|better"),
}


@pytest.mark.parametrize("kind", UNHELPED)
def test_where_it_cannot_help_it_is_the_pixel_model(few, kind):
    make, why = UNHELPED[kind]
    images = make(few.images)
    model, pixels = ec.fit_appearance(images), ec.fit(images)
    assert any(words in model.reason for words in why.split("|"))
    assert_array_equal(model.sigmas, pixels.sigmas)
    assert_allclose(model.reconstruct(images, 1), pixels.reconstruct(images, 1))
    assert_allclose(warp(*model.parts([3.0])), pixels.combine([3.0]))


def test_what_pca_refuses_is_refused_in_the_same_words(few):
    damaged = few.images.astype(float)
    damaged[7, 3, 3] = np.nan
    cases = {"NaN": damaged, "identical": few.images[[0] * 20], "at least two": few.images[:1]}
    for words, images in cases.items():
        with pytest.raises(ec.DataError, match=words):
            ec.fit_appearance(images)


@pytest.mark.parametrize("name", ["face.mat", "warpAR10P.mat", "GT.mat", "ORL_32x32.mat"])
def test_other_datasets_do_no_worse_than_with_pixels(reference, name):
    faces = ec.load(reference / "wild" / name)
    faces = faces.with_test(np.isin(faces.labels, faces.people[::5]))
    strangers = faces.images[faces.is_test][::3]
    ours, theirs = (scores(fit(faces), strangers, 50) for fit in (ec.fit_appearance, ec.fit))
    assert ours[0] >= theirs[0] - 1e-9
    assert ours[1] <= theirs[1] + 1e-9


def test_tight_crops_still_get_a_model_of_shape(reference):
    for name in ("wild/ORL_32x32.mat", "course/faces_train.txt"):
        assert ec.fit_appearance(ec.load(reference / name)).reason is None


def test_importing_eigencore_does_not_import_opencv():
    program = "import sys, eigencore.lab; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
