// Turns a chart from figures/turning.py, by a drag or by the arrow keys.

const DEGREES_A_PIXEL = 0.4;
const DEGREES_A_KEY = 10;
const MOST_MOVING_DOTS = 1200; // of one trace; more would make a turn jerky

const canTurn = (chart) => chart.layout?.meta?.up && chart.layout.dragmode === false;

// The traces as they look after the visitor's turn.
function turned(chart, traces, { meta }) {
  if (!meta?.up || !chart.turn) return traces;
  const { spin, tilt } = chart.turn;
  const { m11, m21, m31, m12, m22, m32 } = new DOMMatrix().rotateAxisAngle(1, 0, 0, tilt).rotateAxisAngle(...meta.up, spin);
  return traces.map((trace) => {
    const [x, y, depth] = (trace.meta.decoded ??= [trace.x, trace.y, trace.meta.depth].map(({ bdata }) => floatsOf(bdata)));
    const along = (a, b, c) => x.map((_, i) => a * x[i] + b * y[i] + c * depth[i]);
    return { ...trace, meta: null, x: along(m11, m21, m31), y: along(m12, m22, m32) };
  });
}

function turnBy(chart, across, down) {
  const [{ spin, tilt }, first] = [chart.turn ?? { spin: 0, tilt: 0 }, chart.layout.meta.tilt];
  // From straight below to straight above, so that it is never upside down.
  chart.turn = { spin: spin + across, tilt: Math.max(-90, Math.min(90, first + tilt + down)) - first };
  chart.classList.add("turning");
  chart.sketch ??= requestAnimationFrame(() => {
    chart.sketch = null;
    if (canTurn(chart)) sketch(chart);
  });
}

// Plotly is too slow to call in every frame, so until the turn ends we move what it has drawn.
function sketch(chart) {
  const { xaxis, yaxis } = chart._fullLayout;
  turned(chart, chart.drawn.data, chart.drawn.layout).forEach(({ x, y }, place) => {
    const drawn = chart._fullData[place];
    const isKept = (_, i) => i % Math.ceil(x.length / MOST_MOVING_DOTS) === 0;
    if (isCrowd(drawn)) return drawCrowd(chart, { ...drawn, x: x.filter(isKept), y: y.filter(isKept) });
    const parts = (selector) => chart.querySelectorAll(`.scatterlayer .trace${drawn.uid} ${selector}`);
    parts(":is(.point, .textpoint)").forEach((point, i) => {
      point.style.translate = `${xaxis.c2p(x[i]) - xaxis.c2p(drawn.x[i])}px ${yaxis.c2p(y[i]) - yaxis.c2p(drawn.y[i])}px`;
    });
    // A line starts again after each gap. Plotly gives each piece a path, and we use only the first.
    const steps = Array.from(x, (_, i) => (isNaN(x[i]) ? "" : `${isNaN(x[i - 1]) ? "M" : "L"}${xaxis.c2p(x[i])} ${yaxis.c2p(y[i])}`));
    parts(":is(.js-fill, .js-line)").forEach((path, i) => path.setAttribute("d", i ? "" : steps.join("")));
  });
}

function finishTurn(chart) {
  if (!chart.classList.contains("turning") || !chart.isConnected) return;
  chart.sketch = cancelAnimationFrame(chart.sketch);
  chart.classList.remove("turning");
  redraw(chart);
  for (const point of chart.querySelectorAll(".point, .textpoint")) point.style.translate = "";
}

function allowTurning(chart) {
  chart.addEventListener("pointerdown", (down) => {
    if (!canTurn(chart) || down.button || !down.target.closest(".nsewdrag")) return;
    let last = null; // until the pointer has gone too far for a click
    function move(pointer) {
      if (!last && isClick(down, pointer)) return;
      last ??= down;
      turnBy(chart, DEGREES_A_PIXEL * (pointer.x - last.x), DEGREES_A_PIXEL * (pointer.y - last.y));
      last = pointer;
    }
    whileHeld(down, move, () => finishTurn(chart));
  });
  chart.addEventListener("keydown", (event) => {
    if (canTurn(chart)) onArrow(event, (across, down) => turnBy(chart, DEGREES_A_KEY * across, DEGREES_A_KEY * down));
  });
  for (const type of ["keyup", "blur"]) chart.addEventListener(type, () => finishTurn(chart));
}
