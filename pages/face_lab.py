"""Face lab: make faces, morph and exaggerate them, and repair them."""

from dataclasses import replace

import streamlit as st

from pages.ui.frame import open_page
from pages.ui.sections import face_lab, repair
from pages.ui.state import choices
from pages.ui.state.fits import FIRST, is_staged
from pages.ui.state.idle import idle
from pages.ui.widgets import controls
from pages.ui.widgets.early import start_early
from pages.ui.widgets.model_switch import WHY_THEY_DIFFER, model_switch, models_of

EXPERIMENTS = {
    "sculpt": face_lab.sculpt,
    "invent": face_lab.invent,
    "morph": face_lab.morph,
    "caricature": face_lab.caricature,
    "repair": repair.repair,
}

view = open_page(WHY_THEY_DIFFER)
with st.container(gap=None):
    with st.container(horizontal=True, vertical_alignment="center"):
        experiment = controls.segments("Experiment", choices.LAB)
        st.space("stretch")
        model_switch()
    if experiment == "repair":
        view = start_early(view, view.m_needs)
    elif is_staged(view.faces):
        view = replace(view, first=FIRST)  # the other experiments use no more than these
    ((kind, model),) = models_of(view).items()
bench = face_lab.Bench(view, view.faces, kind, model)
EXPERIMENTS[experiment](bench)
if not is_staged(view.faces):  # on a large dataset these would take seconds from the next click
    idle.plan_first([*face_lab.other_experiments(bench), *repair.usual_repairs(bench)])
