import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import eigencore as ec
from eigencore.faces import Layout
from eigencore.images import shrink


def test_built_in_faces():
    faces = ec.sample()
    assert faces.images.shape == (400, 112, 92)
    assert_array_equal(faces.people, np.arange(1, 41))
    assert_array_equal(faces.is_test[:10], [False] * 7 + [True] * 3)
    published = [2823910.06, 2069739.46, 1097046.14]
    assert_allclose(ec.fit(faces.images).eigenvalues[:3], published, rtol=1e-4)  # see its README


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("upside_down", [False, True])
def test_layout_is_numpy_s_order(order, upside_down):
    image = np.arange(6).reshape(3, 2)
    stored = (image[::-1] if upside_down else image).ravel(order)
    layout = Layout((3, 2), order, upside_down)
    assert_array_equal(layout.to_images(stored), image)
    assert_array_equal(layout.to_vectors(image[None]), [stored])


def test_digest_sees_every_change(small):
    images = small.images.copy()
    images[123, 4, 5] ^= 1
    same = ec.Faces.of(small.images.copy(), small.labels, is_test=small.is_test)
    changed = [
        ec.Faces.of(images, small.labels, is_test=small.is_test),
        ec.Faces.of(small.images, small.labels[::-1], is_test=small.is_test),
        ec.Faces.of(small.images, small.labels, is_test=small.is_test, order="F"),
        small.with_test(~small.is_test),
    ]
    assert same.digest == small.digest
    assert len({faces.digest for faces in [small, *changed]}) == 5


def test_holdout_leaves_everyone_a_training_face():
    labels = np.array(list("abbccccccccccb"))
    faces = ec.Faces.of(np.zeros((14, 2, 2)), labels).with_holdout(0.3)
    assert [faces.is_test[labels == person].sum() for person in "abc"] == [0, 1, 3]
    assert_array_equal(faces.with_holdout(0.3).is_test, faces.is_test)
    assert (faces.with_holdout(0.3, seed=1).is_test != faces.is_test).any()


def test_wrong_columns_are_refused(small):
    with pytest.raises(ec.DataError, match="400 faces"):
        ec.Faces.of(small.images, [1, 2])
    with pytest.raises(ec.DataError, match="True or False"):
        small.with_test(np.arange(400))


def test_shrink_averages_areas_like_pillow():
    image = ec.sample().images[0].astype(np.float32)
    expected = Image.fromarray(image).resize((23, 28), Image.Resampling.BOX)
    assert_allclose(shrink(image[None], (28, 23))[0], expected, rtol=1e-6)
    assert shrink(image[None], (31, 17)).mean() == pytest.approx(image.mean())
