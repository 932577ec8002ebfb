"""The `eigencore` command: start the app, optionally on some files."""

import argparse
import runpy
import sys
from pathlib import Path

from eigencore.errors import DataError
from eigencore.images import Shape
from eigencore.io import Contents, Reading, interpret, read

# What the command line opened. The app runs in this process and shows it to every visitor.
opened: list[tuple[list[Path], Contents, Reading]] = []


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="eigencore",
        description="See, teach and check PCA on faces.",
        epilog="Streamlit's options pass through, such as --server.port 8600.",
        allow_abbrev=False,
    )
    parser.add_argument("paths", nargs="*", type=Path, help="the files or folder of one dataset")
    parser.add_argument("--share", action="store_true", help="let others on the network connect")
    parser.add_argument(
        "--resolution", type=_size, metavar="HxW", help="reduce the faces to fit within this size"
    )
    ours, for_streamlit = _split(sys.argv[1:])
    arguments = parser.parse_intermixed_args(ours)
    if arguments.paths:
        try:
            contents = read(*arguments.paths, resolution=arguments.resolution)
            opened.append((arguments.paths, contents, interpret(contents)))
        except DataError as error:
            parser.exit(1, f"eigencore: {error}\n")
    if arguments.share:
        for_streamlit.insert(0, "--server.address=0.0.0.0")

    package = Path(__file__).parent
    installed = package / "app" / "app.py"
    script = installed if installed.exists() else package.parent / "app.py"
    sys.argv = ["streamlit", "run", str(script), *for_streamlit]
    runpy.run_module("streamlit", run_name="__main__")


def _size(text: str) -> Shape:
    height, _, width = text.partition("x")
    if not (height.isdecimal() and width.isdecimal()):
        raise argparse.ArgumentTypeError(f"give a height and a width, as in 64x64, not {text!r}")
    return int(height), int(width)


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """Ours and Streamlit's, whose options all have a dotted name and one value."""
    ours, theirs, remaining = [], [], iter(words)
    for word in remaining:
        if word.startswith("--") and "." in word.partition("=")[0]:
            theirs.append(word if "=" in word else f"{word}={next(remaining, '')}")
        else:
            ours.append(word)
    return ours, theirs
