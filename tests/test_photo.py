import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import skimage.data
from PIL import Image
from scipy.io import loadmat

import eigencore as ec
from eigencore.photo import FaceSpace, Window, face_evidence, find_faces
from eigencore.photo.window import cut


def grey(name):
    return np.asarray(Image.fromarray(getattr(skimage.data, name)()).convert("L"))


def scene(*pastes):
    """Faces on a brick wall, each given as (image, left, top, scale)."""
    wall = Image.fromarray(grey("brick")).resize((800, 600))
    for image, left, top, scale in pastes:
        size = round(image.shape[1] * scale), round(image.shape[0] * scale)
        wall.paste(Image.fromarray(image).resize(size), (left, top))
    return np.asarray(wall)


def judge(space, photo):
    placed = space.place(photo, next(iter(find_faces(photo)), None))
    return space.verdict(space.distance(photo, placed))


@pytest.fixture(scope="module")
def orl():
    return ec.sample()


@pytest.fixture(scope="module")
def space(orl):
    """Of the first thirty people, which leaves the last ten to be photographed."""
    return FaceSpace.of(ec.Faces.of(orl.images[:300], orl.labels[:300]))


@pytest.fixture(scope="module")
def astronaut():
    photo = grey("astronaut")
    return photo, find_faces(photo)[0]


def test_a_window_cuts_what_slicing_turning_and_averaging_do():
    photo = np.random.default_rng(0).random((60, 80))
    assert cut(photo, (20, 30), Window(25, 15, 30, 20)) == pytest.approx(photo[5:25, 10:40])
    turned = cut(photo, (20, 20), Window(30, 30, 20, 20, tilt=90))
    assert turned == pytest.approx(np.rot90(photo[20:40, 20:40]))
    stripes = np.tile([0, 255], (700, 350))
    assert np.abs(cut(stripes, (20, 20), Window(350, 350, 310, 310)) - 127.5).max() < 10


def test_a_nudge_moves_the_outline_along_the_windows_own_axes():
    outline = Window(50, 40, 20, 40).nudged(right=0.5, down=-0.25, zoom=2).outline
    assert outline.tolist() == [[55, 20], [65, 20], [65, 40], [55, 40]]
    turned = Window(50, 40, 20, 40, tilt=90).nudged(right=0.5)
    assert (turned.x, turned.y) == pytest.approx((50, 50))
    with pytest.raises(ValueError, match="zoom"):
        turned.nudged(zoom=0)


def test_each_face_in_a_scene_gets_one_box(orl):
    pastes = [
        (orl.images[300], 40, 60, 1),
        (orl.images[340], 250, 200, 3),
        (orl.images[390], 600, 30, 1.6),
    ]
    boxes = sorted(find_faces(scene(*pastes)), key=lambda box: box.x)
    assert len(boxes) == 3
    for box, (_, left, top, scale) in zip(boxes, pastes, strict=True):
        assert (box.x, box.y) == pytest.approx(
            (left + 46 * scale, top + 62 * scale), abs=15 * scale
        )


def test_a_tight_portrait_gets_one_box(orl):
    assert [len(find_faces(image)) for image in orl.images[::40]] == [1] * 10


def test_threads_find_what_one_thread_finds(orl):
    photos = orl.images[:8]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(find_faces, photos)) == [find_faces(photo) for photo in photos]


def test_frames_land_on_pasted_strangers(orl, space):
    errors = []
    for image, scale in zip(orl.images[300::10], np.linspace(0.8, 4, 10), strict=True):
        photo = scene((image, 300, 100, scale))
        placed = space.place(photo, find_faces(photo)[0])
        assert space.verdict(space.distance(photo, placed)) != "not a face"
        found = np.array([placed.frame.x - 300, placed.frame.y - 100, placed.frame.width])
        errors.append(np.abs(found / scale - (46, 56, 92)))
    assert (np.median(errors, axis=0) < (4, 4, 8)).all()  # in the dataset's pixels
    assert (np.max(errors, axis=0) < (12, 12, 20)).all()


def test_the_fit_mostly_undoes_a_misplaced_box(orl, space):
    rng, left = np.random.default_rng(0), []
    for photo in orl.images[300::5]:
        box = find_faces(photo)[0]
        slipped = box.nudged(*rng.choice([-0.04, 0.04], 2), zoom=rng.uniform(0.93, 1.07))
        placed, again = space.place(photo, box), space.place(photo, slipped)
        slip = np.abs(slipped.outline - box.outline).mean()
        left.append(np.abs(again.outline - placed.outline).mean() / slip)
    assert np.median(left) < 0.5


def test_a_face_that_the_detector_missed_is_fitted_from_the_centre(orl, space):
    photo = np.pad(orl.images[0], ((0, 0), (26, 10)), "edge")
    assert space.place(photo).frame.x == pytest.approx(26 + 46, abs=4)


def test_exposure_does_not_change_the_cut_or_the_distance(space, astronaut):
    photo, box = astronaut
    placed, dim = space.place(photo, box), photo / 1000 + 0.2
    assert space.cut(dim, placed) == pytest.approx(space.cut(photo, placed), abs=0.01)
    assert space.distance(dim, placed) == pytest.approx(space.distance(photo, placed), abs=1e-4)


@pytest.mark.parametrize("kind", ["fractions", "unit norm", "centred"])
def test_the_cut_is_in_the_datasets_values(small, astronaut, kind):
    images = small.images[::5] / 255
    if kind == "unit norm":
        images /= np.linalg.norm(images, axis=(1, 2), keepdims=True)
    if kind == "centred":
        images -= images.mean(axis=0)
    space, (photo, box) = FaceSpace.of(ec.Faces.of(images)), astronaut
    image = space.cut(photo, space.place(photo, box))
    assert image.shape == small.shape
    assert images.min() <= image.min() < image.max() <= images.max()
    assert image.mean() == pytest.approx(images.mean(), abs=images.std())
    assert 0.5 < image.std() / images.std() < 2


def test_real_distances_are_those_of_strangers(orl, space):
    unseen = [
        space.distance(image, space.place(image, find_faces(image)[0]))
        for image in orl.images[300::5]
    ]
    assert np.median(space.real_distances) == pytest.approx(np.median(unseen), abs=0.05)


def test_people_from_other_cameras_are_faces(space, astronaut):
    photos = [astronaut[0], *skimage.data.lfw_subset()[:19]]
    assert sum(judge(space, photo) != "not a face" for photo in photos) >= 18


NOISE = np.random.default_rng(0).normal(size=(120, 160))
THINGS = {
    **{name: grey(name) for name in ("chelsea", "coffee", "brick", "text")},
    "wall": 180 + 2 * NOISE,
    "gradient": np.add.outer(np.arange(120), np.arange(160)),
    "noise": NOISE,
    "black": np.zeros((50, 50), np.uint8),
    "one pixel": np.full((1, 1), 7),
    "one row": NOISE[:1],
}


@pytest.mark.parametrize("name", THINGS)
def test_a_thing_is_not_a_face(space, name):
    photo = THINGS[name]
    assert find_faces(photo) == []
    placed = space.place(photo)
    assert placed.frame == Window.centred(space.shape, photo.shape)
    assert space.distance(photo, placed) > np.quantile(space.real_distances, 0.95)
    assert space.verdict(space.distance(photo, placed)) == "not a face"
    assert np.isfinite(space.cut(photo, placed)).all()


def test_a_nudge_moves_the_cut_and_what_is_judged(space, astronaut):
    photo, placed = astronaut[0], space.place(*astronaut)
    moved = placed.nudged(right=23 / 92)
    overlap = space.cut(photo, placed)[:, 23:], space.cut(photo, moved)[:, :-23]
    assert np.corrcoef(*np.reshape(overlap, (2, -1)))[0, 1] > 0.98
    assert space.distance(photo, moved) > space.limit > space.distance(photo, placed)


def test_a_frame_nudged_off_the_photo_is_blank(space, astronaut):
    placed = space.place(*astronaut).nudged(right=-9, down=-9)
    assert np.ptp(space.cut(astronaut[0], placed)) < 1e-9


def test_yale_frames_more_tightly_than_orl(reference, space, astronaut):
    data = loadmat(reference / "course" / "YaleB_32x32.mat")
    yale = FaceSpace.of(ec.Faces.of(data["fea"].reshape(-1, 32, 32).mT, data["gnd"].ravel()))
    assert 0.55 < yale.place(*astronaut).frame.width / space.place(*astronaut).frame.width < 0.8
    assert judge(yale, astronaut[0]) != "not a face"
    assert judge(yale, THINGS["chelsea"]) == "not a face"


def test_eight_faces_will_do_and_two_are_refused(orl, astronaut):
    space, (photo, box) = FaceSpace.of(ec.Faces.of(orl.images[:80:10])), astronaut
    assert space.distance(photo, space.place(photo, box)) < space.limit
    with pytest.raises(ec.DataError, match="at least 8 faces"):
        FaceSpace.of(ec.Faces.of(orl.images[:2]))


@pytest.mark.parametrize(
    "photo", [np.zeros((0, 5)), np.zeros((9, 9, 3, 2)), np.full((9, 9), np.nan)]
)
def test_what_is_no_grey_photo_is_refused(space, photo):
    for use in (find_faces, space.place):
        with pytest.raises(ec.DataError, match="photo"):
            use(photo)


def test_the_detector_is_imported_only_when_used():
    code = "import sys, eigencore.photo; sys.exit('cv2' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_only_upright_faces_give_evidence(orl):
    images = orl.resized((24, 24)).images[::40] / 1000
    turned = [images[:, ::-1], images.mT, images.mT[:, ::-1]]
    assert face_evidence(images) > 2 > 0.5 > max(map(face_evidence, turned))
