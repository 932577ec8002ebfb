"""The checker is never confidently wrong: right work is no slip, and nonsense has no cause."""

# ruff: noqa: F811

import itertools

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse.linalg
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import eigencore as ec
from eigencore.checking import OtherDataset, check
from tests.student_work import FACE, FORMS, M, homework, work, yale  # noqa: F401

ACCEPTED = ("correct", "convention")


def by_numpy(X, m):
    w, V = np.linalg.eigh(np.cov(X, rowvar=False, dtype=X.dtype))
    return w[::-1][:m], V[:, ::-1][:, :m]


def by_numpy_eig(X, m):
    w, V = np.linalg.eig(X.T @ X / (len(X) - 1))
    order = np.argsort(-w.real)[:m]
    return w[order], V[:, order]


def by_scipy(X, m):
    d = X.shape[1]
    w, V = scipy.linalg.eigh(X.T @ X / (len(X) - 1), subset_by_index=[d - m, d - 1])
    return w[::-1], V[:, ::-1]


def by_arpack(X, m):
    _, s, Vt = scipy.sparse.linalg.svds(X, m, random_state=0)
    return s[::-1] ** 2 / (len(X) - 1), Vt[::-1].T


def by_svd(X, m):
    _, s, Vt = np.linalg.svd(X, full_matrices=False)
    return s[:m] ** 2 / (len(X) - 1), Vt[:m].T


def by_gram(X, m):
    w, V = np.linalg.eigh(X @ X.T / (len(X) - 1))
    U = X.T @ V[:, ::-1][:, :m]
    return w[::-1][:m], U / np.linalg.norm(U, axis=0)


def by_scikit_learn(X, m):
    pca = PCA(m).fit(X)
    return pca.explained_variance_, pca.components_.T


LIBRARIES = [by_numpy, by_numpy_eig, by_scipy, by_arpack, by_svd, by_gram, by_scikit_learn]


def test_one_small_weight_is_enough_to_recognise_its_face(work):
    weights = work.centred @ work.U[:, 0]
    for face in np.abs(weights).argsort()[:5]:
        # Float32's error follows the length of the face, however small the weight comes out.
        verdict = work.check({"weights": np.float32([weights[face] + 2e-4])})
        assert (verdict.status, verdict.face) == ("correct", face)
        assert work.check({"weights": np.float32([weights[face] + 0.02])}).status == "unknown"


@pytest.mark.parametrize("seed", range(28))
def test_right_work_is_accepted_in_every_layout_type_and_library(work, seed):
    random = np.random.default_rng(seed)
    m, face, few = random.integers(1, 12), random.integers(work.n), random.integers(2, 12)
    X = work.centred.astype([np.float64, np.float32][seed // 7 % 2])
    values, U = LIBRARIES[seed % 7](X, m)
    U = U * random.choice([-1, 1], m).astype(X.dtype)
    images, weights = work.faces.layout.to_images, X @ U
    projections = weights @ U.T
    layouts = {
        "mean": [work.mean, images(work.mean)],
        "x": [X, X.T, X[face], images(X)],
        "S": [X.T @ X / (work.n - 1)],
        "Lambda": [values, np.diag(values), values[:, None]],
        "U": [U, U.T, images(U.T), U.T.reshape(m, *work.faces.shape[::-1])],
        "weights": [weights, weights.T, weights[:few], weights[:few].T, weights[face]],
        "projection": [
            *(projections, projections.T, projections[:few], projections[:few].T),
            *(projections[face], projections[face, :, None], images(projections[face])),
            *(projections + work.mean, images(projections[:few])),
            images(projections[face]).ravel(),
        ],
    }
    save = list(FORMS.values())[random.integers(2)]
    task = [{}, {"m": m}, {"m": m, "face": face}][seed % 3]
    for turn in range(10):
        answers = {name: each[turn % len(each)] for name, each in layouts.items()}
        if save is np.float32:
            answers = {name: save(answer.real) for name, answer in answers.items()}
        verdicts = check(answers, work.faces, model=work.model, **task)
        assert len(verdicts) == 7
        assert [v for v in verdicts if v.status not in ACCEPTED] == [], (turn, m)


@pytest.mark.parametrize("seed", range(12))
def test_random_arrays_get_no_pass_and_no_named_slip(work, seed):
    random, n, d = np.random.default_rng(seed), work.n, len(work.S)
    shapes = {
        "Lambda": [(2,), (3,), (M,), (d,)],
        "U": [(d,), (d, 2), (M, d), (n, 2)],
        "weights": [(2,), (3,), (n, 2), (3, 2)],
        "projection": [(d,), (3, d), (n, d)],
        "S": [(d, d)],
    }
    task = [{}, {"m": 2}, {"m": 2, "face": 0}][seed % 3]
    for name, shape in ((key, each) for key in shapes for each in shapes[key]):
        array = random.normal(size=shape) * 10 ** random.uniform(-6, 6) ** (seed % 2) * 100
        if name == "Lambda":
            array = np.sort(np.abs(array))[::-1]
        if name == "U" and len(shape) == 2 and seed % 4 < 2:
            array = np.linalg.qr(array).Q if shape[0] > shape[1] else np.linalg.qr(array.T).Q.T
        array = [array, np.float32(array), array.round(2)][seed // 4]
        (verdict,) = check({name: array}, work.faces, model=work.model, **task)
        assert (verdict.status, verdict.slips) == ("unknown", ()), (name, shape)


@pytest.mark.parametrize("m", [5, 30])
def test_everything_from_scikit_learn_is_accepted(yale, m):
    pca = PCA(m, random_state=0)  # its default solver is an approximate one at this size
    weights = pca.fit_transform(yale.X)
    names = ["components_", "explained_variance_", "explained_variance_ratio_", "singular_values_"]
    answers = {name: getattr(pca, name) for name in [*names, "mean_", "n_components_"]}
    answers |= {"weights": weights, "transformed": pca.transform(yale.X)}
    answers["reconstruction"] = pca.inverse_transform(pca.transform(yale.X[:1]))
    verdicts = check(answers, yale.faces, model=yale.model)
    assert len(verdicts) == 8
    assert [verdict for verdict in verdicts if verdict.status not in ACCEPTED] == []
    assert ("An approximate solver" in verdicts[0].slips) == (m == 30)
    assert "Eigenvectors as rows" not in verdicts[-1].slips


def test_standardised_pixels_are_a_convention_in_every_answer(work):
    for Z in (StandardScaler().fit_transform(work.X), work.centred / work.X.std(axis=0, ddof=1)):
        values, U = by_numpy(Z, M)
        answers = {"x": Z, "S": np.cov(Z.T), "L": values, "U": U, "weights": Z @ U}
        answers["projection"] = U @ U.T @ Z[FACE]
        verdicts = check(answers, work.faces)
        assert [v.summary for v in verdicts] == ["convention: Standardised pixels"] * 6


def gram_rows(h, unit=True):
    U = h.centred.T @ np.linalg.eigh(h.centred @ h.centred.T)[1][:, ::-1][:M].T
    return U / np.linalg.norm(U, axis=0) if unit else U


def uncentred(h, centre):
    data = centre(h.X)
    return data, np.linalg.eigh(data.T @ data / (h.n - 1))[1][:, ::-1][:, :M]


WRONG_VECTORS = [
    ("Rows for columns", "tall", lambda h: h.V[:, ::-1][:M].T),
    ("Rows for columns", "tall", lambda h: h.V[-M:].T),
    ("Rows for columns", "both", lambda h: h.U[::-1]),
    ("The smallest components", "tall", lambda h: h.V[:, :M]),
    ("Not of unit length", "both", lambda h: h.U * np.sqrt(h.values * (h.n - 1))),
    ("Gram eigenvectors used by rows", "wide", gram_rows),
    ("Gram eigenvectors used by rows", "wide", lambda h: gram_rows(h, unit=False)),
]


@pytest.mark.parametrize(
    ("slip", "shape", "make"),
    [
        (slip, shape, make)
        for (slip, where, make), shape in itertools.product(WRONG_VECTORS, ["tall", "wide"])
        if where in (shape, "both")
    ],
)
def test_a_slip_in_the_eigenvectors_is_named_in_what_follows(slip, shape, make):
    h = homework((12, 10), 400) if shape == "tall" else homework((16, 13), 90)
    U = make(h)
    answers = {"U": U, "weights": h.centred @ U, "its weights": h.centred[FACE] @ U}
    answers |= {"projection": U @ U.T @ h.centred[FACE], "projections": h.centred @ U @ U.T}
    for verdict in check(answers, h.faces, model=h.model):
        assert slip in verdict.slips, verdict
    for name, answer in answers.items():
        assert slip in check({name: answer}, h.faces, model=h.model, m=M, face=FACE)[0].slips, name


def test_rows_are_recognised_whatever_signs_the_library_gave(work):
    V = work.V * np.random.default_rng(0).choice([-1, 1], len(work.V))
    for rows in (V[:3], V[-3:], V[:, ::-1][:3]):
        assert work.check(rows.T @ rows @ work.centred[FACE]).slips == ("Rows for columns",)


@pytest.mark.parametrize(
    ("slip", "centre"),
    [
        ("Not centred", lambda X: X.astype(float)),
        ("Centred along the wrong axis", lambda X: X - X.mean(axis=1, keepdims=True)),
        ("Centred on a single number", lambda X: X - X.mean()),
        ("uint8 overflow", lambda X: (X - X.mean(axis=0).astype(np.uint8)).astype(float)),
    ],
)
def test_a_wrong_centring_is_named_in_the_centred_faces_and_the_weights(work, slip, centre):
    data, U = uncentred(work, centre)
    for answer in ({"centred": data}, {"weights": data @ U}, {"weights": data[FACE] @ U}):
        assert check(answer, work.faces, model=work.model)[0].slips == (slip,)


def test_later_steps_are_not_blamed_for_unexplained_eigenvectors(work):
    U = work.V[:, ::-1][:, 1:4]
    answers = {"projection": U @ U.T @ work.centred[FACE], "weights": work.centred @ U, "U": U}
    verdicts = check(answers, work.faces)
    assert [v.status for v in verdicts[:3]] == ["unknown"] * 3
    assert [v.headline for v in verdicts[:2]] == ["Follows from your eigenvectors"] * 2


def test_zeros_get_no_diagnosis(work):
    d = len(work.S)
    shapes = {"S": (d, d), "L": (2, 2), "U": (d, 2), "weights": 2, "projection": d, "mean": d}
    for task in ({}, {"m": 2, "face": 0}):
        verdicts = check({name: np.zeros(s) for name, s in shapes.items()}, work.faces, **task)
        assert [verdict.summary for verdict in verdicts] == ["unknown: All zeros"] * 6
    assert work.check(np.zeros(d), share=0.99, kind="projection").status == "correct"


def test_the_input_is_right_only_with_every_component(work):
    for face in (work.centred[FACE], work.centred):
        assert check({"projection": face}, work.faces)[0].summary == "slip: The face itself"
        assert check({"projection": face}, work.faces, m=len(work.S))[0].status == "correct"
    assert check({"projection": work.mean}, work.faces)[0].summary == "slip: Only the mean face"


def test_m_is_taken_from_the_other_arrays(work):
    def projection_beside(others, name="projection"):
        return check({name: work.projection, **others}, work.faces, model=work.model)[0]

    for others in ({"U": work.U[:, :2]}, {"Lambda": np.diag(work.values[:2])}, {"m": 2}):
        verdict = projection_beside(others)
        assert verdict.summary == "slip: Another number of components"
        U = work.U[:, :2]
        assert np.allclose(verdict.expected.ravel("F"), U @ U.T @ work.centred[FACE])
        assert projection_beside(others, f"projection_{M}").status == "correct"
    assert projection_beside({"U": work.V[:, ::-1]}).status == "correct"
    assert projection_beside({"U": work.V[:, ::-1][:, :9]}).status == "convention"


def test_what_the_student_started_from_is_no_answer(work):
    given = {"m": 5, "face": 17, "p": 0.07, "n": np.array([work.n]), "X": work.X, "mse": 12.5}
    verdicts = check(given | {"U": work.U, "top": work.values[0]}, work.faces)
    assert [(v.name, v.status) for v in verdicts] == [("U", "correct"), ("top", "correct")]
    with pytest.raises(ec.DataError, match="no arrays"):
        check(given, work.faces)


def test_work_for_another_dataset_gets_one_message(work):
    other = homework((11, 9), 300)
    answers = {"L": np.diag(other.values), "U": other.U, "projection": other.projection, "m": M}
    for given in (answers, {"U": other.U}, {"S": other.S}, {"projection": other.projection}):
        with pytest.raises(OtherDataset, match=f"99 values .* have {len(work.S)}"):
            check(given, work.faces)
    with pytest.raises(OtherDataset, match="99 values"):
        check(other.U, work.faces)

    same_size = ec.sample().resized(work.faces.shape)[300:].images.mT.reshape(100, -1)
    values, U = by_numpy(same_size - same_size.mean(axis=0), M)
    with pytest.raises(OtherDataset, match="same size"):
        check({"Lambda": values, "U": U}, work.faces)
    skipping = {"Lambda": work.values[1:], "U": work.U[:, 1:]}  # wrong, but on these faces
    assert [verdict.status for verdict in check(skipping, work.faces)] == ["unknown"] * 2
    # One array of the wrong size among right ones is just that.
    assert check({"U": other.U, "S": work.S}, work.faces)[1].status == "correct"


def test_orl_work_is_not_called_wrong_against_yale_b(yale, reference):
    X = np.loadtxt(reference / "course" / "faces_train.txt")  # also 32 x 32
    X -= X.mean(axis=0)
    values, U = by_svd(X, 2)
    with pytest.raises(OtherDataset, match="same size"):
        check({"L": values, "U": U, "proj": U @ U.T @ X[0]}, yale.faces, model=yale.model)
