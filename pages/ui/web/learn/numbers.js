// A magnifier over one face, and the list of numbers that the face is.
function numbers(root, { picture, shape, limits: [low, high], vector, rows, columns, channels }, hand) {
  const list = floatsOf(vector);
  const isColour = channels.length > 1;
  const [down, across] = isColour ? [5, 7] : [7, 9];
  const side = 400 / down;
  const level = (value) => (255 * (value - low)) / (high - low);
  const inkOn = (levels) => (levels[isColour ? 1 : 0] > 125 ? "#000" : "#fff");
  const placesOf = ([row, column]) => channels.map((channel) => rows[row] + columns[column] + channel);

  const top = html(root, "div", { className: "row" });
  const face = picturePanel(top, `${shape[0]} rows of ${shape[1]} pixels`, picture, shape);
  const frame = svg(face.area, "g");
  const box = { x: (-across * face.cell) / 2, y: (-down * face.cell) / 2, width: across * face.cell, height: down * face.cell };
  for (const style of ["halo", "frame"]) svg(frame, "rect", { ...box, class: style });
  // On a large picture the frame is too small to notice by itself.
  if (box.width < 22) for (const style of ["halo", "frame"]) svg(frame, "circle", { class: style, r: 22 });
  onDrag(face.area, hand, (place) => ({ lens: face.pixelAt(place) }));
  onArrows(frame, "Magnifier", hand, (step) => ({ lens: face.within(hand.values.lens.map((at, i) => at + step[i])) }));

  const zoom = panel(top, isColour ? "Inside the frame: red, green and blue" : "The pixels inside the frame", across * side, 400);
  const cells = Array.from({ length: down * across }, (_, i) => {
    const [row, column] = [Math.floor(i / across), i % across];
    const rect = svg(zoom, "rect", { x: column * side + 0.5, y: row * side + 0.5, width: side - 1, height: side - 1 });
    const line = (c) => svg(zoom, "text", { x: (column + 0.5) * side, y: (row + 0.5) * side + 21 * (c - (channels.length - 1) / 2) });
    return { offset: [row - (down - 1) / 2, column - (across - 1) / 2], rect, texts: channels.map((_, c) => line(c)) };
  });
  svg(zoom, "rect", { class: "frame", x: ((across - 1) / 2) * side, y: ((down - 1) / 2) * side, width: side, height: side });

  html(root, "output", { textContent: `The same face as one list of ${written(list.length)} numbers` });
  const strip = html(root, "div", { className: "list" });

  return ({ lens }) => {
    set(frame, { transform: `translate(${face.centre(lens)})` });
    for (const { offset, rect, texts } of cells) {
      const values = placesOf(lens.map((at, i) => at + offset[i])).map((place) => list[place]);
      const levels = values.map(level);
      const isInside = values[0] !== undefined;
      rect.style.fill = isInside ? `rgb(${isColour ? levels : Array(3).fill(levels[0])})` : "none";
      texts.forEach((text, c) => {
        text.textContent = isInside ? written(values[c]) : "";
        text.style.cssText = `fill: ${inkOn(levels)}; font-size: ${Math.min(18, 100 / (text.textContent.length || 1))}px`;
      });
    }
    const chosen = placesOf(lens);
    const near = isColour ? chosen : [-2, -1, 0, 1, 2].map((step) => chosen[0] + step);
    const shown = [...new Set([0, 1, 2, ...near, list.length - 2, list.length - 1])].filter((place) => place in list).sort((a, b) => a - b);
    strip.replaceChildren();
    shown.forEach((place, i) => {
      if (place > shown[i - 1] + 1) html(strip, "span", { textContent: "…" });
      const isEnd = !place || place === list.length - 1;
      const item = html(strip, "span", { className: chosen.includes(place) ? "chosen" : isEnd ? "" : "spare" });
      html(item, "b", { textContent: written(list[place]) });
      html(item, "small", { textContent: `no. ${written(place + 1)}` });
    });
  };
}
