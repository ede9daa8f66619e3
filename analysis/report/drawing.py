"""What the report's figures share."""

from textwrap import fill

import pandas as pd
from matplotlib.axes import Axes

from ..pipeline import Results
from ..statistics.inference import ALL
from .cells import in_boards_order

PEOPLE, MACHINE = "#d55e00", "#009e73"
_LETTERS_ACROSS = 115
CUE_COLOURS = {"T": "#a6cee3", "D": "#4292c6", "S": "#08306b"}


def action_rows(results: Results, name: str) -> pd.DataFrame:
    """A table's rows for single actions, in the board's order. Of several predictors', the study's machine's."""
    table, settings = results.tables[name], results.study.settings
    if "predictor" in table:
        table = table[table["predictor"] == settings.analysis.machine]
    return in_boards_order(table[table["action"] != ALL], list(settings.actions))


def labels(results: Results, actions: "pd.Series | pd.Index", width: int = 24) -> list[str]:
    known = results.study.settings.actions | {ALL: "All actions"}
    return [fill(known.get(action) or action, width, break_long_words=False) for action in actions]


def name_actions(axes: Axes, names: list[str]) -> None:
    """Beneath the bars at 0, 1 and so on, aslant if they would not fit."""
    room = _LETTERS_ACROSS // max(len(names), 6)
    if max(len(word) for name in names for word in name.split()) <= room:
        axes.set_xticks(range(len(names)), [fill(name, room) for name in names])
    else:
        axes.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")


def width_for(actions: int) -> float:
    return min(max(5.5, 1.2 + 0.85 * actions), 9.7)
