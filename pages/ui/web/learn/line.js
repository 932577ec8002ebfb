// A line that turns through the cloud: first with its bars, and then with the arrows u and S u.

const RADIUS = (PLANE[2] - PLANE[0]) / 2;
const CENTRE = [PLANE[0] + RADIUS, PLANE[1] + RADIUS];
const wholeLine = (u) => through([1, -1].map((end) => fromCentre(u, (end * RADIUS) / Math.max(...u.map(Math.abs)))));
const fromCentre = ([x, y], length) => [CENTRE[0] + x * length, CENTRE[1] - y * length];

function line(root, data, hand) {
  const { points, directions, kept, error, total, reach } = data;
  const stage = turningStage(root, data, hand, "The dots drop onto the line", "angle", 180);
  const [drops, cloud, rod, feet] = ["drops", "dots", "rod", "dots feet"].map((style) => svg(stage.area, "path", { class: style }));
  const handles = [1, -1].map((end) => [end, svg(stage.area, "circle", { class: "handle", r: 11 })]);
  const places = points.map((point) => fromCentre(point, RADIUS / reach));
  set(cloud, { d: dots(places) });
  svg(stage.area, "circle", { class: "spot", cx: CENTRE[0], cy: CENTRE[1], r: 6 });
  svg(stage.area, "text", { class: "note", x: CENTRE[0] + 30, y: CENTRE[1] + 12 }, "mean");

  const rows = [
    ["Variance kept: the spread of the blue dots", ["kept"]],
    ["+ Error: the orange distances, squared", ["error"]],
    ["= Total variance: always the same", ["kept", "error"]],
  ].map(([textContent, parts]) => {
    const row = html(stage.above, "div", { className: "bar" });
    html(row, "span", { textContent });
    const [number, track] = [html(row, "b"), html(row, "div")];
    return { number, bars: parts.map((className) => html(track, "i", { className })) };
  });

  return ({ angle: at }) => {
    const u = directions[at];
    const landed = points.map(([x, y]) => fromCentre(u, ((x * u[0] + y * u[1]) * RADIUS) / reach));
    set(drops, { d: places.map((place, i) => through([place, landed[i]])).join("") });
    set(feet, { d: dots(landed) });
    set(rod, { d: wholeLine(u) });
    for (const [end, handle] of handles) set(handle, { transform: `translate(${fromCentre(u, end * (RADIUS - 11))})` });
    const amounts = { kept: kept[at], error: error[at] };
    [kept[at], error[at], total].forEach((amount, i) => {
      rows[i].number.textContent = written(amount, total);
      for (const bar of rows[i].bars) bar.style.width = `${(100 * amounts[bar.className]) / total}%`;
    });
    const share = `${((100 * kept[at]) / total).toFixed(1)}% of the variance`;
    stage.show(at, at === data.best ? `This is the best line. It keeps ${share}.` : `At ${at}° the line keeps ${share}.`);
  };
}

function eigenvector(root, data, hand) {
  const { points, directions, products, covariance, kept, gaps, best, total, reach } = data;
  const stage = turningStage(root, data, hand, "S pulls u towards the best line", "arrow", 360);
  // u has length 1 and S u is measured in squared brightness, so each gets a scale of its own.
  const [ofU, ofProduct] = [0.6 * RADIUS, (0.9 * RADIUS) / kept[best]];
  svg(stage.area, "path", { class: "dots faint", d: dots(points.map((point) => fromCentre(point, RADIUS / reach))) });
  svg(stage.area, "circle", { class: "orbit kept", cx: CENTRE[0], cy: CENTRE[1], r: ofU });
  svg(stage.area, "path", { class: "orbit product", d: `${through(products.map((tip) => fromCentre(tip, ofProduct)))}Z` });
  const rod = svg(stage.area, "path", { class: "guide" });
  const [productArrow, uArrow] = [arrow(stage.area, "product", "S u"), arrow(stage.area, "kept", "u")];
  const handle = svg(stage.area, "circle", { class: "handle open", r: 14 });

  const sum = html(stage.above, "div", { className: "equation" });
  sum.style.setProperty("--shrink", Math.min(1, 6 / written(total / 7).length)); // for long numbers
  function matrix(name, style, count) {
    const part = html(sum, "div", { className: style });
    html(part, "b", { textContent: name });
    const cells = html(part, "div", { className: "matrix" });
    return Array.from({ length: count }, () => html(cells, "span"));
  }
  const fill = (cells, texts) => cells.forEach((cell, i) => (cell.textContent = texts[i]));
  fill(matrix("Covariance S", "", 4), covariance.flat().map((value) => written(value, total)));
  html(sum, "span", { textContent: "×" });
  const uCells = matrix("u", "kept", 2);
  html(sum, "span", { textContent: "=" });
  const productCells = matrix("S u", "product", 2);

  return ({ arrow: angle }) => {
    const u = directions[angle];
    const away = (angle - best + 360) % 180;
    const outside = away <= 90 ? 1 : -1; // so that neither name lies between the arrows
    uArrow(u, ofU, outside);
    productArrow(products[angle], ofProduct, -outside);
    set(rod, { d: wholeLine(u) });
    set(handle, { transform: `translate(${fromCentre(u, ofU - 7)})` });
    fill(uCells, u.map((value) => written(+value.toFixed(3), 1)));
    fill(productCells, products[angle].map((value) => written(value, total)));
    const found = `S u = ${written(kept[angle], total)} × u, so u is the ${away ? "second" : "first"} eigenvector.`;
    stage.show(angle, away % 90 ? `S u points ${gaps[angle].toFixed(gaps[angle] < 3 ? 1 : 0)}° away from u.` : found);
  };
}

// Returns a function that points the arrow along a vector, with its name on one `side`, 1 or -1.
function arrow(area, style, name) {
  const group = svg(area, "g", { class: `arrow ${style}` });
  const [shape, label] = [svg(group, "path"), svg(group, "text", {}, name)];
  return ([x, y], scale, side) => {
    const [length, turn] = [Math.hypot(x, y) * scale, Math.atan2(y, x)];
    const neck = Math.max(0, length - 16);
    const d = `M0,-2H${neck}v-6L${length},0L${neck},8v-6H0Z`;
    set(shape, { d, transform: `translate(${CENTRE}) rotate(${(-turn * 180) / Math.PI})` });
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    set(label, { transform: `translate(${fromCentre([neck * cos - 28 * side * sin, neck * sin + 28 * side * cos], 1)})` });
  };
}

// The plane, and beside it the variance at each angle from 0 up to `span`. Both can be dragged.
function turningStage(root, { mean, reach, ticks, kept, error, total, best }, hand, title, choice, span) {
  const top = html(root, "div", { className: "row" });
  const [x, y] = mean.map((middle, i) => ({ span: [middle - reach, middle + reach], ticks: ticks[i] }));
  const { area } = pixelPlane(top, title, x, y);
  const side = html(top, "div", { className: "side" });
  const above = html(side, "div", { className: "above" });

  // Within two degrees of an eigenvector, the line snaps to it.
  function turnedTo(degrees) {
    const special = best + 90 * Math.round((degrees - best) / 90);
    return { [choice]: ((Math.abs(degrees - special) <= 2 ? special : Math.round(degrees)) + 720) % span };
  }
  onDrag(area, hand, ([a, b]) => turnedTo((Math.atan2(CENTRE[1] - b, a - CENTRE[0]) * 180) / Math.PI));

  const chart = svg(side, "svg", { viewBox: "0 0 500 200", class: "curve", role: "img", "aria-label": "Variance kept at each angle" });
  const box = [66, 18, 480, 154];
  const across = { span: [0, span], ticks: [0, 1, 2, 3, 4].map((i) => (i * span) / 4), unit: "°", title: "Angle" };
  const place = axes(chart, box, across, { span: [0, 100], ticks: [0, 50, 100], unit: "%", title: "Share of total" });
  const on = (amounts, angle) => place([angle, (100 * amounts[angle % 360]) / total]);
  const cursor = svg(chart, "path", { class: "guide" });
  const curves = Object.entries(span === 180 ? { error, kept } : { kept }).map(([name, amounts]) => {
    svg(chart, "path", { class: `trace ${name}`, d: through(Array.from({ length: span + 1 }, (_, angle) => on(amounts, angle))) });
    return [amounts, svg(chart, "circle", { class: `spot ${name}`, r: 6 })];
  });
  const [peak, height] = on(kept, best);
  svg(chart, "text", { class: "kept note", x: clamp(peak, box[0] + 78, box[2] - 60), y: height - 14 }, "most variance kept");
  onDrag(chart, hand, ([a]) => turnedTo(clamp((span * (a - box[0])) / (box[2] - box[0]), 0, span - 1)));

  const readout = html(side, "output");
  const showSlider = slider(side, hand, {
    label: "Angle",
    max: span - 1,
    changes: (angle) => ({ [choice]: angle }),
    button: "Find the best line",
    onclick() {
      const from = hand.values[choice];
      const way = ((best - from + 450) % 180) - 90;
      hand.glide(300 + 20 * Math.abs(way), (share) => ({ [choice]: (from + Math.round(way * share * (2 - share)) + 360) % span }));
    },
  });

  function show(angle, words) {
    set(cursor, { d: `M${on(kept, angle)[0]},${box[1]}V${box[3]}` });
    for (const [amounts, spot] of curves) set(spot, { transform: `translate(${on(amounts, angle)})` });
    readout.textContent = words;
    readout.classList.toggle("found", angle % 180 === best);
    showSlider(angle, words);
  }
  return { area, above, show };
}
