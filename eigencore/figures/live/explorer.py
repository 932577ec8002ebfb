"""The live view as one HTML file, which needs no Python and no network."""

import json
from base64 import b64encode
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from os import PathLike
from pathlib import Path
from string import Template

import numpy as np

from eigencore.appearance import Appearance
from eigencore.data import credit_for
from eigencore.faces import Faces
from eigencore.figures import live
from eigencore.figures.live import lab, projection
from eigencore.figures.live.scene import Motion, Scene, Slider, make_scene, make_view
from eigencore.figures.panels import Panel
from eigencore.figures.pixels import thumbnail
from eigencore.pca import Model, fit
from eigencore.rules import COUNT

FACES, EIGENFACES = 6, 23
# In bytes. Base64 adds a third, and the whole file must stay under 10 MB.
PROJECTION_BUDGET, SCULPTURE_BUDGET = 3_300_000, 1_000_000
FEWEST_COMPONENTS, MOST_COMPONENTS = 100, 400
ROUND_COUNTS = (*range(30, 100, 10), *range(100, MOST_COMPONENTS, 50))


@dataclass(frozen=True, repr=False)
class Explorer:
    """A web page. It shows itself in a notebook, and `save` writes it as one file."""

    html: str

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page. It contains the faces of the people in the dataset."""
        Path(path).write_text(self.html, "utf-8")

    def __repr__(self) -> str:
        return (
            f"<Explorer: {len(self.html) / 1e6:.1f} MB. Use .save(path), or show it in a notebook>"
        )

    def _repr_html_(self) -> str:
        page = escape(self.html)
        return f'<iframe srcdoc="{page}" title="PCA on faces" width="100%" height="720"></iframe>'


def explore(
    faces: Faces, model: Model | None = None, *, face: int = 0, credit: str | None = None
) -> Explorer:
    """The sum, the slider for m, the eigenfaces, the variance curve and sliders to sculpt with.

    `faces` is any dataset, and `model` its fit if you have it already. The slider works on `face`
    and five others. `credit` says where the faces come from; the built-in ones have their own.

    >>> import eigencore as ec
    >>> "AT&amp;T" in explore(ec.sample()[:20]).html
    True
    """
    model = model or fit(faces)
    spread = np.linspace(0, len(faces), FACES, endpoint=False).astype(int).tolist()
    spread[0] = face
    shown, limits = list(dict.fromkeys(spread)), faces.value_range
    scene, views = _projections(faces, model, shown)
    mix, _ = lab.sculpture(Appearance.of(model), np.zeros(0), limits, budget=SCULPTURE_BUDGET)
    at_zero = {
        f"c{k}": (0, lab.sigma_text(Appearance.of(model), k, 0))
        for k in range(1, len(mix.textures))
    }
    sculpted = [(Panel("From the mean face", model.mean, limits, "grey"), Motion(1, [(0, 1)]))]
    messages = [
        mix.scene.inline("sculpt"),
        make_view(sculpted, at_zero, exact=False, key="sculpt", style="beside tall smooth"),
        scene.inline("sum"),
    ]
    first = range(min(model.rank, EIGENFACES) + 1)
    data = {
        "messages": [b64encode(message).decode() for message in messages],
        "faces": [
            {
                "name": faces.describe(index),
                "icon": thumbnail(faces.images[index], limits, pixels=2600),
                "view": b64encode(view).decode(),
            }
            for index, view in zip(shown, views, strict=True)
        ],
        "eigenfaces": [
            [icon, _caption(model, k)]
            for k, icon in projection.icons_of(model, first, limits, pixels=10_400).items()
        ],
        "kept": model.variance_kept[: _last_m(model) + 1].round(8).tolist(),
    }
    page = Template((live.WEB / "explorer.html").read_text("utf-8"))
    source = credit or credit_for(faces)
    return Explorer(
        page.substitute(
            count=f"{model.n_faces:,}",
            credit=escape(f"Faces: {source}." if source else ""),
            style=live.STYLE,
            script=live.SCRIPT + (live.WEB / "explorer.js").read_text("utf-8"),
            data=json.dumps(data).replace("<", r"\u003c"),  # so that no label can end the script
        )
    )


def _projections(faces: Faces, model: Model, shown: list[int]) -> tuple[Scene, list[bytes]]:
    """One scene for all the faces, and a view for each.

    The faces share the eigenfaces as layers, and each has a slider with its own weights.
    """
    last, limits = _last_m(model), faces.value_range
    # With no Python to ask, a typed m goes to the nearest stop. So round numbers must be stops.
    stops = {*projection.stop_values(last, COUNT, 0), *(m for m in ROUND_COUNTS if m < last)}
    counts = sorted(map(int, stops))
    start = min(counts, key=lambda m: abs(m - 60))
    icons = projection.icons_of(model, counts, limits)
    sliders: list[Slider] = []
    views = []
    for place, index in enumerate(shown):
        image, name = faces.images[index], f"m{place}"
        subject = projection.Subject.of(model, image)
        weights, text = subject.weights, partial(subject.readout, model)
        terms = [(0, 1.0), *((k, float(f"{w:.5g}")) for k, w in enumerate(weights[:last], 1))]
        slider = projection.m_slider(model, COUNT, counts, text, partial(_first, terms))
        sliders.append(replace(slider, name=name))
        panels = [
            (Panel("Original", image, limits, "grey"), Motion(0, [(1 + last + place, 1)])),
            (Panel("≈ Projection", image, limits, "grey"), Motion()),
        ]
        # The pictures are in the scene, so each view brings only its own weights.
        written = projection.written_sum(weights, counts, lambda shown: dict.fromkeys(shown, ""))
        values = {name: (start, text(start))}
        views.append(make_view(panels, values, exact=False, key="sum", m=start, sum=written))
    layers = [model.mean, *model.eigenfaces[:last], *faces.images[shown]]
    pictures = {k: (icon, "") for k, icon in icons.items()}
    return make_scene(sliders, layers, budget=PROJECTION_BUDGET, sum=pictures), views


def _first(terms: list[tuple[int, float]], m: int) -> list[tuple[int, float]]:
    return terms[: m + 1]


def _last_m(model: Model) -> int:
    room = np.clip(PROJECTION_BUDGET // model.mean.size - 7, FEWEST_COMPONENTS, MOST_COMPONENTS)
    return min(model.rank, int(room))


def _caption(model: Model, component: int) -> str:
    return f"{component} · {model.variance_ratio[component - 1]:.1%}" if component else "Mean"
