"""Variance: what it takes to store the faces at m."""

import eigencore as ec
from eigencore import compression
from pages.ui.state.fits import model_of
from pages.ui.state.store import small_results
from pages.ui.state.view import View
from pages.ui.widgets.meters import Meter, Reading, meters, pack


def storage(view: View) -> None:
    """The count of numbers as pixels and after PCA, following the drag."""
    meters("storage", _storage_meters(view.faces), view.m, "wide")


@small_results.remember()
def _storage_meters(faces: ec.Faces) -> str:
    model = model_of(faces)
    raw = model.n_faces * model.mean.size
    before, after = [], []
    for m in range(model.rank + 1):
        parts = compression.stored_numbers(model, m)
        stored = sum(parts.values())
        longest = max(raw, stored)
        terms = " + ".join(f"{part.lower()} {count:,}" for part, count in parts.items())
        value = f"{stored:,} numbers, or {stored / raw:.1%}"
        before.append(Reading(f"{raw:,} numbers", "", round(raw / longest, 3), "grey"))
        after.append(Reading(value, f"At m = {m}: {terms}", round(stored / longest, 3)))
    as_pixels = Meter(f"The {model.n_faces:,} training faces as pixels", before)
    return pack([as_pixels, Meter("The same faces after PCA", after)])
