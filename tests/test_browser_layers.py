"""The layers for a drag come after the page, and may be late, lost or out of date."""

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import eigencore as ec
from tests.browser import drawn, go_to, grab, grey, named_m, settle

LAYERS = "**/api/layers/*"


@pytest.fixture(scope="module")
def assert_shows():
    faces = ec.sample()
    model = ec.fit(faces)

    def check(page, face, m):
        expected = grey(model.reconstruct(faces.images[face], m), faces)
        assert_allclose(drawn(page), expected, atol=1.5)

    return check


def drag(page, to):
    """Leaves the thumb held."""
    grab(page, page.get_by_role("slider"), 0.5)
    page.mouse.down()
    grab(page, page.get_by_role("slider"), to)


def wait_until(page, condition):
    for _ in range(1200):
        if condition():
            return
        page.wait_for_timeout(50)
    pytest.fail("it never happened")


def test_a_page_is_whole_without_them_and_a_drag_catches_up(page, url, assert_shows):
    held = []
    page.route(LAYERS, lambda route: held.append(route))
    page.goto(f"{url}/?face=8&m=3")
    wait_until(page, lambda: held)
    expect(page.locator(".term")).to_have_count(8)
    assert_shows(page, 8, 3)

    drag(page, 0.8)
    expect(page.locator(".live")).to_have_attribute("aria-busy", "true")
    held[0].continue_()
    expect(page.locator(".live[aria-busy]")).to_have_count(0)
    assert_shows(page, 8, named_m(page))
    expect(page.locator(".term.newest")).to_contain_text(f"eigenface {named_m(page)}")


def test_quick_clicks_fetch_only_the_last_face_and_never_show_another(page, url, assert_shows):
    held = []
    page.goto(f"{url}/compare?face=8")
    settle(page)
    page.route(LAYERS, lambda route: held.append(route))
    for face in (9, 10, 11):
        page.evaluate("face => eigencore.choose({ face })", face)
        expect(page.get_by_role("heading", name=f"Face {face} ")).to_be_visible()
        wait_until(page, lambda: held)
    drag(page, 0.2)
    assert len(held) == 1

    held[0].continue_()
    wait_until(page, lambda: len(held) == 2)
    assert_shows(page, 11, 60)
    held[1].continue_()
    expect(page.locator(".live[aria-busy]")).to_have_count(0)
    assert_shows(page, 11, named_m(page))


@pytest.mark.parametrize("fail", [lambda r: r.abort(), lambda r: r.fulfill(status=404)])
def test_a_failed_request_is_made_again(page, url, assert_shows, fail):
    page.route(LAYERS, fail, times=1)
    page.goto(f"{url}/compare?face=8")
    wait_until(page, lambda: page.evaluate("globalThis.eigencoreLayers?.size"))
    settle(page)
    drag(page, 0.2)
    assert_shows(page, 8, named_m(page))


@pytest.mark.parametrize(("status", "requests"), [(404, 3), (500, 1)])
def test_a_lasting_refusal_ends_the_requests(page, url, assert_shows, status, requests):
    made = []
    page.route(LAYERS, lambda route: made.append(route.fulfill(status=status)))
    page.goto(f"{url}/compare?face=8")
    wait_until(page, lambda: len(made) >= requests)
    for _ in range(3):
        settle(page)
    assert len(made) == requests
    assert_shows(page, 8, 60)


def test_coming_back_to_a_page_fetches_nothing(page, url, assert_shows):
    page.goto(f"{url}/compare?face=8")
    settle(page)
    go_to(page, "Data")
    page.route(LAYERS, lambda route: pytest.fail("fetched again"))
    go_to(page, "Compare")
    drag(page, 0.2)
    assert_shows(page, 8, named_m(page))
