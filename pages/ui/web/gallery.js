// Captioned thumbnails. Those with a value are buttons that report it.
export default function ({ data, parentElement, setTriggerValue }) {
  const grid = parentElement.querySelector(".gallery") ?? parentElement.appendChild(document.createElement("div"));
  grid.className = `gallery ${data.style}`;
  grid.style.setProperty("--columns", data.columns);
  // Tiles are reused, so that the one with the keyboard focus keeps it.
  while (grid.children.length > data.tiles.length) grid.lastChild.remove();
  data.tiles.forEach(({ source, caption, hint, value }, i) => {
    const tile = grid.children[i] ?? grid.appendChild(document.createElement("button"));
    if (!tile.firstChild) tile.append(new Image(), document.createElement("span"));
    Object.assign(tile.firstChild, { src: source, alt: "" });
    tile.lastChild.textContent = caption;
    tile.title = tile.ariaLabel = hint;
    tile.disabled = value === null;
    tile.ariaPressed = value === null ? null : value === data.selected;
    tile.onclick = () => setTriggerValue("picked", value);
  });
}
