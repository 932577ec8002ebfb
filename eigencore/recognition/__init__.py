"""Name each held-out face after its nearest training face.

This is a teaching method, unfit for identifying people.
"""

from eigencore.recognition.recognizer import Recognizer, recognize
from eigencore.recognition.results import Confusion, Curve, Recognition, Search, Unknowns

__all__ = ["Confusion", "Curve", "Recognition", "Recognizer", "Search", "Unknowns", "recognize"]
