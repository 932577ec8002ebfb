"""A dataset with its right answers, worked out in plain NumPy, for the tests of the checker."""

import io

import numpy as np
import pytest

import eigencore as ec
from eigencore.checking import check
from eigencore.faces import Layout

M, FACE = 5, 17


class Homework:
    """A dataset stored column by column, and the right answers for it."""

    def __init__(self, X, shape):
        self.faces = ec.Faces.of(Layout(shape, "F").to_images(X), order="F")
        self.model = ec.fit(self.faces)
        self.X, self.n, self.mean = X, len(X), X.mean(axis=0)
        self.centred = X - self.mean
        self.S = np.cov(X, rowvar=False)
        self.w, self.V = np.linalg.eigh(self.S)
        self.values, self.U = self.w[::-1][:M], self.V[:, ::-1][:, :M]
        self.projection = self.U @ self.U.T @ self.centred[FACE % self.n]

    def check(self, array, **options):
        (verdict,) = check(array, self.faces, model=self.model, **options)
        return verdict


def homework(shape, count):
    images = ec.sample().resized(shape).images[:count]
    return Homework(images.transpose(0, 2, 1).reshape(count, -1), shape)


@pytest.fixture(scope="module", params=[((12, 10), 400), ((16, 13), 90)], ids=["tall", "wide"])
def work(request):
    return homework(*request.param)


@pytest.fixture(scope="module")
def yale(reference):
    return Homework(np.load(reference / "course" / "YaleB_32x32.npy"), (32, 32))


def as_text(form):
    def save(array):
        file = io.StringIO()
        np.savetxt(file, array, fmt=form)
        return np.loadtxt(file.getvalue().splitlines())

    return save


FORMS = {
    "float64": np.asarray,
    "float32": np.float32,
    "decimals": as_text("%.4f"),
    "digits": as_text("%.5e"),
}
