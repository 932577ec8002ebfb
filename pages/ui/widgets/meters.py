"""Numbers, bars and thumbnails that follow m's slider during a drag."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pages.ui.state import address
from pages.ui.widgets.component import mount

type Colour = Literal["blue", "orange", "grey"]


class Reading(NamedTuple):
    """What a meter shows at one m. All of it is plain text."""

    value: str
    note: str = ""
    bar: float | None = None  # from 0 to 1
    colour: Colour = "blue"  # of the bar, or else beside the note
    picture: int | None = None  # a key of `pictures`


@dataclass(frozen=True)
class Meter:
    title: str
    readings: Sequence[Reading]  # indexed by m; the last one holds for any larger m
    at_rest: Reading | None = None  # where a more exact one is known for the chosen m


def pack(shown: Sequence[Meter], pictures: Mapping[int, str] | None = None) -> str:
    """The meters as JSON, which is worth caching if they are long. `pictures` holds image URIs."""
    return json.dumps({"meters": shown, "pictures": pictures}, default=vars)


def meters(
    key: str, packed: str, m: int, style: Literal["scores", "wide", "rows", "portrait"]
) -> None:
    """Show the meters from `pack` at m. `style` is a class in meters.css."""
    about = {"m": m, "style": style, "received": address.received()}
    mount("meters", key=f"meters-{key}", data=f"[{json.dumps(about)},{packed}]".encode())
