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


def test_a_holdout_that_ignores_the_labels_takes_whole_people():
    faces = ec.Faces.of(np.zeros((10, 2, 2)), list("abcdefghij"))
    assert not faces.with_holdout(0.3).is_test.any()
    held_out = faces.with_holdout(0.3, per_person=False)
    assert held_out.is_test.sum() == 3
    assert_array_equal(held_out.labels, faces.labels)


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


@pytest.fixture
def colour():
    images = np.random.default_rng(0).integers(0, 256, (12, 8, 6, 3), np.uint8)
    return ec.Faces.of(images, np.arange(12) // 3, names=list("abcdefghijkl"))


@pytest.mark.parametrize(
    ("order", "channels", "store"),
    [
        ("C", "interleaved", lambda image: image.ravel()),
        ("C", "planar", lambda image: image.transpose(2, 0, 1).ravel()),  # as CIFAR and PyTorch
        ("F", "planar", lambda image: image.ravel("F")),  # as MATLAB's image(:)
        ("F", "interleaved", lambda image: image.transpose(1, 0, 2).ravel()),
    ],
)
def test_colour_layouts(order, channels, store, colour):
    layout, image = Layout((8, 6), order, True, channels), colour.images[0]
    assert_array_equal(layout.to_images(store(image[::-1])), image)
    assert_array_equal(layout.to_vectors(image[None]), [store(image[::-1])])


def test_colour_goes_grey_and_shrinks_as_in_pillow(colour):
    picture = Image.fromarray(colour.images[0])
    assert_allclose(colour.grey().images[0], picture.convert("L"), atol=1)
    assert_allclose(colour.resized((4, 3)).images[0], picture.reduce(2), atol=1)
    assert colour.is_colour and not colour.grey().is_colour and colour.shape == (8, 6)


def test_colour_is_fitted_as_three_values_a_pixel(colour):
    model, centred = ec.fit(colour), colour.vectors - colour.vectors.mean(axis=0)
    assert_allclose(model.singular_values, np.linalg.svd(centred)[1][:11])
    assert_allclose(model.reconstruct(colour), colour.images, atol=1e-9)


def test_some_of_the_faces_keep_their_labels_names_and_split(colour):
    faces = colour.with_test(np.arange(12) % 2 == 1)
    for which in (slice(4, 6), [4, 5], np.isin(np.arange(12), [4, 5])):
        some = faces[which]
        assert_array_equal(some.images, faces.images[4:6])
        assert (*some.labels, *some.names, *some.is_test) == (1, 1, "e", "f", False, True)
    assert list(faces[-1].names) == ["l"]


def test_a_link_to_grey_faces_keeps_its_name():
    assert ec.sample().digest.startswith("aaa90931c0")


def test_one_component_s_share_is_of_the_total_variance(small):
    model = ec.fit(small)
    assert model.only([3]).variance_ratio[0] == model.variance_ratio[3]


def test_an_empty_label_is_nobody():
    faces = ec.Faces.of(np.zeros((4, 2, 2)), ["b", "", "a", "b"])
    assert faces.people.tolist() == ["b", "a"]
