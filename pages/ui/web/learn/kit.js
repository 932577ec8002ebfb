// What the drawings share: elements, numbers, axes, and ways to move things.

function html(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function svg(parent, tag, attributes = {}, text = "") {
  return set(parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag)), attributes, text);
}

function set(element, attributes, text = "") {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text) element.textContent = text;
  return element;
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const dots = (places) => places.map((place) => `M${place}h0`).join(""); // round caps make them dots
const through = (places) => `M${places.join("L")}`;

const WITH_COMMAS = new Intl.NumberFormat("en", { maximumSignificantDigits: 7 });

// Whole from 100 up, and otherwise to three digits. Rounding dust beside `whole` counts as zero.
function written(value, whole = 0) {
  const rounded = Math.abs(value) >= 100 ? Math.round(value) : +value.toPrecision(3);
  const shown = Math.abs(value) <= 1e-9 * whole ? 0 : rounded;
  const isLong = shown && (Math.abs(shown) < 1e-4 || Math.abs(shown) >= 1e7);
  return (isLong ? shown.toExponential(2) : WITH_COMMAS.format(shown)).replaceAll("-", "−");
}

// A titled SVG that is `width` by `height` in its own units.
function panel(parent, title, width, height) {
  const figure = html(parent, "figure");
  figure.style.setProperty("--aspect", width / height);
  html(figure, "figcaption", { textContent: title });
  return svg(figure, "svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": title });
}

// A panel with a picture, 400 units high, and the way between its units and its pixels.
function picturePanel(parent, title, href, [rows, columns]) {
  const cell = 400 / rows;
  const area = panel(parent, title, columns * cell, 400);
  svg(area, "image", { href, width: columns * cell, height: 400, preserveAspectRatio: "none" });
  return {
    area,
    cell,
    centre: ([row, column]) => [(column + 0.5) * cell, (row + 0.5) * cell],
    within: ([row, column]) => [clamp(row, 0, rows - 1), clamp(column, 0, columns - 1)],
    pixelAt: ([x, y]) => [clamp(Math.floor(y / cell), 0, rows - 1), clamp(Math.floor(x / cell), 0, columns - 1)],
  };
}

// Draws a grid with its numbers in the box [left, top, right, bottom]. Returns values -> units.
function axes(area, [left, top, right, bottom], x, y) {
  const along = ({ span: [from, to] }, value, start, end) => start + ((value - from) / (to - from)) * (end - start);
  const place = ([a, b]) => [along(x, a, left, right), along(y, b, bottom, top)];
  svg(area, "rect", { class: "grid", x: left, y: top, width: right - left, height: bottom - top });
  for (const tick of x.ticks) {
    const [at] = place([tick, 0]);
    svg(area, "path", { class: "grid", d: `M${at},${top}V${bottom}` });
    svg(area, "text", { class: "tick", x: at, y: bottom + 14 }, written(tick) + (x.unit ?? ""));
  }
  for (const tick of y.ticks) {
    const [, at] = place([0, tick]);
    svg(area, "path", { class: "grid", d: `M${left},${at}H${right}` });
    svg(area, "text", { class: "tick end", x: left - 6, y: at }, written(tick) + (y.unit ?? ""));
  }
  svg(area, "text", { class: x.style ?? "", x: (left + right) / 2, y: bottom + 35 }, x.title);
  svg(area, "text", { class: y.style ?? "", transform: `translate(9,${(top + bottom) / 2}) rotate(-90)` }, y.title);
  return place;
}

const PLANE = [58, 4, 464, 410]; // the square in which the faces are points

function pixelPlane(parent, title, x, y) {
  const area = panel(parent, title, 470, 456);
  const named = (axis, letter) => ({ ...axis, title: `Brightness of pixel ${letter}`, style: `pixel-${letter}` });
  return { area, place: axes(area, PLANE, named(x, "A"), named(y, "B")) };
}

function pointerIn(area, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(area.getScreenCTM().inverse());
  return [x, y];
}

// `changes` turns a place in the area, and whether the drag has just begun, into new values.
function onDrag(area, hand, changes) {
  area.classList.add("draggable");
  area.onpointerdown = (event) => {
    if (event.button) return;
    area.setPointerCapture(event.pointerId);
    hand.move(changes(pointerIn(area, event), true));
  };
  area.onpointermove = (event) => area.hasPointerCapture(event.pointerId) && hand.move(changes(pointerIn(area, event), false));
  area.onpointerup = area.onpointercancel = hand.release;
}

// `changes` turns an arrow key's [down, right] into new values. Shift takes five steps at once.
function onArrows(element, label, hand, changes) {
  set(element, { tabindex: 0, role: "button", "aria-label": label, "aria-description": "The arrow keys move it." });
  element.onkeydown = (event) => onArrow(event, (right, down) => hand.move(changes([down, right].map((way) => way * (event.shiftKey ? 5 : 1)))));
  element.onkeyup = element.onblur = hand.release;
}

// A slider over 0 to `max`, beside a button. Returns a function that shows a value and its words.
function slider(parent, hand, { label, max, changes, button, onclick }) {
  const row = html(parent, "div", { className: "control" });
  const range = html(html(row, "label", { textContent: label }), "input", { type: "range", max, ariaLabel: label });
  range.oninput = () => hand.move(changes(range.valueAsNumber));
  range.onpointerup = range.onkeyup = range.onblur = hand.release;
  // A held key changes the value many times, and Python needs to hear only the last.
  range.onkeydown = () => (range.onchange = null);
  range.onpointerdown = () => (range.onchange = hand.release);
  range.onchange = hand.release;
  html(row, "button", { textContent: button, onclick });
  return (value, ariaValueText) => Object.assign(range, { value, ariaValueText });
}
