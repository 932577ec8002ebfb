"""Make eigencore/data/landmark_steps.npy. Run `python -m tools.train_landmarks` from the root."""

from pathlib import Path

import cv2
import numpy as np

import eigencore as ec
from eigencore.images import Array, Floats
from eigencore.photo.landmarks import LANDMARKS, ZOOMS, box_on, edges
from eigencore.photo.window import Window

ROOT = Path(__file__).parents[1]
COPIES = 24  # of each face, each disguised in its own way
RIDGE = 0.002  # for each example
MARGIN = 24

rng = np.random.default_rng(0)


def cloud(shape: tuple[int, ...], cells: int) -> Array:
    """Smooth noise, with about this many blobs across."""
    return cv2.resize(rng.normal(size=(cells, cells)), shape[::-1], interpolation=cv2.INTER_CUBIC)


def disguised(face: Array, landmarks: Floats) -> tuple[Array, Floats]:
    """The face as another camera might see it: other background, light, proportions and blur."""
    image, landmarks = np.pad(face / 255, MARGIN, "edge"), landmarks + MARGIN
    box = box_on(landmarks)
    across, down = box.to_shares(np.dstack(np.indices(image.shape)[::-1])).transpose(2, 0, 1)
    if rng.random() < 0.6:
        outside = (8 * (np.hypot(across / 0.5, down / rng.uniform(0.5, 0.8)) - 1)).clip(0, 1)
        clutter = rng.random() + 0.2 * cloud(image.shape, 6) + 0.1 * cloud(image.shape, 24)
        image += outside * (clutter - image)
    if rng.random() < 0.2:  # a hand, a fringe or a glint on glasses
        x, y = rng.uniform(-0.5, 0.5, 2)
        image[np.hypot(across - x, down - y) < rng.uniform(0.04, 0.16)] = rng.random()
    shadow = np.tanh(across * rng.uniform(2, 15)) * rng.normal(0, 0.35)
    light = np.exp(shadow + rng.uniform(0, 0.3) * cloud(image.shape, 6))
    image = image.clip(0, 1) ** np.exp(rng.normal(0, 0.5)) * light

    scale = np.exp(rng.uniform(-1.2, 0) + rng.normal(0, 0.04, 2))
    size = np.rint(scale * image.shape[::-1]).astype(int)
    landmarks = landmarks * size / image.shape[::-1]
    image = cv2.resize(image, size.tolist(), interpolation=cv2.INTER_AREA)
    image += rng.normal(0, rng.uniform(0, 0.04) * image.mean(), image.shape)
    if rng.random() < 0.5:
        image, landmarks = image[:, ::-1], landmarks[[1, 0, 2]] * (-1, 1) + (size[0], 0)
    return image.astype(np.float32), landmarks


def misplaced(box: Window, amount: float) -> Window:
    """An amount of 1 is somewhat worse than the detector's usual error."""
    right, down, zoom, tilt = amount * rng.normal(0, (0.06, 0.06, 0.13, 11))
    return box.nudged(right, down, np.exp(zoom), tilt)


def train(faces: Array, landmarks: Floats) -> Array:
    """(steps, edges, 6). Each step learns to undo the error that the steps before it leave."""
    steps: list[Array] = []
    for zoom in ZOOMS:
        seen, errors = [], []
        for face, marks in [*zip(faces, landmarks, strict=True)] * COPIES:
            image, truth = disguised(face, marks)
            box = misplaced(box_on(truth), 1)
            for earlier, weights in zip(ZOOMS, steps, strict=False):
                moves = (edges(image, box, earlier) @ weights).reshape(3, 2)
                box = box_on(box.to_photo(LANDMARKS + moves))
            box = misplaced(box, 0.15)  # strangers are left further off than these faces are
            seen.append(edges(image, box, zoom))
            errors.append((box.to_shares(truth) - LANDMARKS).ravel())
        x, y = np.array(seen), np.array(errors, np.float32)
        penalty = RIDGE * len(x) * np.eye(x.shape[1])
        steps.append(np.linalg.solve(x.T @ x + penalty, x.T @ y).astype(np.float16))
        print(f"step {len(steps)}: error {np.abs(x @ steps[-1] - y).mean():.4f} of a box")
    return np.array(steps)


if __name__ == "__main__":
    labelled = np.loadtxt(ROOT / "tools/orl_landmarks.csv", delimiter=",").reshape(-1, 3, 2)
    np.save(ROOT / "eigencore/data/landmark_steps.npy", train(ec.sample().images, labelled))
