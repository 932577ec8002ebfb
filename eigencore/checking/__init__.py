"""Check a student's PCA against the faces, and name a slip only when replaying it gives theirs."""

from eigencore.checking.limits import MAX_ANSWER_MB
from eigencore.checking.marking import check
from eigencore.checking.verdict import Display, Kind, Status, Verdict

__all__ = ["MAX_ANSWER_MB", "Display", "Kind", "Status", "Verdict", "check"]
