"""CSV tables as people save them: any separator, a title above the header, blank rows, decimal commas."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
from numpy.typing import NDArray

from .errors import UserError, refuse
from .geometry import Floats

LARGEST_BYTES = 500_000_000
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"

pc: Any = pyarrow.compute  # Its functions are made at import, out of a type checker's sight.


@dataclass(frozen=True)
class Table:
    """The wanted columns as trimmed text, and the line of the file that each row came from."""

    path: Path
    cells: pa.Table
    lines: NDArray[np.int64]

    def place(self, row: int, column: str) -> str:
        return f"{self.path}, line {self.lines[row]}, column {column}"

    def texts(self, column: str) -> list[str]:
        return self.cells[column].to_pylist()

    def distinct(self, column: str) -> tuple[list[str], NDArray[np.int32]]:
        """The column's different values in the order of appearance, and each row's index among them."""
        coded = self.cells[column].combine_chunks().dictionary_encode()
        return coded.dictionary.to_pylist(), coded.indices.to_numpy()

    def numbers(self, columns: Sequence[str]) -> Floats:
        """The columns as finite numbers, (rows, columns)."""
        try:
            values = np.column_stack([self.cells[name].cast(pa.float64()).to_numpy() for name in columns])
        except pa.ArrowInvalid:
            self._refuse_mixed_marks(columns)
            values = np.column_stack([self._numbers_or_nan(name) for name in columns])
        problems = []
        for name, bad in zip(columns, ~np.isfinite(values).T, strict=True):
            if bad.any():
                row = int(bad.argmax())
                text = self.cells[name][row].as_py()
                others = f" ({bad.sum()} such cells in this column)" if bad.sum() > 1 else ""
                found = f"{text[:40]!r} is not a number" if text else "the cell is empty"
                problems.append(f"{self.place(row, name)}: {found}{others}. Correct it, or remove the row.")
        refuse(problems)
        return values

    def _numbers_or_nan(self, column: str) -> Floats:
        text = pc.replace_substring(pc.replace_substring(self.cells[column], ",", "."), "\N{MINUS SIGN}", "-")
        return pc.if_else(pc.match_substring_regex(text, _NUMBER), text, "nan").cast(pa.float64()).to_numpy()

    def _refuse_mixed_marks(self, columns: Sequence[str]) -> None:
        """Where commas and points both occur, one of them may group thousands."""
        examples = {}
        for mark in ",.":
            for name in columns:
                row = pc.index(pc.match_substring_regex(self.cells[name], rf"\d\{mark}\d"), True).as_py()
                if row >= 0:
                    examples[mark] = (row, name, self.cells[name][row].as_py())
                    break
        if len(examples) == 2:
            (row, name, comma), (other_row, _, point) = examples.values()
            raise UserError(
                f"{self.place(row, name)}: {comma!r} has a comma, but {point!r} on line "
                f"{self.lines[other_row]} has a point. Use one decimal mark, and no thousands separators."
            )


def read_table(path: Path, columns: Sequence[str], others: bool = False) -> Table:
    """Read the named columns of a UTF-8 table and, with `others`, its other columns that have a header or a value."""
    if not path.is_file():
        raise UserError(f"{path}: there is no such file. Check the path.")
    if path.stat().st_size > LARGEST_BYTES:
        raise UserError(f"{path}: the file is over the limit of 500 MB. Split it, or thin out its frames.")
    try:
        header_line, separator, header = _find_header(path, columns)
        with path.open(encoding="utf-8-sig") as file:
            last_line = sum(1 for _ in file)
    except UnicodeDecodeError:
        raise UserError(f"{path}: this is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    unnamed = [f"column {number}" for number, name in enumerate(header, 1) if not name]
    header = [name or f"column {number}" for number, name in enumerate(header, 1)]
    if others:
        columns = list(dict.fromkeys([*columns, *header]))
    if doubled := [name for name in columns if header.count(name) > 1]:
        raise UserError(f"{path}, line {header_line}: column {doubled[0]} occurs twice. Remove or rename one.")
    blank_lines: list[int] = []
    ragged: list[str] = []

    def on_ragged_row(row: Any) -> str:
        if not row.text.strip(separator + ' \t"'):
            blank_lines.append(row.number)
            return "skip"
        ragged.append(
            f"{path}, line {row.number}: {row.actual_columns} cells, but the header has "
            f"{row.expected_columns}. Complete or remove the row, and quote any cell that holds {separator!r}."
        )
        return "error"

    try:
        cells = pyarrow.csv.read_csv(
            path,
            pyarrow.csv.ReadOptions(skip_rows=header_line, column_names=header, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, invalid_row_handler=on_ragged_row),
            pyarrow.csv.ConvertOptions(include_columns=list(columns), column_types=dict.fromkeys(columns, pa.string())),
        )
    except pa.ArrowInvalid as error:
        refuse(ragged)
        if "Empty CSV" not in str(error) and "Could not skip" not in str(error):
            raise UserError(f"{path}: this is no readable CSV table ({error}). Save it again.") from None
        cells = pa.table({name: pa.array([], pa.string()) for name in columns})

    trimmed = [pc.utf8_trim_whitespace(cells[name]) for name in columns]
    # Unlike `to_numpy`, DLPack does not make pyarrow load pandas.
    filled = np.any([np.from_dlpack(pc.binary_length(column).combine_chunks()) > 0 for column in trimmed], axis=0)
    lines = np.arange(len(filled) + len(blank_lines)) + header_line + 1
    if header_line + len(lines) < last_line:
        _refuse_open_quote(path, separator, header_line)
    lines = lines[~np.isin(lines, blank_lines)]
    cells = pa.Table.from_arrays(trimmed, names=list(columns))
    cells = cells.drop_columns([name for name in unnamed if others and not any(cells[name].to_pylist())])
    return Table(path, cells if filled.all() else cells.filter(filled), lines[filled])


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows as UTF-8 CSV, the same under every locale."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode("utf-8")


def plain_name(text: str) -> str:
    """A column's or an action's name, whatever its case and spacing: 'Put on top' is put_on_top."""
    return re.sub(r"[\s_-]+", "_", text.strip().casefold())


def _refuse_open_quote(path: Path, separator: str, header_line: int) -> None:
    """A cell may hold line breaks, but one whose quote is never closed would swallow the rows beneath it."""
    with path.open(encoding="utf-8-sig", newline="") as text:
        reader, last_whole = csv.reader(islice(text, header_line, None), delimiter=separator, strict=True), 0
        try:
            for _ in reader:
                last_whole = reader.line_num
        except csv.Error:
            raise UserError(
                f"{path}, line {header_line + last_whole + 1}: a quotation mark is not closed at the end of its "
                "cell. Close it there, or remove it."
            ) from None


def _find_header(path: Path, columns: Sequence[str]) -> tuple[int, str, list[str]]:
    """The header's line, its separator and its names: the first line with the most wanted columns."""
    best: tuple[int, str, list[str]] = (1, ",", [])
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(islice(iter(lambda: file.readline(20_000), ""), _HEADER_WITHIN_LINES), 1):
            for separator in _SEPARATORS:
                cells = next(csv.reader([line.lstrip("#")], delimiter=separator, skipinitialspace=True), [])
                names = [plain_name(cell) if plain_name(cell) in columns else cell.strip() for cell in cells]
                if len(set(names) & set(columns)) > len(set(best[2]) & set(columns)):
                    best = (number, separator, names)
            if set(columns) <= set(best[2]):
                break
    number, _, names = best
    if missing := [name for name in columns if name not in names]:
        raise UserError(
            f"{path}, line {number}: the header has no column {', '.join(missing)}. It must name {','.join(columns)}."
        )
    return best
