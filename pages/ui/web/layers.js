// Fetches the layers of a live view's scene. Only one request is under way for each view, so quick
// clicks leave the server no backlog.
const lastFetched = (globalThis.eigencoreLayers ??= new Map()); // by view, for coming back to a page
const MOST_REDRAWS = 2; // in a row, to get back a scene that the server has dropped

// If the server refuses, this stops. Each drawing of the page calls it again.
async function fetchLayers(view, key) {
  if (view.isFetching) return;
  view.isFetching = true;
  const wanted = () => (view.busy ? view.scene : view.newestScene);
  for (let scene; views.get(key) === view && (scene = wanted())?.id && !scene.layers; ) {
    const known = lastFetched.get(key);
    const answer = known?.id === scene.id ? known : await download(scene.id);
    if (answer.layers) {
      lastFetched.set(key, answer);
      [scene.layers, view.redraws] = [answer.layers, 0];
      if (view.busy && view.root.ariaBusy && view.scene === scene) followSliders(view);
    } else if (answer.status && scene === wanted()) {
      view.redraws = (view.redraws ?? 0) + 1;
      if (answer.status === 404 && view.redraws <= MOST_REDRAWS) eigencore.choose({});
      break;
    }
  }
  view.isFetching = false;
}

// Gives the layers, or the status of a refusal. Without a connection it pauses, and gives neither.
async function download(id) {
  try {
    const response = await fetch(`api/layers/${id}`);
    if (!response.ok) return { status: response.status };
    return { id, layers: unpack(new Uint8Array(await response.arrayBuffer())) };
  } catch {
    return new Promise((resolve) => setTimeout(resolve, 1000, {}));
  }
}
