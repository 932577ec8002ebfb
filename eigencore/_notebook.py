"""Lets a notebook show faces and models as pictures, without their importing any figure code."""

from importlib import import_module


def picture_of(source: object) -> bytes:
    """A PNG of `figures.gallery(source)`."""
    return import_module("eigencore.figures").gallery(source)._repr_png_()
