"""How alike two chains are (the paper's section 5.6) and how early a decision is (2.5), both in percent."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ...stimuli.errors import UserError
from ...stimuli.geometry import Floats
from .chain import Chain
from .symbols import KINDS


def similarity(a: Chain, b: Chain, kinds: str | Iterable[str] = KINDS) -> float:
    """Eq. 13-15. The shorter chain repeats its last column.

    `kinds` is any of "tnr", "ssr" and "dsr". Eq. 13 then divides by the root of their number, so that
    chains which differ in every chosen cell still score 0.
    """
    chosen = {kinds.lower()} if isinstance(kinds, str) else {kind.lower() for kind in kinds}
    if not chosen or not chosen <= set(KINDS):
        raise UserError(f"Cannot compare chains on {sorted(chosen)}. Choose from {', '.join(KINDS)}.")
    columns = np.arange(max(len(a), len(b)))
    differs = a.codes.take(columns, axis=0, mode="clip") != b.codes.take(columns, axis=0, mode="clip")
    differences = np.sqrt(differs[:, [kind in chosen for kind in KINDS]].mean(axis=1))
    return float(100 * (1 - differences.mean()))


def predictive_power(column: ArrayLike, columns: ArrayLike) -> Floats:
    """Eq. 1, for a decision at `column`, counted from 1, of a chain with `columns` in all. Broadcasts."""
    column, columns = np.asarray(column, dtype=float), np.asarray(columns, dtype=float)
    if ((column < 1) | (column > columns)).any():
        raise UserError("A prediction column lies outside its chain. Count from 1 up to the chain's length.")
    return 100 * (1 - column / columns)
