"""A visitor's photo, and its face as the dataset would have it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import eigencore as ec
from eigencore.figures.live import rebuilt
from eigencore.figures.live.scene import SCENE_BYTES
from eigencore.figures.photo import outlined
from eigencore.images import Array, Floats
from eigencore.io import open_photo
from eigencore.photo import LONGEST, FaceSpace, Window, find_faces
from eigencore.rules import Rule
from pages.ui.state import choices
from pages.ui.state.fits import model_of
from pages.ui.state.kinds import reset
from pages.ui.state.store import small_results


@dataclass(frozen=True)
class Cut:
    """The face in one frame, and all about it that does not depend on m."""

    image: Floats
    preview: str  # the photo with the frame on it, as an image URI
    distance: float
    weights: dict[str, Floats]  # by the model's name
    scene: bytes


@dataclass(eq=False)
class Photo:
    pixels: Array
    boxes: list[Window]
    # Kept here, not in a shared store, so that nothing of the photo outlasts it.
    last: dict[Any, Cut] = field(default_factory=dict)

    @classmethod
    def of(cls, file: Any) -> Self:
        pixels = open_photo(file, longest=LONGEST, colour=True)
        return cls(pixels, find_faces(pixels))

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes + 2 * SCENE_BYTES

    def cut(
        self,
        faces: ec.Faces,
        models: Mapping[str, ec.Appearance],
        box: int,
        nudge: tuple[float, ...],
        rule: Rule,
    ) -> Cut:
        key = (faces.digest, *models, box, nudge, rule.name)
        if (cut := self.last.get(key)) is None:
            space = face_space(faces)
            placed = space.place(self.pixels, self.boxes[box] if self.boxes else None)
            placed = placed.nudged(*nudge)
            image = space.cut(self.pixels, placed)
            weights = {name: model.project(image) for name, model in models.items()}
            cut = Cut(
                image,
                outlined(self.pixels, [placed.outline]),
                space.distance(self.pixels, placed),
                weights,
                rebuilt.scene(model_of(faces), rule, image, ways(models, weights)),
            )
            self.last = {key: cut}
        return cut


def ways(
    models: Mapping[str, ec.Appearance], weights: Mapping[str, Floats]
) -> dict[str, rebuilt.Way]:
    """How each model draws the face from its first m weights."""
    return {name: rebuilt.from_weights(model, weights[name]) for name, model in models.items()}


@small_results.remember("Learning how this dataset frames a face")
def face_space(faces: ec.Faces) -> FaceSpace:
    return FaceSpace.of(faces)


def reset_frame() -> None:
    """Go back to the photo's main face, as it was found."""
    reset(choices.BOX, *choices.NUDGES)
