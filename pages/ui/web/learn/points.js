// Two pixels to drag over one face, and every face as a point in their plane.
function points(root, { picture, shape, limits, ticks, stride, grid, faces, levels, scale, exact }, hand) {
  const [bytes, size, last] = [bytesOf(levels), grid[0] * grid[1], faces.length - 1];
  const own = floatsOf(exact);
  const valueOf = (level) => scale[0] + (level * (scale[1] - scale[0])) / 255;
  const snapped = (pixel) => pixel.map((at, i) => stride * clamp(Math.round(at / stride), 0, grid[i] - 1));

  const top = html(root, "div", { className: "row" });
  const face = picturePanel(top, `Face ${faces[last]}`, picture, shape);
  const [BADGE, AWAY] = [15, 19]; // the radius of a letter, and how far right of and above its ring it is
  const markers = ["A", "B"].map((letter) => {
    const name = `pixel_${letter.toLowerCase()}`;
    const marker = svg(face.area, "g", { class: `marker pixel-${letter}` });
    svg(marker, "circle", { class: "halo", r: 11 });
    svg(marker, "circle", { class: "ring", r: 11 });
    svg(marker, "circle", { class: "badge", r: BADGE, cx: AWAY, cy: -AWAY });
    svg(marker, "text", { x: AWAY, y: -AWAY }, letter);
    onArrows(marker, `Pixel ${letter}`, hand, (step) => ({ [name]: snapped(hand.values[name].map((at, i) => at + stride * step[i])) }));
    return { name, marker };
  });
  let held, grip;
  onDrag(face.area, hand, ([x, y], isStart) => {
    if (isStart) {
      const offsets = markers.map(({ name }) => face.centre(hand.values[name])).map(([a, b]) => [a - x, b - y]);
      const onLetter = offsets.findLastIndex(([a, b]) => Math.hypot(a + AWAY, b - AWAY) <= BADGE); // B is on top
      const nearer = onLetter >= 0 ? onLetter : Math.hypot(...offsets[0]) <= Math.hypot(...offsets[1]) ? 0 : 1;
      // A marker that is taken by its letter must not jump.
      [held, grip] = [markers[nearer].name, Math.hypot(...offsets[nearer]) < 44 ? offsets[nearer] : [0, 0]];
    }
    return { [held]: snapped(face.pixelAt([x + grip[0], y + grip[1]])) };
  });

  const margin = (limits[1] - limits[0]) / 40;
  const axis = { span: [limits[0] - margin, limits[1] + margin], ticks };
  const { area, place } = pixelPlane(top, "Each dot is one face", axis, axis);
  const cloud = svg(area, "path", { class: "dots" });
  const guides = svg(area, "path", { class: "guide" });

  function portrait(index, height) {
    const canvas = Object.assign(document.createElement("canvas"), { height: grid[0], width: grid[1] });
    const pixels = new ImageData(grid[1], grid[0]);
    bytes.subarray(index * size, (index + 1) * size).forEach((level, p) => {
      pixels.data.fill((255 * (valueOf(level) - limits[0])) / (limits[1] - limits[0]), 4 * p, 4 * p + 3);
      pixels.data[4 * p + 3] = 255;
    });
    canvas.getContext("2d").putImageData(pixels, 0, 0);
    const width = (height * grid[1]) / grid[0];
    const group = svg(area, "g", { class: index === last ? "portrait chosen" : "portrait" });
    const card = svg(group, "g");
    svg(card, "image", { width, height, href: index === last ? picture : canvas.toDataURL() });
    svg(card, "rect", { width, height });
    svg(group, "circle", { r: index === last ? 6 : 3.5 });
    return { index, group, card, size: [width, height] };
  }
  const some = new Set(Array.from({ length: 16 }, (_, i) => Math.floor((i * last) / 16)));
  const portraits = [...[...some].map((index) => portrait(index, 38)), portrait(last, 58)];
  const readout = html(root, "output");

  let places, hovered;
  // A portrait sits above and left of its dot, unless that would leave the chart.
  function put({ index, group, card, size }) {
    set(group, { transform: `translate(${places[index]})` });
    set(card, { transform: `translate(${size.map((side, i) => (places[index][i] - side - 4 < PLANE[i] ? 4 : -side - 4))})` });
  }
  function under(event) {
    const [x, y] = pointerIn(area, event);
    const gaps = places.map(([a, b]) => Math.hypot(a - x, b - y));
    return Math.min(...gaps) < 16 ? gaps.indexOf(Math.min(...gaps)) : null;
  }
  function hover(index) {
    if (index === hovered?.index) return;
    hovered?.group.remove();
    hovered = index === null ? null : portrait(index, 58);
    if (hovered) put(hovered);
    area.style.cursor = hovered ? "pointer" : "";
  }
  area.onpointermove = (event) => hover(under(event));
  area.onpointerleave = () => hover(null);
  area.onclick = (event) => under(event) !== null && eigencore.choose({ face: faces[under(event)] });

  return (values) => {
    const cells = markers.map(({ name }) => (values[name][0] * grid[1] + values[name][1]) / stride);
    const pairs = faces.map((_, i) => cells.map((cell) => valueOf(bytes[i * size + cell])));
    places = pairs.map(place);
    for (const { name, marker } of markers) set(marker, { transform: `translate(${face.centre(values[name])})` });
    set(cloud, { d: dots(places) });
    set(guides, { d: `M${PLANE[0]},${places[last][1]}H${places[last][0]}V${PLANE[3]}` });
    // Portraits that would crowd each other would also hide the cloud. The chosen face comes first.
    const shown = [];
    for (const each of portraits.toReversed()) {
      const [x, y] = places[each.index];
      const isClear = shown.every(([a, b]) => Math.hypot(a - x, b - y) > 85);
      each.group.style.display = isClear ? "" : "none";
      if (isClear) shown.push([x, y]);
      put(each);
    }
    const [a, b] = cells.map((cell) => written(own[cell]));
    readout.textContent = `In face ${faces[last]}, pixel A is ${a} and pixel B is ${b}. So its dot is at (${a}, ${b}).`;
  };
}
