// The browser's side of the choices: sends them to Python in order, and mirrors them in the address.
// Other components call `eigencore.choose`, `eigencore.upload`, `eigencore.say` and `eigencore.save`.
function receive({ data, setStateValue }) {
  const page = (globalThis.eigencore ??= start());
  if (data) page.answered(data);
  else page.post = (post) => setStateValue("post", post);
}

function start() {
  const firstPath = location.pathname;
  const root = new URL(".", location.href).pathname;
  let [outbox, serial, last, request] = [[], 0, null, null];

  // A message is posted again with each later one, until Python has confirmed it.
  const post = () => last && page.post({ session: last.session, messages: outbox.slice() });
  function send(message) {
    outbox.push({ ...message, serial: ++serial });
    post();
    return serial;
  }

  function answered(answer) {
    const before = last ?? answer;
    last = answer;
    shareTheme(); // it may have been chosen before this script started
    if (answer.session !== before.session) {
      // The old session has expired, so the new one starts from the address.
      const unconfirmed = outbox.splice(0);
      send({ query: location.search.slice(1) });
      return unconfirmed.forEach(send);
    }
    const wentBack = outbox.some((message) => "query" in message);
    outbox = outbox.filter((message) => message.serial > answer.received);
    for (const file of answer.downloads) if (!before.downloads.some(({ id }) => id === file.id)) download(file, root);
    if (outbox.some((message) => "query" in message)) return;
    const query = new URLSearchParams(answer.query);
    for (const [name, value] of new URLSearchParams(location.search)) if (name.startsWith("embed")) query.set(name, value);
    const isStep = answer.query !== before.query && !before.is_reading && !wentBack;
    if (`?${query}` !== location.search) history[isStep ? "pushState" : "replaceState"]({}, "", `?${query}`);
  }

  // Streamlit hears of Back too, and changes the page if need be. Our message must come second.
  addEventListener("popstate", () => {
    outbox.push({ query: location.search.slice(1), serial: ++serial });
    setTimeout(post, 30);
  });

  function mend() {
    // Streamlit's link to Home is a bare query, which a new tab would add to the current page.
    for (const link of document.querySelectorAll('a[href^="?"]')) link.href = root + link.getAttribute("href");
    // Where Streamlit gives up on its connection, a reload brings everything back.
    if (document.querySelector("[data-test-connection-state=DISCONNECTED_FOREVER]") && !request) {
      watcher.disconnect();
      location.reload();
    }
  }
  const watcher = new MutationObserver(mend);
  watcher.observe(document.body, { subtree: true, childList: true, attributeFilter: ["href", "data-test-connection-state"] });
  mend();

  addEventListener("click", ({ target }) => {
    // On a phone the sidebar covers the page, so close it once a page is chosen.
    if (matchMedia("(max-width: 768px)").matches && target.closest(".stSidebar a"))
      setTimeout(() => document.querySelector('[aria-label="Collapse sidebar"]')?.click());
  }, true);

  // For page.css, which moves the Save menu out of the way.
  addEventListener("scroll", ({ target }) => target.matches?.(".stMain") && target.toggleAttribute("data-scrolled", target.scrollTop > 8), true);

  // Streamlit puts an open menu at the end of the page, so Tab would pass it by.
  addEventListener("keydown", ({ key, shiftKey, target }) => {
    const opener = document.querySelector("[data-testid=stPopoverButton][aria-expanded=true]");
    const menu = document.querySelector("[data-testid=stPopoverBody]");
    if (!menu) return;
    if (key === "Tab" && !shiftKey && target === opener) Object.assign(menu, { tabIndex: -1 }).focus();
    if (key === "Escape" && menu.contains(target)) setTimeout(() => menu.contains(document.activeElement) || opener?.focus());
  }, true);

  // Streamlit remembers light or dark for one path only: the one that the tab was opened on.
  const themeKey = (path) => `stActiveTheme-${path}-v2`;
  let theme = '"System"'; // what a path has until somebody chooses
  function shareTheme() {
    const chosen = localStorage.getItem(themeKey(firstPath));
    if (last && chosen && chosen !== theme) for (const path of last.paths) localStorage.setItem(themeKey(root + path), (theme = chosen));
  }
  for (const type of ["click", "keyup"]) addEventListener(type, () => setTimeout(shareTheme), true);

  const note = Object.assign(document.createElement("div"), { className: "eigencore-note", role: "status" });
  function say(text, actions = {}) {
    note.replaceChildren(text);
    for (const [textContent, onclick] of Object.entries(actions))
      note.append(Object.assign(document.createElement("button"), { textContent, onclick }));
    if (text) document.body.append(note);
    else note.remove();
  }

  // `files` are [path, file] pairs. The request belongs to the tab, so it outlasts a page change.
  function upload(kind, files) {
    request?.abort();
    request = new XMLHttpRequest();
    const close = () => (request?.abort(), (request = null), say(""));
    const what = `${files.length.toLocaleString("en")} file${files.length > 1 ? "s" : ""}`;
    const show = (share) => say(share < 1 ? `Sending ${what}: ${Math.floor(100 * share)}%` : `Sent ${what}. Waiting for the app…`, { Cancel: close });
    request.upload.onprogress = ({ loaded, total }) => show(loaded / total);
    request.onload = request.onerror = ({ target: { status, responseText } }) => {
      close();
      if (status === 200) return page.choose({ upload: responseText });
      const cause = [400, 403].includes(status) ? responseText : "The files did not arrive whole.";
      say(`${cause} Nothing was changed.`, { "Try again": () => upload(kind, files), Dismiss: close });
    };
    show(0);
    request.open("PUT", `${root}api/upload/${kind}`);
    const listed = JSON.stringify(files.map(([path, file]) => [path, file.size]));
    request.send(new Blob([listed, "\n", ...files.map(([, file]) => file)]));
  }
  addEventListener("beforeunload", (event) => request && event.preventDefault());

  const page = { root, answered, upload, say, save, choose: (changes) => send({ changes }) };
  return page;
}
