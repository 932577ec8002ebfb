"""Print every benchmark, or those named, as Markdown tables."""

import sys
from importlib import import_module

SECTIONS = [
    "fitting",
    "loading",
    "recognition",
    "checking",
    "photo",
    "appearance",
    "uploading",
    "browsing",
    "sharing",
]

for section in sys.argv[1:] or SECTIONS:
    print(f"\n## {section.title()}\n\n| What | eigencore | Peer or target |\n| --- | --- | --- |")
    for row in import_module(f"benchmarks.{section}").run():
        print(f"| {' | '.join(row)} |", flush=True)
