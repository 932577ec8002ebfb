"""Builders of in-memory files, shared by the loading tests."""

import io
import tarfile
import zipfile

import numpy as np
from PIL import Image
from scipy.io import savemat


def upload(name, content):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return file


def written(name, write):
    file = upload(name, b"")
    write(file)
    return file


def npy(array, name="faces.npy"):
    return written(name, lambda file: np.save(file, array))


def npz(name="faces.npz", **arrays):
    return written(name, lambda file: np.savez(file, **arrays))


def mat(name="faces.mat", **arrays):
    return written(name, lambda file: savemat(file, arrays, do_compression=True))


def picture(name, image, format="PNG", **options):
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    return written(name, lambda file: image.save(file, format, **options))


def zipped(files, name="faces.zip"):
    def write(target):
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in files:
                archive.writestr(file.name, file.getvalue())

    return written(name, write)


def tarred(files, **options):
    def write(target):
        with tarfile.open(fileobj=target, mode="w", **options) as archive:
            for file in files:
                member = tarfile.TarInfo(file.name)
                member.size = len(file.getvalue())
                archive.addfile(member, io.BytesIO(file.getvalue()))

    return written("faces.tar", write)


def table(rows, separator=",", header=None):
    lines = [header, *rows] if header else rows
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


def cells(items, shape=None):
    array = np.empty(len(items), object)
    for place, item in enumerate(items):
        array[place] = item
    return array.reshape(shape or (1, -1))
