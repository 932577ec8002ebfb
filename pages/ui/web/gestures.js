// The pointer and the arrow keys, for the components that can be dragged.

const isClick = (down, up) => Math.hypot(up.x - down.x, up.y - down.y) < 8;

// Calls `move` with each pointer event until the pointer is let go, and then `end`.
function whileHeld(down, move, end) {
  const held = new AbortController();
  // CSS's touch-action does not reach into an SVG, so the page would scroll away under a finger.
  down.target.addEventListener("touchmove", (event) => event.preventDefault(), { signal: held.signal, passive: false });
  addEventListener("pointermove", move, held);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (held.abort(), end?.()), held);
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Calls `step` with the way that an arrow key points: across, and down.
function onArrow(event, step) {
  if (!(event.key in ARROWS) || event.altKey || event.metaKey) return; // those go Back and Forward
  event.preventDefault();
  step(...ARROWS[event.key]);
}
