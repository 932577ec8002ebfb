"""What the names of files, folders, variables and columns say."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

type Role = Literal["train", "test", "validation"]

_ROLE = re.compile(
    r"\b(x|y|data|fea|gnd|faces?|images?|imgs?|labels?|public|private)?"
    r"(?:(?P<train>train(?:ing)?|trn?)|(?P<test>test(?:ing)?|te|tst)"
    r"|(?P<validation>val(?:id(?:ation)?)?|dev))"
    r"(x|y|set|data|faces?|images?|imgs?|labels?)?\b"
)
_LABEL = re.compile(
    r"\b(y|l|gnd|lbls?|(label|target|subject|person|emotion)s?|class(es)?|people|identit(y|ies))\b"
)
_PERSON = re.compile(r"(person|subject|identity|name|label|class)s?( id| name)?")
_PIXELS = re.compile(r"\b(x|fea|data|(face|image|img|pixel)s?)\b")
_FILE_NAME = re.compile(r"\b(file|filename|path|image|img)s?\b|^names$")
_INDEX = re.compile(r"\b(index|idx|unnamed|row)\b")
_DERIVED = re.compile(r"\b(recon|proj|approx|cent(er|r)|nois|norm|scaled|eig|pred|guess|hat\b)")
_GROUP = re.compile(r"(class|group|team|everyone)( photos?| pictures?)?")


def natural_key(name: str) -> list[str | int]:
    """Sorts s2 before s10."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def without_number(name: str) -> str:
    """The file's own name, without the #2 that marks one of its pages, faces or namesakes."""
    return re.sub(r"#\d+$", "", name)


def role(name: str) -> Role | None:
    """The part of a split that a name such as trainX, X_test or PublicTest stands for."""
    roles: tuple[Role, ...] = ("train", "test", "validation")
    matches = list(_ROLE.finditer(words(name)))
    return next((part for part in roles if matches and matches[-1][part]), None)


def without_role(name: str) -> str:
    """What the two names of a train/test pair have in common."""
    return " ".join(_ROLE.sub(r"\1 \5", words(name)).split())


def means_labels(name: str) -> bool:
    return bool(_LABEL.search(without_role(name)))


def means_person(name: str) -> bool:
    """Whether the whole name says who a face shows. `means_labels` also takes eye_y for that."""
    return bool(_PERSON.fullmatch(without_role(name)))


def means_pixels(name: str) -> bool:
    return bool(_PIXELS.search(without_role(name)))


def means_derived(name: str) -> bool:
    """Whether it is a name such as X_centred or y_pred, for something made from the data."""
    return bool(_DERIVED.search(words(name)))


def means_id(name: str) -> bool:
    return bool(re.search(r"\b(image|img|face|photo|file|sample|row)?id\b", words(name)))


def means_one_pixel(heading: str) -> bool:
    return bool(re.fullmatch(r"pix(el)?\W?_?\d+", heading, re.I))


def means_file_names(name: str) -> bool:
    return bool(_FILE_NAME.search(words(name)))


def means_index(name: str) -> bool:
    return bool(_INDEX.search(words(name)))


def means_group(name: str) -> bool:
    """Whether a file's stem or a folder has a name such as class or team photo."""
    return name.isascii() and bool(_GROUP.fullmatch(words(name)))


def means_nobody(name: str) -> bool:
    """Whether it names a group, or says only that these are pictures."""
    return means_group(name) or (name.isascii() and words(name) in ("photos", "pictures", "images"))


def mask_role(name: str) -> Role | None:
    """The part of a split that a column of yes and no, such as is_test, marks."""
    return (
        role(name) if re.fullmatch(r"(is|in)? ?(mask|flag|idx|set)?", without_role(name)) else None
    )


def is_split(values: Sequence[str]) -> bool:
    """Whether these are the marks of a split, such as Training and PublicTest, bar a few."""
    counts = Counter(values)
    roles = {value: role(value) for value in counts}
    unknown = sum(count for value, count in counts.items() if not roles[value])
    return not unknown or ("train" in roles.values() and 2 * unknown <= len(values))


def words(name: str) -> str:
    """A name such as trainX_2 as lower-case words with spaces between them."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)).lower()
