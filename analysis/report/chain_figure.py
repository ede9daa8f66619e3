"""One of the study's event chains, with its graph of relations and its information (Fig. 3)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..esec import Chain
from ..esec.symbols import CODE, PAIRS, ROLES
from ..information import CUES
from ..pipeline import Results
from ..predictors.figures import MOST_WRITTEN, defined_cells, draw_chain_table
from .drawing import CUE_COLOURS

_PAPERS_EXAMPLE = "put_on_top"


def example_chain(results: Results) -> Figure:
    """A chain of median length: of the paper's example, or else of the action with the shortest chains."""
    information = results.tables["information"]
    scenarios = information.drop_duplicates("scenario").sort_values("columns", kind="stable")
    lengths = scenarios.groupby("action")["columns"].median()
    action = _PAPERS_EXAMPLE if _PAPERS_EXAMPLE in lengths else str(lengths.idxmin())
    names = scenarios.loc[scenarios["action"] == action, "scenario"]
    name = names.iloc[len(names) // 2]
    chain, own = results.chains[name], information[information["scenario"] == name]

    height, width = 0.19 * max(len(defined_cells(chain)), 8), max(5, 0.36 * min(len(chain), MOST_WRITTEN))
    figure = Figure((width + 3, height + 2.3))
    parts = figure.subplot_mosaic("gt;kb", height_ratios=(height, 1.3), width_ratios=(1.8, width))
    figure.suptitle(f"{results.study.settings.actions.get(action, action)}: scenario {name}", fontsize=10)
    _draw_graph(parts["g"], chain)
    draw_chain_table(parts["t"], chain)
    parts["t"].spines[:].set_visible(True)
    edges = np.arange(len(chain) + 1) + 0.5
    for cue, colour in CUE_COLOURS.items():
        parts["b"].stairs(own[cue], edges, baseline=None, color=colour, linewidth=1.8, label=CUES[cue].capitalize())
    parts["b"].set(xticks=parts["t"].get_xticks(), xlabel="Column", ylabel="Bits")
    parts["b"].set_xlim(edges[0], edges[-1])
    parts["k"].legend(*parts["b"].get_legend_handles_labels(), loc="center", title="Information")
    parts["k"].set_axis_off()
    return figure


def _draw_graph(axes: Axes, chain: Chain) -> None:
    """Pairs that ever touch have a heavy line, and those with an object that never gets its role a dotted one."""
    angles = np.pi / 2 - np.arange(len(ROLES)) * 2 * np.pi / len(ROLES)
    places, touches = np.column_stack([np.cos(angles), np.sin(angles)]), chain.codes[:, 0]
    for pair, codes in zip(PAIRS, touches.T, strict=True):
        undefined, touching = (codes == CODE["U"]).all(), (codes == CODE["T"]).any()
        style = {"linestyle": ":" if undefined else "-", "linewidth": 2.4 if touching else 0.8}
        axes.plot(*places[list(pair)].T, color="0.7" if undefined else "0.2", **style)
    for role, (x, y) in zip(ROLES, places, strict=True):
        disc = {"boxstyle": "circle,pad=0.45", "facecolor": "#f4a6a0" if role == "H" else "white"}
        axes.text(x, y, role, ha="center", va="center", bbox=disc)
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3), aspect="equal")
    axes.set_axis_off()
