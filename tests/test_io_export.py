import csv
import io

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import eigencore as ec
from eigencore.io import export, load
from tests.test_io_support import npz, upload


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
    with pytest.raises(ec.DataError, match=r"format 2.*Update"):
        load(npz(eigencore_dataset=2, images=small.images))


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
