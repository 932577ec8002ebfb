
// The link is not put on the page, where its click would close the menu and lose the focus.
const save = (href, download) => Object.assign(document.createElement("a"), { href, download }).click();

// Saves what Python asked for: a file that it made, a chart, or a part of the page as it is drawn.
async function download({ id, name, file }, root) {
  if (!name) return save(`${root}api/download/${id}`, "");
  const charts = [...document.querySelectorAll(".chart")];
  await Promise.all(charts.map((each) => each.rest()));
  const chart = charts.find((found) => found.ariaLabel === name);
  if (chart) return save(await chart.asImage(file.split(".").at(-1)), file);
  save(await snapshot(document.querySelector(`.st-key-drawn-${name.replace(/\W/g, "-")}`)), file);
}

// A PNG of an element, at twice its size on screen. Browsers can paint HTML that is inside an SVG.
async function snapshot(element) {
  const { width, height } = element.getBoundingClientRect();
  const content = new XMLSerializer().serializeToString(styledCopy(element));
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><foreignObject width="100%" height="100%">${content}</foreignObject></svg>`;
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * width, height: 2 * height });
  const paint = Object.assign(canvas.getContext("2d"), { fillStyle: getComputedStyle(document.querySelector(".stApp")).backgroundColor });
  paint.fillRect(0, 0, canvas.width, canvas.height);
  paint.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

function styledCopy(node) {
  if (!(node instanceof Element)) return node.cloneNode();
  const copy = node instanceof HTMLCanvasElement ? Object.assign(new Image(), { src: node.toDataURL() }) : node.cloneNode();
  if (node instanceof HTMLInputElement) copy.setAttribute("value", node.value); // only attributes are written out
  const style = getComputedStyle(node);
  copy.setAttribute("style", [...style].map((name) => `${name}:${style.getPropertyValue(name)}`).join(";"));
  // The page's own font is not available in there, and the stand-in must take no more room.
  Object.assign(copy.style, { fontFamily: "Helvetica, Arial, sans-serif", fontSizeAdjust: 0.47 });
  const children = [...(node.shadowRoot ?? node).childNodes].filter((child) => !(child instanceof HTMLStyleElement));
  copy.append(...children.map(styledCopy));
  return copy;
}
