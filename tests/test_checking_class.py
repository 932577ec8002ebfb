"""Marking a whole class, from the library and from the command."""

import csv
import io
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import eigencore as ec
from eigencore.checking import holds_a_class, mark_class
from eigencore.checking.command import main
from tests.student_work import FACE, M, homework

WORK = homework((16, 13), 90)
RIGHT = {"Lambda": np.diag(WORK.values), "U": WORK.U, "projection": WORK.projection}


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def npz(**arrays):
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def mark(files, **options):
    return mark_class(io.BytesIO(zipped(files)), WORK.faces, model=WORK.model, **options)


@pytest.fixture(scope="module")
def files():
    by_n = RIGHT | {"Lambda": WORK.values * 89 / 90}
    other = homework((11, 9), 300)
    return {
        "hw3/ada.npz": npz(**RIGHT, m=M),
        "hw3/bo/eigenvalues.npy": npy(WORK.values[::-1]),
        "hw3/bo/vectors.npy": npy(WORK.U[:, ::-1]),
        "hw3/bo/hw3.py": b"raise SystemExit",
        "hw3/cy.zip": zipped({f"work/{name}.npy": npy(array) for name, array in by_n.items()}),
        "hw3/di.zip": zipped({"U.npy": npy(WORK.U)})[:-30],
        "hw3/ed.npz": npz(U=other.U, Lambda=other.values),
        "hw3/=SUM(A1)<script>.npz": npz(**by_n),
        "hw3/flo.py": b"raise SystemExit",
        "hw3/.DS_Store": b"",
        "__MACOSX/hw3/._ada.npz": b"",
    }


def test_the_table_and_the_tally(files):
    steps = []
    marks = mark(files, m=M, face=FACE, progress=lambda fraction, text: steps.append(fraction))
    assert marks.questions == ["eigenvalues", "eigenvectors", "projection"]
    rows = {row["student"]: [*row.values()][1:] for row in marks.table}
    assert rows["ada"] == ["correct", "correct", "correct", 3, ""]
    assert rows["bo"] == ["slip: Ascending order", "slip: Ascending order", "missing", 0, ""]
    assert rows["cy"] == ["convention: Divided by n", "correct", "correct", 3, ""]
    for student, cause in {"di": "damaged", "ed": "another dataset", "flo": "never run"}.items():
        assert rows[student][:4] == ["missing"] * 3 + [0] and cause in rows[student][4]
    assert [[*row.values()] for row in marks.tally] == [
        ["Divided by n", "convention", 2],
        ["Ascending order", "slip", 1],
    ]
    assert steps == pytest.approx(np.arange(1, 8) / 7)
    assert marks.verdicts["ada"][1].theirs.shape == (4, 16, 13)

    strict = mark(files, strict=True)
    assert (strict.table[3]["student"], strict.table[3]["right"]) == ("cy", 2)
    assert strict.tally[0] == {"slip": "Divided by n", "status": "slip", "students": 2}


def test_the_downloads_keep_names_as_text(files):
    marks = mark(files)
    archive = zipfile.ZipFile(io.BytesIO(marks.all_zip()))
    assert archive.read("marks.csv") == marks.marks_csv()
    assert len(archive.namelist()) == 2 + 7
    rows = list(csv.reader(marks.marks_csv().decode("utf-8-sig").splitlines()))
    assert rows[1][0] == "'=SUM(A1)<script>"
    page = archive.read("feedback/_SUM_A1_script_.html").decode()
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert "Divided by n" in page and page.count("<img") == 4 + 4 + 1 + 1


@pytest.mark.parametrize(
    ("pattern", "student"),
    [
        ("{who}lee_10{k}_9{k}7{file}_{name}.npy", "annlee_101"),
        ("{who}lee_LATE_10{k}_9{k}7{file}_{name}-1.npy", "annlee_LATE_101"),
        ("{who} Lee_10{k}_assignsubmission_file_/{name}.npy", "ann Lee_101"),
        ("{who} Lee_10{k}_assignsubmission_file_{name}.npy", "ann Lee_101"),
        ("HW 3_{who}7_attempt_2024-02-01-10-00-00_{name}.npy", "ann7"),
        ("1{k}-55 - {who} Lee - Feb 1, 2024 1000 AM/{name}.npy", "11-55 - ann Lee"),
        ("HW_3_{who}_lee_attempt_2024-02-01-10-00-00_{name}.npy", "ann_lee"),
        ("gradebook/Eigenvalues_{who}_attempt_2024-02-01-10-00-00_{name}.npy", "ann"),
        ("1{k}-55 - {who} Lee - Feb 1, 2024 9 30 PM - {name}.npy", "11-55 - ann Lee"),
        ("1{k}-55 - {who} Lee - 1 February 2024 1000 AM - {name}.npy", "11-55 - ann Lee"),
        ("1{k}-55 - {who} Lee - Feb 1, 2024 10_00\u202fAM - {name}.npy", "11-55 - ann Lee"),
        ("1{k}-55 - {who} Lee - 1 f\xe9vrier 2024 2359 - {name}.npy", "11-55 - ann Lee"),
        ("pca_hw_3_2026{k}_{name}.npy", "pca_hw_3_20261"),
        ("Part {file}_{who}_attempt_2024-02-01-10-00-0{file}_{name}.npy", "ann"),
        ("hw3/project1-{who}/{name}.npy", "project1-ann"),
        ("hw3/eigenfaces_{who}/{name}.npy", "eigenfaces_ann"),
        ("{who} Lee - {name}.npy", "ann Lee"),
        ("assignment_1_export/submission_{k}/{name}.npy", "submission_1"),
        ("{who}_lee_{name}.npy", "ann_lee"),
        ("class\\{who}\\{name}.npy", "ann"),
    ],
)
def test_course_sites_names(pattern, student):
    marks = mark(
        {
            pattern.format(who=who, k=k, file=file, name=name): npy(array)
            for k, who in enumerate(["ann", "valerie"], 1)
            for file, (name, array) in enumerate(RIGHT.items())
        }
    )
    assert [row["right"] for row in marks.table] == [3, 3]
    assert marks.table[0]["student"] == student


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("HW3_ann_attempt_2024-02-01-09-00-00_", "HW3_ann_attempt_2024-02-01-10-00-00_"),
        ("1-5 - ann - Sep 30, 2024 1159 PM/", "1-5 - ann - Oct 1, 2024 901 AM/"),
        ("1-5 - ann - 9 May 2024 901 AM - ", "1-5 - ann - 9 May 2024 105 PM - "),
    ],
)
def test_the_latest_attempt_at_each_answer_counts(first, second):
    wrong = npz(**RIGHT | {"Lambda": WORK.values[::-1]})
    mended = mark({f"{first}all.npz": wrong, f"{second}Lambda.npy": npy(WORK.values)})
    spoilt = mark({f"{first}all.npz": npz(**RIGHT), f"{second}new.npz": wrong})
    assert [row["right"] for row in mended.table + spoilt.table] == [3, 2]


def test_a_later_attempt_keeps_what_it_does_not_replace():
    first, second = (f"HW3_ann_attempt_2024-02-0{day}-10-00-00_" for day in "12")
    files = {
        f"{first}eigenvalues.npz": npz(arr_0=WORK.values),
        f"{first}projection.npy": npy(WORK.projection + 9.5),
        f"{first}mean.npy": npy(WORK.mean)[:-9],
        f"{second}eigenvectors.npz": npz(arr_0=WORK.U),
        f"{second}projection (1).npy": npy(WORK.projection),
    }
    (row,) = mark(files).table
    assert row["right"] == 3 and "mean.npy" in row["notes"]


def test_a_second_copy_answers_no_second_question():
    files = {f"s{k}.npz": npz(L=WORK.values, L_prop=WORK.values[:2]) for k in range(7)}
    row = mark(files | {"t.npz": npz(**{"L": WORK.values, "L (1)": WORK.values})}).table[-1]
    assert (row["eigenvalues: L_prop"], row["right"]) == ("missing", 1)


def test_one_student_s_files_are_no_class():
    for names in (["get_eig", "U", "project_and_rebuild"], ["a/eigenvalues", "a/eigenfaces_final"]):
        assert not holds_a_class(io.BytesIO(zipped({f"{name}.npy": b"" for name in names})))


def test_answers_under_other_names_go_in_the_class_s_columns():
    def both(long, short):
        return npz(U=WORK.U, **{long: WORK.values, short: WORK.values[:2]})

    files = {f"s{k}.npz": both("L", "L_prop") for k in range(7)}
    files |= {"t.npz": both("L-1", "L_prop-1"), "u.npz": both("values", "values_prop")}
    files["v.npz"] = npz(U=WORK.U, L=WORK.values, L_prop=WORK.values[:2], L_again=WORK.values)
    table = mark(files, m=M).table
    assert [row["right"] for row in table] == [2] * 10
    assert {row["eigenvalues: L"] for row in table} == {"correct"}
    assert [row["eigenvalues"] for row in table] == [""] * 9 + ["correct"]


def test_an_initial_is_no_answer_and_a_known_student_keeps_short_names():
    files = {f"Patel_{initial}.npz": npz(**RIGHT) for initial in "SVA"}
    files |= {"ada_U.npy": npy(WORK.U), "ada_Xc.npy": npy(WORK.centred), "ada_output.txt": b"done"}
    files["ada_L.npz"] = npz(L=WORK.values)
    assert [*mark(files).verdicts] == ["ada", "Patel_A", "Patel_S", "Patel_V"]


def test_letters_that_all_name_matrices_are_no_initials():
    files = {f"{who}_{name}.npz": npz(U=WORK.U) for who in ("ada", "bo") for name in "SU"}
    assert [*mark(files).verdicts] == ["ada", "bo"]


def test_students_filed_by_section_get_a_note():
    files = {f"{path}/U.npy": npy(WORK.U) for path in ("one/ada", "one/bo", "two/cy")}
    assert ["different students" in row["notes"] for row in mark(files).table] == [True, False]


def test_a_class_of_one_and_one_array_each():
    assert [row["student"] for row in mark({"ann/U.npy": npy(WORK.U)}).table] == ["ann"]
    marks = mark({f"all/{who}.npy": npy(WORK.projection) for who in ("Uma", "Valerie", "Vincent")})
    assert [row["projection"] for row in marks.table] == ["correct"] * 3


def test_what_counts_as_missing():
    files = {f"s{k}.npz": npz(U=WORK.U) for k in range(8)} | {"t.npz": npz(U=WORK.U, S=WORK.S)}
    first = mark(files, face=0).table[0]
    assert (first["covariance"], first["projection"]) == ("", "missing")


def test_two_answers_of_one_kind_get_a_column_each():
    both = {"L": WORK.values, "L_prop": WORK.values[:2]}
    marks = mark({"a.npz": npz(**both), "b.npz": npz(**both), "c.npz": npz(L=WORK.values)})
    assert marks.questions == ["eigenvalues: L", "eigenvalues: L_prop"]
    assert [*marks.table[2].values()][1:3] == ["correct", "missing"]


def test_the_command(files, tmp_path, capsys):
    np.save(data := tmp_path / "faces.npy", WORK.X)
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path)
    out = tmp_path / "hw3" / "marks"
    words = [str(data), str(tmp_path / "hw3"), "--m", str(M), "--face", str(FACE)]
    assert main(words) == 0 and not out.exists()
    printed = capsys.readouterr()
    assert "Marked 7 of 7" in printed.err

    command = [sys.executable, "-m", "eigencore", "check", *words, "--out", str(out)]
    assert "2  Divided by n" in subprocess.run(command, capture_output=True, text=True).stdout
    assert main([*words, "--out", str(out)]) == 0  # the earlier marks are no student
    expected = mark(files, m=M, face=FACE).marks_csv()
    assert (out / "marks.csv").read_bytes() == expected == printed.out.encode()
    assert len(list(out.glob("feedback/*.html"))) == 7
    assert "<img" in (out / "feedback" / "ada.html").read_text()


def test_mistakes_in_the_command_are_one_line(tmp_path, capsys):
    np.save(data := tmp_path / "faces.npy", WORK.X)
    (tmp_path / "empty").mkdir()
    (tmp_path / "one.zip").write_bytes(zipped({"a.npz": npz(U=WORK.U)}))
    for name, options, cause in [
        ("absent", [], "no folder or zip"),
        ("empty", [], "0 submissions"),
        ("faces.npy", [], "not a folder or a zip"),
        ("one.zip", ["--face", "90"], "0 to 89"),
    ]:
        assert main([str(data), str(tmp_path / name), *options]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line


def test_pages_on_disk_keep_no_pictures_in_memory(tmp_path):
    marks = mark({"Ann.npz": npz(**RIGHT), "ann.npz": npz(**RIGHT)}, out=tmp_path)
    assert sorted(path.name.lower() for path in tmp_path.glob("*/*")) == ["ann.html", "ann_.html"]
    assert marks.verdicts["ann"][1].theirs.size == 0
    with pytest.raises(ec.DataError, match="new folder"):
        mark_class(tmp_path, WORK.faces, out=tmp_path)


LEFT = np.linalg.svd(WORK.centred, full_matrices=False)[0][:, :M]
EXTRAS = {
    "idx": np.argsort(WORK.w)[::-1][:M],
    "cumulative_variance": WORK.values.cumsum() / WORK.w.sum(),
    "explained_percent": 100 * WORK.values / WORK.w.sum(),
    "residual": WORK.centred[FACE] - WORK.projection,
    "reconstruction_errors": np.linspace(30, 3, 10),
    "u": LEFT,
    "gram": WORK.centred @ WORK.centred.T,
    "L": WORK.centred @ WORK.centred.T,
    "X": WORK.X / 255,
    "notes": np.array([9.5, 4.25, 1.125]),
}


@pytest.mark.parametrize("name", EXTRAS)
def test_working_saved_beside_right_answers_costs_no_mark(name):
    marks = mark({"a.npz": npz(**RIGHT), "b.npz": npz(**RIGHT, **{name: EXTRAS[name]})}, m=M)
    assert [row["right"] for row in marks.table] == [3, 3]
    assert not [row for row in marks.tally if row["status"] == "slip"]


def test_the_left_singular_vectors_alone_and_a_second_wrong_answer_still_cost_a_mark():
    files = {
        "a.npz": npz(**RIGHT | {"U": LEFT}),
        "b.npz": npz(**RIGHT, U_prop=WORK.U[:, ::-1]),
        "c.npz": npz(U=WORK.U, projection=WORK.projection, notes=EXTRAS["notes"]),
        "d.npz": npz(**RIGHT, eigenfaces=LEFT),
        "e.npz": npz(**RIGHT, projection_idx1=WORK.projection + 5.5),
        "f.npz": npz(**RIGHT, values_in_order=WORK.values[::-1].round()),
    }
    assert [row["right"] for row in mark(files, m=M).table] == [2] * 6


def test_loose_files_with_long_names_stay_with_their_student():
    answers = {
        "eigen_values": WORK.values,
        "components": WORK.U,
        "mean_face": WORK.mean,
        "projection_5": WORK.projection,
        "eigenfaces_U": WORK.U,
    }
    students = ["ada", "ada_lee", "bo"]
    files = {f"{who}_{name}.npy": npy(array) for who in students for name, array in answers.items()}
    marks = mark(files | {"ada_hw3.py": b"", "ada_lee_hw3.py": b"", "bo_chen.npz": npz(U=WORK.U)})
    rights = {row["student"]: row["right"] for row in marks.table}
    assert rights == {"ada": 5, "ada_lee": 5, "bo": 5, "bo_chen": 1}


@pytest.mark.parametrize("pattern", ["pca_project_{}.npz", "hw3_eigenfaces_{}.npz", "maria_{}.npz"])
def test_students_whose_names_begin_alike_stay_apart(pattern):
    files = {pattern.format(who): npz(**RIGHT) for who in ("ada", "valdez", "20417")}
    marks = mark(files | {"maria_eigenvalues.npy": npy(WORK.values)})
    assert sorted(row["right"] for row in marks.table) == [1, 3, 3, 3]


def test_a_wrong_sigma_is_no_working_and_a_stray_mean_spoils_nothing():
    work = {"Sigma": np.cov(WORK.X), "U": WORK.U, "mean_face": WORK.mean, "mean": WORK.X.mean()}
    found = {verdict.name: verdict.summary for verdict in ec.check(work, WORK.faces)}
    assert found == {"Sigma": "slip: Rows for columns", "U": "correct", "mean_face": "correct"}
