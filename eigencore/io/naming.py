"""What the names of files, folders, variables and columns say."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

import numpy as np

from eigencore.images import Array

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
_GROUP = re.compile(r"(class|group|team|everyone)( photos?| pictures?)?|photos|pictures|images")
_UNFILED = "unfiled"  # stands for the folder of a file that has none
_NAME_PARTS = {
    "less the number": r"(.*?[^\W_])[\W_]+\d+\)?$|(\D+)\d+$",  # Tony_Blair_0001
    "first part": r"([^\W_]+)[\W_]",  # subject01.happy, yaleB01_P00A+000E+00
    "less the last letters": r"(.*\d)[^\W\d_]+$",  # 1a
    "first letters": r"([^\W\d_]+)\d",  # aa1-0
    "last part": r".*[\W_]([^\W_]+)$",  # 17_2
    "last letters": r".*\d([^\W\d_]+)$",  # 1a
    "second part": r"[^\W_]+[\W_]+([^\W_]+)",  # img_ana_3_left
    "third part": r"(?:[^\W_]+[\W_]+){2}([^\W_]+)",
}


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
    return "id" in words(name).split()


def means_one_pixel(heading: str) -> bool:
    return bool(re.fullmatch(r"pix(el)?\W?_?\d+", heading, re.I))


def means_file_names(name: str) -> bool:
    return bool(_FILE_NAME.search(words(name)))


def means_index(name: str) -> bool:
    return bool(_INDEX.search(words(name)))


def means_group_photo(path: str) -> bool:
    """Whether the file or its folder has a name such as class or photos, which is nobody's."""
    *_, folder, stem = ["", *posixpath.splitext(path)[0].split("/")]
    return any(_GROUP.fullmatch(words(name)) for name in (folder, stem))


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


def columns_from_paths(paths: Sequence[str]) -> dict[str, Array]:
    """The split and the possible labels in paths without extensions, likeliest first.

    A face that lies loose, in test/ or beside the folders, gets the empty label (unknown).
    """
    *folders, stems = _levels(paths)
    splits = [level for level in folders if is_split(level)]
    columns = {"split": np.array(splits[-1])} if splits else {}
    levels = [np.array(level) for level in folders if not is_split(level)]
    split = columns.get("split", "")
    levels = [np.where((level == split) | (level == _UNFILED), "", level) for level in levels]
    levels = [level for level in levels if len(set(level) - {""}) > 1]
    from_names = _labels_in_file_names(stems)
    # People outnumber both the groups that they are filed under and their sessions.
    for rank, level in enumerate(sorted(levels, key=lambda level: -len(set(level)))):
        # File names that agree with the folders also tell who the loose faces are.
        agreeing = (v for v in from_names.values() if ((v == level) | (level == "")).all())
        columns[f"folders {rank + 1}" if rank else "folders"] = next(agreeing, level)
    for name, labels in from_names.items():
        if not any(np.array_equal(labels, known) for known in columns.values()):
            columns[name] = labels
    return columns


def _labels_in_file_names(stems: Sequence[str]) -> dict[str, Array]:
    """Each way to cut the names that puts the files into groups, likeliest first."""
    order = list(_NAME_PARTS)
    if re.match(r"[^\W_]*\d[\W_]", stems[0]):  # a numbered first part is a whole identity
        order.insert(0, order.pop(1))
    columns = {}
    for part in order:
        matches = takewhile(bool, map(re.compile(_NAME_PARTS[part]).match, stems))
        labels = [match[match.lastindex or 0] for match in matches if match]
        if len(labels) == len(stems) and 1 < len(set(labels)) < len(labels):
            columns[f"file names, {part}"] = np.array(labels)
    return columns


def _levels(paths: Sequence[str]) -> list[tuple[str, ...]]:
    """The folders at each depth, then the file names. A shallow path repeats its last folder."""
    split = [path.split("/") for path in paths]
    depth = max(map(len, split))
    padded = (
        [*parts[:-1], *(parts[-2:-1] or [_UNFILED]) * (depth - len(parts)), parts[-1]]
        for parts in split
    )
    return list(zip(*padded, strict=True))


def words(name: str) -> str:
    """A name such as trainX_2 as lower-case words with spaces between them."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)).lower()
