import io
import subprocess
import sys
import tarfile
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps
from pillow_heif import from_pillow

import eigencore as ec
from eigencore.io import TooLarge, interpret, limits, load, open_grey, open_photo, read
from eigencore.io.export import dataset_npz
from eigencore.photo import align_face, find_faces
from tests.photos import likeness, scene, thing
from tests.test_io_support import picture, table, upload, written, zipped


@pytest.fixture
def images(small):
    return small.images[:120]


def album(images, pattern="faces/s{person}/{shot}.pgm", format="PPM"):
    """Ten shots a person, in reverse so that the order has to come from the names."""
    return [
        picture(pattern.format(person=i // 10 + 1, shot=i % 10 + 1, i=i), image, format)
        for i, image in enumerate(images)
    ][::-1]


def tarred(files, compression=""):
    def write(target):
        with tarfile.open(fileobj=target, mode=f"w:{compression}") as archive:
            for file in files:
                member = tarfile.TarInfo(f"./{file.name}")
                member.size = len(file.getvalue())
                archive.addfile(member, io.BytesIO(file.getvalue()))

    return written(f"faces.tar.{compression}".rstrip("."), write)


def on_disk(files, folder):
    for file in files:
        (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.name).write_bytes(file.getvalue())
    return folder


CLUTTER = {
    "faces/README": "About these faces",
    "faces/.DS_Store": b"\0\0\0\1Bud1",
    "__MACOSX/faces/s1/._1.pgm": b"\0\5\x16\7",
    "faces/s1/WS_FTP.LOG": "2005.01.01 B C:\\faces",
    "faces/s1/s1_P00_Ambient.pgm": b"P5 2 2 255 abcd",
    "faces/s1/11.pgm.bad": b"P5 2 2 255 abcd",
    "faces/notes.txt": "Taken in 1993, mostly.\nLighting varies, as do glasses, and pose.\n",
    "faces/pairs.txt": "10\t300\ns1\t1\t2\ns2\t1\t4\ns1\t1\ts2\t2\n",
    "faces/paper.pdf": b"%PDF-1.4\n\0\1\2",
    "faces/preview.png": picture("", np.zeros((50, 90), np.uint8)).getvalue(),
}


@pytest.mark.parametrize(
    "pack",
    [
        lambda files, folder: files,
        lambda files, folder: zipped(files),
        lambda files, folder: tarred(files),
        lambda files, folder: tarred(files, "gz"),
        lambda files, folder: tarred(files, "bz2"),
        lambda files, folder: zipped([tarred(files, "xz")]),
        lambda files, folder: on_disk(files, folder / ".cache"),
    ],
)
def test_every_packaging_gives_the_same_faces(images, tmp_path, pack):
    clutter = [upload(name, content) for name, content in CLUTTER.items()]
    reading = interpret(read(pack(album(images) + clutter, tmp_path)))
    assert_array_equal(reading.faces.images, images, strict=True)
    assert reading.faces.labels.tolist() == [f"s{i // 10 + 1}" for i in range(120)]
    assert reading.faces.names[119].endswith("s12/10.pgm")
    assert len(reading.left_out) == len(CLUTTER)
    assert all(reason for _, reason in reading.left_out)


def test_paths_keep_their_folders_and_links_do_not_loop(images, tmp_path):
    folder = on_disk(album(images), tmp_path)
    assert len(load(list(folder.rglob("*.pgm"))).people) == 12
    (folder / "faces" / "again").symlink_to(folder)
    assert len(load(folder)) == 120


@pytest.mark.parametrize(
    ("pattern", "label"),
    [
        ("subject{person:02}.mood{shot}", "subject12"),
        ("yaleB{person:02}_P00A+{shot:03}E+00.pgm", "yaleB12"),
        ("Jo_van_Dam{person}_{shot:04}.gif", "Jo_van_Dam12"),
        ("m-{person:03}-{shot:02}.gif", "m-012"),
        ("person {person} ({shot}).gif", "person 12"),
        ("{i}_{person}.gif", "12"),
        ("all/s{person}/session{shot}/face.gif", "s12"),
        ("img{i}.gif", None),
    ],
)
def test_labels_from_names(images, pattern, label):
    faces = load(album(images, pattern, "GIF"))
    assert_array_equal(faces.images, images)
    if label is None:
        assert faces.labels is None
    else:
        assert faces.labels[110:].tolist() == [label] * 10
        assert len(faces.people) == 12


FIVE = ["ana", "ben", "carl", "dan", "eve"]
FILED = {f"{who}/{shot}": who for who in FIVE for shot in range(4)}
FLAT = {f"{who}_{shot}": who for who in FIVE for shot in range(4)}
BY_DAY = {f"{who}/day{day}/{shot}": who for who in FIVE for day in "12" for shot in range(6)}
PEOPLE_OF_PATHS = [
    FILED | {"ana/old/5": "ana", "ben/old/5": "ben"},
    FILED | {"group/1": ""},
    {f"{who}/{pose}/1": who for who in FIVE[:2] for pose in ("front", "left", "right")},
    {f"{sex}/{sex}{who}/{shot}": sex + who for sex in "fm" for who in "123" for shot in "12"},
    FILED | {f"staff/{who}/{shot}": who for who in ("xi", "yo") for shot in "12"},
    BY_DAY | {f"zoe/{shot}": "zoe" for shot in range(3)},
    FLAT | {"teacher": "", "IMG_1234": ""},
    {f"{who}_{shot}": who for who in ("Ana_Kim", "Ana_Lopez") for shot in ("1", "2", "2 copy")},
    {f"{who}{shot}": who for who in FIVE for shot in ("", " (2)", " (3)")},
    {"ana_1": "ana", "Ana_2": "ana", "ana_3": "ana", "ben_1": "ben", "ben_2": "ben"},
    {f"{who} {mood}": who for who in ("Ana", "Ben") for mood in ("Happy", "Sad")},
    {f"{who}_Neutral": who for who in ("Ana", "Ben", "Cy", "Di")} | {"Ana_Smiling": "Ana"},
    {f"IMG_10{k}{shot}-{who}": who for k, who in enumerate(FIVE) for shot in range(3)},
    {f"{who}/{shot}": who for who in ("Анна photos", "张三_images") for shot in range(3)},
    {f"gallery/{path}": who for path, who in FILED.items()} | {"test/ana/9": "ana"},
    {f"data/{path}": who for path, who in FILED.items()}
    | {"test/ana/9": "ana", "val/ben/9": "ben"},
    dict.fromkeys(["Ana Lopez", "Ben Lopez", "Carl Wu", "Carl Smith", "Eve Adams"]),
    dict.fromkeys(["IMG_1234", "IMG_1235", "DSC_0001", "DSC_0002"]),
    dict.fromkeys(f"IMG_2024010{day}_12000{second}" for day in "12" for second in "12"),
]


@pytest.mark.parametrize("people", PEOPLE_OF_PATHS)
def test_paths_as_people_really_file_their_photos(images, people):
    faces = load(
        [picture(f"{path}.png", image) for path, image in zip(people, images, strict=False)]
    )
    labels = [None] * len(faces) if faces.labels is None else faces.labels
    assert {name[:-4]: label for name, label in zip(faces.names, labels, strict=True)} == people


def test_labels_do_not_depend_on_the_number_of_files(small):
    people = [f"{a}{b}" for a in "abcdefghijklmno" for b in "abcdefghij"]
    names = [f"{who}{shot}.pgm" for who in people for shot in ("", "_2", "_3")]
    faces = load([picture(name, small.images[i % 400], "PPM") for i, name in enumerate(names)])
    assert faces.labels.tolist() == np.repeat(people, 3).tolist()


def test_a_test_folder_beside_the_people_s_is_held_out(images):
    files = album(images[:30], "p{person}/{shot}.pgm") + album(images[:3], "test/p1/{shot}.pgm")
    faces = load(files)
    assert faces.labels[faces.is_test].tolist() == ["p1"] * 3


def test_load_warns_of_each_picture_that_it_leaves_out(images):
    files, group = album(images), picture("faces/class.jpg", scene((0, 10, 20, 1.1)), "JPEG")
    with pytest.warns(UserWarning, match="a group photo, among .*: class.jpg"):
        assert_array_equal(load(files, group).images, images)
    with pytest.warns(UserWarning, match="outside the folders .*: me.pgm"):
        load(files, album(images[:1], "faces/me.pgm"))
    with pytest.warns(UserWarning, match="left out the image files"):
        load(upload("old.npz", dataset_npz(ec.Faces.of(images))), files[:9])


def test_a_class_picture_beside_many_portraits_is_no_preview():
    pair = picture("class.jpg", scene((0, 10, 20, 1.1), (100, 170, 50, 1.3)), "JPEG")
    filed = album(ec.sample().images[200:220], "p{person}/{shot}.pgm")
    assert {"class.jpg#1", "class.jpg#2"} < set(load(pair, filed, align=True).names)


def test_resizing_16_bits_makes_no_new_extremes():
    boards = [np.kron(np.eye(4), np.full((side, side), 60_000)) for side in (9, 9, 13)]
    files = [picture(f"{i}.png", np.roll(b, 5 * i).astype(np.uint16)) for i, b in enumerate(boards)]
    assert load(files, align=False).value_range == (0, 60_000)


def test_the_split_comes_from_folders(images):
    files = album(images[:30], "Train/p{person}/{shot}.pgm")
    faces = load(files + album(images[30:50], "test/p{person}/{shot}.pgm"))
    assert_array_equal(faces.images[~faces.is_test], images[:30])
    assert_array_equal(faces.images[faces.is_test], images[30:50])
    assert sorted(faces.people) == ["p1", "p2", "p3"]


def test_a_split_is_not_taken_for_a_person(images):
    training = album(images[:30], "train/p{person}/p{person}_{shot}.pgm")
    faces = load(training + album(images[30:50], "test/p{person}_{shot}.pgm"))
    assert (sorted(faces.people), faces.is_test.sum()) == (["p1", "p2", "p3"], 20)


def test_a_person_is_not_taken_for_a_split(images):
    files = album(images[:10], "Val_Kilmer/{shot}.pgm") + album(images[10:20], "Al/{shot}.pgm")
    faces = load(files)
    assert (faces.people.tolist(), faces.is_test.any()) == (["Al", "Val_Kilmer"], False)


@pytest.mark.parametrize("separator", [",", " "])
def test_a_label_table_is_matched_by_file_name(images, separator):
    rows = [[f"img{i}.pgm", i % 7] for i in np.random.default_rng(0).permutation(130)]
    labels = upload("identity.txt", table(rows, separator))
    assert_array_equal(load(*album(images, "img{i}.pgm"), labels).labels, np.arange(120) % 7)


def test_sideways_files_can_be_turned(images):
    sideways = images.transpose(0, 2, 1)
    faces = load(album(sideways), order="F")
    assert_array_equal(faces.images, images)
    assert_array_equal(faces.vectors, sideways.reshape(120, -1))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation(format, orientation):
    face = ec.sample().images[0]
    exif = Image.Exif()
    exif[0x0112] = orientation
    if format == "HEIF":  # without registering the encoder's own plugin, which would decode too
        heif = from_pillow(Image.fromarray(face))
        file = written("photo", lambda target: heif.save(target, exif=exif.tobytes()))
    else:
        file = picture("photo", face, format, exif=exif if format == "TIFF" else exif.tobytes())
    expected = Image.fromarray(face)
    expected.getexif()[0x0112] = orientation
    expected = np.asarray(ImageOps.exif_transpose(expected))
    assert np.abs(open_grey(file) - expected.astype(int)).mean() < 5
    assert load(file, picture("other", 255 - expected)).shape == expected.shape


def test_modes_become_correct_grey(images):
    face = images[0]
    palette = Image.fromarray(255 - face).convert("P")
    palette.putpalette([value for index in range(256) for value in [255 - index] * 3])
    veiled = np.stack([np.zeros_like(face), 255 - face], axis=-1)
    deep = face.astype(np.uint16) * 257
    files = [
        picture("a.png", palette),
        picture("b.png", veiled),
        picture("c.png", deep),
        picture("d.pgm", deep, "PPM"),
        picture("e.tif", Image.fromarray(face).convert("CMYK"), "TIFF"),
        picture("f.bmp", np.stack([face] * 3, axis=-1), "BMP"),
        upload("g.pgm", "P2\n# plain\n23 28\n255\n" + table(face, " ")),
    ]
    for file in files:
        assert_array_equal(open_grey(file), face, strict=True)
        assert_array_equal(load(file, picture("z.png", images[1])).images, images[:2], strict=True)


def test_16_bit_sets_keep_their_values(images):
    deep = images[:5].astype(np.uint16) * 200
    assert_array_equal(load(album(deep, "{i}.png", "PNG")).images, deep, strict=True)


def test_the_pages_of_a_tiff_are_faces(images):
    first, *rest = map(Image.fromarray, images[:5])
    faces = load(picture("stack.tif", first, "TIFF", save_all=True, append_images=rest))
    assert_array_equal(faces.images, images[:5])


def test_mixed_sizes_are_cropped_not_stretched(images):
    doubled = images[5].repeat(2, axis=0).repeat(2, axis=1)
    widened = np.pad(images[6], ((0, 0), (9, 9)))
    reading = interpret(read(album([*images[:5], doubled, widened])))
    assert_array_equal(reading.faces.images, images[:7])
    assert "2 of another size" in reading.summary


def test_large_sets_are_reduced_and_say_so(monkeypatch):
    monkeypatch.setattr(limits, "FACE_PIXELS", 70_000)
    large = ec.Faces.of(ec.sample().images[:3]).resized((1120, 920))
    files = album(large.images, "{i}.jpg", "JPEG")
    reading = interpret(read(files))
    assert "1120x920" in reading.summary
    assert "reduced to 282x232" in reading.summary
    assert np.abs(reading.faces.images - large.resized((282, 232)).images.astype(int)).mean() < 2
    assert np.abs(open_grey(files[-1], longest=112) - ec.sample().images[0].astype(int)).mean() < 3
    with pytest.raises(TooLarge) as refusal:
        read(files, resolution=(1000, 1000))
    assert load(files, resolution=refusal.value.resolution).shape == refusal.value.resolution


@pytest.mark.parametrize(
    ("name", "format", "spoil", "message"),
    [
        ("x.pgm", "PPM", lambda data: data.replace(b"\n", b"\r\n"), "newline conversion"),
        ("x.pgm", "PPM", lambda data: data[:-30], "cut off in row 27 of 28"),
        ("x.png", "PNG", lambda data: data[:-100], "cut off or damaged"),
        ("x.jpg", "JPEG", lambda data: data[:-50], "cut off or damaged"),
        ("x.happy", "GIF", lambda data: data[:-100], "cut off or damaged"),
        ("x.jpg", "JPEG", lambda data: b"", "empty"),
        ("x.jpg", "JPEG", lambda data: b"<html>Not found</html>", "web page"),
        ("x.pgm", "PPM", lambda data: b"P5 20000 20000 65535 ", "cut off|limit"),
    ],
)
def test_a_damaged_image_is_named(images, name, format, spoil, message):
    bad = upload(name, spoil(picture(name, images[0], format).getvalue()))
    with pytest.raises(ec.DataError, match=f"{name}.*({message})"):
        load(*album(images[:3], "{i}.pgm"), bad)
    with pytest.raises(ec.DataError, match=f"{name}.*({message})"):
        open_grey(bad)


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: tarred(files, "gz")])
@pytest.mark.parametrize("kept", [1536 * 4, 9000])
def test_a_cut_off_archive_is_refused(images, pack, kept):
    whole = pack(album(images))
    with pytest.raises(ec.DataError, match=f"{whole.name} is cut off"):
        load(upload(whole.name, whole.getvalue()[:kept]))


def test_one_image_or_none_is_not_a_dataset(images):
    with pytest.raises(ec.DataError, match=r"me.png holds only one face"):
        load(picture("me.png", images[0]))
    with pytest.raises(ec.DataError, match=r"faces.zip holds no faces. README is notes"):
        load(zipped([upload("README", "Nothing here")]))


def test_progress_comes_from_the_calling_thread(images, monkeypatch):
    calls = []

    def progress(fraction, text):
        calls.append((fraction, text, threading.current_thread()))

    monkeypatch.setattr("eigencore.io._workers.REPORT_SECONDS", 3600)
    read(album(images), progress=progress)
    assert len(calls) == 1
    monkeypatch.setattr("eigencore.io._workers.REPORT_SECONDS", 0)
    read(album(images), progress=progress)
    fractions, texts, threads = zip(*calls, strict=True)
    assert list(fractions) == sorted(fractions)
    assert fractions[-1] == 1
    assert (texts[-1], set(threads)) == ("Reading 120 images", {threading.current_thread()})


def test_all_damaged_images_are_named_at_once(images):
    files = album(images, "{i}.pgm")
    files += [upload("7b.pgm", b""), upload("90b.pgm", b"")]
    with pytest.raises(ec.DataError, match=r"^7b.pgm is empty.* 90b.pgm.*remove them.* 120 images"):
        load(files)


def test_a_label_table_can_hold_the_split(images):
    order = np.random.default_rng(0).permutation(120)
    rows = [[f"{i}.pgm", i // 10, "train" if i % 3 else "test"] for i in order]
    listing = upload("list.csv", table(rows, header=["file", "label", "split"]))
    faces = load(*album(images, "{i}.pgm"), listing)
    assert_array_equal(faces.labels, np.arange(120) // 10)
    assert_array_equal(faces.is_test, np.arange(120) % 3 == 0)


def test_split_folders_outrank_what_file_names_say(images):
    faces = load(album(images[:20], "train/test{i}.pgm") + album(images[:5], "test/train{i}.pgm"))
    assert faces.is_test.sum() == 5


def stack(name, images):
    first, *rest = map(Image.fromarray, images)
    return picture(name, first, "TIFF", save_all=True, append_images=rest)


def test_several_tiffs_keep_every_page_under_their_files_name(images):
    faces = load(stack("ana.tif", images[:10]), stack("bo.tif", images[10:13]))
    assert_array_equal(faces.images, images[:13])
    assert faces.labels.tolist() == ["ana"] * 10 + ["bo"] * 3
    assert faces.names[[0, -1]].tolist() == ["ana.tif#1", "bo.tif#3"]


def test_signed_tiffs_share_one_gain(images):
    signed = images[:6].astype(np.int16) * 100
    signed[::2] -= 9000
    files = [
        picture(f"{i}.tif", Image.fromarray(image.view(np.uint16)), "TIFF", tiffinfo={339: 2})
        for i, image in enumerate(signed)
    ]
    assert_array_equal(load(files).images, signed)
    assert load(*files, picture("z.png", images[20])).images[:6] == pytest.approx(signed / 257)


def test_what_the_docs_say_of_maxval_deep_colour_and_damaged_jpegs(images):
    def pair(header, values):
        files = [
            upload(f"{i}.pnm", header + v.tobytes()) for i, v in enumerate([values, values[::-1]])
        ]
        return load(files, colour=True).images[0].ravel().tolist()

    assert pair(b"P5 2 1 15 ", np.array([5, 15], "u1")) == [85, 255]
    assert pair(b"P5 2 1 1023 ", np.array([341, 1023], ">u2")) == [21845, 65535]
    assert pair(b"P6 1 1 65535 ", np.array([257, 25700, 65535], ">u2")) == [1, 100, 255]
    sound = picture("x.jpg", ec.sample().images[0], "JPEG").getvalue()
    spoilt = upload("x.jpg", sound[:1200] + bytes(20) + sound[1220:])
    assert (open_grey(spoilt) != open_grey(upload("x.jpg", sound))).any()


def test_colour_is_kept_on_request_and_grey_files_stay_grey(images):
    rgb = np.stack([images[:6], images[6:12], images[12:18]], axis=-1)
    files = album(rgb, "{i}.png", "PNG")
    faces = load(files, colour=True)
    assert_array_equal(faces.images, rgb, strict=True)
    assert_array_equal(faces.vectors, rgb.reshape(6, -1))
    assert_array_equal(load(files).images, [Image.fromarray(im).convert("L") for im in rgb])
    assert_array_equal(open_photo(files[-1], colour=True), rgb[0], strict=True)
    with_grey = load(*files, picture("z.png", images[20]), colour=True)
    assert_array_equal(with_grey.images[-1], np.dstack([images[20]] * 3))
    for grey in (images[:6], images[:6, ..., None].repeat(3, axis=-1)):
        assert_array_equal(load(album(grey, "{i}.png", "PNG"), colour=True).images, images[:6])


def test_each_picture_counts_once_in_its_best_copy():
    faces = ec.sample().images[:20]
    files = []
    for i, image in enumerate(map(Image.fromarray, faces)):
        files += [
            picture(f"a/{i}.jpg", image, "JPEG"),
            picture(f"b/{i}.png", image),
            picture(f"c/{i}_4.pgm", image.reduce(4), "PPM"),
            picture(f"d/other{97 * i % 20}.png", image.resize((46, 56), Image.LANCZOS)),
        ]
    reading = interpret(read(files))
    assert_array_equal(reading.faces.images, faces)
    assert len(reading.left_out) == 60
    assert ("c/7_4.pgm", "another copy of b/7.png") in reading.left_out


def test_different_pictures_are_never_merged(images):
    face = ec.sample().images[0]
    blink = face.copy()
    blink[49:55, 22:36] = blink[49:55, 56:70] = face[60, 28]
    assert len(load(picture("x.png", face), picture("y.jpg", blink, "JPEG"))) == 2
    next_frame = face[1:-1, 1:-1] | 1
    assert len(load(picture("x.png", face), picture("y.png", next_frame))) == 2
    repeated = [picture(f"{i}.png", face) for i in range(2)]
    assert len(load(*repeated, picture("z.bmp", 255 - face, "BMP"))) == 3
    everyone = [
        picture(f"{i}.png", Image.fromarray(image).reduce(1 + i % 3))
        for i, image in enumerate(ec.sample().images)
    ]
    assert len(load(everyone)) == 400


def test_uploads_of_one_name_are_told_apart():
    first, second = map(Image.fromarray, ec.sample().images[[0, 10]])
    reading = interpret(read([picture("image.png", im) for im in (first.reduce(2), first, second)]))
    assert reading.faces.names.tolist() == ["image.png#2", "image.png#3"]
    assert reading.left_out == [("image.png#1", "another copy of image.png#2")]


def portraits():
    """Four people on walls of different sizes."""
    sizes = [(400, 300), (300, 400), (420, 260), (280, 380)]
    return [scene((100 * i, 30 * i + 20, 40, 1.4), size=size) for i, size in enumerate(sizes)]


def expected_face(index):
    image = ec.sample().images[index]
    return align_face(image, find_faces(image)[0])


def is_face_of(image, index):
    middle = np.s_[50:130, 30:98]
    return likeness(image[middle], expected_face(index)[middle]) > 0.9


def test_photos_of_mixed_sizes_are_aligned_and_those_without_a_face_are_listed():
    exif = Image.Exif()
    exif[0x0112] = 6
    first, *rest = portraits()
    files = [
        picture("0.jpg", np.rot90(first), "JPEG", exif=exif),
        picture("cup.png", thing("coffee")),
    ]
    files += [picture(f"{i}.png", photo) for i, photo in enumerate(rest, 1)]
    contents = read(files)
    reading = interpret(contents)
    assert contents.aligned
    assert "4 faces of 160x128" in reading.summary
    assert "aligned by the eyes" in reading.summary
    assert reading.faces.names.tolist() == ["0.jpg", "1.png", "2.png", "3.png"]
    assert all(is_face_of(image, 100 * i) for i, image in enumerate(reading.faces.images))
    assert reading.left_out == [("cup.png", "a photo with no face in it")]
    assert read(files, align=False).aligned is False
    assert len(load(files, align=False)) == 5
    with pytest.warns(UserWarning, match=r"no face in it: cup\.png"):
        load(files)


def test_photos_of_one_size_are_aligned_only_on_request():
    photos = [scene((100 * i, 40 * i, 30, 1.5)) for i in range(3)]
    files = album(photos, "{i}.png", "PNG")
    assert_array_equal(load(files).images, photos)
    assert is_face_of(load(files, align=True).images[2], 200)
    assert load(files, align=True, resolution=(80, 80)).shape == (80, 64)


def test_images_of_one_size_load_without_opencv(images, tmp_path):
    on_disk(album(images), tmp_path)
    code = "import sys, eigencore as ec; ec.load(sys.argv[1]); sys.exit('cv2' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)


def test_a_class_picture_is_a_dataset_in_reading_order():
    people = range(0, 120, 10)
    pastes = [
        (who, 60 + k % 4 * 220, 50 + k // 4 * 200 + k % 3 * 9, 0.8) for k, who in enumerate(people)
    ]
    faces = load(picture("class.jpg", scene(*pastes, size=(1000, 700)), "JPEG", quality=90))
    assert faces.names.tolist() == [f"class.jpg#{k}" for k in range(1, 13)]
    assert all(map(is_face_of, faces.images, people, strict=True))
    assert faces.labels is None


def test_a_persons_folder_gives_the_main_face_and_a_group_names_nobody():
    pair = scene((0, 10, 20, 0.9), (100, 170, 50, 1.6))
    others = [picture(name, photo) for name, photo in zip("abc", portraits()[1:], strict=True)]
    filed = [
        upload(f"{who}/{file.name}.png", file.getvalue())
        for who, file in zip("xyy", others, strict=True)
    ]
    faces = load(picture("x/0.png", pair), *filed)
    assert faces.labels.tolist() == ["x", "x", "y", "y"]
    assert is_face_of(faces.images[0], 100)
    loose = [
        upload(f"{name}.png", file.getvalue())
        for name, file in zip(["x_1", "y_1", "y_2"], others, strict=True)
    ]
    assert load(picture("x_0.png", pair), *loose).labels.tolist() == ["", "", "x", "y", "y"]


def test_photos_without_any_face_are_refused_when_aligning():
    files = [picture(f"{name}.png", thing(name)[::2, ::2]) for name in ("coffee", "chelsea")]
    assert len(load(files)) == 2
    with pytest.raises(ec.DataError, match="No face was found"):
        load(files, align=True)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "GIF", "BMP", "WEBP", "PPM"])
@pytest.mark.filterwarnings("ignore")
def test_a_few_wrong_bytes_give_faces_or_a_data_error(images, format):
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(30):
        content = np.frombuffer(picture("", images[0], format).getvalue(), np.uint8).copy()
        content[rng.integers(0, 60, 2)] = rng.integers(0, 256, 2)
        try:
            outcomes.add(
                len(load(upload("a.png", content.tobytes()), *album(images[1:4], "{i}.pgm")))
            )
        except ec.DataError:
            outcomes.add("refused")
    assert "refused" in outcomes <= {"refused", 4}


@pytest.mark.parametrize(
    ("group", "others", "labels"),
    [
        ("photos/class.jpg", [], None),
        ("2026/IMG_1.jpg", ["late.png"], None),
        ("photos/IMG_1.jpg", ["ana/1.png", "bo/1.png"], ["ana", "bo", "", ""]),
        ("trip/Class photo.jpg", ["ana/1.png", "bo/1.png"], ["ana", "bo", "", ""]),
        ("z.jpg", ["ana/1.png", "bo/1.png"], ["ana", "bo", "", ""]),
    ],
)
def test_a_group_photo_in_a_folder_that_is_nobodys_gives_every_face(group, others, labels):
    pair = picture(group, scene((0, 10, 20, 1.1), (100, 170, 50, 1.3)), "JPEG")
    faces = load(zipped([pair, *map(picture, others, portraits()[2:], strict=False)]))
    assert len(faces) == 2 + len(others)
    assert (faces.labels if labels is None else faces.labels.tolist()) == labels


def test_faces_beside_the_peoples_folders_have_no_label(images):
    faces = load(album(images[:20], "s{person}/{shot}.pgm") + album(images[20:25], "x{i}.pgm"))
    assert faces.labels.tolist() == ["s1"] * 10 + ["s2"] * 10 + [""] * 5
