"""Charts that follow the drag, and the pointer on Face space, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

import eigencore as ec
from tests.browser import grab, named_m, settle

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


@pytest.fixture(scope="module")
def model():
    return ec.fit(ec.sample())


def open_charts(page, address, count):
    page.goto(address)
    expect(page.locator(".chart:has(.shape-group)")).to_have_count(count)
    settle(page)
    return page.locator(".chart:has(.main-svg)").all()[:count]


def assert_marks(page, charts, m):
    for chart in charts:
        expect(chart).to_contain_text(re.compile(f"m = {m}(?!\\d)"))
        seen = chart.evaluate(ON_SCREEN)
        assert seen["label"].split(":")[0] == f"m = {m}"
        assert seen["mark"] == pytest.approx(m, abs=0.6, rel=0.01)
        assert seen["kept"] is None or seen["kept"] == pytest.approx(m, abs=1.2, rel=0.01)


@pytest.mark.parametrize(("path", "count"), [("variance", 2), ("compare", 2), ("recognition", 1)])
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
    expect(page.locator(".chart .mark")).to_have_count(0)
    assert_marks(page, charts, m)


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
