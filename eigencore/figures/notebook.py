"""The main figures in one line each.

They are Pillow images, so a notebook shows them, they survive its export to HTML or PDF, and
`.save("name.png")` writes them.
"""

import numpy as np
from PIL import Image, ImageDraw

from eigencore.faces import Faces
from eigencore.figures import slides
from eigencore.figures.live import projection
from eigencore.figures.pixels import around_zero, coloured, levels, own_limits
from eigencore.figures.style import BLUE, GREY, ORANGE
from eigencore.images import Array
from eigencore.pca import Model, check_count


def gallery(source: Faces | Model, count: int = 15, columns: int = 8) -> Image.Image:
    """A sheet of `count` faces spread over a dataset, or of a model's mean and first eigenfaces.

    >>> import eigencore as ec
    >>> gallery(ec.fit(ec.sample()[:20]), 7).mode
    'RGB'
    """
    tiles: list[tuple[Array, str]]
    if isinstance(source, Faces):
        shown = np.unique(np.linspace(0, len(source) - 1, count).astype(int))
        limits = source.value_range
        tiles = [(levels(source.images[i], limits), f"face {i}") for i in shown]
    elif source.mean.ndim < 2:
        raise ValueError("This model is of flat vectors. Fit it to images to see its eigenfaces.")
    else:
        tiles = [(levels(source.mean, own_limits(source.mean)), "mean")]
        for k, image in enumerate(source.eigenfaces[:count]):
            caption = f"{k + 1} · {source.variance_ratio[k]:.1%}"
            tiles.append((levels(image, around_zero(image)), caption))
    pictures = ((coloured(image, "grey"), caption) for image, caption in tiles)
    return slides.sheet(pictures, columns, repr(source).strip("<>"), height=112)


def compare(faces: Faces, model: Model, m: int, face: int = 0) -> Image.Image:
    """One face beside its projection onto m eigenfaces and the residual, each with a colorbar.

    >>> import eigencore as ec
    >>> faces = ec.sample()[:20]
    >>> compare(faces, ec.fit(faces), m=10, face=3).mode
    'RGB'
    """
    image, m = faces.images[face], check_count(m, model.rank)
    subject = projection.Subject.of(model, image)
    panels = projection.panels(model, subject, m, faces.value_range, residual=True)
    caption = f"{faces.describe(face)} · {subject.readout(model, m)}"
    return slides.picture(panels, caption, height=336)


def scree(model: Model, count: int = 50) -> Image.Image:
    """The share of the variance of each of the first `count` components, and their running sum.

    >>> import eigencore as ec
    >>> scree(ec.fit(ec.sample()[:20])).size
    (760, 400)
    """
    shares, kept = model.variance_ratio[:count], model.variance_kept[: count + 1]
    page, font = Image.new("RGB", (760, 400), "white"), slides.font(18)
    draw, step = ImageDraw.Draw(page), 680 / (len(shares) + 0.5)

    def at(component: float, share: float) -> tuple[float, float]:
        return 60 + step * component, 340 - 300 * share

    for share in np.linspace(0, 1, 5):
        draw.line([at(0, share), at(len(shares) + 0.5, share)], "#e0e2e4")
        draw.text(at(-8 / step, share), f"{share:.0%}", slides.INK, font, "rm")
    for k, share in enumerate(shares, 1):
        draw.rectangle([at(k - 0.4, share), at(k + 0.4, 0)], BLUE)
        if k == 1 or k % max(1, len(shares) // 10) == 0:
            draw.text(at(k, -0.02), str(k), slides.INK, font, "mt")
    draw.line([at(m, share) for m, share in enumerate(kept)], ORANGE, 3)
    draw.text((400, 392), "Component", GREY, font, "ms")
    draw.text((60, 24), "Each component's share of the variance", BLUE, font, "ls")
    draw.text((740, 24), f"Running sum: {kept[-1]:.1%} at m = {len(shares)}", ORANGE, font, "rs")
    return page
