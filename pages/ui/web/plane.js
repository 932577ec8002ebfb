// The face at a point of Face space: a sum of the layers from sections/face_space.py.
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

  function drag(down) {
    const chart = down.target.closest?.(".nsewdrag") && down.target.closest(".chart");
    if (chart?._fullLayout.dragmode !== false || down.button) return;
    const held = new AbortController();
    function move({ clientX, clientY }) {
      const [box, { xaxis, yaxis }] = [chart.getBoundingClientRect(), chart._fullLayout];
      const within = (axis, pixel) => Math.max(0, Math.min(axis._length, pixel - axis._offset));
      const [x, y] = [within(xaxis, clientX - box.x), within(yaxis, clientY - box.y)];
      if (!cross.isConnected) chart.appendChild(cross), chart.once("plotly_afterplot", rest);
      cross.style.translate = `${xaxis._offset + x}px ${yaxis._offset + y}px`;
      paint([xaxis.p2d(x), yaxis.p2d(y)], "At the cross");
    }
    move(down);
    // CSS's touch-action does not reach into an SVG, so the page would scroll away under a finger.
    down.target.addEventListener("touchmove", (event) => event.preventDefault(), { signal: held.signal, passive: false });
    addEventListener("pointermove", (event) => (figure.classList.add("held"), move(event)), held);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (figure.classList.remove("held"), held.abort()), held);
  }

  figure.stop?.();
  figure.stop = () => (cross.remove(), removeEventListener("pointerdown", drag, true));
  addEventListener("pointerdown", drag, true);
  rest();
  return () => figure.stop();
}
