"""What `ec.check` takes: files, modules and each form of the data; and how its verdicts print."""

# ruff: noqa: F811

import io
import json
import types
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import eigencore as ec
from eigencore import homework
from eigencore.checking import read_submission
from eigencore.io import export
from tests.student_work import FACE, M, work  # noqa: F401

STUDENT = """
import numpy as np
from scipy.linalg import eigh

def load_and_center_dataset(filename):
    x = np.load(filename)
    return x - x.mean(axis=0)

def get_covariance(dataset):
    return dataset.T @ dataset / (len(dataset) - 1)

def get_eig(S, k):
    w, V = eigh(S, subset_by_index=[len(S) - k, len(S) - 1])
    return np.diag(w[::-1]), V[:, ::-1]

def get_eig_perc(S, perc):
    w, V = eigh(S, subset_by_value=[perc * S.trace(), np.inf])
    return np.diag(np.flip(w)), np.fliplr(V)

def project_and_reconstruct_image(image, U):
    return U @ (U.T @ image)

def perturb_image(image, U, sigma):
    noise = np.random.default_rng(0).normal(0, sigma, U.shape[1])
    return U @ (U.T @ image + noise)

def combine_image(image1, image2, U, lam):
    return U @ (lam * U.T @ image1 + (1 - lam) * U.T @ image2)
"""


def module(right="", wrong=""):
    assert right in STUDENT
    student = types.ModuleType("student")
    exec(STUDENT.replace(right, wrong), vars(student))
    return student


def test_right_modules_are_correct(work):
    for functions, count in ((module(), 9), (vars(module()), 9), (homework, 12)):
        verdicts = ec.check(functions, work.faces, m=2, face=FACE)
        assert [verdict.summary for verdict in verdicts] == ["correct"] * count


@pytest.mark.parametrize(
    ("right", "wrong", "name", "summary"),
    [
        ("x - x.mean(axis=0)", "x", "load_and_center_dataset", "slip: Not centred"),
        ("x - x.mean(axis=0)", "(x - x.mean(0)).T", "load_and_center", "Returned something else"),
        ("x - x.mean(axis=0)", "(x - x.mean(0)).astype(int)", "load_and_center", "whole numbers"),
        ("U @ (U.T @ image)", "(U @ (U.T @ image)).round()", "project_and", "whole numbers"),
        ("x - x.mean(axis=0)", "(x - x.mean(0))[:9]", "load_and_center", "Returned something else"),
        ("(len(dataset) - 1)", "len(dataset)", "get_covariance", "convention: Divided by n"),
        ("return dataset.T", "dataset[:] = 0; 1 / 0; dataset.T", "get_cov", "Raised ZeroDivision"),
        ("return dataset.T", "raise SystemExit; dataset.T", "get_covariance", "Raised SystemExit"),
        ("return dataset.T", "dataset.T", "get_covariance", "unknown: Returned something else"),
        ("V[:, ::-1]", "V", "get_eig: U", "slip: Values reordered without their vectors"),
        ("np.diag(w[::-1]), V", "V", "get_eig", "unknown: Returned something else"),
        ("np.fliplr(V)", "np.flip(V)", "get_eig_perc: U", "slip: Rows for columns"),
        ("U @ (U.T @ image)", "image", "project_and", "slip: The face itself"),
        ("U @ (U.T @ image)", "U.T @ image", "project_and", "unknown: Returned something else"),
        ("U @ (U.T @ image)", "0 * image", "project_and", "unknown: All zeros"),
        ("normal(0, sigma,", "normal(0, sigma**0.5,", "perturb_image", "Not the noise"),
        ("image + noise)", "image + noise[0])", "perturb_image", "Not the noise"),
        ("image + noise)", "image) + np.resize(noise, len(U))", "perturb", "Noise on the pixels"),
        ("image1, image2, U", "image2, image1, U", "combine_image", "slip: The two shares swapped"),
        (
            "U @ (lam * U.T @ image1 + (1 - lam) * U.T @",
            "(lam * image1 + (1 - lam) *",
            "comb",
            "Pixels",
        ),
    ],
)
def test_one_slip_fails_only_its_own_function(work, right, wrong, name, summary):
    verdicts = ec.check(module(right, wrong), work.faces, model=work.model)
    (failed,) = (verdict for verdict in verdicts if verdict.status != "correct")
    assert failed.name.startswith(name) and summary in failed.summary


def test_a_function_gets_the_path_when_there_is_one(work, tmp_path):
    np.save(tmp_path / "faces.npy", work.X)
    student = module("np.load(filename)", "np.load(open(filename, 'rb'))")
    assert ec.check(student, tmp_path / "faces.npy")[0].status == "correct"
    assert "pass the path" in ec.check(student, work.faces)[0].message


def test_a_function_may_read_the_dataset_s_own_kind_of_file(work, tmp_path):
    np.savetxt(tmp_path / "faces.txt", work.X)
    for student in (module(), module("np.load(filename)", "np.loadtxt(filename)")):
        assert ec.check(student, tmp_path / "faces.txt")[0].status == "correct"


def test_the_model_may_be_the_fit_of_flat_vectors_but_not_of_other_faces(work):
    answers = {"U": work.U, "projection": work.projection}
    verdicts = ec.check(answers, work.X, model=ec.fit(work.X))
    assert [verdict.status for verdict in verdicts] == ["correct"] * 2
    with pytest.raises(ValueError, match="the fit of these faces"):
        ec.check(answers, work.X, model=ec.fit(work.X[:, ::-1]))


def test_commas_that_may_mark_thousands_are_not_taken_for_decimals(work, tmp_path):
    (path := tmp_path / "eigenvalues.txt").write_text("39,987\n21,004\n9,310\n")
    with pytest.raises(ec.DataError, match="thousands or decimals"):
        work.check(path)


def test_functions_are_checked_on_large_faces_too():
    assert {verdict.status for verdict in ec.check(module(), ec.sample()[:50])} == {"correct"}
    with pytest.raises(ec.DataError, match="none of the functions"):
        ec.check(io, ec.sample())


def test_every_form_of_the_data(work, tmp_path):
    np.save(tmp_path / "faces.npy", work.X)
    answers = {"U": work.U, "projection": work.projection}
    for data in (work.X, work.X.T, work.centred, tmp_path / "faces.npy", f"{tmp_path}/faces.npy"):
        assert [verdict.status for verdict in ec.check(answers, data)] == ["correct"] * 2
    assert ec.check(answers, work.faces.images)[0].summary == "convention: Another pixel order"
    assert len(ec.check((np.diag(work.values), work.U), work.X)) == 2

    table = np.random.default_rng(0).normal(size=(50, 7))  # no pictures at all
    w, V = np.linalg.eigh(np.cov(table.T))
    verdicts = ec.check({"S": np.cov(table.T), "L": w[::-1], "U": V[:, :-3:-1]}, table)
    assert [verdict.status for verdict in verdicts] == ["correct"] * 3
    with pytest.raises(ec.DataError, match="must be Faces"):
        ec.check(answers, None)


def test_files_of_every_kind_and_one_that_is_broken(work, tmp_path):
    np.savez(tmp_path / "a.npz", U=work.U, m=M)
    np.savetxt(tmp_path / "values.txt", work.values)
    savemat(tmp_path / "b.mat", {"U": -work.U})
    np.save(tmp_path / "S.npy", work.S)
    (tmp_path / "S.npy").write_bytes((tmp_path / "S.npy").read_bytes()[:999])
    (tmp_path / "README.txt").write_text("Run hw3.py")
    paths = sorted(tmp_path.iterdir())
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for path in paths:
            archive.write(path, f"hw/{path.name}")
    packed.name = "hw.zip"
    for files in (tmp_path, paths, packed, read_submission(*paths)):
        verdicts = ec.check(files, work.faces)
        assert [verdict.status for verdict in verdicts] == ["correct"] * 3 + ["unknown"]
        assert verdicts[3].name.endswith("S.npy") and "cut off" in verdicts[3].message
    assert ec.check(tmp_path / "a.npz", work.faces)[0].m == M


def test_a_file_is_never_run(work, tmp_path):
    (tmp_path / "hw.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n{STUDENT}")
    np.save(tmp_path / "U.npy", np.array([{}]), allow_pickle=True)
    with pytest.raises(ec.DataError, match="never run"):
        ec.check(tmp_path / "hw.py", work.faces)
    with pytest.raises(ec.DataError, match="pickled"):
        ec.check(tmp_path, work.faces)
    assert not (tmp_path / "ran").exists()


def test_answers_past_the_limit_are_refused_unread(tmp_path, monkeypatch):
    np.savez_compressed(tmp_path / "a.npz", S=np.zeros((600, 600)))
    for name in "bc":
        np.save(tmp_path / f"{name}.npy", np.ones(100_000))
    read = []
    monkeypatch.setattr("eigencore.checking.limits.MAX_ANSWER_MB", 1)
    monkeypatch.setattr(
        "eigencore.checking.reading.read_arrays",
        lambda file, _: read.append(file.name) or ec.io.read_arrays(file),
    )
    submission = read_submission(tmp_path)
    assert read == ["b.npy"] and submission.nbytes == 800_000
    assert ["up to 1 MB" in reason for reason in submission.unreadable.values()] == [True, True]


def test_strict_counts_conventions_as_slips(work):
    answers = {"S": np.cov(work.X.T, bias=True), "U": work.U}
    verdicts = ec.check(answers, work.faces, strict=True)
    assert [verdict.summary for verdict in verdicts] == ["slip: Divided by n", "correct"]


def test_verdicts_print_briefly_and_names_stay_text(work):
    verdicts = ec.check({"<b>U": work.U, "L": work.values[::-1]}, work.faces)
    first, second, advice = repr(verdicts).splitlines()
    assert (first, second) == ("<b>U – correct", "L – slip: Ascending order")
    assert advice.strip() == verdicts[1].message
    table = verdicts._repr_html_()
    assert table.count("<tr>") == 2 and "&lt;b&gt;U" in table and "<code>eigh</code>" in table
    assert verdicts[0]._repr_html_().count("<tr>") == 1


def test_a_compressed_mat_is_refused_from_its_header(tmp_path):
    savemat(tmp_path / "S.mat", {"S": np.zeros((6000, 6000))}, do_compression=True)
    (reason,) = read_submission(tmp_path / "S.mat").unreadable.values()
    assert "unpacked data" in reason and "256 MB" in reason


SAVERS = {
    "no index.csv": lambda path, a: pd.DataFrame(a).to_csv(path, index=False),
    "no header.csv": lambda path, a: pd.DataFrame(a).to_csv(path, header=False),
    "from R.csv": lambda path, a: (
        pd.DataFrame(a, index=range(1, len(a) + 1)).add_prefix("V").to_csv(path)
    ),
    "both.xlsx": lambda path, a: pd.DataFrame(a).to_excel(path),
    "no index.xlsx": lambda path, a: pd.DataFrame(a).to_excel(path, index=False),
    "caption above.txt": lambda path, a: path.write_text(f"Result:\n{a!r}\nDone...\n"),
    "caption beside.txt": lambda path, a: path.write_text(f"Result = {a}\n", "utf-16"),
    "sentence.txt": lambda path, a: path.write_text(f"My answer is {a}.\n"),
    "dict.json": lambda path, a: path.write_text(json.dumps({"m": M, "x1": a.tolist()}, indent=2)),
    "list.txt": lambda path, a: path.write_text(str([*map(list, a)] if a.ndim > 1 else list(a))),
    "noted.txt": lambda path, a: np.savetxt(path, a, header=f"shape: {[*a.shape]}"),
}


@pytest.mark.parametrize("form", SAVERS)
def test_numbering_and_captions_do_not_change_a_verdict(work, tmp_path, form):
    for name, array, summary in [
        ("mean", work.mean, "correct"),
        ("eigenvalues", work.values, "correct"),
        ("eigenvalues", work.values[::-1], "slip: Ascending order"),
        ("Lambda", np.diag(work.values), "correct"),
        ("eigenvectors", work.U[:, :3], "slip: Another number of components"),
        ("weights", work.centred[FACE] @ work.U, "correct"),
        ("projection", work.projection, "correct"),
    ]:
        path = tmp_path / f"{name}.{form.rpartition('.')[2]}"
        SAVERS[form](path, array)
        assert work.check(path, m=M, face=FACE).summary == summary


def test_a_true_zero_is_not_taken_for_a_heading(work):
    X = work.X.copy()
    X[:, 0] = 0
    (verdict,) = ec.check({"mean": X.mean(axis=0)}, X)
    assert verdict.status == "correct"


def test_each_array_of_a_printout_gets_its_own_verdict(work, tmp_path):
    path = tmp_path / "output.txt"
    path.write_text(f"Loading...\nEigenvalues: {work.values}\nCovariance:\n{work.S}\nm = 5\n")
    values, covariance = ec.check(path, work.faces, m=M)
    assert (values.name, values.status) == ("Eigenvalues", "correct")
    assert "Covariance in output.txt was printed with '...'" in covariance.message


def test_a_vector_as_r_prints_it(work, tmp_path):
    path = tmp_path / "eigenvalues.txt"
    path.write_text("[1] {:.2f} {:.2f} {:.2f}\n[4] {:.2f} {:.2f}\n".format(*work.values))
    assert work.check(path, m=M).status == "correct"


def test_half_precision_is_judged_by_its_own_digits(work):
    assert work.check({"mean": np.float16(work.mean)}).status == "correct"
    assert work.check({"projection": np.float16(work.projection)}).status == "correct"
    assert work.check({"mean": np.float16(work.mean + 3)}).status == "unknown"


def test_a_flattened_matrix_is_told_to_keep_its_shape(work):
    with pytest.raises(ec.DataError, match="flattened"):
        work.check({"eigenvectors": work.U.ravel()})


def test_a_right_array_under_the_name_of_another_is_a_slip(work):
    misnamed = {
        "eigenvalues": work.U,
        "eigenvectors": work.values,
        "explained_variance_ratio_": work.values,
        "covariance": np.diag(work.values),
        "reconstruction": work.centred[FACE] @ work.U,
    }
    for name, array in misnamed.items():
        assert work.check({name: array}).summary == "slip: Not what its name says"
    fair = {
        "projection_matrix": work.U,
        "components": work.centred @ work.U,
        "eigenfaces": work.values,
        "singular_values": np.linalg.svd(work.S)[1][:M],
    }
    for name, array in fair.items():
        assert work.check({name: array}).status == "correct"


def column(values, **options):
    return pd.Series(values).to_csv(**options)


EUROPEAN = {"sep": ";", "decimal": ",", "index": False}
TEXTS = {
    "a caption": lambda values: "Eigenvalues: " + ", ".join(f"{v:.2f}" for v in values),
    "an equals sign": lambda values: "top 5 = " + " ".join(map(str, values)) + "\r\n",
    "decimal commas": lambda values: column(values, header=False, **EUROPEAN),
    "decimal commas under a heading": lambda values: column(values, **EUROPEAN),
    "whole numbers beside an index": lambda values: column(
        values.round().astype(int), header=False
    ),
    "below a shape": lambda values: f"Eigenvalues shape: 5, 1\nEigenvalues: {values.tolist()}",
    "a caption and decimal commas": lambda v: "Top: " + " ".join(map(str, v)).replace(".", ","),
    "complex": lambda values: column(values + 0j),
    "shares beside them": lambda v: pd.DataFrame({"value": v, "share": v / v.sum()}).to_csv(),
}


@pytest.mark.parametrize("form", TEXTS)
def test_eigenvalues_as_students_write_them_down(work, tmp_path, form):
    (path := tmp_path / "eigenvalues.txt").write_text(TEXTS[form](work.values))
    verdict = work.check(path, m=M)
    assert verdict.summary == "correct"
    assert verdict.theirs == pytest.approx(work.values, abs=0.5)


def test_the_app_s_own_table_of_eigenvalues_and_complex_eigenvectors_are_read(work, tmp_path):
    (tmp_path / "eigenvalues.csv").write_bytes(export.eigenvalues_csv(work.model))
    pd.DataFrame(work.U + 0j).to_csv(tmp_path / "U.csv")
    assert [verdict.summary for verdict in ec.check(tmp_path, work.faces)] == ["correct"] * 2


def test_short_tables_and_captioned_rows_stay_tables(work, tmp_path):
    first, second = work.values[:2].round().astype(int)
    rows = (f"PC{k}: " + " ".join(map(str, u)) for k, u in enumerate(work.U.T, 1))
    for content in (f"0,{first}\n1,{second}\n", f"{first},0\n0,{second}\n", "\n".join(rows)):
        (path := tmp_path / "answer.txt").write_text(content)
        assert work.check(path).status in ("correct", "convention")


def test_beside_every_eigenvalue_a_projection_is_shown_at_its_own_m(work):
    _, verdict = ec.check({"eigenvalues": work.w[::-1], "projection": work.projection}, work.faces)
    assert verdict.summary == "correct" and f"top {M} eigenvectors" in verdict.message
    assert verdict.error < 1e-9 and verdict.expected == pytest.approx(verdict.theirs)


def test_a_mean_along_another_axis_is_named(work):
    assert work.check({"mean": work.X.mean()}).summary == "slip: Centred on a single number"
    assert work.check({"mu": work.X.mean(axis=1)}).summary == "slip: Centred along the wrong axis"
    beside = {"mean": work.mean, "mean_brightness": work.X.mean(), "mean_error": 3.5}
    assert work.check(beside).summary == "correct"
