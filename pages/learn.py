"""Learn: PCA from nothing, in short steps that all run on the loaded faces."""

import streamlit as st

from pages.ui.frame import open_page
from pages.ui.sections.learn import all_pixels, limits, two_pixels
from pages.ui.sections.learn.layout import Step, step_buttons
from pages.ui.state import choices
from pages.ui.state.fits import is_staged
from pages.ui.state.idle import idle

STEPS = {
    "numbers": Step(
        "A face is a list of numbers",
        "This lesson builds **principal component analysis (PCA)** from nothing. "
        "To start, drag the yellow frame over the face.",
        two_pixels.numbers,
    ),
    "points": Step(
        "With two pixels, every face is a point",
        "Drag the pixels **A** and **B** over the face, and watch the cloud of dots change shape.",
        two_pixels.points,
    ),
    "line": Step(
        "One line can keep most of the cloud",
        "These are the same dots. Drag the blue line round, and make the blue bar as long as you "
        "can.",
        two_pixels.line,
    ),
    "eigenvector": Step(
        "The best line is an eigenvector",
        "The blue arrow **u** is the direction of the line. Drag it round, until the green arrow "
        "**S&nbsp;u** (S times u) lines up with it.",
        two_pixels.eigenvector,
    ),
    "eigenface": Step(
        "With all the pixels, a direction is a picture",
        "Press play. A random direction **u** turns towards **S&nbsp;u**, until they line up. S "
        "comes from the faces, so it pulls even noise towards a face.",
        all_pixels.eigenface,
    ),
    "weight": Step(
        "A weight says how much of an eigenface a face has",
        "Drag down over the pictures to multiply them pixel by pixel, and add up the products.",
        all_pixels.weight,
    ),
    "sum": Step(
        "A face is the mean face plus weighted eigenfaces",
        "Drag the slider to add **m** terms: one by one up to 12, and then several at a time.",
        all_pixels.growing_sum,
    ),
    "bases": Step(
        "No other directions fit the training faces better",
        "Drag the slider. All three rebuild the same face from the mean face and **m** weights.",
        limits.three_bases,
    ),
    "parts": Step(
        "Other methods find other patterns",
        "Each small picture is one direction. Drag the slider to change how many each method has.",
        limits.other_parts,
    ),
    "shift": Step(
        "Where PCA fails: a face that moves",
        "Drag the slider to move the face sideways by a few pixels. It is still the same person.",
        limits.shift,
    ),
}

step = STEPS[choices.STEP.get()]
view = open_page(step.task, title=step.title)
with st.container(key="lesson"):
    step.draw(view)
step_buttons()
if not is_staged(view.faces):  # on a large dataset this would take seconds from the next click
    idle.plan_first(limits.work_ahead(view))
