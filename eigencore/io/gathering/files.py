"""Paths, folders, uploads and archives -> one flat list of files. Nothing is written to disk."""

# os.path is quicker than pathlib, and does not raise on a link loop, "~x" or an overlong name.
# ruff: noqa: PTH110, PTH111, PTH112, PTH113, PTH123, PTH202

import bz2
import gzip
import lzma
import os
import posixpath
import re
import tarfile
import threading
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from io import BytesIO
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, Any
from unicodedata import normalize

from eigencore.errors import DataError
from eigencore.io import limits
from eigencore.io.contents import LeftOut
from eigencore.io.errors import TooLarge, decoding
from eigencore.io.gathering import formats
from eigencore.io.naming import natural_key

type Source = str | os.PathLike[str] | IO[bytes]

MAX_NESTING = 3  # a .tar.gz inside a .zip
_UTF8_FLAG = 0x800
_DECOMPRESSORS: dict[str, Any] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
_ARCHIVE = re.compile(r"\.(?:zip|tgz|tar(?:\.\w+)?)/")
_CLUTTER = {
    r"(^|/)(__MACOSX/|\.[^./]|~\$|(thumbs\.db|desktop\.ini)$)": "a hidden or system file",
    r"(^|/)(readme|licen[cs]e|copying)(\.\w+)?$|\.(md|log|info|bib|py|m|ipynb)$": "notes or code",
    r"_Ambient\.pgm$": "an ambient-light frame, not a lit face",
    r"\.bad$": "marked as bad by the dataset's authors",
}
_CLUTTER_PATTERNS = {re.compile(pattern, re.I): reason for pattern, reason in _CLUTTER.items()}


@dataclass(frozen=True, eq=False)
class File:
    """Named bytes, wherever they lie."""

    name: str  # with forward slashes; never used as a path
    size: int
    place: str | bytes | Callable[[], IO[bytes]]  # a path, the bytes, or what opens a zip member

    def open(self) -> IO[bytes]:
        if isinstance(self.place, str):
            return open(self.place, "rb")
        return BytesIO(self.place) if isinstance(self.place, bytes) else self.place()

    def read(self, count: int = -1) -> bytes:
        with decoding(self.name, "a file"), self.open() as stream:
            return stream.read(count)

    @property
    def kind(self) -> formats.Kind:
        """Image files are taken at their word until decoded, which saves opening each twice."""
        if formats.has_image_suffix(self.name):
            return "image"
        return formats.identify(self.read(formats.HEAD))

    def seekable(self) -> File:
        """The same bytes, on disk or in memory. A zip member starts over at each jump back."""
        return _in_memory(self.name, self.read()) if callable(self.place) else self


def as_file(source: Source) -> File:
    """One path or binary file, under its bare name."""
    return replace(_whole(source), name=source_name(source))


class Gathering(ExitStack):
    """Collects files, and keeps their archives open until it is left."""

    def __init__(self) -> None:
        super().__init__()
        self.left_out: LeftOut = []
        self._budget, self._thread = limits.Budget(), threading.local()
        self.callback(vars(self._thread).clear)  # a ZipFile closes once it is dropped

    def gather(self, sources: Sequence[Source]) -> list[File]:
        """Every file in natural order, named from the folder that they all share."""
        files: list[File] = []
        for source in sources:
            for file in self._files(source, alone=len(sources) == 1):
                files += islice(self._unpack(file), limits.FILES + 1)
                if len(files) > limits.FILES:
                    raise TooLarge(
                        f"{source_name(source)} takes the number of files past the limit of "
                        f"{limits.FILES:,}. Load a part of it."
                    )
        folders = zip(*(file.name.split("/")[:-1] for file in files), strict=False)
        shared = sum(len(names[0]) + 1 for names in takewhile(lambda n: len({*n}) == 1, folders))
        files.sort(key=lambda file: natural_key(file.name))
        # A phone can call every upload image.jpg. Those become image.jpg#1, image.jpg#2 and so on.
        total, seen = Counter(file.name for file in files), Counter[str]()
        for place, file in enumerate(files):
            seen[file.name] += 1
            number = f"#{seen[file.name]}" if total[file.name] > 1 else ""
            files[place] = File(file.name[shared:] + number, file.size, file.place)
        return list(self._without_packed_copies(files))

    def _without_packed_copies(self, files: list[File]) -> Iterator[File]:
        """People leave an archive beside what they unpacked from it, in place or in a folder."""
        named = {file.name: file for file in files}
        for file in files:
            stem, *inner = _ARCHIVE.split(file.name, maxsplit=1)
            folders = (stem[: stem.rfind("/") + 1], f"{stem}/")
            twins = (named.get(folder + path) for path in inner for folder in folders)
            if any(twin and twin.read() == file.read() for twin in twins):
                self.left_out.append((file.name, "a packed copy of a file that is unpacked too"))
            else:
                yield file

    def _files(self, source: Source, alone: bool) -> Iterable[File]:
        """A folder's files, or the source itself unless it is clutter beside other sources."""
        if isinstance(source, str | os.PathLike) and os.path.isdir(root := _absolute(source)):
            return self._walk(root)
        file = _whole(source)
        # Only in a relative path, as a browser sends, do the folders belong to the dataset.
        name = posixpath.basename(file.name) if re.match(r"/|\w:/", file.name) else file.name
        return [file] if alone or self._wanted(name) else []

    def _walk(self, root: str, folder: str = "") -> Iterator[File]:
        with decoding(folder or root, "a folder"):
            entries = list(os.scandir(f"{root}/{folder}"))
        for entry in entries:
            name = folder + entry.name
            if entry.is_symlink() and not os.path.exists(entry):
                self.left_out.append((name, "a broken link"))
            elif entry.is_symlink() and any(up.samefile(entry) for up in Path(entry).parents):
                self.left_out.append((name, "a link to a folder that holds it"))
            elif entry.is_dir():
                if self._wanted(f"{name}/"):
                    yield from self._walk(root, f"{name}/")
            elif not entry.is_file():
                self.left_out.append((name, "a special file"))
            elif self._wanted(name):
                yield File(_tidy(f"{root}/{name}"), entry.stat().st_size, entry.path)

    def _wanted(self, name: str) -> bool:
        for pattern, reason in _CLUTTER_PATTERNS.items():
            if pattern.search(name):
                self.left_out.append((_tidy(name), reason))
                return False
        return True

    def _unpack(self, file: File, depth: int = 0) -> Iterator[File]:
        label, kind = posixpath.basename(file.name), file.kind
        if kind not in ("zip", "tar", *_DECOMPRESSORS):
            yield file
            return
        if depth == MAX_NESTING:
            raise DataError(f"{label} is an archive deep inside other archives. Unpack it first.")
        with decoding(label, f"a {kind} archive"):
            members = self._zip_members(file) if kind == "zip" else self._stream_members(file, kind)
            for member in members:
                yield from [file] if member is file else self._unpack(member, depth + 1)

    def _zip(self, file: File) -> zipfile.ZipFile:
        """This thread's own, since threads cannot share a ZipFile (CPython gh-127847)."""
        if not hasattr(self._thread, "open_zip"):
            self._thread.open_zip = lru_cache(MAX_NESTING + 1)(_open_zip)  # few files may be open
        return self._thread.open_zip(file)

    def _open_member(self, archive: File, member: zipfile.ZipInfo) -> IO[bytes]:
        return self._zip(archive).open(member)

    def _zip_members(self, file: File) -> Iterator[File]:
        label, archive = posixpath.basename(file.name), file.seekable()
        members = [member for member in self._zip(archive).infolist() if not member.is_dir()]
        if any(member.flag_bits & 1 for member in members):
            raise DataError(f"{label} needs a password. Unpack it, and load the folder.")
        self._budget.spend(label, sum(member.file_size for member in members))
        holds = formats.zip_holds(names := [member.filename for member in members])
        is_folder = formats.suffix(label) == ".zip" and "upside_down.npy" not in names  # no export
        if holds != "files" and not (holds == "arrays" and is_folder):
            yield file
            return
        for member in members:
            if self._wanted(name := member_name(member)):
                opener = partial(self._open_member, archive, member)
                yield File(f"{file.name}/{name}", member.file_size, opener)

    def _tar_members(self, file: File, stream: IO[bytes]) -> Iterator[File]:
        """Read into memory in one pass, since a compressed stream cannot be entered midway."""
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                self._budget.spend(posixpath.basename(file.name), member.size + tarfile.BLOCKSIZE)
                name = _tidy(member.name)
                if member.issym() or member.islnk():
                    self.left_out.append((name, "a link, not a file"))
                elif self._wanted(name) and (content := archive.extractfile(member)):
                    yield _in_memory(f"{file.name}/{name}", content.read())
            # tarfile takes a missing header for the end, but a whole archive ends in zeros.
            if stream.tell() < archive.offset + tarfile.BLOCKSIZE:
                raise EOFError("its end is missing")

    def _stream_members(self, file: File, kind: str) -> Iterator[File]:
        """The members of a tar file, or the one file that was compressed."""
        with file.open() as raw, _DECOMPRESSORS.get(kind, nullcontext)(raw) as stream:
            is_tar = formats.identify(stream.read(formats.HEAD)) == "tar"
            stream.seek(0)
            if is_tar:
                yield from self._tar_members(file, stream)
                return
            content = BytesIO()
            while chunk := stream.read(limits.MB):
                self._budget.spend(posixpath.basename(file.name), content.write(chunk))
        yield _in_memory(re.sub(r"\.(gz|bz2|xz)$", "", file.name), content.getvalue())


def source_name(source: Source) -> str:
    """What to call a source."""
    return posixpath.basename(_full_name(source))


def member_name(member: zipfile.ZipInfo) -> str:
    """A zip member's path, spelt the same whichever system packed it."""
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):  # macOS and the zip command write UTF-8 unmarked
            return _tidy(member.filename.encode("cp437").decode())
    return _tidy(member.filename)


def _full_name(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return _tidy(_absolute(source))
    name = getattr(source, "name", None)
    return _tidy(name) if name and isinstance(name, str) else "the file"


def _whole(source: Source) -> File:
    """One path or binary file, under its full name."""
    name = _full_name(source)
    if isinstance(source, str | os.PathLike):
        if not os.path.isfile(path := _absolute(source)):
            raise DataError(f"There is no file at {source}. Check its name and its folder.")
        return File(name, os.path.getsize(path), path)
    if not hasattr(source, "read"):
        raise TypeError(f"A source is a path or a binary file, not {type(source).__name__}.")
    if isinstance(source.read(0), str):
        raise TypeError(f"{name} is open as text. Open it with mode 'rb'.")
    limit = limits.UPLOAD_MB * limits.MB
    stream = source if source.seekable() else BytesIO(source.read(limit + 1))
    if stream.seek(0, os.SEEK_END) > limit:
        raise TooLarge(
            f"{name} is larger than the upload limit of {limits.UPLOAD_MB:,} MB. "
            "Compress it, or load it by its path."
        )
    stream.seek(0)
    return _in_memory(name, stream.read())


def _absolute(path: str | os.PathLike[str]) -> str:
    return str(Path(os.path.expanduser(path)).absolute())


def _open_zip(file: File) -> zipfile.ZipFile:
    return zipfile.ZipFile(file.place if isinstance(file.place, str) else file.open())


def _in_memory(name: str, content: bytes) -> File:
    return File(name, len(content), content)


def _tidy(name: str) -> str:
    """One spelling of a name, whatever the system. Bytes that are not UTF-8 count as Latin-1."""
    if re.search("[\\udc80-\\udcff]", name):  # how Python marks bytes that it could not decode
        raw = name.encode(errors="surrogateescape")
        name = raw.decode("latin-1" if "\ufffd" in raw.decode(errors="replace") else "utf-8")
    return posixpath.normpath(normalize("NFC", name).replace("\\", "/"))
