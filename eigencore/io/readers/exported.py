"""The .npz files that `export` writes. A dataset is given back exactly as it was saved."""

from collections.abc import Iterable
from typing import Any

from eigencore.errors import DataError
from eigencore.faces import Faces
from eigencore.io.contents import Variable

FORMAT_KEY = "eigencore_dataset"
FORMAT_VERSION = 2  # format 1 is the same, but always grey and without `planar` and `aligned`


def is_model(keys: Iterable[str]) -> bool:
    """Whether these are the arrays of a saved model, whose eigenfaces would pass for faces."""
    others = {"eigenvalues", "shape", "order", "upside_down", "planar"}
    return set(keys) - others == {"mean", "eigenfaces"}


def dataset_variables(file: str, arrays: dict[str, Any]) -> list[Variable]:
    if (version := arrays[FORMAT_KEY].item()) not in range(1, FORMAT_VERSION + 1):
        raise DataError(
            f"{file} is in dataset format {version}, and this eigencore reads formats up to "
            f"{FORMAT_VERSION}. Update eigencore."
        )
    order, images = arrays["order"].item(), arrays["images"]
    if order not in ("C", "F") or images.dtype.kind not in "buif" or not images.size:
        raise ValueError("its images or their order were changed")
    faces = Faces.of(
        images,
        arrays.get("labels"),
        is_test=arrays["is_test"],
        names=arrays.get("names"),
        order=order,
        upside_down=bool(arrays["upside_down"]),
        planar=bool(arrays.get("planar")),
    )
    note = "aligned by the eyes" if arrays.get("aligned") else ""
    columns = {"labels": faces.labels, "names": faces.names, "is_test": faces.is_test}
    return [
        Variable(file, "", faces.vectors, faces.layout, note=note, verbatim=True),
        *(Variable(file, key, v, verbatim=True) for key, v in columns.items() if v is not None),
    ]
