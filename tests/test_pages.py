"""Every page, run without a browser."""

import gc
import json
import re
import weakref
from io import BytesIO

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from skimage import data
from streamlit.testing.v1 import AppTest

import eigencore as ec
from pages.ui.frame import PAGES
from pages.ui.state.store import models
from pages.ui.widgets.live import SCENE_BYTES
from pages.ui.widgets.m_control import prepare
from tests.conftest import ROOT

VIEWS = [
    *((name, {}) for name in PAGES),
    ("Compare", {"centred": "True", "colours": "viridis", "rule": "above", "above": "1"}),
    ("Variance", {"log": "True", "singular": "True", "rule": "reach"}),
    ("Eigenfaces", {"component": "279", "eigenfaces_page": "14", "signed_colours": "red-blue"}),
    *(("Face space", {"show": show, "uncentred": "True"}) for show in ("faces", "3d")),
    *(("Face lab", {"start": start}) for start in ("face", "random")),
    ("Face lab", {"lab": "morph"}),
    *(("Face lab", {"lab": "repair", "damage": kind, "m": "0"}) for kind in ("half", "noise")),
    *(("Your photo", {"photo": source}) for source in ("cat", "upload", "webcam")),
    *(("Recognition", {"look": look, "m": "0"}) for look in ("confusion", "unknown")),
    ("Recognition", {"look": "unknown", "method": "fisherfaces", "skip": "3", "whiten": "True"}),
    *(("Under the hood", {"topic": topic}) for topic in ("formulas", "numbers", "python")),
]


def visit(name, app=None, /, **choices):
    """Open a page by its link, in a new session unless one is given."""
    if app is None:
        app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    elif choices:
        choices["data"] = app.session_state.choices["data"]
    app.switch_page(PAGES[name].script)
    app.query_params.clear()
    app.query_params.update(choices)
    return run(app)


def run(app):
    app = app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def npy(array):
    np.save(file := BytesIO(), array)
    return file.getvalue()


def drop(app, **files):
    for name, content in files.items():
        app.file_uploader[0].upload(name.replace("_", "."), content)
    return run(app)


def live(app):
    """The readouts and exact images that the first live view was sent."""
    payload = next(e.proto.bytes for e in app.get("bidi_component") if e.proto.bytes)
    line, _, body = payload.partition(b"\n")
    header = json.loads(line)
    images = np.frombuffer(body).reshape(-1, *header["panels"][0]["shape"]) if body else None
    return " ".join(text for _, text in header["values"].values()), images


def words(app):
    kinds = ("markdown", "caption", "text", "code", "info", "warning", "error", "success")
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


@pytest.mark.parametrize("junk", ["", "-7", "nan", "1e999", "<b>", "9_9"])
def test_an_edited_link_breaks_no_page(junk):
    source = "".join(path.read_text("utf-8") for path in (ROOT / "pages").rglob("*.py"))
    names = dict.fromkeys(set(re.findall(r'"([a-z_]+\d?)"', source)) - {"data"}, junk)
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
    run(app.number_input(key="widget-face").set_value(33))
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
    run(next(button for button in app.button if "anyway" in button.label).click())
    assert "20 faces of 32×32" in words(app) and not app.error


def test_the_printed_python_reproduces_a_corrected_view(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("faces.npy", small.vectors[:50])
    app = drop(visit("Data", rule="above"), faces_npy=npy(small.vectors[:50]))
    for label in ("Sideways", "Upside down"):
        run(next(button for button in app.button if button.label == label).click())
    run(app.selectbox(key="widget-resolution").select_index(1))
    run(app.selectbox(key="widget-holdout").set_value(20))
    _, images = live(visit("Compare", app))
    assert images.shape == (3, 11, 14)
    run(visit("Under the hood", app).segmented_control(key="widget-topic").set_value("python"))
    exec(app.code[0].value, names := {})
    assert_allclose(names["projection"], images[1])


def test_an_upload_is_one_visitor_s_until_forgotten(small):
    owner = drop(visit("Data"), faces_npy=npy(small.images[:20]))
    dataset = owner.session_state.choices["data"]
    assert "does not have" in words(visit("Home", data=dataset))
    assert visit("Data").selectbox(key="widget-data").options == ["Built-in faces (ORL)"]
    assert "no labels" in words(visit("Recognition", owner))
    run(next(b for b in visit("Data", owner).button if "Forget" in b.label).click())
    assert len(owner.selectbox(key="widget-data").options) == 1


def test_recognition_holds_faces_out_and_says_so():
    app = visit("Recognition", holdout="0", m="30")
    expected = ec.recognize(ec.sample().with_holdout(0.3), m=30)
    assert app.metric[0].delta == f"{expected.correct} of 120"
    assert "a seeded 30%" in words(app)


def test_a_photo_is_judged_and_forgotten_on_leaving():
    app = visit("Your photo", photo="upload")
    Image.fromarray(data.brick()).save(file := BytesIO(), "PNG")
    drop(app, wall_png=file.getvalue())
    assert "centre crop" in words(app) and "not a face" in words(app)
    assert "note.txt" in words(drop(app, note_txt=b"hello")) and "not a face" in words(app)
    assert visit("Home", app).session_state.passing == {}


def test_homework_is_checked_against_the_faces_as_uploaded(small):
    app = drop(visit("Data"), faces_npy=npy(small.vectors))
    visit("Check my work", app, holdout="30", resolution="14_11")
    assert drop(app, S_npy=npy(np.cov(small.vectors.T))).success
    assert "n − 1" in drop(app, S_npy=npy(np.cov(small.vectors.T, bias=True))).info[0].value


def test_the_drag_sends_a_few_megabytes_whatever_the_size():
    images = np.random.default_rng(0).integers(0, 256, (300, 200, 180), np.uint8)
    faces = ec.Faces.of(images)
    scene = prepare(faces, images[0], ec.fit(faces).project(images[0]), "m").scene
    (slider,) = json.loads(scene.partition(b"\n")[0])["sliders"]
    assert len(scene) < 1.1 * SCENE_BYTES
    assert [stop["value"] for stop in slider["stops"][:20]] == list(range(20))
    assert slider["stops"][-1]["value"] == 299


def test_an_open_page_keeps_no_model_alive(small):
    app = drop(visit("Data"), faces_npy=npy(small.images[:21]))
    for name in ("Compare", "Eigenfaces", "Variance"):
        visit(name, app)
        (model,) = (weakref.ref(m) for m in models.items.values() if getattr(m, "n_faces", 0) == 21)
        models.items.clear()
        visit("Home")  # Python keeps the last script run, whoever's it was
        gc.collect()
        assert model() is None


def test_an_upload_is_named_after_its_folder_or_its_faces(small):
    labels = " ".join(map(str, small.labels)).encode()
    app = drop(visit("Data"), a_txt=labels, b_npy=npy(small.images))
    assert "**b.npy and 1 more**" in words(app)
    app.file_uploader[0].upload("class/README.txt", b"Our class")
    for face in range(6):
        Image.fromarray(small.images[face]).save(file := BytesIO(), "PNG")
        app.file_uploader[0].upload(f"class/s{face % 2}/{face}.png", file.getvalue())
    assert "**class**" in words(run(app)) and "README.txt" in words(app)
