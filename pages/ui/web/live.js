// Shows what live.py sends: exact images at rest, and sums of its layers during a drag.

// A view and its scene arrive as two elements, in either order, and meet here.
const views = (globalThis.eigencoreLive ??= new Map());

export default function ({ data, parentElement, setStateValue }) {
  const message = unpack(data);
  if (!views.has(message.key)) views.set(message.key, { moved: {}, serial: 0 });
  const view = views.get(message.key);
  if (message.is_scene) view.scene = unpack(message.body);
  else Object.assign(view, { state: message, parentElement, setStateValue });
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

const short = (value, digits) => String(+value.toPrecision(digits)).replace("-", "−");

function render(view) {
  const { state, scene } = view;
  const sliders = scene?.sliders.filter((slider) => slider.name in state.values) ?? [];
  // Rebuilding would drop the keyboard focus, so do it only when the parts change.
  const parts = JSON.stringify([state.panels.length, sliders.map((s) => [s.name, s.ticks, s.icon])]);
  if (view.parts !== parts) {
    clearTimeout(view.timer);
    Object.assign(view, { timer: null, busy: false, serial: 0 });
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
  if (view.busy || state.serial < view.serial) return;
  view.moved = {};
  for (const control of view.controls) {
    const [value, text] = state.values[control.slider.name];
    control.show(closest(control.slider.stops, "value", value), value, text);
  }
  const exact = new Float64Array(new Uint8Array(state.body).buffer);
  let start = 0;
  state.panels.forEach((panel, i) => {
    const end = start + panel.shape[0] * panel.shape[1];
    view.figures[i].paint(panel, exact.subarray(start, end), panel.shape, true);
    start = end;
  });
}

function closest(stops, property, target) {
  const gaps = stops.map((stop) => Math.abs(stop[property] - target));
  return gaps.indexOf(Math.min(...gaps));
}

function preview(view) {
  const { shape, limits, body } = view.scene;
  const terms = view.controls.flatMap((control) => control.slider.stops[control.index].terms);
  view.state.panels.forEach((panel, i) => {
    if (!panel.motion) return;
    const sum = new Float64Array(shape[0] * shape[1]);
    const moving = terms.map(([layer, weight]) => [layer, weight * panel.motion.gain]);
    for (const [layer, weight] of [...panel.motion.terms, ...moving]) {
      const [low, high] = limits[layer];
      const [base, step, first] = [weight * low, (weight * (high - low)) / 255, layer * sum.length];
      for (let p = 0; p < sum.length; p++) sum[p] += base + step * body[first + p];
    }
    view.figures[i].paint(panel, sum, shape, false);
  });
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
    const pixels = new Uint32Array(values.length);
    const gain = 255 / (high - low || 1);
    for (let p = 0; p < pixels.length; p++)
      pixels[p] = colours[Math.max(0, Math.min(255, Math.round((values[p] - low) * gain)))];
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
      const value = isExact && column < width ? values[row * width + column] : undefined;
      hover.textContent = value === undefined ? "" : `[${row}, ${column}]  ${short(value, 7)}`;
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
      control.index = index;
      range.value = control.slider.stops[index].at;
      range.ariaValueText = readout.textContent = text;
      if (box) Object.assign(box, control.slider.field, { value });
    },
  };
  const moveTo = (index) => {
    const stop = control.slider.stops[index];
    view.busy = true;
    view.moved[name] = stop.value;
    control.show(index, stop.value, stop.text);
    preview(view);
  };
  const pause = () => {
    view.timer = clearTimeout(view.timer);
    if (button) button.ariaLabel = "Play";
  };
  const release = () => {
    pause();
    if (!view.busy) return;
    view.busy = false;
    view.setStateValue("moved", { values: { ...view.moved }, serial: (view.serial = Date.now()) });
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
      const { valid, stepMismatch, rangeOverflow, rangeUnderflow } = box.validity;
      const isFiner = stepMismatch && box.step < 1 && !rangeOverflow && !rangeUnderflow;
      if (!valid && !isFiner) return box.reportValidity();
      view.busy = true;
      if (box.value !== "") view.moved[name] = box.valueAsNumber;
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
