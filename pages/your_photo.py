"""Your photo: rebuild a new face from other people's, in two ways."""

from dataclasses import replace

import streamlit as st

from eigencore import space
from eigencore.compression import growing_counts
from eigencore.figures.live import rebuilt
from eigencore.figures.panels import Panel
from eigencore.figures.photo import outlined
from eigencore.figures.slides import Frame
from pages.ui import text
from pages.ui.frame import open_page
from pages.ui.sections import your_photo as sections
from pages.ui.state import choices, results
from pages.ui.state.fits import is_staged
from pages.ui.state.idle import idle
from pages.ui.state.photo import face_space, ways
from pages.ui.widgets.early import start_early
from pages.ui.widgets.gallery import Tile, face_tile, gallery
from pages.ui.widgets.live import live_view
from pages.ui.widgets.m_control import explain_rule, rule_buttons
from pages.ui.widgets.model_switch import PIXELS, WHY_THEY_DIFFER, model_switch, models_of
from pages.ui.widgets.save import save_button

view = open_page(WHY_THEY_DIFFER)
view = start_early(view, view.m_needs)
faces, limits = view.faces, view.faces.value_range

with st.container(horizontal=True, vertical_alignment="center"):
    source = sections.choose_source()
    st.space("stretch")
    model_switch()
side, stage = st.columns([10 if sections.is_posing(source) else 2, 7], gap="medium")
with side:
    photo = sections.choose_photo(source)
    preview = st.container()
unframed = preview.empty()
if photo and is_staged(faces) and not photo.is_cut_for(faces):
    unframed.image(outlined(photo.pixels, []), width="stretch")  # the rest takes a second or more
with stage:
    models = models_of(view, both=True)
    idle.plan_first(sections.other_examples(source, view, models))
    if photo is None:
        st.markdown(sections.whose_faces(view))
        face_space(faces)  # like the models, it is learnt while the visitor looks for a photo
        st.stop()
with side:
    cut = photo.cut(view.fit, view.rule, models, sections.choose_face(photo), sections.nudges())
unframed.empty()
with preview:
    gallery("The photo", [Tile(cut.preview, "", "The photo and its frame")], 1, style="photo")
drawn_by = ways(models, cut.weights)
view = replace(view, most=max(way.most for way in drawn_by.values()))


def frames(counts: list[int]) -> list[Frame]:
    """The face beside each model's version of it, at each of these values of m."""
    stacks = [way.at(counts) for way in drawn_by.values()]
    return [
        (
            [
                Panel(title, image, limits, "grey")
                for title, image in zip(["Your face", *models], [cut.image, *images], strict=True)
            ],
            rebuilt.readout(m, cut.image, drawn_by, images),
        )
        for m, *images in zip(counts, *stacks, strict=True)
    ]


with stage:
    ((panels, readout),) = frames([view.m])
    live_view(
        "Your face, rebuilt",
        list(zip(panels, [None, *rebuilt.motions(drawn_by)], strict=True)),
        cut.scene,
        {view.rule.name: (view.rule_value, readout)},
        style="smooth",
        frames=lambda: frames(growing_counts(min(way.most for way in drawn_by.values()))),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        rule_buttons(view, explain=False)
        st.space("stretch")
        save_button("Save these faces", "Your face, rebuilt")
    explain_rule(view, text.RMSE)
    st.markdown(sections.whose_faces(view))

name = next(iter(models))
st.subheader(f"{name}, as m grows", anchor=False)
tiles = [Tile(source, f"m = {m}", f"m = {m}") for m, source in cut.strip.items()]
gallery("As m grows", tiles, max(8, len(tiles)), about=name)

left, right = st.columns(2, gap="large")
with left:
    sections.verdict(faces, photo, cut)
with right:
    st.subheader("The nearest look-alikes", anchor=False)
    known = results.leading_weights(faces)
    close, _ = space.nearest(known, cut.weights[PIXELS][: known.shape[1]], 5)
    tiles = [face_tile(faces, i, text.who(faces, i)) for i in close]
    gallery("The nearest look-alikes", tiles, 5, choices.FACE, view.face)
    st.caption(
        f"These are nearest by their first {known.shape[1]} pixel weights, which say more about "
        "lighting and pose than about who a person is."
    )
