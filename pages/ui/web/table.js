// A table of plain text. A click on a row chooses it, and a cell's first word picks its colour.
function receive({ data, parentElement }) {
  const box = parentElement.querySelector(".table") ?? parentElement.appendChild(document.createElement("div"));
  box.className = "table";
  const table = box.firstChild ?? box.appendChild(document.createElement("table"));
  const cell = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
  const shown = JSON.stringify([data.header, data.rows]);
  if (table.shown !== shown) {
    table.replaceChildren();
    table.createTHead().insertRow().append(...data.header.map((title) => cell("th", title)));
    const body = table.createTBody();
    data.rows.forEach(([name, ...texts], index) => {
      const row = body.insertRow();
      row.insertCell().append(data.choice ? cell("button", name) : name);
      for (const text of texts) row.appendChild(cell("td", text)).dataset.status = String(text).split(":")[0];
      if (data.choice) row.onclick = () => eigencore.choose({ [data.choice]: index });
    });
    table.shown = shown;
  }
  [...table.tBodies[0].rows].forEach((row, index) => row.classList.toggle("chosen", index === data.selected));
}
