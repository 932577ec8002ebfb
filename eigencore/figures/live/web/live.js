// Shows what scene.py packs: exact images at rest, and sums of its layers during a drag.

// A view and its scene arrive as two elements, in either order, and meet here.
const views = (globalThis.eigencoreLive ??= new Map());

function receive({ data, parentElement }) {
  const message = unpack(data);
  if (!views.has(message.key)) views.set(message.key, { moved: {}, sent: 0 });
  const view = views.get(message.key);
  if (!message.is_scene) Object.assign(view, { state: message, parentElement });
  else if (!message.id || message.id !== view.newestScene?.id) {
    const { sliders, body } = unpack(message.body);
    view.newestScene = { sliders, id: message.id, layers: body.length ? unpack(body) : null };
  }
  if (view.state) render(view);
  if (view.newestScene?.id) fetchLayers(view, message.key); // only in the app, which has layers.js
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
  const { state } = view;
  // A slider that is being dragged keeps its stops until it is let go.
  const isDragged = view.busy && view.controls.every(({ slider }) => slider.name in state.values);
  const scene = isDragged ? view.scene : (view.scene = view.newestScene);
  const sliders = scene?.sliders.filter((slider) => slider.name in state.values) ?? [];
  // Rebuilding would drop the keyboard focus, so do it only when the parts change.
  const parts = JSON.stringify([state.panels.length, sliders.map((s) => [s.name, s.label])]);
  if (view.parts !== parts) {
    clearTimeout(view.timer);
    Object.assign(view, { timer: null, busy: false, sent: 0 });
    view.root?.remove();
    view.root = add(view.parentElement, "div");
    const [top, bottom] = ["panels", "sliders"].map((c) => add(view.root, "div", { className: c }));
    view.figures = state.panels.map(() => buildFigure(top));
    view.terms = add(top, "div", { className: "terms" });
    view.controls = sliders.map((slider) => buildControl(view, bottom, slider));
    view.parts = parts;
  }
  view.root.className = `live ${state.style}`;
  view.controls.forEach((control, i) => control.use(sliders[i]));
  // An answer to an earlier move must not pull the thumb back.
  if (view.busy || state.received < view.sent) return;
  view.moved = {};
  view.root.ariaBusy = null;
  for (const control of view.controls) {
    const [value, text] = state.values[control.slider.name];
    control.show(closest(control.slider.stops, "value", value), value, text);
  }
  showTerms(view, state.m);
  showPatch(view);
  if (!state.body.length) return scene && preview(view);
  const exact = new Float64Array(new Uint8Array(state.body).buffer);
  let start = 0;
  state.panels.forEach((panel, i) => {
    const end = start + sizeOf(panel.shape);
    view.figures[i].paint(panel, exact.subarray(start, end), panel.shape, true);
    start = end;
  });
}
