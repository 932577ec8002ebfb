// On a phone the sidebar covers the page, so close it once a page is chosen.
globalThis.eigencoreCloseSidebar ??= ({ target }) => {
  if (matchMedia("(max-width: 768px)").matches && target.closest(".stSidebar a"))
    setTimeout(() => document.querySelector('[aria-label="Collapse sidebar"]')?.click());
};
addEventListener("click", eigencoreCloseSidebar, true); // adding the same one again does nothing
