// A rectangle over the second panel, to move and resize by pointer or with the arrow keys.
// Its edges are whole percentages: top, bottom, left, right.

function showPatch(view) {
  const [original, covered] = view.figures;
  if (!view.state.patch) return covered?.frame && (covered.frame.remove(), (covered.frame = null));
  if (!covered.frame) covered.frame = buildPatch(view, original, covered);
  covered.frame.place(view.state.patch);
}

function buildPatch(view, original, covered) {
  const frame = add(covered.figure, "div", { className: "frame" });
  const ariaLabel = "The covered patch. Arrow keys move it, and with Shift they resize it.";
  const patch = add(frame, "div", { className: "patch", tabIndex: 0, role: "application", ariaLabel });
  const corner = add(patch, "span");
  const within = (value, low, high) => Math.max(low, Math.min(high, Math.round(value)));
  let edges;

  frame.place = (placed) => {
    const [top, bottom, left, right] = (edges = placed);
    patch.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
  };
  function move([top, bottom, left, right], across, down, isResizing) {
    if (!view.busy) covered.paint(view.state.panels[1], ...original.shown, false);
    view.busy = true;
    if (isResizing) return frame.place([top, within(bottom + down, top + 5, 100), left, within(right + across, left + 5, 100)]);
    [across, down] = [within(across, -left, 100 - right), within(down, -top, 100 - bottom)];
    frame.place([top + down, bottom + down, left + across, right + across]);
  }
  function release() {
    patch.onpointermove = null;
    if (!view.busy) return;
    view.busy = false;
    view.sent = eigencore.choose({ patch: edges });
  }

  patch.onpointerdown = (down) => {
    const [start, isResizing] = [edges, down.target === corner]; // later, the target is the component itself
    patch.setPointerCapture(down.pointerId);
    patch.onpointermove = ({ x, y }) =>
      move(start, (100 * (x - down.x)) / frame.clientWidth, (100 * (y - down.y)) / frame.clientHeight, isResizing);
  };
  patch.onkeydown = (event) => {
    const step = { ArrowLeft: [-2, 0], ArrowRight: [2, 0], ArrowUp: [0, -2], ArrowDown: [0, 2] }[event.key];
    if (step) event.preventDefault(), move(edges, ...step, event.shiftKey);
  };
  patch.onpointerup = patch.onpointercancel = patch.onkeyup = release;
  return frame;
}
