"""Learn: its maths against independent answers, its steps on odd datasets, and its drags."""

import re
import subprocess
import sys

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from playwright.sync_api import expect
from scipy.linalg import expm
from sklearn.decomposition import PCA

import eigencore as ec
from eigencore.lesson import bases, directions, parts, plane, shifting
from pages.ui.state.choices import STEP
from tests.browser import drawn, grey, hold, serve, settle
from tests.test_pages import click, drop, live, npy, visit, words

STEPS = list(STEP.titles)


def tinted(images):
    tints = np.random.default_rng(0).uniform(0.5, 1, (len(images), 1, 1, 3))
    return (images[..., None] * tints).astype(np.uint8)


@pytest.fixture(scope="module", params=["grey", "colour"])
def faces(request, small):
    few = small[:100].resized((12, 10))
    return few if request.param == "grey" else ec.Faces.of(tinted(few.images), is_test=few.is_test)


def training_rows(faces):
    return faces.images[~faces.is_test].reshape(-1, faces.layout.size).astype(float)


@pytest.mark.parametrize("seed", range(8))
def test_the_best_line_is_scikit_learn_s_first_component(seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(50, 2)) @ random.normal(size=(2, 2)) + 100
    turn, reference = plane.turn_line(points), PCA().fit(points)
    assert turn.kept[:180].argmax() == turn.error[:180].argmin() == turn.best
    for k, degree in enumerate([turn.best, turn.best + 90]):
        u, eigenvalue = turn.directions[degree], reference.explained_variance_[k]
        assert abs(u @ reference.components_[k]) == pytest.approx(1, abs=1e-12)
        assert_allclose(turn.products[degree], eigenvalue * u, atol=1e-10)
    assert np.count_nonzero(turn.gaps < 1e-6) == 4
    assert_allclose(turn.kept + turn.error, reference.explained_variance_.sum())
    centred, u = points - points.mean(axis=0), turn.directions[200]
    assert turn.error[200] == pytest.approx(np.sum((centred - np.outer(centred @ u, u)) ** 2) / 49)


def test_the_cloud_holds_real_pixels_of_training_faces_and_leans():
    faces = ec.sample()
    cloud = plane.cloud_of(faces)
    a, b = cloud.suggest_pixels()
    training = faces.images[~faces.is_test]
    assert_array_equal(cloud.points(a, b), np.c_[training[:, *a], training[:, *b]])
    assert 0.6 < np.corrcoef(cloud.points(a, b).T)[0, 1] < 0.9
    assert cloud.nearest((111, 91)) == (110, 90)


@pytest.mark.parametrize("component", [0, 3])
def test_the_search_climbs_from_noise_to_the_eigenface(faces, component):
    covariance, model = np.cov(training_rows(faces).T), ec.fit(faces)
    eigenvalues, eigenvectors = (part[..., ::-1] for part in np.linalg.eigh(covariance))
    found = directions.search(model, component)
    u = found.directions.reshape(len(found.shares), -1)
    products = u @ covariance
    products /= np.linalg.norm(products, axis=1, keepdims=True)
    assert_allclose(np.linalg.norm(u, axis=1), 1)
    assert_allclose(u @ eigenvectors[:, :component], 0, atol=1e-9)
    assert_allclose(found.products.reshape(u.shape), products, atol=1e-9)
    assert_allclose(found.shares, np.diag(u @ covariance @ u.T) / covariance.trace())
    assert_allclose(np.cos(np.radians(found.gaps)), (u * products).sum(axis=1))
    assert (np.diff(found.shares) > 0).all()
    assert found.shares[-1] == pytest.approx(eigenvalues[component] / eigenvalues.sum())
    assert_allclose(found.directions[-1], model.eigenfaces[component], atol=1e-12)


def test_the_search_takes_the_path_of_the_power_method(faces):
    covariance = np.cov(training_rows(faces).T)
    stops = directions.search(ec.fit(faces), 0).directions.reshape(-1, len(covariance))
    step, path = expm(0.02 * covariance / np.linalg.norm(covariance, 2)), [stops[0]]
    for _ in range(2000):
        path.append((turned := step @ path[-1]) / np.linalg.norm(turned))
    assert (stops @ np.transpose(path)).max(axis=1).min() > 0.9999


def test_the_running_total_ends_at_scikit_learn_s_weight(faces):
    reference = PCA(3, svd_solver="full").fit(training_rows(faces))
    dot = directions.dot_product(ec.fit(faces), faces.images[9], 2)
    weight = reference.transform(faces.images[9].reshape(1, -1))[0, 2]
    sign = np.sign(reference.components_[2] @ dot.eigenface.ravel())
    assert dot.totals[-1] == pytest.approx(sign * weight)
    assert dot.totals[9] == pytest.approx(np.vdot(dot.difference[0], dot.eigenface[0]))


def test_every_basis_is_orthonormal_and_its_errors_are_those_of_least_squares(faces):
    model = ec.fit(faces)
    images = faces.images[faces.is_test]
    centred = (images - model.mean).reshape(len(images), -1).T
    curves = bases.contest(faces, model, held_out=True).curves
    for name, basis in bases.rivals(model).items():
        columns = basis.combine(np.eye(model.rank)).reshape(model.rank, -1).T
        assert_allclose(columns.T @ columns, np.eye(model.rank), atol=1e-9)
        fitted = columns[:, :7] @ np.linalg.lstsq(columns[:, :7], centred)[0]
        assert curves[name][7] == pytest.approx(np.sqrt(np.mean((centred - fitted) ** 2)))
        (rebuilt,) = bases.rebuild(basis, model.mean, images[0], (7,))
        assert_allclose((rebuilt - model.mean).ravel(), fitted[:, 0], atol=1e-8)


def test_the_cosines_are_opencv_s_smoothest(small):
    model = ec.fit(small.resized((12, 10)))
    spectrum = cv2.dct(difference := small.resized((12, 10)).images[0] - model.mean)
    weights = bases.rivals(model)[bases.COSINES].weights(difference[None])[0]
    assert_allclose(weights[:6], spectrum[[0, 0, 1, 1, 0, 2], [0, 1, 0, 1, 2, 0]])


def test_nothing_beats_the_eigenfaces_on_the_training_faces(faces):
    model, rows = ec.fit(faces), training_rows(faces)
    contest = bases.contest(faces, model, held_out=False)
    left_out = np.linalg.svd(rows - rows.mean(axis=0), compute_uv=False)[10:]
    curves = contest.curves
    assert curves[bases.EIGENFACES][10] == pytest.approx(np.sqrt(np.sum(left_out**2) / rows.size))
    assert (curves[bases.EIGENFACES] < curves[bases.COSINES])[1:].all()
    assert curves[bases.COSINES][10] < curves[bases.RANDOM][10] and not contest.overtaken_at


def test_cosines_overtake_where_they_pull_ahead_for_good():
    curves = {bases.COSINES: np.array([9, 5, 5, 3, 2]), bases.EIGENFACES: np.array([9, 6, 4, 4, 4])}
    assert bases.Contest(curves, 1, 1).overtaken_at == 3


def test_nmf_and_ica_find_planted_parts():
    patches = np.eye(4).reshape(4, 2, 2).repeat(3, axis=1).repeat(3, axis=2)
    patches = np.pad(patches, [(0, 0), (3, 3), (3, 3)])
    random = np.random.default_rng(0)
    images = np.tensordot(random.exponential(size=(200, 4)) ** 2, patches, 1)
    for by_count in parts.learned_parts(images).values():
        found = by_count[4].patterns.reshape(4, -1)
        likeness = found @ patches.reshape(4, -1).T / 3 / np.linalg.norm(found, axis=1)[:, None]
        assert (likeness.max(axis=0) > 0.95).all()


def test_ica_matches_the_eigenfaces_error_and_nmf_cannot_beat_it(faces):
    images = parts.small_copy(faces) - 300  # NMF must cope with negative values
    best, found = parts.fixed_parts(images)[bases.EIGENFACES], parts.learned_parts(images)
    for m in parts.COUNTS:
        assert found[parts.ICA][m].error == pytest.approx(best[m].error)
        assert best[m].error < found[parts.NMF][m].error < 1.5 * best[m].error
        assert found[parts.NMF][m].patterns.min() >= 0


def test_a_shifted_face_is_projected_as_scikit_learn_does(faces):
    model = ec.fit(faces)
    shifted = shifting.shift_and_project(model, faces.images[0])
    assert shifted.shifts == [-2, -1, 0, 1, 2] and shifted.errors[2] == 0
    assert_array_equal(shifted.images[-1][:, 2:], faces.images[0][:, :-2])
    reference = PCA(shifted.m, svd_solver="full").fit(training_rows(faces))
    rows = shifted.images.reshape(5, -1)
    missed = rows - reference.inverse_transform(reference.transform(rows))
    assert_allclose(shifted.errors, np.sqrt(np.mean(missed**2, axis=1)), atol=1e-8)


def test_scikit_learn_waits_to_be_asked():
    script = "import sys, eigencore.lesson.scenes; sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


ODD = {
    "two faces": lambda images: images[[0, 10]],
    "colour": lambda images: tinted(images[:30]),
    "tiny signed floats": lambda images: (images[:30] - 128.0) * 1e-5,
    "more faces than pixels": lambda images: ec.Faces.of(images).resized((9, 8)).images,
    "a blank middle": lambda images: images[:12] * (1 - np.pad(np.ones((20, 15)), 4)),
}


@pytest.mark.parametrize("kind", ODD)
def test_every_step_runs_on_an_odd_dataset(kind, small):
    images = ODD[kind](small.images)
    app = drop(visit("Data"), faces_npy=npy(images))
    far = {"face": "399", "m": "9999", "component": "9999", "turn": "99", "shift": "-999"}
    far |= {"pixel_a": "27_22", "pixel_b": "27_22", "lens": "99_0", "upto": "1", "learned": "True"}
    for step in STEPS:
        for choices in ({}, far):
            assert not visit("Learn", app, step=step, **choices).error, step
            assert f"{len(images)} faces of" in words(app)
            for element in app.get("bidi_component"):
                sent = element.proto.json or element.proto.bytes.partition(b"\n")[0].decode()
                assert not re.search(r"[ :,\[-](NaN|nan|Infinity|inf)[ ,%\]}\"]", sent), step


@pytest.mark.parametrize("name", ["course/YaleB_32x32.mat", "wild/GT.mat", "wild/ORL_32x32.mat"])
def test_every_step_runs_on_real_files(name, reference):
    app = drop(visit("Data"), faces_mat=(reference / name).read_bytes())
    for step in STEPS:
        assert not visit("Learn", app, step=step).error and "faces.mat" in words(app)


def test_next_and_back_walk_through_every_step():
    app = visit("Learn")
    titles = [app.title[0].value]
    while not app.button("next").disabled:
        assert click(app, "Formula").latex
        titles.append(click(app, "Next").title[0].value)
    assert len(set(titles)) == len(STEPS) and app.session_state.choices["step"] == "shift"
    assert click(app, "Back").title[0].value == titles[-2]


def test_the_sum_adds_up_at_any_m():
    faces = ec.sample()
    text, (before, term, after, real) = live(visit("Learn", step="sum", m="33", face="9"))
    model = ec.fit(faces)
    assert_allclose(before, model.reconstruct(faces.images[9], 32), atol=1e-4)
    assert_allclose(after, model.reconstruct(faces.images[9], 33), atol=1e-4)
    assert_allclose(before + term, after, atol=1e-4)
    assert text.startswith("Term 33 ") and text.endswith(f"{np.std(after - real, mean=0):.3g}")


def test_the_bases_meet_unseen_faces_even_if_none_were_held_out(small):
    app = visit("Learn", drop(visit("Data"), faces_npy=npy(small.images[:40])), step="bases")
    charts = b"".join(element.proto.bytes for element in app.get("bidi_component"))
    assert b"on 28 training faces" in charts and b"on 12 unseen faces" in charts


def at(page, area, x, y):
    """Where a place in an SVG's own units is on the screen."""
    script = "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()"
    place = page.get_by_role("group", name=area).evaluate(script, [x, y])
    return place["x"], place["y"]


def numbers_in(locator):
    text = " ".join(locator.all_inner_texts()).replace("−", "-")
    return [float(n.replace(",", "")) for n in re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?", text)]


def test_the_magnifier_shows_the_list_in_the_file_s_own_order(page, small, tmp_path):
    vectors = small.images[:40].transpose(0, 2, 1).reshape(40, -1)
    np.save(tmp_path / "columns.npy", vectors)
    with serve(tmp_path / "columns.npy") as server:
        page.goto(f"{server.url}/learn?lens=9_5")
        page.get_by_role("button", name="Magnifier").press("ArrowRight")
        expect(page).to_have_url(re.compile("lens=9_6"))
        expect(page.get_by_text("column by column")).to_be_visible()
        assert numbers_in(page.locator(".list .chosen")) == [small.images[0, 9, 6], 6 * 28 + 9 + 1]
        cells = page.get_by_role("group", name="inside the frame").locator("text")
        assert_array_equal(np.int64(cells.all_text_contents()), small.images[0, 6:13, 2:11].ravel())


def test_the_cloud_and_the_line_follow_their_drags(page, url):
    faces, cell = ec.sample(), 400 / 112
    page.goto(f"{url}/learn?step=points&pixel_a=30_30&pixel_b=80_60")
    page.mouse.move(*at(page, "Face 0", 30.5 * cell, 30.5 * cell))
    page.mouse.down()
    page.mouse.move(*at(page, "Face 0", 50.5 * cell, 70.5 * cell), steps=3)
    pairs = faces.images[~faces.is_test][:, [70, 80], [50, 60]]
    assert numbers_in(page.locator("output"))[-2:] == pairs[0].tolist()
    places = re.findall(r"M([\d.]+),([\d.]+)", page.locator(".dots").get_attribute("d"))
    for axis, way in enumerate([1, -1]):  # the chosen face is drawn last
        drawn_at = np.roll(np.array(places, float)[:, axis], 1)
        assert np.corrcoef(drawn_at, pairs[:, axis])[0, 1] == pytest.approx(way)
    assert "pixel_a=30_30" in page.url
    page.mouse.up()
    expect(page).to_have_url(re.compile("pixel_a=70_50"))

    page.get_by_role("button", name="Next", exact=True).click()
    covariance = np.cov(pairs.T)
    page.mouse.move(*at(page, "drop onto", 261 + 100, 207))
    page.mouse.down()
    page.mouse.move(*at(page, "drop onto", 261, 207 - 150), steps=3)
    expected = [covariance[1, 1], covariance[0, 0], covariance.trace()]
    assert_allclose(numbers_in(page.locator(".bar b")), expected, atol=0.5)
    page.mouse.up()
    expect(page).to_have_url(re.compile("angle=90"))

    settle(page)
    page.keyboard.press("PageDown")
    expect(page.locator("output")).to_contain_text("away from u")
    page.get_by_role("button", name="Find the best line").click()
    expect(page.locator("output")).to_contain_text("first eigenvector")
    assert numbers_in(page.locator("output")) == [round(np.linalg.eigvalsh(covariance)[-1])]
    expect(page).to_have_url(re.compile("arrow="))


def test_a_finger_adds_up_the_weight(browser, url):
    faces = ec.sample()
    model = ec.fit(faces)
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True) as phone:
        page = phone.new_page()
        page.goto(f"{url}/learn?step=weight&component=2&face=9")
        touch = phone.new_cdp_session(page)
        for kind, row in [("touchStart", 90), ("touchMove", 60), ("touchMove", 40)]:
            x, y = at(page, "their product", 20.5 * 400 / 112, (row + 0.5) * 400 / 112)
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        page.wait_for_timeout(300)  # after a flick, Chromium takes the next tap to mean "stop"
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(page).to_have_url(re.compile("upto=40_20"))
        products = ((faces.images[9] - model.mean) * model.eigenfaces[1]).ravel()
        total = page.locator("b.product")
        assert_allclose(numbers_in(total), products[: 40 * 92 + 21].sum(), atol=0.5)
        page.get_by_role("button", name="Add them all").tap()
        expect(page.locator("output")).to_contain_text("This is the weight")
        assert_allclose(numbers_in(total), model.project(faces.images[9])[1], atol=0.5)


def test_each_basis_follows_the_one_slider(page, url):
    faces = ec.sample()
    model = ec.fit(faces)
    page.goto(f"{url}/learn?step=bases")
    hold(page, page.get_by_role("slider"), 0.4)
    m = int(numbers_in(page.locator("output"))[0])
    assert 5 < m < 40
    for name, basis in bases.rivals(model).items():
        (expected,) = bases.rebuild(basis, model.mean, faces.images[0], [m])
        assert_allclose(
            drawn(page, f"canvas[aria-label='{name}']"), grey(expected, faces), atol=1.5
        )


def test_every_step_fits_a_small_laptop_and_a_phone_s_width(page, url):
    spill = "main => [main.scrollWidth - main.clientWidth, main.scrollHeight - main.clientHeight]"
    page.goto(f"{url}/learn")
    for number, step in enumerate(STEPS, 1):
        page.get_by_role("radio", name=re.compile(rf"^{number}\b")).click()
        settle(page)
        assert page.locator(".stMain").evaluate(spill) == [0, 0], step
        page.set_viewport_size({"width": 360, "height": 740})
        settle(page)
        assert page.locator(".stMain").evaluate(spill)[0] == 0, step
        page.set_viewport_size({"width": 1366, "height": 768})
