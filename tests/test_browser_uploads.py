"""Uploads arrive whole or not at all, and work outlasts a dropped connection."""

import os
import re
import sys
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import eigencore as ec
from pages.ui.state.answers import Answers
from pages.ui.state.datasets import Sent
from tests.browser import go_to, named_m, serve, settle, upload

# The app, with stores whose clock is the size of a file: each byte is a second.
HAND_CLOCK = """
import functools, os
from cachetools import TTLCache
now = lambda: os.path.getsize({clock!r})
TTLCache.__init__ = functools.partialmethod(TTLCache.__init__, timer=now)
from eigencore import cli
cli.main()
"""
# Waits for two more runs to end, since the first may have begun already.
TWO_RUNS = """new Promise((resolve) => {
  let ended = 0;
  WebSocket.prototype.dispatchEvent = function (event) {
    const ending = [...new Uint8Array(event.data).slice(-RUN_ENDS.length)];
    if (`${ending}` === `${RUN_ENDS}` && ++ended === 2) resolve();
    return EventTarget.prototype.dispatchEvent.call(this, event);
  };
  setTimeout(resolve, 60_000);
})"""


class Line:
    """The tab's connection to the app, which a test can cut."""

    def __init__(self, page):
        self.page, self.is_cut, self.sockets = page, False, []
        page.route("**/_stcore/*", lambda route: route.abort() if self.is_cut else route.fallback())
        page.route_web_socket("**/stream", self.connect)

    def connect(self, socket):
        self.sockets += [socket, socket.connect_to_server()]

    def cut(self):
        self.is_cut = True
        while self.sockets:
            self.sockets.pop().close()
        self.page.wait_for_selector("[data-test-connection-state=PINGING_SERVER]")

    def mend(self):
        self.is_cut = False
        self.page.wait_for_selector("[data-test-connection-state=CONNECTED]")
        settle(self.page)


@pytest.fixture
def folder(small, tmp_path):
    for face, (image, person) in enumerate(zip(small.images, small.labels, strict=True)):
        (path := tmp_path / "class" / f"s{person}" / f"{face}.png").parent.mkdir(0o700, True, True)
        Image.fromarray(image).save(path)
    return tmp_path / "class"


def send_answer(page, url, tmp_path):
    np.save(tmp_path / "my_values.npy", [3.0, 2.0])
    page.goto(f"{url}/check_my_work")
    upload(page, tmp_path / "my_values.npy")
    expect(page.get_by_text("my_values", exact=True)).to_be_visible()
    settle(page)


def test_a_folder_goes_in_one_request_which_fails_whole_and_can_be_retried(page, url, folder):
    requests = []
    page.on("request", lambda request: request.method == "PUT" and requests.append(request))
    page.route("**/api/upload/*", lambda route: route.abort(), times=1)
    page.goto(f"{url}/data")
    upload(page, folder)
    expect(page.get_by_text("did not arrive whole. Nothing was changed.")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Built-in")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text(re.compile(r"class\s*400 faces"))
    expect(page.get_by_text("40 people").last).to_be_visible()
    assert len(requests) == 2


def test_an_upload_outlasts_a_page_change(page, url, class_file):
    waiting = []
    page.route("**/api/upload/*", lambda route: waiting.append(route))
    page.goto(f"{url}/data")
    upload(page, class_file)
    go_to(page, "Variance")
    expect(page.get_by_text("Sending 1 file")).to_be_visible()
    waiting[0].continue_()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("60 faces")
    expect(page).to_have_title("Variance · eigencore")
    settle(page)
    page.go_back()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Built-in")


def test_two_tabs_opened_together_share_their_uploads(page, url, class_file):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(f"{url}/data", wait_until="commit")
    upload(page, class_file)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("60 faces")
    expect(page).to_have_url(re.compile("data=(?!orl)"))
    other.goto(page.url)
    page.reload()
    for tab in (page, other):
        expect(tab.get_by_test_id("stSidebar")).to_contain_text("60 faces")


def test_a_tab_never_reads_the_files_that_another_tab_was_refused(page, url, tmp_path):
    other = page.context.new_page()
    for tab, count in [(page, 30), (other, 50)]:
        np.save(tmp_path / "noise.npy", np.random.default_rng(0).random((count, 1024)))
        tab.goto(f"{url}/data")
        upload(tab, tmp_path / "noise.npy")
        expect(tab.get_by_role("alert")).to_contain_text("does not look like images")
    page.get_by_role("button", name="Read at this size").click()
    expect(page.get_by_role("alert")).to_contain_text("Upload them again")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    other.get_by_role("button", name="Read at this size").click()
    expect(other.get_by_test_id("stSidebar")).to_contain_text("50 faces")


def test_work_outlasts_a_dropped_connection_and_a_reload(page, url, tmp_path):
    line = Line(page)
    send_answer(page, url, tmp_path)
    line.cut()
    line.mend()
    go_to(page, "Variance")
    go_to(page, "Check my work")
    page.reload()
    expect(page.get_by_text("my_values", exact=True)).to_be_visible()


def test_an_expired_session_resumes_from_the_address_and_says_what_was_lost(page, tmp_path):
    line, clock = Line(page), tmp_path / "clock"
    clock.touch()
    command = [sys.executable, "-c", HAND_CLOCK.format(clock=str(clock))]
    with serve("--server.disconnectedSessionTTL=4", command=command) as server:
        send_answer(page, server.url, tmp_path)
        go_to(page, "Compare")
        for seconds in (3, 6):  # an open tab keeps its work for longer than four, with no click
            os.truncate(clock, seconds)
            page.evaluate(TWO_RUNS)
        go_to(page, "Check my work")
        expect(page.get_by_text("my_values", exact=True)).to_be_visible()
        go_to(page, "Compare")
        page.get_by_role("radio", name="Viridis").click()
        settle(page)
        line.cut()
        page.get_by_role("slider").press("ArrowRight")
        os.truncate(clock, 11)
        page.wait_for_timeout(6000)  # Streamlit ends the session by the real clock
        line.mend()
        expect(page).to_have_url(re.compile("m=61"))
        page.get_by_role("radio", name="Centred").click()
        expect(page).to_have_url(re.compile("colours=viridis.*centred=True"))
        assert named_m(page) == 61
        with page.expect_download():
            page.get_by_role("button", name="weights (CSV)").click()
        go_to(page, "Check my work")
        expect(page.get_by_text("no longer in the app's memory")).to_be_visible()


def test_the_webcam_takes_a_photo(page, url):
    page.goto(f"{url}/your_photo?photo=webcam")
    page.get_by_role("button", name="Take the photo").click()
    expect(page.get_by_role("button", name="The photo and its frame")).to_be_visible()
    page.get_by_role("button", name="Take another").click()
    expect(page.get_by_role("button", name="Take the photo")).to_be_enabled()


def test_the_webcam_goes_off_on_leaving_even_after_a_change_of_theme(page, url):
    page.goto(f"{url}/your_photo?photo=webcam")
    expect(page.get_by_role("button", name="Take the photo")).to_be_enabled()
    stream = page.locator("video").evaluate_handle("video => video.srcObject")
    page.emulate_media(color_scheme="dark")
    settle(page)
    assert page.locator("video").evaluate("video => video.srcObject.active")
    go_to(page, "Data")
    assert not stream.evaluate("stream => stream.active")


def test_a_failed_script_load_is_tried_again(page, url):
    page.route("**/plotly.js", lambda route: route.abort(), times=1)
    page.goto(f"{url}/variance")
    expect(page.locator(".scatterlayer")).to_have_count(2)


def test_a_zip_of_a_class_gives_the_table_first_and_a_student_on_a_click(page, url, tmp_path):
    right = ec.fit(ec.sample()).eigenvalues[:3]
    work = {"ada": right, "<b>bo*": right[::-1], "cy": right[::-1], "di": right * 279 / 280}
    with ZipFile(tmp_path / "class.zip", "w") as archive:
        for student, values in work.items():
            archive.writestr(f"{student}/eigenvalues.txt", " ".join(map(str, values)))
    page.goto(f"{url}/check_my_work")
    upload(page, tmp_path / "class.zip")
    expect(page.get_by_role("row", name="Ascending order slip 2")).to_be_visible()
    expect(page.get_by_role("row", name="ada correct")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_role("button", name="<b>bo*").click()
    expect(page.get_by_role("heading", name="<b>bo*")).to_be_visible()
    expect(page.get_by_text("The largest should come first")).to_be_visible()
    page.get_by_text("Strict").click()
    expect(page.get_by_role("row", name="di slip: Divided by n")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="everyone's feedback").click()
    assert len(ZipFile(download.value.path()).namelist()) == 6


def test_answers_are_read_once_however_often_they_are_checked(small, monkeypatch):
    np.save(file := BytesIO(), ec.fit(small).eigenvalues[:4] * 279 / 280)
    answers = Answers.of([Sent("values.npy", file.getvalue())])
    monkeypatch.delattr("eigencore.checking.reading.read_files")
    for strict, status in [(False, "convention"), (True, "slip")]:
        (verdict,), _ = answers.checking(small, small, strict=strict).outcome.result()
        assert verdict.status == status


def test_a_dropped_folder_keeps_its_people(page, url, folder):
    page.goto(f"{url}/data")
    box = page.get_by_text("Drop all the files").bounding_box()
    drag = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    browser = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        place = {"x": box["x"] + 20, "y": box["y"] + 5}
        browser.send("Input.dispatchDragEvent", {"type": step, "data": drag, **place})
    expect(page.get_by_test_id("stSidebar")).to_contain_text(re.compile(r"class\s*400 faces"))
    expect(page.get_by_text("40 people").last).to_be_visible()
