"""Tables and JSON files as BIDS wants them."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from ...stimuli.geometry import Floats


def number_lines(columns: Sequence[Floats]) -> bytes:
    """Lines without a header. Rounded to six places, no number is written with an exponent."""
    table = pa.table({str(index): column.round(6) + 0.0 for index, column in enumerate(columns)})
    text = pa.BufferOutputStream()
    pyarrow.csv.write_csv(table, text, pyarrow.csv.WriteOptions(include_header=False, delimiter="\t"))
    return text.getvalue().to_pybytes().replace(b"nan", b"n/a")


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    lines = ["\t".join(columns), *("\t".join(_cell(row[name]) for name in columns) for row in rows), ""]
    path.write_bytes("\n".join(lines).encode("utf-8"))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{round(value, 6) + 0.0:.6f}"
    if isinstance(value, str):
        # Readers of BIDS split at every tab and line end, whatever the quotes, and spreadsheets run formulas.
        text = re.sub(r"\s", " ", value).replace('"', "'").strip()
        return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text or "n/a"
    return "n/a" if value is None else str(value)


def write_json(path: Path, content: Mapping[str, object]) -> None:
    path.write_bytes(json.dumps(content, ensure_ascii=False, indent=2).encode("utf-8") + b"\n")
