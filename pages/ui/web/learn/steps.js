// Starts each step at its top, and lets a presenter's remote (Page Up, Page Down) change the step.
function receive({ data, parentElement }) {
  const main = document.querySelector(".stMain");
  if (parentElement.step !== data.now) main.scrollTo(0, 0);
  parentElement.step = data.now;
  parentElement.listening?.abort();
  const { signal } = (parentElement.listening = new AbortController());
  function turn(event) {
    // Where there is more of the page to see, these keys scroll as usual.
    const hidden = { PageUp: main.scrollTop, PageDown: main.scrollHeight - main.clientHeight - main.scrollTop }[event.key];
    if (hidden < 2 && data[event.key] && !event.composedPath()[0].matches?.("input:not([type=checkbox])")) eigencore.choose({ step: data[event.key] });
  }
  addEventListener("keydown", turn, { signal });
  return () => parentElement.listening.abort();
}
