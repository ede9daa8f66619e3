"""What the report's figures share."""

from textwrap import fill

import pandas as pd

from ..pipeline import Results
from ..statistics.inference import ALL
from .cells import in_boards_order

PEOPLE, MACHINE = "#d55e00", "#009e73"
CUE_COLOURS = {"T": "#a6cee3", "D": "#4292c6", "S": "#08306b"}


def action_rows(results: Results, name: str) -> pd.DataFrame:
    """A table's rows for single actions, in the board's order. Of several predictors', the study's machine's."""
    table, settings = results.tables[name], results.study.settings
    if "predictor" in table:
        table = table[table["predictor"] == settings.analysis.machine]
    return in_boards_order(table[table["action"] != ALL], list(settings.actions))


def labels(results: Results, actions: "pd.Series | pd.Index", width: int = 11) -> list[str]:
    known = results.study.settings.actions | {ALL: "All actions"}
    return [fill(known.get(action) or action, width) for action in actions]


def width_for(actions: int) -> float:
    return max(5.5, 1.2 + 0.85 * actions)
