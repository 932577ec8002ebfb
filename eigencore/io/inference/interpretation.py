"""Parsed files -> faces, with an account of every choice that was made on the way."""

from dataclasses import dataclass, replace
from math import prod

import numpy as np

from eigencore.errors import DataError
from eigencore.faces import Faces, Layout, Order
from eigencore.images import Array, Shape, shrink
from eigencore.io import limits, naming, pixels
from eigencore.io.contents import IMAGE_FILES, Contents, LeftOut, Variable
from eigencore.io.errors import NotImages
from eigencore.io.gathering.formats import WHAT_LOADS
from eigencore.io.inference import labels as labelling
from eigencore.io.inference.arrangement import Arrangement, Known, arrange
from eigencore.io.inference.layout import LARGEST, MIN_PIXELS, plausible_shapes, sample

SCALE_RATIO = 5  # a train and a test set whose spreads differ more are not on one scale
CENTRED_RATIO = 0.1  # not 0, since the mean may have been that of other faces too


@dataclass(frozen=True)
class Reading:
    """The faces, how they were read, and the other ways in which they could be."""

    faces: Faces
    summary: str
    variable: str
    variables: list[str]
    labels: str | None
    label_sources: list[str]
    shape: Shape  # what `shape=` corrects: the upright size before any `resolution` is applied
    shapes: list[Shape]
    faces_axis: int
    left_out: LeftOut
    is_centred: bool = False  # the mean face was taken off before saving


def interpret(
    contents: Contents,
    *,
    variable: str | None = None,
    labels: str | bool | None = None,
    shape: Shape | None = None,
    order: Order | None = None,
    upside_down: bool | None = None,
    faces_axis: int | None = None,
) -> Reading:
    """Find the faces in what `read` returned. The keywords, as in `load`, correct the guesses.

    `variable` and `labels` take names that a `Reading` offers.

    >>> import io, eigencore as ec
    >>> np.save(file := io.BytesIO(), ec.sample().vectors.T)
    >>> interpret(ec.io.read(file)).summary
    '400 faces of 112x92 from the file, one a column, stored row by row; no labels.'
    """
    if order not in (None, "C", "F"):
        raise ValueError(f'order must be "C" (row by row) or "F" (by columns), not {order!r}.')
    shape = pixels.checked_shape("shape", shape)
    candidates = _candidates(contents)
    if variable is not None:
        _check_offered(contents, "variable", variable, list(candidates))
    tried = candidates if variable is None else {variable: candidates[variable]}
    counts = labelling.label_counts(contents)
    known = Known(shape, order, upside_down, faces_axis, contents.colour, counts)
    variable, parts = _first_with_faces(tried, known)

    annotations = [labelling.Annotations(contents, part) for part in parts]
    sources = labelling.labellings(annotations)
    offered = {source.name: source for source in sources}
    if isinstance(labels, str):
        _check_offered(contents, "label source", labels, list(offered))
        chosen = offered.get(labels)
    elif labels is False:
        chosen = None
    else:
        labelling.check_none_is_lost(annotations, sources)
        chosen = next((source for source in sources if source.is_likely), None)

    layout = parts[0].layout
    if upside_down is not None:
        layout = replace(layout, upside_down=bool(upside_down))
    faces = _assemble(annotations, layout, None if chosen is None else chosen.spelt_alike())
    label_name = None if chosen is None else chosen.name
    return Reading(
        faces=faces,
        summary=_summary(parts, layout, faces, label_name, len(candidates) > 2 * len(parts) - 1),
        variable=variable,
        variables=list(candidates),
        labels=label_name,
        label_sources=list(offered),
        shape=layout.shape,
        shapes=sorted({layout.shape, *plausible_shapes(prod(layout.shape))}, reverse=True),
        faces_axis=parts[0].faces_axis,
        left_out=[*contents.left_out, *_unused(contents, parts, sources)],
        is_centred=_is_centred(faces),
    )


def _candidates(contents: Contents) -> dict[str, list[Variable]]:
    """The arrays and train/test pairs that could be the faces, likeliest first."""
    if not (arrays := contents.arrays):
        raise _nothing_to_fit(contents)
    train, test = ([v for v in arrays if v.role == role] for role in ("train", "test"))
    pairs = [
        [first, second]
        for first in train
        for second in test
        if naming.without_role(first.title) == naming.without_role(second.title)
        or len(train) == len(test) == 1
    ]

    def likelihood(group: list[Variable]) -> tuple[int, ...]:
        first = group[0]
        # A saved workspace holds a covariance matrix too, whose rows look much like faces.
        is_not_square = len(set(first.values.shape)) > 1
        is_named = first.layout is not None or not first.key or naming.means_pixels(first.key)
        size, is_derived = sum(part.values.size for part in group), naming.means_derived(first.key)
        return is_named, is_not_square, size, not is_derived, first.values.ndim

    groups = sorted([*pairs, *([array] for array in arrays)], key=likelihood, reverse=True)
    return {" + ".join(map(contents.name_of, group)): group for group in groups}


def _nothing_to_fit(contents: Contents) -> DataError:
    reasons = "".join(f" {name} is {reason}." for name, reason in contents.left_out[:3])
    if not contents.vectors:
        return DataError(f"{contents.name} holds no faces.{reasons} {WHAT_LOADS}")
    vector = max(contents.vectors, key=len)
    table = [v for v in contents.vectors if v.file == vector.file and len(v) == len(vector)]
    if (numeric := sum(v.values.dtype.kind != "U" for v in table)) > 1:
        return DataError(
            f"{vector.file} has only {numeric} columns of numbers, too few to be the pixels of a "
            f"face (at least {MIN_PIXELS}). Load a table with one face in each row.{reasons}"
        )
    if vector.values.dtype.kind == "U":
        return DataError(f"{vector.title} holds text, not an array of pixels. {WHAT_LOADS}")
    return DataError(
        f"{vector.title} is a 1-D array of {len(vector):,} values: one face, or a list of labels. "
        f"PCA needs at least two faces, one a row; labels load together with them.{reasons}"
    )


def _check_offered(contents: Contents, what: str, name: str, offered: list[str]) -> None:
    if name not in offered:
        choices = f"Choose from: {', '.join(offered)}." if offered else "It has none."
        raise DataError(f"{contents.name} has no {what} called {name!r}. {choices}")


def _first_with_faces(
    candidates: dict[str, list[Variable]], known: Known
) -> tuple[str, list[Arrangement]]:
    refusals = []
    for name, (first, *rest) in candidates.items():
        try:
            part = arrange(first, known)
        except NotImages as refusal:
            refusals.append(refusal)
        else:
            return name, [part, *(_matching(part, test) for test in rest)]
    raise refusals[0]


def _matching(train: Arrangement, variable: Variable) -> Arrangement:
    """The test half of a pair, which must be laid out and scaled as the training half is."""
    pair = f"{train.variable.title} and {variable.title}"
    layout, is_grey = train.layout, train.layout.channels == "grey"
    try:
        test = arrange(variable, Known(layout.shape, layout.order, False, colour=not is_grey))
        if test.layout.channels != layout.channels:
            raise DataError("Only one of them is in colour.")
    except DataError as error:
        raise DataError(
            f"{pair} are named as a pair, but their faces differ in size or colour: the arrays are "
            f"{train.variable.values.shape} and {variable.values.shape}. Load one of them alone."
        ) from error
    samples = [sample(part.vectors) for part in (train, test)]
    narrow, wide = sorted(values.std() for values in samples)
    negative = sorted((values < 0).mean() for values in samples)
    if wide > SCALE_RATIO * narrow > 0 or (negative[0] == 0 and negative[1] > 0.25):
        ranges = " against ".join(f"{values.min():.3g} to {values.max():.3g}" for values in samples)
        raise DataError(
            f"{pair} are not on the same value scale (about {ranges}). "
            "Save both on one scale, or load one of them alone."
        )
    return test


def _assemble(
    annotations: list[labelling.Annotations], layout: Layout, labels: Array | None
) -> Faces:
    contents, parts = annotations[0].contents, [each.part for each in annotations]
    title = " + ".join(part.variable.title for part in parts)
    counts = [len(part.vectors) for part in parts]
    shape = pixels.within(layout.shape, contents.resolution)
    limits.check_faces(title, sum(counts), (*shape, *layout.image_shape[2:]))
    largest = max(map(_largest_value, parts))
    stacks = [shrink(layout.to_images(part.vectors), shape) for part in parts]
    names = [each.names for each in annotations if each.names is not None]
    is_pair = len(parts) == 2
    faces = Faces.of(
        np.concatenate(stacks) if is_pair else stacks[0],
        labels,
        is_test=np.repeat([False, True], counts) if is_pair else annotations[0].held_out(),
        names=np.concatenate(names) if len(names) == len(parts) else None,
        order=layout.order,
        upside_down=layout.upside_down,
        planar=layout.channels == "planar",
    )
    _check_variance(title, faces, largest)
    return faces


def _largest_value(part: Arrangement) -> float:
    """The largest magnitude, once every value is known to be usable."""
    if part.vectors.dtype == np.uint8:
        return 255
    extremes = (part.vectors.min(axis=1), part.vectors.max(axis=1))
    largest = np.abs(np.array(extremes, dtype=float)).max(axis=0)
    if len(bad := np.flatnonzero(~(largest < LARGEST))):
        what = "NaN or infinite values" if not np.isfinite(largest[bad[0]]) else "enormous values"
        raise DataError(
            f"{part.variable.title} holds {what} in {len(bad):,} of its faces, first in face "
            f"{bad[0]} (counting from 0). Fill those in, or remove those faces."
        )
    return float(largest.max())


def _check_variance(title: str, faces: Faces, largest: float) -> None:
    training = np.flatnonzero(~faces.is_test)
    which = "training face" if faces.is_test.any() else "face"
    if len(training) < 2:
        raise DataError(
            f"{title} holds {'only one' if len(training) else 'no'} {which}, and PCA needs at "
            "least two. Load all the faces together."
        )
    rounding = 4 * np.finfo(float).eps * largest * (len(faces) ** 0.5 + prod(faces.shape) ** 0.5)
    first, noise = faces.images[training[0]].astype(float), max(rounding, 1 / LARGEST)
    if not any(np.abs(faces.images[row] - first).max() > noise for row in training[1:]):
        raise DataError(
            f"All {len(training):,} {which}s in {title} are identical, so there is no variance to "
            "find. Load faces that differ."
        )


def _is_centred(faces: Faces) -> bool:
    """Whether the mean training face is next to nothing beside the faces themselves."""
    if (values := sample(faces.images)).min() >= 0:
        return False
    is_training = np.expand_dims(~faces.is_test, tuple(range(1, values.ndim)))
    mean = faces.images.mean(axis=0, dtype=float, where=is_training)
    return bool(np.abs(mean).mean() < CENTRED_RATIO * np.abs(values).mean())


def _unused(
    contents: Contents, parts: list[Arrangement], sources: list[labelling.Labelling]
) -> LeftOut:
    """Whole files that were read but gave nothing."""
    used = [part.variable for part in parts] + [v for source in sources for v in source.origins]
    files = dict.fromkeys(variable.file for variable in contents.variables)
    return [
        (file or IMAGE_FILES, "neither the chosen faces nor labels for them")
        for file in files
        if all(variable.file != file for variable in used)
    ]


def _summary(
    parts: list[Arrangement],
    layout: Layout,
    faces: Faces,
    labels: str | None,
    was_a_choice: bool,
) -> str:
    first = parts[0]
    stored = first.variable.stored_shape or layout.shape
    if first.variable.stored_shape and layout.order == "F":
        stored = stored[::-1]
    source = " + ".join(part.variable.title for part in parts)
    order = "column by column" if layout.order == "F" else "row by row"
    unknown = 0 if faces.labels is None else int((faces.labels == "").sum())
    # Each phrase comes with whether it applies.
    details = {
        f"{len(faces):,} faces of {stored[0]}x{stored[1]} from {source}": True,
        "in colour": faces.is_colour,
        "the likeliest of several arrays": was_a_choice,
        first.form: first.form,
        f"stored {order}": first.form or layout.order == "F",
        "turned right side up": layout.upside_down,
        first.variable.note: first.variable.note,
        **{f"the {name} is not pixels": name != labels for name in first.columns},
        f"reduced to {faces.shape[0]}x{faces.shape[1]}": faces.shape != stored,
    }
    clauses = {
        ", ".join(phrase for phrase, applies in details.items() if applies): True,
        f"{len(faces.people):,} different labels from {labels}" if labels else "no labels": True,
        f"{unknown:,} face{'s' * (unknown != 1)} without a label": unknown,
        f"{faces.is_test.sum():,} held out for testing": faces.is_test.any(),
    }
    return "; ".join(clause for clause, applies in clauses.items() if applies) + "."
