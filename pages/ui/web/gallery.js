// Captioned thumbnails. A click chooses one, or leaves it out and brings it back.
function receive({ data: bytes, parentElement }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const grid = parentElement.querySelector(".gallery") ?? parentElement.appendChild(document.createElement("div"));
  grid.className = `gallery ${data.style}`;
  grid.style.setProperty("--columns", data.columns);
  // An answer to an earlier click must not undo a later one.
  if (!(data.received < grid.sent)) grid.leftOut = data.left_out && new Set(data.left_out);
  // Tiles are reused, so that the one with the keyboard focus keeps it.
  while (grid.children.length > data.tiles.length) grid.lastChild.remove();
  data.tiles.forEach(({ source, caption, hint, value }, i) => {
    const tile = grid.children[i] ?? grid.appendChild(document.createElement("button"));
    if (!tile.firstChild) tile.append(new Image(), document.createElement("span"));
    Object.assign(tile.firstChild, { src: source, alt: "" });
    tile.title = tile.ariaLabel = hint;
    tile.disabled = value === null || !data.choice;
    const show = () => {
      const isOut = tile.classList.toggle("out", grid.leftOut?.has(value) ?? false);
      tile.lastChild.textContent = isOut ? "left out" : caption;
      tile.ariaPressed = tile.disabled ? null : isOut || value === data.selected;
    };
    show();
    tile.onclick = () => {
      if (!grid.leftOut) return eigencore.choose({ [data.choice]: value });
      if (!grid.leftOut.delete(value)) grid.leftOut.add(value);
      grid.sent = eigencore.choose({ [data.choice]: grid.leftOut.size ? [...grid.leftOut] : null });
      show();
    };
  });
}
