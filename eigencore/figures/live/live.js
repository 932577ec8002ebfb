// Shows what scene.py packs: exact images at rest, and sums of its layers during a drag.

// A view and its scene arrive as two elements, in either order, and meet here.
const views = (globalThis.eigencoreLive ??= new Map());

export default function ({ data, parentElement }) {
  const message = unpack(data);
  if (!views.has(message.key)) views.set(message.key, { moved: {}, sent: 0 });
  const view = views.get(message.key);
  if (message.is_scene) view.scene = unpack(message.body);
  else Object.assign(view, { state: message, parentElement });
  if (view.state) render(view);
  return () => {
    clearTimeout(view.timer);
    views.delete(message.key);
  };
}

function unpack(bytes) {
  const end = bytes.indexOf(10);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return { ...header, body: bytes.subarray(end + 1) };
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const sizeOf = (shape) => shape.reduce((size, side) => size * side);
const short = (value, digits) => String(+value.toPrecision(digits)).replace("-", "−");

function render(view) {
  const { state, scene } = view;
  const sliders = scene?.sliders.filter((slider) => slider.name in state.values) ?? [];
  // Rebuilding would drop the keyboard focus, so do it only when the parts change.
  const parts = JSON.stringify([state.panels.length, sliders.map((s) => [s.name, s.ticks, s.icon])]);
  if (view.parts !== parts) {
    clearTimeout(view.timer);
    Object.assign(view, { timer: null, busy: false, sent: 0 });
    view.root?.remove();
    view.root = add(view.parentElement, "div");
    const [top, bottom] = ["panels", "sliders"].map((c) => add(view.root, "div", { className: c }));
    view.figures = state.panels.map(() => buildFigure(top));
    view.controls = sliders.map((slider) => buildControl(view, bottom, slider));
    view.parts = parts;
  }
  view.root.className = `live ${state.style}`;
  view.controls.forEach((control, i) => (control.slider = sliders[i]));
  // An answer to an earlier move must not pull the thumb back.
  if (view.busy || state.received < view.sent) return;
  view.moved = {};
  for (const control of view.controls) {
    const [value, text] = state.values[control.slider.name];
    control.show(closest(control.slider.stops, "value", value), value, text);
  }
  const exact = new Float64Array(new Uint8Array(state.body).buffer);
  let start = 0;
  state.panels.forEach((panel, i) => {
    const end = start + sizeOf(panel.shape);
    view.figures[i].paint(panel, exact.subarray(start, end), panel.shape, true);
    start = end;
  });
}

function closest(stops, property, target) {
  const gaps = stops.map((stop) => Math.abs(stop[property] - target));
  return gaps.indexOf(Math.min(...gaps));
}

function preview(view) {
  const { shape, count, limits, body, luma } = view.scene;
  if (!shape) return;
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
  return { paint };
}

function buildControl(view, parent, { name, label, ticks, field, play, icon }) {
  const row = add(parent, "div", { className: field || play ? "control main" : "control" });
  if (icon) add(row, "img", { src: icon, alt: "" });
  const readout = add(row, "output");
  const button = play && add(row, "button", { ariaLabel: "Play", title: "Play from the start" });
  const track = add(row, "div", { className: "track" });
  const range = add(track, "input", { type: "range", max: 1, step: "any", ariaLabel: label });
  for (const [at, text] of ticks) add(track, "span", { textContent: text }).style.setProperty("--at", at);
  const box = field && add(add(row, "label", { textContent: `${label} =` }), "input", { type: "number" });

  const control = {
    show(index, value, text) {
      Object.assign(control, { index, value });
      range.value = control.slider.stops[index].at;
      range.ariaValueText = readout.textContent = text;
      // What is being typed stays, unless the value itself has changed.
      if (box && (view.busy || box.shown !== value)) Object.assign(box, control.slider.field, { value, shown: value });
    },
  };
  const moveTo = (index) => {
    const stop = control.slider.stops[index];
    view.busy = true;
    view.moved[name] = stop.value;
    control.show(index, stop.value, stop.text);
    preview(view);
    if (stop.m !== null) dispatchEvent(new CustomEvent("eigencore-m", { detail: stop.m }));
  };
  const pause = () => {
    view.timer = clearTimeout(view.timer);
    if (button) button.ariaLabel = "Play";
  };
  const release = () => {
    pause();
    if (!view.busy) return;
    view.busy = false;
    view.sent = globalThis.eigencore?.choose({ ...view.moved });
  };

  range.oninput = () => (pause(), moveTo(closest(control.slider.stops, "at", range.value)));
  range.onpointerup = range.onchange = range.onkeyup = range.onblur = release;
  range.onkeydown = (event) => {
    const last = control.slider.stops.length - 1;
    const steps = { ArrowRight: 1, ArrowUp: 1, PageUp: 10, End: last };
    const step = { ...steps, ArrowLeft: -1, ArrowDown: -1, PageDown: -10, Home: -last }[event.key];
    if (!step) return;
    event.preventDefault();
    pause();
    moveTo(Math.max(0, Math.min(last, control.index + step)));
  };
  if (box)
    box.onchange = () => {
      // A value out of bounds becomes the nearest one within, and an empty field gets its value back.
      const typed = box.value === "" ? control.value : box.valueAsNumber;
      const within = Math.max(+box.min, Math.min(+box.max, box.step < 1 ? typed : Math.round(typed)));
      const { stops } = control.slider;
      const index = closest(stops, "value", within);
      if (stops[index].value === within || !globalThis.eigencore) moveTo(index);
      else [view.busy, view.moved[name], box.value, box.shown] = [true, within, within, null];
      release();
    };
  if (button) button.onblur = () => view.timer && release();
  if (button)
    button.onclick = () => {
      if (view.timer) return release();
      button.ariaLabel = "Pause";
      const start = performance.now();
      (function tick() {
        const at = (performance.now() - start) / 7000;
        moveTo(closest(control.slider.stops, "at", at));
        if (at < 1) view.timer = setTimeout(tick, 16);
        else release();
      })();
    };
  return control;
}
