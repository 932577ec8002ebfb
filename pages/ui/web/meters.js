// Shows the readings from meters.py: at the chosen m, or at the m of a drag.
function receive({ data, parentElement }) {
  const [{ m, style, received }, { meters, pictures }] = JSON.parse(new TextDecoder().decode(data));
  const root = parentElement.querySelector(".meters") ?? parentElement.appendChild(document.createElement("div"));
  root.className = `meters ${style}`;
  if (root.children.length !== meters.length)
    root.innerHTML = '<div class="meter"><img alt=""><span></span><b></b><i></i><small></small></div>'.repeat(meters.length);

  function show(dragged) {
    root.dragged = dragged;
    meters.forEach(({ title, readings, at_rest }, i) => {
      const [value, note, bar, colour, picture] = (dragged === null && at_rest) || (readings[dragged ?? m] ?? readings.at(-1));
      const [image, heading, number, fill, remark] = root.children[i].children;
      [heading.textContent, number.textContent, remark.textContent] = [title, value, note];
      [image.hidden, fill.hidden] = [picture === null, bar === null];
      if (!image.hidden && image.src !== pictures[picture]) image.src = pictures[picture];
      root.children[i].style = `--bar: ${bar}; --colour: var(--${colour})`;
    });
  }
  // An answer to an earlier move must not pull the readings back.
  const views = [...(globalThis.eigencoreLive?.values() ?? [])];
  show(views.some((view) => view.busy || received < view.sent) ? (root.dragged ?? null) : null);
  removeEventListener("eigencore-m", root.follow);
  addEventListener("eigencore-m", (root.follow = ({ detail }) => show(detail.m)));
  return () => removeEventListener("eigencore-m", root.follow);
}
