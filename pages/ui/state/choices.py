"""Every choice that a visitor can make: its name in the address, its type and its default."""

from typing import Any, get_args

from eigencore.checking import Kind
from eigencore.figures.live import lab
from eigencore.figures.pixels import Colours
from eigencore.images import Shape
from eigencore.rules import RULES
from pages.ui.state.kinds import Among, Choice, Number, Numbers, Option, Switch

# The dataset
DATA = Choice[str]("data")
UPLOAD = Choice[str]("upload")  # files that are still being read
RESOLUTION = Among[Shape]("resolution")
HOLDOUT = Among[Any]("holdout")  # percent; None keeps the dataset's own split
GREY = Switch("grey")
WITHOUT = Numbers("without")  # the faces that are left out
PERSON = Among[int]("person")
FACES_PAGE = Number("faces_page", 1, 1)

# Corrections to how the files were read, named after the keywords of `load`
ALIGN = Among[bool | None]("align")
VARIABLE = Among[str | None]("variable")
LABELS = Choice[str | bool]("labels")
FACES_AXIS = Among[int | None]("faces_axis")
ORDER = Among[str | None]("order")
UPSIDE_DOWN = Among[bool | None]("upside_down")
SHAPE = Numbers("shape")

# One face and one m hold on every page
FACE = Number("face", 0, 0)
RULE = Option("rule", {name: rule.title for name, rule in RULES.items()})
M = Number("m", 60, 0)
ABOVE = Number("above", 0.01, 0.0, 1)
REACH = Number("reach", 0.9, 0.0, 1)

# Home
CREDIT = Choice[str]("credit")  # for the faces in a saved lesson

# Learn
STEP = Option(
    "step",
    {
        name: name.title()
        for name in (
            *("numbers", "points", "line", "eigenvector", "eigenface"),
            *("weight", "sum", "bases", "parts", "shift"),
        )
    },
)
LENS = Numbers("lens")  # a pixel's row and column
PIXEL_A, PIXEL_B = Numbers("pixel_a"), Numbers("pixel_b")
ANGLE, ARROW = Number("angle", 0, 0, 179), Number("arrow", 0, 0, 359)  # in degrees
TURN = Number("turn", 0, 0)  # from noise towards the eigenface, in stops
UPTO = Numbers("upto")  # the last pixel of the dot product so far
PATTERNS = Number("patterns", 25, 1)
LEARNED = Switch("learned")  # NMF and ICA
SHIFT = Number("shift", 0, -10_000)

# Eigenfaces
COMPONENT = Number("component", 1, 1)
EIGENFACES_PAGE = Number("eigenfaces_page", 1, 1)
SIGNED_COLOURS = Option[Colours]("signed_colours", {"grey": "Grey", "red-blue": "Red–blue"})

# Variance
LOG = Switch("log")
SINGULAR = Switch("singular")

# Compare
CENTRED = Option("centred", {False: "Mean added", True: "Centred"})
COLOURS = Option[Colours]("colours", {"grey": "Grey", "viridis": "Viridis"})

# Face space
SHOW = Option("show", {"points": "Points", "faces": "Faces", "3d": "3-D"})
AXES = [Number(axis, component, 1) for component, axis in enumerate("xyz", 1)]
UNCENTRED = Switch("uncentred")
PEOPLE = Numbers("people")

# Face lab
MODEL = Option("model", {"shaped": "Shape and texture", "pixels": "Pixels"})  # also in Your photo
LAB = Option(
    "lab", {name: name.title() for name in ("sculpt", "invent", "morph", "caricature", "repair")}
)
START = Option(
    "start", {"mean": "From the mean", "face": "From a real face", "random": "From an invented one"}
)
SEED = Number("seed", 0, 0, 10_000)  # of the sheet of invented faces
INVENTED = Number("invented", 0, 0, 23)  # the one chosen on that sheet
SIGMAS = [Number(f"c{k}", 0.0, -float(lab.REACH), lab.REACH) for k in range(1, lab.SCULPTED + 1)]
TO = Number("to", 0, 0)
BLEND = Number("blend", 0.5, 0.0, 1)
STRENGTH = Number("strength", 1.5, -1.0, 2)
PATCH = Numbers("patch")  # top, bottom, left and right, in percent
DAMAGE = Option(
    "damage",
    {"eyes": "Cover eyes", "mouth": "Cover mouth", "half": "Cover half", "noise": "Add noise"},
)
NOISE = Number("noise", 20, 1, 60)  # percent of the full scale

# Your photo
PHOTO = Option(
    "photo", {"astronaut": "Example", "cat": "Cat", "upload": "Upload", "webcam": "Webcam"}
)
OWN_PHOTO = Choice[str]("own_photo")  # its id in `work`
POSING = Switch("posing")  # for the webcam, while the last photo is still kept
BOX = Among[int]("box")  # which of the photo's faces
NUDGES = [Number(f"nudge_{way}", 0, -40, 40) for way in ("right", "down", "zoom", "tilt")]
FRAME: list[Choice[Any]] = [BOX, *NUDGES]

# Recognition
SKIP = Number("skip", 0, 0, 20)
DISTANCE = Option("distance", {"euclidean": "Euclidean", "cosine": "Cosine"})
WHITEN = Switch("whiten")
METHOD = Option("method", {"eigenfaces": "Eigenfaces", "fisherfaces": "Fisherfaces"})
LOOK = Option(
    "look", {"mistakes": "Mistakes", "confusion": "Confusion matrix", "unknown": "Unknown people"}
)
HELD_OUT_PAGE = Number("held_out_page", 1, 1)
MISTAKES_PAGE = Number("mistakes_page", 1, 1)
THRESHOLD = Number("threshold", 100, 0, 200)  # percent of the equal-error threshold

# Under the hood
TOPIC = Option(
    "topic",
    {
        "routes": "Three routes",
        "formulas": "Two formulas",
        "numbers": "The six functions",
        "python": "In Python",
    },
)

# Check my work
ANSWERS = Choice[str]("answers")  # their id in `work`
KIND = Option("kind", {"": "Find out for me"} | {kind: kind.title() for kind in get_args(Kind)})
TASK = Option("task", {"": "Any number", "m": "The top m", "share": "Shares above p"})
ASKED_M = Number("asked_m", 2, 0)
ASKED_P = Number("asked_p", 0.07, 0.0, 1)
ASKED_FACE = Number("asked_face", 0, 0)
STRICT = Switch("strict")
IS_CLASS = Among[bool]("class")
STUDENT = Among[int | None]("student")
GIVEN = Option("given", {False: "Any face", True: "One face"})

# What waits for the visitor to come back from another dataset
KEPT_FOR_A_DATASET: list[Choice[Any]] = [
    *(RESOLUTION, HOLDOUT, GREY, WITHOUT),
    *(ALIGN, VARIABLE, LABELS, FACES_AXIS, ORDER, UPSIDE_DOWN, SHAPE),
]

# What still makes sense on another dataset
CARRIED_OVER: list[Choice[Any]] = [
    *(RULE, M, ABOVE, REACH),
    *(PHOTO, OWN_PHOTO, *FRAME),
    *(ANSWERS, KIND, TASK, ASKED_M, ASKED_P, GIVEN, ASKED_FACE, STRICT, IS_CLASS),
]
