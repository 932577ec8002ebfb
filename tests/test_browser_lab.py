"""Face lab, Home's sum, the Save menu and the lesson file, in a real browser."""

import re
from io import BytesIO

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

import eigencore as ec
from eigencore import lab
from tests.browser import drawn, grab, grey, hold, named_m, settle, upload

FACES = ec.sample()


@pytest.fixture(scope="module")
def shaped():
    return ec.fit_appearance(FACES)


@pytest.fixture(scope="module")
def pixels():
    return ec.fit(FACES)


@pytest.fixture(scope="module")
def tinted():
    tints = np.random.default_rng(0).uniform(0.5, 1, (80, 1, 1, 3))
    return ec.Faces.of((FACES.resized((56, 46)).images[::5, ..., None] * tints).astype(np.uint8))


def drag(page, name, at):
    hold(page, page.get_by_role("slider", name=name, exact=True), at)


def canvas(page, title):
    return drawn(page, f"canvas[aria-label='{title}']")


def save(page, name, kind):
    if not page.get_by_test_id("stPopoverBody").is_visible():
        page.get_by_role("button", name="Save", exact=True).click()
    row = page.get_by_test_id("stPopoverBody").get_by_test_id("stHorizontalBlock")
    with page.expect_download() as download:
        row.filter(has_text=name).get_by_role("button", name=kind).click()
    return download.value


@pytest.mark.parametrize("kind", ["shaped", "pixels"])
def test_the_sculpted_face_follows_the_drag(page, url, kind, request):
    model = request.getfixturevalue(kind)
    page.goto(f"{url}/face_lab?c1=-1&model={kind}")
    expect(page.get_by_role("slider")).to_have_count(20)
    drag(page, "Component 2", 0.99)
    expected = grey(model.combine(model.sigmas[:2] * [-1, 4]), FACES)
    assert_allclose(drawn(page, "canvas.image"), expected, atol=3)
    page.mouse.up()
    expect(page).to_have_url(re.compile("c2=4"))
    settle(page)
    assert_allclose(drawn(page, "canvas.image"), expected, atol=0.501)


def test_morph_and_caricature_follow_the_drag(page, url, shaped):
    page.goto(f"{url}/face_lab?lab=morph&face=9&to=200")
    drag(page, "Blend", 0.3)
    share = int(page.locator("output").inner_text().split("%")[0]) / 100
    morph = lab.morph(FACES.images[9], FACES.images[200], share, shaped)
    assert_allclose(canvas(page, "Morph"), grey(morph, FACES), atol=4)
    page.mouse.up()
    page.get_by_role("radio", name="Caricature").click()
    drag(page, "Strength", 0.999)
    caricature = lab.caricature(shaped, FACES.images[9], 2)
    assert lab.rmse(canvas(page, "Changed"), grey(caricature, FACES)) < 1.5


def test_colour_follows_the_drag_too(page, url, tinted, tmp_path):
    np.save(tmp_path / "tinted.npy", tinted.images)
    page.goto(f"{url}/data")
    upload(page, tmp_path / "tinted.npy")
    expect(page.get_by_text("pixels, in colour")).to_be_visible()
    expect(page).to_have_url(re.compile("data=(?!orl)"))  # the address changes after the text
    query = page.url.partition("?")[2]
    page.goto(f"{url}/compare?{query}")
    drag(page, "m", 0.3)
    rebuilt = ec.fit(tinted).reconstruct(tinted.images[0], named_m(page))
    assert_allclose(canvas(page, "Projection"), grey(rebuilt, tinted), atol=1.5)
    residual = canvas(page, "Residual in brightness")
    page.mouse.up()
    settle(page)
    assert_allclose(canvas(page, "Residual in brightness"), residual, atol=8)
    page.goto(f"{url}/face_lab?{query}")
    drag(page, "Component 1", 0.01)
    expected = lab.along(ec.fit_appearance(tinted), 0, [-4])[0]
    assert_allclose(drawn(page, "canvas.image"), grey(expected, tinted), atol=3)


def test_the_patch_goes_where_it_is_dragged_and_the_repair_follows_m(page, url, shaped):
    page.goto(f"{url}/face_lab?lab=repair&patch=10_30_20_60")
    page.get_by_role("button", name="Try a held-out face").click()
    expect(page).to_have_url(re.compile("face=7"))
    settle(page)
    frame = page.locator(".frame").bounding_box()
    page.locator(".patch").hover()
    page.mouse.down()
    page.mouse.move(frame["x"] + 0.5 * frame["width"], frame["y"] + 0.7 * frame["height"])
    page.mouse.up()
    expect(page).to_have_url(re.compile("patch=60_80_30_70"))
    settle(page)
    hidden = lab.region(FACES.shape, (0.6, 0.8), (0.3, 0.7))
    assert not canvas(page, "Damaged")[hidden].any()
    drag(page, "m", 0.4)
    repaired = lab.fill(shaped, FACES.images[7] * ~hidden, hidden, named_m(page))
    assert_allclose(canvas(page, "Repaired"), grey(repaired, FACES), atol=1.5)


def test_the_corner_resizes_the_patch_and_a_button_puts_it_back(page, url):
    page.goto(f"{url}/face_lab?lab=repair&model=pixels&patch=10_30_20_60")
    settle(page)
    frame, corner = (page.locator(part).bounding_box() for part in (".frame", ".patch span"))
    page.mouse.move(x := corner["x"] + 5, y := corner["y"] + 5)
    page.mouse.down()
    page.mouse.move(x + 0.2 * frame["width"], y + 0.1 * frame["height"], steps=2)
    page.mouse.up()
    expect(page).to_have_url(re.compile("patch=10_40_20_80"))
    settle(page)
    page.get_by_role("radio", name="Cover eyes").click()
    expect(page).not_to_have_url(re.compile("patch="))
    expect(page.get_by_role("radio", name="Cover eyes")).to_be_checked()


def test_home_writes_the_sum_with_the_newest_term_marked(page, url, pixels):
    page.goto(f"{url}/?face=9")
    weights = pixels.project(FACES.images[9])
    drag(page, "m", 0.1)
    for at in (0.1, 0.7):
        grab(page, page.get_by_role("slider"), at)
        m, newest = named_m(page), page.locator(".term.newest").inner_text()
        weight = re.sub("[… ,×]", "", newest.splitlines()[0]).replace("−", "-")
        assert newest.endswith(f"eigenface {m}")
        assert float(weight) == pytest.approx(weights[m - 1], rel=0.01)


def test_save_gives_named_pictures_charts_and_looping_animations(page, url):
    page.goto(f"{url}/compare?face=9&m=30")
    settle(page)
    picture = save(page, "Projection", "PNG")
    assert re.search(r"face-9-.*m-30-.*rmse-\d", picture.suggested_filename)
    assert Image.open(picture.path()).width > 1500
    animation = Image.open(save(page, "Projection", "GIF").path())
    assert animation.n_frames > 30 and animation.info["loop"] == 0
    assert Image.open(save(page, "As m grows", "PNG").path()).width > 1800
    chart = save(page, "Error against m", "SVG")
    assert "m-30" in chart.suggested_filename and "RMSE" in chart.path().read_text("utf-8")
    page.goto(f"{url}/eigenfaces?component=3")
    sweep = save(page, "The mean face, moved", "GIF")
    assert "eigenface-3" in sweep.suggested_filename and Image.open(sweep.path()).n_frames == 48


def test_the_lesson_works_from_disk_and_keeps_labels_as_text(page, tmp_path, pixels):
    label = '</script><img src=x onerror="alert(1)"> $script'
    faces = ec.Faces.of(FACES.images, [label] * 400, is_test=FACES.is_test)
    ec.explore(faces, pixels, face=9).save(tmp_path / "lesson.html")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((tmp_path / "lesson.html").as_uri())
    expect(page.locator("#faces")).to_have_text(f"Face 9 · {label} · held out")
    expect(page.locator("body")).to_contain_text("AT&T Laboratories Cambridge")
    page.get_by_role("spinbutton").fill("50")
    page.get_by_role("spinbutton").press("Enter")
    expect(page.locator("#kept")).to_contain_text("m = 50:")
    drag(page, "m", 0.6)
    page.mouse.up()
    m = int(page.get_by_role("spinbutton").input_value())
    expect(page.locator("#kept")).to_have_text(f"m = {m}: {pixels.variance_kept[m]:.1%}")
    page.locator("#faces input").last.click()
    expected = pixels.reconstruct(FACES.images[333], m)
    assert_allclose(canvas(page, "≈ Projection"), grey(expected, FACES), atol=2.5)
    page.get_by_role("slider", name="Component 1", exact=True).press("End")
    expected = lab.along(pixels, 0, [4])[0]
    assert_allclose(canvas(page, "From the mean face"), grey(expected, FACES), atol=2)
    assert len([url for url in asked if not url.startswith("data:")]) == 1


@pytest.mark.parametrize("shape", [(130, 200, 180, 3), (420, 56, 48, 3), (2, 3, 3)])
def test_the_lesson_stays_under_ten_megabytes_even_for_noise(shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    lesson = ec.explore(ec.Faces.of(noise))
    assert len(lesson.html.encode()) < 10_000_000 and "AT&amp;T" not in lesson.html


def test_the_letter_that_is_taken_moves_even_beside_the_other_pixel(page, url):
    page.goto(f"{url}/learn?step=points&pixel_b=34_46&pixel_a=34_50")
    settle(page)
    badge = page.locator(".pixel-B .badge").bounding_box()
    page.mouse.move(x := badge["x"] + badge["width"] / 2, y := badge["y"] + badge["height"] / 2)
    page.mouse.down()
    page.mouse.move(x, y + 90, steps=2)
    page.mouse.up()
    expect(page).not_to_have_url(re.compile("pixel_b=34_46"))
    expect(page).to_have_url(re.compile("pixel_a=34_50"))


def test_a_remote_turns_the_step_while_a_switch_has_the_focus(page, url):
    page.goto(f"{url}/learn?step=parts")
    settle(page)
    page.get_by_role("switch").press("PageUp")
    expect(page).to_have_url(re.compile("step=bases"))


def test_two_quick_saves_give_two_files(page, url):
    saved = []
    page.on("download", lambda download: saved.append(download.suggested_filename[-3:]))
    page.goto(url)
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Animated GIF").click()
    page.wait_for_timeout(150)
    page.get_by_role("button", name="PNG").click()
    while len(saved) < 2:
        page.wait_for_event("download")
    assert sorted(saved) == ["gif", "png"]


def test_a_drawing_saves_as_it_is_shown(page, url):
    page.goto(f"{url}/learn?step=points")
    settle(page)
    shown = Image.open(BytesIO(page.locator(".st-key-drawn-This-drawing").screenshot()))
    saved = Image.open(save(page, "This drawing", "PNG").path())
    assert saved.width == pytest.approx(2 * shown.width, abs=4)
    small = (np.asarray(each.convert("L").resize((100, 50))) for each in (shown, saved))
    assert lab.rmse(*small) < 8
