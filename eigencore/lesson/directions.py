"""With all the pixels, a direction is a picture, and a weight is a dot product with it."""

from dataclasses import dataclass

import numpy as np

from eigencore.images import Array, Floats
from eigencore.pca import Model


@dataclass(frozen=True)
class Search:
    """A direction u on its way from noise to an eigenface, in equal turns."""

    directions: Floats  # (stops, ...): u, shaped like a face
    products: Floats  # (stops, ...): S u, scaled to length 1
    shares: Floats  # (stops,): how much of the total variance u keeps
    gaps: Floats  # (stops,): the angle between u and S u, in degrees


def search(model: Model, component: int, stops: int = 31) -> Search:
    """Keep turning a random direction u towards S u, until it is this eigenface (from 0).

    u stays at right angles to the earlier eigenfaces. Its path is that of exp(t S) u as t grows,
    which is the power method taken in very small steps.

    >>> from eigencore import fit
    >>> search(fit([[-2, 0], [2, 0], [0, -1], [0, 1]]), 0).shares[-1].round(9)
    np.float64(0.8)
    """
    model.require_all("Turning a random direction")
    basis, eigenvalues = model.basis, model.eigenvalues
    noise = np.random.default_rng(0).standard_normal(model.mean.size)
    inside = basis @ noise
    sign = np.copysign(1, inside[component])  # so that it ends at the eigenface, not its negative
    noise, inside = sign * noise, sign * inside
    # Coordinates: the eigenfaces, and then the rest of the noise, in which the faces do not vary.
    rest = np.sqrt(max(noise @ noise - inside @ inside, 0)) if model.rank < len(noise) else 0
    start, variances = np.append(inside, rest), np.append(eigenvalues, 0)
    start[:component] = 0
    rates = np.minimum(variances / eigenvalues[component] - 1, 0)
    times = np.append(0, np.geomspace(0.05, 1e6, 600))
    path = _unit(start * np.exp(np.outer(times, rates)))
    turned = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    times = np.interp(np.linspace(0, turned[-1], stops), turned, times)
    u = _unit(start * np.exp(np.outer(times, rates)))
    u[-1] = np.arange(len(start)) == component
    product = _unit(u * variances)

    both = np.vstack([u, product])
    of_noise = both[:, -1:] / (rest or 1)
    pictures = (both[:, :-1] - of_noise * inside) @ basis + of_noise * noise
    gaps = np.degrees(np.arccos(np.minimum((u * product).sum(axis=1), 1)))
    directions, products = pictures.reshape(2, stops, *model.mean.shape)
    return Search(directions, products, u**2 @ variances / model.total_variance, gaps)


@dataclass(frozen=True)
class DotProduct:
    """One weight, worked out pixel by pixel."""

    image: Array
    mean: Floats
    difference: Floats  # of those two
    eigenface: Floats
    products: Floats  # (h, w); in colour, a pixel's three products are added together
    totals: Floats  # (h * w,): the running total, row by row, which ends at the weight


def dot_product(model: Model, image: Array, component: int) -> DotProduct:
    """The weight of one (h, w) or (h, w, 3) image on this eigenface, counted from 0.

    >>> from eigencore import fit
    >>> model = fit([[[0, 0]], [[6, 8]]])
    >>> dot_product(model, np.array([[6, 8]]), 0).totals.round(9).tolist()
    [1.8, 5.0]
    """
    difference, eigenface = image - model.mean, model.eigenfaces[component]
    products = np.atleast_3d(difference * eigenface).sum(axis=2)
    return DotProduct(image, model.mean, difference, eigenface, products, products.cumsum())


def _unit(rows: Floats) -> Floats:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
