// The face at a point of Face space: a sum of the layers from sections/face_space.py.
const PIXELS_A_KEY = 16;

function receive({ data, parentElement }) {
  const end = data.indexOf(10);
  const { shape: [height, width, channels = 1], start } = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  const layers = new Float32Array(new Uint8Array(data.subarray(end + 1)).buffer);
  const figure = parentElement.querySelector("figure") ?? parentElement.appendChild(document.createElement("figure"));
  figure.innerHTML = `<canvas role="img" aria-label="The face at this point" width="${width}" height="${height}"></canvas><figcaption></figcaption>`;
  const [canvas, caption] = figure.children;
  const cross = Object.assign(document.createElement("div"), { className: "cross" });

  function paint(point, title) {
    const [size, image] = [height * width * channels, new ImageData(width, height)];
    const levels = layers.slice(0, size);
    point.forEach((weight, axis) => {
      for (let i = 0; i < size; i++) levels[i] += weight * layers[(axis + 1) * size + i];
    });
    image.data.fill(255);
    for (let p = 0; p < height * width; p++)
      for (let c = 0; c < 3; c++) image.data[4 * p + c] = levels[p * channels + (c % channels)];
    canvas.getContext("2d").putImageData(image, 0, 0);
    caption.textContent = `${title} (${point.map((weight) => +weight.toPrecision(4)).join(", ").replaceAll("-", "−")})`;
  }
  const rest = () => (cross.remove(), paint(start, "At the ring"));

  // In 3-D a drag turns the chart instead.
  const isFlat = (chart) => start.length === 2 && chart?._fullLayout?.dragmode === false;
  let point; // under the cross

  // Puts the cross this many pixels along each axis.
  function moveCross(chart, ...pixels) {
    const axes = [chart._fullLayout.xaxis, chart._fullLayout.yaxis];
    const within = axes.map((axis, i) => Math.max(0, Math.min(axis._length, pixels[i])));
    if (!cross.isConnected) chart.appendChild(cross), chart.once("plotly_afterplot", rest);
    cross.style.translate = axes.map((axis, i) => `${axis._offset + within[i]}px`).join(" ");
    paint((point = axes.map((axis, i) => axis.p2d(within[i]))), "At the cross");
  }

  function drag(down) {
    const chart = down.target.closest?.(".nsewdrag")?.closest(".chart");
    if (!isFlat(chart) || down.button) return;
    function move({ x, y }) {
      const [box, { xaxis, yaxis }] = [chart.getBoundingClientRect(), chart._fullLayout];
      moveCross(chart, x - box.x - xaxis._offset, y - box.y - yaxis._offset);
    }
    move(down);
    // Plotly keeps the label of the dot where a drag began, until the pointer moves freely again.
    const showLabels = () => chart.classList.remove("dragged");
    showLabels();
    whileHeld(
      down,
      (pointer) => (figure.classList.add("held"), chart.classList.add("dragged"), move(pointer)),
      () => (figure.classList.remove("held"), addEventListener("pointermove", showLabels, { once: true })),
    );
  }

  function step(event) {
    const chart = event.target;
    if (!isFlat(chart)) return;
    const [{ xaxis, yaxis }, [x, y]] = [chart._fullLayout, cross.isConnected ? point : start];
    onArrow(event, (across, down) => moveCross(chart, xaxis.d2p(x) + PIXELS_A_KEY * across, yaxis.d2p(y) + PIXELS_A_KEY * down));
  }

  figure.stop?.();
  const listening = new AbortController();
  figure.stop = () => (cross.remove(), listening.abort());
  addEventListener("pointerdown", drag, { capture: true, signal: listening.signal });
  addEventListener("keydown", step, listening);
  rest();
  return () => figure.stop();
}
