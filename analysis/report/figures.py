"""The report's figures by name. Each is drawn from an analysis' tables, or is None if they lack what it shows."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib import rc_context
from matplotlib.figure import Figure

from ..pipeline import Results
from .chain_figure import example_chain
from .cue_figures import controlled_fits, model_fits, singling_out
from .people_figures import confusions, learning, people_and_machine

FIGURES = {
    "fig3_event_chain": example_chain,
    "fig4_people_and_machine": people_and_machine,
    "fig5_cue_models": model_fits,
    "fig5_controlled_cue_models": controlled_fits,
    "fig6_singling_out": singling_out,
    "learning": learning,
    "confusions": confusions,
}


def draw_figures(results: Results) -> dict[str, Figure]:
    """The figures that these results allow, to restyle or to save in another format."""
    with _style():
        return {name: figure for name in FIGURES if (figure := _drawn(results, name))}


def svg_of(results: Results, name: str) -> bytes | None:
    with _style():
        if figure := _drawn(results, name):
            figure.savefig(content := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
            return content.getvalue()
    return None


def _drawn(results: Results, name: str) -> Figure | None:
    if (figure := FIGURES[name](results)) and results.provenance:
        figure.supxlabel(f"From {results.provenance}", x=0.995, ha="right", fontsize=8, color="0.35")
    return figure


@contextmanager
def _style() -> Iterator[None]:
    """Text stays text in an SVG, so that it can be edited, and a label's $ is no mathematics."""
    style = {
        "font.size": 9,
        "font.family": "sans-serif",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "figure.constrained_layout.use": True,
        "legend.frameon": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "cubelab",
        "text.parse_math": False,
        "text.usetex": False,
    }
    with rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The viewer's fonts draw it.
        yield
