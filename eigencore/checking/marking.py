"""From one student's arrays to a verdict on each."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from eigencore.checking import slips
from eigencore.checking.decorations import without_numbering, without_shares
from eigencore.checking.extras import is_only_given, is_saved_count, is_working
from eigencore.checking.finding import ALL_ZEROS, NOT_RECOGNISED, Finding, Remark
from eigencore.checking.kinds import EXAMINERS, misnaming, named_kinds, plausible_kinds
from eigencore.checking.other_dataset import refuse_other_dataset
from eigencore.checking.precision import Answer
from eigencore.checking.question import Basis, Question
from eigencore.checking.verdict import Kind, Verdict, not_checked
from eigencore.errors import DataError

MISORDERED = {slips.ASCENDING, slips.UNSORTED, slips.SMALLEST}
LAYOUTS = {slips.AS_ROWS, slips.OTHER_PIXEL_ORDER}
LATER_STEPS = ("projection", "weights")  # these are judged by the student's other arrays too
UNREPEATABLE_NAMES = r"perturb|combin"


def mark_arrays(
    arrays: Mapping[str, ArrayLike], question: Question, known: Mapping[str, Kind]
) -> list[Verdict]:
    """A verdict on each array that is an answer, in the order given.

    `known` gives the kind of any array whose kind need not be worked out.
    """
    answers: list[Answer] = []
    refusals: dict[str, str] = {}
    for name, array in arrays.items():
        try:
            answers.append(without_shares(without_numbering(Answer.of(name, array), question.d)))
        except DataError as error:
            refusals[name] = str(error)
    saved_counts = [int(a.values[0]) for a in answers if is_saved_count(a)]
    answers = [a for a in answers if a.name in known or not is_only_given(a, question)]
    kinds = {answer.name: _kinds(answer, known.get(answer.name), question) for answer in answers}

    findings: dict[str, Finding] = {}
    for answer in sorted(answers, key=lambda a: any(k in LATER_STEPS for k in kinds[a.name][:1])):
        try:
            informed = _informed(question, answer, list(findings.values()), saved_counts)
            findings[answer.name] = _examine(
                answer, kinds[answer.name], known.get(answer.name), question, informed
            )
        except DataError as error:
            refusals[answer.name] = str(error)
    for answer in answers:
        finding = findings.get(answer.name)
        if answer.name not in known and is_working(answer, finding, findings.values()):
            findings.pop(answer.name, None)
            refusals.pop(answer.name, None)
    refuse_other_dataset(answers, findings, question)
    return [
        _paired(findings[name], list(findings.values())).verdict(name)
        if name in findings
        else not_checked(name, refusals[name])
        for name in arrays
        if name in findings or name in refusals
    ]


def _kinds(answer: Answer, asked: Kind | None, question: Question) -> list[Kind]:
    if not answer.values.size:
        return []
    if asked is None:
        return plausible_kinds(answer, question)
    kinds: list[Kind] = ["projection", "weights"] if asked == "projection" else [asked]
    return [kind for kind in kinds if EXAMINERS[kind].fits(answer.values, question)]


def _informed(
    question: Question, answer: Answer, earlier: list[Finding], saved_counts: list[int]
) -> Question:
    """The question, with the m and the eigenvectors of the student's other arrays."""

    def counts_of(kind: Kind) -> list[int]:
        return [f.m for f in earlier if f.kind == kind and f.m]

    counts = saved_counts or counts_of("eigenvectors") or counts_of("eigenvalues")
    if counts:  # a name such as "projection_50" gives its own m
        counts = [*counts, *map(int, re.findall(r"[1-9]\d{0,5}", answer.name))]
    bases = []
    for finding in earlier:
        # How the eigenvectors were laid out makes no difference to the steps after them.
        found = finding.slips and tuple(slip for slip in finding.slips if slip not in LAYOUTS)
        if finding.vectors is not None and found != ():
            bases.append(Basis(found, finding.vectors))
    return replace(question, own_counts=tuple(counts), own_bases=tuple(bases))


def _examine(
    answer: Answer, kinds: list[Kind], asked: Kind | None, question: Question, informed: Question
) -> Finding:
    """The first kind under which the answer is recognised, or else the likeliest."""
    if not answer.values.size:
        return _examine_empty(answer, asked, question)
    if asked is None and re.search(UNREPEATABLE_NAMES, answer.name.lower()):
        raise DataError(
            "A perturbed or combined face depends on noise or on choices that the array does not "
            "show. To check the function that made it, give your module to ec.check."
        )
    claimed = [asked] if asked else named_kinds(answer.name)
    if not kinds:
        raise _wrong_shape(answer, claimed, question)
    questions = {kind: informed if kind in LATER_STEPS else question for kind in kinds}
    if kinds[0] in claimed and question.has_pixels(answer.values):
        # Its name and shape agree, so it is unlikely to be another kind and wrongly centred too.
        questions |= {kind: questions[kind].quick() for kind in kinds[1:]}
    if not answer.values.any():
        return _examine_zeros(answer, kinds[0], questions[kinds[0]])
    likeliest = None
    for finding in _findings(answer, questions):
        if finding.is_right and not asked and (wrong_name := misnaming(answer.name, finding)):
            return replace(finding, slips=wrong_name)
        if finding.slips is not None or finding.remark:
            return finding
        likeliest = likeliest or finding
    assert likeliest is not None
    if asked is None and claimed and likeliest.kind not in claimed:
        raise _wrong_shape(answer, claimed, question)
    if answer.name and not claimed:
        guess = (
            f"The name does not say what this is, so it was compared with {likeliest.subject}, "
            "and it differs. If it is something else, ignore this."
        )
        likeliest.remark = Remark(NOT_RECOGNISED, guess)
    return likeliest


def _wrong_shape(answer: Answer, claimed: list[Kind], question: Question) -> DataError:
    shapes = (f"{kind}: {EXAMINERS[kind].shapes}" for kind in claimed or EXAMINERS)
    return DataError(
        f"This array of shape {answer.stored.shape} has none of the forms that fit these "
        f"{question.n} faces ({'; '.join(shapes).format(d=question.d)})."
    )


def _findings(answer: Answer, questions: Mapping[Kind, Question]) -> Iterator[Finding]:
    """The answer examined as each kind, and then again with its pixels in the other order."""
    for kind, question in questions.items():
        yield EXAMINERS[kind].examine(answer, question)
    for kind, question in questions.items():
        if kind not in ("eigenvalues", "weights"):
            layout = replace(question.layout, order="F" if question.layout.order == "C" else "C")
            turned = replace(question.quick(), layout=layout, own_bases=())
            if (finding := EXAMINERS[kind].examine(answer, turned)).slips is not None:
                yield replace(finding, slips=(slips.OTHER_PIXEL_ORDER, *finding.slips))


def _examine_zeros(answer: Answer, kind: Kind, question: Question) -> Finding:
    """Many slips give zeros, and so does code that does nothing, so none of them is named."""
    finding = EXAMINERS[kind].examine(answer, question.quick())
    if kind == "projection" and 0 in question.counts(question.right):
        return finding
    return replace(finding, slips=None, remark=ALL_ZEROS, error=1.0)


def _examine_empty(answer: Answer, kind: Kind | None, question: Question) -> Finding:
    """No components at all, which a threshold can rightly give."""
    if not question.counts(question.right) or kind not in (None, "eigenvalues", "eigenvectors"):
        raise DataError("This array is empty. If a threshold left no components, say which it was.")
    kind = kind or ("eigenvectors" if question.d in answer.stored.shape else "eigenvalues")
    expected = question.model.eigenvalues[: question.right_count(0)]
    found = question.count_slips(question.right, 0)
    return Finding(kind, found, "the empty answer", "values", np.empty(0), expected, None, 0)


def _paired(finding: Finding, findings: list[Finding]) -> Finding:
    """Eigenvectors that are out of order beside eigenvalues that are not were left behind."""
    if finding.kind != "eigenvectors" or not finding.slips or MISORDERED.isdisjoint(finding.slips):
        return finding
    if not any(
        (other.kind, other.m) == ("eigenvalues", finding.m)
        and other.slips is not None
        and MISORDERED.isdisjoint(other.slips)
        for other in findings
    ):
        return finding
    return replace(
        finding, slips=tuple(slips.UNPAIRED if s in MISORDERED else s for s in finding.slips)
    )
