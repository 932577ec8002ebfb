"""Check eigenvalues, flat or on a diagonal."""

import re
from collections.abc import Iterator

import numpy as np

from eigencore.checking import approximation, slips
from eigencore.checking.attempts import Attempt
from eigencore.checking.finding import Finding, best_factor, relative_error, the_top
from eigencore.checking.precision import Answer, Precision, agreeing_digits, digits_to_convince
from eigencore.checking.question import Question
from eigencore.checking.slips import Slips
from eigencore.images import Floats


def fits(values: Floats, question: Question) -> bool:
    if len(values) > max(question.d, len(question.faces)):
        return False
    if values.ndim == 2 and values.shape[0] == values.shape[1]:
        # Uᵀ S U is diagonal only up to rounding.
        is_nonzero = np.abs(values) > 1e-5 * np.abs(values.diagonal()).max()
        return bool(is_nonzero.sum() == is_nonzero.trace())
    return values.ndim == 1


def examine(answer: Answer, question: Question) -> Finding:
    theirs = answer.values.diagonal() if answer.values.ndim == 2 else answer.values
    count = len(theirs)
    descending = np.sort(theirs)[::-1]

    def explain(attempt: Attempt, precision: Precision) -> Slips | None:
        is_loosest = precision is answer.precisions[-1]
        for found, scale, power in _conversions(attempt):
            low, high = (np.array(attempt.scatter.top_bounds) * scale) ** power
            if count and not low * 0.9 <= descending[0] <= high * 1.1:
                continue
            top = attempt.scatter.padded(count) * scale
            size = np.abs(top) + top[:1] / 5  # a solver's error follows the largest eigenvalue
            if power != 1:
                top, size = np.abs(top) ** power, size[:1] ** power * 100
            if precision.matches(descending, top, size):
                order = _order_slips(theirs, precision.slack(descending, size).min(initial=np.inf))
                if _is_convincing(descending, top, found, precision):
                    return found + order + question.count_slips(attempt, count)
            elif attempt.is_centred and is_loosest and approximation.explains_values(theirs, top):
                return (*found, slips.APPROXIMATE, *question.count_slips(attempt, count))
        return _smallest(descending, question, attempt, precision) if attempt.is_centred else None

    def explain_by_factor(right: Attempt, precision: Precision) -> Slips | None:
        top = right.scatter.padded(count) / (len(right.rows) - 1)
        factor = best_factor(theirs, top)
        found = (*right.slips, slips.constant_factor(factor))
        is_multiple = precision.matches(theirs, top * factor, abs(factor) * (top + top[0] / 5))
        if is_multiple and _is_convincing(theirs[1:], top[1:] * factor, found * 2, precision):
            return found + question.count_slips(right, count)
        return None

    found = question.search(answer, explain)
    if found is None:
        found = question.quick().search(answer, explain_by_factor)
    if found and re.search(r"singular|sigma|^s$", answer.name.lower()):
        renamed = {slips.SINGULAR_VALUES: slips.NAMED_SINGULAR_VALUES}
        found = tuple(renamed.get(slip, slip) for slip in found)

    right_count = question.right_count(count)
    right = question.right.scatter.padded(max(count, right_count)) / (question.n - 1)
    return Finding(
        kind="eigenvalues",
        slips=found,
        subject=the_top(count, "eigenvalue"),
        display="values",
        theirs=theirs,
        expected=right[:right_count],
        error=relative_error(theirs, right[:count]),
        m=count,
    )


def _conversions(attempt: Attempt) -> Iterator[tuple[Slips, float, float]]:
    """Each (slips, scale, power) by which a scatter matrix's eigenvalues may have become theirs."""
    for found, scale in attempt.scales():
        yield found, scale, 1
    yield (*attempt.slips, slips.SINGULAR_VALUES), 1, 0.5
    yield (*attempt.slips, slips.SQUARE_ROOTS), 1 / (len(attempt.rows) - 1), 0.5
    if total := float(attempt.scatter.core.trace()):
        for whole in (1, 100):
            yield (*attempt.slips, slips.SHARES), whole / total, 1


def _is_convincing(theirs: Floats, candidate: Floats, found: Slips, precision: Precision) -> bool:
    """Whether enough digits agree, not counting any that the student did not write down."""
    misses = np.maximum(np.abs(theirs - candidate), precision.rounding(theirs))
    return agreeing_digits(theirs, theirs + misses) >= digits_to_convince(found)


def _order_slips(theirs: Floats, slack: float) -> Slips:
    steps = np.diff(theirs)
    if np.all(steps <= slack):
        return ()
    return (slips.ASCENDING,) if np.all(steps >= -slack) else (slips.UNSORTED,)


def _smallest(
    descending: Floats, question: Question, attempt: Attempt, precision: Precision
) -> Slips | None:
    """The last of the covariance matrix's d eigenvalues, or of the Gram matrix's n."""
    n = len(attempt.rows)
    for total in (question.d, min(n, question.d)):
        for how, divisor in (((), n - 1), ((slips.BY_N,), n)):
            values = attempt.scatter.padded(total) / divisor
            last = values[-len(descending) :]
            if len(last) == len(descending) and precision.matches(descending, last, values[0] / 30):
                found = (*attempt.slips, slips.SMALLEST, *how)
                is_noise = np.abs(descending).max() < 1e-12 * values[0]  # which stands for zeros
                if is_noise or _is_convincing(descending, last, found, precision):
                    return found
    return None
