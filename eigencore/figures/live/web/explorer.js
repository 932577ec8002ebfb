
// Fills explorer.html in, by handing the live view the messages that the app would send it.
const lesson = JSON.parse(document.getElementById("data").textContent);
const part = (id) => document.getElementById(id);
const bytesOf = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const deliver = (data) => receive({ data, parentElement: part(unpack(data).key) });
lesson.messages.map(bytesOf).forEach(deliver);

let chosenM;
const lastM = (part("last").textContent = lesson.kept.length - 1);
part("curve").setAttribute("d", "M" + lesson.kept.map((kept, m) => [(600 * m) / lastM, 200 - 200 * kept]).join(" "));
addEventListener("eigencore-m", ({ detail: { m } }) => {
  const [x, label] = [(600 * (chosenM = m)) / lastM, part("kept")];
  part("mark").setAttribute("d", `M${x} 0V200`);
  label.textContent = `m = ${m}: ${(100 * lesson.kept[m]).toFixed(1)}%`;
  label.setAttribute("x", x > 400 ? x - 8 : x + 8);
  label.setAttribute("text-anchor", x > 400 ? "end" : "start");
});

const faceButtons = lesson.faces.map(({ name, icon, view }) => {
  const button = add(part("faces"), "input", { type: "image", src: icon, alt: name, title: name });
  button.onclick = () => {
    for (const other of faceButtons) other.ariaPressed = other === button;
    faceName.textContent = name;
    deliver(bytesOf(view));
    const { controls, state } = views.get("sum");
    controls[0].moveTo(closest(controls[0].slider.stops, "m", chosenM ?? state.m));
  };
  return button;
});
const faceName = add(part("faces"), "span");
faceButtons[0].click();

for (const [src, caption] of lesson.eigenfaces) add(part("eigenfaces"), "div").append(Object.assign(new Image(), { src, alt: "" }), caption);
