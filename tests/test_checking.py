"""Every answer here, right or wrong, is worked out in plain NumPy as a student would."""

# ruff: noqa: F811

import tracemalloc

import numpy as np
import pytest
import scipy.linalg

import eigencore as ec
from eigencore.checking import check
from eigencore.faces import Layout
from tests.student_work import FACE, FORMS, Homework, M, as_text, work, yale  # noqa: F401


def solve(data, S):
    """The four answers that follow from a student's centred data and covariance matrix."""
    w, V = np.linalg.eigh(S)
    U = V[:, ::-1][:, :M]
    return {
        "covariance": S,
        "eigenvalues": w[::-1][:M],
        "eigenvectors": U,
        "projection": U @ (U.T @ data[FACE]),
    }


def assigned_in_place(X):
    X, mean = X.copy(), X.mean(axis=0)
    X[:] = (X - mean).astype(int)
    return X


CENTRINGS = [
    (None, lambda X: X - X.mean(axis=0)),
    ("Not centred", lambda X: X.astype(float)),
    ("Centred along the wrong axis", lambda X: X - X.mean(axis=1, keepdims=True)),
    ("Centred on a single number", lambda X: X - X.mean()),
    ("uint8 overflow", lambda X: X),
    ("uint8 overflow", lambda X: X - X.mean(axis=0).astype(np.uint8)),
    ("uint8 overflow", lambda X: (X - X.mean(axis=0).astype(np.uint8)).astype(float)),
    ("uint8 overflow", assigned_in_place),
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("slip", "centre"), CENTRINGS)
def test_centring_carries_into_every_answer(work, slip, centre, form):
    data = centre(work.X)
    for kind, answer in solve(data, data.T @ data / (work.n - 1)).items():
        verdict = work.check(FORMS[form](answer))
        assert (verdict.kind, verdict.slips) == (kind, (slip,) if slip else ())
        assert verdict.status == ("slip" if slip else "correct")


def test_np_cov_after_a_wrong_centring(work):
    data = work.X - work.X.mean(axis=1, keepdims=True)
    for answer in solve(data, np.cov(data.T)).values():
        assert work.check(answer).slips == ("Centred along the wrong axis",)


@pytest.mark.parametrize("form", ["%.18e", "%.6g"])
def test_single_precision_throughout(work, form):
    data = np.float32(work.X) - np.float32(work.X).mean(axis=0)
    S = data.T @ data / (work.n - 1)
    w, V = scipy.linalg.eigh(S)
    U = V[:, ::-1][:, :40]
    for answer in (S, w[::-1], U, U @ (U.T @ data[3]), U @ (U.T @ work.centred[3])):
        assert work.check(as_text(form)(answer)).summary == "correct"


def svd(data):
    return np.linalg.svd(data, full_matrices=False)


RIGHT = {
    "diagonal": lambda h: np.diag(h.values),
    "column": lambda h: h.values[:, None],
    "one value": lambda h: h.values[0],
    "all values": lambda h: h.w[::-1],
    "complex": lambda h: h.values.astype(complex),
    "from the Gram matrix": lambda h: np.linalg.eigvalsh(h.centred @ h.centred.T)[::-1] / (h.n - 1),
    "UtSU": lambda h: h.U.T @ h.S @ h.U,
    "signs": lambda h: h.U * [1, -1, -1, 1, -1],
    "one vector": lambda h: h.U[:, 0],
    "all vectors": lambda h: h.V[:, ::-1],
    "two decimals": lambda h: h.U.round(2),
    "eigenface images": lambda h: h.faces.layout.to_images(h.U.T),
    "projection image": lambda h: h.faces.layout.to_images(h.projection),
    "whole numbers": lambda h: h.projection.round(),
    "all projections": lambda h: h.centred @ h.U @ h.U.T,
    "projections as columns": lambda h: h.U @ h.U.T @ h.centred.T,
    "the first five projections": lambda h: h.centred[:5] @ h.U @ h.U.T,
    "projections of any faces": lambda h: h.centred[[40, 3, 77]] @ h.U @ h.U.T,
    "one face at several m": lambda h: [h.U[:, :m] @ h.centred[4].dot(h.U[:, :m]) for m in (2, 5)],
    "weights as columns": lambda h: h.U.T @ h.centred.T,
    "the first three faces' weights": lambda h: h.centred[:3] @ h.U,
    "every face's first weight": lambda h: h.centred @ h.U[:, 0],
    "centred faces": lambda h: h.centred,
    "weights": lambda h: h.centred[FACE] @ h.U,
    "all weights": lambda h: h.centred @ h.U,
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers(work, name):
    assert work.check(RIGHT[name](work)).status == "correct"


SLIPS = [
    (["Divided by n"], lambda h: np.cov(h.X.T, bias=True)),
    (["Divided by n"], lambda h: np.linalg.eigvalsh(np.cov(h.X.T, bias=True))[::-1][:M]),
    (["Not divided"], lambda h: h.centred.T @ h.centred),
    (["Not divided"], lambda h: svd(h.centred).S ** 2),
    (["Pixels divided by 255"], lambda h: np.cov(h.X.T / 255)),
    (["Shares of the variance"], lambda h: h.values / h.w.sum()),
    (["Not centred", "Divided by n"], lambda h: np.float64(h.X).T @ h.X / h.n),
    (["uint8 overflow", "Not divided"], lambda h: h.X.T @ h.X),
    (["Singular values for eigenvalues"], lambda h: svd(h.centred).S),
    (["Not centred", "Singular values for eigenvalues"], lambda h: svd(h.X).S[:M]),
    (["Square roots of the eigenvalues"], lambda h: np.sqrt(h.values)),
    (["Ascending order"], lambda h: h.w),
    (["Ascending order"], lambda h: np.diag(h.w[-M:])),
    (["Ascending order"], lambda h: h.V),
    (["Ascending order"], lambda h: h.V[:, -M:]),
    (["Divided by n", "Ascending order"], lambda h: h.w[-M:] * (h.n - 1) / h.n),
    (["Not sorted"], lambda h: h.values[[0, 2, 1, 4, 3]]),
    (["Not sorted"], lambda h: h.U[:, [0, 2, 1, 4, 3]]),
    (["The smallest components"], lambda h: h.w[:M]),
    (["The smallest components"], lambda h: h.V[:, :M]),
    (["The smallest components"], lambda h: h.V[:, :M] @ h.V[:, :M].T @ h.centred[FACE]),
    (["Rows for columns"], lambda h: np.cov(h.X)),
    (["Rows for columns"], lambda h: h.centred @ h.centred.T / (h.n - 1)),
    (["Rows for columns"], lambda h: np.linalg.eigvalsh(np.cov(h.X))[::-1][:M]),
    (["Eigenvectors as rows"], lambda h: svd(h.centred).Vh[:M]),
    (["Rows for columns"], lambda h: svd(h.centred).U[:, :M]),
    (["Eigenvectors as rows"], lambda h: h.V[:, ::-1].T),
    (["Rows for columns"], lambda h: h.V[-M:]),
    (["Rows for columns"], lambda h: h.V[::-1][:M].T),
    (["Rows for columns", "Ascending order"], lambda h: h.V[:, -M:][::-1]),
    (["Not of unit length"], lambda h: h.centred.T @ svd(h.centred).U[:, :M]),
    (["The mean added back"], lambda h: h.projection + h.mean),
    (["The mean added back"], lambda h: (h.projection + h.mean).astype(np.uint8)),
    (["The mean not taken off"], lambda h: h.U @ h.U.T @ h.X[FACE]),
    (["The mean not taken off"], lambda h: h.X[FACE] @ h.U),
    (["The mean not taken off", "The mean added back"], lambda h: h.U @ h.U.T @ h.X[FACE] + h.mean),
    (["The face itself"], lambda h: h.centred[FACE]),
    (["The face itself"], lambda h: h.X[FACE]),
    (["Standardised pixels"], lambda h: np.corrcoef(h.X.T)),
    (["Pixels divided by 255"], lambda h: h.projection / 255),
    (["Pixels divided by 255"], lambda h: h.centred @ h.U / 255),
    (["Whitened"], lambda h: h.centred @ h.U / np.sqrt(h.values)),
    (["A constant factor"], lambda h: h.S * (h.n - 1) / (h.n + 1)),
    (["A constant factor"], lambda h: h.values * 3),
    (["A constant factor"], lambda h: h.projection * 2),
    (["A constant factor"], lambda h: -h.projection),
    (["A constant factor"], lambda h: h.centred @ h.U / h.n),
    (["A constant factor"], lambda h: h.centred @ h.U @ h.U.T / 5),
    (["Ascending order"], lambda h: h.centred @ h.U[:, ::-1]),
    (["Not sorted"], lambda h: h.centred @ h.U[:, [0, 2, 1, 4, 3]]),
]
CONVENTIONS = (
    "Divided",
    "Not divided",
    "Pixels",
    "Shares",
    "The mean added",
    "Eigenvectors as rows",
    "Standardised",
    "Whitened",
)


@pytest.mark.parametrize(("slips", "make"), SLIPS, ids=[" + ".join(s) for s, _ in SLIPS])
def test_slips_are_named(work, slips, make):
    verdict = work.check(make(work))
    assert list(verdict.slips) == slips
    is_convention = all(slip.startswith(CONVENTIONS) for slip in slips)
    assert verdict.status == ("convention" if is_convention else "slip")


def nudged(array, by):
    array = array.copy()
    array.flat[array.size // 2] += by * np.abs(array).max()
    return array


UNKNOWN = {
    "one entry of S": lambda h: nudged(h.S, 1e-3),
    "one entry, divided by n": lambda h: nudged(np.cov(h.X.T, bias=True), 1e-3),
    "one eigenvalue": lambda h: nudged(h.values, 1e-3),
    "a guess": lambda h: np.array([float(f"{value:.0e}") for value in h.values]),
    "small numbers": lambda h: np.array([0.03, 0.02]),
    "skips the first": lambda h: h.V[:, ::-1][:, 1:M],
    "one vector entry": lambda h: nudged(h.U, 0.01),
    "turned": lambda h: h.U[:, :2] @ np.array([[0.8, 0.6], [-0.6, 0.8]]),
    "one vector twice": lambda h: h.U[:, [0, 0]],
    "identity": lambda h: np.eye(len(h.S))[:, :M],
    "whole numbers that end in zeros": lambda h: (
        np.arange(-60, 2 * len(h.S) - 60).clip(0).reshape(-1, 2)
    ),
    "zero vectors": lambda h: np.zeros_like(h.U),
    "one pixel": lambda h: nudged(h.projection, 0.01),
    "noise": lambda h: np.random.default_rng(0).normal(0, 30, len(h.S)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", UNKNOWN)
def test_nothing_is_guessed(work, name, form):
    verdict = work.check(FORMS[form](UNKNOWN[name](work)))
    assert (verdict.status, verdict.slips) == ("unknown", ())
    assert verdict.error > 0


def test_how_far_off_and_what_to_show(work):
    verdict = work.check(work.S + 0.02 * work.S[::-1])
    assert verdict.error == pytest.approx(0.02)
    assert "2%" in verdict.message
    assert verdict.display == "matrix"
    assert "1.02 times" in work.check(work.S * 1.02).message
    assert np.allclose(verdict.expected, work.S[:6, :6])

    verdict = work.check(work.projection + work.mean)
    assert (verdict.display, verdict.face, verdict.m) == ("images", FACE, M)
    upright = work.projection.reshape(work.faces.shape, order="F")
    assert np.allclose(verdict.expected, [upright])
    assert np.allclose(verdict.theirs, [upright + work.faces.images.mean(axis=0)])

    verdict = work.check(-work.U)
    assert np.allclose(verdict.theirs, verdict.expected)


def test_rotation_among_equal_eigenvalues():
    axes = np.linalg.qr(np.random.default_rng(0).normal(size=(12, 4))).Q.T
    spread = axes * np.array([[9], [5], [5], [2]])
    work = Homework(np.vstack([spread, -spread]) + 50, (4, 3))
    turned = np.array([axes[0], 0.6 * axes[1] + 0.8 * axes[2], 0.8 * axes[1] - 0.6 * axes[2]]).T
    assert work.check(turned).status == work.check(turned[:, :2]).status == "correct"
    assert work.check(turned[:, [0, 1, 1]]).status == "unknown"


def test_values_reordered_without_their_vectors(work):
    for vectors in (work.V[:, -M:], work.V[:, :M]):
        values, left = check({"Lambda": np.diag(work.values), "U": vectors}, work.faces)
        assert (values.name, values.status) == ("Lambda", "correct")
        assert left.headline == "Values reordered without their vectors"
    both = check({"w": work.w[-M:], "v": work.V[:, -M:]}, work.faces)
    assert [verdict.headline for verdict in both] == ["Ascending order"] * 2


def test_what_was_asked(work):
    w, V = work.w[::-1], work.V[:, ::-1]
    shares = w / w.sum()
    each, together = np.sum(shares > 0.02), np.argmax(shares.cumsum() >= 0.02) + 1
    for count, slips in [
        (each, ()),
        (together, ("A cumulative threshold",)),
        (each + 1, ("Another number of components",)),
    ]:
        U = V[:, :count]
        for answer in (w[:count], U, U @ U.T @ work.centred[FACE]):
            assert work.check(answer, share=0.02).slips == slips
            assert (work.check(answer, m=each).status == "correct") == (count == each)
    assert work.check(V[:, :0], share=0.9).status == "correct"
    assert work.check(w[:0], m=2).status == "slip"
    assert work.check(work.projection, face=FACE, m=M).status == "correct"
    assert f"face {FACE}, not face 18" in work.check(work.projection, face=18).message


def test_a_split_means_the_training_faces(work):
    faces = work.faces.with_test(np.arange(work.n) >= 60)
    training = work.X[:60]
    answers = solve(work.X - training.mean(axis=0), np.cov(training.T))
    assert {verdict.status for verdict in check(answers, faces)} == {"correct"}
    on_all = check(solve(work.centred, work.S), faces)
    assert {verdict.headline for verdict in on_all} == {"Computed on all the faces"}
    U = answers["eigenvectors"]
    (held_out,) = check(U @ U.T @ (work.X[70] - training.mean(axis=0)), faces)
    assert (held_out.status, held_out.face) == ("correct", 70)


@pytest.mark.parametrize("form", [*FORMS.values(), np.round])
def test_dividing_by_n_is_caught_on_yale_b(yale, form):
    for right in (yale.S, yale.values[:2]):
        assert yale.check(form(right)).status == "correct"
        assert yale.check(form(right * 2413 / 2414)).headline == "Divided by n"


def test_the_assignment_on_yale_b(yale):
    w, U = scipy.linalg.eigh(yale.S, subset_by_index=[1022, 1023])
    answers = {"L": np.diag(w[::-1]), "U": U[:, ::-1], "proj": U @ U.T @ yale.centred[0]}
    verdicts = check(answers, yale.faces, model=yale.model, share=0.07, face=0)
    assert [(verdict.status, verdict.m) for verdict in verdicts] == [("correct", 2)] * 3


def test_large_faces_need_no_square_matrix():
    faces = ec.Faces.of(ec.sample().images[:40])
    uncentred = svd(faces.vectors).Vh[:M].T
    tracemalloc.start()
    verdicts = check({"U": uncentred, "V": uncentred[::-1] + 0.001}, faces)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [verdict.slips for verdict in verdicts] == [("Not centred",), ()]
    assert peak < faces.vectors.shape[1] ** 2


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array(["a", "b"]), "numbers"),
        ([[1, 2], [3]], "length"),
        (np.array([1, np.nan]), "NaN"),
        (np.array([1 + 1j, 2]), "eigh"),
        (np.ones((2, 3, 4)), "shape"),
        (np.ones((2, 3, 4, 5)), "shape"),
        (np.empty(0), "empty"),
        (np.broadcast_to(1.0, (10304, 10304)), "810 MB"),
        ({}, "no arrays"),
    ],
)
def test_bad_input_names_the_cause(work, array, cause):
    with pytest.raises(ec.DataError, match=cause):
        work.check(array)


def test_a_stray_array_does_not_stop_the_others(work):
    stray, values = check({"names": np.array(["a"]), "values": work.values}, work.faces)
    assert (stray.kind, stray.status, values.status) == (None, "unknown", "correct")
    with pytest.raises(ec.DataError, match="covariance"):
        work.check(work.values, kind="covariance")


def test_the_mean_face_shows_no_slip(work):
    verdict = work.check(work.mean)
    assert (verdict.status, verdict.slips) == ("correct", ()) and "mean face" in verdict.message
    assert work.check(work.mean, m=M).status == "slip"


def test_a_plainly_reshaped_projection_is_correct(work):
    for shape in (work.faces.shape, work.faces.shape[::-1]):
        verdict = work.check(work.projection.reshape(shape))
        assert (verdict.status, verdict.face, verdict.m) == ("correct", FACE, M)


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("order", "CF")
def test_colour_is_checked_in_the_source_s_order(order, planar):
    layout = Layout((8, 6), order, channels="planar" if planar else "interleaved")
    tints = np.random.default_rng(0).uniform(0.5, 1, (90, 1, 1, 3))
    images = np.uint8(ec.sample().resized((8, 6)).images[:90, ..., None] * tints)
    faces, X = ec.Faces.of(images, order=order, planar=planar), layout.to_vectors(images)
    for slip, centre in CENTRINGS[:2]:
        data = centre(X)
        answers = solve(data, data.T @ data / 89)
        answers["eigenface images"] = layout.to_images(answers["eigenvectors"].T)
        answers["projected image"] = layout.to_images(answers["projection"])
        verdicts = check(answers, faces)
        assert [verdict.slips for verdict in verdicts] == [(slip,) if slip else ()] * 6
        assert np.allclose(verdicts[3].theirs, [answers["projected image"]])
