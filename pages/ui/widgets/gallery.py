"""Grids of thumbnails, some to look at and some to click."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import eigencore as ec
from eigencore.figures import slides
from eigencore.figures.pixels import Colours, Limits, around_zero, from_data_uri, png, thumbnail
from eigencore.images import Array
from pages.ui.state import address
from pages.ui.state.fits import Fit
from pages.ui.state.kinds import Choice
from pages.ui.state.store import small_results
from pages.ui.widgets.component import mount
from pages.ui.widgets.save import offer


@dataclass(frozen=True)
class Tile:
    source: str
    caption: str
    hint: str
    value: int | None = None  # what a click chooses


def gallery(
    name: str,
    tiles: Sequence[Tile],
    columns: int,
    choice: Choice[Any] | None = None,
    selected: int | None = None,
    *,
    left_out: Sequence[int] | None = None,
    style: str = "",
    about: str = "",
) -> None:
    """A click sets `choice`, if any, to the tile's value. `style` is a class in gallery.css.

    With `left_out`, a click adds the value to that list or takes it off, and `choice` is the list.
    The Save menu lists the tiles under `name`, with `about` as their caption.
    """
    data = {
        "tiles": [vars(tile) for tile in tiles],
        "columns": columns,
        "choice": choice and choice.name,
        "selected": selected,
        "style": style,
    }
    if left_out is not None:
        data |= {"left_out": list(left_out), "received": address.received()}
    # Streamlit would turn a dictionary into JSON twice.
    mount("gallery", key=f"gallery-{name}", data=json.dumps(data).encode())

    def sheet() -> bytes:
        pictures = ((from_data_uri(tile.source), tile.caption) for tile in tiles)
        return png(slides.sheet(pictures, columns, about))

    if tiles and style != "strip":
        offer(name, "png", about, sheet)


def image_tiles(
    images: Iterable[Array],
    captions: Iterable[str],
    limits: Limits | None,
    colours: Colours = "grey",
) -> list[Tile]:
    """Tiles to look at."""
    pairs = zip(images, captions, strict=True)
    return [Tile(thumbnail(image, limits, colours), caption, caption) for image, caption in pairs]


def numbered_tiles(patterns: Iterable[Array], kind: str) -> list[Tile]:
    """Tiles of signed pictures, counted from 1. `kind` is a name such as "Eigenface"."""
    return [
        Tile(thumbnail(image, around_zero(image)), str(k), f"{kind} {k}")
        for k, image in enumerate(patterns, 1)
    ]


def face_tile(
    faces: ec.Faces, face: int | np.integer, caption: str = "", pixels: int = 12_000
) -> Tile:
    """A tile that chooses this face."""
    face = int(face)
    hint = faces.describe(face) + ("" if faces.names is None else f" · {faces.names[face]}")
    return Tile(face_thumbnail(faces, face, pixels), caption, hint, face)


@small_results.remember()
def face_thumbnail(faces: ec.Faces, face: int, pixels: int) -> str:
    return thumbnail(faces.images[face], faces.value_range, pixels=pixels)


@small_results.remember()
def eigenface_tiles(fit: Fit, components: Sequence[int], colours: Colours = "grey") -> list[Tile]:
    """Tiles that choose these components, which are counted from 1."""
    rows, tiles = [k - 1 for k in components], []
    shares = 100 * fit.model.variance_ratio[rows]
    for k, image, share in zip(components, fit.model.eigenfaces[rows], shares, strict=True):
        caption = f"{k} · {share:.1f}%" if share >= 1 else f"{k} · {share:.2g}%"
        source = thumbnail(image, around_zero(image), colours)
        tiles.append(Tile(source, caption, f"Eigenface {k}", k))
    return tiles
