"""A visitor's photo, and its face as the dataset would have it."""

from dataclasses import dataclass, field
from typing import Any, Self

import eigencore as ec
from eigencore.figures.live.projection import Subject, prepare
from eigencore.figures.live.scene import SCENE_BYTES
from eigencore.figures.photo import outlined
from eigencore.images import Array
from eigencore.io import open_grey
from eigencore.photo import LONGEST, FaceSpace, Placement, Window, find_faces
from eigencore.rules import Rule
from pages.ui.state import choices
from pages.ui.state.kinds import reset
from pages.ui.state.store import small_results
from pages.ui.state.view import model_of


@dataclass(frozen=True)
class Cut:
    preview: str  # the photo with the frame on it, as an image URI
    distance: float
    subject: Subject


@dataclass(eq=False)
class Photo:
    pixels: Array
    boxes: list[Window]
    # Kept so that a nudge aligns nothing again, and moving m projects nothing again.
    placements: dict[tuple[str, int], Placement] = field(default_factory=dict)
    last: dict[Any, Cut] = field(default_factory=dict)

    @classmethod
    def of(cls, file: Any) -> Self:
        pixels = open_grey(file, longest=LONGEST)
        return cls(pixels, find_faces(pixels))

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes + 2 * SCENE_BYTES

    def cut(self, faces: ec.Faces, box: int, nudge: tuple[float, ...], rule: Rule) -> Cut:
        key = (faces.digest, box, nudge, rule.name)
        if (cut := self.last.get(key)) is None:
            space = face_space(faces)
            if (start := (faces.digest, box)) not in self.placements:
                found = self.boxes[box] if self.boxes else None
                self.placements[start] = space.place(self.pixels, found)
            placed = self.placements[start].nudged(*nudge)
            image = space.cut(self.pixels, placed)
            subject = prepare(faces, model_of(faces), image, rule, psnr=False)
            preview = outlined(self.pixels, [placed.outline])
            cut = Cut(preview, space.distance(self.pixels, placed), subject)
            self.last = {key: cut}
        return cut


@small_results.remember("Learning how this dataset frames a face")
def face_space(faces: ec.Faces) -> FaceSpace:
    return FaceSpace.of(faces)


def reset_frame() -> None:
    """Go back to the photo's main face, as it was found."""
    reset(choices.BOX, *choices.NUDGES)
