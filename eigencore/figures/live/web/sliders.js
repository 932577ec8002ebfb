// A slider that moves from stop to stop, with its readout, play button and field.

function closest(stops, property, target) {
  const gaps = stops.map((stop) => Math.abs(stop[property] - target));
  return gaps.indexOf(Math.min(...gaps));
}

// Until the scene's layers have come, the pictures cannot follow, and are dimmed.
function followSliders(view) {
  const [{ id, layers }, [first]] = [view.scene, view.controls];
  view.root.ariaBusy = id && !layers ? "true" : null;
  preview(view);
  showTerms(view, first.slider.stops[first.index].m);
}

function buildControl(view, parent, { name, label, field, play, icons }) {
  const row = add(parent, "div", { className: field || play ? "control main" : "control" });
  const ends = icons.map(() => add(row, "img", { alt: "" }));
  const readout = add(row, "output");
  const button = play && add(row, "button", { ariaLabel: "Play", title: "Play from the start" });
  const track = add(row, "div", { className: "track" });
  const range = add(track, "input", { type: "range", max: 1, step: "any", ariaLabel: label });
  const box = field && add(add(row, "label", { textContent: `${label} =` }), "input", { type: "number" });

  const control = {
    use(slider) {
      if (slider === control.slider) return;
      control.slider = slider;
      for (const tick of track.querySelectorAll("span")) tick.remove();
      for (const [at, textContent] of slider.ticks) {
        const className = at % 1 === 0 && textContent.length > 3 ? "end" : ""; // a word must not stick out
        add(track, "span", { textContent, className }).style.setProperty("--at", at);
      }
    },
    show(index, value, text) {
      Object.assign(control, { index, value });
      ends.forEach((end, i) => (end.src = control.slider.icons[i]));
      range.value = control.slider.stops[index].at;
      range.ariaValueText = readout.textContent = text;
      // What is being typed stays, unless the value itself has changed.
      if (box) Object.assign(box, control.slider.field, (view.busy || box.shown !== value) && { value, shown: value });
    },
  };
  const moveTo = (control.moveTo = (index) => {
    const stop = control.slider.stops[index];
    view.busy = true;
    view.moved[name] = stop.value;
    control.show(index, stop.value, stop.text);
    followSliders(view);
    if (stop.m !== null) dispatchEvent(new CustomEvent("eigencore-m", { detail: stop }));
  });
  const pause = () => {
    view.timer = clearTimeout(view.timer);
    if (button) button.ariaLabel = "Play";
  };
  const release = () => {
    pause();
    if (!view.busy) return;
    view.busy = false;
    view.sent = globalThis.eigencore?.choose({ ...view.moved });
  };

  range.oninput = () => (pause(), moveTo(closest(control.slider.stops, "at", range.value)));
  range.onpointerup = range.onchange = range.onkeyup = range.onblur = release;
  range.onkeydown = (event) => {
    const last = control.slider.stops.length - 1;
    const steps = { ArrowRight: 1, ArrowUp: 1, PageUp: 10, End: last };
    const step = { ...steps, ArrowLeft: -1, ArrowDown: -1, PageDown: -10, Home: -last }[event.key];
    if (!step) return;
    event.preventDefault();
    pause();
    moveTo(Math.max(0, Math.min(last, control.index + step)));
  };
  if (box)
    box.onchange = () => {
      // A value out of bounds becomes the nearest one within, and an empty field gets its value back.
      let typed = box.value === "" ? control.value : box.valueAsNumber;
      if (box.step < 1 && typed > 1) typed = +`${typed}e-2` || 1; // a share of 95 means 95%
      const within = Math.max(+box.min, Math.min(+box.max, box.step < 1 ? typed : Math.round(typed)));
      const { stops } = control.slider;
      const index = closest(stops, "value", within);
      if (stops[index].value === within || !globalThis.eigencore) moveTo(index);
      else [view.busy, view.moved[name], box.value, box.shown] = [true, within, within, null];
      release();
    };
  if (button) button.onblur = () => view.timer && release();
  if (button)
    button.onclick = () => {
      if (view.timer) return release();
      button.ariaLabel = "Pause";
      const start = performance.now();
      (function tick() {
        const at = (performance.now() - start) / 7000;
        moveTo(closest(control.slider.stops, "at", at));
        if (at < 1) view.timer = setTimeout(tick, 16);
        else release();
      })();
    };
  return control;
}
