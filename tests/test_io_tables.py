import csv
import gzip

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import eigencore as ec
from eigencore.io import interpret, load, read, read_arrays
from tests.test_io_support import mat, npy, npz, table, upload, written


@pytest.fixture(scope="module")
def faces(small):
    return ec.Faces.of(small.images[:60], small.labels[:60]).resized((15, 15))


@pytest.fixture
def frame(faces):
    return pd.DataFrame(faces.vectors)


def text(content, name="faces.csv"):
    return upload(name, content)


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", "|", ", ", "   ", " \t"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "{0}\n", "\n\n"])
def test_separators_and_line_endings(faces, separator, ending):
    content = table(faces.vectors, separator).replace("\n", ending.format(separator))
    assert_array_equal(load(text(content)).images, faces.images, strict=True)


@pytest.mark.parametrize("separator", [";", "\t", " "])
def test_decimal_commas(faces, separator):
    values = faces.vectors / 256
    content = table(values, separator).replace(".", ",")
    assert_array_equal(load(text(content)).vectors, values)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(faces, encoding):
    names = [f"Zoë {label}" for label in faces.labels]
    rows = [[name, *row] for name, row in zip(names, faces.vectors, strict=True)]
    loaded = load(text(table(rows).encode(encoding)))
    assert_array_equal(loaded.images, faces.images)
    assert loaded.labels.tolist() == names


@pytest.mark.parametrize(
    "above",
    ["ORL faces, 15 by 15\n\n", "# made by savetxt\n", "sep=,\n", "Faces" + "," * 224 + "\n"],
)
def test_titles(faces, above):
    content = above + table(faces.vectors) + "," * 224 + "\nSource: AT&T\n"
    assert_array_equal(load(text(content)).images, faces.images)


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("header", [None, "numbers", "names"])
@pytest.mark.parametrize("place", [None, 0, 225])
@pytest.mark.parametrize("separator", [",", " "])
def test_headers_indexes_and_label_columns(faces, frame, separator, place, header, index):
    if header == "names":
        frame = frame.add_prefix("pixel")
    if place is not None:
        frame.insert(place, "who", faces.labels)
    loaded = load(text(frame.to_csv(sep=separator, header=bool(header), index=index)))
    assert_array_equal(loaded.images, faces.images, strict=True)
    assert_array_equal(loaded.labels, None if place is None else faces.labels)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("filled", [0, 4, 57])
@pytest.mark.parametrize("prefix", ["", "pixel"])
def test_a_last_column_with_empty_cells(faces, frame, separator, filled, prefix):
    notes = ["blurry" if i < filled else "" for i in range(len(faces))]
    frame = frame.add_prefix(prefix).assign(label=faces.labels, notes=notes)
    loaded = load(text(frame.to_csv(sep=separator, index=False)))
    assert_array_equal(loaded.images, faces.images)
    assert_array_equal(loaded.labels, faces.labels)


def test_a_separator_at_every_end_does_not_fill_a_short_row(frame):
    lines = frame.add_prefix("pixel").assign(age=33).to_csv(index=False).splitlines()
    lines[11] = lines[11].partition(",")[2]
    with pytest.raises(ec.DataError, match="row 12 has 225 values"):
        load(text(",\n".join([*lines, ""])))


def test_empty_numbered_columns_beside_the_pixels(faces, frame):
    frame.insert(0, "", "")
    frame.columns = [f"V{i + 1}" for i in range(226)]
    assert_array_equal(load(text(frame.assign(V227="").to_csv(index=False))).images, faces.images)


def test_row_numbers_do_not_stand_in_for_empty_labels(faces):
    labels = pd.DataFrame({"id": range(len(faces)), "label": ""}).to_csv(index=False)
    with pytest.raises(ec.DataError, match="'label' is empty"):
        load(npy(faces.images), text(labels, "labels.csv"))


@pytest.mark.parametrize("remarked", [(), (0,), (3, 40)])
def test_names_beside_a_column_that_is_mostly_empty(faces, remarked):
    names = [f"Ann {label}" for label in faces.labels]
    remarks = ["blurry" if i in remarked else "" for i in range(len(faces))]
    labels = pd.DataFrame({"person": names, "remark": remarks}).to_csv(index=False)
    assert load(npy(faces.images), text(labels, "labels.csv")).labels.tolist() == names


def test_an_empty_last_column_of_pixels_is_named(frame):
    content = frame.add_prefix("pixel").assign(pixel224="").to_csv(index=False)
    with pytest.raises(ec.DataError, match="row 2, column 225 is missing"):
        load(text(content))


def test_a_numbered_label_column_with_large_numbers(faces, frame):
    frame[225] = faces.labels + 1000
    loaded = load(text(frame.to_csv(index=False)))
    assert_array_equal(loaded.images, faces.images, strict=True)
    assert_array_equal(loaded.labels, faces.labels + 1000)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("pattern", ["Smith, J{}", "00{}", 'the "{}"', "#{}"])
def test_text_labels_stay_as_written(faces, frame, pattern, quoting):
    names = [pattern.format(label) for label in faces.labels]
    frame.insert(0, "label", names)
    has_header = pattern == "00{}"  # unmarked, these could only be numbers
    loaded = load(text(frame.to_csv(index=False, header=has_header, quoting=quoting)))
    assert_array_equal(loaded.images, faces.images)
    assert loaded.labels.tolist() == names


@pytest.mark.parametrize("packed", ["{}", '"{}"', "[{}]"])
def test_fer2013(faces, packed):
    usage = ["Training"] * 40 + ["PublicTest"] * 10 + ["PrivateTest"] * 10
    pixels = [packed.format(" ".join(map(str, row))) for row in faces.vectors]
    rows = zip(faces.labels, pixels, usage, strict=True)
    reading = interpret(read(text(table(rows, header=["emotion", " pixels", " Usage"]))))
    assert_array_equal(reading.faces.images, faces.images, strict=True)
    assert_array_equal(reading.faces.labels, faces.labels)
    assert_array_equal(reading.faces.is_test, np.arange(60) >= 40)
    assert reading.label_sources == ["emotion"]


def test_measurements_beside_the_pixels_are_not_labels(faces):
    eyes = np.where(np.arange(60) % 7, np.linspace(3.1, 5.2, 60), np.nan)
    frame = pd.DataFrame({"eye_x": eyes, "Image": [" ".join(map(str, r)) for r in faces.vectors]})
    loaded = load(text(frame.to_csv(index=False)))
    assert_array_equal(loaded.images, faces.images)
    assert loaded.labels is None


def test_faces_as_columns_in_a_compressed_file(faces):
    content = gzip.compress(table(faces.vectors.T).encode())
    assert_array_equal(load(text(content, "faces.csv.gz")).images, faces.images)


@pytest.mark.parametrize("pattern", ["{}", "s{}", "Jo van Dam {}"])
@pytest.mark.parametrize(
    "write",
    [
        lambda labels: "\n".join(labels),
        lambda labels: "\t".join(labels) + "\t\r\n",
        lambda labels: ",".join(labels),
        lambda labels: "\n".join(["label", *labels]),
        lambda labels: pd.Series(labels, name="subject").to_csv(),
        lambda labels: pd.Series(labels).to_csv(),
        lambda labels: pd.Series(labels).to_csv(index=False),
        lambda labels: '"x"\n' + "".join(f'"{i}" "{x}"\n' for i, x in enumerate(labels, 1)),
    ],
)
def test_label_files(faces, write, pattern):
    labels = [pattern.format(label) for label in faces.labels]
    loaded = load(text(table(faces.vectors)), text(write(labels), "who.txt"))
    assert loaded.labels.astype(str).tolist() == labels


def test_a_long_line_of_names(small):
    names = [f"s{label}" for label in small.labels]
    faces = load(text(table(small.vectors)), text(" ".join(names), "who.txt"))
    assert faces.labels.tolist() == names


def test_a_totals_row_is_not_a_face(faces):
    rows = [[f"Zoë {label}", *row] for label, row in zip(faces.labels, faces.vectors, strict=True)]
    rows[0][0] = "Zoe\N{COMBINING DIAERESIS}\N{NO-BREAK SPACE}1"
    reading = interpret(read(text(table([*rows, ["Total", *faces.vectors.sum(axis=0)]]))))
    assert_array_equal(reading.faces.images, faces.images)
    assert len(reading.faces.people) == 6
    assert [name for name, _ in reading.left_out] == ["faces.csv, row 61"]


@pytest.mark.parametrize("header", [False, True])
def test_faces_as_columns_with_an_index(faces, header):
    names = np.where(faces.labels < 5, "Ann", "Bo")
    loaded = load(text(pd.DataFrame(faces.vectors.T, columns=names).to_csv(header=header)))
    assert_array_equal(loaded.images, faces.images)
    assert_array_equal(loaded.labels, names if header else None)


@pytest.mark.parametrize("scale", [257.0, 1e10])
def test_whole_numbers_beyond_a_byte_are_exact(faces, scale):
    values = faces.vectors * scale
    assert_array_equal(load(text(table(values.astype(int)))).vectors, values, strict=True)


def changed(faces, row, change):
    rows = faces.vectors.tolist()
    rows[row] = change(rows[row])
    return table(rows)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda f: " \n\n", "is empty"),
        (lambda f: table(f.vectors)[:-300], "cut off in row 60"),
        (lambda f: changed(f, 0, lambda row: row[:50]), "row 1 has 50 values where .* 225"),
        (lambda f: changed(f, 9, lambda row: row[1:]), "row 10 has 224 values where .* 225"),
        (lambda f: changed(f, 9, lambda row: [*row, 1]), "row 10 has 226 values"),
        (lambda f: changed(f, 9, lambda row: ["", *row[1:]]), "row 10, column 1 is missing"),
        (lambda f: changed(f, 0, lambda row: ["", *row[1:]]), "row 1, column 1 is missing"),
        (lambda f: changed(f, 9, lambda r: [*r[:99], "NA", *r[100:]]), "column 100 is missing"),
        (lambda f: changed(f, 59, lambda row: ["1o", *row[1:]]), "row 60, column 1 is '1o'"),
        (lambda f: changed(f, 9, lambda row: ["nan", *row[1:]]), "NaN.* face 9"),
        (lambda f: table(f.vectors[:1]), "at least two faces"),
        (lambda f: "Dear all,\nhere are the faces, as promised, at last.\nBest\n", "not a"),
        (lambda f: "pixels,y\n" + "1 " * 20 + ",0\n" + "1 " * 19 + ",0\n", "row 3.* 19 pixels"),
    ],
)
def test_bad_tables_are_named(faces, build, message):
    with pytest.raises(ec.DataError, match=f"faces.csv.*{message}"):
        load(text(build(faces)))


def test_a_row_far_into_a_long_file_is_numbered_as_an_editor_would(faces):
    rows = np.tile(faces.vectors, (40, 1)).tolist()
    rows[2000][5] = "x"
    with pytest.raises(ec.DataError, match="row 2003, column 6"):
        load(text("Title\n\n" + table(rows)))


ARRAYS = [
    np.random.default_rng(0).normal(size=shape) * scale
    for shape in [(1,), (5,), (40,), (5, 2), (3, 30)]
    for scale in (1, 1e-9, 1 - 2j)
] + [np.arange(60.0).reshape(3, 20) % 7, np.diag([3.0, 2]), np.array([[1, np.nan], [np.inf, 2]])]


@pytest.mark.parametrize("array", ARRAYS)
@pytest.mark.parametrize("delimiter", [" ", ","])
def test_read_arrays_inverts_savetxt(array, delimiter):
    file = written("U.txt", lambda file: np.savetxt(file, array, delimiter=delimiter, header="U"))
    assert_array_equal(read_arrays(file)["U"], array, strict=True)


@pytest.mark.parametrize("array", [*ARRAYS, np.arange(24.0).reshape(2, 3, 4), np.ones((1, 3))])
@pytest.mark.parametrize("show", [str, repr])
def test_read_arrays_takes_printed_arrays(array, show):
    found = read_arrays(text(show(array), "U.txt"))["U"]
    assert_allclose(found, array, rtol=1e-5, strict=True)


def test_printed_arrays_that_are_empty_or_abridged():
    assert read_arrays(text("[]", "U.txt"))["U"].size == 0
    with pytest.raises(ec.DataError, match=r"printed with '\.\.\.'"):
        read_arrays(text(str(np.eye(100))))


def test_a_heading_that_could_be_a_label_is_not_dropped(faces):
    labels = text(pd.Series(faces.labels - 1).to_csv(index=False), "labels.csv")
    with pytest.raises(ec.DataError, match=r"61 labels.*first row is a heading"):
        load(text(table(faces.vectors)), labels)


@pytest.mark.parametrize("mark", ["Trainnig", ""])
def test_an_unknown_split_mark_is_named(frame, mark):
    usage = ["Training"] * 40 + ["PublicTest"] * 20
    usage[5] = mark
    with pytest.raises(ec.DataError, match=f"faces.csv: Usage: face 5 .* '{mark}'"):
        load(text(frame.assign(Usage=usage, label=1).to_csv()))


@pytest.mark.parametrize("dtype", [bool, int])
def test_a_column_of_yes_and_no_is_the_split(frame, dtype):
    is_train = np.arange(60) % 4 > 0
    loaded = load(text(frame.assign(is_train=is_train.astype(dtype)).to_csv()))
    assert_array_equal(loaded.is_test, ~is_train)
    assert loaded.labels is None


@pytest.mark.parametrize("count", [2, 3, 15])
@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("header", [False, True])
def test_a_few_faces_as_columns(faces, count, index, header):
    content = pd.DataFrame(faces.vectors[:count].T).to_csv(index=index, header=header)
    assert_array_equal(load(text(content)).images, faces.images[:count])


def test_faces_as_columns_under_numbered_labels(faces):
    loaded = load(text(pd.DataFrame(faces.vectors.T, columns=faces.labels).to_csv()))
    assert_array_equal(loaded.images, faces.images)
    assert_array_equal(loaded.labels.astype(int), faces.labels)


def workbook(**sheets):
    def write(file):
        with pd.ExcelWriter(file, engine="openpyxl") as writer:
            for name, (frame, options) in sheets.items():
                frame.to_excel(writer, sheet_name=name, **options)

    return written("faces.xlsx", write)


def parquet(frame):
    return upload("faces.parquet", frame.rename(columns=str).to_parquet())


BARE = {"index": False, "header": False}


@pytest.mark.parametrize(
    "build",
    [
        lambda x, who: workbook(a=(x.assign(who=who), {})),
        lambda x, who: workbook(a=(x.astype(str).assign(who=who), BARE | {"startrow": 2})),
        lambda x, who: workbook(a=(x.set_axis(who).T, {"startcol": 1})),
        lambda x, who: workbook(
            notes=(pd.DataFrame([["Taken in 1993"], ["by AT&T"]]), BARE),
            pixels=(x, BARE),
            people=(pd.DataFrame({"label": who}), {"index": False}),
        ),
        lambda x, who: [workbook(a=(pd.DataFrame({"label": who}), {})), npy(x.to_numpy())],
        lambda x, who: parquet(x.assign(label=who)),
        lambda x, who: parquet(x.add_prefix("pixel").set_axis(pd.Index(who, name="who"))),
        lambda x, who: parquet(x.astype(str).assign(who=pd.Categorical(who))),
        lambda x, who: parquet(pd.DataFrame({"who": who, "pixels": list(x.to_numpy())})),
        lambda x, who: parquet(
            pd.DataFrame({"who": who, "image": x.to_numpy().reshape(-1, 15, 15).tolist()})
        ),
        lambda x, who: parquet(
            pd.DataFrame({"who": who, "pixels": table(x.to_numpy(), " ").splitlines()})
        ),
        lambda x, who: npy(np.column_stack([x, who])),
        lambda x, who: npy(np.column_stack([who, x.astype(float)])),
        lambda x, who: npz(x=x.to_numpy().astype("S").reshape(-1, 15, 15), y=who),
        lambda x, who: mat(x=np.array(table(x.to_numpy(), " ").splitlines()), y=who),
        lambda x, who: mat(raw=x.assign(who=who).to_numpy(object)),
    ],
)
def test_spreadsheets_parquet_and_numbers_stored_as_text(faces, frame, build):
    names = np.array([f"Zoë, {label}" for label in faces.labels])
    loaded = load(build(frame, names))
    assert_array_equal(loaded.images, faces.images, strict=True)
    assert_array_equal(loaded.labels, names)


def test_parquet_keeps_its_floats_and_numbered_labels(faces, frame):
    values = frame.astype("f4") / 255
    loaded = load(parquet(values.assign(target=faces.labels)))
    assert_array_equal(loaded.vectors, values.to_numpy(), strict=True)
    assert_array_equal(loaded.labels, faces.labels)


def test_bad_spreadsheets_and_parquet_files_are_named(frame):
    frame = frame.astype(object)
    frame.iloc[9, 99] = "oops"
    with pytest.raises(ec.DataError, match=r"faces.xlsx, sheet a: .*row 11, column 101 is 'oops'"):
        load(workbook(a=(frame, {})))
    with pytest.raises(ec.DataError, match=r"faces.parquet holds encoded pictures"):
        load(parquet(pd.DataFrame({"image": [{"bytes": b"PNG"}] * 3, "label": 1})))


@pytest.mark.parametrize("label", [None, "species", "label"])
def test_a_table_of_four_measurements_has_too_few_columns(label):
    frame = pd.DataFrame(np.random.default_rng(0).random((150, 4)), columns=[*"abcd"])
    frame = frame.assign(**{label: np.repeat(["x", "y", "z"], 50)}) if label else frame
    with pytest.raises(ec.DataError, match=r"faces.csv has only 4 columns of numbers"):
        load(text(frame.to_csv(index=False)))


def test_pixel_columns_are_put_in_the_order_of_their_numbers(faces, frame):
    shuffled = frame.add_prefix("pixel").sort_index(axis=1)  # pixel0, pixel1, pixel10
    assert_array_equal(load(text(shuffled.to_csv(index=False))).images, faces.images)


def test_utf8_is_never_taken_for_windows_1252(faces, frame):
    names = np.resize(np.repeat(["辈拘更惶" * 2, "Ann", "Bo Li", "Zoë"], 5), 20)
    content = frame[:20].add_prefix("pixel").assign(label=names).to_csv(index=False)
    assert_array_equal(load(text(content)).labels, names)


def test_a_tab_in_one_cell_is_not_the_separator(faces):
    rows = [[index, "Ann\tLee" if index == 59 else "Bo"] for index in range(60)]
    labels = text(table(rows[:3] + rows[-1:], header=["row", "label"]), "labels.csv")
    assert load(npy(faces.images[:4]), labels).labels.tolist() == ["Bo"] * 3 + ["Ann Lee"]


@pytest.mark.parametrize("row", [0, 7])
@pytest.mark.parametrize(
    ("shape", "spoil", "cause"),
    [
        (-1, lambda face: face[:-3], "has 222 values where the others have 225"),
        (-1, lambda face: None, "has no pixels"),
        ((15, 15), lambda face: face[:-1], "has 14 x 15 values where the others have 15 x 15"),
        ((15, 15), lambda face: [face[0][:-1], *face[1:]], ".*lines of unequal length"),
    ],
)
def test_a_ragged_row_in_parquet_is_named(faces, row, shape, spoil, cause):
    pixels = [face.reshape(shape).tolist() for face in faces.vectors]
    pixels[row] = spoil(pixels[row])
    with pytest.raises(ec.DataError, match=f"faces.parquet, column image: row {row + 1} {cause}"):
        load(parquet(pd.DataFrame({"image": pixels})))


def test_sound_parquet_is_never_called_damaged(faces, frame):
    tags = [["smiling"] * (row % 3) for row in range(len(frame))]
    loaded = load(parquet(frame.assign(label=faces.labels, tags=tags)))
    assert_array_equal(loaded.images, faces.images)
    assert_array_equal(loaded.labels, faces.labels)
    with pytest.raises(ec.DataError, match="has no rows"):
        load(parquet(frame[:0]))
    words = frame.astype(str)
    words.iloc[9, 99] = "oops"
    with pytest.raises(ec.DataError, match="row 10, column 99 is 'oops'"):
        load(parquet(words))


def test_a_quoted_cell_may_run_over_several_lines(faces):
    names = [f'Ann\n"{label}" Lee' for label in faces.labels]
    # pandas writes each array as NumPy prints it, 75 characters to the line.
    content = pd.DataFrame({"label": names, "pixels": list(faces.vectors)}).to_csv(index=False)
    loaded = load(text(content))
    assert_array_equal(loaded.images, faces.images)
    assert loaded.labels.tolist() == [name.replace("\n", " ") for name in names]


@pytest.mark.parametrize("prefix", ["", "pixel"])
@pytest.mark.parametrize("index", [False, True])
def test_a_second_table_added_to_the_file_with_its_own_header(faces, frame, index, prefix):
    parts = (part.add_prefix(prefix).to_csv(index=index) for part in (frame[:25], frame[25:]))
    assert_array_equal(load(text("".join(parts))).images, faces.images)


@pytest.mark.parametrize("separator", ["\t", ";", ","])
def test_commas_that_set_off_thousands(faces, separator):
    values = faces.vectors.astype(int) * 16
    content = pd.DataFrame(values).map("{:,}".format).to_csv(sep=separator, index=False)
    assert_array_equal(load(text(content)).vectors, values)


@pytest.mark.parametrize("decimals", ["%.3f", "%g"])
def test_three_decimals_after_a_comma_are_no_thousands(faces, decimals):
    values = (faces.vectors * 0.016 + 1).round(3)
    content = pd.DataFrame(values).to_csv(sep=";", decimal=",", float_format=decimals, header=False)
    assert_allclose(load(text(content)).vectors, values)


@pytest.mark.parametrize("count", [4, 60, 400])
def test_faces_saved_one_above_another(small, count):
    images = small.images[:count]
    assert_array_equal(load(text(table(images.reshape(-1, 23), " "))).images, images)


def test_faces_saved_sideways_one_above_another(small):
    strip = small.images[:60].swapaxes(1, 2).reshape(-1, 28)
    assert_array_equal(load(text(table(strip, " "))).images, small.images[:60])
