"""An event chain: the table of the paper's figure 3, with the time of each column."""

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...stimuli.geometry import Floats
from .symbols import CODE, KINDS, ROWS, SYMBOLS, Codes

if TYPE_CHECKING:
    import pandas as pd

LINE_WIDTH = 100


@dataclass(frozen=True, eq=False, repr=False)
class Chain:
    """C columns of 30 relations.

    roles: the names of objects "1", "2" and "3", for those that are born.
    times: (C,) seconds, rising from 0: when each column is known.
    codes: (C, 3, 10), over `KINDS` and `ROWS`. A code is a place in `SYMBOLS`.
    duration: the scenario's, in seconds.
    """

    roles: dict[str, str]
    times: Floats
    codes: Codes
    duration: float

    def __len__(self) -> int:
        return len(self.times)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Chain)
            and (self.roles, self.duration) == (other.roles, other.duration)
            and np.array_equal(self.times, other.times)
            and np.array_equal(self.codes, other.codes)
        )

    def column_at(self, times: ArrayLike) -> NDArray[np.intp]:
        """The latest column known at each time, counted from 1 as in eq. 1. Before the start, 1."""
        return np.maximum(np.searchsorted(self.times, np.asarray(times), side="right"), 1)

    @property
    def symbols(self) -> NDArray[np.str_]:
        """The codes as text, (C, 3, 10)."""
        return np.array(SYMBOLS)[self.codes]

    @property
    def columns(self) -> list[dict[str, Any]]:
        """Plain data, ready for JSON: each column's `time`, and `tnr`, `ssr` and `dsr` as ten symbols."""
        return [
            {"time": time, **dict(zip(KINDS, symbols, strict=True))}
            for time, symbols in zip(self.times.tolist(), self.symbols.tolist(), strict=True)
        ]

    def to_frame(self) -> "pd.DataFrame":
        """One row for each column of the chain, counted from 1: `time`, then `tnr H-1` to `dsr 3-G`."""
        import pandas as pd

        table = pd.DataFrame(
            self.symbols.reshape(len(self), -1),
            index=pd.RangeIndex(1, len(self) + 1, name="column"),
            columns=[f"{kind} {row}" for kind in KINDS for row in ROWS],
        )
        table.insert(0, "time", self.times)
        return table

    def __repr__(self) -> str:
        return f"<Chain: {self._title()}>"

    def __str__(self) -> str:
        """The paper's table, folded to fit a terminal, without the rows that stay U."""
        table = self._table()
        width = max(len(cell) for _, cells in table for cell in cells) + 2
        step = (LINE_WIDTH - len("TNR H-1")) // width
        blocks = [
            "\n".join(
                f"{label:<7}" + "".join(f"{cell:>{width}}" for cell in cells[start : start + step])
                for label, cells in table
            )
            for start in range(0, len(self), step)
        ]
        return "\n\n".join([self._title(), *blocks])

    def _repr_html_(self) -> str:
        """The same table for a notebook, with each change in bold."""
        lines = []
        for number, (label, cells) in enumerate(self._table()):
            marked = [
                f"<b>{cell}</b>" if number >= 2 and cell != before else cell
                for before, cell in zip([cells[0], *cells], cells, strict=False)
            ]
            lines.append(f"<tr><th>{label}</th><td>{'</td><td>'.join(marked)}</td></tr>")
        return f"<table><caption>{escape(self._title())}</caption>{''.join(lines)}</table>"

    def _title(self) -> str:
        roles = ", ".join(f"{role} = {name}" for role, name in self.roles.items()) or "nothing is touched"
        return f"{len(self)} column{'s' * (len(self) != 1)} in {self.duration:.2f} s; {roles}"

    def _table(self) -> list[tuple[str, list[str]]]:
        symbols = self.symbols
        return [
            ("column", [str(number) for number in range(1, len(self) + 1)]),
            ("time", [f"{time:.2f}" for time in self.times]),
            *(
                (f"{KINDS[kind].upper()} {ROWS[row]}", symbols[:, kind, row].tolist())
                for kind, row in np.argwhere((self.codes != CODE["U"]).any(axis=0))
            ),
        ]
