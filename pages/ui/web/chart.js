// Shows a Plotly figure from chart.py, in the page's theme.
function receive({ data, parentElement, setTriggerValue }) {
  if (!data) {
    globalThis.eigencoreRehearse = (part) => setTriggerValue("part", part);
    return void (globalThis.eigencorePrepared ??= prepareInPauses());
  }
  const [about, figure] = JSON.parse(new TextDecoder().decode(data));
  const chart = parentElement.querySelector(".chart") ?? newChart(parentElement, about.name);
  chart.style.setProperty("--height", `${figure.layout.height / 16}rem`);
  chart.style.minWidth = `${about.least_width}px`;
  if (about.choice) chart.tabIndex = 0; // for the arrow keys
  chart.news = { about, figure };
  if (chart.isInView) catchUp(chart); // otherwise it must not hold up the rest of the page
  return () => {
    removeEventListener("eigencore-m", chart.onM);
    removeEventListener("beforeprint", chart.rest);
    for (const watcher of chart.watchers) watcher.disconnect();
    if (chart.layout) Plotly.purge(chart);
  };
}

function newChart(parent, name) {
  const chart = parent.appendChild(document.createElement("div"));
  Object.assign(chart, { className: "chart", role: "figure", ariaLabel: name });
  const onView = (changes) => (chart.isInView = changes.at(-1).isIntersecting) && catchUp(chart);
  const belowBlankTop = { rootMargin: "0px 0px -20px" };
  chart.watchers = [new ResizeObserver(() => fit(chart)), new IntersectionObserver(onView, belowBlankTop)];
  for (const watcher of chart.watchers) watcher.observe(chart);
  // Once a frame at most, and after the faces.
  chart.onM = ({ detail }) => {
    [chart.m, chart.p] = [detail.m, detail.value];
    if (chart.figure && chart.isInView) chart.frame ??= requestAnimationFrame(() => ((chart.frame = null), chart.m === undefined || follow(chart)));
  };
  addEventListener("eigencore-m", chart.onM);
  allowTurning(chart);
  // Hovering, zooming, saving and printing need the figure itself.
  chart.onpointerenter = chart.rest = async () => {
    await catchUp(chart);
    if (chart.axis && chart.m === undefined) drawAtRest(chart);
  };
  addEventListener("beforeprint", chart.rest);
  chart.asImage = (format) => {
    // A saved chart cannot use the page's font, so it must be laid out in one that it can.
    const font = { ...chart.layout.font, family: "Helvetica, Arial, sans-serif" };
    const margin = { ...chart.layout.margin, b: chart.layout.margin.b + 6 }; // that font is taller
    const figure = { data: chart.data.map(withEveryDot), layout: { ...chart.layout, font, margin } };
    return Plotly.toImage(figure, { format, scale: format === "png" ? 2 : 1, width: null, height: null });
  };
  return chart;
}

// Shows the newest figure from Python, unless it is shown already.
async function catchUp(chart) {
  await plotlyLoaded();
  if (!chart.news || !chart.isConnected) return;
  const { about, figure } = chart.news;
  const look = figure.layout.meta?.follow && lookAtAnyM(chart, figure);
  Object.assign(chart, { news: null, about, figure, look, axis: look === chart.look ? chart.axis : null });
  if (look && chart.m !== undefined && isAhead(about.received)) return follow(chart);
  chart.m = undefined;
  // Drawn this way, a chart needs no redrawing when a drag begins, or when only m changes.
  if (look && !chart.matches(":hover")) return follow(chart);
  drawAtRest(chart);
  if (about.choice) reportClicks(chart, (value) => eigencore.choose({ [about.choice]: value }));
}

// Plotly redraws everything unless its buttons are the same objects as last time.
const SAVE = {
  name: "Save as a PNG",
  get icon() { return Plotly.Icons.camera; },
  click: async (chart) => eigencore.save(await chart.asImage("png"), `${chart.about.name.toLowerCase().replaceAll(" ", "-")}.png`),
};
const FULL_SCREEN = {
  name: "Full screen",
  get icon() { return Plotly.Icons.autoscale; },
  click: (chart) => (document.fullscreenElement ? document.exitFullscreen() : chart.requestFullscreen()),
};
const ZOOM_ONCE = {
  name: "Zoom in with the next drag",
  get icon() { return Plotly.Icons.zoombox; },
  click: (chart) => Plotly.relayout(chart, { dragmode: "zoom" }).then(() => chart.once("plotly_relayout", () => Plotly.relayout(chart, { dragmode: false }))),
};
// Plotly's own button goes back to the axes of the first figure that it drew here.
const RESET = {
  name: "Reset the view",
  get icon() { return Plotly.Icons.home; },
  click: (chart) => redraw(Object.assign(chart, { turn: null, resets: (chart.resets ?? 0) + 1 })),
};

function draw(chart, { data, layout }) {
  chart.drawn = { data, layout };
  // A finger must be able to scroll past a chart, unless the chart is there to be dragged.
  const isStill = matchMedia("(pointer: coarse)").matches && !chart.about.choice && !chart.closest("[role=dialog]");
  // Text and margins grow with the page's own text.
  const scale = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const margin = Object.fromEntries(Object.entries(layout.margin ?? {}).map(([side, pixels]) => [side, pixels * scale]));
  const fitted = { width: chart.clientWidth, height: chart.clientHeight, margin, ...(isStill && { dragmode: false }) };
  const uirevision = `${layout.uirevision} ${chart.resets}`; // the visitor's zoom lasts until this changes
  const isNew = !chart.layout;
  // Plotly writes the zoom into the layout, so it gets a copy.
  Plotly.react(chart, turned(chart, data, layout).map(withOneDot), { ...structuredClone(layout), ...fitted, uirevision, template: theme(chart, 14 * scale) }, {
    displaylogo: false,
    displayModeBar: !isStill && "hover",
    doubleClick: chart.about.choice ? false : "reset+autosize", // two quick choices must not move the axes
    // Full screen would crop the pictures in Face space's margins, and hide the face beside it.
    modeBarButtons: [[SAVE, ...(layout.dragmode === false ? [ZOOM_ONCE] : []), RESET], ...(layout.images?.length ? [] : [[FULL_SCREEN]])],
  });
  if (isNew) chart.on("plotly_afterplot", () => drawCrowds(chart));
}

function drawAtRest(chart) {
  chart.axis = null;
  draw(chart, chart.figure);
  clip(chart, () => "");
  for (const standIn of chart.querySelectorAll(".mark, .level")) standIn.remove();
}

const whole = (traces) => traces.map((trace) => ({ ...trace, ...trace.meta }));

// All that decides how a chart looks, apart from m.
function lookAtAnyM(chart, { data, layout: { xaxis, shapes, uirevision, ...layout } }) {
  return JSON.stringify([whole(data), layout, theme(chart, 1)]);
}

// Has a slider moved since the message that Python last answered?
const isAhead = (received) => [...(globalThis.eigencoreLive?.values() ?? [])].some((view) => view.busy || received < view.sent);

// Shows the chart at the slider's m, from what figures/following.py stored. Plotly is too slow to call in
// every frame. So it draws the kept and the left-out trace whole, and we clip them and move the mark.
function follow(chart) {
  const { data, layout } = chart.figure;
  if (!layout.meta?.follow || !chart.isConnected) return;
  const isAtRest = chart.m === undefined;
  const [m, p] = isAtRest ? [layout.shapes[0].x0, layout.shapes[1]?.y0] : [chart.m, chart.p];
  const { axes, labels, cut_after, has_p } = layout.meta.follow;
  // Within one drag the axis only grows, which keeps the picture calm and the redrawing rare.
  const furthest = isAtRest ? m : Math.max(m, chart.axis?.last ?? layout.shapes[0].x0);
  const axis = axes.find(({ last }) => furthest <= last) ?? axes.at(-1);
  if (axis.last !== chart.axis?.last) {
    // A new axis ends the visitor's zoom.
    const uirevision = axis.title === layout.xaxis.title.text ? layout.uirevision : axis.title;
    const xaxis = { ...structuredClone(axis.settings), title: { text: axis.title } };
    draw(chart, { data: whole(data), layout: { ...layout, xaxis, uirevision, shapes: [] } });
    chart.axis = axis;
  }
  const { xaxis, yaxis } = chart._fullLayout;
  const [x, cut] = [m, m + cut_after].map((value) => xaxis.d2p(value));
  clip(chart, (far) => `polygon(${far}px -99px, ${cut}px -99px, ${cut}px 9999px, ${far}px 9999px) view-box`);
  const standIn = (className) => chart.querySelector(`.${className}`) ?? chart.appendChild(Object.assign(document.createElement("div"), { className }));
  const [mark, isLow] = [standIn("mark"), layout.shapes[0].label.yanchor === "bottom"];
  Object.assign(mark, { className: m > axis.middle ? "mark before" : "mark", textContent: labels[m] ?? `m = ${m}` });
  mark.classList.toggle("low", isLow);
  mark.hidden = !(x >= 0 && x <= xaxis._length);
  Object.assign(mark.style, { height: `${yaxis._length}px`, translate: `${xaxis._offset + x}px ${yaxis._offset}px` });
  if (!has_p) return;
  const y = yaxis.d2p(p);
  const level = Object.assign(standIn("level"), { textContent: `p = ${p}`, hidden: !(y >= 0 && y <= yaxis._length) });
  level.classList.toggle("low", isLow);
  Object.assign(level.style, { width: `${xaxis._length}px`, translate: `${xaxis._offset}px ${yaxis._offset + y}px` });
}

function clip(chart, pathTowards) {
  for (const [side, far] of [["kept", -9999], ["left", 9999]])
    chart.querySelector(`.scatterlayer .trace${side}`)?.style.setProperty("clip-path", pathTowards(far));
}

// Plotly reports the point last hovered over. On a touch screen that is the tap before this one, and
// under a thumbnail it is a hidden point. So we work out what is at the place that was clicked.
function reportClicks(chart, report) {
  chart.onpointerdown = (down) => {
    if (down.button || !down.target.closest(".nsewdrag")) return;
    const value = thumbnailAt(chart, down) ?? pointAt(chart, down);
    const finish = (up) => value !== undefined && isClick(down, up) && report(value);
    addEventListener("pointerup", finish, { once: true, capture: true });
  };
}

// Where a point of the data is on the screen.
function placeOf(chart) {
  const [{ xaxis, yaxis }, box] = [chart._fullLayout, chart.getBoundingClientRect()];
  return (x, y) => [box.x + xaxis._offset + xaxis.d2p(x), box.y + yaxis._offset + yaxis.d2p(y)];
}

function thumbnailAt(chart, click) {
  const [place, aspect] = [placeOf(chart), chart.layout.meta?.aspect];
  const found = chart.layout.images?.find(({ name, x, y, sizex, sizey }) => {
    if (!name) return false;
    const [[across, down], [right, top]] = [place(x, y), place(x + sizex / 2, y + sizey / 2)];
    const reach = Math.min(down - top, (right - across) / aspect) + 1; // the picture fits within its box
    return Math.abs(click.x - across) <= reach * aspect && Math.abs(click.y - down) <= reach;
  });
  return found && +found.name;
}

function pointAt(chart, click) {
  const place = placeOf(chart);
  let [least, found] = [16]; // pixels from a marker's edge
  for (const { x, y, customdata, marker, visible, hoverinfo } of chart._fullData)
    for (let i = 0; visible === true && hoverinfo !== "skip" && i < x.length; i++) {
      const [across, down] = place(x[i], y[i]);
      const [gap, radius] = [Math.hypot(click.x - across, click.y - down), marker.size / 2];
      const miss = gap < radius ? gap / radius - 1 : gap - radius;
      if (miss <= least) [least, found] = [miss, customdata[i]];
    }
  return found;
}

function fit(chart) {
  const [width, height] = [chart.clientWidth, chart.clientHeight];
  chart.classList.toggle("too-wide", width > chart.parentElement?.clientWidth);
  if (chart.layout && width && (width !== chart.layout.width || height !== chart.layout.height)) redraw(chart);
}

function redraw(chart) {
  draw(chart, chart.drawn);
  if (chart.axis) follow(chart);
}

function theme(chart, size) {
  const style = getComputedStyle(chart);
  const [color, paper, grid, family] = ["text-color", "background-color", "border-color", "font"].map(
    (name) => style.getPropertyValue(`--st-${name}`),
  );
  // Plotly would otherwise lay the page out once for each tick, to see whether its label fits.
  const axis = { gridcolor: grid, zerolinecolor: grid, ticklabeloverflow: "allow", title: { font: { size: 1.1 * size } } };
  return {
    // Plotly's own choice of text colour takes a pale cell for a solid one.
    data: { heatmap: [{ textfont: { color }, colorbar: { ticklabeloverflow: "allow" } }] },
    layout: {
      font: { color, family, size },
      title: { font: { size: 1.15 * size } },
      hoverlabel: { bgcolor: paper, font: { color, size } },
      modebar: { orientation: "v" },
      paper_bgcolor: paper,
      plot_bgcolor: paper,
      xaxis: { ...axis, showgrid: false },
      yaxis: axis,
    },
  };
}
