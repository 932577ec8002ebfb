"""Download buttons, whose files are made only when they are clicked.

Streamlit holds on to each maker. So they are defined here and look the model up when called:
one defined in a page would keep that page's model alive long after the store had dropped it.
"""

from collections.abc import Callable

import streamlit as st

import eigencore as ec
from eigencore.figures.pixels import Colours, sheet
from eigencore.io import export
from pages.ui.state.view import model_of


def dataset(faces: ec.Faces) -> None:
    _button("These faces, cleaned (.npz)", "faces.npz", lambda: export.dataset_npz(faces))


def model(faces: ec.Faces) -> None:
    _button(
        "The model (.npz)", "model.npz", lambda: export.model_npz(model_of(faces), faces.layout)
    )


def eigenfaces(faces: ec.Faces, colours: Colours) -> None:
    count = min(model_of(faces).rank, 100)
    label = f"First {count} eigenfaces (PNG)"
    _button(label, "eigenfaces.png", lambda: sheet(model_of(faces).eigenfaces[:count], colours))


def eigenvalues(faces: ec.Faces) -> None:
    _button("Eigenvalues (CSV)", "eigenvalues.csv", lambda: export.eigenvalues_csv(model_of(faces)))


def weights(faces: ec.Faces, m: int) -> None:
    _button(
        f"Every face's first {m} weights (CSV)",
        "weights.csv",
        lambda: export.weights_csv(faces, model_of(faces).project(faces.images, m)),
    )


def _button(label: str, file_name: str, make: Callable[[], bytes]) -> None:
    st.download_button(label, make, file_name, on_click="ignore", icon=":material/download:")
