"""The figure of a chain and its beliefs. It needs no window, and users' text is never read as mathtext."""

import io
import warnings

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..esec import KINDS, ROWS, SYMBOLS, Chain
from ..esec.symbols import CODE
from .interface import Forecast

MOST_WRITTEN = 70  # columns; the symbols of a longer chain would not fit, so it shows colours alone


def draw_beliefs(chain: Chain, forecast: Forecast, title: str) -> Figure:
    """The chain's table, and the beliefs over time beneath it. Lines join each column to its time."""
    table_height, written = 0.19 * len(defined_cells(chain)), min(len(chain), MOST_WRITTEN)
    width, height = max(7, 0.33 * written) + 2.7, table_height + 4.2
    figure = Figure(figsize=(width, height))
    table, ties, beliefs = (
        figure.add_axes((0.9 / width, bottom / height, 1 - 2.7 / width, tall / height))
        for bottom, tall in ((3.35, table_height), (2.85, 0.5), (0.55, 2.3))
    )
    figure.suptitle(title, x=0.9 / width, y=1 - 0.12 / height, ha="left", fontsize=10, parse_math=False)
    draw_chain_table(table, chain)
    end = chain.duration or 1.0
    middles = (np.arange(len(chain)) + 0.5) / len(chain)
    ties.plot([chain.times / end, middles], [0, 1], color="0.7", linewidth=0.6)
    ties.set(xlim=(0, 1), ylim=(0, 1))
    ties.set_axis_off()
    beliefs.vlines(chain.times, -0.03, 1.03, color="0.9", linewidth=0.6, zorder=0)
    _draw_forecast(beliefs, forecast, end)
    return figure


def figure_bytes(figure: Figure, format: str) -> bytes:
    content = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # Such a letter shows as a box.
        figure.savefig(content, format=format, dpi=110)
    return content.getvalue()


def defined_cells(chain: Chain) -> np.ndarray:
    """The kind and row of each cell that does not stay U."""
    return np.argwhere((chain.codes != CODE["U"]).any(axis=0))


def draw_chain_table(axes: Axes, chain: Chain) -> None:
    """A cell is shaded where it changes."""
    cells = defined_cells(chain)
    codes = chain.codes[:, cells[:, 0], cells[:, 1]].T
    changed = np.zeros(codes.shape)
    changed[:, 1:] = codes[:, 1:] != codes[:, :-1]
    edges = np.arange(len(chain) + 1) + 0.5, np.arange(len(cells) + 1) - 0.5
    axes.pcolormesh(*edges, changed, cmap="Blues", vmin=0, vmax=3.5)
    if len(chain) <= MOST_WRITTEN:
        axes.set_xticks(np.arange(len(chain)) + 1)
        for (row, column), code in np.ndenumerate(codes):
            colour = "black" if changed[row, column] else "0.5"
            axes.text(column + 1, row, SYMBOLS[code], ha="center", va="center", fontsize=7, color=colour)
    for row in np.flatnonzero(np.diff(cells[:, 0])):
        axes.axhline(row + 0.5, color="0.3", linewidth=0.6)
    axes.set_yticks(np.arange(len(cells)), [f"{KINDS[kind].upper()} {ROWS[row]}" for kind, row in cells])
    axes.invert_yaxis()
    axes.tick_params(length=0, labelsize=8, labeltop=True, labelbottom=False)


def _draw_forecast(axes: Axes, forecast: Forecast, end: float) -> None:
    times, beliefs = np.append(forecast.times, end), np.vstack([forecast.beliefs, forecast.beliefs[-1]])
    lines, names = [], list(forecast.actions)
    for place, action in enumerate(forecast.actions):
        style = {"linestyle": "-" if place < 10 else ":", "linewidth": 2.4 if action == forecast.predicted else 1.1}
        lines += axes.step(times, beliefs[:, place], where="post", color=colormaps["tab10"](place % 10), **style)
    if forecast.decided is not None:
        lines.append(axes.axvline(float(forecast.times[forecast.decided]), color="black", linestyle="--", linewidth=1))
        names.append("the decision")
    axes.set(xlim=(0, end), ylim=(-0.03, 1.03), xlabel="Time (s)", ylabel="Belief")
    axes.spines[["top", "right"]].set_visible(False)
    legend = axes.legend(
        lines, [""] * len(lines), loc="lower left", bbox_to_anchor=(1, -0.1), frameon=False, fontsize=8
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, parse_math=False)
