"""Put the face in a photo into a dataset: find it, frame it, cut it out and judge it.

space = FaceSpace.of(faces)                        # once for a dataset
boxes = find_faces(photo)                          # the surest first
frame = space.place(photo, boxes[0] if boxes else None).nudged(right=0, down=0, zoom=1)
image = space.cut(photo, frame)                    # for model.reconstruct
space.verdict(space.distance(photo, frame))        # against space.real_distances
"""

from eigencore.photo.detection import find_faces
from eigencore.photo.space import FaceSpace
from eigencore.photo.window import Window

# The longer side to decode a photo at: a 12-megapixel JPEG then decodes at a quarter size.
LONGEST = 1000

__all__ = ["LONGEST", "FaceSpace", "Window", "find_faces"]
