// Sums and warps the layers of a scene, and paints the result.

function preview(view) {
  if (!view.scene.layers) return;
  const { shape, count, limits, body, luma } = view.scene.layers;
  const [size, pixels] = [sizeOf(shape), shape[0] * shape[1]];
  const terms = view.controls.flatMap((control) => control.slider.stops[control.index].terms);
  view.state.panels.forEach((panel, i) => {
    if (!panel.motion) return;
    const { gain, skip, terms: own } = panel.motion;
    const all = [...own, ...terms.map(([layer, weight]) => [layer + skip, weight * gain])];
    let image = sum(all, size, limits, body);
    if (limits.length > count)
      image = warp(image, sum(all, 2 * pixels, limits.slice(count), body.subarray(count * size)), shape);
    if (panel.shape.length < shape.length)
      image = image.slice(0, pixels).map((_, p) => luma[0] * image[3 * p] + luma[1] * image[3 * p + 1] + luma[2] * image[3 * p + 2]);
    view.figures[i].paint(panel, image, shape, false);
  });
}

function sum(terms, size, limits, bytes) {
  const total = new Float64Array(size);
  for (const [layer, weight] of terms) {
    const [low, high] = limits[layer];
    const [base, step, first] = [weight * low, (weight * (high - low)) / 255, layer * size];
    if (weight) for (let p = 0; p < size; p++) total[p] += base + step * bytes[first + p];
  }
  return total;
}

// Each pixel takes the value that lies (dx, dy) away from it, as `eigencore.warping.warp` does.
function warp(image, shifts, [height, width, channels = 1]) {
  const warped = new Float64Array(image.length);
  for (let p = 0; p < height * width; p++) {
    const x = Math.max(0, Math.min(width - 1, (p % width) + shifts[2 * p]));
    const y = Math.max(0, Math.min(height - 1, Math.floor(p / width) + shifts[2 * p + 1]));
    const [across, down] = [x % 1, y % 1];
    const right = across ? channels : 0;
    const below = down ? width * channels : 0;
    for (let c = 0, at = (Math.floor(y) * width + Math.floor(x)) * channels; c < channels; c++, at++) {
      const upper = image[at] + across * (image[at + right] - image[at]);
      const lower = image[at + below] + across * (image[at + below + right] - image[at + below]);
      warped[p * channels + c] = upper + down * (lower - upper);
    }
  }
  return warped;
}

function buildFigure(parent) {
  const figure = add(parent, "figure");
  const title = add(figure, "figcaption");
  const canvas = add(figure, "canvas", { className: "image", role: "img" });
  add(figure, "div", { className: "bar" });
  const scale = add(figure, "div", { className: "scale" });
  const ticks = [1, 0.5, 0].map((at) => [at, add(scale, "span")]);
  const hover = add(figure, "div", { className: "hover" });
  canvas.onpointerleave = () => (hover.textContent = "");

  function paint(panel, values, [height, width], isExact) {
    this.shown = [values, [height, width]];
    let [low, high] = panel.limits ?? [Infinity, -Infinity];
    if (!panel.limits) for (const v of values) [low, high] = [Math.min(low, v), Math.max(high, v)];
    const palette = panel.palette.match(/.{6}/g);
    // RGBA bytes, read as one little-endian number a pixel.
    const colours = Uint32Array.from(palette, (hex) =>
      parseInt("ff" + hex.slice(4) + hex.slice(2, 4) + hex.slice(0, 2), 16),
    );
    const pixels = new Uint32Array(height * width);
    const channels = values.length / pixels.length;
    const gain = 255 / (high - low || 1);
    const level = (p) => Math.max(0, Math.min(255, Math.round((values[p] - low) * gain)));
    for (let p = 0; p < pixels.length; p++)
      pixels[p] = channels > 1 ? 0xff000000 | level(3 * p) | (level(3 * p + 1) << 8) | (level(3 * p + 2) << 16) : colours[level(p)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const image = new ImageData(new Uint8ClampedArray(pixels.buffer), width, height);
    canvas.getContext("2d").putImageData(image, 0, 0);
    figure.style.setProperty("--colours", `#${palette.filter((_, i) => i % 15 === 0).join(",#")}`);
    figure.style.setProperty("--aspect", panel.shape[1] / panel.shape[0]);
    canvas.ariaLabel = title.textContent = panel.title;
    for (const [at, tick] of ticks) tick.textContent = short(low + at * (high - low), 3);
    canvas.onpointermove = ({ offsetX, offsetY }) => {
      const row = Math.floor((offsetY / canvas.clientHeight) * height);
      const column = Math.floor((offsetX / canvas.clientWidth) * width);
      const first = (row * width + column) * channels;
      const under = isExact && column < width ? [...values.subarray(first, first + channels)] : [];
      const digits = channels > 1 ? 4 : 7;
      hover.textContent = under.length ? `[${row}, ${column}]  ${under.map((v) => short(v, digits)).join(", ")}` : "";
    };
  }
  return { paint, figure };
}
