"""Every page, run without a browser."""

import gc
import json
import re
import weakref
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from skimage import data
from sklearn.decomposition import PCA
from streamlit.testing.v1 import AppTest

import eigencore as ec
from eigencore import lab
from eigencore.figures.live import projection
from eigencore.figures.live.scene import SCENE_BYTES
from eigencore.io.export import dataset_npz
from eigencore.rules import COUNT
from pages.ui.frame import PAGES
from pages.ui.state import choices as declared
from pages.ui.state import uploads
from pages.ui.state.datasets import Sent
from pages.ui.state.kinds import Choice
from pages.ui.state.layers import find_layers
from pages.ui.state.store import downloads, held, models
from pages.ui.state.view import shaping
from tests.photos import scene

VIEWS = [
    *((name, {}) for name in PAGES),
    ("Compare", {"centred": "True", "colours": "viridis", "rule": "above", "above": "1"}),
    ("Variance", {"log": "True", "singular": "True", "rule": "reach"}),
    ("Eigenfaces", {"component": "279", "eigenfaces_page": "14", "signed_colours": "red-blue"}),
    *(("Face space", {"show": show, "uncentred": "True"}) for show in ("faces", "3d")),
    *(("Face lab", {"start": start}) for start in ("face", "random")),
    *(
        ("Face lab", {"lab": lab, "model": model})
        for lab in ("invent", "morph", "caricature", "repair")
        for model in ("shaped", "pixels")
    ),
    *(("Face lab", {"lab": "repair", "damage": kind, "m": "0"}) for kind in ("half", "noise")),
    *(("Your photo", {"photo": source}) for source in ("cat", "upload", "webcam")),
    *(("Recognition", {"look": look, "m": m}) for look in ("confusion", "unknown") for m in "01"),
    ("Recognition", {"look": "unknown", "method": "fisherfaces", "skip": "3", "whiten": "True"}),
    *(("Under the hood", {"topic": topic}) for topic in ("formulas", "numbers", "python")),
]
STEPS = list(declared.STEP.titles)


def visit(name, app=None, /, **choices):
    """Open a page with these choices, in a new session unless one is given."""
    if app is None:
        script = "from pages.ui.frame import main; main()"
        app = AppTest.from_string(script, default_timeout=120)
        app.query_params.update(choices)
    elif choices:
        app.session_state.choices = {"data": app.session_state.choices["data"]} | choices
    return run(app.switch_page(str(PAGES[name].script)))


def widget(app, kind, choice):
    return next(found for found in getattr(app, kind) if found.key.startswith(f"{choice}-"))


def click(app, label):
    return run(next(button for button in app.button if label in button.label).click())


def run(app):
    app = app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def npy(array):
    np.save(file := BytesIO(), array)
    return file.getvalue()


def drop(app, kind="dataset", **files):
    """Do what the server and the browser do once files have arrived."""
    sent = [Sent(name.replace("_", "."), content) for name, content in files.items()]
    app.session_state.choices["upload"] = uploads.start(app.session_state.visitor, kind, sent)
    return run(app)


def live(app):
    """The readouts and exact images that the first live view was sent."""
    sent = (element.proto for element in app.get("bidi_component"))
    payload = next(proto.bytes for proto in sent if proto.component_name == "live")
    line, _, body = payload.partition(b"\n")
    header = json.loads(line)
    shapes = [panel["shape"] for panel in header["panels"]]
    parts = np.split(np.frombuffer(body), np.cumsum([np.prod(s) for s in shapes], dtype=int))
    images = [part.reshape(shape) for part, shape in zip(parts, shapes, strict=False)]
    return " ".join(text for _, text in header["values"].values()), images


def meters(app, key):
    (found,) = (e for e in app.get("bidi_component") if e.proto.id.endswith(f"meters-{key}"))
    return json.loads(found.proto.bytes)[1]["meters"]


def words(app):
    kinds = (
        "subheader",
        "markdown",
        "caption",
        "text",
        "code",
        "info",
        "warning",
        "error",
        "success",
    )
    return re.sub("[\\\\\u2060]", "", "\n".join(e.value for kind in kinds for e in app.get(kind)))


@pytest.mark.parametrize(("name", "choices"), VIEWS)
def test_every_view_of_the_built_in_faces(name, choices):
    app = visit(name, **choices)
    assert app.title and not app.error


@pytest.mark.parametrize("count", [2, 9])
def test_a_tiny_dataset_breaks_no_control(count, small):
    labels = "\n".join("ab"[i % 2] for i in range(count)).encode()
    app = drop(visit("Data"), faces_npy=npy(small.images[:count]), labels_txt=labels)
    for name, choices in VIEWS:
        visit(name, app, **{"face": "399", "m": "200"} | choices)
        assert f"{count} faces of 28×23" in words(app)


@pytest.mark.parametrize("junk", ["", "-7", "nan", "1e999", "<b>", "9_9", "0_0"])
def test_an_edited_link_breaks_no_page(junk):
    found = np.hstack([value for value in vars(declared).values() if isinstance(value, list)])
    names = {c.name: junk for c in [*vars(declared).values(), *found] if isinstance(c, Choice)}
    del names["data"], names["upload"]
    for name in PAGES:
        assert visit(name, **names).title


def test_compare_shows_the_library_s_numbers():
    faces = ec.sample()
    model = ec.fit(faces)
    text, images = live(visit("Compare", face="9", rule="reach", reach="0.8", centred="True"))
    m = model.count_to_reach(0.8)
    face, projection = faces.images[9], model.reconstruct(faces.images[9], m)
    assert_allclose(images, [face - model.mean, projection - model.mean, face - projection])
    assert f"m = {m} " in text and f"RMSE {np.sqrt(np.mean((face - projection) ** 2)):.3g}" in text


def test_choices_survive_page_switches():
    app = visit("Compare", m="7")
    run(widget(app, "number_input", "face").set_value(33))
    visit("Variance", app)
    text, images = live(visit("Home", app))
    assert text.startswith("m = 7 ")
    assert_array_equal(images[0], ec.sample().images[33])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a_npy": b"hello"}, "a.npy"),
        ({"a_npy": npy(np.array([{}, {}]))}, "pickle"),
        ({"a_npy": npy(np.where(np.eye(9, 644), np.nan, ec.sample().vectors[:9, :644]))}, "NaN"),
        ({"a_npy": npy(ec.sample().vectors[:1])}, "two"),
        ({"a_npy": npy(ec.sample().vectors[[0, 0, 0]])}, "identical"),
        ({"a_npy": npy(ec.sample().vectors[:9]), "labels_txt": b"1 2 3"}, "labels"),
    ],
)
def test_bad_input_names_the_cause_and_keeps_the_dataset(files, cause):
    app = drop(visit("Data"), **files)
    assert cause in app.error[0].value.replace("\\", "")
    assert "400 faces of 112×92" in words(app)


def test_noise_is_read_only_on_request():
    noise = np.random.default_rng(0).random((20, 1024))
    app = drop(visit("Data"), noise_npy=npy(noise))
    assert "400 faces" in words(app)
    app.number_input(key="Height").set_value(31)
    assert click(app, "anyway").error and app.number_input(key="Height").value == 31
    app.number_input(key="Height").set_value(32)
    click(app, "anyway")
    assert "20 faces of 32×32" in words(app) and not app.error


def test_the_printed_python_reproduces_a_corrected_view(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("faces.npy", small.vectors[:50])
    app = drop(visit("Data", rule="above"), faces_npy=npy(small.vectors[:50]))
    for label in ("Sideways", "Upside down"):
        click(app, label)
    run(widget(app, "selectbox", "resolution").select_index(1))
    run(widget(app, "selectbox", "holdout").set_value(20))
    app.session_state.choices["without"] = "0_7"
    _, images = live(visit("Compare", app))
    assert np.shape(images) == (3, 11, 14)
    run(widget(visit("Under the hood", app), "segmented_control", "topic").set_value("python"))
    exec(app.code[0].value, names := {})
    assert_allclose(names["projection"], images[1])


def test_an_upload_is_one_visitor_s_until_forgotten(small):
    owner = drop(visit("Data"), faces_npy=npy(small.images[:20]))
    dataset = owner.session_state.choices["data"]
    assert "does not have" in words(visit("Home", data=dataset))
    assert widget(visit("Data"), "selectbox", "data").options == ["Built-in faces (ORL)"]
    assert "no labels" in words(visit("Recognition", owner))
    click(visit("Data", owner), "Forget")
    assert len(widget(owner, "selectbox", "data").options) == 1


def test_recognition_holds_faces_out_and_says_so():
    app = visit("Recognition", holdout="0", m="30")
    expected = ec.recognize(ec.sample().with_holdout(0.3), m=30)
    assert meters(app, "scores")[0]["at_rest"][1] == f"{expected.correct} of 120"
    assert "This page alone holds out about 30%" in words(app)
    assert "This page alone" not in words(visit("Recognition"))


def test_recognition_says_when_it_walks_through_another_face():
    for face, query in ((8, 8), (13, 17)):
        app = visit("Recognition", face=str(face))
        assert meters(app, "query")[0]["readings"][0][0] == f"Face {query}"
        assert (f"You chose face {face}" in words(app)) == (face != query)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [("abcdef", "nobody has more"), ("aaaaaa", "two people"), ("ab    ", "nobody has more")],
)
def test_recognition_names_the_obstacle_without_python(small, labels, cause):
    file = dataset_npz(ec.Faces.of(small.images[:6], [label.strip() for label in labels]))
    said = words(visit("Recognition", drop(visit("Data"), faces_npz=file)))
    assert cause in said and not re.search(r"\w\(|_", said)


def test_unknown_people_break_no_page_and_get_no_verdict(small):
    is_test = np.arange(60) >= 40  # a test set that came without labels
    labels = np.where(is_test, "", small.labels[:60].astype(str))
    file = dataset_npz(ec.Faces.of(small.images[:60], labels, is_test=is_test))
    app = drop(visit("Data"), faces_npz=file)
    for name, choices in VIEWS:
        if name in ("Face space", "Recognition"):
            assert not visit(name, app, **choices).error, (name, choices)
    visit("Recognition", app, face="59")
    assert "no label to check" in meters(app, "match")[0]["readings"][-1][1]
    assert "each of 12 held-out faces. Another 20 have no label" in words(app)
    assert "This page alone" in words(app)


def test_two_formulas_keep_the_chosen_face(small):
    app = drop(visit("Data"), faces_npy=npy(small.images[:40]))
    is_test = ec.Faces.of(small.images[:40]).with_holdout(0.3).is_test
    peer = PCA(5, svd_solver="full").fit(small.images[:40][~is_test].reshape(28, -1))
    for face in (is_test.argmin(), is_test.argmax()):
        visit("Under the hood", app, topic="formulas", holdout="30", m="5", face=str(face))
        original, *rebuilt = live(app)[1]
        assert_array_equal(original, small.images[face])
        expected = peer.inverse_transform(peer.transform(original.reshape(1, -1))).reshape(28, 23)
        assert_allclose(rebuilt, [expected] * (1 if is_test[face] else 2))
        assert ("no row in" in words(app)) == is_test[face]
    assert len(live(click(app, "Show training face"))[1]) == 3


def test_a_photo_is_judged_and_forgotten_on_request():
    app = visit("Your photo", photo="upload")
    Image.fromarray(data.brick()).save(file := BytesIO(), "PNG")
    drop(app, "photo", wall_png=file.getvalue())
    assert "middle of the photo" in words(app) and "not a face" in words(app)
    assert "note.txt" in words(drop(app, "photo", note_txt=b"hello")) and "not a face" in words(app)
    assert "not a face" in words(visit("Your photo", visit("Home", app)))
    key = app.session_state.visitor, app.session_state.choices["own_photo"]
    assert find_layers(scene := scene_id(app))
    assert held.get(key) and "not a face" not in words(click(app, "Forget")) and not held.get(key)
    visit("Home")  # Python keeps the last script run, whoever's it was
    gc.collect()
    assert not find_layers(scene)


def test_homework_is_checked_against_the_faces_as_uploaded(small):
    app = drop(visit("Data"), faces_npy=npy(small.vectors))
    visit("Check my work", app, holdout="30", resolution="14_11")
    assert drop(app, "answers", S_npy=npy(np.cov(small.vectors.T))).success
    drop(app, "answers", S_npy=npy(np.cov(small.vectors.T, bias=True)))
    assert "n − 1" in app.info[0].value


def test_the_drag_sends_a_few_megabytes_whatever_the_size():
    images = np.random.default_rng(0).integers(0, 256, (300, 200, 180), np.uint8)
    model = ec.fit(images)
    subject = projection.Subject.of(model, images[0], 255)
    sliders = projection.scene(model, subject, COUNT).sliders
    (slider,) = json.loads(sliders)["sliders"]
    assert len(sliders + projection.layers(model, subject, COUNT)) < 1.1 * SCENE_BYTES
    assert [stop["value"] for stop in slider["stops"][:20]] == list(range(20))
    assert slider["stops"][-1]["value"] == 299


def scene_id(app):
    (scene,) = (c.proto for c in app.get("bidi_component") if c.proto.id.endswith("-scene"))
    return json.loads(scene.bytes.partition(b"\n")[0])["id"]


def test_layers_are_made_only_when_asked_for_and_outlast_a_dropped_fit(small, monkeypatch):
    app = drop(visit("Data"), faces_npy=npy(small.images[:22]))
    with monkeypatch.context() as patch:
        patch.delattr(projection, "layers")
        first = scene_id(visit("Compare", app))
    models.items.clear()
    visit("Home")  # Python keeps the last script run, whoever's it was
    gc.collect()
    assert not find_layers(first)
    assert scene_id(visit("Compare", app)) == first
    assert json.loads(find_layers(first).partition(b"\n")[0])["count"] == 2 + 22


def test_two_visitors_of_one_example_photo_both_keep_their_layers():
    first = scene_id(visit("Your photo", photo="astronaut"))
    second = scene_id(visit("Your photo", photo="astronaut", model="pixels"))
    gc.collect()
    assert first != second and find_layers(first) and find_layers(second)


def test_an_open_page_keeps_no_model_alive(small):
    models.items.clear()
    app = drop(visit("Data"), faces_npy=npy(small.images[:21]))
    for name in ("Compare", "Eigenfaces", "Variance"):
        visit(name, app)
        (model,) = (weakref.ref(m) for m in models.items.values() if getattr(m, "n_faces", 0) == 21)
        eigenfaces = model().eigenfaces
        eigenfaces = weakref.ref(eigenfaces if eigenfaces.base is None else eigenfaces.base)
        models.items.clear()
        visit("Home")  # Python keeps the last script run, whoever's it was
        gc.collect()
        assert model() is None and eigenfaces() is None


def test_an_upload_is_named_after_its_folder_or_its_faces(small):
    labels = " ".join(map(str, small.labels)).encode()
    app = drop(visit("Data"), a_txt=labels, b_npy=npy(small.images))
    assert "**b.npy and 1 more**" in words(app)
    folder = {"class/README_txt": b"Our class"}
    for face in range(6):
        Image.fromarray(small.images[face]).save(file := BytesIO(), "PNG")
        folder[f"class/s{face % 2}/{face}_png"] = file.getvalue()
    assert "**class**" in words(drop(app, **folder)) and "README.txt" in words(app)


def test_two_uploads_of_one_name_stay_apart(small):
    app = drop(visit("Data"), faces_npy=npy(small.images[:20]))
    drop(app, faces_npy=npy(small.images[:30]))
    assert widget(app, "selectbox", "data").options[1:] == ["faces.npy", "faces.npy (2)"]
    run(widget(app, "selectbox", "data").select_index(1))
    assert "20 faces of" in words(run(app))
    assert widget(click(app, "Forget"), "selectbox", "data").options[1:] == ["faces.npy (2)"]


def test_a_bookmark_keeps_its_face_when_its_upload_is_sent_again(small):
    file = npy(small.images[:20])
    link = drop(visit("Data"), faces_npy=file).session_state.choices | {"face": "9"}
    app = drop(visit("Data", **link), faces_npy=file)
    assert_array_equal(live(visit("Compare", app))[1][0], small.images[9])


def test_a_count_starts_from_the_m_of_the_last_rule():
    app = visit("Variance", rule="reach", reach="0.95")
    run(widget(app, "segmented_control", "rule").set_value("m"))
    assert live(app)[0].startswith("m = 145 ") and app.session_state.choices["rule"] == "m"
    app = visit("Recognition", rule="reach", reach="0.95", holdout="0")  # it holds out its own
    run(widget(app, "segmented_control", "rule").set_value("m"))
    m = ec.fit(ec.sample().with_holdout(0.3)).count_to_reach(0.95)
    assert app.session_state.choices["m"] == str(m)


def test_answers_wait_for_the_right_dataset_and_one_bad_file_hides_nothing(small):
    app = visit("Check my work")
    drop(app, "answers", S_npy=npy(np.cov(small.vectors.T)), U_npy=b"hello")
    assert not app.success
    visit("Check my work", drop(visit("Data", app), faces_npy=npy(small.vectors)))
    assert app.success and "U.npy" in words(app)
    assert "V.npy" in words(drop(app, "answers", V_npy=b"hello")) and app.success


def test_work_that_has_expired_is_said_to_be_lost():
    assert "files that you sent are no longer" in words(visit("Check my work", answers="0a"))
    assert "photo is no longer" in words(visit("Your photo", photo="upload", own_photo="0a"))
    assert "send them again" in words(visit("Compare", upload="0a"))


@pytest.fixture(scope="module")
def tinted(small):
    tints = np.random.default_rng(0).uniform(0.5, 1, (60, 1, 1, 3))
    return (small.images[:60, ..., None] * tints).astype(np.uint8)


def test_colour_opens_in_colour_on_every_page_with_a_switch_to_grey(tinted, small):
    labels = " ".join(map(str, small.labels[:60])).encode()
    app = drop(visit("Data"), faces_npy=npy(tinted), labels_txt=labels)
    for name, choices in VIEWS:
        assert not visit(name, app, **{"m": "5"} | choices).error, (name, choices)
    original, projection, residual = live(visit("Compare", app, m="5"))[1]
    assert_allclose(projection, ec.fit(tinted).reconstruct(tinted[0], 5))
    assert_allclose(residual, (original - projection) @ [0.299, 0.587, 0.114], atol=1e-9)
    run(widget(visit("Data", app), "toggle", "grey").set_value(True))
    pillow_s = np.asarray(Image.fromarray(tinted[0]).convert("L"))
    assert_allclose(live(visit("Compare", app))[1][0], pillow_s, atol=1)


def test_photos_of_one_size_stay_as_they_are_until_they_are_aligned_on_request():
    photos = {}
    for face in range(12):
        wall = np.full((240, 320), 90, np.uint8)
        wall[60:172, 10 + 15 * face :][:, :92] = ec.sample().images[10 * face]
        Image.fromarray(wall).save(file := BytesIO(), "PNG")
        photos[f"{face}_png"] = file.getvalue()
    app = drop(visit("Data"), **photos)
    assert "12 faces of 240×320" in words(app) and "small or off centre" in words(app)
    run(widget(app, "toggle", "align").set_value(True))
    assert "aligned by the eyes" in words(app) and "off centre" not in words(app)
    run(widget(app, "toggle", "align").set_value(False))
    assert "12 faces of 240×320" in words(app)


def test_your_photo_is_rebuilt_both_ways_and_says_whose_faces_were_used():
    app = visit("Your photo", m="50")
    face, shaped, pixels = live(app)[1]
    assert_allclose(pixels, ec.fit(ec.sample()).reconstruct(face, 50))
    assert np.linalg.norm(shaped - face) < np.linalg.norm(pixels - face)
    assert "280 photographs of 40 people" in words(app) and "This is a face" in words(app)


def test_a_repair_is_the_library_s_and_finds_its_weights_once(monkeypatch):
    app = visit("Face lab", lab="repair", patch="40_55_0_100", face="9", m="20")
    hidden = lab.region((112, 92), (0.4, 0.55), (0, 1))
    expected = lab.fill(shaping(ec.sample()).result(), ec.sample().images[9], hidden, 50)
    monkeypatch.delattr(ec.Appearance, "project")
    app.session_state.choices["m"] = "50"
    assert lab.rmse(live(run(app))[1][2], expected) < 0.2


def test_a_small_dataset_uses_pixels_says_so_and_gives_no_verdict(small):
    app = visit("Your photo", drop(visit("Data"), faces_npy=npy(small.images[:9])))
    assert "plain pixels are used" in words(app) and "cannot tell" in words(app)
    assert len(live(app)[1]) == 2


def test_one_student_s_zip_is_not_taken_for_a_class():
    model = ec.fit(ec.sample())
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("eigenvalues.npy", npy(model.eigenvalues[:3]))
        archive.writestr("U.npy", npy(model.basis[:3].T))
        archive.writestr("homework.py", "raise SystemExit")
    assert len(drop(visit("Check my work"), "answers", mine_zip=file.getvalue()).success) == 2


def test_shape_and_texture_may_use_more_components_than_there_are_faces():
    app = drop(visit("Data"), faces_npy=npy(ec.sample().resized((56, 46)).images[::10]))
    for name, choices in (("Your photo", {}), ("Face lab", {"lab": "repair"})):
        assert live(visit(name, app, m="70", **choices))[0].startswith("m = 70 ")


def test_work_on_the_faces_in_use_is_recognised():
    values = ec.fit(ec.sample().with_holdout(0.2)).eigenvalues[:5]
    app = drop(visit("Check my work", holdout="20"), "answers", eigenvalues_npy=npy(values))
    assert app.success and "checked against those" in words(app)


def test_leaving_faces_out_keeps_the_chosen_person():
    app = visit("Data", face="9")
    for without, number in (("0_3_20", "7"), ("3", "8")):
        app.session_state.choices["without"] = without
        assert run(app).session_state.choices["face"] == number
    assert_array_equal(live(visit("Compare", app))[1][0], ec.sample().images[9])


def test_a_replaced_photo_is_still_there_for_back_and_for_another_tab():
    Image.fromarray(data.brick()).save(file := BytesIO(), "PNG")
    app = drop(visit("Your photo", photo="upload"), "photo", wall_png=file.getvalue())
    first = dict(app.session_state.choices)
    drop(app, "photo", wall_png=file.getvalue())
    assert "not a face" in words(visit("Your photo", app, **first))


def test_data_keeps_its_buttons_with_one_face_left(small):
    app = visit("Data", drop(visit("Data"), faces_npy=npy(small.images[:2])), without="0")
    assert "at least two" in words(app) and any("Forget" in button.label for button in app.button)


@pytest.mark.parametrize(("name", "choices"), VIEWS + [("Learn", {"step": step}) for step in STEPS])
def test_leaving_out_all_that_varies_gives_a_message(small, name, choices):
    app = drop(visit("Data"), faces_npy=npy(small.images[[0, 0, 10]]))
    for without, cause in [("2", "identical"), ("1_2", "at least two")]:
        errors = [error.value for error in visit(name, app, without=without, **choices).error]
        needs_no_fit = name in ("Learn", "Data", "Recognition", "Check my work")
        assert cause in errors[0] if errors else needs_no_fit


def test_recognition_gives_the_share_of_the_eigenfaces_that_it_uses():
    faces = ec.sample()
    shares = PCA(25, svd_solver="full").fit(faces.vectors[~faces.is_test]).explained_variance_ratio_
    app = visit("Recognition", m="5", skip="20")
    assert live(app)[0] == f"m = 5 · eigenfaces 21 to 25 · {shares[20:].sum():.1%} of the variance"
    assert live(visit("Recognition", app, m="5", method="fisherfaces"))[0] == "m = 5"
    assert "was wrong for" not in words(visit("Recognition", app, m="0"))


def test_a_dataset_keeps_its_cleaning_while_another_is_open(small):
    app = drop(visit("Data"), faces_npy=npy(small.images[:30]))
    cleaned = app.session_state.choices | {"without": "3_8", "holdout": "20"}
    menu = widget(visit("Data", app, **cleaned), "selectbox", "data")
    assert run(menu.set_value("orl")).session_state.choices == {"data": "orl"}
    run(widget(app, "selectbox", "data").set_value(cleaned["data"]))
    assert app.session_state.choices == cleaned

    drop(click(app, "Forget this upload"), faces_npy=npy(small.images[:30]))
    assert app.session_state.choices == {"data": cleaned["data"]}


def test_with_one_photo_each_whole_people_are_held_out(small):
    app = drop(visit("Data"), faces_npz=dataset_npz(small[:200:10]))
    assert "faces, 6 held out" in words(visit("Data", app, holdout="30"))
    code = visit("Under the hood", app, holdout="30", topic="python").code[0].value
    exec(code.replace("ec.load('faces.npz')", "given"), names := {"given": small[:200:10]})
    assert names["model"].n_faces == 14
    assert "nobody has more than one" in words(visit("Recognition", app))
    assert "none is left to test it on" not in words(visit("Learn", app, step="bases"))


@pytest.mark.parametrize("step", [1, 10])
def test_repair_offers_a_face_that_is_then_really_held_out(small, step):
    faces = small[:200:step].with_test([False] * (200 // step))
    app = drop(visit("Data"), faces_npz=dataset_npz(faces))
    visit("Face lab", app, lab="repair", model="pixels", without="0_1_2", face="1")
    assert "trained on this face" not in words(click(app, "Hold out 20%"))


@pytest.mark.parametrize("name", ["Compare", "Face lab", "Your photo"])
def test_a_page_that_shows_p_and_the_rmse_says_what_they_are(name):
    said = words(visit(name, lab="repair", model="pixels", rule="reach"))
    assert "add up to p" in said
    assert "typical error of one pixel" in said


def jpeg(image):
    Image.fromarray(image).save(file := BytesIO(), "JPEG", quality=90)
    return file.getvalue()


def test_left_out_photos_stay_out_when_they_are_aligned():
    photos = [scene((40 * i, 60, 30, 1.5)) for i in range(5)]
    photos[0] = np.full_like(photos[0], 90)  # no face, so aligning renumbers the others
    app = drop(visit("Data"), **{f"{i}_jpg": jpeg(photo) for i, photo in enumerate(photos)})
    visit("Data", app, without="2")
    assert (
        run(widget(app, "toggle", "align").set_value(True)).session_state.choices["without"] == "1"
    )
    assert (
        run(widget(app, "toggle", "align").set_value(False)).session_state.choices["without"] == "2"
    )


def test_a_photo_keeps_its_frame_and_outlasts_a_look_at_the_webcam(small):
    app = drop(visit("Your photo", photo="upload"), "photo", a_jpg=jpeg(data.astronaut()))
    run(widget(app, "slider", "nudge_right").set_value(30))
    assert "You have moved the frame" in words(app)
    mine = dict(app.session_state.choices)
    run(widget(app, "segmented_control", "photo").set_value("cat"))
    assert "nudge_right" not in app.session_state.choices
    run(widget(app, "segmented_control", "photo").set_value("webcam"))
    assert "Is it a face" not in words(click(app, "Take another"))
    run(widget(app, "segmented_control", "photo").set_value("upload"))
    assert app.session_state.choices == mine

    drop(visit("Data", app), faces_npy=npy(small.images[:30]))
    assert app.session_state.choices["nudge_right"] == "30"


def test_forgetting_a_photo_forgets_those_that_it_replaced():
    app, keys = visit("Your photo", photo="upload", model="pixels"), []
    for shade in (60, 90):
        drop(app, "photo", a_jpg=jpeg(np.full((90, 90), shade, np.uint8)))
        keys.append((app.session_state.visitor, app.session_state.choices["own_photo"]))
    assert all(map(held.get, keys))
    click(app, "Forget this photo")
    assert not any(map(held.get, keys))


def test_a_student_can_keep_their_feedback():
    app = drop(visit("Check my work"), "answers", mean_npy=npy(ec.fit(ec.sample()).mean))
    (announced,) = click(app, "This feedback").session_state.downloads
    assert b"mean face" in downloads.get((app.session_state.visitor, announced["id"])).content


def test_a_repair_s_error_is_that_of_the_patch():
    app = visit("Face lab", lab="repair", model="pixels", face="9", patch="25_50_0_100")
    text, (original, _, repaired) = live(app)
    assert f"RMSE {np.sqrt(np.mean((repaired - original)[28:56] ** 2)):.3g} in the patch" in text


def test_the_six_functions_say_when_the_faces_are_not_the_file_s():
    assert not (app := visit("Under the hood", topic="numbers")).warning
    assert visit("Under the hood", app, topic="numbers", holdout="20").warning
