// Shows a Plotly figure from chart.py, in the page's theme.
export default function ({ data, parentElement }) {
  const [about, figure] = JSON.parse(new TextDecoder().decode(data));
  let chart = parentElement.querySelector(".chart");
  if (!chart) {
    chart = parentElement.appendChild(document.createElement("div"));
    Object.assign(chart, { className: "chart", role: "figure", ariaLabel: about.name });
    chart.watcher = new ResizeObserver(() => chart.layout && fit(chart));
    chart.watcher.observe(chart);
  }
  globalThis.eigencorePlotly ??= new Promise(loadPlotly);
  globalThis.eigencorePlotly.then(() => {
    if (!chart.isConnected) return;
    Object.assign(chart.style, { height: `${figure.layout.height}px`, minWidth: `${about.least_width}px` });
    const layout = { ...figure.layout, width: chart.clientWidth, template: theme(chart) };
    const enlarge = () => (document.fullscreenElement ? document.exitFullscreen() : chart.requestFullscreen());
    Plotly.react(chart, figure.data, { ...layout, height: chart.clientHeight }, {
      displaylogo: false,
      modeBarButtons: (chart.buttons ??= [
        ["toImage", "resetViews"],
        [{ name: "Full screen", icon: Plotly.Icons.autoscale, click: enlarge }],
      ]),
      toImageButtonOptions: { filename: about.name.toLowerCase().replaceAll(" ", "-"), scale: 2 },
    });
    if (about.choice) reportClicks(chart, (point) => eigencore.choose({ [about.choice]: point.customdata }));
  });
  return () => {
    chart.watcher.disconnect();
    if (chart.layout) Plotly.purge(chart);
  };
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
