import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import gaussian_filter
from sklearn.decomposition import PCA

import eigencore as ec

ROUTES = ["covariance", "gram", "svd"]


def hard_case(name, small):
    rng = np.random.default_rng(0)
    x = small.vectors[:60].astype(float)
    one_pixel = x[:20].copy()
    one_pixel[np.arange(20), np.arange(20)] += np.geomspace(1e-5, 1, 20)
    return {
        "duplicates": np.vstack([x, x, x[:5]]).astype(np.uint8),
        "near duplicates": np.vstack([x, x + rng.normal(0, 1e-3, x.shape)]),
        "very near duplicates": np.vstack([x, x + rng.normal(0, 1e-6, x.shape)]),
        "one pixel apart": np.vstack([x, one_pixel]),
        "blurred": gaussian_filter(small.images.astype(float), (0, 3, 3)).reshape(400, -1),
        "two faces": x[:2],
        "two faces a grey level apart": np.vstack([x[0], x[0] + (np.arange(644) == 5)]),
        "offset": x + 1e9,
        "constant pixels": np.hstack([small.vectors[:, :100], np.full((400, 30), 7, np.uint8)]),
        "tiny values": x * 1e-12,
        "float32": (x / 255).astype(np.float32),
        "signed": (x - 128).astype(np.int8),
    }[name]


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    "name",
    ["duplicates", "near duplicates", "very near duplicates", "one pixel apart", "blurred",
     "two faces", "two faces a grey level apart", "offset", "constant pixels", "tiny values",
     "float32", "signed"],
)  # fmt: skip
def test_hard_data_stays_exact(name, route, small):
    x = hard_case(name, small)
    before = x.copy()
    model = ec.fit(x, route=route)
    values = x.astype(float)
    lapack = np.linalg.svd(values - values.mean(0), compute_uv=False) ** 2 / (len(x) - 1)
    assert_allclose(model.eigenvalues, lapack[: model.rank], rtol=0, atol=1e-9 * lapack[0])
    assert_allclose(model.basis @ model.basis.T, np.eye(model.rank), atol=1e-8)
    assert_allclose(model.reconstruct(x), values, rtol=0, atol=1e-5 * np.ptp(values))
    assert (np.diff(model.eigenvalues) <= 0).all() and model.eigenvalues[-1] > 0
    assert_array_equal(x, before)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("offset", [0, 12, 1e9])
@pytest.mark.parametrize("shape", [(40, 300), (300, 40)])
def test_noise_is_not_an_eigenface(shape, offset, route):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(shape[0], 6)) @ rng.normal(size=(6, shape[1])) + offset
    assert ec.fit(x, route=route).rank == 6


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_scikit_learn(seed, route):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 256, rng.integers(3, 90, 2)).astype(rng.choice(["u1", "i8", "f8"]))
    x = x / 3 if seed % 3 == 0 else x
    model = ec.fit(x, route=route)
    peer = PCA(model.rank, svd_solver="full").fit(x.astype(float))
    assert model.rank == min(x.shape[0] - 1, x.shape[1])
    assert_allclose(model.eigenvalues, peer.explained_variance_)
    assert_allclose(model.variance_ratio, peer.explained_variance_ratio_)
    assert_allclose(model.eigenfaces, peer.components_, atol=1e-8)
    assert_allclose(model.project(x, 2), peer.transform(x)[:, :2], atol=1e-6)


@pytest.mark.parametrize("shape", [(5000, 12), (12, 5000)])
def test_extreme_bytes_multiply_exactly_across_blocks(shape):
    x = np.random.default_rng(2).choice([0, 1, 255], shape, p=[0.9, 0.05, 0.05]).astype(np.uint8)
    assert_allclose(ec.fit(x).eigenvalues, ec.fit(x, route="svd").eigenvalues, rtol=1e-12)


def test_a_fraction_in_the_last_block_is_not_rounded():
    x = np.random.default_rng(3).integers(0, 4, (3000, 5)).astype(float)
    x[-1, -1] += 0.5
    assert_allclose(ec.fit(x).eigenvalues, np.linalg.eigvalsh(np.cov(x.T))[::-1], rtol=1e-12)


@pytest.mark.parametrize("route", ROUTES)
def test_signs_survive_row_order_and_mirrored_faces(route, small):
    x = np.concatenate([small.images[:30], small.images[:30, :, ::-1]])
    shuffled = np.random.default_rng(4).permutation(x)
    assert_allclose(ec.fit(shuffled, route=route).eigenfaces, ec.fit(x).eigenfaces, atol=1e-7)


def test_held_out_faces_never_touch_the_fit(small):
    assert_array_equal(ec.fit(small).eigenfaces, ec.fit(small.images[~small.is_test]).eigenfaces)


def test_yale_reference_values(reference):
    model = ec.fit(np.load(reference / "course/YaleB_32x32.npy"))
    assert_allclose(model.eigenvalues[:3], [1369142.41612494, 1341168.50476773, 185353.02904613])
    assert [model.count_above(p) for p in (0.5, 0.07, 0.01, 0.001)] == [0, 2, 7, 46]
    assert [model.count_to_reach(p) for p in (0, 0.9, 0.95, 0.99, 1)] == [0, 23, 61, 241, 1024]


def test_orl_reference_values(reference):
    x = np.loadtxt(reference / "course/faces_train.txt")
    model = ec.fit(x)
    assert_allclose(model.singular_values[:2] ** 2, [75910021.5472988, 41939700.4748987])
    assert_allclose(abs(model.eigenfaces[:3, 0]), [0.01287756, 0.05501646, 0.0041873], atol=1e-8)
    assert_allclose(abs(model.project(x[0], 2)), [800.62860449, 56.42631631])
    assert round(model.variance_kept[20], 4) == 0.7727
    assert model.count_to_reach(0.9) == 56


def test_no_components_is_the_mean_face(small):
    model = ec.fit(small)
    assert_array_equal(model.reconstruct(small.images[0], 0), model.mean)
    assert model.project(small.images[:3], 0).shape == (3, 0)


def test_misuse_names_the_value_and_the_bound(small):
    model = ec.fit(small)
    with pytest.raises(ValueError, match="flat vectors"):
        model.reconstruct(small.vectors[0], 5)
    with pytest.raises(ValueError, match="0 to 279, not 280"):
        model.project(small.images[0], 280)
    with pytest.raises(ValueError, match="0 to 1, not 95"):
        model.count_to_reach(95)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (np.ones((1, 9)), "at least two"),
        (np.full((7, 9), 0.1), "identical"),
        (np.full((9, 7), 0.1), "identical"),
        (np.full((7, 9), 3, np.uint8), "identical"),
        (np.array([[1, np.nan], [2, 3]]), "NaN"),
        (np.array([[1, np.inf, 0], [2, 3, 0]]), "infinite"),
        (np.arange(9), "shape"),
        (np.array([["a"], ["b"]]), "real numbers"),
    ],
)
def test_bad_data_names_the_cause(data, cause):
    with pytest.raises(ec.DataError, match=cause):
        ec.fit(data)


def test_tall_data_is_never_copied_whole():
    x = np.random.default_rng(5).integers(0, 256, (100_000, 128), np.uint8)
    tracemalloc.start()
    ec.fit(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 4


def test_importing_the_library_stays_light():
    heavy = "{'streamlit', 'plotly', 'skimage'}"
    code = f"import sys, eigencore; sys.exit(len({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
