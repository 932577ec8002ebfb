// A dot product, pixel by pixel: two pictures, their product, and its total down to one pixel.
function weight(root, data, hand) {
  const { pictures, shape, span, ticks } = data;
  const [rows, columns, channels] = shape;
  const [difference, eigenface, products, totals] = [data.difference, data.eigenface, data.products, data.totals].map(floatsOf);
  const last = totals.length - 1;
  const pixelOf = (index) => [Math.floor(index / columns), index % columns];

  const top = html(root, "div", { className: "row" });
  const panels = ["Face − mean face", "× eigenface", "= their product"].map((title, i) => {
    const picture = picturePanel(top, title, pictures[i], shape);
    const veil = svg(picture.area, "path", { class: i === 2 ? "veil" : "scan" });
    const marker = svg(picture.area, "g", { class: "marker" });
    for (const style of ["halo", "ring"]) svg(marker, "circle", { class: style, r: Math.max(10, 0.8 * picture.cell) });
    onDrag(picture.area, hand, (place) => ({ upto: picture.pixelAt(place) }));
    if (!i) onArrows(marker, "Pixel", hand, (step) => ({ upto: picture.within(hand.values.upto.map((at, k) => at + step[k])) }));
    return { ...picture, veil, marker, number: html(picture.area.parentNode, "b") };
  });

  // The total grows downwards, level with the rows that it has added.
  const width = (400 * columns) / rows;
  const chart = panel(top, "The total so far", width, 400);
  const across = (total) => width * (0.12 + (0.76 * (total - span[0])) / (span[1] - span[0]));
  const at = (index) => [across(totals[index]), (400 * (index + 1)) / totals.length];
  svg(chart, "rect", { class: "grid", width, height: 400 });
  for (const tick of ticks) {
    svg(chart, "path", { class: tick ? "grid" : "guide", d: `M${across(tick)},0V372` });
    svg(chart, "text", { class: "tick", x: across(tick), y: 386 }, written(tick));
  }
  const rowEnds = [[across(0), 0], ...Array.from({ length: rows }, (_, row) => at((row + 1) * columns - 1))];
  svg(chart, "path", { class: "trace faint", d: through(rowEnds) });
  const [trace, spot] = [svg(chart, "path", { class: "trace product" }), svg(chart, "circle", { class: "spot product", r: 8 })];
  const total = html(chart.parentNode, "b", { className: "product" });
  onDrag(chart, hand, (place) => ({ upto: [panels[0].pixelAt(place)[0], columns - 1] }));

  const bottom = html(root, "div", { className: "row foot" });
  const [sources, side] = ["sources", "adding"].map((className) => html(bottom, "div", { className }));
  for (const [textContent, src] of [["Face", data.face], ["Mean face", data.mean]]) {
    const source = html(sources, "div");
    html(source, "img", { src, alt: "" });
    html(source, "small", { textContent });
  }
  const readout = html(side, "output");
  const showSlider = slider(side, hand, {
    label: "Pixels added",
    max: last,
    changes: (index) => ({ upto: pixelOf(index) }),
    button: "Add them all",
    onclick() {
      const now = hand.values.upto[0] * columns + hand.values.upto[1];
      const from = now === last ? 0 : now;
      hand.glide(300 + (4000 * (last - from)) / last, (share) => ({ upto: pixelOf(Math.round(from + share * (last - from))) }));
    },
  });

  return ({ upto: [row, column] }) => {
    const index = row * columns + column;
    const valuesIn = (image) => [...image.subarray(index * channels, (index + 1) * channels)].map((value) => written(channels > 1 ? +value.toPrecision(2) : value)).join(", ");
    const texts = [valuesIn(difference), `× ${valuesIn(eigenface)}`, `= ${written(products[index])}`];
    panels.forEach(({ cell, centre, veil, marker, number }, i) => {
      const edge = `M0,${(row + 1) * cell}H${(column + 1) * cell}v${-cell}H${width}`;
      set(veil, { d: i === 2 ? `${edge}V400H0Z` : edge });
      set(marker, { transform: `translate(${centre([row, column])})` });
      number.textContent = texts[i];
    });
    set(trace, { d: through([...rowEnds.slice(0, row + 1), at(index)]) });
    set(spot, { transform: `translate(${at(index)})` });
    total.textContent = written(totals[index]);
    const count = written(totals.length);
    readout.textContent =
      index === last
        ? `All ${count} pixels give a total of ${total.textContent}. This is the weight.`
        : `The first ${written(index + 1)} of ${count} pixels give a total of ${total.textContent}.`;
    readout.classList.toggle("found", index === last);
    showSlider(index, readout.textContent);
  };
}
