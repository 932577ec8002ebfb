"""One student's verdicts as a page that opens from disk, with no network and no script."""

from html import escape

import numpy as np

from eigencore.checking.verdict import COLOURS, Verdict, Verdicts
from eigencore.images import Floats

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 54rem; margin: 2rem auto; padding: 0 1rem }
section { border-left: 5px solid; margin: 1.5rem 0; padding: 0.1rem 1rem; background: #8881 }
h2 { font-size: 1.1rem; margin: 0.6rem 0 0; overflow-wrap: anywhere }
p { margin: 0.4rem 0 }
figure { display: inline-block; vertical-align: top; margin: 0.4rem 2rem 0.8rem 0; max-width: 100% }
figcaption { font-size: 0.85rem; opacity: 0.7 }
img { width: 90px; margin-right: 4px; image-rendering: pixelated }
pre { margin: 0; font-size: 0.85rem; overflow-x: auto }
"""


def feedback_page(student: str, verdicts: Verdicts) -> bytes:
    """An HTML page with each verdict's advice, and their answer beside the expected one."""
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Feedback for {escape(student)}</title><style>{STYLE}</style>"
        f"<h1>Feedback for {escape(student)}</h1>{''.join(map(_card, verdicts))}</html>"
    ).encode(errors="replace")


def _card(verdict: Verdict) -> str:
    pair = {"Yours": verdict.theirs, "Expected": verdict.expected}
    figures = [
        f"<figure><figcaption>{caption}</figcaption>{_shown(values, verdict, caption)}</figure>"
        for caption, values in pair.items()
        if values.size
    ]
    return (
        f'<section style="border-color: {COLOURS[verdict.status]}">'
        f"<h2>{escape(verdict.name)} – {escape(verdict.summary)}</h2>"
        f"<p>{verdict.message_html}</p>{''.join(figures)}</section>"
    )


def _shown(values: Floats, verdict: Verdict, caption: str) -> str:
    from eigencore.figures.pixels import thumbnail  # Plotly is slow to import

    if verdict.display == "images":
        return "".join(f'<img alt="{caption}" src="{thumbnail(image)}">' for image in values)
    cells = values[:, :3] if verdict.display == "matrix" else np.reshape(values[:8], (-1, 1))
    lines = "\n".join("".join(f"{value:>15.8g}" for value in row) for row in cells)
    return f"<pre>{lines}</pre>"
