// Loads the large scripts while the visitor is not waiting for anything.

// Each of these takes a good part of a second: Plotly, its first use of WebGL, and the script with
// which Streamlit shows code.
async function prepareInPauses() {
  await aPause();
  await plotlyLoaded();
  await aPause();
  const rehearsal = ["scatter", "scattergl"].map((type) => ({ type, mode: "markers", y: [0, 1] }));
  Plotly.purge(await Plotly.newPlot(document.createElement("div"), rehearsal));
  await aPause();
  import(`${location.origin}${eigencore.root}api/highlighter.js`).catch(console.warn);
}

// Slow work must not fall in the middle of a drag, nor hold up a page that is about to arrive.
function aPause() {
  const [{ promise, resolve }, listening] = [Promise.withResolvers(), new AbortController()];
  let timer;
  const postpone = () => {
    clearTimeout(timer);
    timer = setTimeout(() => (document.querySelector("[data-test-script-state=running]") ? postpone() : resolve()), 2500);
  };
  for (const type of ["pointerdown", "input", "keydown", "eigencore-m"]) addEventListener(type, postpone, { capture: true, signal: listening.signal });
  postpone();
  return promise.then(() => listening.abort());
}

const plotlyLoaded = () => (globalThis.eigencorePlotly ??= new Promise(loadPlotly));

// Keeps trying, so that one dropped request does not blank every chart.
function loadPlotly(onload) {
  const script = Object.assign(document.createElement("script"), { src: "api/plotly.js", onload });
  script.onerror = () => (script.remove(), setTimeout(loadPlotly, 1000, onload));
  document.head.append(script);
}
