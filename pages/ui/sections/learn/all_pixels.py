"""Learn's middle steps: the same ideas, with every pixel."""

from functools import partial

import streamlit as st

import eigencore as ec
from eigencore.figures.pixels import around_zero
from eigencore.figures.style import rounded
from eigencore.lesson import charts, directions, drawings, scenes
from eigencore.rules import last_component
from pages.ui.sections.learn.layout import explain, face_button, pixel_of, show_drawing, show_film
from pages.ui.state import choices
from pages.ui.state.fits import Fit, model_of
from pages.ui.state.store import small_results
from pages.ui.state.view import View
from pages.ui.widgets import controls
from pages.ui.widgets.chart import plot
from pages.ui.widgets.early import start_early
from pages.ui.widgets.gallery import gallery, image_tiles

FIRST_TERMS = 11  # written out under the sum


def eigenface(view: View) -> None:
    component = choices.COMPONENT.get(view.model.rank)
    film, shares = _search(view.faces, component)
    turn = choices.TURN.get(len(shares) - 1)
    pictures, chart = st.columns([5, 2], vertical_alignment="center")
    with pictures:
        show_film(f"Finding eigenface {component}", film, turn, "tall")
    with chart:
        _component_field(view)
        plot(charts.climb(shares, turn), "Variance kept")
    best = (
        "The direction that keeps the most variance looks like a ghostly face. It is **eigenface "
        "1**. Each later eigenface is the best direction at right angles to all those before it."
        if component == 1
        else "This time, u must stay at right angles to every earlier eigenface. The best "
        f"direction that is left is **eigenface {component}**, and it keeps less variance."
    )
    explain(
        "With two pixels, u had two numbers. Now it has one for every pixel, so we can draw it: "
        f"light is plus, dark is minus and middle grey is zero. {best}",
        r"u \leftarrow \frac{u + \varepsilon\,S u}{\|u + \varepsilon\,S u\|} "
        r"\qquad \text{until} \quad S\,u = \lambda\,u",
        f"$S$ now has {view.model.mean.size:,} rows and as many columns. Each small step "
        "$\\varepsilon$ turns $u$ a little towards $S u$: this is the **power method**. The "
        "eigenvectors of $S$ are also called the **principal components**, which gives PCA its "
        "name.",
    )


def weight(view: View) -> None:
    view = start_early(view, choices.COMPONENT.get())
    model, (height, width) = view.model, view.faces.shape
    component = choices.COMPONENT.get(model.rank)
    dot = directions.dot_product(model, view.faces.images[view.face], component - 1)
    upto = pixel_of(choices.UPTO, view, (height * 3 // 5, width // 3))
    show_drawing("weight", drawings.weight(dot, view.faces.value_range), {choices.UPTO: upto})
    explain(
        "First subtract the **mean face**, the average of all the faces. Where both pictures are "
        "light, or both dark, the product is plus (red). Where they disagree, it is minus (blue). "
        "Multiplying and adding like this is a **dot product**, and the total is the **weight**. "
        "It is the face's place on the eigenface's line, as in step 3.",
        r"w = u \cdot (x - \mu) = \sum_{j=1}^{d} u_j\,(x_j - \mu_j)",
        "$x$ is the face, $\\mu$ is the mean face and $u$ is the eigenface. The sum goes over all "
        "$d$ numbers of a face. A large weight means that the face has much of this pattern, and "
        "a negative weight means that it has the opposite.",
        partial(_component_field, view),
        partial(face_button, view),
    )


def growing_sum(view: View) -> None:
    view = start_early(view, choices.M.get(default=1))
    faces, model = view.faces, view.model
    m = max(1, choices.M.get(model.rank, default=1))
    show_film("The sum", _sum(view.fit, view.face, scenes.m_stops(model.rank, m)[1:]), m)
    tiles = image_tiles([model.mean], ["mean face"], faces.value_range)
    first = model.project(faces.images[view.face], min(FIRST_TERMS, model.rank))
    for image, w in zip(model.eigenfaces[:FIRST_TERMS], first, strict=True):
        tiles += image_tiles([image], [f"× {rounded(w)}"], around_zero(image))
    gallery("The first terms", tiles, FIRST_TERMS + 1)
    explain(
        "The sum starts from the mean face. Each **term** is one eigenface times its weight, and "
        "the row above shows the first ones. The **error** is how far a typical pixel is from the "
        "real face. All faces share the same eigenfaces, so **m weights describe this face, in "
        f"place of {model.mean.size:,} numbers.**",
        r"x \approx \hat x = \mu + w_1 u_1 + w_2 u_2 + \dots + w_m u_m",
        "$\\mu$ is the mean face, $u_k$ is eigenface $k$, and $w_k$ is its weight. The sum "
        "$\\hat x$ is the **projection** of the face $x$. The error is the root mean square of "
        "$x - \\hat x$ over the pixels, which other pages call **RMSE**.",
        partial(face_button, view),
    )


def _component_field(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        st.markdown("Eigenface", width="content")
        controls.counter(
            "Eigenface",
            choices.COMPONENT,
            last_component(view.model),
            label_visibility="collapsed",
            width=130,
        )


@small_results.remember("Turning the direction")
def _search(faces: ec.Faces, component: int) -> tuple[scenes.Film, list[float]]:
    found = directions.search(model_of(faces), component - 1)
    return scenes.search(found, choices.TURN.name), found.shares.tolist()


@small_results.remember("Adding up the terms")
def _sum(fit: Fit, face: int, counts: tuple[int, ...]) -> scenes.Film:
    return scenes.growing_sum(fit.faces, fit.model, face, counts)
