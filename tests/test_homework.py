from base64 import b64decode
from io import BytesIO

import numpy as np
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import eigencore as ec
from eigencore.homework import (
    combine_image,
    display_image,
    get_covariance,
    get_eig,
    get_eig_perc,
    get_eig_prop,
    load_and_center_dataset,
    perturb_image,
    project_and_reconstruct_image,
    project_image,
)


@pytest.fixture
def shown(monkeypatch):
    figures = []
    monkeypatch.setattr(go.Figure, "show", lambda figure: figures.append(figure))
    return figures


def test_published_yale_values_with_their_signs(reference, shown, capsys):
    x = load_and_center_dataset(reference / "course/YaleB_32x32.npy")
    S = get_covariance(x)
    Lambda, U = get_eig(S, 2)
    assert_allclose(Lambda, [[1369142.41612494, 0], [0, 1341168.50476773]])
    assert_allclose(U[:2], [[-0.01304065, -0.0432441], [-0.01177219, -0.04342345]], atol=1e-8)
    assert_allclose(U[-1], [0.00305951, 0.03330786], atol=1e-8)
    assert_allclose(get_eig_prop(S, 0.07)[1], U, atol=1e-12)
    assert_allclose(get_eig(S, 64)[1][:, :2], U, atol=1e-9)

    projection = project_image(x[0], U)
    assert_allclose(projection[[0, 1, -1]], [6.84122225, 4.83901287, 5.4548656])
    display_image(x[0], projection)
    assert_array_equal(shown[0].data[0].z, x[0].reshape(32, 32).T)
    assert capsys.readouterr() == ("", "")


def test_against_numpy(tmp_path):
    raw = np.random.default_rng(0).integers(0, 256, (30, 12), np.uint8)
    np.save(tmp_path / "x.npy", raw)
    x = load_and_center_dataset(str(tmp_path / "x.npy"))
    assert_allclose(x, raw - raw.mean(axis=0))
    S = get_covariance(x)
    assert_allclose(S, np.cov(raw.T))
    Lambda, U = get_eig(S, 12)
    assert_allclose(S @ U, U @ Lambda, atol=1e-8)
    assert (np.diff(np.diag(Lambda)) < 0).all()
    assert_allclose(project_image(x[3], U), x[3])


def test_each_eigenvalue_must_pass_by_itself():
    S = np.diag([1.0, 5, 2, 0, 2])
    assert_array_equal(np.diag(get_eig_prop(S, 0.1)[0]), [5, 2, 2])
    assert len(get_eig_prop(S, 0)[0]) == 4
    Lambda, U = get_eig_prop(S, 0.5)
    assert (Lambda.shape, U.shape) == ((0, 0), (5, 0))
    assert_array_equal(project_image(np.ones(5), U), np.zeros(5))


def test_figure_has_two_titled_panels_with_colorbars(shown, small):
    display_image(small.vectors[0], small.vectors[1], layout=small.layout)
    (figure,) = shown
    assert [note.text for note in figure.layout.annotations] == ["Original", "Projection"]
    assert figure.data[0].colorbar.x < figure.data[1].colorbar.x
    assert (figure.layout.yaxis.scaleanchor, figure.layout.yaxis.autorange) == ("x", "reversed")
    assert_array_equal(figure.data[1].z, small.images[1])


def test_misuse_is_named(tmp_path):
    np.save(tmp_path / "flat.npy", np.arange(5))
    with pytest.raises(ec.DataError, match="n x d"):
        load_and_center_dataset(tmp_path / "flat.npy")
    with pytest.raises(ValueError, match="0 to 3, not 4"):
        get_eig(np.eye(3), 4)
    with pytest.raises(ValueError, match="square"):
        get_eig(np.ones((3, 2)), 1)
    with pytest.raises(ValueError, match="d x m"):
        project_image(np.ones(3), np.ones((2, 3)))


def test_other_years_functions():
    random = np.random.default_rng(0)
    x = random.normal(size=(500, 400))
    S = np.cov(x.T)
    U = get_eig(S, k=300)[1]
    assert_array_equal(U, get_eig(S, 300)[1])
    assert_array_equal(get_eig_perc(S, perc=0.005)[1], get_eig_prop(S, 0.005)[1])
    P = U @ U.T
    assert_allclose(project_and_reconstruct_image(x[0], U), P @ x[0])
    assert_allclose(combine_image(x[0], x[1], U, 0.2), P @ (0.2 * x[0] + 0.8 * x[1]))
    noisy = perturb_image(x[0], U, 9, seed=1)
    assert_allclose(P @ noisy, noisy)
    noise = U.T @ (noisy - x[0])
    assert noise.std() == pytest.approx(9, rel=0.1) and abs(noise.mean()) < 1.5
    assert not np.allclose(perturb_image(x[0], U, 9), perturb_image(x[0], U, 9))
    for counts in ({}, {"m": 2, "k": 2}):
        with pytest.raises(TypeError, match="as m or as k"):
            get_eig(S, **counts)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(64, 64), (32, 32), (60, 50), (56, 46)])
def test_the_pixel_order_is_inferred(shape, order):
    faces = ec.Faces.of(ec.sample().resized(shape).images, order=order)
    x = faces.vectors - faces.vectors.mean(axis=0)
    for face in (0, 133, 399):
        rows = [x[face]] if shape in [(32, 32), (60, 50)] else [x[face], x[face].copy()]
        for row in rows:
            figure = display_image(row, row / 2, show=False)
            assert_array_equal(figure.data[0].z, faces.layout.to_images(x[face]))


def test_three_panels_with_the_colour_photo():
    grey = ec.sample()[:1].resized((60, 50)).images[0].astype(float)
    photo = np.random.default_rng(0).integers(0, 256, (218, 178, 3), np.uint8)
    figure = display_image(photo.ravel(), grey.ravel(), grey.ravel() / 2, show=False)
    titles = [note.text for note in figure.layout.annotations]
    assert titles == ["Full colour", "Original", "Reconstructed"]
    (picture,) = (trace for trace in figure.data if trace.type == "image")
    assert_array_equal(Image.open(BytesIO(b64decode(picture.source.partition(",")[2]))), photo)
    assert_array_equal(figure.data[-1].z, grey / 2)
    assert (figure.layout.xaxis2.matches, figure.layout.yaxis2.scaleanchor) == (None, "x2")


def test_the_figure_is_returned_and_shown_once(shown, small):
    figure = display_image(*small.images[:2])
    figure._ipython_display_()  # as a notebook does with the last value of a cell
    assert len(shown) == 1 and isinstance(figure, go.Figure)
    assert_array_equal(figure.data[1].z, small.images[1])
    assert type(display_image(*small.images[:2], show=False)) is go.Figure and len(shown) == 1
