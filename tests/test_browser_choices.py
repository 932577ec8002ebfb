"""Choices hold, however quickly they are made and whichever way the visitor moves about."""

import re
from io import BytesIO
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal
from playwright.sync_api import expect

import eigencore as ec
from tests.browser import drawn, go_to, grey, named_m, settle, upload

ORIGINAL = "canvas[aria-label^=Original]"
# Streamlit loads each component's script from a Blob. These scripts wait for `held.resolve()`.
HOLD_COMPONENTS = """window.held = Promise.withResolvers();
window.Blob = class extends Blob {
  constructor(parts, options) {
    const isScript = options?.type === "text/javascript";
    super(isScript ? ["await held.promise;", ...parts] : parts, options);
  }
};"""
# The next two messages to the server each wait until they are called.
HOLD_REQUESTS = """() => {
  const send = WebSocket.prototype.send;
  window.requests = [];
  WebSocket.prototype.send = function (data) {
    if (requests.push(send.bind(this, data.slice())) === 2) WebSocket.prototype.send = send;
  };
}"""


def choices(page):
    settle(page)
    return dict(parse_qsl(urlsplit(page.url).query))


def sidebar_link(page, name):
    return page.get_by_test_id("stSidebar").get_by_role("link", name=name)


def test_links_keep_the_view_in_this_tab_and_in_a_new_one(page, url):
    page.goto(f"{url}/variance?face=9&rule=reach&reach=0.95")
    view = choices(page)
    assert view == {"data": "orl", "face": "9", "rule": "reach", "reach": "0.95"}
    go_to(page, "Variance")
    sidebar_link(page, "Compare").dblclick(delay=200)
    assert choices(page) == view and named_m(page) == 145
    with page.context.expect_page() as opened:
        sidebar_link(page, "Home").click(button="middle")
    assert choices(opened.value) == view
    expect(opened.value).to_have_title("Home · eigencore")


def test_a_link_that_is_one_move_behind_does_not_stay_in_the_address(page, url):
    page.goto(f"{url}/compare?m=3")
    settle(page)
    page.evaluate(HOLD_REQUESTS)
    page.get_by_role("slider").press("ArrowRight")
    page.wait_for_function("requests.length === 1")
    sidebar_link(page, "Variance").click()
    page.wait_for_function("requests.length === 2")
    page.evaluate("requests[0]()")
    expect(page).to_have_url(re.compile("compare.*m=4"))
    page.evaluate("requests[1]()")
    expect(page).to_have_title("Variance · eigencore")
    expect(page).to_have_url(re.compile("variance.*m=4"))


def test_a_link_clicked_at_once_after_a_move_keeps_the_move(page, url):
    page.goto(f"{url}/compare?m=3")
    settle(page)
    page.get_by_role("slider").press("ArrowRight")
    go_to(page, "Variance")
    assert choices(page)["m"] == "4" and named_m(page) == 4


def test_back_and_forward_retrace_choices_and_pages(page, url):
    page.goto(f"{url}/compare?m=3")
    settle(page)
    page.get_by_role("radio", name="Viridis").click()
    settle(page)
    go_to(page, "Variance")
    page.get_by_role("slider").press("ArrowRight")
    assert choices(page)["m"] == "4"
    page.evaluate("history.go(-3)")
    expect(page.get_by_role("radio", name="Grey")).to_be_checked()
    assert choices(page) == {"data": "orl", "m": "3"} and named_m(page) == 3
    for _ in range(3):
        page.go_forward()
    expect(page).to_have_title("Variance · eigencore")
    assert choices(page) == {"data": "orl", "m": "4", "colours": "viridis"}


def test_what_is_chosen_during_a_run_is_not_overwritten(page, url):
    page.goto(f"{url}/compare")
    settle(page)
    field = page.get_by_role("spinbutton", name="Face")
    page.get_by_role("button", name="Play", exact=True).click()
    field.fill("9")
    field.press("Enter")
    for pause, colours in ((0, "Viridis"), (100, "Grey"), (200, "Viridis"), (50, "Grey")):
        page.get_by_role("slider").press("ArrowRight")
        page.wait_for_timeout(pause)
        page.get_by_role("radio", name=colours).click()
        assert choices(page).items() >= {"face": "9", "colours": colours.lower()}.items()
        expect(page.get_by_role("radio", name=colours)).to_be_checked()
    expect(field).to_have_value("9")
    assert_allclose(drawn(page, ORIGINAL), grey(ec.sample().images[9], ec.sample()), atol=0.501)
    page.get_by_role("button", name="Face 24 ·").click()
    page.get_by_role("slider").press("ArrowRight")
    assert choices(page)["face"] == "24"
    expect(field).to_have_value("24")


def test_a_click_before_the_pictures_have_started_leaves_them_whole(page, url):
    page.add_init_script(HOLD_COMPONENTS)
    page.goto(f"{url}/compare")
    page.get_by_role("spinbutton", name="Face").press("ArrowUp")
    expect(page.get_by_role("heading", name="Face 1 ·")).to_be_visible()
    page.evaluate("held.resolve()")
    settle(page)
    page.get_by_role("radio", name="Viridis").click()
    settle(page)
    expect(page.get_by_role("slider")).to_have_count(1)
    page.get_by_role("figure", name="Weights").scroll_into_view_if_needed()
    settle(page)
    page.get_by_role("slider").evaluate("s => { s.value = 1; s.oninput() }")
    expect(page.get_by_role("figure", name="Weights")).to_contain_text("m = 279")


def test_a_download_counts_an_m_that_was_typed_without_enter(page, url):
    page.goto(f"{url}/compare")
    settle(page)
    field = page.get_by_role("spinbutton", name="m =")
    field.fill("7")
    with page.expect_download() as download:
        page.get_by_role("button", name="weights (CSV)").click()
    assert download.value.suggested_filename == "weights.csv"
    table = pd.read_csv(download.value.path())
    assert_allclose(table.iloc[:, -7:], ec.fit(ec.sample()).project(ec.sample(), 7))
    for typed, kept in (("9999", "279"), ("-3", "0"), ("", "0")):
        field.fill(typed)
        field.press("Enter")
        assert choices(page)["m"] == kept == field.input_value()


def test_dark_chosen_while_the_page_loads_holds_on_other_pages(page, url):
    page.add_init_script("""localStorage.setItem("stActiveTheme-/compare-v2", '"Dark"')""")
    for path in ("compare", "no_such_page", "variance"):
        page.goto(f"{url}/{path}")
        settle(page)
    expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(18, 21, 28)")


def test_dark_holds_on_a_link_to_another_page(page, url):
    page.goto(f"{url}/compare")
    page.get_by_test_id("stMainMenu").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    settle(page)
    page.goto(f"{url}/variance")
    expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(18, 21, 28)")


def test_back_from_the_cat_shows_the_example(page, url):
    page.goto(f"{url}/your_photo")
    photo = page.get_by_role("button", name="The photo and its frame").locator("img")
    example = photo.get_attribute("src")
    page.get_by_role("radio", name="Cat").click()
    expect(photo).not_to_have_attribute("src", example)
    expect(page).to_have_url(re.compile("photo=cat"))
    page.go_back()
    expect(photo).to_have_attribute("src", example)


def test_faces_left_out_stay_out_of_a_reload_and_an_export(page, url, class_file, small):
    page.goto(f"{url}/data")
    upload(page, class_file)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("60 faces")
    settle(page)
    for face in (3, 5, 8, 5):
        page.get_by_role("button", name=f"Face {face} ·").click()
    assert choices(page)["without"] == "3_8"
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="These faces").click()
    saved = ec.load(BytesIO(download.value.path().read_bytes()))
    assert_array_equal(saved.images, np.delete(small.images[:60], [3, 8], axis=0))


def test_the_credit_outlasts_a_page_change_and_reaches_the_lesson(page, url, class_file):
    page.goto(f"{url}/data")
    upload(page, class_file)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("60 faces")
    go_to(page, "Home")
    page.get_by_text("Take this lesson home").click()
    page.get_by_label("Credit for these faces").fill("Ann & <Bo>")
    for name in ("Compare", "Home"):
        go_to(page, name)
    page.get_by_text("Take this lesson home").click()
    # While the section slides open, the button can move away between press and release.
    page.wait_for_function("!document.querySelector('details').style.overflow")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save lesson.html").click()
    assert "Faces: Ann &amp; &lt;Bo&gt;." in download.value.path().read_text("utf-8")


# Notes, for each message that bursts.js hands over, whether it ends a run.
WATCH_BURSTS = """() => {
  window.bursts = [];
  WebSocket.prototype.dispatchEvent = function (event) {
    const ending = [...new Uint8Array(event.data).slice(-RUN_ENDS.length)];
    bursts.push(`${ending}` === `${RUN_ENDS}`);
    return EventTarget.prototype.dispatchEvent.call(this, event);
  };
}"""


def test_a_run_s_messages_are_held_and_its_end_is_recognised(page, url):
    page.goto(f"{url}/variance")
    settle(page)
    page.evaluate(WATCH_BURSTS)
    page.get_by_role("switch", name="Log scale").press("Space")
    assert choices(page)["log"] == "True"
    page.wait_for_function("bursts.at(-1)", timeout=30_000)
    assert page.evaluate("bursts.length") > 50
