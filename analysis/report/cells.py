"""How the tables' columns are headed and their numbers written, in the manner of psychology's journals."""

from typing import Any

import numpy as np
import pandas as pd

from ..statistics.inference import ALL

_HEADINGS = {
    "accuracy": "Accuracy %",
    "response_time": "Response time s",
    "power": "Power %",
    "spared": "Time spared %",
    "undecided": "Undecided %",
    "low": "95% from",
    "high": "to",
    "p_holm": "p (Holm)",
    "p_corrected": "p (GG)",
    "rho": "Spearman's \N{GREEK SMALL LETTER RHO}",
    "epsilon": "ε",
    "partial_eta_squared": "Partial η²",
    "mauchly_w": "Mauchly's W",
    "mauchly_chi2": "χ²",
    "mauchly_df": "df",
    "mauchly_p": "p",
    "mcfadden_r2": "McFadden's R²",
    "bic": "BIC",
    "aic": "AIC",
    "delta_bic": "ΔBIC",
    "seen_T": "Touch %",
    "seen_S": "Static %",
    "seen_D": "Dynamic %",
    "stamped": "Own timestamp %",
    "with_drops": "Trials with drops",
    "frame_timing": "Onsets from",
    "longest_poll_ms": "Longest poll ms",
    "worst_check_ms": "Worst check ms",
}
_SYMBOLS = ("n", "p", "t", "d", "df", "df1", "df2", "F", "paper", "esec", "early", "hmm", "qsr")
_P = ("p", "p_holm", "p_corrected", "mauchly_p")
_DECIMALS: dict[str, int] = dict.fromkeys(("df", "df1", "df2", "mauchly_df", "presses", "observations"), 0)
_DECIMALS |= dict.fromkeys(("t", "d", "F", "rho", "epsilon", "response_time", "mauchly_chi2", "worst_check_ms"), 2)
_DECIMALS["participants"] = 0
_DECIMALS |= dict.fromkeys(("partial_eta_squared", "mcfadden_r2", "mauchly_w"), 3)


def heading(column: str) -> str:
    if column.endswith("_sd"):
        return "SD"
    return _HEADINGS.get(column, column if column.split(",")[0] in _SYMBOLS else column.replace("_", " ").capitalize())


def cell(value: Any, column: str = "") -> str:
    if pd.isna(value):
        return "\N{EN DASH}"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if column in _P:
        return "< .001" if value < 0.001 else f"{value:.3f}".removeprefix("0")
    if isinstance(value, float):
        return f"{value:z.{_DECIMALS.get(column.removesuffix('_sd'), 1)}f}".replace("-", "\N{MINUS SIGN}")
    return f"{value:,}" if isinstance(value, int | np.integer) else str(value)


def p_is(value: float) -> str:
    return f"p {cell(value, 'p')}" if value < 0.001 else f"p = {cell(value, 'p')}"


def in_boards_order(table: pd.DataFrame, actions: list[str]) -> pd.DataFrame:
    """The rows by their `action`, as on the board. Actions that it no longer has follow, and then all."""
    order = list(dict.fromkeys([*actions, *sorted(set(table["action"]) - {ALL}), ALL]))
    return table.sort_values("action", key=lambda names: names.map(order.index), kind="stable")
