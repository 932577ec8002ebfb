"""The `eigencore` command: start the app, optionally on some files."""

import argparse
import runpy
import socket
import sys
from pathlib import Path

from eigencore.checking import command
from eigencore.images import Shape


def main() -> None:
    if sys.argv[1:2] == ["check"]:
        sys.exit(command.main(sys.argv[2:]))
    ours, for_streamlit = _split(sys.argv[1:])
    if parser().parse_intermixed_args(ours).share:
        hosts = (f"--server.allowedHosts={host}" for host in _hosts_on_the_network())
        for_streamlit = ["--server.address=0.0.0.0", *hosts, *for_streamlit]

    package = Path(__file__).parent
    installed = package / "app" / "app.py"
    script = installed if installed.exists() else package.parent / "app.py"
    sys.argv = ["streamlit", "run", str(script), *for_streamlit, "--", *ours]
    runpy.run_module("streamlit", run_name="__main__")


def parser() -> argparse.ArgumentParser:
    """The command's own arguments, which it hands on to the app."""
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
    return parser


def _hosts_on_the_network() -> list[str]:
    """This machine's name and any IPv4 address: all that a web page elsewhere cannot pose as."""
    addresses = [f"*.{last_part}" for last_part in range(256)]  # no domain name ends in a number
    return ["localhost", socket.gethostname(), "*.local", *addresses]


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
