"""The fits of the cue models (Fig. 5), and when each kind of relation singles an action out (Fig. 6)."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..information import CUES
from ..pipeline import Results
from .cells import in_boards_order, p_is
from .drawing import CUE_COLOURS, MACHINE, PEOPLE, action_rows, labels, name_actions, width_for

_NEARLY_AS_GOOD = 2  # in BIC


def model_fits(results: Results) -> Figure | None:
    table = results.tables["cue_models"]
    lines = table["mcfadden_r2"].map("R² {:.3f}".format, na_action="ignore")
    return _grid(results, table.assign(line=lines))


def controlled_fits(results: Results) -> Figure | None:
    table = results.tables["controlled_cue_models"]
    return _grid(results, table.assign(line=table["p_holm"].map(p_is, na_action="ignore")))


def singling_out(results: Results) -> Figure:
    table = action_rows(results, "singling_out").set_index("action")
    bars = {
        f"{CUES[cue].capitalize()} relations": (table[f"seen_{cue}"], colour) for cue, colour in CUE_COLOURS.items()
    }
    bars["People"] = 100 - action_rows(results, "actions").set_index("action")["power"], PEOPLE
    if "machine_tests" in results.tables:
        seen = 100 - action_rows(results, "machine_tests").set_index("action")["machine"]
        bars[f"Machine ({results.study.settings.analysis.machine})"] = seen, MACHINE
    figure, places = Figure((max(7.5, width_for(len(table))), 4)), np.arange(len(table))
    axes, width = figure.subplots(), 0.8 / len(bars)
    for number, (name, (seen, colour)) in enumerate(bars.items()):
        axes.bar(places + (number + 0.5) * width - 0.4, seen.reindex(table.index), width, color=colour, label=name)
    marks = table["informationally"].map({"indifferent": " (=)", "different": " (≠)", "neither": ""})
    name_actions(axes, [name + mark for name, mark in zip(labels(results, table.index), marks, strict=True)])
    axes.set(ylabel="Columns seen (%)", ylim=(0, 100))
    figure.legend(loc="outside upper left", ncols=5, columnspacing=1, handlelength=1.2)
    return figure


def _grid(results: Results, table: pd.DataFrame) -> Figure | None:
    """Actions x models. Each cell has its `line` and its BIC, and the best is shaded."""
    if table["bic"].isna().all():
        return None
    table = in_boards_order(table, list(results.study.settings.actions))
    (rows, actions), (columns, models) = pd.factorize(table["action"]), pd.factorize(table["model"])
    figure = Figure((9.7, 0.7 + 0.4 * len(actions)))
    axes, shades = figure.subplots(), np.zeros((len(actions), len(models)))
    near = (table["delta_bic"] < _NEARLY_AS_GOOD) & table.groupby("action")["best"].transform("any")
    shades[rows, columns] = near.to_numpy(float) + table["best"].to_numpy(float)
    axes.pcolormesh(shades, cmap="Blues", vmin=0, vmax=5, edgecolor="white")
    for row, column, line, bic in zip(rows, columns, table["line"], table["bic"], strict=True):
        text = "no fit" if pd.isna(bic) else f"BIC {bic:.0f}" if pd.isna(line) else f"{line}\nBIC {bic:.0f}"
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=8)
    axes.set_xticks(np.arange(len(models)) + 0.5, list(models))
    axes.set_yticks(np.arange(len(actions)) + 0.5, labels(results, pd.Index(actions)))
    axes.set(ylim=(len(actions), 0), frame_on=False)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    return figure
