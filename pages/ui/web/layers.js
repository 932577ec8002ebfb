// Fetches the layers of a live view's newest scene. Only one request is under way for each view, so
// quick clicks leave the server no backlog.
const lastFetched = (globalThis.eigencoreLayers ??= new Map()); // by view, for coming back to a page

async function fetchLayers(view, key) {
  if (view.isFetching) return;
  view.isFetching = true;
  for (let scene; views.get(key) === view && (scene = view.newestScene).id && !scene.layers; ) {
    const known = lastFetched.get(key);
    const layers = known?.id === scene.id ? known.layers : await download(scene.id, view);
    if (!layers) continue;
    lastFetched.set(key, { id: scene.id, layers });
    scene.layers = layers;
    if (view.root?.ariaBusy && view.scene === scene) followSliders(view);
  }
  view.isFetching = false;
}

// After a failure this pauses, and gives nothing.
async function download(id, view) {
  try {
    const response = await fetch(`api/layers/${id}`);
    if (response.ok) return unpack(new Uint8Array(await response.arrayBuffer()));
    if (id !== view.newestScene.id) return;
    eigencore.choose({}); // the server has dropped the scene, so have the page make it again
  } catch {} // the connection was lost
  await new Promise((resolve) => setTimeout(resolve, 1000));
}
