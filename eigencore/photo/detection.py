"""Find faces with the cascade that ships inside scikit-image."""

from typing import Any

import numpy as np
from PIL import Image

from eigencore.images import Array, Floats, shape_within
from eigencore.photo.window import Sampler, Window, check_photo

PATTERN = 24  # the side of the square that the cascade was trained on
MARGIN = 6  # it expects some room around a face, which a tight portrait lacks
SCANNED_PIXELS = 120_000  # at the finest level; sets both the time and the smallest face
LEVEL_RATIO = 1.15
MOST_CANDIDATES = 40
FAINT = (
    0.4  # of the photo's contrast; the cascade is blind to contrast, so fainter votes count less
)
VOTES_FOR_FIRST, VOTES_FOR_MORE = 20, 30  # most photos have one face, so lean towards that


def find_faces(photo: Array) -> list[Window]:
    """A square on each face in a grey photo, the surest first."""
    from skimage.data import lbp_frontal_face_cascade_filename
    from skimage.feature import Cascade

    cascade = Cascade(lbp_frontal_face_cascade_filename())  # one a call, so threads share nothing
    candidates = _cluster(_scan(cascade, check_photo(photo)))
    faint = FAINT * float(photo.std())
    polled = [_poll(cascade, photo, box, faint) for box in candidates]
    faces: list[Window] = []
    for votes, box in sorted(polled, key=lambda poll: -poll[0]):
        needed = VOTES_FOR_MORE if faces else VOTES_FOR_FIRST
        if votes >= needed and not any(_overlap(box, face) for face in faces):
            faces.append(box)
    return faces


def _hits(cascade: Any, image: Array) -> Floats:
    """(k, 2): the centre's x and y of every square of the pattern's size that looks like a face."""
    squares = cascade.detect_multi_scale(
        image - image.mean(),  # its running sums are float32
        scale_factor=2,
        step_ratio=1,
        min_size=(PATTERN, PATTERN),
        max_size=(PATTERN + 1, PATTERN + 1),
        min_neighbor_number=1,
        intersection_score_threshold=2,  # never merge: it would not say how many it merged
    )
    return np.reshape([(square["c"], square["r"]) for square in squares], (-1, 2)) + PATTERN / 2


def _scan(cascade: Any, photo: Array) -> Floats:
    """(k, 3): x, y and side of the hits at every size."""
    height, width = shape_within(photo.shape, SCANNED_PIXELS)
    finest = Image.fromarray(photo.astype(np.float32)).resize((width, height), Image.Resampling.BOX)
    hits = []
    # We shrink the photo, since the cascade's own scaling distorts its features by rounding.
    while min(height, width) >= PATTERN - 2 * MARGIN:
        level = np.asarray(finest.resize((width, height), Image.Resampling.HAMMING))
        across, down = photo.shape[1] / width, photo.shape[0] / height
        centres = _hits(cascade, np.pad(level, MARGIN, "edge")) - MARGIN
        hits += [(x * across, y * down, PATTERN * across) for x, y in centres]
        height, width = round(height / LEVEL_RATIO), round(width / LEVEL_RATIO)
    return np.reshape(hits, (-1, 3))


def _cluster(hits: Floats) -> list[Window]:
    """The mean of each group of like hits, the largest groups first."""
    boxes: list[Window] = []
    places = np.column_stack([hits[:, :2], np.log(hits[:, 2])])
    tolerance = np.column_stack([hits[:, [2, 2]] * 0.2, np.full(len(hits), 0.35)])
    alike = (np.abs(places[:, None] - places) < tolerance).all(axis=2)
    while alike.any() and len(boxes) < MOST_CANDIDATES:
        group = alike[alike.sum(axis=1).argmax()].copy()
        x, y, side = hits[group].mean(axis=0).tolist()
        boxes.append(Window(x, y, side, side))
        alike[group] = alike[:, group] = False
    return boxes


def _poll(cascade: Any, photo: Array, box: Window, faint: float) -> tuple[float, Window]:
    """How often a box fires when zoomed, tilted and mirrored, and the mean of those hits.

    A face keeps firing under such changes; clutter that fired by chance does not.
    """
    side = PATTERN + MARGIN
    around = box.nudged(zoom=PATTERN / side)
    views = [around.nudged(0, 0, z, t) for z in (0.82, 0.91, 1, 1.1, 1.21) for t in (-12, 0, 12)]
    images = Sampler(photo, (side, side), around).cut(views)
    votes = []
    for view, image in zip(views, images, strict=True):
        mirrored = (side, 0) + _hits(cascade, image[:, ::-1]) * (-1, 1)
        for right, down in np.vstack([_hits(cascade, image), mirrored]) / side - 0.5:
            hit = view.nudged(right, down, side / PATTERN)
            votes.append((hit.x, hit.y, hit.width, hit.height, hit.tilt))
    if not votes:
        return 0, box
    weight = float(np.interp(images.std(), (0, faint), (0, 1)))
    return weight * len(votes), Window(*np.mean(votes, axis=0).tolist())


def _overlap(a: Window, b: Window) -> bool:
    return max(abs(a.x - b.x), abs(a.y - b.y)) < 0.5 * max(a.width, b.width)
