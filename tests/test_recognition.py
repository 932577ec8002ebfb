import itertools
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy.io import loadmat
from scipy.linalg import eigh
from sklearn.decomposition import PCA
from sklearn.metrics import confusion_matrix, pairwise_distances, roc_curve
from sklearn.neighbors import KNeighborsClassifier

import eigencore as ec
from eigencore.faces import Layout
from eigencore.recognition import Recognizer, recognize
from eigencore.recognition.fisherfaces import RIDGE, fit_fisherfaces, small_grey

METHODS = ["eigenfaces", "fisherfaces"]
SETTINGS = [
    {"skip": skip, "whiten": whiten, "distance": distance}
    for skip, whiten, distance in itertools.product([0, 3], [False, True], ["euclidean", "cosine"])
]


@pytest.fixture(scope="module")
def prepared(small):
    return Recognizer(small)


def subset(faces, keep):
    return ec.Faces.of(faces.images[keep], faces.labels[keep], is_test=faces.is_test[keep])


def peer_matches(faces, is_test, m, skip=0, whiten=False, distance="euclidean"):
    """scikit-learn's distances and dataset indices."""
    pixels = faces.vectors.astype(float)
    pca = PCA(skip + m, whiten=whiten, svd_solver="full").fit(pixels[~is_test])
    weights = pca.transform(pixels)[:, skip:]
    peer = KNeighborsClassifier(1, metric=distance).fit(weights[~is_test], faces.labels[~is_test])
    distances, nearest = peer.kneighbors(weights[is_test])
    return distances.ravel(), np.flatnonzero(~is_test)[nearest.ravel()]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_a_search_ranks_as_scikit_learn_does(small, prepared, settings):
    skip, pixels = settings["skip"], small.vectors.astype(float)
    training = np.flatnonzero(~small.is_test)
    pca = PCA(skip + 30, whiten=settings["whiten"], svd_solver="full").fit(pixels[training])
    weights = pca.transform(pixels)[:, skip:]
    search = prepared.search(18, **settings)
    assert np.allclose(search.weights[:30], weights[18]) and search.compared == 280
    for m in (3, 30):
        apart = pairwise_distances(weights[[18], :m], weights[training, :m], settings["distance"])
        places = apart[0].argsort()[[0, 1, 2, 3, -1]]
        assert np.array_equal(search.faces[m - 1], training[places])
        assert np.allclose(search.distances[m - 1], apart[0, places])


@pytest.mark.parametrize("method", METHODS)
def test_a_search_finds_the_match_of_recognize_even_among_ties(prepared, method):
    search = prepared.search(18, method=method, distance="cosine")
    for m in (1, 2, 20):  # on one component, half of all faces lie in the same direction
        result = prepared.recognize(method=method, m=m, distance="cosine")
        assert search.faces[m - 1, 0] == result.nearest[result.test == 18]
        assert len(set(search.faces[m - 1])) == 5
    with pytest.raises(ValueError, match="test face"):
        prepared.search(0)


def test_a_search_among_two_faces(small):
    search = Recognizer(small[[0, 10, 17]]).search(2)
    assert search.faces.tolist() == [[1, 0]]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_matches_are_those_of_scikit_learn(small, prepared, settings):
    distances, nearest = peer_matches(small, small.is_test, 30, **settings)
    for result in (recognize(small, m=30, **settings), prepared.recognize(m=30, **settings)):
        assert np.array_equal(result.test, np.flatnonzero(small.is_test))
        assert np.array_equal(result.nearest, nearest)
        assert np.allclose(result.distances, distances)
        assert result.accuracy == np.mean(small.labels[nearest] == small.labels[small.is_test])


def awkward_faces():
    """Few grey levels, so many ties; duplicates under other names; a face that is the mean."""
    random = np.random.default_rng(1)
    images = random.integers(-1, 2, (120, 5, 6))
    images = np.concatenate([images, -images, images[:30], -images[:30], np.zeros((2, 5, 6))])
    images = np.concatenate([images, images[::3], random.integers(-1, 2, (150, 5, 6))])
    is_test = np.arange(len(images)) >= 301
    return ec.Faces.of(images, random.integers(0, 4, len(images)), is_test=is_test)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_the_curve_is_the_count_at_each_m(prepared, method, settings, monkeypatch):
    monkeypatch.setattr("eigencore.recognition.neighbours.BLOCK_PAIRS", 20_000)  # several blocks
    for recognizer in (prepared, Recognizer(awkward_faces())):
        curve = recognizer.curve(method=method, **settings)
        counts = [recognizer.recognize(method=method, m=m, **settings).correct for m in curve.m]
        assert curve.correct.tolist() == counts
        assert len(curve.m) == recognizer.recognize(method=method, **settings).m


def test_a_long_curve_is_cut_and_says_so(prepared):
    fractions = []
    curve = prepared.curve(up_to=40, pairs=280 * 70, progress=fractions.append)
    assert (curve.tested, curve.m[-1], fractions[-1]) == (70, 40, 1)
    assert curve.accuracy[-1] == pytest.approx(prepared.recognize(m=40).accuracy, abs=0.1)


def test_yale_b_counts(reference):
    file = loadmat(reference / "course" / "YaleB_32x32.mat")
    images = Layout((32, 32), "F").to_images(file["fea"])
    yale = Recognizer(ec.Faces.of(images, file["gnd"].ravel(), is_test=np.arange(2414) % 2 == 1))
    assert yale.curve().correct[[49, 99]].tolist() == [807, 896]
    assert yale.recognize(m=100, skip=3).correct == 1076
    assert yale.curve(up_to=100, whiten=True, distance="cosine").correct[-1] == 1138
    assert yale.recognize(method="fisherfaces").correct >= 1160


def test_orl_counts(reference):
    pixels, labels = (
        np.concatenate([np.loadtxt(reference / "course" / f"faces_{p}{end}.txt") for p in parts])
        for parts, end in itertools.product([("train", "test")], ["", "_labels"])
    )
    images = Layout((32, 32), "F").to_images(pixels)
    orl = ec.Faces.of(images, labels, is_test=np.arange(400) >= 280)
    assert Recognizer(orl).curve().correct[[0, 4, 9, 19, 99]].tolist() == [21, 80, 101, 107, 107]
    assert recognize(orl, method="fisherfaces").correct > 114


def test_fisherfaces_solve_the_generalised_eigenproblem(small, monkeypatch):
    monkeypatch.setattr("eigencore._rows.BLOCK_VALUES", 120 * 7)  # several blocks
    pixels, labels = small.resized((12, 10)).images[:100], small.labels[:100]
    images = np.cbrt(pixels - float(pixels.min()))
    groups = [images[labels == person] for person in np.unique(labels)]
    strays = np.concatenate([group - group.mean(axis=0) for group in groups])
    within = np.cov(np.concatenate([strays, strays[..., ::-1]]).reshape(200, -1).T, bias=True)
    within += RIDGE * np.trace(within) / 120 * np.eye(120)
    between = np.cov([group.mean(axis=0).ravel() for group in groups], rowvar=False)
    expected = eigh(between, within)[1].T[::-1][:9]
    found = fit_fisherfaces(pixels, np.arange(100), labels).directions.reshape(9, 120)
    assert np.allclose(np.abs(found @ within @ expected.T), np.eye(9))


def test_fisherfaces_ignore_the_scale_of_the_values(small, prepared):
    centred = replace(small, images=small.images / 255 - 0.5)
    result = recognize(centred, method="fisherfaces")
    assert np.array_equal(result.nearest, prepared.recognize(method="fisherfaces").nearest)


@pytest.mark.parametrize("method", METHODS)
def test_test_faces_never_touch_the_fit(small, method):
    images, labels = small.images.astype(float), small.labels.copy()
    others = np.flatnonzero(small.is_test)[1:]
    images[others], labels[others] = -3 * images[others], labels[0]
    before, after = (
        recognize(faces, method=method, m=20, whiten=True)
        for faces in (
            replace(small, images=small.images.astype(float)),
            replace(small, images=images, labels=labels),
        )
    )
    assert after.distances[0] == pytest.approx(before.distances[0], rel=1e-9)


@pytest.mark.parametrize("max_weights", [2**24, 400 * 50])
def test_strangers_are_left_out_of_the_fit(small, max_weights, monkeypatch):
    monkeypatch.setattr("eigencore.recognition.recognizer.MAX_WEIGHTS", max_weights)
    recognizer = Recognizer(small, ec.fit(small))
    weights = 8 * 400 * (recognizer.rank + 39)
    assert recognizer.nbytes < 3.5 * weights + 3 * small.images.nbytes
    unknowns = recognizer.unknowns(m=25)
    assert len(unknowns.strangers) == 10
    is_stranger = np.isin(small.labels, unknowns.strangers)
    is_test = small.is_test | is_stranger
    distances, _ = peer_matches(small, is_test, 25)
    assert np.allclose(unknowns.unknown, np.sort(distances[is_stranger[is_test]]))
    assert np.allclose(unknowns.known, np.sort(distances[~is_stranger[is_test]]))


def test_a_model_of_few_components_gives_the_same_strangers(small, prepared):
    few = Recognizer(small, ec.fit(small).only(range(30)))
    assert np.allclose(few.unknowns(m=25).unknown, prepared.unknowns(m=25).unknown)


def test_strangers_are_left_out_of_fisherfaces(small, prepared):
    unknowns = prepared.unknowns(method="fisherfaces", distance="euclidean")
    is_stranger = np.isin(small.labels, unknowns.strangers)
    training = ~small.is_test & ~is_stranger
    weights = fit_fisherfaces(
        small.images, np.flatnonzero(training), small.labels[training]
    ).project(small.images, 39)
    distances = np.linalg.norm(weights[is_stranger, None] - weights[training], axis=2).min(axis=1)
    assert np.allclose(unknowns.unknown, np.sort(distances))


def test_error_rates_are_those_of_scikit_learn(prepared):
    unknowns = prepared.unknowns(m=40)
    is_known = np.repeat([1, 0], [len(unknowns.known), len(unknowns.unknown)])
    scores = -np.concatenate([unknowns.known, unknowns.unknown])
    accepted, recalled, _ = roc_curve(is_known, scores, drop_intermediate=False)
    assert np.allclose(unknowns.false_accept(unknowns.thresholds), accepted[1:])
    assert np.allclose(unknowns.false_reject(unknowns.thresholds), 1 - recalled[1:])
    even = unknowns.equal_error_threshold
    assert unknowns.false_accept(even) == pytest.approx(unknowns.false_reject(even), abs=0.012)


def test_confusion(prepared):
    result = prepared.recognize(m=5)
    whole, cut = result.confusion(), result.confusion(most=6)
    truth, predicted = result.truth.astype(str), result.predicted.astype(str)
    assert whole.names == list(dict.fromkeys(truth))
    assert np.array_equal(whole.counts, confusion_matrix(truth, predicted, labels=whole.names))
    assert (cut.names[-1], cut.counts.shape, cut.counts.sum()) == ("34 more", (7, 7), 120)
    expected = confusion_matrix(truth, predicted, labels=cut.names[:-1])
    assert np.array_equal(cut.counts[:-1, :-1], expected)
    errors = whole.counts - np.diag(whole.counts.diagonal())
    assert whole.names[(errors + errors.T).sum(axis=0).argmax()] in cut.names


@pytest.mark.parametrize("method", METHODS)
def test_one_training_face_a_person(small, method):
    faces = small.with_test(np.arange(400) % 10 > 0)
    assert Recognizer(faces).recognize(method=method).accuracy > 0.6


@pytest.mark.parametrize("method", METHODS)
def test_two_people_with_names(small, method):
    pair = replace(subset(small, slice(20)), labels=np.repeat(["Ada", "Bo"], 10))
    recognizer = Recognizer(pair)
    assert recognizer.recognize(method=method).predicted.tolist() == ["Ada"] * 3 + ["Bo"] * 3
    with pytest.raises(ec.DataError, match="three people"):
        recognizer.unknowns(method=method)


@pytest.mark.parametrize("method", METHODS)
def test_people_absent_from_training_are_mistakes_and_strangers(small, method):
    absent = small.labels == small.labels[0]
    recognizer = Recognizer(small.with_test(small.is_test | absent))
    assert set(range(10)) <= set(recognizer.recognize(method=method).mistakes)
    assert small.labels[0] in recognizer.unknowns(method=method).strangers


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
def test_the_first_of_duplicates_wins(small, distance):
    images = np.concatenate([small.images[:50]] * 3)
    faces = ec.Faces.of(images, np.arange(150) % 100, is_test=np.arange(150) >= 100)
    assert recognize(faces, distance=distance).nearest.tolist() == list(range(50))


def test_m_stops_at_what_there_is(prepared):
    assert prepared.recognize(m=5000, skip=9).m == 270
    assert prepared.recognize(method="fisherfaces", m=50).m == 39
    assert prepared.recognize(m=0, distance="cosine").correct == 3
    assert len(prepared.curve(skip=5000).m) == 0


def test_colour_matches_are_those_of_scikit_learn(small):
    tints = np.random.default_rng(0).uniform(0.5, 1, (400, 1, 1, 3))
    images = np.uint8(small.images[..., None] * tints)
    colour = ec.Faces.of(images, small.labels, is_test=small.is_test, order="F", planar=True)
    recognizer = Recognizer(colour)
    distances, nearest = peer_matches(colour, colour.is_test, 30)
    for result in (recognize(colour, m=30), recognizer.recognize(m=30)):
        assert np.array_equal(result.nearest, nearest)
        assert np.allclose(result.distances, distances)
    in_grey = recognize(colour.grey(), method="fisherfaces")
    assert np.array_equal(recognizer.recognize(method="fisherfaces").nearest, in_grey.nearest)
    assert len(recognizer.unknowns().strangers) == 10


@pytest.mark.parametrize("method", METHODS)
def test_unknown_people_are_no_person_and_neither_right_nor_wrong(small, method):
    is_unknown = np.arange(400) % 10 % 7 == 1  # one training and one test face of each person
    faces = replace(small, labels=np.where(is_unknown, "", small.labels.astype(str)))
    recognizer = Recognizer(faces)
    result = recognizer.recognize(method=method)
    assert np.array_equal(result.test, np.flatnonzero(small.is_test & ~is_unknown))
    assert np.array_equal(result.unlabelled, np.flatnonzero(small.is_test & is_unknown))
    assert result.accuracy == np.mean(result.truth == result.predicted) > 0.8
    assert np.mean(result.guesses == small.labels[result.unlabelled].astype(str)) > 0.8
    assert "" not in [*result.predicted, *result.guesses, *result.confusion().names]
    curve = recognizer.curve(method=method)
    assert (curve.tested, curve.correct[-1]) == (80, result.correct)
    unknowns = recognizer.unknowns(method=method)
    assert (len(unknowns.strangers), len(unknowns.unknown), len(unknowns.known)) == (10, 80, 60)
    assert len(recognizer.fisherfaces) == 39


def test_a_test_set_without_labels_is_named_but_not_scored(small):
    faces = replace(small, labels=np.where(small.is_test, "", small.labels.astype(str)))
    result = recognize(faces, m=30)
    assert np.array_equal(result.guesses, recognize(small, m=30).predicted.astype(str))
    assert result.correct == len(result.mistakes) == 0 and np.isnan(result.accuracy)
    assert result.confusion().names == []
    with pytest.raises(ec.DataError, match="None of the test faces has a label"):
        Recognizer(faces)
    with pytest.raises(ec.DataError, match="two people"):
        recognize(replace(small, labels=np.where(np.arange(400) < 10, "Ada", "")))


def test_many_faces_are_never_held_as_floats(monkeypatch):
    monkeypatch.setattr("eigencore.recognition.recognizer.MAX_WEIGHTS", 20_000 * 8)
    monkeypatch.setattr("eigencore.recognition.recognizer.MAX_WEIGHTS_ONCE", 20_000 * 8)
    for module in ("_rows", "pca"):
        monkeypatch.setattr(f"eigencore.{module}.BLOCK_VALUES", 2**16)
    images = np.random.default_rng(0).integers(0, 256, (20_000, 16, 16), np.uint8)
    faces = ec.Faces.of(images, np.arange(20_000) % 500).with_holdout(0.3)
    tracemalloc.start()
    Recognizer(faces)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < images.size * 8 / 2
    with pytest.raises(ec.DataError, match="m=8 or fewer"):
        recognize(faces)


def test_a_result_prints_as_one_line(prepared):
    result = prepared.recognize(m=20)
    score = f"{result.correct} of 120 ({result.correct / 120:.1%})"
    assert repr(result) == f"<Recognition: correct {score}, components 20, distance euclidean>"
    assert f"<td>{score}</td>" in result._repr_html_()


def test_bad_input_names_the_way_out(small):
    with pytest.raises(ec.DataError, match="label file"):
        recognize(replace(small, labels=None))
    with pytest.raises(ec.DataError, match="with_holdout"):
        Recognizer(small.with_test(np.zeros(400, bool)))
    with pytest.raises(ec.DataError, match="two people"):
        recognize(subset(small, slice(10)))
    with pytest.raises(ec.DataError, match="NaN"):
        recognize(
            replace(small, images=np.where(small.is_test[:, None, None], np.nan, small.images))
        )
    with pytest.raises(ValueError, match="training faces alone"):
        Recognizer(small, ec.fit(small.images))
    for settings in ({"method": "lbp"}, {"distance": "city"}, {"m": -1}, {"skip": 0.5}):
        with pytest.raises(ValueError, match=next(iter(settings))):
            recognize(small, **settings)


def test_one_fisherface_is_compared_by_distance_since_it_has_no_angles(small, prepared):
    grey, training = small_grey(small), np.flatnonzero(~small.is_test)
    weights = fit_fisherfaces(grey, training, small.labels[training]).project(grey, 1)
    peer = KNeighborsClassifier(1).fit(weights[training], small.labels[training])
    expected = peer.predict(weights[small.is_test])
    result = prepared.recognize(method="fisherfaces", m=1)
    assert np.array_equal(result.predicted, expected) and result.distance == "euclidean"

    second = prepared.recognize(method="fisherfaces", m=2)
    assert second.distance == "cosine"
    assert [*prepared.curve(method="fisherfaces").correct[:2]] == [result.correct, second.correct]
    search = prepared.search(result.test[5], method="fisherfaces")
    assert [*search.faces[:2, 0]] == [result.nearest[5], second.nearest[5]]
    assert search.distances[:2, 0] == pytest.approx([result.distances[5], second.distances[5]])
