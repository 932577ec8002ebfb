// The projection written out as a sum: the mean, the first few terms, and the newest one.

function showTerms(view, m) {
  if (!view.state.sum) return;
  const later = view.scene?.layers?.sum;
  // Each term is [picture, weight]. The view adds to the scene's, as for an m between two stops.
  const terms = { ...later, ...view.state.sum };
  const first = [0, 1, 2, 3, 4, 5, 6].filter((k) => k in terms);
  const last = Math.max(m, first.length);
  const shown = last in terms ? [...first, last] : first;
  while (view.terms.children.length > shown.length) view.terms.lastChild.remove();
  shown.forEach((k, i) => {
    const term = view.terms.children[i] ?? add(view.terms, "div");
    const [weight, image, name] = ["b", "img", "small"].map((tag, j) => term.children[j] ?? add(term, tag));
    term.className = `term ${k > m ? "unused" : k === m ? "newest" : ""}`;
    weight.textContent = (k > first.length ? "… " : "") + terms[k][1];
    Object.assign(image, { src: terms[k][0] || later[k][0], alt: "" });
    name.textContent = k ? `eigenface ${k}` : "mean face";
  });
}
