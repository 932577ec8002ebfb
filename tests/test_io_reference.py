"""The real datasets load with no options, upright, and with the published eigenvalues."""

import pytest
from numpy.testing import assert_allclose

import eigencore as ec
from eigencore.faces import Layout
from eigencore.io import infer_layout, load

YALE_B = [1369142.41612494, 1341168.50476773, 185353.02904613]


@pytest.mark.parametrize(
    ("pattern", "n", "shape", "order", "people", "eigenvalues"),
    [
        ("YaleB_32x32.npy", 2414, (32, 32), "F", 0, YALE_B),
        ("YaleB_32x32.mat", 2414, (32, 32), "F", 38, YALE_B),
        ("faces_*.txt", 400, (32, 32), "F", 40, [272078.93, 150321.507, 91382.055]),
        ("faces_train*.txt", 280, (32, 32), "F", 40, [272078.93, 150321.507, 91382.055]),
        ("att_faces.zip", 400, (112, 92), "C", 40, [2823910.06, 2069739.46, 1097046.14]),
        ("face.mat", 520, (56, 46), "F", 52, [931371.72, 532058.318, 446421.708]),
        ("warpAR10P.mat", 130, (60, 40), "F", 10, [3862161.76, 1614084.74, 1348479.34]),
        ("GT.mat", 750, (40, 30), "C", 50, [459573.199, 143283.318, 70911.6945]),
        ("ORL_32x32.mat", 400, (32, 32), "F", 40, [0.0083446219, 0.0048080458, 0.00324031218]),
    ],
)
def test_reference(reference, pattern, n, shape, order, people, eigenvalues):
    faces = load(list(reference.rglob(pattern)))
    assert (len(faces), faces.layout, len(faces.people)) == (n, Layout(shape, order), people)
    assert_allclose(ec.fit(faces).eigenvalues[:3], eigenvalues, rtol=1e-8)


@pytest.mark.parametrize("name", ["YaleB_32x32.npy", "face.mat", "warpAR10P.mat", "GT.mat"])
@pytest.mark.parametrize("order", "CF")
def test_real_faces_stored_bottom_first_are_turned(reference, name, order):
    faces = load(next(reference.rglob(name)))
    layout = Layout(faces.shape, order, upside_down=True)
    assert infer_layout(layout.to_vectors(faces.images)) == layout
