"""Put the face in a photo into a dataset: find it, frame it, cut it out and judge it.

For example::

    space = FaceSpace.of(faces)                        # once for a dataset
    boxes = find_faces(photo)                          # the surest first
    placed = space.place(photo, boxes[0] if boxes else None).nudged(right=0, down=0, zoom=1)
    image = space.cut(photo, placed)                   # for model.reconstruct
    space.verdict(space.distance(photo, placed))       # against space.real_distances
"""

from eigencore.photo.detection import face_evidence, find_faces
from eigencore.photo.face_space import FaceSpace, Placement
from eigencore.photo.window import Window

# The longer side to decode a photo at: a 12-megapixel JPEG then decodes at a quarter size.
LONGEST = 1000

__all__ = ["LONGEST", "FaceSpace", "Placement", "Window", "face_evidence", "find_faces"]
