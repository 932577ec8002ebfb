"""Faces in ordinary photos: find them, align them, and put one into a dataset.

For example::

    space = FaceSpace.of(faces)                        # once for a dataset
    boxes = find_faces(photo)                          # the main face first
    placed = space.place(photo, boxes[0] if boxes else None).nudged(right=0, down=0, zoom=1)
    image = space.cut(photo, placed)                   # for model.reconstruct
    space.verdict(space.distance(photo, placed))       # against space.real_distances
"""

from eigencore.photo.alignment import align_face, would_gain_from_aligning
from eigencore.photo.detection import face_evidence, find_faces
from eigencore.photo.face_space import FaceSpace, Placement
from eigencore.photo.framing import eye_region, mouth_region
from eigencore.photo.window import Window

# The longer side to decode a photo at: a 12-megapixel JPEG then decodes at a quarter size.
LONGEST = 1000

__all__ = [
    "LONGEST",
    "FaceSpace",
    "Placement",
    "Window",
    "align_face",
    "eye_region",
    "face_evidence",
    "find_faces",
    "mouth_region",
    "would_gain_from_aligning",
]
