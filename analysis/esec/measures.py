"""How alike two chains are (the paper's section 5.6) and how early a decision is (2.5), both in percent."""

from collections.abc import Iterable, Sequence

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
    return np.sqrt((a != b).sum(axis=1, dtype=np.uint8) / a.shape[1])


def similarity(a: Chain, b: Chain, kinds: str | Iterable[str] = KINDS) -> float:
    """Eq. 13-15. The shorter chain repeats its last column.

    `kinds` is any of "tnr", "ssr" and "dsr". Eq. 13 then divides by the root of their number, so that
    chains which differ in every chosen cell still score 0.
    """
    return float(similarities(a, [b], kinds)[0])


def similarities(chain: Chain, others: Sequence[Chain], kinds: str | Iterable[str] = KINDS) -> Floats:
    """The `similarity` of one chain to each of many."""
    chosen, lengths = chosen_kinds(kinds), np.maximum([len(other) for other in others], len(chain))
    columns = np.arange(lengths.max())
    codes = np.array([each.codes.take(columns, axis=0, mode="clip") for each in (chain, *others)])
    codes = codes[:, :, chosen].swapaxes(1, 2)
    by_column = difference(codes[:1], codes[1:]).mean(axis=2)
    return 100 * (1 - np.where(columns < lengths[:, None], by_column, 0).sum(axis=1) / lengths)


def predictive_power(column: ArrayLike, columns: ArrayLike) -> Floats:
    """Eq. 1, for a decision at `column`, counted from 1, of a chain with `columns` in all. Broadcasts."""
    column, columns = np.asarray(column, dtype=float), np.asarray(columns, dtype=float)
    if ((column < 1) | (column > columns)).any():
        raise UserError("A prediction column lies outside its chain. Count from 1 up to the chain's length.")
    return 100 * (1 - column / columns)
