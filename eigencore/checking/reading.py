"""Read one student's files into arrays. Nothing in them is ever run, or written to disk."""

import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath

from eigencore.checking.decorations import printed_lists
from eigencore.checking.limits import MAX_ANSWER_MB, check_size
from eigencore.errors import DataError
from eigencore.images import Array
from eigencore.io import read_arrays
from eigencore.io.errors import NotData, decoding
from eigencore.io.gathering import formats
from eigencore.io.gathering.files import File, Source, as_file, member_name
from eigencore.io.readers.text import printed_array, read_text

MAX_FILES = 200  # of answers, from one student
MAX_NESTING = 3  # zips within zips
HIDDEN = re.compile(r"(^|/)(__MACOSX/|__pycache__/|venv/|\.[^./]|(thumbs\.db|desktop\.ini)$)", re.I)
NO_ANSWERS = re.compile(
    r"\.(py|ipynb|m|r|jl|md|tex|pdf|docx?|html?|ya?ml|toml|png|jpe?g|gif|svg)$"
    r"|(^|/)(readme|licen[cs]e|requirements)[^/]*$",
    re.I,
)
# A short first line, or a bracket or a caption anywhere. Any other text is a plain table.
MAY_BE_PRINTED = re.compile(rb"\A.{1,80}\n|[\[:=]")


@dataclass(eq=False)
class Submission:
    """What one student's files hold."""

    arrays: dict[str, Array] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)  # the reason, for each such file

    @property
    def nbytes(self) -> int:
        """The memory that the arrays take."""
        return sum(array.nbytes for array in self.arrays.values())


def read_submission(*sources: Source) -> Submission:
    """The arrays in some paths or binary files: .npy, .npz, .mat, text, or folders or zips of them.

    A file that cannot be read, or would take the total past `MAX_ANSWER_MB`, is listed with the
    reason, and the others are still read.

    >>> from io import BytesIO
    >>> read_submission(BytesIO(b"3 2 1")).arrays
    {'the file': array([3., 2., 1.])}
    """
    files: list[File] = []
    for source in sources:
        if isinstance(source, str | os.PathLike) and Path(source).is_dir():
            files += folder_files(Path(source))
        else:
            files.append(as_file(source))
    return read_files(files)


def read_files(files: Iterable[File]) -> Submission:
    """As `read_submission`, for files that have been listed already."""
    submission = Submission()
    for file in _answer_files(files, submission, MAX_NESTING):
        if len(submission.arrays) + len(submission.unreadable) >= MAX_FILES:
            raise DataError(f"There are more than {MAX_FILES} answers here. Send only the results.")
        try:
            arrays = _read(file, submission.nbytes, submission.unreadable)
        except DataError as error:
            submission.unreadable[file.name] = str(error)
            continue
        for name, array in arrays.items():
            submission.arrays[f"{name} in {file.name}" if name in submission.arrays else name] = (
                array
            )
    return submission


def read_hand_ins(hand_ins: Sequence[list[File]]) -> Submission:
    """What was handed in last, with the files and arrays that nothing later has replaced."""
    *earlier, last = hand_ins
    submission = read_files(last)
    resent = {file.name for file in last}
    for files in reversed(earlier):
        older = read_files(file for file in files if file.name not in resent)
        resent |= {file.name for file in files}
        newer = {re.sub(r" ?\(\d+\)$", "", name) for name in submission.arrays}  # as in "U (1)"
        kept = {name: array for name, array in older.arrays.items() if name not in newer}
        submission.arrays = kept | submission.arrays
        submission.unreadable |= older.unreadable
        check_size("With its earlier attempts, this work", submission.nbytes)
    return submission


def folder_files(folder: Path) -> list[File]:
    """Every file in a folder or below it that is not hidden, named from that folder."""
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return [
        File(name, path.stat().st_size, str(path))
        for name, path in paths.items()
        if path.is_file() and not HIDDEN.search(name)
    ]


def zip_files(archive: zipfile.ZipFile) -> list[File]:
    """The same for a zip, which must stay open while they are read."""
    members = {member_name(member): member for member in archive.infolist()}
    return [
        File(name, member.file_size, partial(archive.open, member))
        for name, member in sorted(members.items())
        if not member.filename.endswith(("/", "\\")) and not HIDDEN.search(name)
    ]


def _answer_files(files: Iterable[File], submission: Submission, depth: int) -> Iterator[File]:
    """The files that may hold answers, with each zip replaced by what is in it."""
    for file in files:
        if formats.suffix(file.name) != ".zip":
            if not NO_ANSWERS.search(file.name):
                yield file
            continue
        try:
            if not depth:
                raise DataError(f"{file.name} is a zip deep inside other zips. Unpack it first.")
            check_size(file.name, file.size)
            with decoding(file.name, "a zip"):
                members = zip_files(zipfile.ZipFile(BytesIO(file.read())))
        except DataError as error:
            submission.unreadable[file.name] = str(error)
            continue
        inner = (replace(member, name=f"{file.name}/{member.name}") for member in members)
        yield from _answer_files(inner, submission, depth - 1)


def _read(file: File, already: int, unreadable: dict[str, str]) -> dict[str, Array]:
    """One file's arrays, refused by its size alone if they would not fit beside those read."""
    what = f"With {file.name}, this work" if already else file.name
    check_size(what, already + file.size)
    stream = BytesIO(file.read())
    stream.name = PurePosixPath(file.name).name
    if file.kind == "zip":  # a .npz, which may be compressed
        with decoding(file.name, "a .npz file"), zipfile.ZipFile(stream) as archive:
            check_size(what, already + sum(member.file_size for member in archive.infolist()))
    arrays = _printed(file, unreadable)
    if arrays is None:
        arrays = read_arrays(stream, MAX_ANSWER_MB)
    if [*arrays] == ["arr_0"]:  # which is what np.savez calls an array that was given no name
        arrays = {PurePosixPath(file.name).stem: arrays["arr_0"]}
    check_size(what, already + sum(array.nbytes for array in arrays.values()))
    return arrays


def _printed(file: File, unreadable: dict[str, str]) -> dict[str, Array] | None:
    """The arrays in what a program printed; None for any other file.

    Each is read on its own, since NumPy prints a small array whole and cuts a large one short.
    """
    if file.kind or not MAY_BE_PRINTED.search(file.read()):
        return None
    try:
        lists = printed_lists(read_text(file), PurePosixPath(file.name).stem)
    except NotData:  # not text, and `read_arrays` will say what it is
        return None
    arrays, failures = {}, {}
    for name, text in lists.items():
        title = f"{name} in {file.name}" if len(lists) > 1 else file.name
        try:
            if (array := printed_array(title, text)) is not None:
                arrays[name] = array
        except DataError as error:
            failures[title] = str(error)
    unreadable |= failures
    return arrays if arrays or failures else None
