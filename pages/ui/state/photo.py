"""A visitor's photo, and its face as the dataset would have it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import eigencore as ec
from eigencore.figures.live import rebuilt
from eigencore.figures.live.projection import STRIP
from eigencore.figures.live.scene import SCENE_BYTES, Scene
from eigencore.figures.photo import outlined
from eigencore.figures.pixels import thumbnail
from eigencore.images import Array, Floats
from eigencore.io import open_photo
from eigencore.photo import LONGEST, FaceSpace, Window, find_faces
from eigencore.rules import Rule
from pages.ui.state.fits import Fit
from pages.ui.state.store import Store, small_results
from pages.ui.state.waiting import with_bar

type Models = Mapping[str, ec.Appearance]  # by name
type Nudge = tuple[float, ...]  # for `Placement.nudged`


@dataclass(frozen=True)
class Cut:
    """The face in one frame, and all about it that does not depend on m."""

    image: Floats
    preview: str  # the photo with the frame on it, as an image URI
    distance: float
    weights: dict[str, Floats]  # by the model's name
    strip: dict[int, str]  # the first model's drawing at a few m, as image URIs
    scene: Scene


@dataclass(eq=False)
class Photo:
    pixels: Array
    boxes: list[Window]
    # Kept here, not in a shared store, so that nothing of the photo outlasts it.
    cuts: Store = field(default_factory=partial(Store, 2 * SCENE_BYTES, most_items=1))

    @classmethod
    def of(cls, file: Any) -> Self:
        pixels = open_photo(file, longest=LONGEST, colour=True)
        return cls(pixels, find_faces(pixels))

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes + int(self.cuts.items.maxsize)

    def is_cut_for(self, faces: ec.Faces) -> bool:
        with self.cuts.lock:
            return any(digest == faces.digest for digest, *_ in self.cuts.items)

    def cut(
        self, fit: Fit, rule: Rule, models: Models, box: int = 0, nudge: Nudge = (0, 0, 1, 0)
    ) -> Cut:
        """The face in this box and frame. It is kept, even if a click has ended the wait."""
        key = (fit.faces.digest, fit.model.rank, rule.name, *models, box, nudge)

        def work() -> Cut:
            self.cuts.put(key, cut := self._cut(fit, rule, models, box, nudge))
            return cut

        return self.cuts.get(key) or with_bar("Rebuilding the face", work)

    def _cut(self, fit: Fit, rule: Rule, models: Models, box: int, nudge: Nudge) -> Cut:
        space = face_space(fit.faces)
        placed = space.place(self.pixels, self.boxes[box] if self.boxes else None).nudged(*nudge)
        image = space.cut(self.pixels, placed)
        weights = {name: model.project(image) for name, model in models.items()}
        drawn_by = ways(models, weights)
        first = next(iter(drawn_by.values()))
        counts = sorted({min(m, first.most) for m in STRIP})
        stages = (thumbnail(stage, fit.faces.value_range) for stage in first.at(counts))
        return Cut(
            image,
            outlined(self.pixels, [placed.outline]),
            space.distance(self.pixels, placed),
            weights,
            dict(zip(counts, stages, strict=True)),
            rebuilt.scene(fit.model, rule, image, drawn_by),
        )


def ways(models: Models, weights: Mapping[str, Floats]) -> dict[str, rebuilt.Way]:
    """How each model draws the face from its first m weights."""
    return {name: rebuilt.from_weights(model, weights[name]) for name, model in models.items()}


@small_results.remember("Learning how this dataset frames a face")
def face_space(faces: ec.Faces) -> FaceSpace:
    return FaceSpace.of(faces)
