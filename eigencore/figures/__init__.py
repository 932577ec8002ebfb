"""Arrays to pictures, for pages, notebooks and files alike."""

from eigencore.figures.notebook import compare, gallery, scree

__all__ = ["compare", "gallery", "scree"]
