"""Charts that follow the drag, and the pointer on Face space, in a real browser."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import eigencore as ec
from pages.ui.widgets.gallery import face_thumbnail
from tests.browser import dots, drawn, go_to, grab, grey, hold, named_m, settle

AT_POINT = "canvas[aria-label='The face at this point']"
# What is on screen, in the units of the x axis, which is read off its tick labels.
ON_SCREEN = """chart => {
  const middle = (e) => e.getBoundingClientRect().x + e.getBoundingClientRect().width / 2;
  const scale = chart.layout.xaxis.type === "log" ? [Math.log, Math.exp] : [Number, Number];
  const ticks = [...chart.querySelectorAll(".xtick text")];
  const read = (tick) => [middle(tick), scale[0](tick.textContent)];
  const [[a, u], [b, v]] = [read(ticks[0]), read(ticks.at(-1))];
  const value = (x) => scale[1](u + ((x - a) * (v - u)) / (b - a));
  const mark = chart.querySelector(".mark") ?? chart.querySelector(".shapelayer .shape-group");
  const kept = chart.querySelector(".scatterlayer .tracekept");
  const cut = kept?.style.clipPath.match(/, ([\\d.]+)px/);
  return {
    label: mark.textContent,
    mark: value(middle(mark.querySelector("path") ?? mark)),
    kept: kept && value(cut ? kept.getScreenCTM().e + +cut[1] : kept.getBoundingClientRect().right),
  };
}"""
WEIGHTS = "chart => [...chart._fullData[0].customdata].filter((_, i) => i % 2 === 0)"
# The value of each tick on one axis, and where the middle of its label is on the screen.
TICKS = """(labels, axis) => labels.map((label) => {
  const { x, y, width, height } = label.getBoundingClientRect();
  return [+label.textContent.replace("−", "-"), axis === "x" ? x + width / 2 : y + height / 2];
})"""
HOVERED = """[...document.querySelectorAll(".hovertext")].map((label) => {
  const { e, f } = label.getScreenCTM();
  return [+label.textContent.match(/face (\\d+)/)[1], [e, f]];
})"""


@pytest.fixture(scope="module")
def model():
    return ec.fit(ec.sample())


def open_charts(page, address, count):
    page.set_viewport_size({"width": 1366, "height": 1200})  # so that every chart is in view
    page.goto(address)
    expect(page.locator(".chart:has(.mark)")).to_have_count(count)
    settle(page)
    return page.locator(".chart:has(.main-svg)").all()[:count]


def assert_marks(page, charts, m):
    for chart in charts:
        expect(chart).to_contain_text(re.compile(f"m = {m}(?!\\d)"))
        seen = chart.evaluate(ON_SCREEN)
        assert seen["label"].split(":")[0] == f"m = {m}"
        assert seen["mark"] == pytest.approx(m, abs=0.6, rel=0.01)
        assert seen["kept"] is None or seen["kept"] == pytest.approx(m, abs=1.2, rel=0.01)


@pytest.mark.parametrize(("path", "count"), [("variance", 2), ("compare", 2), ("recognition", 2)])
def test_charts_follow_the_drag_past_the_end_of_their_axes(page, url, path, count):
    charts = open_charts(page, f"{url}/{path}?m=10", count)
    slider = page.get_by_role("slider").first
    slider.scroll_into_view_if_needed()
    grab(page, slider, 0.3)
    page.mouse.down()
    for at in (0.1, 0.96, 0.6):
        grab(page, slider, at)
        assert_marks(page, charts, m := named_m(page))
    assert m > 50 and "m=10" in page.url
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"m={m}"))
    settle(page)
    assert_marks(page, charts, m)
    for chart in charts:
        chart.hover()
    expect(page.locator(".chart .mark")).to_have_count(0)
    assert_marks(page, charts, m)


def test_a_step_back_in_m_shortens_the_axis_and_a_new_face_redraws(page, url, model):
    charts = open_charts(page, f"{url}/compare?m=16", 2)
    page.get_by_role("slider").press("ArrowUp")
    expect(page).to_have_url(re.compile("m=17"))
    expect(charts[1]).to_contain_text("first 50 of")
    page.get_by_role("slider").press("PageDown")
    expect(charts[1]).to_contain_text("first 20 of")
    assert_marks(page, charts, 7)
    page.get_by_role("spinbutton", name="Face").press("ArrowUp")
    expect(page).to_have_url(re.compile("face=1"))
    settle(page)
    assert_marks(page, charts, 7)
    assert_allclose(charts[1].evaluate(WEIGHTS), model.project(ec.sample().images[1]), atol=1e-9)


@pytest.mark.parametrize("cue", ["scroll", "print", "save"])
def test_a_chart_out_of_view_is_drawn_only_when_it_is_needed(page, url, model, cue):
    _, chart = open_charts(page, f"{url}/compare", 2)
    page.set_viewport_size({"width": 1366, "height": 700})
    before = chart.evaluate(WEIGHTS)
    settle(page)
    page.get_by_role("spinbutton", name="Face").press("ArrowUp")
    expect(page).to_have_url(re.compile("face=1"))
    settle(page)
    assert chart.evaluate(WEIGHTS) == before
    if cue == "scroll":
        chart.scroll_into_view_if_needed()
    elif cue == "print":
        page.pdf()
    else:
        page.get_by_role("button", name="Save", exact=True).press("Enter")
        with page.expect_download():
            page.get_by_role("button", name="SVG").last.press("Enter")
    changed = f"([chart, first]) => ({WEIGHTS})(chart)[0] !== first"
    page.wait_for_function(changed, arg=[chart.element_handle(), before[0]])
    assert_allclose(chart.evaluate(WEIGHTS)[:60], model.project(ec.sample().images[1], 60))


def test_streamlit_s_large_scripts_are_loaded_in_a_pause_and_then_used(page, url):
    with page.expect_response(re.compile("SyntaxHighlighter")):
        page.goto(url)
    settle(page)
    expect(page.get_by_text("Hidden").first).to_be_hidden()
    large = """performance.getEntriesByType("resource")
      .filter((file) => file.name.endsWith(".js") && file.decodedBodySize > 5000)
      .map((file) => file.name)"""
    page.wait_for_load_state("networkidle")
    page.evaluate("performance.clearResourceTimings()")
    for name in ("Data", "Variance", "Face space", "Under the hood"):
        go_to(page, name)
    page.get_by_role("radio", name="In Python").click()
    expect(page.locator("code .token").first).to_be_visible()
    assert page.evaluate(large) == []


def test_a_chart_saved_after_a_step_has_its_mark_and_only_the_kept_part(page, url):
    open_charts(page, f"{url}/variance?m=10", 2)
    page.get_by_role("slider").press("ArrowUp")
    expect(page).to_have_url(re.compile("m=11"))
    page.get_by_role("button", name="Save", exact=True).press("Enter")
    with page.expect_download() as saved:
        page.get_by_role("button", name="SVG").first.press("Enter")
    assert "m = 11" in saved.value.path().read_text()
    assert page.locator(".chart").first.evaluate("chart => chart._fullData[0].x.length") == 11


def test_a_chart_under_the_pointer_is_drawn_again_after_a_step(page, url):
    chart, _ = open_charts(page, f"{url}/variance?m=10", 2)
    chart.hover()
    page.get_by_role("slider").press("ArrowUp")
    expect(chart.locator(".shape-group")).to_have_text("m = 11")
    expect(chart.locator(".mark")).to_have_count(0)


def test_charts_stay_in_place_when_a_note_appears_above_them(page, url):
    chart, _ = open_charts(page, f"{url}/compare", 2)
    element = chart.element_handle()
    page.get_by_role("radio", name="Centred").click()
    expect(page.get_by_text("the mean face is subtracted from both pictures")).to_be_visible()
    settle(page)
    assert element.evaluate("chart => chart.isConnected")


def test_charts_fit_their_margins_so_plotly_lays_them_out_only_once(page, url):
    page.set_viewport_size({"width": 1366, "height": 3000})
    page.goto(f"{url}/recognition?look=confusion")
    expect(page.locator(".chart:has(.main-svg)")).to_have_count(3)
    settle(page)
    margins = "c => [c.layout.margin, c._fullLayout._size].map(({ l, r, t, b }) => [l, r, t, b])"
    for chart in page.locator(".chart").all():
        assert_allclose(*chart.evaluate(margins), atol=0.5)


def test_zoom_shows_the_face_chosen_last_each_time_it_opens(page, url, model):
    page.goto(f"{url}/compare?m=20")
    for face in (1, 2):
        page.get_by_role("spinbutton", name="Face").press("ArrowUp")
        expect(page.get_by_role("heading", name=f"Face {face} ·")).to_be_visible()
        settle(page)
        page.get_by_role("button", name="Zoom").click()
        chart = page.get_by_role("dialog").locator(".chart:has(.main-svg)")
        shown = chart.evaluate("c => c._fullData[1].z.map((row) => [...row])")
        assert_allclose(shown, model.reconstruct(ec.sample().images[face], 20))
        page.keyboard.press("Escape")
        expect(chart).to_have_count(0)


def test_a_zoom_stays_within_the_picture(page, url):
    page.goto(f"{url}/compare")
    page.get_by_role("button", name="Zoom").click()
    settle(page)
    chart = page.get_by_role("figure", name="Zoomed in")
    box = chart.locator(".nsewdrag").first.bounding_box()
    page.mouse.move(box["x"] + 0.25 * box["width"], box["y"] + 0.75 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 0.85 * box["height"], steps=4)
    page.mouse.up()
    rows = "chart => chart._fullLayout.yaxis.range"
    page.wait_for_function(f"chart => ({rows})(chart)[1] > 50", arg=chart.element_handle())
    assert chart.evaluate(rows)[0] == 111.5


def test_the_formula_is_not_built_again_when_the_section_above_it_changes(page, url):
    page.goto(f"{url}/recognition")
    settle(page)
    formula = page.locator(".katex").first.element_handle()
    page.get_by_role("radio", name="Unknown people").click()
    expect(page.get_by_text("A stranger also has a nearest face")).to_be_visible()
    settle(page)
    assert formula.evaluate("formula => formula.isConnected")


def test_a_late_answer_does_not_pull_the_charts_back(page, url, model):
    charts = open_charts(page, f"{url}/variance?rule=reach", 2)
    slider = page.get_by_role("slider")
    # One drag is released, and the next begins before Python can have answered.
    slider.evaluate("s => { s.value = 0.5; s.oninput(); s.onchange(); s.value = 0.8; s.oninput() }")
    expect(page).to_have_url(re.compile("reach=0.5"))
    settle(page)
    assert_marks(page, charts, m := named_m(page))
    assert m > 30
    expect(charts[1]).to_contain_text(f"m = {m}: {model.variance_kept[m]:.1%}")
    slider.evaluate("s => { s.value = 0.5; s.oninput(); s.onchange() }")  # back where it was
    expect(charts[1]).to_contain_text("p = 0.5")


@pytest.mark.parametrize(("rule", "place"), [("above", 0), ("reach", 1)])
def test_the_line_at_p_follows_the_drag_to_where_python_then_draws_it(page, url, rule, place):
    chart = open_charts(page, f"{url}/variance?rule={rule}", 2)[place]
    slider = page.get_by_role("slider")
    grab(page, slider, 0.5)
    page.mouse.down()
    grab(page, slider, 0.3)
    label = f"p = {page.get_by_role('spinbutton').input_value()}"
    expect(chart.locator(".level")).to_have_text(label)
    box = chart.locator(".level").bounding_box()
    page.mouse.up()
    settle(page)
    assert chart.locator(".level").bounding_box() == box
    chart.hover()
    at_rest = chart.locator(".shape-group", has_text=label).locator("path").bounding_box()
    edge = box["y"] + (box["height"] if rule == "above" else 0)
    assert edge == pytest.approx(middle(at_rest)[1], abs=1.5)
    expect(page.locator(".level")).to_have_count(0)


def test_the_steps_and_the_scores_of_recognition_follow_the_drag(page, url):
    faces = ec.sample()
    open_charts(page, f"{url}/recognition?face=8", 2)
    slider = page.get_by_role("slider")
    grab(page, slider, 0.5)
    page.mouse.down()
    for at in (0.07, 0.8):
        grab(page, slider, at)
        result = ec.recognize(faces, m=named_m(page))
        expect(page.locator(".scores .meter").first).to_contain_text(f"{result.correct} of 120")
        expect(page.locator(".rows b").first).to_have_text(f"{result.distances[1]:,.0f}")
        verdict = "right" if result.predicted[1] == result.truth[1] else "wrong"
        expect(page.locator(".portrait").last).to_contain_text(
            f"person {result.predicted[1]}That is {verdict}"
        )
    assert "m=" not in page.url


def test_storage_follows_the_drag(page, url):
    open_charts(page, f"{url}/variance", 2)
    grab(page, page.get_by_role("slider"), 0.9)
    page.mouse.down()
    m = named_m(page)
    expect(page.locator(".wide")).to_contain_text(f"{10304 + m * (10304 + 280):,} numbers")


def test_two_formulas_follow_the_drag(page, url):
    faces = ec.sample().resized((35, 29))
    page.goto(f"{url}/under_the_hood?topic=formulas&face=13")
    hold(page, page.get_by_role("slider"), 0.15)
    expected = grey(ec.fit(faces).reconstruct(faces.images[13], named_m(page)), ec.sample())
    for title in ("By projection", "By the SVD"):
        assert_allclose(drawn(page, f"canvas[aria-label='{title}']"), expected, atol=1.5)


def open_face_space(page, address):
    page.goto(address)
    page.locator(".dots").first.wait_for()
    settle(page)
    page.locator(".chart").scroll_into_view_if_needed()


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def assert_chosen(page, face):
    expect(page).to_have_url(re.compile(f"face={face}(&|$)"))
    settle(page)


@pytest.fixture
def phone(browser):
    context = browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True)
    context.set_default_timeout(120_000)
    yield context.new_page()
    context.close()


def assert_dots_at(page, trace, weights):
    """Each of these points that is within the axes has a dot, by the ticks' own labels."""
    expected = []
    for axis, values in zip("xy", weights.T, strict=True):
        ticks = page.locator(f".{axis}tick text").evaluate_all(TICKS, axis)
        expected.append(np.polyval(np.polyfit(*np.transpose(ticks), 1), values))
    expected, box = np.transpose(expected), page.locator(".nsewdrag").bounding_box()
    offsets = np.abs(expected - middle(box))
    within = (offsets < [box["width"] / 2, box["height"] / 2]).all(axis=1)
    gaps = np.linalg.norm(expected[:, None] - dots(page, trace), axis=2)
    assert within.any() and gaps[within].min(axis=1).max() < 2 and gaps.min(axis=0).max() < 2


def test_every_face_has_its_dot_after_a_step_a_resize_and_a_zoom(page, url, model):
    weights = model.project(ec.sample(), 3)
    open_face_space(page, f"{url}/face_space?people=0")
    assert_dots_at(page, 0, weights[10:, :2])
    assert_dots_at(page, 1, weights[:10, :2])
    page.get_by_role("spinbutton", name="Component on y").press("ArrowUp")
    expect(page.locator(".ytitle")).to_contain_text("Eigenface 3")
    page.set_viewport_size({"width": 1100, "height": 900})
    settle(page)
    assert_dots_at(page, 0, weights[10:, ::2])
    page.locator(".chart").evaluate("c => Plotly.relayout(c, { 'xaxis.range': [-900, 600] })")
    assert_dots_at(page, 0, weights[10:, ::2])
    assert len(dots(page, 0)) < 300


def test_dots_name_their_faces_and_obey_the_legend(page, url):
    open_face_space(page, f"{url}/face_space?people=1")
    page.mouse.move(*dots(page, 1)[6])
    expect(page.locator(".hovertext")).to_contain_text("face 16")
    for count in (1, 9):
        page.locator(".legendtoggle").first.click()
        expect(page.locator(".dots")).to_have_count(count)
    assert len(dots(page, 0)) == 390


def test_a_saved_face_space_has_every_dot(page, url):
    open_face_space(page, f"{url}/face_space")
    page.locator(".nsewdrag").hover()
    with page.expect_download() as from_chart:
        page.get_by_label("Save as a PNG").click()
    page.get_by_role("button", name="Save", exact=True).click()
    saved = {}
    for kind in ("SVG", "PNG"):
        with page.expect_download() as from_menu:
            page.get_by_role("button", name=kind, exact=True).first.click()
        saved[kind] = from_menu.value.path().read_bytes()
    assert saved["SVG"].count(b'class="point ') == 400 + 1  # and the ring
    assert from_chart.value.path().read_bytes() == saved["PNG"]


def test_dragging_over_the_plane_shows_the_face_there(page, url, model):
    faces = ec.sample()
    open_face_space(page, f"{url}/face_space?x=3&uncentred=True&people=")
    assert page.locator(".imagelayer image").count() == 2
    # Two faces have the same order along x on the screen as in their weights.
    places = dots(page, 0)
    places = places[places[:, 0].argsort()][model.project(faces, 3)[:, 2].argsort().argsort()]
    page.mouse.move(*places[0])
    page.mouse.down()
    for face in (153, 296):
        page.mouse.move(*places[face], steps=3)
        expected = model.only([2, 1]).reconstruct(faces.images[face])
        assert_allclose(drawn(page, AT_POINT), grey(expected, faces), atol=1.5)
    page.mouse.up()
    settle(page)
    assert "face=" not in page.url and page.locator(".cross").is_visible()


def test_a_finger_drags_over_the_plane_and_sees_the_face(phone, url):
    open_face_space(phone, f"{url}/face_space")
    x, y = middle(box := phone.locator(".nsewdrag").bounding_box())
    touch, seen = phone.context.new_cdp_session(phone), []
    for kind, down in [("touchStart", 0), ("touchMove", 40), ("touchMove", 120)]:
        point = {"x": x, "y": y - down}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        cross = "document.querySelector('.cross').getBoundingClientRect().y + 11"
        phone.wait_for_function(f"Math.abs({cross} - {point['y']}) < 2", timeout=30_000)
        seen.append(drawn(phone, AT_POINT))
    expect(phone.locator(AT_POINT)).to_be_in_viewport()
    assert np.abs(seen[0] - seen[2]).max() > 10
    assert phone.locator(".nsewdrag").bounding_box() == box


def test_every_corner_of_every_thumbnail_opens_its_own_face(page, url):
    open_face_space(page, f"{url}/face_space?show=faces")
    sources = {face_thumbnail(ec.sample(), face, 3000): face for face in range(400)}
    pictures = page.locator(".imagelayer image").evaluate_all(
        "all => all.map((i) => [i.href.baseVal, i.getBoundingClientRect().toJSON()])"
    )
    pictures = [(sources[source], box) for source, box in pictures if source in sources]
    assert len(pictures) > 30
    page.mouse.click(*middle(pictures[5][1]))
    assert_chosen(page, pictures[5][0])
    page.evaluate("window.chosen = []; void (eigencore.choose = ({ face }) => chosen.push(face))")
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    for place, (_, box) in enumerate(pictures):
        height = min(box["height"], box["width"] * 112 / 92)
        corner = np.multiply(corners[place % 4], [92 / 112, 1]) * 0.45 * height
        page.mouse.click(*(middle(box) + corner))
    assert page.evaluate("chosen") == [face for face, _ in pictures]


def zoom_in(page):
    x, y = middle(page.locator(".nsewdrag").bounding_box())
    page.mouse.move(x - 60, y - 60)
    page.get_by_label("Zoom in with the next drag").click()
    page.mouse.move(x - 60, y - 60)
    page.mouse.down()
    page.mouse.move(x + 60, y + 60, steps=4)
    page.mouse.up()
    page.wait_for_function("document.querySelector('.chart').layout.dragmode === false")


def axes_in_3d(page):
    """(3, 2, 2): where each axis starts and ends on the screen."""
    script = """paths => paths.flatMap((path) =>
      [...path.getAttribute("d").matchAll(/([-\\d.]+)[ ,]([-\\d.]+)/g)]
        .map(([, x, y]) => new DOMPoint(x, y).matrixTransform(path.getScreenCTM()))
        .map(({ x, y }) => [x, y]))"""
    lines = page.locator(".scatterlayer .trace").nth(1).locator(".js-line")
    ends = lines.evaluate_all(script)
    return np.reshape(ends + ends[-1:] * (6 - len(ends)), (3, 2, 2))  # seen end on, z is one point


def assert_turned_as_one(page, weights):
    """The dots, the ring on face 0 and the labels are where the axes put them."""
    page.evaluate("new Promise(requestAnimationFrame)")
    axes = axes_in_3d(page)
    centre, halves = axes[0].mean(axis=0), (axes[:, 1] - axes[:, 0]) / 2
    offsets = weights - weights.mean(axis=0)
    expected = centre + offsets / np.abs(offsets).max(axis=0) @ halves
    gaps = np.linalg.norm(expected[:, None] - dots(page, 0), axis=2)
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1
    assert_allclose(
        middle(page.locator(".scatterlayer .point").bounding_box()), expected[0], atol=1
    )
    for k, half in enumerate(halves, 1):
        label = page.locator(".textpoint", has_text=f"Eigenface {k}").bounding_box()
        assert_allclose(middle(label), centre + 1.13 * half, atol=6)
    return halves


def test_a_drag_or_the_keys_turn_3d_and_a_choice_keeps_the_turn(page, url, model):
    weights = model.project(ec.sample(), 3)
    open_face_space(page, f"{url}/face_space?show=3d&people=")
    first = assert_turned_as_one(page, weights)
    x, y = middle(page.locator(".nsewdrag").bounding_box())
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 225, y, steps=5)  # a quarter turn
    held = assert_turned_as_one(page, weights)
    assert_allclose(held, [first[1], -first[0], first[2]], atol=1)
    page.mouse.up()
    assert_allclose(assert_turned_as_one(page, weights), held, atol=1)
    assert "face=" not in page.url and not page.locator(".cross").count()

    for _ in range(12):  # it stops when it is seen from straight above
        page.locator(".chart").press("ArrowDown")
    above = assert_turned_as_one(page, weights)
    assert_allclose(above[2], 0, atol=1)
    page.mouse.click(*dots(page, 0)[0])
    expect(page).to_have_url(re.compile("face="))
    settle(page)
    assert_allclose(np.diff(axes_in_3d(page), axis=1)[:, 0] / 2, above, atol=1)


def test_one_chart_goes_from_flat_to_3d_and_back_and_resets_to_its_own_axes(page, url, model):
    weights = model.project(ec.sample(), 3)
    open_face_space(page, f"{url}/face_space?show=faces&people=0")
    for style in ("3-D", "Points", "3-D"):
        page.get_by_role("radio", name=style).click()
        settle(page)
        first = dots(page, 0)
        assert (len(first), len(dots(page, 1))) == (390, 10)
        page.locator(".chart").press("ArrowLeft")
        zoom_in(page)
        assert len(dots(page, 0)) < 390
        page.get_by_label("Reset the view").click()
        assert_allclose(dots(page, 0), first, atol=1)
    page.evaluate("eigencore.choose({ people: [] })")
    settle(page)
    assert_turned_as_one(page, weights)


def test_a_zoom_in_3d_outlasts_a_turn_and_a_choice(page, url):
    open_face_space(page, f"{url}/face_space?show=3d")
    zoom_in(page)
    page.locator(".chart").press("ArrowLeft")
    zoomed = dots(page, 0)
    page.get_by_role("spinbutton", name="Face", exact=True).press("ArrowUp")
    assert_chosen(page, 1)
    assert len(zoomed) < 370
    assert_allclose(dots(page, 0), zoomed, atol=1)


def test_the_arrow_keys_move_over_the_plane(page, url, model):
    faces = ec.sample()
    open_face_space(page, f"{url}/face_space")
    for key in ["ArrowLeft"] * 9 + ["ArrowDown"] * 4:
        page.locator(".chart").press(key)
    place, point = middle(page.locator(".cross").bounding_box()), []
    ring = middle(page.locator(".scatterlayer .point").bounding_box())
    assert_allclose(np.subtract(place, ring), [-9 * 16, 4 * 16], atol=1)
    for axis, pixel in zip("xy", place, strict=True):
        values, pixels = np.transpose(page.locator(f".{axis}tick text").evaluate_all(TICKS, axis))
        point.append(np.polyval(np.polyfit(pixels, values, 1), pixel))
    assert_allclose(drawn(page, AT_POINT), grey(model.combine(point), faces), atol=1.5)


@pytest.mark.parametrize("show", ["points", "3d"])
def test_a_phone_s_first_screen_has_all_of_face_space_and_its_first_controls(phone, url, show):
    phone.goto(f"{url}/face_space?show={show}")
    settle(phone)
    for part in (phone.locator(".chart"), phone.get_by_role("radio", name="3-D")):
        expect(part).to_be_in_viewport(ratio=0.99)


def test_each_tap_in_3d_chooses_the_point_under_it(phone, url):
    open_face_space(phone, f"{url}/face_space?show=3d&people=0_1_2_3_4_5")
    # Plotly's own hover says where some faces are: its label points at the face that it names.
    x, y = middle(phone.locator(".nsewdrag").bounding_box())
    phone.locator(".chart").press("ArrowLeft")
    places = {}
    for across, down in np.random.default_rng(0).uniform(-70, 70, (40, 2)):
        phone.mouse.move(x + across, y + down)
        phone.wait_for_timeout(100)
        places |= dict(phone.evaluate(HOVERED))
        if len(places) > 3:
            break
    assert len(places) > 3
    phone.mouse.move(0, 0)
    for face, place in places.items():
        phone.touchscreen.tap(*place)
        assert_chosen(phone, face)


def test_face_space_zooms_once_on_request_and_then_shows_faces_again(page, url):
    open_face_space(page, f"{url}/face_space")
    chart, plane = page.locator(".chart"), page.locator(".nsewdrag")
    width = "c => c._fullLayout.xaxis.range[1] - c._fullLayout.xaxis.range[0]"
    whole, (x, y) = chart.evaluate(width), middle(plane.bounding_box())
    plane.hover()
    page.get_by_label("Zoom in with the next drag").click()
    for crosses in (0, 1):
        page.mouse.move(x - 100, y - 80)
        page.mouse.down()
        page.mouse.move(x + 100, y + 80, steps=4)
        page.mouse.up()
        page.wait_for_function("document.querySelector('.chart')._fullLayout.dragmode === false")
        expect(page.locator(".cross")).to_have_count(crosses)
        assert 0.2 < chart.evaluate(width) / whole < 0.4


def test_typing_an_eigenface_turns_the_gallery_to_it(page, url):
    page.goto(f"{url}/eigenfaces?eigenfaces_page=2")
    field = page.get_by_role("spinbutton", name="Eigenface")
    field.fill("100")
    field.press("Enter")
    tile = page.get_by_role("button", name="Eigenface 100", exact=True)
    expect(tile).to_have_attribute("aria-pressed", "true")
