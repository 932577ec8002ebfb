"""Photos made from the built-in faces, with the true place of each eye."""

from functools import cache
from pathlib import Path

import numpy as np
import skimage.data
from PIL import Image

import eigencore as ec

# Both are model-labelled, with MediaPipe. This is (400, 3, 2), for the two eyes and the mouth.
LANDMARKS = np.loadtxt(Path(__file__).parents[1] / "tools/orl_landmarks.csv", delimiter=",")
LANDMARKS = LANDMARKS.reshape(-1, 3, 2)
ASTRONAUT_EYES = np.array([[203.6, 101.7], [246.8, 103.8]])


@cache
def thing(name):
    return getattr(skimage.data, name)()


def scene(*pastes, size=(400, 300)):
    """Built-in faces on a brick wall, each given as (index, left, top, scale)."""
    wall = Image.fromarray(thing("brick")).resize(size)
    for index, left, top, scale in pastes:
        face = Image.fromarray(ec.sample().images[index])
        wall.paste(face.resize((round(92 * scale), round(112 * scale))), (left, top))
    return np.asarray(wall)


def eyes_of(index, left, top, scale):
    return LANDMARKS[index, :2] * scale + (left, top)


def likeness(image, other):
    return np.corrcoef(image.ravel(), other.ravel())[0, 1]
