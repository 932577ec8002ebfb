import re
import subprocess
import sys
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import eigencore as ec
from eigencore.figures.photo import outlined
from eigencore.images import to_grey
from eigencore.photo import (
    FaceSpace,
    Window,
    align_face,
    eye_region,
    face_evidence,
    find_faces,
    mouth_region,
    would_gain_from_aligning,
)
from eigencore.photo.landmarks import EYES
from eigencore.photo.window import cut
from tests.photos import ASTRONAUT_EYES, LANDMARKS, eyes_of, likeness, scene, thing


def judge(space, photo):
    boxes = find_faces(photo)
    placed = space.place(photo, boxes[0] if boxes else None)
    return space.verdict(space.distance(photo, placed), found=bool(boxes))


def eye_error(box, eyes):
    """Of the worse eye, in shares of the distance between them."""
    return np.linalg.norm(box.to_photo(EYES) - eyes, axis=1).max() / np.ptp(eyes, axis=0).max()


@pytest.fixture(scope="module")
def orl():
    return ec.sample()


@pytest.fixture(scope="module")
def space(orl):
    """Of the first thirty people, which leaves the last ten to be photographed."""
    return FaceSpace.of(orl[:300])


@pytest.fixture(scope="module")
def astronaut():
    (box,) = find_faces(thing("astronaut"))
    return thing("astronaut"), box


@pytest.fixture(scope="module")
def caltech(reference):
    path = reference / "wild/caltech_faces.zip"
    return ec.load(path, colour=True), ec.load(path, colour=True, align=True)


def test_a_window_cuts_what_slicing_turning_and_averaging_do():
    photo = np.random.default_rng(0).random((60, 80, 3))
    assert cut(photo, (20, 30), Window(25, 15, 30, 20)) == pytest.approx(photo[5:25, 10:40])
    turned = cut(photo, (20, 20), Window(30, 30, 20, 20, tilt=90))
    assert turned == pytest.approx(np.rot90(photo[20:40, 20:40]), abs=1e-4)
    stripes = np.tile([0, 255], (700, 350))
    assert np.abs(cut(stripes, (20, 20), Window(350, 350, 310, 310)) - 127.5).max() < 10


def test_a_nudge_moves_the_outline_along_the_windows_own_axes():
    outline = Window(50, 40, 20, 40).nudged(right=0.5, down=-0.25, zoom=2).outline
    assert outline.tolist() == [[55, 20], [65, 20], [65, 40], [55, 40]]
    turned = Window(50, 40, 20, 40, tilt=90).nudged(right=0.5)
    assert (turned.x, turned.y) == pytest.approx((50, 50))
    with pytest.raises(ValueError, match="zoom"):
        turned.nudged(zoom=0)


def test_each_face_in_a_scene_gets_one_box_on_its_eyes():
    pastes = [(340, 150, 100, 1.5), (390, 300, 20, 1), (300, 20, 30, 0.7)]
    boxes = find_faces(scene(*pastes))
    assert len(boxes) == 3
    for box, paste in zip(boxes, pastes, strict=True):
        assert eye_error(box, eyes_of(*paste)) < 0.08


def test_a_bystander_is_left_out():
    bystander = (340, 20, 20, 0.5)
    assert len(find_faces(scene(bystander))) == 1
    assert len(find_faces(scene((390, 120, 10, 2.5), bystander))) == 1


@pytest.mark.parametrize("tilt", [-35, -12, 0, 20, 35])
@pytest.mark.parametrize("exposure", [1, 0.15])
def test_the_eyes_of_a_stranger_are_found_tilted_and_in_the_dark(tilt, exposure):
    turned = Image.fromarray(thing("astronaut")).rotate(-tilt, Image.BICUBIC, center=(225, 150))
    photo = (np.asarray(turned) * exposure).astype(np.uint8)[:300]
    eyes = Window(225, 150, 1, 1, tilt).to_photo(ASTRONAUT_EYES - (225, 150))
    (box,) = find_faces(photo)
    assert eye_error(box, eyes) < 0.08


def test_a_tight_portrait_gets_one_box(orl):
    assert [len(find_faces(image)) for image in orl.images[::40]] == [1] * 10


def test_threads_find_what_one_thread_finds(orl):
    photos = orl.images[:8]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(find_faces, photos)) == [find_faces(photo) for photo in photos]


def test_an_aligned_face_has_its_eyes_on_the_documented_pixels(astronaut):
    photo, box = astronaut
    marked = np.zeros(photo.shape[:2], np.uint8)
    for x, y in ASTRONAUT_EYES.astype(int):
        marked[y - 1 : y + 2, x - 1 : x + 2] = 255
    face = align_face(marked, box)
    for half, x in ((face[:, :64], 40), (face[:, 64:], 88 - 64)):
        assert np.argwhere(half > 128).mean(axis=0) == pytest.approx((68, x), abs=3)
    assert align_face(photo, box).shape == (160, 128, 3)


def test_caltech_gives_every_face_and_a_mean_with_sharp_eyes(caltech):
    photos, faces = caltech
    assert faces.names.tolist() == photos.names.tolist()
    middles = faces.grey().images[:, 50:140, 24:104].astype(float)
    edges = np.diff(middles[:, ::2, ::2], axis=1)
    assert min(likeness(one, edges.mean(axis=0)) for one in edges) > 0.15  # no stray crop
    mean = faces.grey().images.mean(axis=0)
    for x in (40, 88):  # a dark iris between its whites
        assert mean[67, x] + 20 < min(mean[68, x - 7], mean[68, x + 7])


def test_only_small_or_off_centre_faces_would_gain_from_aligning(orl):
    small = ec.Faces.of([scene((i, 60 + i // 4, 40, 1), size=(260, 200)) for i in range(0, 90, 10)])
    aside = ec.Faces.of(np.pad(orl.images[::40], ((0, 0), (0, 0), (0, 60)), "edge"))
    noise = ec.Faces.of(np.random.default_rng(0).random((9, 30, 30)))
    gains = [would_gain_from_aligning(faces) for faces in (small, aside, orl, noise)]
    assert gains == [True, True, False, False]


def test_cropped_datasets_would_not_gain_from_aligning(reference, caltech):
    assert [would_gain_from_aligning(faces) for faces in caltech] == [True, False]
    for name in ("course/YaleB_32x32.npy", "wild/face.mat", "wild/GT.mat", "wild/warpAR10P.mat"):
        assert not would_gain_from_aligning(ec.load(reference / name))


def covers(region, shape, points):
    top, bottom, left, right = region
    x, y = (np.asarray(points) / shape[::-1]).T
    return (top < y) & (y < bottom) & (left < x) & (x < right)


def test_the_regions_cover_the_eyes_and_the_mouth_and_not_each_other(orl):
    eyes, mouth = eye_region(orl), mouth_region(orl)
    assert covers(eyes, orl.shape, LANDMARKS[:, :2].reshape(-1, 2)).mean() > 0.95
    assert covers(mouth, orl.shape, LANDMARKS[:, 2]).mean() > 0.9
    assert eyes[1] < 0.6 < mouth[0]


@pytest.mark.parametrize(
    ("name", "eyes", "nose", "mouth"),  # model-labelled, on the mean faces
    [
        ("YaleB_32x32.npy", [(7, 7), (25, 7)], (16, 17), (16, 25)),
        ("faces_train.txt", [(9, 9), (24, 9)], (16, 17), (16, 24)),
    ],
)
def test_the_regions_fit_tight_crops(reference, name, eyes, nose, mouth):
    faces = ec.load(reference / "course" / name)
    points = [*eyes, nose, mouth]
    assert covers(eye_region(faces), (32, 32), points).tolist() == [True, True, False, False]
    assert covers(mouth_region(faces), (32, 32), points).tolist() == [False, False, False, True]


@pytest.mark.parametrize("shape", [(112, 92), (64, 64)])
def test_a_visitors_eyes_and_mouth_land_where_the_datasets_are(orl, shape):
    space, paste = FaceSpace.of(orl[:300].resized(shape)), (350, 150, 60, 1.7)
    photo = scene(paste)
    frame = space.place(photo, find_faces(photo)[0]).frame
    landed = (frame.to_shares(LANDMARKS[350] * 1.7 + (150, 60)) + 0.5) * (92, 112)
    usual = np.median(LANDMARKS[:300], axis=0)
    assert landed[:2] == pytest.approx(usual[:2], abs=2)
    assert landed[2] == pytest.approx(usual[2], abs=6)


def test_a_face_that_the_detector_missed_is_fitted_from_the_centre(orl, space):
    photo = np.pad(orl.images[0], ((0, 0), (26, 10)), "edge")
    found = space.place(photo, find_faces(photo)[0])
    assert space.place(photo).outline == pytest.approx(found.outline, abs=3)


def test_a_face_keeps_its_own_light_unless_the_dataset_has_none_like_it(orl, space):
    photo = orl.images[390]
    placed = space.place(photo, find_faces(photo)[0])
    as_it_is = cut(photo, orl.shape, placed.frame)
    assert space.cut(photo, placed) == pytest.approx(as_it_is, abs=1)
    lifted = space.cut(photo // 5, placed)
    assert likeness(lifted, as_it_is) > 0.98
    assert lifted.mean() > 2 * as_it_is.mean() / 5
    dim = space.distance(photo / 1000 + 0.2, placed)
    assert dim == pytest.approx(space.distance(photo, placed), abs=0.01)


@pytest.mark.parametrize("kind", ["fractions", "unit norm", "centred", "16 bits"])
def test_the_cut_is_in_the_datasets_values(small, astronaut, kind):
    images = small.images[::5] / 255
    if kind == "unit norm":
        images /= np.linalg.norm(images, axis=(1, 2), keepdims=True)
    if kind == "centred":
        images -= images.mean(axis=0)
    if kind == "16 bits":
        images = (images * 65535).astype(np.uint16)
    space, (photo, box) = FaceSpace.of(ec.Faces.of(images)), astronaut
    image = space.cut(photo, space.place(photo, box))
    assert image.shape == small.shape
    assert images.min() <= image.min() < image.max() <= images.max()
    assert image.mean() == pytest.approx(images.mean(), abs=1.5 * images.std())
    assert 0.5 < image.std() / images.std() < 2


def test_the_cut_has_colour_where_the_dataset_has(orl, space, astronaut):
    photo, box = astronaut
    bluish = ec.Faces.of(orl.images[::5, ..., None] * np.array([0.8, 0.9, 1]))
    colour = FaceSpace.of(bluish)
    placed = colour.place(photo, box)
    own, lent = (colour.cut(given, placed)[60:90, 30:60] for given in (photo, to_grey(photo)))
    assert own[..., 0].mean() > own[..., 2].mean() + 20  # her own skin
    assert lent[..., 2].mean() > lent[..., 0].mean() + 20  # the dataset's tint
    assert ec.fit(bluish).reconstruct(colour.cut(photo, placed), 5).shape == (112, 92, 3)
    assert space.cut(photo, space.place(photo, box)).shape == (112, 92)


def test_real_distances_are_those_of_strangers(orl, space):
    unseen = [
        space.distance(image, space.place(image, find_faces(image)[0]))
        for image in orl.images[300::5]
    ]
    assert np.median(space.real_distances) == pytest.approx(np.median(unseen), abs=0.06)


def test_people_from_other_cameras_are_faces(space, astronaut):
    photos = [astronaut[0], *thing("lfw_subset")[:49]]
    assert sum(judge(space, photo) != "not a face" for photo in photos) >= 45


NOISE = np.random.default_rng(0).normal(size=(120, 160))
THINGS = {
    **{name: thing(name) for name in ("chelsea", "coffee", "coins", "text")},
    "wall": 180 + 2 * NOISE,
    "gradient": np.add.outer(np.arange(120), np.arange(160)),
    "noise": NOISE,
    "black": np.zeros((50, 50), np.uint8),
    "one pixel": np.full((1, 1), 7),
    "one row": NOISE[:1],
    "a long strip": np.tile(NOISE[:3], 200),
}


@pytest.mark.parametrize("name", THINGS)
def test_a_thing_is_not_a_face(space, name):
    photo = THINGS[name]
    assert find_faces(photo) == []
    placed = space.place(photo)
    assert placed.frame == Window.centred(space.shape, photo.shape)
    assert space.verdict(space.distance(photo, placed)) == "not a face"
    assert np.isfinite(space.cut(photo, placed)).all()


def test_each_verdict_is_explained_in_two_sentences(space):
    doubtful = space.limit - 0.01
    for distance, found, verdict, words in [
        (0.5, True, "a face", "counts as a face"),
        (doubtful, True, "an unusual face", "unlike those"),
        (doubtful, False, "not a face", "detector saw nothing"),
        (0.99, True, "not a face", f"above {space.limit:.2f}"),
    ]:
        first, second = re.split(r"(?<=\.) ", space.explanation(distance, found))
        assert space.verdict(distance, found) == verdict
        assert f"{distance:.2f}" in first
        assert words in second


@pytest.mark.parametrize(
    ("choose", "reason"),
    [
        (lambda orl: orl[:90:10], "20 faces"),
        (lambda orl: orl[:2], "20 faces"),
        (lambda orl: orl[:40], "8 people"),
        (lambda orl: ec.Faces.of(NOISE.reshape(-1, 20, 20)), "No face was found"),
        (lambda orl: ec.Faces.of(thing("lfw_subset")[np.r_[0:200:2, 1:200:2]]), "differ too much"),
    ],
)
def test_a_small_or_mixed_dataset_gives_a_cut_but_no_verdict(orl, astronaut, choose, reason):
    faces, (photo, box) = choose(orl), astronaut
    space = FaceSpace.of(faces)
    placed = space.place(photo, box)
    distance = space.distance(photo, placed)
    assert (space.can_judge, space.verdict(distance)) == (False, None)
    assert reason in space.reason == space.explanation(distance)
    assert (
        space.cut(photo, placed).shape == space.cut(photo, space.place(photo)).shape == faces.shape
    )


def test_a_nudge_moves_the_cut_and_what_is_judged(space, astronaut):
    photo, placed = astronaut[0], space.place(*astronaut)
    moved = placed.nudged(right=23 / 92)
    assert likeness(space.cut(photo, placed)[:, 23:], space.cut(photo, moved)[:, :-23]) > 0.98
    assert space.distance(photo, moved) > space.limit > space.distance(photo, placed)


def test_a_frame_nudged_off_the_photo_is_blank(space, astronaut):
    placed = space.place(*astronaut).nudged(right=-9, down=-9)
    assert np.ptp(space.cut(astronaut[0], placed)) < 1e-3


def test_other_datasets_frame_and_judge_in_their_own_way(reference, caltech, space, astronaut):
    yale = FaceSpace.of(ec.load(reference / "course" / "YaleB_32x32.mat"))
    assert 0.55 < yale.place(*astronaut).frame.width / space.place(*astronaut).frame.width < 0.8
    unaligned, aligned = map(FaceSpace.of, caltech)
    assert not unaligned.can_judge
    for other in (yale, aligned):
        assert judge(other, astronaut[0]) in ("a face", "an unusual face")
        for cat_or_cup in (thing("chelsea"), thing("coffee")):
            assert (
                other.verdict(other.distance(cat_or_cup, other.place(cat_or_cup))) == "not a face"
            )


@pytest.mark.parametrize(
    "photo", [np.zeros((0, 5)), np.zeros((9, 9, 3, 2)), np.full((9, 9), np.nan)]
)
def test_what_is_no_photo_is_refused(space, photo):
    for use in (find_faces, space.place):
        with pytest.raises(ec.DataError, match="photo"):
            use(photo)


def test_the_outline_is_drawn_on_a_colour_photo():
    photo = np.full((200, 400, 3), (0, 0, 200), np.uint8)
    uri = outlined(photo, [Window(200, 100, 200, 100).outline], longest=200)
    drawn = np.asarray(Image.open(BytesIO(b64decode(uri.split(",")[1]))).convert("RGB"))
    assert drawn[50, 100].tolist() == pytest.approx([0, 0, 200], abs=2)
    assert drawn[26, 100, 0] > 100


def test_the_detector_is_imported_only_when_used():
    code = "import sys, eigencore.photo; sys.exit('cv2' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_only_upright_faces_give_evidence(orl):
    images = orl.resized((24, 24)).images[::40] / 1000
    turned = [images[:, ::-1], images.mT, images.mT[:, ::-1]]
    assert face_evidence(images) > 2 > 0.5 > max(map(face_evidence, turned))
