"""Sets of files: their names, the tables that list them, and formats that are not read."""

import gzip
import io
import tarfile
import threading
import zipfile
from unicodedata import normalize

import numpy as np
import psutil
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import eigencore as ec
from eigencore.checking import mark_class
from eigencore.io import export, interpret, limits, load, read
from tests.test_io_support import mat, npy, npz, picture, table, tarred, upload, zipped

PEOPLE = np.repeat(["Tom", "José", "Bob"], 3)  # not in sorted order
FILES = [f"{name}{index % 3}.png" for index, name in enumerate(PEOPLE)]


def pictures(small, names):
    return [picture(name, image) for name, image in zip(names, small.images[::7], strict=False)]


def listing(files, labels=PEOPLE, header=("file", "label")):
    return upload("labels.csv", table(zip(files, labels, strict=False), header=header))


def assert_labelled(faces, small, labels=PEOPLE):
    """Each face has the label that it was listed with, whatever order they were loaded in."""
    found = {image.tobytes(): y for image, y in zip(faces.images, faces.labels, strict=True)}
    assert [found[image.tobytes()] for image in small.images[::7][: len(labels)]] == list(labels)


def unflagged(files):
    """A zip with UTF-8 names that does not say so, as the zip command writes it."""
    masked = [upload(file.name.replace("é", "??"), file.getvalue()) for file in files]
    return upload("faces.zip", zipped(masked).getvalue().replace(b"Jos??", "José".encode()))


@pytest.mark.parametrize(
    "pack",
    [
        unflagged,
        lambda files: zipped([upload(normalize("NFD", f.name), f.getvalue()) for f in files]),
        lambda files: tarred(files, format=tarfile.GNU_FORMAT, encoding="latin-1"),
    ],
)
def test_accents_in_names_are_the_same_from_any_system(small, pack):
    faces = load(pack([*pictures(small, FILES), listing(FILES)]))
    assert sorted(faces.names) == sorted(FILES)
    assert_labelled(faces, small)


@pytest.mark.parametrize(
    ("stored", "listed"),
    [
        ("{who}{shot}.png", "C:\\photos\\{who}{shot}.PNG"),
        ("{who}{shot}.png", "{who}{shot}"),
        ("{who}{shot}.png", "{who}{shot}.jpg"),
        ("all/{who}/{shot}.png", "./data/all/{who}/{shot}.png"),
        ("{number:03}.png", "{number}"),
    ],
)
def test_a_table_may_spell_the_paths_differently(small, stored, listed):
    parts = [{"who": who, "shot": i % 3, "number": 50 - i} for i, who in enumerate(PEOPLE)]
    labels = np.char.add("Dr ", PEOPLE)
    rows = listing([listed.format(**part) for part in parts], labels, ("id", "label"))
    faces = load(*pictures(small, [stored.format(**part) for part in parts]), rows)
    assert_labelled(faces, small, labels)


@pytest.mark.parametrize("header", [("file", "label"), None])
@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ([name.replace("Tom1", "Tmo1") for name in FILES], "for Tom1.png. Its row 2 .*'Tmo1.png'"),
        ([name.replace("Tom1", "Tom2") for name in FILES], "exactly one row for Tom1.png"),
        ([f"{number}.png" for number in range(9)], "exactly one row for Bob0.png"),
    ],
)
def test_a_table_that_does_not_match_is_never_applied_by_row(small, listed, message, header):
    files = [*pictures(small, FILES), listing(listed, header=header)]
    with pytest.raises(ec.DataError, match=f"labels.csv .*{message}"):
        load(files)
    assert load(files, labels=False).labels is None


def test_only_test_faces_may_be_missing_from_the_table(small):
    paths = [f"{'train' if i < 7 else 'test'}/{i}.png" for i in range(9)]
    rows = [f"{i}.png" for i in range(7)]
    faces = load(*pictures(small, paths), listing(rows))
    assert_labelled(faces, small, [*PEOPLE[:7], "", ""])
    with pytest.raises(ec.DataError, match=r"row for train/6.png"):
        load(*pictures(small, paths), listing(rows[:6]))


def test_a_flat_test_folder_keeps_the_training_labels(small):
    paths = [f"train/{PEOPLE[i]}/{i}.png" if i % 3 else f"test/photo{i}.png" for i in range(9)]
    reading = interpret(read(pictures(small, paths)))
    assert_labelled(reading.faces, small, np.where(np.arange(9) % 3, PEOPLE, ""))
    assert "3 different labels from folders; 3 faces without a label" in reading.summary


@pytest.mark.parametrize("name", ["train_labels.npy", "labels.npy"])
@pytest.mark.parametrize("count", [200, 280])
def test_a_pair_with_training_labels_alone(small, name, count):
    pair = npy(small.vectors[:count], "train.npy"), npy(small.vectors[count:], "test.npy")
    faces = load(*pair, npy(small.labels[:count], name))
    assert faces.labels.tolist() == [*map(str, small.labels[:count]), *[""] * (400 - count)]


@pytest.mark.parametrize(
    ("pattern", "ways"),
    [
        ("{letter}{letter}{digit}-{shot}", ["{letter}{letter}{digit}", "{letter}{letter}"]),
        ("{digit}{letter}", ["{digit}", "{letter}"]),
        ("img_{letter}_{digit}_{shot}", ["img_{letter}_{digit}", "{letter}", "{digit}", "{shot}"]),
    ],
)
def test_each_way_to_split_file_names_is_offered(small, pattern, ways):
    shots = range(2 if "shot" in pattern else 1)
    parts = [{"letter": a, "digit": d, "shot": s} for a in "ab" for d in (1, 2, 3) for s in shots]
    parts = {f"{pattern.format(**part)}.png": part for part in parts}
    contents = read(pictures(small, parts))
    reading = interpret(contents)
    offered = [interpret(contents, labels=name).faces.labels for name in reading.label_sources]
    expected = [[way.format(**parts[name]) for name in reading.faces.names] for way in ways]
    assert offered[0].tolist() == expected[0]
    assert all(way in [labels.tolist() for labels in offered] for way in expected)


def tinted(images):
    return np.rint(images[..., None] * [1, 0.8, 0.6]).astype(np.uint8)


@pytest.mark.parametrize("pack", [list, zipped])
@pytest.mark.parametrize(
    "save",
    [
        lambda name, x: npy(x, f"{name}.npy"),
        lambda name, x: npy(x.ravel() / 1.0, f"{name}.npy"),
        lambda name, x: npy(np.stack([x] * 3, axis=-1), f"{name}.npy"),
        lambda name, x: mat(f"{name}.mat", image=x, eyes=[3, 4]),
        lambda name, x: upload(f"{name}.csv", table(x)),
    ],
)
def test_one_file_for_each_face(small, save, pack):
    files = [save(f"s{i // 10}_{i % 10}", small.images[i]) for i in range(30)]
    faces = load(pack(files))
    assert_array_equal(faces.images, small.images[:30])
    assert faces.labels.tolist() == [f"s{i // 10}" for i in range(30)]
    assert faces.names.tolist() == [file.name for file in files]


@pytest.mark.parametrize("counts", [(10, 10, 10), (10, 1, 7, 9)])
@pytest.mark.parametrize(
    "stored",
    [
        lambda x: x,
        lambda x: x.transpose(1, 2, 0),
        lambda x: x.reshape(len(x), -1),
        lambda x: x.transpose(0, 2, 1).reshape(len(x), -1).T,
        lambda x: np.stack([x] * 3, axis=-1),
    ],
)
def test_one_file_for_each_person(small, stored, counts):
    names = ["ana_lee", "bo_lee", "cy_wu", "di_wu"][: len(counts)]
    people = [small.images[10 * k : 10 * k + count] for k, count in enumerate(counts)]
    faces = load([npy(stored(x), f"{name}.npy") for name, x in zip(names, people, strict=True)])
    assert_array_equal(faces.images, np.concatenate(people))
    assert_array_equal(faces.labels, np.repeat(names, counts))


def test_colour_faces_in_a_file_each(small):
    colour = tinted(small.images[:6])
    faces = load([npy(face, f"{i}.npy") for i, face in enumerate(colour)], colour=True)
    assert_array_equal(faces.images, colour)


def test_batches_are_not_people(small):
    rows = np.arange(400).reshape(4, 100)
    assert load([npy(small.vectors[r], f"batch_{r[0]}.npy") for r in rows]).labels is None
    faces = load([npz(f"part{r[0]}.npz", x=small.vectors[r], y=small.labels[r]) for r in rows])
    assert_array_equal(faces.labels, small.labels)


@pytest.mark.filterwarnings("ignore:Loaded")
@pytest.mark.parametrize("names", [("X", "centred", "rebuilt"), ("train", "val", "test")])
def test_a_workspace_or_a_split_is_not_a_series(small, names):
    contents = read([npy(small.vectors / 255, f"{name}.npy") for name in names])
    assert {f"{name}.npy" for name in names} <= set(interpret(contents).variables)


def test_a_file_that_is_unlike_the_series_is_reported(small):
    files = [npy(face, f"{i}.npy") for i, face in enumerate(small.images[:5])]
    with pytest.warns(UserWarning, match=r"left out odd.npy"):
        assert len(load(*files, npy(small.images[5, :20], "odd.npy"))) == 5


@pytest.mark.parametrize("save", [lambda n, x: picture(f"{n}.png", x), lambda n, x: npy(x, n)])
def test_files_in_memory_read_as_their_zip_does(small, save):
    files = [save(f"Yale/s{i // 10}/{i}", small.images[i]) for i in range(40)][::-1]
    files += [upload(f"Yale/{name}", "Notes") for name in ("README", ".DS_Store", "s1/a.info")]
    loose, packed = (interpret(read(source)) for source in (files, zipped(files)))
    assert loose.faces.digest == packed.faces.digest
    assert (loose.summary, loose.left_out) == (packed.summary, packed.left_out)
    assert (read(files).name, len(loose.faces.people)) == ("Yale", 4)


def test_threads_never_share_a_zip_file(small, monkeypatch):
    users, open_member = {}, zipfile.ZipFile.open
    archive = zipped([picture(f"{i}.png", face) for i, face in enumerate(small.images)])

    def watched(self, *args):
        users.setdefault(self, set()).add(threading.current_thread())
        return open_member(self, *args)

    monkeypatch.setattr(zipfile.ZipFile, "open", watched)
    assert len(load(archive)) == 400
    assert len(users) > 1
    assert all(len(threads) == 1 for threads in users.values())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("faces.RData", gzip.compress(b"RDX3\nX\n\0\0\0\3"), "an R data file. In R, .*write.csv"),
        ("faces.rds", gzip.compress(b"X\n\0\0\0\3\0\4"), "an R data file"),
        ("faces.feather", b"ARROW1\0\0", "Feather .*Parquet or CSV"),
        ("faces.sav", b"$FL2@(#) SPSS", "SPSS"),
        ("faces.arff", b"% Faces\n@RELATION faces\n", "ARFF"),
        ("faces.mat", b"# Created by Octave 9\n", "Octave .*save -v7"),
        ("faces.mp4", b"\0\0\0\x18ftypisom", "a video. Save its frames"),
        ("faces.pt", zipped([upload("a/data.pkl", "."), upload("a/data/0", "1")]), "PyTorch"),
        ("faces.docx", zipped([upload("[Content_Types].xml", "<a/>")]), "a document"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_formats_that_are_not_read_are_named(name, content, message):
    content = content if isinstance(content, bytes) else content.getvalue()
    with pytest.raises(ec.DataError, match=f"{name} is .*{message}"):
        load(upload(name, content))


def test_a_saved_model_is_not_a_dataset(small):
    model = upload("fitted.npz", export.model_npz(ec.fit(small[:30]), small.layout))
    with pytest.raises(ec.DataError, match=r"fitted.npz is a saved model"):
        load(model)
    dataset = upload("faces.npz", export.dataset_npz(small))
    assert load(model, dataset).digest == small.digest


def test_a_table_labels_every_page_of_the_files_that_it_lists(small):
    stacks = [[*map(Image.fromarray, small.images[k : k + 2])] for k in (0, 10, 20)]
    files = [
        picture(f"{k}.tif", first, "TIFF", save_all=True, append_images=rest)
        for k, (first, *rest) in enumerate(stacks)
    ]
    faces = load(*files, listing(["2.tif", "0.tif", "1.tif"], ["Cy", "Al", "Bo"]))
    assert faces.labels.tolist() == ["Al", "Al", "Bo", "Bo", "Cy", "Cy"]


def test_a_table_of_files_and_their_split_has_no_labels(small):
    files = [f"{number}.png" for number in range(9)]
    split = ["train"] * 6 + ["test"] * 3
    rows = upload("list.csv", table(zip(files, split, strict=True), header=["file", "split"]))
    faces = load(*pictures(small, files), rows)
    assert (faces.labels, faces.is_test.sum()) == (None, 3)


def test_a_note_beside_each_picture_is_not_a_list_of_labels(small):
    notes = [upload(name.replace(".png", ".txt"), "7 12 15 12\n") for name in FILES]
    assert_labelled(load(*pictures(small, FILES), *notes), small)


def test_many_archives_are_not_all_kept_open(small, tmp_path, monkeypatch):
    for index, face in enumerate(small.images[:60]):
        np.savez(tmp_path / f"{index}.npz", face=face)
    monkeypatch.setattr("eigencore.io._workers.REPORT_SECONDS", 0)
    counts = []

    def count(*_):
        counts.append(sum(file.path.endswith(".npz") for file in psutil.Process().open_files()))

    assert len(load(tmp_path, progress=count)) == 60
    count()
    assert (max(counts), counts[-1]) == (4, 0)


def test_arrays_that_share_a_name_are_not_lost(small):
    people = [npy(small.images[i : i + 10], f"{who}.npy") for i, who in enumerate("aabc")]
    assert load(people).labels.tolist() == np.repeat([*"aabc"], 10).tolist()
    assert len(load([npy(face, "face.npy") for face in small.images[:5]])) == 5
    with pytest.warns(UserWarning, match=r"Loaded faces.npy#1 and left out faces.npy#2"):
        load(npy(small.images[:50]), npy(small.images[50:90]))


def test_a_link_to_itself_is_left_out(small, tmp_path):
    np.save(tmp_path / "faces.npy", small.images)
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    assert read(tmp_path).left_out == (("loop", "a broken link"),)


@pytest.mark.parametrize("path", ["~faces.npy", "1,2" * 300], ids=["tilde", "overlong"])
def test_an_impossible_path_is_only_a_missing_file(path):
    with pytest.raises(ec.DataError, match="There is no file at"):
        load(path)


def test_a_stream_is_read_up_to_the_upload_limit(small, monkeypatch):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    content = npy(small.images / 255).getvalue()
    assert len(load(Pipe(content))) == 400
    monkeypatch.setattr(limits, "UPLOAD_MB", 1)
    for stream in (Pipe(content), io.BytesIO(content)):
        with pytest.raises(ec.DataError, match="upload limit of 1 MB"):
            load(stream)


def test_a_table_in_which_few_names_match_is_not_applied_by_row(small):
    listed = ["Tom0", "Tom1", *(f"other{number}" for number in range(7))]
    with pytest.raises(ec.DataError, match=r"exactly one row for Bob0.png"):
        load(*pictures(small, FILES), listing(listed, header=("name", "label")))


@pytest.mark.parametrize("ids", [range(9, 0, -1), range(9)], ids=["file numbers", "row numbers"])
def test_an_id_column_may_give_the_number_in_each_name(small, ids):
    files = pictures(small, [f"img_{n:02}.png" for n in (ids if ids[0] else range(1, 10))])
    assert_labelled(load(*files, listing(ids, header=("id", "label"))), small)


@pytest.mark.parametrize("folder", ["", "faces/"])
def test_an_archive_beside_its_unpacked_files_counts_once(small, folder):
    paths = [f"{who}/{index}.png" for index, who in enumerate(PEOPLE)]
    unpacked = pictures(small, [folder + path for path in paths])
    reading = interpret(read(zipped(pictures(small, paths)), unpacked))
    assert (len(reading.faces), len(reading.left_out)) == (9, 9)
    assert_labelled(reading.faces, small)
    assert len(load(zipped(pictures(small[1:], paths)), unpacked)) == 18


def test_the_checker_spells_a_zips_names_as_the_loader_does():
    work = [upload(f"{who}/eigenvalues.txt", "4.0000") for who in ("José", "Zoe\u0308")]
    marks = mark_class(unflagged(work), [[0, 0], [2, 0], [4, 0]])
    assert [row["student"] for row in marks.table] == ["José", "Zoë"]
