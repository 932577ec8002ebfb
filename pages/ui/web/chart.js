// Shows a Plotly figure from chart.py, in the page's theme.
export default function ({ data, parentElement }) {
  const [about, figure] = JSON.parse(new TextDecoder().decode(data));
  let chart = parentElement.querySelector(".chart");
  if (!chart) {
    chart = parentElement.appendChild(document.createElement("div"));
    Object.assign(chart, { className: "chart", role: "figure", ariaLabel: about.name });
    chart.watcher = new ResizeObserver(() => chart.layout && fit(chart));
    chart.watcher.observe(chart);
    // Once a frame at most, and after the faces.
    chart.onM = ({ detail }) => {
      chart.m = detail;
      if (chart.figure) chart.frame ??= requestAnimationFrame(() => ((chart.frame = null), follow(chart)));
    };
    addEventListener("eigencore-m", chart.onM);
  }
  globalThis.eigencorePlotly ??= new Promise(loadPlotly);
  globalThis.eigencorePlotly.then(() => {
    if (!chart.isConnected) return;
    Object.assign(chart.style, { height: `${figure.layout.height}px`, minWidth: `${about.least_width}px` });
    Object.assign(chart, { about, figure, axis: null });
    if (about.received !== undefined && chart.m !== undefined && isAhead(about.received)) return follow(chart);
    chart.m = undefined;
    draw(chart, figure);
    clip(chart, () => "");
    chart.querySelector(".mark")?.remove();
    if (about.choice) reportClicks(chart, (point) => eigencore.choose({ [about.choice]: point.customdata }));
  });
  return () => {
    removeEventListener("eigencore-m", chart.onM);
    chart.watcher.disconnect();
    if (chart.layout) Plotly.purge(chart);
  };
}

function draw(chart, { data, layout }) {
  const enlarge = () => (document.fullscreenElement ? document.exitFullscreen() : chart.requestFullscreen());
  const size = { width: chart.clientWidth, height: chart.clientHeight };
  Plotly.react(chart, data, { ...layout, ...size, template: theme(chart) }, {
    displaylogo: false,
    modeBarButtons: (chart.buttons ??= [
      ["toImage", "resetViews"],
      [{ name: "Full screen", icon: Plotly.Icons.autoscale, click: enlarge }],
    ]),
    toImageButtonOptions: { filename: chart.about.name.toLowerCase().replaceAll(" ", "-"), scale: 2 },
  });
}

// Has a slider moved since the message that Python last answered?
const isAhead = (received) => [...(globalThis.eigencoreLive?.values() ?? [])].some((view) => view.busy || received < view.sent);

// Shows the chart at chart.m, from what figures/following.py stored. Plotly is too slow to call in
// every frame. So it draws the kept and the left-out trace whole, and we clip them and move the mark.
function follow(chart) {
  const { m, figure: { data, layout } } = chart;
  if (m === undefined || !layout.meta?.follow || !chart.isConnected) return;
  const { axes, labels, cut_after } = layout.meta.follow;
  const axis = axes.find(({ last }) => m <= last) ?? axes.at(-1);
  if (axis !== chart.axis) {
    // A new axis ends the visitor's zoom. Other marks wait for Python, since they depend on more than m.
    const uirevision = axis.title === layout.xaxis.title.text ? layout.uirevision : axis.title;
    const xaxis = { ...structuredClone(axis.settings), title: { text: axis.title } };
    draw(chart, { data: data.map((trace) => ({ ...trace, ...trace.meta })), layout: { ...layout, xaxis, uirevision, shapes: [] } });
    chart.axis = axis;
  }
  const { xaxis, yaxis } = chart._fullLayout;
  const [x, cut] = [m, m + cut_after].map((value) => xaxis.d2p(value));
  clip(chart, (far) => `polygon(${far}px -99px, ${cut}px -99px, ${cut}px 9999px, ${far}px 9999px) view-box`);
  const mark = chart.querySelector(".mark") ?? chart.appendChild(document.createElement("div"));
  Object.assign(mark, { className: m > axis.middle ? "mark before" : "mark", textContent: labels[m] ?? `m = ${m}` });
  mark.hidden = !(x >= 0 && x <= xaxis._length);
  Object.assign(mark.style, { height: `${yaxis._length}px`, translate: `${xaxis._offset + x}px ${yaxis._offset}px` });
}

function clip(chart, pathTowards) {
  for (const [side, far] of [["kept", -9999], ["left", 9999]])
    chart.querySelector(`.scatterlayer .trace${side}`)?.style.setProperty("clip-path", pathTowards(far));
}

// Keeps trying, so that one dropped request does not blank every chart.
function loadPlotly(onload) {
  const script = Object.assign(document.createElement("script"), { src: "api/plotly.js", onload });
  script.onerror = () => (script.remove(), setTimeout(loadPlotly, 1000, onload));
  document.head.append(script);
}

// Plotly misses quick clicks in 3-D, so there a click goes to the point under the pointer.
function reportClicks(chart, report) {
  for (const event of ["click", "hover", "unhover"]) chart.removeAllListeners(`plotly_${event}`);
  chart.on("plotly_click", ({ points }) => chart.layout.scene || report(points[0]));
  chart.on("plotly_hover", ({ points }) => (chart.hovered = points[0]));
  chart.on("plotly_unhover", () => (chart.hovered = null));
  chart.onpointerdown = (down) => {
    const point = chart.layout.scene && chart.hovered;
    chart.onpointerup = (up) => point && Math.hypot(up.x - down.x, up.y - down.y) < 5 && report(point);
  };
}

function fit(chart) {
  const size = { width: chart.clientWidth, height: chart.clientHeight };
  if (size.width && (size.width !== chart.layout.width || size.height !== chart.layout.height))
    Plotly.relayout(chart, size);
}

function theme(chart) {
  const style = getComputedStyle(chart);
  const [color, paper, grid, family] = ["text-color", "background-color", "border-color", "font"].map(
    (name) => style.getPropertyValue(`--st-${name}`),
  );
  const axis = { gridcolor: grid, zerolinecolor: grid };
  return {
    layout: {
      font: { color, family, size: 14 },
      hoverlabel: { bgcolor: paper, font: { color, size: 14 } },
      modebar: { orientation: "v" },
      paper_bgcolor: paper,
      plot_bgcolor: paper,
      xaxis: { ...axis, showgrid: false },
      yaxis: axis,
      scene: { xaxis: axis, yaxis: axis, zaxis: axis },
    },
  };
}
