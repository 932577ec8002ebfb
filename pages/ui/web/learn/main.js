// The lesson's draggable drawings. They draw what eigencore/lesson/drawings.py has worked out.
//
// A drawing is a function of (root, data, hand). It builds its parts, and returns a function that
// shows them at some values. It moves those values through `hand`.

function receive({ data: { kind, drawing, values, received }, parentElement }) {
  let hand = parentElement.hand;
  // Rebuilding would drop the keyboard focus, so do it only when the drawing itself changes.
  if (hand?.drawing !== drawing) {
    hand?.stop();
    parentElement.querySelector(".drawing")?.remove();
    hand = parentElement.hand = newHand(drawing, values);
    const build = { numbers, points, line, eigenvector, weight }[kind];
    hand.show = build(html(parentElement, "div", { className: `drawing ${kind}` }), JSON.parse(drawing), hand);
  }
  // An answer to an earlier move must not pull anything back.
  if (!hand.moved && received >= hand.sent) hand.show((hand.values = values));
  return () => hand.stop();
}

function newHand(drawing, values) {
  const hand = {
    drawing,
    values,
    moved: null, // what has changed since the last release
    sent: 0,
    frame: null, // of a running glide
    move(changes) {
      hand.stop();
      hand.moved = { ...hand.moved, ...changes };
      hand.show((hand.values = { ...hand.values, ...changes }));
    },
    release() {
      if (hand.frame) return;
      if (hand.moved) hand.sent = eigencore.choose(hand.moved);
      hand.moved = null;
    },
    stop() {
      hand.frame = cancelAnimationFrame(hand.frame);
    },
    // Moves by itself. `at` gives the changes for a share of the time, from 0 to 1.
    glide(milliseconds, at) {
      const start = performance.now();
      const isCalm = matchMedia("(prefers-reduced-motion)").matches;
      (function tick() {
        const share = isCalm ? 1 : Math.min(1, (performance.now() - start) / milliseconds);
        hand.move(at(share));
        if (share < 1) hand.frame = requestAnimationFrame(tick);
        else hand.release();
      })();
    },
  };
  return hand;
}
