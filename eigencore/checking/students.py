"""Sort the files of a whole class by student."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath

from eigencore.checking.kinds import named_kinds
from eigencore.checking.reading import NO_ANSWERS
from eigencore.checking.sites import SITE_FILES, HandedIn, named_by_site
from eigencore.io.gathering.files import File
from eigencore.io.naming import natural_key, words

ANSWER_WORDS = (
    r"(eig|eigen)?(val(ue)?|vec(tor)?|face)?s?|cov(ariance)?|matrix|lambda|weights?|components?"
    r"|proj(ection|ected)?s?|recon(struction|structed)?s?|mean|mu|average|cent(red|ered)"
    r"|images?|data(set)?|top|sorted|prop|perc|xc|alphas?|coef(f|ficient)?s?|scores?"
)
RESULT_WORDS = r"results?|outputs?|answers?"
TITLE_WORDS = r"project|eigenfaces?"  # as often the assignment's name as an answer's
# A file that may hold all of a student's answers, and whose name ends in one letter: Patel_S.npz.
LETTERED = re.compile(r".+_([a-z])\.(npz|mat|zip)", re.I)
MATRIX_LETTERS = "clmpsuvwx"

type HandIns = list[list[File]]  # the files of each time that a student handed in, oldest first


def by_student(files: list[File]) -> dict[str, HandIns]:
    """Each student's files, from a file, a folder or a zip for each student."""
    files = [f for f in _without_outer_folders(files) if not re.fullmatch(SITE_FILES, f.name)]
    by_site = named_by_site(_top(file) for file in files)
    plain = _plain_splits([f.name for f in files if "/" not in f.name and f.name not in by_site])
    known = {split.student for split in plain.values() if split}
    students: dict[str, dict[datetime, list[File]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        top, _, within = file.name.partition("/")
        student, name, time = (
            by_site.get(top)
            or (HandedIn(top, "") if within else plain[top])
            or _split_after(known, top)
            # Not under its own name, so that Valerie's array is not taken for values.
            or HandedIn(_stem(top), f"answer{PurePosixPath(top).suffix}")
        )
        students[student][time] += [replace(file, name=within or name)] if within or name else []
    return {
        student: [students[student][time] for time in sorted(students[student])]
        for student in sorted(students, key=natural_key)
    }


def are_many_students(files: list[File]) -> bool:
    """Whether these files are a class's, rather than one student's answers."""
    students = by_student([file for file in files if not NO_ANSWERS.search(file.name)])
    return len(students) > 1 and _count_answers([*students]) < len(students) / 2


def _without_outer_folders(files: list[File]) -> list[File]:
    """The files named from inside the one folder that holds the class, if there is one."""
    while len({_top(file) for file in files}) == 1:
        inner = [replace(file, name=file.name.partition("/")[2]) for file in files]
        stems = [_stem(_top(file)) for file in inner]
        is_one_student = _count_answers(stems) > len(stems) / 2
        if not all(stems) or (is_one_student and not named_by_site(map(_top, inner))):
            break
        files = inner
    return files


def _plain_splits(names: list[str]) -> dict[str, HandedIn | None]:
    """A last letter names a matrix, unless other letters in the class show them to be initials."""
    letters = {name: match[1].lower() for name in names if (match := LETTERED.fullmatch(name))}
    initialled = () if set(letters.values()) <= set(MATRIX_LETTERS) else letters
    return {name: None if name in initialled else _split_at_answer(name) for name in names}


def _split_at_answer(name: str) -> HandedIn | None:
    """For a name such as ada_eigen_values.npy, which ends in nothing but an answer's words."""
    for split in _splits(name):
        is_last = "_" not in _stem(split.file)
        if _is_only_an_answer(_stem(split.file)) and (
            is_last or _has_only(f"{ANSWER_WORDS}|[lsuvx]", split.file)
        ):
            return split
    return None


def _split_after(students: set[str], name: str) -> HandedIn | None:
    """For a less plain name, such as ada_projection_5.npy or ada_hw3.py, where ada is known."""
    for split in reversed(_splits(name)):
        rest = split.file
        is_answer = _has_only(rf"{ANSWER_WORDS}|[a-z]|\d+", rest) and named_kinds(_stem(rest))
        is_theirs = is_answer or _has_only(RESULT_WORDS, rest) or NO_ANSWERS.search(rest)
        if split.student in students and is_theirs:
            return split
    return None


def _has_only(pattern: str, name: str) -> bool:
    return all(re.fullmatch(pattern, word) for word in words(_stem(name)).split())


def _splits(name: str) -> list[HandedIn]:
    """At each underscore or dash, from the left."""
    cuts = re.finditer(r"(?<=.)(_| - )", name)
    return [HandedIn(name[: cut.start()], name[cut.end() :]) for cut in cuts]


def _top(file: File) -> str:
    """The name of the outermost folder that holds the file, or else its own."""
    return file.name.partition("/")[0]


def _stem(name: str) -> str:
    return PurePosixPath(name).stem


def _count_answers(names: list[str]) -> int:
    """How many name an answer. None does if all are like eigenfaces_ada: a title and a student."""
    plain = rf"{TITLE_WORDS}|{ANSWER_WORDS}|[a-z]|\d{{1,4}}"
    are_titled = all(re.match(rf"({TITLE_WORDS})\b", words(name)) for name in names)
    if are_titled and len({name for name in names if not _has_only(plain, name)}) > 1:
        return 0
    return sum(map(_is_only_an_answer, names))


def _is_only_an_answer(word: str) -> bool:
    """Whether a word names an answer, and is unlikely to be a person's name."""
    is_plain = re.match(
        r"eig|cov$|covariance|proj|recon|weights|lambda|mean$|[suvx]$", word.lower()
    )
    return bool(is_plain and named_kinds(word))
