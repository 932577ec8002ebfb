"""The app as visitors meet it: uploads, drags, reloads and links, in a real browser."""

import re
import subprocess
import sys
from io import BytesIO
from urllib.parse import urlsplit

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

import eigencore as ec
from pages.ui.frame import PAGES
from tests.browser import (
    PROJECTION,
    ROOT,
    dots,
    drawn,
    go_to,
    grab,
    grey,
    hold,
    named_m,
    new_visitor,
    serve,
    settle,
    upload,
)


def test_the_projection_follows_the_drag_and_release_reaches_every_page(page, url):
    faces = ec.sample()
    model = ec.fit(faces)
    page.goto(f"{url}/compare?face=8")
    slider = page.get_by_role("slider")
    expect(slider).to_have_count(1)
    hold(page, slider, 0.4)
    seen = []
    for at in (0.1, 0.8):
        grab(page, slider, at)
        seen.append(m := named_m(page))
        assert_allclose(drawn(page), grey(model.reconstruct(faces.images[8], m), faces), atol=1.5)
    assert seen[0] < 60 < seen[1] and "m=" not in page.url
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"m={m}"))
    settle(page)
    exact = model.reconstruct(faces.images[8], m)
    assert_allclose(drawn(page), grey(exact, faces), atol=0.501)

    page.locator(PROJECTION).hover()
    row, column, value = re.findall(r"[\d.]+", page.locator(".hover").nth(1).inner_text())
    assert float(value) == pytest.approx(exact[int(row), int(column)], rel=1e-6)
    for name in ("Variance", "Home"):
        go_to(page, name)
        expect(page.locator("output")).to_contain_text(f"m = {m} ")
    assert_allclose(drawn(page), grey(exact, faces), atol=0.501)


def test_keyboard_play_and_thumbnails(page, url):
    page.goto(f"{url}/compare?m=3")
    page.get_by_role("slider").focus()
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("m=7"))
    page.keyboard.press("Home")
    expect(page.locator("output")).to_contain_text("the mean face")
    page.get_by_role("button", name="Face 24 ·").click()
    expect(page).to_have_url(re.compile("face=24"))
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page).to_have_url(re.compile("m=279"))


def test_yale_upload_gives_the_published_values(page, url, reference):
    path = reference / "course/YaleB_32x32.npy"
    page.goto(f"{url}/data")
    upload(page, path)
    expect(page.get_by_text("2,414 faces of 32×32 from")).to_be_visible()
    go_to(page, "Compare")
    upright = np.load(path)[0].reshape(32, 32).T
    assert_allclose(drawn(page, "canvas[aria-label=Original]"), upright)
    page.get_by_role("radio", name="By each one's share").click()
    for p, m in (("0.001", 46), ("7", 2), ("0.001", 46), ("0.07", 2)):
        page.get_by_role("spinbutton", name="p =").fill(p)
        page.keyboard.press("Enter")
        expect(page.locator("output")).to_contain_text(f"m = {m} ")
    go_to(page, "Under the hood")
    page.get_by_role("radio", name="The six functions").click()
    for published in ("1369142.416124", "-0.01304065", "6.8412222"):
        expect(page.get_by_test_id("stMain")).to_contain_text(published)


def test_orl_upload_gives_the_published_values(page, url, reference):
    page.goto(f"{url}/data?m=20")
    upload(page, *(reference / "course").glob("faces_*.txt"))
    expect(page.get_by_text("400 faces of 32×32 from")).to_be_visible()
    go_to(page, "Under the hood")
    expect(page.get_by_test_id("stMain")).to_contain_text("75910021.54729")
    go_to(page, "Recognition")
    expect(page.locator("output")).to_contain_text("77.3% of the variance")
    expect(page.get_by_text("107 of 120")).to_be_visible()


def test_an_upload_survives_a_reload_and_a_bad_file_but_is_nobody_else_s(
    page, url, class_file, browser
):
    page.goto(f"{url}/data?face=399&m=200")
    upload(page, class_file)
    mine = page.get_by_test_id("stSidebar").get_by_text("60 faces of 28×23")
    expect(mine).to_be_visible()
    bad = class_file.with_name("*bad* :red[x].npy")
    np.save(bad, np.array([{}, {}]), allow_pickle=True)
    upload(page, bad)
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"\*bad\* :\W?red\[x\].*pickle"))
    go_to(page, "Compare")
    page.reload()
    expect(page.locator("output")).to_contain_text("m = 59 ")
    expect(mine).to_be_visible()
    (key,) = (c["value"] for c in page.context.cookies() if c["name"] == "eigencore_visitor")
    assert key not in page.url

    stranger = new_visitor(browser)
    stranger.goto(page.url)
    expect(stranger.get_by_text("this browser does not have")).to_be_visible()
    assert not stranger.locator("canvas").count()
    stranger.context.close()


def test_downloads(page, url):
    page.goto(f"{url}/eigenfaces")
    saved = {}
    for label in ("The model", "eigenfaces (PNG)"):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        saved[label] = BytesIO(download.value.path().read_bytes())
    assert_allclose(np.load(saved["The model"])["eigenvalues"], ec.fit(ec.sample()).eigenvalues)
    assert Image.open(saved["eigenfaces (PNG)"]).size == (960, 1160)


def test_a_point_in_face_space_chooses_its_face(page, url):
    page.goto(f"{url}/face_space")
    page.locator(".dots").first.wait_for()
    settle(page)
    page.mouse.click(*dots(page, 2)[0])
    expect(page).to_have_url(re.compile(r"face=1\d(&|$)"))


def test_every_page_is_a_deep_link_that_fits_a_phone_and_asks_no_other_host(browser):
    page, hosts = new_visitor(browser, 390, 844), set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    with serve() as server:
        for name, entry in reversed(PAGES.items()):
            page.goto(f"{server.url}/{entry.path}")
            settle(page)
            expect(page).to_have_title(f"{name} · eigencore")
            assert not page.get_by_test_id("stException").count()
            assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")
        page.get_by_test_id("stExpandSidebarButton").click()
        go_to(page, "Compare")
        expect(
            page.get_by_test_id("stSidebar").get_by_role("link", name="Variance")
        ).not_to_be_in_viewport()
    assert hosts - {None} == {"localhost"}
    page.context.close()


def test_the_installed_command_opens_files_from_any_folder(page, class_file, tmp_path, monkeypatch):
    site = tmp_path / "site"
    install = ["-m", "pip", "install", "--quiet", "--no-deps", "--target", site, ROOT]
    subprocess.run([sys.executable, *install], check=True)
    monkeypatch.setenv("PYTHONPATH", str(site))
    with serve(class_file.name, command=[site / "bin/eigencore"], cwd=tmp_path) as server:
        page.goto(f"{server.url}/compare")
        expect(page.get_by_text("60 faces of 28×23")).to_be_visible()
        assert drawn(page).shape == (28, 23)
        assert not page.get_by_role("button", name="Deploy").count()


def test_changing_the_rule_during_play_stops_it(page, url):
    page.goto(url)
    page.get_by_role("button", name="Play", exact=True).click()
    page.get_by_role("radio", name="By total share").click()
    expect(page.get_by_role("spinbutton", name="p =")).to_have_value("0.9")
    assert named_m(page) == ec.fit(ec.sample()).count_to_reach(0.9) and drawn(page).any()
