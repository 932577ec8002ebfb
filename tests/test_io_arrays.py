import inspect
import io
import pickle
import subprocess
import sys
from functools import cache

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy.sparse import csc_matrix

import eigencore as ec
from eigencore.faces import Layout
from eigencore.io import (
    NotImages,
    TooLarge,
    infer_layout,
    interpret,
    limits,
    load,
    read,
    read_arrays,
)
from tests.test_io_support import cells, mat, npy, npz, upload, written, zipped


def assert_same(faces, expected, *, labels=True):
    assert_array_equal(faces.images, expected.images, strict=True)
    assert_array_equal(faces.labels, expected.labels if labels else None)


@cache
def resized(shape):
    return np.stack([Image.fromarray(face).resize(shape[::-1]) for face in ec.sample().images])


def by_columns(faces):
    return Layout(faces.shape, "F").to_vectors(faces.images)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("shape", [(56, 46), (60, 40), (60, 50), (32, 32), (15, 15)])
def test_axis_size_and_order_are_inferred(shape, transposed, order):
    images = resized(shape)
    vectors = Layout(shape, order).to_vectors(images)
    faces = load(npy(vectors.T if transposed else vectors))
    assert faces.layout == Layout(shape, order)
    assert_array_equal(faces.images, images)
    assert_array_equal(faces.vectors, vectors)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "scaled",
    [
        lambda x: x / 255,
        lambda x: (x / 255).astype(np.float32),
        lambda x: x / np.linalg.norm(x, axis=1, keepdims=True),
        lambda x: x - x.mean(axis=0),
        lambda x: (x - x.mean(axis=0)) / x.std(axis=0),
        lambda x: (x - x.mean(axis=1, keepdims=True)).astype(">f8"),
        lambda x: x + 1e9,
    ],
)
def test_any_scale_is_upright_and_untouched(scaled, order):
    layout = Layout((32, 32), order)
    vectors = scaled(layout.to_vectors(resized((32, 32))).astype(float))
    faces = load(npy(vectors))
    assert faces.layout == layout
    assert_array_equal(faces.vectors, vectors)


@pytest.mark.parametrize("order", "CF")
def test_faces_in_the_wild_stand_upright_without_being_symmetric(order):
    from skimage.data import lfw_subset

    layout = Layout((25, 25), order)
    assert infer_layout(layout.to_vectors(lfw_subset()[:100])) == layout


def rgb(images):
    return np.stack([images] * 3, axis=-1)


@pytest.mark.parametrize(
    "stored",
    [
        lambda x: x,
        lambda x: x.astype(float),
        lambda x: x.transpose(1, 2, 0),
        lambda x: x.transpose(0, 2, 1),
        lambda x: x.T,
        lambda x: x[..., None],
        lambda x: x[:, None],
        rgb,
        lambda x: rgb(x).transpose(0, 3, 1, 2),
        lambda x: rgb(x).transpose(1, 2, 3, 0),
        lambda x: rgb(x).reshape(len(x), -1),
        lambda x: np.concatenate([rgb(x), np.full_like(x, 255)[..., None]], axis=-1),
    ],
)
def test_stacks(small, stored):
    assert_same(load(npy(stored(small.images))), small, labels=False)


@pytest.mark.parametrize("flat", [False, True])
def test_colour_becomes_luma(small, flat):
    colour = small.images[..., None] * np.array([1, 0.7, 0.4])
    faces = load(npy(colour.reshape(400, -1) if flat else colour))
    assert_allclose(faces.images, small.images * (0.299 + 0.587 * 0.7 + 0.114 * 0.4))


def test_people_by_shots(small):
    grid = small.images.reshape(40, 10, 28, 23)
    assert_same(load(npy(grid)), small)
    assert_same(load(mat(pose=grid.transpose(2, 3, 1, 0))), small)


@pytest.mark.parametrize(
    "build",
    [
        lambda f: mat(gnd=f.labels[:, None], fea=by_columns(f).astype(float)),
        lambda f: mat(a=by_columns(f).T, b=f.labels[None].astype(float)),
        lambda f: mat(faces=by_columns(f).T, nfaces=[10] * 40, m=23, n=28, person=40),
        lambda f: mat(data={"X": f.vectors, "y": f.labels}),
        lambda f: mat(X=csc_matrix(f.vectors.astype(float)), Y=f.labels),
        lambda f: mat(pics=cells(f.images), ids=cells(f.labels)),
        lambda f: mat(pics=cells([*map(rgb, f.images)]), ids=f.labels),
        lambda f: mat(pics=cells(f.images, (40, 10))),
        lambda f: mat(facedat=cells(f.images.reshape(40, 10, 28, 23).transpose(0, 2, 3, 1))),
        lambda f: mat(
            db=np.array(
                list(zip(f.images, f.labels, strict=True)), [("im", object), ("who", object)]
            )
        ),
        lambda f: npz(number=np.arange(400), data=f.vectors, images=f.images, target=f.labels),
        lambda f: npz(arr_0=f.vectors, arr_1=f.labels),
        lambda f: [npy(f.images, "olivetti_faces.npy"), npy(f.labels, "olivetti_target.npy")],
        lambda f: zipped([npy(f.vectors, "data/a.npy"), npy(f.labels, "data/b.npy")]),
        lambda f: npy(np.column_stack([f.vectors, f.labels])),
        lambda f: npy(np.column_stack([f.labels, f.vectors]).T),
    ],
)
def test_labels_are_found_wherever_they_are(small, build):
    assert_same(load(build(small)), small)


def test_one_hot_labels(small):
    faces = load(npz(X=small.vectors, Y=np.eye(40)[small.labels - 1]))
    assert_array_equal(faces.labels, small.labels - 1)


@pytest.mark.parametrize(
    "build",
    [
        lambda x, names: npz(x=x, who=names),
        lambda x, names: npz(x=x, who=names.astype("S")),
        lambda x, names: mat(x=x, who=names),
        lambda x, names: mat(x=x, who=cells(names)),
    ],
)
def test_text_labels(small, build):
    names = np.array([f"person {label}" for label in small.labels])
    assert_array_equal(load(build(small.vectors, names)).labels, names)


def test_the_names_of_numbered_people_are_offered(small):
    names = np.array([f"P{number}" for number in range(40)])
    contents = read(npz(data=small.vectors, target=small.labels - 1, target_names=names))
    assert interpret(contents).label_sources == ["target", "target_names"]
    assert_array_equal(interpret(contents, labels="target_names").faces.labels, names.repeat(10))


def test_matlab_73(small, tmp_path):
    path = tmp_path / "faces.mat"
    with h5py.File(path, "w", userblock_size=512) as file:
        refs = file.create_group("#refs#")
        pictures = file.create_dataset("pictures", (400, 1), h5py.ref_dtype)
        who = file.create_dataset("who", (400, 1), h5py.ref_dtype)
        for index, (image, label) in enumerate(zip(small.images, small.labels, strict=True)):
            pictures[index, 0] = refs.create_dataset(f"i{index}", data=image.T).ref
            text = refs.create_dataset(f"t{index}", data=[[ord(c)] for c in f"é{label}"])
            text.attrs["MATLAB_class"] = np.bytes_("char")
            who[index, 0] = text.ref
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")
    faces = load(path)
    assert_array_equal(faces.vectors, small.vectors)
    assert faces.labels.tolist() == [f"é{label}" for label in small.labels]


def test_hdf5_never_reaches_other_files(small, tmp_path):
    private = tmp_path / "private.h5"
    with h5py.File(private, "w") as file:
        file["x"] = small.vectors
    assert len(load(private)) == 400

    def linked(target):
        with h5py.File(target, "w") as file:
            file["x"] = h5py.ExternalLink(str(private), "x")

    def external(target):
        with h5py.File(target, "w") as file:
            file.create_dataset("x", (20, 644), "u1", external=[(str(private), 2048, 20 * 644)])

    with pytest.raises(ec.DataError, match="holds no faces"):
        load(written("a.h5", linked))
    with pytest.raises(ec.DataError, match="in other files"):
        load(written("a.h5", external))


@pytest.mark.parametrize(
    "names",
    [
        ("trainX", "trainY", "testX", "testY"),
        ("X_train", "y_train", "X_test", "y_test"),
        ("Xtr", "Ytr", "Xte", "Yte"),
        ("traindata", "trainlabel", "testdata", "testlabel"),
    ],
)
@pytest.mark.parametrize("separate", [False, True])
def test_a_pair_puts_training_rows_first(small, names, separate):
    test = small.is_test
    parts = [small.vectors[~test], small.labels[~test], small.vectors[test], small.labels[test]]
    arrays = dict(zip(names[::-1], parts[::-1], strict=True))
    files = [npy(array, f"{name}.npy") for name, array in arrays.items()]
    contents = read(files if separate else npz(**arrays))
    faces = interpret(contents).faces
    assert_array_equal(faces.vectors, np.concatenate(parts[::2]))
    assert_array_equal(faces.labels, np.concatenate(parts[1::2]))
    assert_array_equal(faces.is_test, np.arange(400) >= 280)
    alone = interpret(contents, variable=names[2] + ".npy" * separate).faces
    assert_array_equal(alone.labels, parts[3])
    assert not alone.is_test.any()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda x: x / 255, "same value scale"),
        (lambda x: x - x.mean(axis=0), "same value scale"),
        (lambda x: x[:, :600], "differ in size"),
    ],
)
def test_a_mismatched_pair_is_refused(small, spoil, cause):
    with pytest.raises(ec.DataError, match=f"train.npy and test.npy .*{cause}"):
        load(npy(small.vectors, "train.npy"), npy(spoil(small.vectors[:50]), "test.npy"))


def test_unpaired_matrices_are_offered_not_merged(small):
    noise = np.random.default_rng(0).random((700, 644))
    contents = read(npz(a=noise, b=small.vectors[:100], c=small.vectors))
    reading = interpret(contents)
    assert (reading.variable, sorted(reading.variables)) == ("c", ["a", "b", "c"])
    assert "likeliest" in reading.summary
    assert len(interpret(contents, variable="b").faces) == 100
    with pytest.raises(ec.DataError, match=r"no variable called 'd'. Choose from: a, c, b"):
        interpret(contents, variable="d")


@pytest.mark.parametrize("stack", [False, True])
def test_corrections_keep_the_source_order(small, stack):
    contents = read(npz(x=small.images if stack else small.vectors, y=small.labels))
    turned = interpret(contents, order="F", upside_down=True, labels=False)
    assert_array_equal(turned.faces.images, np.rot90(small.images, axes=(1, 2)))
    assert_array_equal(turned.faces.vectors, small.vectors)
    assert (turned.labels, turned.label_sources) == (None, ["y"])
    assert turned.shapes == [(46, 14), (28, 23), (23, 28), (14, 46)]
    assert interpret(contents, shape=(46, 14)).faces.shape == (46, 14)
    assert_same(interpret(contents).faces, small)
    with pytest.raises(ec.DataError, match=r"644 values a face.*28x23"):
        interpret(contents, shape=(30, 21))


def test_the_axis_can_be_given(small):
    faces = load(npy(small.vectors[:, :400]), shape=(20, 20), order="C", faces_axis=1)
    assert_array_equal(faces.vectors, small.vectors[:, :400].T)


@pytest.mark.parametrize(
    "make",
    [
        lambda rng, x: rng.random((100, 1024)),
        lambda rng, x: rng.random((50, 32, 32)),
        lambda rng, x: rng.normal(size=(100, 1024)).cumsum(axis=1),
        lambda rng, x: rng.permuted(x, axis=1),
        lambda rng, x: x[:, rng.permutation(644)],
        lambda rng, x: rng.random((150, 4)),
    ],
)
def test_other_numbers_are_not_guessed_to_be_images(small, make):
    array = make(np.random.default_rng(0), small.vectors)
    with pytest.raises(NotImages, match=r"faces.npy does not look like images"):
        load(npy(array))
    assert len(load(npy(array), shape=(1, array[0].size))) == len(array)


def with_nan(vectors):
    vectors = vectors.astype(float)
    vectors[7, 3] = np.nan
    return vectors


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda f: upload("faces.npy", b""), "faces.npy is empty"),
        (lambda f: upload("faces.npy", "\n<!DOCTYPE html><html>"), "faces.npy is a web page"),
        (lambda f: upload("faces.mat", "version https://git-lfs.github.com"), "Git LFS pointer"),
        (lambda f: upload("faces.npy", bytes(range(256))), "faces.npy is not an array"),
        (
            lambda f: upload("faces.npy", "hello there\nand so on\n"),
            "faces.npy .*not an array",
        ),
        (lambda f: upload("faces.pkl", pickle.dumps(f.vectors)), "pickle"),
        (lambda f: npy(cells(f.images)), "pickled"),
        (lambda f: npz(x=cells(f.images), y=f.labels), "faces.npz: x holds pickled"),
        (lambda f: upload("faces.npy", npy(f.vectors).getvalue()[:7000]), "row 11 of 400"),
        (lambda f: upload("faces.npz", npz(x=f.vectors).getvalue()[:7000]), "npz is cut off"),
        (lambda f: upload("faces.mat", mat(x=f.vectors).getvalue()[:7000]), "mat is cut off"),
        (lambda f: npy(f.vectors[0]), "1-D array"),
        (lambda f: npy(f.vectors[:1]), "at least two faces"),
        (lambda f: npy(f.images[:1]), "at least two faces"),
        (lambda f: npy(f.vectors[:0]), "holds no faces"),
        (lambda f: npy(f.vectors * 1j), "not real numbers"),
        (lambda f: npy(with_nan(f.vectors)), "NaN.* face 7"),
        (lambda f: npy(f.vectors * 1e200), "faces.npy .*enormous"),
        (lambda f: npy(f.vectors[[3] * 20]), "All 20 faces in faces.npy are identical"),
        (lambda f: npy(np.zeros((20, 644))), "identical"),
        (lambda f: [npy(f.vectors), npy(f.labels[1:], "y.npy")], "y.npy has 399 labels.* 400"),
        (lambda f: mat(fea=f.vectors, gnd=f.labels[1:]), "gnd has 399 labels.* 400"),
        (lambda f: mat(fea=f.vectors, gnd=f.labels / 3), "gnd has missing or fractional"),
        (
            lambda f: npz(x_tr=f.vectors, x_te=f.vectors[:50], y_tr=f.labels, y_te=f.labels[:49]),
            "y_te has 49 labels, but there are 50 faces in faces.npz: x_te",
        ),
        (lambda f: "no/such.npy", "no file at no/such.npy"),
        (lambda f: [], "No files"),
    ],
)
def test_bad_input_is_named(small, build, message):
    with pytest.raises(ec.DataError, match=message):
        load(build(small))


def header_only(shape, dtype):
    header = {"descr": dtype, "fortran_order": False, "shape": shape}
    return written("big.npy", lambda file: np.lib.format.write_array_header_1_0(file, header))


@pytest.mark.parametrize(
    ("shape", "dtype", "resolution"),
    [
        ((10**6, 4096), "<f8", None),
        ((13_233, 11_750), "<f4", (64, 64)),
        ((13_233, 250, 250, 3), "|u1", (64, 64)),
    ],
)
def test_too_much_is_refused_from_the_header(shape, dtype, resolution):
    with pytest.raises(TooLarge, match=r"big.npy") as refusal:
        read(header_only(shape, dtype))
    assert refusal.value.resolution == resolution


def test_the_limits_lie_above_the_usual_datasets():
    for n, d in [(13_233, 4096), (35_887, 48 * 48), (2414, 192 * 168)]:
        limits.FaceBudget().admit("faces", (n, d), 8)
        assert limits.fits(n, d)
    assert limits.working_shape(13_233, (250, 250)) == (64, 64)


@pytest.mark.parametrize(
    "build",
    [
        lambda zeros: mat(x=cells([zeros])),
        lambda zeros: written("a.npz", lambda file: np.savez_compressed(file, x=zeros)),
        lambda zeros: zipped([npy(zeros, "a/b.npy")]),
    ],
)
def test_compressed_data_counts_at_its_unpacked_size(monkeypatch, build):
    monkeypatch.setattr(limits, "UNPACKED_MB", 1)
    with pytest.raises(TooLarge, match="unpacked"):
        read(build(np.zeros((500, 500))))


def test_the_offered_resolution_loads(small, monkeypatch):
    monkeypatch.setattr(limits, "FACE_PIXELS", 70_000)
    file = npy(ec.Faces.of(small.images[:4]).resized((336, 276)).vectors)
    with pytest.raises(TooLarge) as refusal:
        load(file)
    reading = interpret(read(file, resolution=refusal.value.resolution))
    assert reading.faces.shape == refusal.value.resolution == (282, 232)
    assert "336x276" in reading.summary
    assert "reduced to 282x232" in reading.summary


def test_a_resolution_never_stretches_or_enlarges(small):
    assert load(npy(small.vectors), resolution=(14, 14)).shape == (14, 12)
    assert load(npy(small.vectors), resolution=(64, 64)).shape == (28, 23)


def test_an_upload_is_never_looked_up_on_disk(small, tmp_path):
    path = tmp_path / "faces.npy"
    np.save(path, small.vectors)
    assert len(load(npy(small.vectors[:20], str(path)))) == 20
    assert len(load(io.BytesIO(path.read_bytes()))) == 400


@pytest.mark.parametrize(
    "array",
    [np.arange(5.0), np.empty((4, 0)), np.eye(3, dtype="f4"), np.ones((2, 2, 2, 2, 2)) * 1j],
)
def test_read_arrays_keeps_what_is_stored(array):
    assert_array_equal(read_arrays(npy(array, "U.npy"))["U"], array, strict=True)
    found = read_arrays(npz(U=array, note=np.array("text")))
    assert list(found) == ["U"]
    assert_array_equal(found["U"], array, strict=True)


def test_importing_loads_no_decoder():
    slow = {"scipy", "h5py", "pyarrow", "pi_heif", "pandas", "PIL", "charset_normalizer"}
    code = f"import sys, eigencore.io; print(sorted(set(sys.modules) & {slow}))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("axes", [(0, 1, 2, 3), (0, 3, 1, 2), (0, 3, 2, 1)])
@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize("shape", [(28, 23), (30, 20)])
def test_flattened_colour_in_any_order(small, shape, labelled, transposed, axes):
    colour = np.rint(resized(shape)[..., None] * [1, 0.8, 0.6]).astype(np.uint8)
    rows = colour.transpose(axes).reshape(400, -1)
    rows = np.column_stack([small.labels, rows]) if labelled else rows
    contents = read(npy(rows.T if transposed else rows))
    for faces in (interpret(contents).faces, interpret(contents, shape=shape).faces):
        assert_allclose(faces.images, colour @ [0.299, 0.587, 0.114], atol=0.51)
        assert_array_equal(faces.labels, small.labels if labelled else None)


def test_one_colour_photo_is_not_three_faces(small):
    photo = npy(small.images[0][..., None] * [1, 0.8, 0.6])
    with pytest.raises(ec.DataError, match="one colour image"):
        load(photo)
    assert len(load(photo, faces_axis=2)) == 3
    assert_array_equal(load(npy(small.images[:3].transpose(1, 2, 0))).images, small.images[:3])


def test_a_covariance_matrix_is_not_taken_for_the_faces(small):
    assert_same(load(mat(A=small.vectors, C=np.cov(small.vectors.T), who=small.labels)), small)


def test_choosing_among_files_is_not_silent(small):
    files = [npy(small.vectors[:300], "a.npy"), npy(small.vectors[300:], "b.npy")]
    with pytest.warns(UserWarning, match=r"Loaded a.npy and left out b.npy"):
        assert len(load(files)) == 300


@pytest.mark.parametrize(
    "build",
    [
        lambda f: mat(X=f.vectors, is_test=f.is_test, who=f.labels),
        lambda f: [npz(X=f.vectors, y=f.labels), npy(~f.is_test, "train_mask.npy")],
    ],
)
def test_a_mask_is_the_split_and_not_the_labels(small, build):
    faces = load(build(small))
    assert_same(faces, small)
    assert_array_equal(faces.is_test, small.is_test)


def test_yes_and_no_labels_of_a_training_set_are_no_mask(small):
    faces = load(npz(x_train=small.vectors, y_train=small.labels > 20))
    assert_array_equal(faces.labels, small.labels > 20)
    assert not faces.is_test.any()


def test_a_pair_named_in_one_word(small):
    files = npy(small.vectors[:300], "trainimgs.npy"), npy(small.vectors[300:], "testimgs.npy")
    assert_array_equal(load(files).is_test, np.arange(400) >= 300)


def tinted(images):
    return np.rint(images[..., None] * [1, 0.8, 0.6]).astype(np.uint8)


@pytest.mark.parametrize("axes", [(0, 1, 2, 3), (0, 2, 1, 3), (0, 3, 1, 2), (0, 3, 2, 1)])
@pytest.mark.parametrize("form", ["stack", "rows", "columns", "labelled rows"])
def test_colour_is_kept_with_vectors_in_the_source_order(small, axes, form):
    colour = tinted(small.images)
    stack = colour.transpose(axes)
    rows = stack.reshape(400, -1)
    forms = {"stack": stack, "rows": rows, "columns": rows.T}
    stored = forms.get(form, np.column_stack([rows, small.labels]))
    reading = interpret(read(npy(stored), colour=True))
    assert_array_equal(reading.faces.images, colour, strict=True)
    assert_array_equal(reading.faces.vectors, rows)
    assert "in colour" in reading.summary
    assert reading.faces.grey().digest == load(npy(stored)).digest


@pytest.mark.parametrize(
    "build",
    [
        lambda x: mat(x=x.transpose(1, 2, 3, 0)),
        lambda x: mat(x=cells(x)),
        lambda x: mat(x=cells(x.reshape(40, 10, 28, 23, 3).transpose(0, 2, 3, 4, 1))),
        lambda x: npz(x_train=x[:300], x_test=x[300:]),
        lambda x: npy(np.concatenate([x, np.full_like(x[..., :1], 255)], axis=-1)),
    ],
)
def test_colour_in_other_forms(small, build):
    colour = tinted(small.images)
    assert_array_equal(load(build(colour), colour=True).images, colour, strict=True)


def test_transparent_colour_becomes_white(small):
    stack = np.concatenate([tinted(small.images), np.full((400, 28, 23, 1), 255, "u1")], axis=-1)
    stack[:, 0, :, 3] = 0
    images = load(npy(stack), colour=True).images
    assert (images[:, 0] == 255).all()
    assert_array_equal(images[:, 1:], stack[:, 1:, :, :3])


@pytest.mark.parametrize("stored", [lambda x: x, rgb, lambda x: rgb(x).reshape(400, -1)])
def test_grey_data_stays_grey_when_colour_is_asked_for(small, stored):
    assert_same(load(npy(stored(small.images)), colour=True), small, labels=False)


def test_a_thousand_colour_portraits_are_not_reduced():
    limits.FaceBudget().admit("faces", (1000, 116_412), 8)
    assert limits.working_shape(1000, (218, 178, 3)) == (218, 178)
    colour = tinted(resized((218, 178))[::40])
    assert_array_equal(load(npy(colour.reshape(10, -1)), colour=True).images, colour)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("upside_down", [False, True])
@pytest.mark.parametrize(
    "build",
    [
        lambda: resized((32, 32))[::5],
        lambda: np.pad(resized((60, 40))[:165], ((0, 0), (0, 0), (20, 20)), constant_values=255),
        lambda: resized((64, 48))[360:] * np.linspace(1, 0.15, 48),
    ],
    ids=["plain", "wide frames", "lit from the side"],
)
def test_faces_stand_upright_however_they_are_stored(build, order, upside_down):
    images = build()
    layout = Layout(images.shape[1:], order, upside_down)
    vectors = layout.to_vectors(images)
    for faces in (load(npy(vectors)), load(npy(vectors.T), shape=layout.shape)):
        assert faces.layout == layout
        assert_array_equal(faces.vectors, vectors)
    assert not load(npy(vectors), upside_down=False).layout.upside_down


def test_clear_faces_need_no_detector():
    code = (
        "import sys, eigencore as ec; from tests.test_io_support import npy\n"
        "for stored in (ec.sample().images, ec.sample().resized((32, 32)).vectors.T):\n"
        "    ec.load(npy(stored))\n"
        "print('cv2' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def video():
    """One face that drifts and brightens, so that frames differ less than neighbouring pixels."""
    face, time = ec.sample().images[0].astype(float), np.linspace(0, 1, 150)[:, None, None]
    return (face * (1 - time) + np.roll(face, 4, axis=1) * time) * (1 + time / 5)


@pytest.mark.parametrize("axis", [0, 2])
def test_the_frames_of_a_video_are_the_faces(axis):
    assert_array_equal(load(npy(np.moveaxis(video(), 0, axis))).images, video())


def test_the_number_of_labels_settles_the_axis():
    frames = -video()  # no detector finds a face in a negative
    assert len(load(npz(x=frames, y=np.arange(150) // 50))) == 150


@pytest.mark.parametrize(
    ("scaled", "is_centred"),
    [
        (lambda x: x, False),
        (lambda x: x / 127.5 - 1, False),
        (lambda x: x - x.mean(axis=1, keepdims=True), False),
        (lambda x: x - x.mean(axis=0), True),
        (lambda x: ((x - x.mean(axis=0)) / x.std(axis=0)).astype("f4"), True),
    ],
)
def test_centred_data_is_noticed(small, scaled, is_centred):
    x = scaled(small.vectors)
    for file in (npy(x), npz(x_train=x[~small.is_test], x_test=x[small.is_test])):
        assert interpret(read(file)).is_centred is is_centred


def test_the_resolution_offered_for_colour_fits_in_colour():
    with pytest.raises(TooLarge) as refusal:
        read(header_only((13_233, 250, 250, 3), "|u1"), colour=True)
    assert limits.fits(13_233, 3 * np.prod(refusal.value.resolution))


def test_colour_cells_of_mixed_sizes(small):
    images = [*tinted(small.images[:9]) / 255]
    doubled = images[8].repeat(2, axis=0).repeat(2, axis=1)
    assert_allclose(load(mat(x=cells([*images[:8], doubled])), colour=True).images, images, 1e-6)


def test_help_explains_every_keyword():
    keywords = list(inspect.signature(load).parameters)[1:]
    assert [name for name in keywords if f"{name}: " not in load.__doc__] == []


@pytest.mark.parametrize("axes", [(0, 1, 2, 3), (2, 3, 1, 0)], ids=["NumPy", "MATLAB"])
@pytest.mark.parametrize(("people", "shots"), [(40, 3), (40, 4), (3, 10), (4, 3)])
def test_three_or_four_shots_are_not_colour_channels(small, people, shots, axes):
    grid = small.images.reshape(40, 10, 28, 23)[:people, :shots]
    faces = load(npy(grid.transpose(axes)))
    assert_array_equal(faces.images, grid.reshape(-1, 28, 23))
    assert_array_equal(faces.labels, np.arange(people).repeat(shots) + 1)


def test_a_last_axis_with_one_noisy_channel_is_still_colour(small):
    colour = tinted(small.images[:40])
    colour[..., 2] = np.random.default_rng(0).integers(0, 20, colour.shape[:3])
    assert_array_equal(load(npy(colour), colour=True).images, colour)
