"""How alike two chains are (the paper's section 5.6) and how early a decision is (2.5), both in percent."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ...stimuli.errors import UserError
from ...stimuli.geometry import Floats
from .chain import Chain
from .symbols import KINDS, Codes


def chosen_kinds(kinds: str | Iterable[str]) -> list[int]:
    """The places in `KINDS` of any of "tnr", "ssr" and "dsr"."""
    chosen = {kinds.lower()} if isinstance(kinds, str) else {kind.lower() for kind in kinds}
    if not chosen or not chosen <= set(KINDS):
        raise UserError(f"Cannot compare chains on {sorted(chosen)}. Choose from {', '.join(KINDS)}.")
    return [place for place, kind in enumerate(KINDS) if kind in chosen]


def difference(a: Codes, b: Codes) -> Floats:
    """Eq. 13, from 0 to 1, between cells whose kinds lie along axis 1. Broadcasts."""
    return np.sqrt((a != b).mean(axis=1))


def similarity(a: Chain, b: Chain, kinds: str | Iterable[str] = KINDS) -> float:
    """Eq. 13-15. The shorter chain repeats its last column.

    `kinds` is any of "tnr", "ssr" and "dsr". Eq. 13 then divides by the root of their number, so that
    chains which differ in every chosen cell still score 0.
    """
    chosen, columns = chosen_kinds(kinds), np.arange(max(len(a), len(b)))
    first, second = (chain.codes[:, chosen].take(columns, axis=0, mode="clip") for chain in (a, b))
    return float(100 * (1 - difference(first, second).mean()))


def predictive_power(column: ArrayLike, columns: ArrayLike) -> Floats:
    """Eq. 1, for a decision at `column`, counted from 1, of a chain with `columns` in all. Broadcasts."""
    column, columns = np.asarray(column, dtype=float), np.asarray(columns, dtype=float)
    if ((column < 1) | (column > columns)).any():
        raise UserError("A prediction column lies outside its chain. Count from 1 up to the chain's length.")
    return 100 * (1 - column / columns)
