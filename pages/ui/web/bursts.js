// Streamlit sends a page one element at a time, and redraws all of it after every few. Together
// those redraws take longer than Python does. So hold the messages, and hand them over at once.
// `RUN_ENDS` comes from server.py, which puts this script before Streamlit's own.
const LONGEST_HOLD = 200; // milliseconds, after which a slow page shows what it has so far

globalThis.WebSocket = class extends WebSocket {
  constructor(...settings) {
    super(...settings);
    const held = (globalThis.eigencoreHeld = []); // tests wait until it is empty
    let timer, released;
    const release = () => {
      timer = clearTimeout(timer);
      for (const data of held.splice(0)) this.dispatchEvent((released = new MessageEvent("message", { data })));
    };
    this.addEventListener("close", release);
    this.addEventListener("message", (event) => {
      if (event === released) return;
      event.stopImmediatePropagation();
      held.push(event.data);
      const ending = new Uint8Array(event.data).slice(-RUN_ENDS.length);
      if (RUN_ENDS.every((byte, i) => byte === ending[i])) release();
      else timer ??= setTimeout(release, LONGEST_HOLD);
    });
  }
};
