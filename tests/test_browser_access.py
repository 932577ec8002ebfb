"""The app on a phone, on a large projector, and by keyboard alone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import settle

# Each view with a slider, and the picture that the slider moves.
MOVED = {
    "": "canvas[aria-label$=Projection]",
    "compare": "canvas[aria-label=Residual]",
    "variance": ".chart >> nth=0",
    "recognition": ".chart >> nth=0",
    "your_photo": "canvas[aria-label=Pixels]",
    "under_the_hood?topic=formulas": "canvas[aria-label='By the SVD']",
    "face_lab?lab=sculpt": "canvas",
    "face_lab?lab=morph": "canvas[aria-label=Morph]",
    "face_lab?lab=caricature": "canvas[aria-label=Changed]",
    "face_lab?lab=repair&damage=noise": "canvas[aria-label=Repaired]",
    "learn?step=line": "figure svg",
    "learn?step=eigenvector": "figure svg",
    "learn?step=eigenface": "canvas >> nth=0",
    "learn?step=weight": "figure svg >> nth=2",
    "learn?step=sum": "canvas >> nth=2",
    "learn?step=bases": "canvas[aria-label=Eigenfaces]",
    "learn?step=parts": "canvas[aria-label=Eigenfaces]",
    "learn?step=shift": "canvas >> nth=1",
}
SHOWN = "picture => picture.toDataURL?.() ?? picture.textContent + picture.innerHTML"


def open_view(page, url, view):
    """The view's first slider and its picture, once both are drawn."""
    page.goto(f"{url}/{view}")
    slider, picture = page.locator(":is(.track, .control) [type=range]").first, MOVED[view]
    slider.wait_for()
    page.locator(picture).wait_for()
    settle(page)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")  # draws the charts out of view too
    expect(page.locator(".chart:not(:has(.main-svg))")).to_have_count(0)
    return slider, page.locator(picture)


def tab_to(page, control):
    for _ in range(80):
        page.keyboard.press("Tab")
        if control.evaluate("control => control.matches(':focus')"):
            return
    pytest.fail("Tab does not reach it")


@pytest.mark.parametrize("view", MOVED)
def test_a_phone_s_first_screen_has_the_slider_and_its_picture_and_keys_move_both(page, url, view):
    page.set_viewport_size({"width": 390, "height": 844})
    slider, picture = open_view(page, url, view)
    for part in (slider, picture):
        expect(part).to_be_in_viewport(ratio=0.99)
    box, readout = picture.bounding_box(), page.locator("output").first.bounding_box()
    assert box["y"] + box["height"] <= readout["y"]  # so the control covers none of it

    tab_to(page, slider)
    before, address = picture.evaluate(SHOWN), page.url
    page.keyboard.press("ArrowLeft" if "parts" in view else "ArrowRight")  # that one starts full
    expect(page).not_to_have_url(address)
    settle(page)
    assert picture.evaluate(SHOWN) != before
    expect(slider).to_be_focused()


def test_a_finger_scrolls_past_a_chart(browser, url):
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True) as phone:
        _, chart = open_view(page := phone.new_page(), url, "variance")
        touch, top = phone.new_cdp_session(page), chart.bounding_box()["y"]
        for kind, down in [("touchStart", 250), ("touchMove", 200), ("touchMove", 100)]:
            points = [{"x": 200, "y": top + down}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.wait_for_function("document.querySelector('.stMain').scrollTop > 50")


def test_links_switches_and_thumbnails_show_the_focus(page, url):
    page.goto(f"{url}/face_space")
    settle(page)
    link, tile = page.get_by_role("link", name="Learn"), page.locator(".gallery :enabled").first
    switch = page.get_by_role("switch")
    ringed = page.locator("label", has=switch)
    for control, ring in [(link, link), (switch, ringed), (tile, tile)]:
        expect(ring).to_have_css("outline-style", "none")
        tab_to(page, control)
        expect(ring).to_have_css("outline-style", "solid")


def test_keys_go_into_a_menu_and_back_out(page, url):
    open_view(page, url, "variance")
    save = page.get_by_test_id("stPopoverButton").filter(has_text="Save")
    save.press("Enter")
    first = page.get_by_role("button", name="PNG", exact=True).first
    expect(first).to_be_visible()
    page.keyboard.press("Tab")
    expect(first).to_be_focused()
    with page.expect_download():
        page.keyboard.press("Enter")
    expect(first).to_be_focused()
    page.keyboard.press("Escape")
    expect(save).to_be_focused()


def test_save_moves_into_the_margin_once_the_page_scrolls(page, url):
    open_view(page, url, "compare")
    save = page.get_by_role("button", name="Save", exact=True)
    at_the_top, words = save.bounding_box(), page.locator("h1").bounding_box()
    page.locator(".stMain").evaluate("main => main.scrollTop = 300")
    expect(page.locator("[data-scrolled]")).to_have_count(1)
    assert at_the_top["x"] < words["x"] + words["width"] <= save.bounding_box()["x"]
    save.click()
    expect(page.get_by_role("button", name="PNG", exact=True).first).to_be_in_viewport()
    page.locator(".stMain").evaluate("main => main.scrollTop = 0")
    expect(page.locator("[data-scrolled]")).to_have_count(0)
    assert save.bounding_box() == at_the_top


def test_a_chart_that_is_wider_than_a_phone_says_so(page, url):
    page.goto(f"{url}/recognition?look=confusion")
    frame = page.get_by_role("figure", name="Confusion matrix").locator("..")
    for width, hints in [(390, 1), (1366, 0)]:
        page.set_viewport_size({"width": width, "height": 844})
        expect(frame.locator(".too-wide")).to_have_count(hints)
        hint = frame.evaluate("frame => getComputedStyle(frame, '::before').content")
        assert hint.count("Scroll sideways") == hints


def test_another_face_keeps_the_focus(page, url):
    page.goto(f"{url}/learn")
    page.get_by_role("button", name="Another face").focus()
    for face in (153, 306):
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile(f"face={face}"))
        settle(page)


def test_text_and_charts_grow_on_a_large_projector(page, url):
    _, chart = open_view(page, url, "variance")
    for width, height, scale in [(1920, 1080, 1.25), (1280, 720, 1)]:
        page.set_viewport_size({"width": width, "height": height})
        expect(chart.locator(".main-svg").first).to_have_attribute("height", f"{360 * scale:g}")
        expect(chart.locator(".xtick text").first).to_have_css("font-size", f"{14 * scale:g}px")


def test_a_number_field_keeps_its_buttons_on_a_large_projector(page, url):
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.goto(url)
    settle(page)
    page.get_by_role("button", name="Increment").click()
    expect(page).to_have_url(re.compile("face=1"))
