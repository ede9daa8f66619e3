from math import log2

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cubelab.analysis.statistics import column_information, singling_out


def columns_of(**chains):
    """Each chain as its columns' codes: a letter each for touch, static and dynamic. Its action is its first letter."""
    rows = [
        (name, name[0], number, len(chain.split()), *codes)
        for name, chain in chains.items()
        for number, codes in enumerate(chain.split(), start=1)
    ]
    return pd.DataFrame(rows, columns=["scenario", "action", "column", "columns", "tnr", "ssr", "dsr"])


FOUR = columns_of(a="NOQ TAM TAH", b="NOQ TAH NAH", c="NOQ TBH", d="NOQ NOH")


def test_with_one_chain_an_action_it_is_the_papers_equation_2():
    table = column_information(FOUR, smoothing=0, leave_out=False).set_index("scenario")
    own = table.loc["a"]
    # Column 2: three of four share T, two share A, one has M. Column 3: c and d have ended.
    touch, static, dynamic = [0, -log2(3 / 4), 2], [0, 1, 1], [0, 2, 1]
    assert (list(own["T"]), list(own.S), list(own.D)) == (pytest.approx(touch), static, dynamic)
    assert list(own["T+S"]) == pytest.approx(np.add(touch, static))
    assert list(own["sum_T+S+D"]) == pytest.approx(np.sum([touch, static, dynamic], axis=0).cumsum())
    assert list(own.Overall) == [0, 2, 2]


def test_the_papers_example_of_one_action_in_ten():
    table = column_information(columns_of(**dict.fromkeys("abcdefghi", "NOQ"), j="TOQ"), smoothing=0, leave_out=False)
    assert list(table["T"]) == pytest.approx([-log2(0.9)] * 9 + [-log2(0.1)])


def test_a_scenario_is_no_evidence_for_itself_and_actions_weigh_the_same():
    chains = {"a1": "TOQ", "a2": "TOQ", "a3": "NOX", "b1": "TOQ", "b2": "NOQ", "b3": "NOQ", "b4": "NOQ", "b5": "NOQ"}
    table = column_information(columns_of(**chains)).set_index("scenario")
    # T is in 1 of the 2 other chains of a, and in 1 of 5 of b; both count as 4 chains, plus half an imagined one.
    a, b = 4 * 1 / 2 + 0.5, 4 * 1 / 5 + 0.5
    assert table["T"]["a1"] == pytest.approx(log2(a / (a + b) / 0.5))
    assert table.D["a3"] == 0, "a wobble that no other chain has says nothing"
    assert table["T"]["b1"] < 0, "a code that is commoner in another action misleads"


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(["NOQ", "TOQ", "TAH"]), min_size=1, max_size=4), min_size=3, max_size=9))
def test_information_is_bounded_and_does_not_depend_on_the_rows_order(chains):
    columns = columns_of(**{f"{'abc'[n % 3]}{n}": " ".join(chain) for n, chain in enumerate(chains)})
    table = column_information(columns)
    assert np.isfinite(table.Overall).all() and (table[["T", "S", "D", "Overall"]] <= log2(3)).all(axis=None)
    pd.testing.assert_frame_equal(column_information(columns[::-1]), table)


def test_the_first_column_that_singles_an_action_out():
    table = singling_out(column_information(FOUR, smoothing=0, leave_out=False)).set_index("action")
    assert list(table.loc["a", ["column_T", "column_D"]]) == [3, 2] and table.reached_S["a"] == 0
    assert list(table.loc["a", ["seen_T", "seen_S", "seen_D"]]) == pytest.approx([100, 100, 200 / 3])
    assert table.informationally["a"] == "different"
    at_once = column_information(columns_of(a="NOQ TAM TAM", b="NOQ NOQ"), smoothing=0, leave_out=False)
    assert set(singling_out(at_once).informationally) == {"indifferent"}
    alike = singling_out(column_information(columns_of(a="NOQ", b="NOQ"), smoothing=0, leave_out=False))
    assert set(alike.informationally) == {"neither"}


@pytest.mark.parametrize("each", [3, 4])
def test_too_few_scenarios_to_reach_the_threshold_are_reported(each):
    """With two actions the posterior of a unique code is (n + 1/2) / (n + 1), and 0.9 from four scenarios."""
    chains = {f"{action}{n}": f"NOQ NOQ NOQ NOQ NOQ {action}OQ" for action in "ab" for n in range(each)}
    row = singling_out(column_information(columns_of(**chains))).iloc[0]
    if each == 3:
        assert "so few scenarios" in row.note and np.isnan(row.seen_T)
    else:
        assert (row.column_T, row.spread, row.informationally) == (6, 0, "different"), "only touch ever tells"
