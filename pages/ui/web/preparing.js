// Loads the large scripts while the visitor is not waiting for anything.

const QUIET = 2500; // milliseconds without a click or a key that make a pause

// Each of these takes a good part of a second: Plotly, its first chart, and each part of
// rehearsal.py. None may fall in a drag, nor hold up a page that is about to arrive.
async function prepareInPauses() {
  let lastUsed = performance.now();
  for (const type of ["pointerdown", "input", "keydown", "eigencore-m"]) addEventListener(type, () => (lastUsed = performance.now()), true);
  async function aPause() {
    do {
      await new Promise((resolve) => setTimeout(resolve, 200));
      if (document.querySelector("[data-test-script-state=running]")) lastUsed = performance.now();
    } while (performance.now() - lastUsed < QUIET);
  }
  await aPause();
  await plotlyLoaded();
  await aPause();
  const traces = [{ y: [0, 1], fill: "tozeroy" }, { y: [1, 0], mode: "markers" }];
  Plotly.purge(await Plotly.newPlot(document.createElement("div"), traces));
  for (const part of ["controls", "printouts"]) {
    await aPause();
    eigencoreRehearse(part);
  }
}

const plotlyLoaded = () => (globalThis.eigencorePlotly ??= new Promise(loadPlotly));

// Keeps trying, so that one dropped request does not blank every chart.
function loadPlotly(onload) {
  const script = Object.assign(document.createElement("script"), { src: "api/plotly.js", onload });
  script.onerror = () => (script.remove(), setTimeout(loadPlotly, 1000, onload));
  document.head.append(script);
}
