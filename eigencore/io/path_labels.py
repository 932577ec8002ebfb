"""Who each face shows, and whether it is held out, as far as its path tells."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from statistics import mode

import numpy as np

from eigencore.images import Array
from eigencore.io.naming import is_split, means_nobody, role, without_role, words

ODD_SHARE = 0.1  # of the names, which may be unlike the rest and then get no label
_UNFILED = "unfiled"  # stands for the folder of a file that has none
_OCCASION = re.compile(
    r"(front(al)?|left|right|side|profile|up|down|neutral|smil(e|ing)|happy|sad|angry|surprised?"
    r"|session|day|week|take|pose|light(ing)?)( \d+)?"
)
# A camera counts its photos, as in IMG_1234, or gives the day and the time.
_CAMERA = re.compile(
    r"((img|dsc[nf]?)_?\d{4}|((img|pxl)_)?20\d\d(0[1-9]|1[0-2])[0-3]\d_(\d{6}|\d{9}))( \(\d+\))?",
    re.I,
)
_FULL_NAME = re.compile(r"([^\W\d_]{2,}[ _-]){1,3}[^\W\d_]{2,}")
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

type Folders = list[str]  # those that hold one file, from the outermost


def columns_from_paths(paths: Sequence[str]) -> dict[str, Array]:
    """The split and the possible labels in paths without extensions, likeliest first.

    A face that lies loose, in test/ or beside the folders, gets the empty label (unknown).

    >>> columns = columns_from_paths(["ana/1", "ana/old/2", "bo/1", "bo/2", "test/3"])
    >>> columns["folders"].tolist(), columns["split"].tolist()
    (['ana', 'ana', 'bo', 'bo', ''], ['train', 'train', 'train', 'train', 'test'])
    """
    parts = [path.split("/") for path in paths]
    folders = _levels(_with_training_folder(_without_subfolders([p[:-1] for p in parts])))
    splits = [level for level in folders if is_split(level)]
    columns = {"split": np.array(splits[-1])} if splits else {}
    split = columns.get("split", "")
    levels = [_as_people(np.array(level), split) for level in folders if not is_split(level)]
    levels = [level for level in levels if len(set(level) - {""}) > 1]
    from_names = _labels_in_file_names([p[-1] for p in parts])
    for rank, level in enumerate(sorted(levels, key=_likeness_to_people, reverse=True)):
        # File names that agree with the folders also tell who the loose faces are.
        agreeing = (v for v in from_names.values() if ((v == level) | (level == "")).all())
        columns[f"folders {rank + 1}" if rank else "folders"] = next(agreeing, level)
    for name, labels in from_names.items():
        if not any(np.array_equal(labels, known) for known in columns.values()):
            columns[name] = labels
    return columns


def _without_subfolders(paths: list[Folders]) -> list[Folders]:
    """Where most files lie straight in people's folders, a folder such as ana/old is ana's too."""
    depth = mode(map(len, paths))
    usual = {tuple(path) for path in paths if len(path) == depth > 0 and not role(path[-1])}
    if len(usual) < 2:
        return paths
    return [path[:depth] if tuple(path[:depth]) in usual else path for path in paths]


def _with_training_folder(paths: list[Folders]) -> list[Folders]:
    """Beside a folder called test, the other folders are for training."""
    names = {name for path in paths for name in path}
    tests = {name for name in names if re.fullmatch(r"test(ing| set)?", words(name))}
    depths = {depth for path in paths for depth, name in enumerate(path) if name in tests}
    if len(depths) != 1 or "train" in map(role, names):
        return paths
    (depth,) = depths
    parts = {name for name in names if role(name) and without_role(name) in ("", "set")}  # as val
    is_training = [len(path) <= depth or path[depth] not in parts for path in paths]
    if len({tuple(path[:depth]) for path in paths}) > 1 or 2 * sum(is_training) < len(paths):
        return paths
    tops = {tuple(path[depth : depth + 1]) for path in compress(paths, is_training)}
    rest = depth + (len(tops) == 1)  # a lone folder, such as gallery, is the training folder itself
    return [
        [*path[:depth], "train", *path[rest:]] if for_training else path
        for path, for_training in zip(paths, is_training, strict=True)
    ]


def _levels(paths: list[Folders]) -> list[tuple[str, ...]]:
    """The folders at each depth. A shallow path repeats its last folder."""
    depth = max(map(len, paths))
    padded = (path + (path[-1:] or [_UNFILED]) * (depth - len(path)) for path in paths)
    return list(zip(*padded, strict=True))


def _as_people(level: Array, split: Array | str) -> Array:
    """With the empty label for the folders that are nobody's."""
    nobodys = [_UNFILED, *filter(means_nobody, set(level))]
    return np.where((level == split) | np.isin(level, nobodys), "", level)


def _likeness_to_people(level: Array) -> tuple[bool, int]:
    """People outnumber the groups that they are filed under, but not always their poses."""
    names = set(level.tolist())
    occasions = sum(bool(_OCCASION.fullmatch(words(name))) for name in names)
    return 2 * occasions <= len(names), len(names)


def _labels_in_file_names(stems: Sequence[str]) -> dict[str, Array]:
    """Each way to cut the names that puts the files into groups, likeliest first."""
    order = list(_NAME_PARTS)
    if re.match(r"[^\W_]*\d[\W_]", stems[0]):  # a numbered first part is a whole identity
        order.insert(0, order.pop(1))
    stems = ["" if _CAMERA.fullmatch(stem) else stem for stem in stems]
    if _is_roster(stems):
        return {}
    columns = {}
    for part in order:
        labels = _cut(stems, re.compile(_NAME_PARTS[part]))
        known = [label.casefold() for label in labels if label]
        if 1 < len(set(known)) < len(known):
            columns[f"file names, {part}"] = np.array(labels)
    return columns


def _is_roster(stems: Sequence[str]) -> bool:
    """Whether these are people's full names, of whom a few may share a part by chance."""
    if not all(_FULL_NAME.fullmatch(stem) and stem.istitle() for stem in stems):
        return False
    parts = [re.split("[ _-]", stem.lower()) for stem in stems]
    if any(_OCCASION.fullmatch(last) for *_, last in parts):
        return False
    counts = Counter(first for first, *_ in parts)
    return sum(count for count in counts.values() if count > 1) <= 0.8 * len(stems)


def _cut(stems: Sequence[str], pattern: re.Pattern[str]) -> list[str]:
    """The part of each name that the pattern picks; nothing if too many are unlike the rest."""
    labels = [match[match.lastindex or 0] if match else "" for match in map(pattern.match, stems)]
    if 2 * labels.count("") > len(labels):
        return []
    known = {label.casefold() for label in labels}
    labels = [label or _known_start(stem, known) for label, stem in zip(labels, stems, strict=True)]
    return labels if labels.count("") <= max(1, ODD_SHARE * len(labels)) else []


def _known_start(stem: str, known: set[str]) -> str:
    """The label that an odd name begins with, as ana does beside ana (2), or ana_4 copy."""
    starts = (stem[: end.start()] for end in re.finditer(r"[\W_]|$", stem))
    return max((start for start in starts if start.casefold() in known), key=len, default="")
