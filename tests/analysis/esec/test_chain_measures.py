import json

import numpy as np
import pytest

from cubelab.analysis.esec import SYMBOLS, Chain, predictive_power, similarity
from cubelab.stimuli import UserError


def chain(*columns, name="cube"):
    """Each column gives the three symbols of its first rows; the other rows are U."""
    codes = np.zeros((len(columns), 3, 10), dtype=np.uint8)
    for number, rows in enumerate(columns):
        for row, triple in enumerate(rows):
            codes[number, :, row] = [SYMBOLS.index(symbol) for symbol in triple.split()]
    return Chain({"1": name}, np.arange(len(columns)) * 1.5, codes, 60.0)


# Column 1 differs in one cell. Column 2 differs in two cells of H-1. Column 3, against SHORT's second
# column repeated, differs in all three cells of H-1 and in the SSR of H-2.
SHORT = chain(["N Ab S"], ["T To HT", "N Ar S"])
LONG = chain(["N Ab GC"], ["T ArT MT", "N Ar S"], ["N O Q", "N Ab S"])


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        (["tnr", "ssr", "dsr"], 90.09601),  # 100 (1 - (0.57735 + 0.81650 + 1 + 0.57735) / 30)
        ("tnr", 96.66667),  # 100 (1 - 1 / 30)
        (["SSR"], 90.0),  # 100 (1 - 3 / 30)
        (["tnr", "dsr"], 91.95262),  # 100 (1 - (0.70711 + 0.70711 + 1) / 30)
    ],
)
def test_similarity_matches_equations_13_to_15(kinds, expected):
    assert similarity(SHORT, LONG, kinds) == pytest.approx(expected, abs=1e-5)
    assert similarity(LONG, SHORT, kinds) == pytest.approx(expected, abs=1e-5)


def test_similarity_runs_from_0_to_100():
    assert similarity(LONG, LONG) == 100
    assert similarity(chain(["T To HT"] * 10), chain(["N O Q"] * 10)) == 0


@pytest.mark.parametrize("kinds", [[], ["touch"]])
def test_an_unknown_kind_is_refused(kinds):
    with pytest.raises(UserError, match="Choose from tnr, ssr, dsr"):
        similarity(SHORT, LONG, kinds)


def test_predictive_power_matches_equation_1():
    assert predictive_power(5, 13) == pytest.approx(61.538, abs=1e-3)
    assert predictive_power([1, 4], 4).tolist() == [75, 0]
    with pytest.raises(UserError, match="Count from 1"):
        predictive_power(0, 4)


def test_a_time_falls_in_the_latest_column_that_is_known():
    assert LONG.column_at([-1, 0, 1.49, 1.5, 3, 99]).tolist() == [1, 1, 1, 2, 3, 3]
    assert LONG.column_at(2.0) == 2


def test_columns_are_plain_json():
    rest = ["U"] * 8
    second = {"time": 1.5, "tnr": ["T", "N", *rest], "ssr": ["To", "Ar", *rest], "dsr": ["HT", "S", *rest]}
    assert json.loads(json.dumps(SHORT.columns))[1] == second


def test_the_frame_has_a_row_for_each_column():
    table = LONG.to_frame()
    assert table.shape == (3, 31)
    assert table.loc[2, ["time", "ssr H-1", "dsr H-2"]].tolist() == [1.5, "ArT", "S"]


def test_the_text_table_folds_and_leaves_out_undefined_rows():
    assert "SSR H-1    Ab    To" in str(SHORT)
    assert "H-3" not in str(SHORT)
    lines = str(chain(*[["N Ab S"]] * 30)).splitlines()
    assert max(map(len, lines)) <= 100
    assert " ".join(line[6:] for line in lines if line.startswith("column")).split() == [
        str(number) for number in range(1, 31)
    ]


def test_the_notebook_table_marks_changes_and_keeps_names_as_text():
    html = chain(["N Ab S"], ["N Ab GC"], name="<i>")._repr_html_()
    assert "<td>S</td><td><b>GC</b></td>" in html
    assert "&lt;i&gt;" in html
