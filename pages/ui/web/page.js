// On a phone the sidebar covers the page, so close it once a page is chosen.
document.onclick ??= ({ target }) => {
  if (matchMedia("(max-width: 768px)").matches && target.closest(".stSidebar a"))
    document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
};
