"""Tell work that was done on other faces from work that is wrong."""

from collections.abc import Mapping, Sequence

import numpy as np

from eigencore.checking.finding import FROM_OWN_VECTORS, Finding
from eigencore.checking.kinds import named_kinds
from eigencore.checking.precision import Answer
from eigencore.checking.question import Question
from eigencore.errors import DataError

FEWEST_PIXELS = 64  # a shorter axis may just as well count components
WAY_OUT = "Check it against the dataset that you worked on."


class OtherDataset(DataError):
    """The work is for other faces than it was checked against."""


def refuse_other_dataset(
    answers: Sequence[Answer], findings: Mapping[str, Finding], question: Question
) -> None:
    """Raise `OtherDataset` if nothing was recognised, and the arrays point to other faces."""
    if any(f.slips is not None or f.remark == FROM_OWN_VECTORS for f in findings.values()):
        return
    if any(question.has_pixels(answer.values) for answer in answers):
        if len(findings) > 1 and any(_are_other_eigenfaces(f, question) for f in findings.values()):
            raise OtherDataset(
                "None of these answers matches these faces, although the eigenvectors look like "
                "real eigenfaces. The work is probably for another dataset of the same size, or "
                f"for another choice of training faces. {WAY_OUT}"
            )
    elif sizes := [size for answer in answers if (size := _pixels(answer, findings, question))]:
        size = max(sizes, key=sizes.count)
        way_out = WAY_OUT
        if question.faces.is_colour and size * 3 == question.d:
            way_out = "Check it against the same faces in grey."
        elif size % question.d == 0:
            way_out += " If it is a matrix that was flattened, save it with its shape instead."
        raise OtherDataset(
            f"This work is for another dataset: it has {size:,} values for each face, and these "
            f"faces have {question.d:,}. {way_out}"
        )


def _pixels(answer: Answer, findings: Mapping[str, Finding], question: Question) -> int | None:
    """The size of a face, if the array can only be one that has an entry for each pixel."""
    values, named = answer.values, set(named_kinds(answer.name))
    if "projection" in named:
        named.discard("weights")
    finding = findings.get(answer.name)
    is_unit = any(np.allclose(np.linalg.norm(values, axis=a), 1, atol=0.01) for a in (0, -1))
    is_pixels = finding is None or is_unit
    if finding is not None and finding.kind not in named:  # its shape ruled out what its name says
        is_pixels |= bool(named - {"eigenvalues", "weights"})
    if not is_pixels or values.ndim > 3 or {question.n, len(question.faces)} & set(values.shape):
        return None
    if values.ndim == 3:
        size = values[0].size
    elif values.ndim == 2 and not is_unit and "eigenvectors" not in named:
        size = values.shape[1] if values.shape[1] >= FEWEST_PIXELS else len(values)
    else:
        size = max(values.shape)
    return size if size >= FEWEST_PIXELS else None


def _are_other_eigenfaces(finding: Finding, question: Question) -> bool:
    """Whether these are orthonormal and smooth, as pictures are, yet far from the right ones."""
    if finding.vectors is None or (finding.error or 0) < 0.2:
        return False
    vectors, first = finding.vectors[:4], finding.theirs[0]
    is_orthonormal = np.allclose(vectors @ vectors.T, np.eye(len(vectors)), atol=0.01)
    is_smooth = np.sum(np.diff(first, axis=0) ** 2) < 0.5  # noise of unit length gives 2
    # These faces' own eigenfaces, wrongly picked or mixed, lie among a few of the right ones.
    shares = np.sort((vectors @ question.model.basis.T) ** 2, axis=1)
    is_from_these_faces = shares[:, -8:].sum(axis=1).min() > 0.999
    return bool(is_orthonormal and is_smooth and not is_from_these_faces)
