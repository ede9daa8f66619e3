"""The rows and symbols of an event chain (the paper's sections 2.3 and 5.4.1)."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint8]

KINDS = ("tnr", "ssr", "dsr")
ROLES = ("H", "1", "2", "3", "G")
PAIRS = tuple(combinations(range(len(ROLES)), 2))
ROWS = tuple(f"{ROLES[a]}-{ROLES[b]}" for a, b in PAIRS)

# A cell's code is the place of its symbol here.
SYMBOLS = (
    *("U", "A", "X"),
    *("N", "T"),
    *("O", "Ab", "Be", "Ar", "To", "Bo", "ArT", "In", "Sa"),
    *("Q", "S", "GC", "MA", "HT", "FMT", "MT"),
)
CODE = {symbol: np.uint8(code) for code, symbol in enumerate(SYMBOLS)}
