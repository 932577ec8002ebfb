"""The model that builds its eigenfaces on demand, against LAPACK's SVD and the ordinary fit."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import eigencore as ec
from eigencore import compression, lab, printout, space
from eigencore.compact import HELD, CompactModel, fit_compact
from eigencore.io.export import model_npz
from eigencore.lesson import directions


def variants():
    faces = ec.sample().resized((28, 23))
    images, rng = faces.images[:150], np.random.default_rng(0)
    near_copies = images[:20] + rng.normal(0, 0.01, images[:20].shape)
    return {
        "held out": faces,
        "colour": ec.Faces.of(images[..., None] * rng.uniform(0.5, 1, (150, 1, 1, 3))),
        "mirrored, so that signs tie": ec.Faces.of(np.concatenate([images, images[..., ::-1]])),
        "copies": ec.Faces.of(np.concatenate([images, images[:20]])),
        "faint components": ec.Faces.of(np.concatenate([images, near_copies])),
        "huge values": ec.Faces.of(images * 1e60),
        "tiny values on an offset": ec.Faces.of(images * 1e-6 + 1),
    }


@pytest.fixture(scope="module")
def both():
    faces = variants()["held out"]
    return faces, fit_compact(faces), ec.fit(faces)


@pytest.mark.parametrize("kind", variants())
def test_it_has_lapacks_components_with_the_usual_signs(kind):
    faces = variants()[kind]
    model = fit_compact(faces)
    assert isinstance(model, CompactModel)
    x = faces.vectors[~faces.is_test].astype(float)
    _, singular, vt = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    assert_allclose(model.singular_values, singular[: model.rank], rtol=1e-6)
    basis = np.asarray(model.basis)
    assert_allclose(abs(np.vecdot(basis, vt[: model.rank])), 1, atol=1e-6)
    assert_allclose(basis, ec.fit(faces).basis, atol=1e-7)


def test_weights_and_projections_are_those_of_the_ordinary_fit(both):
    faces, compact, model = both
    for m in (0, 1, HELD, HELD + 1, 200, None):
        for images in (faces.images[9], faces.images[:3], faces):
            assert_allclose(compact.project(images, m), model.project(images, m), atol=1e-7)
            assert_allclose(compact.reconstruct(images, m), model.reconstruct(images, m), atol=1e-7)
    with pytest.raises(ValueError, match="from 0 to 279"):
        compact.project(faces, 280)


@pytest.mark.parametrize(
    "index",
    [3, -1, slice(95, 105), [200, 2, 150], [], (slice(150), np.eye(28, 23) > 0), (120, 4, 5)],
    ids=str,
)
def test_its_eigenfaces_index_like_an_array(both, index):
    _, compact, model = both
    assert_allclose(compact.eigenfaces[index], model.eigenfaces[index], atol=1e-12, strict=True)


def test_the_library_takes_it_as_any_other_model(both):
    faces, *models = both
    image, hidden = faces.images[9], lab.region(faces.shape, (0.4, 0.6), (0, 1))
    uses = [
        lambda model: compression.build_up(model, model.project(image), [0, 5, 120, 279]),
        lambda model: lab.fill(model, image, hidden, 150),
        lambda model: space.coordinates(model, faces.images, [0, 180], centred=False),
        lambda model: space.plane(model, [3, 250]),
        lambda model: directions.search(model, 130).directions,
    ]
    for use in uses:
        assert_allclose(*map(use, models), atol=1e-6)
    assert "U  # 644 x 200" in printout.eigenpairs(faces, models[0], 200)


def test_the_checker_and_the_export_see_every_eigenface(both, tmp_path):
    faces, compact, model = both
    work = {"eigenvectors": model.basis[:150].T, "eigenvalues": model.eigenvalues * 279 / 280}
    found, expected = (ec.check(work, faces, model=each) for each in (compact, model))
    assert [v.summary for v in found] == [v.summary for v in expected]
    assert sorted(v.status for v in found) == ["convention", "correct"]
    (tmp_path / "model.npz").write_bytes(model_npz(compact, faces.layout))
    assert_allclose(np.load(tmp_path / "model.npz")["eigenfaces"], model.basis, atol=1e-12)


def test_it_never_holds_all_the_eigenfaces():
    faces = ec.Faces.of(np.random.default_rng(0).integers(0, 256, (600, 200, 200), np.uint8))
    tracemalloc.start()
    model = fit_compact(faces)
    model.reconstruct(faces.images[0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.4 * model.rank * model.mean.nbytes


def test_faces_that_it_cannot_help_get_the_ordinary_fit():
    small = variants()["copies"].images[:150].astype(float)
    too_faint = np.concatenate([small, small[:1] + 1e-4 * np.eye(28, 23)])
    for images in (small[:50], small[:, :9, :9], too_faint):
        faces = ec.Faces.of(images)
        assert_array_equal(fit_compact(faces).eigenfaces, ec.fit(faces).eigenfaces, strict=True)
    with pytest.raises(ec.DataError, match="identical"):
        fit_compact(ec.Faces.of(np.zeros((3, 4, 4))))
