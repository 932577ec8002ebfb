"""Labels as people really save them must reach the right faces, or be refused."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import eigencore as ec
from eigencore.io import export, load
from tests.test_io_support import npy, npz, picture, upload

NAMES = np.repeat(["Ana", "Bo_Li", "Cy", "Di"], 10)
SHUFFLED = np.random.default_rng(0).permutation(40)


@pytest.fixture
def frame(small):
    return pd.DataFrame(small.vectors[:40])


def csv(name, frame):
    return upload(name, frame.to_csv(index=False))


@pytest.mark.parametrize("ids", [np.arange(100, 140), [f"f{k}" for k in range(40)]])
def test_a_table_of_labels_is_joined_by_its_ids(frame, ids):
    faces, labels = frame.assign(id=ids), pd.DataFrame({"ID": ids, "label": NAMES}).iloc[SHUFFLED]
    assert_array_equal(load(csv("faces.csv", faces), csv("labels.csv", labels)).labels, NAMES)

    for heading in ("ImageId", "IMAGEID", "image_id"):
        renamed = csv("labels.csv", labels.rename(columns={"ID": heading}))
        assert_array_equal(load(csv("faces.csv", faces), renamed).labels, NAMES)

    pair = csv("train.csv", faces[::2]), csv("test.csv", faces[1::2])
    assert_array_equal(load(*pair, csv("labels.csv", labels)).labels, [*NAMES[::2], *NAMES[1::2]])

    with pytest.raises(ec.DataError, match=f"exactly one row for {ids[SHUFFLED[0]]}\\."):
        load(csv("faces.csv", faces), csv("labels.csv", labels[1:]))


@pytest.mark.parametrize("kind", [int, bool])
def test_one_hot_columns_are_one_label(frame, kind):
    beside = pd.get_dummies(frame.assign(person_id=NAMES, glasses=SHUFFLED % 2), dtype=kind)
    apart = npy(frame.to_numpy()), csv("y.csv", pd.get_dummies(NAMES, dtype=kind))
    for files in ([csv("faces.csv", beside)], apart):
        loaded = load(*files)
        assert_array_equal(loaded.labels, NAMES)
        assert_array_equal(loaded.vectors, frame)
    with pytest.raises(ec.DataError, match="person_id has missing"):
        load(csv("faces.csv", beside.drop(columns="person_id_Ana")))


@pytest.mark.parametrize("heading", ["person", "Name"])
def test_a_gap_in_the_labels_does_not_hand_them_to_another_column(frame, heading):
    table = frame.assign(**{heading: np.where(SHUFFLED, NAMES, "")}, shot=np.arange(40) % 10)
    with pytest.raises(ec.DataError, match=f"{heading} has missing"):
        load(csv("faces.csv", table))
    assert_array_equal(load(csv("faces.csv", table.assign(label=NAMES))).labels, NAMES)


def test_a_workspace_gives_the_data_and_not_what_was_made_from_it(small):
    faces = small.vectors[:40]
    rebuilt = small.layout.to_vectors(ec.fit(small).reconstruct(small.images[:40], 5))
    loaded = load(npz(reconstructed_faces=rebuilt, faces=faces, y_pred=NAMES[::-1], y_true=NAMES))
    assert_array_equal(loaded.vectors, faces)
    assert_array_equal(loaded.labels, NAMES)


def test_letter_case_does_not_make_another_person(small):
    paths = ["train/Ana/1", "train/Ana/2", "train/Bo/1", "train/Bo/2", "test/ana/3", "test/BO/3"]
    files = [
        picture(f"{path}.png", image) for path, image in zip(paths, small.images, strict=False)
    ]
    assert sorted(load(files).labels) == ["Ana"] * 3 + ["Bo"] * 3

    stored = ec.Faces.of(small.images[:4], ["a", "A", "a", "b"])
    assert_array_equal(load(upload("faces.npz", export.dataset_npz(stored))).labels, stored.labels)


def test_pickled_labels_are_not_dropped_in_silence(small):
    with pytest.warns(UserWarning, match="y holds pickled"):
        assert load(npz(X=small.vectors[:40], y=NAMES.astype(object))).labels is None


def test_one_of_several_one_hot_columns_is_never_the_labels(frame):
    dummies = csv("labels.csv", pd.get_dummies(NAMES, drop_first=True))
    assert load(npy(frame.to_numpy()), dummies).labels is None


def test_ids_that_start_again_or_number_the_people_join_nothing(frame):
    train, test = (part.assign(id=range(len(part))) for part in (frame[:30], frame[30:]))
    labels = pd.DataFrame({"id": range(40), "label": NAMES})
    pair = csv("train.csv", train), csv("test.csv", test)
    assert_array_equal(load(*pair, csv("labels.csv", labels)).labels, NAMES)
    for name in ("labels.csv", "train_labels.csv"):
        assert load(*pair, csv(name, labels[:30])).labels.tolist() == [*NAMES[:30], *[""] * 10]

    by_person = csv("labels.csv", labels.assign(id=np.arange(40) // 10))
    assert_array_equal(load(csv("faces.csv", frame.assign(id=range(40))), by_person).labels, NAMES)


def test_the_ids_of_unlabelled_test_faces_are_not_their_labels(frame):
    train, test = frame[:30].assign(label=NAMES[:30]), frame[30:].assign(id=range(10))
    labels = load(csv("train.csv", train), csv("test.csv", test)).labels
    assert labels.tolist() == [*NAMES[:30], *[""] * 10]


@pytest.mark.parametrize("heading", ["person", "who"])
def test_other_facts_about_a_face_are_not_its_label(frame, heading):
    facts = {"male": SHUFFLED % 2, "female": 1 - SHUFFLED % 2, "eye_y": SHUFFLED / 7}
    table = frame.assign(**{heading: NAMES}, **facts)
    assert_array_equal(load(csv("faces.csv", table)).labels, NAMES)
    apart = csv("labels.csv", table[[heading, "male", "female"]])
    assert_array_equal(load(npy(frame.to_numpy()), apart).labels, NAMES)
