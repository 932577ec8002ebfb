"""Check a student's PCA against the faces, and name a slip only when replaying it gives theirs."""

from eigencore.checking.checker import check
from eigencore.checking.classroom import holds_a_class, mark_class
from eigencore.checking.limits import MAX_ANSWER_MB
from eigencore.checking.marks import Marks
from eigencore.checking.other_dataset import OtherDataset
from eigencore.checking.reading import Submission, read_submission
from eigencore.checking.verdict import Display, Kind, Status, Verdict, Verdicts

__all__ = [
    "MAX_ANSWER_MB",
    "Display",
    "Kind",
    "Marks",
    "OtherDataset",
    "Status",
    "Submission",
    "Verdict",
    "Verdicts",
    "check",
    "holds_a_class",
    "mark_class",
    "read_submission",
]
