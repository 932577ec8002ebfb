import csv
import io
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import eigencore as ec
from eigencore.io import export, interpret, load, read
from tests.test_io_support import npy, npz, upload

STORED = Path(__file__).with_name("stored") / "format-1"


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    "build",
    [
        lambda x: ec.Faces.of(x),
        lambda x: ec.Faces.of(x.astype(float), np.arange(6, dtype="i2"), is_test=[False, True] * 3),
        lambda x: ec.Faces.of(x / np.float32(255), [0.5] * 6, order="F", upside_down=True),
        lambda x: ec.Faces.of(x.swapaxes(1, 2), ["train", "test"] * 3, names=["a", " b"] * 3),
        lambda x: ec.Faces.of(x, np.array(["a.jpg", "007", ""] * 2, object)),
        lambda x: ec.Faces.of(np.random.default_rng(0).random((6, 2, 3))),
        lambda x: ec.Faces.of(x[..., None] * [1, 0.8, 0.6], order="F"),
        lambda x: ec.Faces.of(np.stack([x, x // 2, x], axis=-1), planar=True, upside_down=True),
    ],
)
def test_a_dataset_loads_back_identically(small, build):
    faces = build(small.images[:6])
    assert load(upload("test.npz", export.dataset_npz(faces))).digest == faces.digest


def test_dataset_format_1_stays_readable():
    """Written key by key, as users' stored files are, whatever `dataset_npz` writes today."""
    images = np.random.default_rng(0).integers(0, 256, (3, 5, 4), np.uint8)
    required = {
        "eigencore_dataset": 1,
        "images": images,
        "is_test": [False, True, False],
        "order": "F",
        "upside_down": True,
    }
    faces = load(npz(**required, labels=[7, 7, 9], names=["a.pgm", "b.pgm", "c.pgm"]))
    assert_array_equal(faces.images, images, strict=True)
    assert_array_equal(faces.vectors[0], images[0, ::-1].ravel("F"))
    assert faces.is_test.tolist() == [False, True, False]
    assert faces.labels.tolist() == [7, 7, 9]
    assert faces.names.tolist() == ["a.pgm", "b.pgm", "c.pgm"]
    bare = load(npz(**required))
    assert (bare.labels, bare.names) == (None, None)


def test_a_later_dataset_format_is_refused(small):
    with pytest.raises(ec.DataError, match=r"format 3.*Update"):
        load(npz(eigencore_dataset=3, images=small.images))


def test_the_model_is_in_the_source_order(small):
    faces = ec.Faces.of(small.images[:30], order="F")
    model = ec.fit(faces)
    stored = np.load(io.BytesIO(export.model_npz(model, faces.layout)))
    assert_array_equal(stored["mean"], faces.vectors.mean(axis=0))
    assert_array_equal(stored["eigenvalues"], model.eigenvalues)
    first = stored["eigenfaces"][0].reshape(stored["shape"], order=str(stored["order"]))
    assert_array_equal(first, model.eigenfaces[0])


def test_eigenvalues_keep_every_digit(small):
    model = ec.fit(small)
    rows = rows_of(export.eigenvalues_csv(model))
    assert [float(row["eigenvalue"]) for row in rows] == model.eigenvalues.tolist()
    assert (rows[0]["component"], rows[-1]["cumulative_share"]) == ("1", "1.0")


def test_labels_and_names_stay_text_in_spreadsheets(small):
    risky = ["=1+1", "+A1", "-x", "@SUM(A1)", "007", "1-2", "1e5", "MAR1", "TRUE"]
    plain = ["Zoë, Jo", "s1", "1/1.pgm"]
    texts = risky + plain
    faces = ec.Faces.of(small.images[:12], texts, names=texts, is_test=np.arange(12) == 11)
    weights = ec.fit(faces).project(faces.images, 2)
    rows = rows_of(export.weights_csv(faces, weights))
    for column in ("label", "name"):
        assert [row[column] for row in rows] == [f"'{text}" for text in risky] + plain
    assert [float(row["weight_2"]) for row in rows] == weights[:, 1].tolist()
    assert (rows[11]["face"], rows[11]["split"]) == ("11", "test")


def test_a_file_saved_in_format_1_opens_whole():
    stored, faces = np.load(STORED / "faces.npz"), load(STORED / "faces.npz", colour=True)
    for key in ("images", "labels", "names", "is_test"):
        assert_array_equal(getattr(faces, key), stored[key], strict=True)
    assert faces.people.tolist() == ["Ana", "Bo", "José", "王"]
    # The release that wrote the file gave this digest, by which links name the dataset.
    assert faces.digest == "d30b96ef6d48e0c29b598db008d14f9c087fb7309c1759574ae73238654249ea"
    model, today = np.load(STORED / "fitted.npz"), ec.fit(faces)
    again = np.load(io.BytesIO(export.model_npz(today, faces.layout)))
    for key in ("mean", "eigenvalues", "shape"):
        np.testing.assert_allclose(again[key], model[key])


@pytest.mark.parametrize("aligned", [False, True])
def test_an_export_remembers_that_it_was_aligned(small, aligned):
    contents = read(upload("faces.npz", export.dataset_npz(small, aligned=aligned)))
    assert contents.aligned is None  # there are no photos to align another way
    assert ("aligned" in interpret(contents).summary) is aligned


def test_some_of_the_faces_keep_their_labels_names_and_split(small):
    names = np.array([f"{index}.png" for index in range(400)])
    mask = np.arange(400) % 7 == 0
    faces = ec.Faces.of(small.images, small.labels, is_test=small.is_test, names=names)[mask]
    loaded = load(upload("faces.npz", export.dataset_npz(faces)))
    assert_array_equal(loaded.images, small.images[mask])
    assert_array_equal(loaded.labels, small.labels[mask])
    assert_array_equal(loaded.names, names[mask])
    assert_array_equal(loaded.is_test, small.is_test[mask])


@pytest.mark.parametrize("planar", [False, True])
def test_a_colour_model_and_its_weights(small, planar):
    images = np.stack([small.images[:12], small.images[12:24], small.images[24:36]], axis=-1)
    faces = ec.Faces.of(images, planar=planar)
    model = ec.fit(faces)
    stored = np.load(io.BytesIO(export.model_npz(model, faces.layout)))
    assert (stored["shape"].tolist(), stored["planar"]) == ([28, 23, 3], planar)
    vectors = (images.transpose(0, 3, 1, 2) if planar else images).reshape(12, -1)
    weights = (vectors - stored["mean"]) @ stored["eigenfaces"][0]
    rows = rows_of(export.weights_csv(faces, model.project(faces, 1)))
    np.testing.assert_allclose([float(row["weight_1"]) for row in rows], weights)


def test_a_label_file_applies_to_an_export(small):
    bare = upload("train.npz", export.dataset_npz(ec.Faces.of(small.images, is_test=small.is_test)))
    faces = load(bare, npy(small.labels, "labels.npy"))
    assert_array_equal(faces.labels, small.labels)
    assert_array_equal(faces.is_test, small.is_test)
