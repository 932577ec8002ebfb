// Draws the dots of figures/points.py. Plotly makes an element for each dot, which takes longer than
// all the rest of a click. So it is told to draw one dot of each trace, and still does the hovering,
// the legend and the axes. We put a few paths in that dot's place.

const LAYERS = 8; // pale dots darken where they overlap only if they are in different paths

const isCrowd = ({ uid, type }) => uid?.startsWith("crowd") && type === "scatter";
const withDots = (most) => (trace) => (isCrowd(trace) ? { ...trace, marker: { ...trace.marker, maxdisplayed: most } } : trace);
const [withOneDot, withEveryDot] = [withDots(1), withDots(0)];

const drawCrowds = (chart) => chart._fullData.filter(isCrowd).forEach((trace) => drawCrowd(chart, trace));

function drawCrowd(chart, { uid, x, y, marker, visible }) {
  if (visible !== true) return;
  const { xaxis, yaxis } = chart._fullLayout;
  const isInSight = (axis, pixel) => pixel > -marker.size && pixel < axis._length + marker.size;
  const layers = Array(marker.opacity < 1 ? LAYERS : 1).fill("");
  x.forEach((_, i) => {
    const [across, down] = [xaxis.c2p(x[i]), yaxis.c2p(y[i])];
    // A line of no length with round ends is a dot.
    if (isInSight(xaxis, across) && isInSight(yaxis, down)) layers[i % layers.length] += `M${across} ${down}h0`;
  });
  const look = `stroke="${marker.color}" stroke-opacity="${marker.opacity}" stroke-width="${marker.size}" stroke-linecap="round"`;
  chart.querySelector(`.scatterlayer .trace${uid} .points`).innerHTML = layers.map((dots) => `<path class="dots" d="${dots}" ${look}/>`).join("");
}
