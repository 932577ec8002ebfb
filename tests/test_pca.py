import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import gaussian_filter
from sklearn.decomposition import PCA

import eigencore as ec
from eigencore import compression
from eigencore._blocks import DataMatrix
from eigencore._lanczos import leading_eigenpairs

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
@pytest.mark.parametrize("dtype", [np.float32, np.float16])
@pytest.mark.parametrize("offset", [0, 12])
@pytest.mark.parametrize("shape", [(40, 300), (300, 40)])
def test_the_rounding_of_short_floats_is_not_an_eigenface(shape, offset, dtype, route):
    rng = np.random.default_rng(1)
    mixes, patterns = rng.normal(size=(shape[0], 6)), rng.normal(size=(6, shape[1]))
    stored = (mixes @ patterns + offset).astype(dtype)
    computed = mixes.astype(dtype) @ patterns.astype(dtype) + offset
    for x in (stored, computed):
        assert ec.fit(x, route=route).rank == 6
    assert not ec.fit(stored, m=6, route=route).is_partial


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_short_floats_keep_every_real_component(dtype, small):
    assert ec.fit((small.images / 255).astype(dtype)).rank == 399
    # Whole numbers were stored without rounding, so even one grey level of one pixel counts.
    x = hard_case("two faces a grey level apart", small)
    assert ec.fit(x.astype(dtype)).eigenvalues == pytest.approx([0.5])


def test_float32_is_multiplied_in_float64(small):
    x = (small.images / 255).astype(np.float32)
    assert_allclose(ec.fit(x).eigenvalues, ec.fit(x.astype(float)).eigenvalues, rtol=1e-10)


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


@pytest.mark.parametrize("axis", [0, 1])
def test_black_and_white_bytes_multiply_without_any_rounding(axis):
    x = np.random.default_rng(2).choice([0, 255], (8, 4096)).astype(np.uint8)
    x[0], x[1, :2048], x[1, 2048:] = 0, 0, 255  # as far from any shift as bytes can be
    x = x if axis else x.T
    centred = len(x) * x.astype(np.int64) - x.sum(axis=0, dtype=np.int64)
    exact = centred @ centred.T if axis else centred.T @ centred
    assert_array_equal(DataMatrix(x).product(axis), exact / len(x) ** 2)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("side", [512, 513, 1061])
def test_a_product_of_several_strips_is_exact_on_both_sides_of_its_diagonal(axis, side):
    x = np.random.default_rng(3).integers(0, 256, (side, 9), np.uint8)
    x = x if axis else x.T
    centred = len(x) * x.astype(np.int64) - x.sum(axis=0, dtype=np.int64)
    exact = centred @ centred.T if axis else centred.T @ centred
    assert_array_equal(DataMatrix(x).product(axis), exact / len(x) ** 2)


@pytest.mark.parametrize("shape", [(3000, 20), (20, 3000)])
@pytest.mark.parametrize("nudge", [0, 1e-6])
def test_bytes_divided_by_255_agree_with_lapack(shape, nudge):
    x = np.random.default_rng(4).integers(0, 256, shape) / 255
    x[-1, -1] += nudge  # too small to see, and must not be rounded away
    model = ec.fit(x)
    squares = np.linalg.svd(x - x.mean(axis=0), compute_uv=False)[: model.rank] ** 2
    assert_allclose(model.eigenvalues, squares / (len(x) - 1), rtol=1e-13)
    assert_allclose(model.mean, x.mean(axis=0), rtol=1e-13)
    assert ec.fit(x, m=3).total_variance == pytest.approx(x.var(axis=0, ddof=1).sum(), rel=1e-13)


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


def with_spectrum(singular_values, shape):
    """Data that has just these singular values, once it is centred."""
    rng, rank = np.random.default_rng(6), len(singular_values)
    mixes = rng.normal(size=(shape[0], rank))
    u = np.linalg.qr(mixes - mixes.mean(axis=0))[0]
    v = np.linalg.qr(rng.normal(size=(shape[1], rank)))[0]
    return (u * singular_values) @ v.T + rng.normal(size=shape[1]) * singular_values[0] / 100


def assert_is_the_start_of_lapack_s_svd(model, x):
    centred = x.reshape(len(x), -1) - x.mean(axis=0, dtype=float).ravel()
    squares = np.linalg.svd(centred, compute_uv=False) ** 2
    leading, close = squares[: model.rank], {"rtol": 0, "atol": 1e-12 * squares[0]}
    assert_allclose(model.singular_values**2, leading, **close)
    assert_allclose(model.variance_ratio, leading / squares.sum(), rtol=0, atol=1e-12)
    assert_allclose(model.basis @ model.basis.T, np.eye(model.rank), atol=1e-8)
    # Among equal eigenvalues any eigenvectors are right, so test what makes them eigenvectors.
    assert_allclose(model.basis @ centred.T @ centred, leading[:, None] * model.basis, **close)


SPECTRA = {
    "like faces": 1 / np.arange(1, 400),
    "all equal": np.ones(399),
    "nearly flat": np.linspace(1, 0.99, 399),
    "pairs": np.repeat(1 / np.arange(1, 200), 2),
    "seven equal": np.r_[2, np.ones(7), 0.5 / np.arange(1, 300)],
    "twelve equal": np.r_[2, np.ones(12), 0.5 / np.arange(1, 300)],
    "equal across the cut": np.r_[np.linspace(3, 2, 15), np.ones(30), 0.5 / np.arange(1, 300)],
    "twelve nearly equal": np.r_[2, 1 - 1e-11 * np.arange(12), 0.5 / np.arange(1, 300)],
    "falling steeply": 0.5 ** np.arange(28),
    "one giant": np.r_[1e6, 1 / np.arange(1, 300)],
    "tiny": 1e-60 / np.arange(1, 400),
    "huge": 1e100 / np.arange(1, 400),
    **{f"rank {rank}": 1 / np.arange(1, rank + 1) for rank in (1, 19, 20, 21, 45)},
}


@pytest.mark.parametrize("shape", [(400, 450), (450, 400)])
@pytest.mark.parametrize("name", SPECTRA)
def test_the_first_m_are_exact_on_hard_spectra(name, shape):
    x = with_spectrum(SPECTRA[name], shape)
    model = ec.fit(x, m=20)
    assert model.rank == min(20, len(SPECTRA[name]))
    assert model.is_partial == (len(SPECTRA[name]) > 20)
    assert_is_the_start_of_lapack_s_svd(model, x)


@pytest.mark.parametrize("name", ["like faces", "pairs", "seven equal", "rank 45", "huge"])
def test_lanczos_needs_no_help_from_the_full_decomposition(name):
    x = with_spectrum(SPECTRA[name], (450, 400))
    values, _ = leading_eigenpairs(DataMatrix(x).product(axis=0), 21)
    assert_allclose(values, SPECTRA[name][:21] ** 2, rtol=1e-11)


def test_lanczos_does_not_trust_itself_to_find_every_copy_of_an_eigenvalue():
    x = with_spectrum(SPECTRA["twelve equal"], (450, 400))
    assert leading_eigenpairs(DataMatrix(x).product(axis=0), 21) is None


def test_a_few_pixels_that_vary_among_many_that_do_not():
    x = np.zeros((500, 400), np.uint8)
    x[:, :30] = np.random.default_rng(7).integers(0, 256, (500, 30))
    assert_is_the_start_of_lapack_s_svd(ec.fit(x, m=20), x)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("form", ["bytes", "fractions", "float32", "offset", "colour", "mirrored"])
def test_the_first_m_are_those_of_the_full_fit(form, route, small):
    images = small.images[:, ::2]
    x = {
        "bytes": small.images,
        "fractions": small.images / 255,
        "float32": (small.images / 255).astype(np.float32),
        "offset": small.images + 1e6,
        "colour": np.stack([images, images[::-1] // 2, 255 - images], axis=-1)[:, :, ::2],
        "mirrored": np.concatenate([small.images[:200], small.images[:200, :, ::-1]]),
    }[form]
    model, full = ec.fit(x, m=15, route=route), ec.fit(x)
    assert_is_the_start_of_lapack_s_svd(model, x)
    assert_allclose(model.eigenfaces, full.eigenfaces[:15], atol=1e-9)  # signs included
    assert model.next_eigenvalue == pytest.approx(full.eigenvalues[15])


def test_the_first_hundred_of_yale(reference):
    x = np.load(reference / "course/YaleB_32x32.npy")
    model, peer = ec.fit(x, m=100), PCA(100, svd_solver="full").fit(x)
    assert_allclose(model.variance_ratio, peer.explained_variance_ratio_, rtol=1e-10)
    assert_allclose(model.eigenfaces, peer.components_, atol=1e-9)
    assert (model.count_above(0.001), model.count_to_reach(0.95)) == (46, 61)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("name", ["duplicates", "very near duplicates", "two faces"])
def test_m_near_and_above_the_rank(name, route, small):
    x = hard_case(name, small)
    full = ec.fit(x, route=route)
    for m in (max(1, full.rank - 1), full.rank, full.rank + 1, 10**30):
        model = ec.fit(x, m, route=route)
        assert (model.rank, model.is_partial) == (min(m, full.rank), m < full.rank)
        assert_allclose(model.eigenfaces, full.eigenfaces[:m], atol=1e-7)
        assert model.is_partial or model.variance_kept[-1] == 1


@pytest.mark.parametrize("m", [0, -1, 2.0, 0.95, "5", [3]])
def test_an_invalid_m_is_refused(m, small):
    with pytest.raises(ValueError, match="whole number from 1 up"):
        ec.fit(small, m)


@pytest.mark.parametrize("m", [1, 5])
def test_identical_faces_are_refused_at_any_m(m):
    with pytest.raises(ec.DataError, match="identical"):
        ec.fit(np.full((400, 400), 0.1), m)


@pytest.mark.parametrize("cut", [lambda x: ec.fit(x, m=20), lambda x: ec.fit(x).only(range(20))])
def test_a_partial_model_counts_as_the_full_one_or_refuses(cut, small):
    model, full = cut(small), ec.fit(small)
    for rule in (ec.Model.count_above, ec.Model.count_to_reach):
        for share in [0, *np.geomspace(1e-4, 1, 200), full.variance_kept[20]]:
            if rule(full, share) <= 20:
                assert rule(model, share) == rule(full, share)
            else:
                with pytest.raises(ValueError, match="more components than the model's 20"):
                    rule(model, share)


def test_a_partial_model_s_errors_count_what_it_leaves_out(small):
    model, training = ec.fit(small, m=20), small.images[~small.is_test]
    errors = [np.sqrt(np.mean((model.reconstruct(training, m) - training) ** 2)) for m in range(21)]
    assert_allclose(compression.training_errors(model), errors)
    assert_allclose(compression.face_errors(model, training, model.project(training)), errors)


def test_a_partial_model_holds_no_more_memory_than_its_components(small):
    tracemalloc.start()
    model = ec.fit(small, m=2, route="svd")
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 5 * model.eigenfaces.nbytes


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
