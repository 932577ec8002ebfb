"""Data: choose or upload the faces, and see how they were read."""

import streamlit as st

from eigencore.io import export
from pages.ui import text
from pages.ui.frame import draw_title
from pages.ui.sections import data as sections
from pages.ui.state import choices, datasets, results, visitor
from pages.ui.state.fits import model_with
from pages.ui.state.view import HOLDOUTS, has_repeats
from pages.ui.widgets import controls
from pages.ui.widgets.downloads import download_button
from pages.ui.widgets.faces import COLUMNS, page_of_faces
from pages.ui.widgets.gallery import gallery, image_tiles
from pages.ui.widgets.uploader import uploader

view = draw_title("Drop your files as they are: size, orientation and labels are worked out.")

left, right = st.columns([5, 3], gap="large")
with left:
    uploader(
        "dataset",
        "Drop all the files of one dataset here",
        "Photos, a folder or a zip; or .npy, .npz, .mat, text, Excel or Parquet",
    )
if view is None:
    st.stop()
faces, aligned = view.faces, view.is_aligned

with right:
    names = datasets.available(visitor.key()) | {view.dataset.id: view.dataset.name}
    controls.menu_at("Dataset", choices.DATA, view.dataset.id, names, datasets.switch_to)
    with st.container(horizontal=True):
        sizes = {shape: text.size(shape) for shape in view.resolutions}
        controls.menu("Working resolution", choices.RESOLUTION, sizes)
        own = "Its own split" if view.loaded.is_test.any() else "None"
        shares = {share: f"{share}%" if share else "None" for share in HOLDOUTS}
        controls.menu(
            "Hold out per person" if has_repeats(view.loaded) else "Hold out",
            choices.HOLDOUT,
            {-1: own} | {share: name for share, name in shares.items() if name != own},
            help="Held-out faces take no part in the fit. They are drawn with a fixed seed.",
        )

with st.container(border=True, gap="xsmall"):
    sections.how_it_was_read(view)

grid, facts = st.columns([4, 1], gap="large")
with grid:
    with st.container(horizontal=True, vertical_alignment="center"):
        tiles = page_of_faces(view.every_face, view.left_out)
        st.caption("Click a face to leave it out, or to bring it back.", width="content")
        if view.left_out:
            st.button("Bring all back", type="tertiary", on_click=choices.WITHOUT.set, args=[None])
    gallery("These faces", tiles, COLUMNS, choices.WITHOUT, left_out=view.left_out)
with facts:
    sections.facts(view)
    if (~faces.is_test).sum() < 2:
        st.warning("PCA needs at least two training faces.")
    else:
        mean = image_tiles([results.mean_face(faces)], ["The mean face"], None)
        gallery("The mean face", mean, 1)
    if view.reading and view.reading.is_centred:
        st.caption("These faces already have their mean taken off, so this is only rounding noise.")

with st.container(horizontal=True):
    download_button(
        "These faces, cleaned (.npz)",
        "faces",
        "faces.npz",
        lambda: export.dataset_npz(faces, aligned=aligned),
    )
    if view.dataset.id not in datasets.common():
        st.button("Forget this upload", type="tertiary", on_click=datasets.forget_chosen)

if not view.left_out:
    model_with(faces, 1)  # fitted now, while the visitor is still looking at the faces
