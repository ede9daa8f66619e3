import re

import numpy as np
import pandas as pd
import pytest
from crowds import typed
from scipy.stats import chi2

from cubelab.analysis.statistics import mark_trials, power_anova, repeated_anova


def from_r(text, effect):
    """The numbers on each of the effect's lines in R's output."""
    lines = [line.split()[1:] for line in text.splitlines() if line.startswith(f"{effect} ")]
    return [[float(word) for word in line if re.match(r"\d", word)] for line in lines]


@pytest.mark.parametrize(
    ("name", "value", "factors"), [("md_12.1", "rt", ["angle", "noise"]), ("obk.long", "value", ["phase", "hour"])]
)
def test_the_anova_matches_r(outside, name, value, factors):
    folder = outside("anova")
    (text,) = (part for part in (folder / "expected.txt").read_text("utf-8").split("===== ") if part.startswith(name))
    table = repeated_anova(pd.read_csv(folder / f"{name}.csv"), value, factors, "id")
    assert len(table) == 3 and not table.note.any()
    for row in table.itertuples():
        (squares, df1, error, df2, ratio, p), *sphericity = from_r(text, row.effect.replace(" x ", ":"))
        assert (row.df1, row.df2) == (df1, df2)
        assert (row.F, row.p) == pytest.approx((ratio, p), rel=1e-3)
        assert row.partial_eta_squared == pytest.approx(squares / (squares + error), rel=3e-3)
        if sphericity:
            found = [row.mauchly_w, row.mauchly_p, row.epsilon, row.p_corrected]
            assert found == pytest.approx(sphericity[0] + sphericity[1], rel=1e-3)
        else:
            assert np.isnan(row.mauchly_w) and row.epsilon == 1


def crowd(people, actions=2, each=5, wrong=lambda person, action, n: False):
    rng = np.random.default_rng(0)
    rows = [
        {"participant": f"P{p}", "action": f"a{a}", "power": rng.normal(40, 5), "correct": not wrong(p, a, n)}
        for p in range(people)
        for n in range(each)
        for a in range(actions)
    ]
    return mark_trials(typed(rows))


def test_the_papers_design_has_the_papers_degrees_of_freedom():
    table = power_anova(crowd(49, actions=10))
    assert list(table.mauchly_df) == [44, 9, 665]
    assert list(table.df2 / table.df1) == [48] * 3
    # The chi-squared that is printed is the one behind the p-value, up to Box's small correction.
    assert chi2.sf(table.mauchly_chi2[1], 9) == pytest.approx(table.mauchly_p[1], abs=0.02)


def test_an_empty_cell_leaves_its_participant_out_and_is_named():
    trials = crowd(6, wrong=lambda *place: place == (2, 1, 3))
    table = power_anova(trials)
    assert set(table.n) == {5} and all("P2 (action a1, block 4)" in note for note in table.note)
    assert list(table.F) == list(power_anova(trials[trials.participant != "P2"]).F)


@pytest.mark.parametrize(
    ("trials", "why"),
    [
        (lambda: crowd(2, actions=3), "at least three participants"),
        (lambda: crowd(3, each=1), "two levels of block"),
        (lambda: crowd(3, wrong=lambda p, a, n: a == 1), "Without a1, which nobody got right"),
        (lambda: crowd(3, wrong=lambda p, a, n: True), "nobody got right"),
        (lambda: crowd(3).assign(power=30.0), "do not differ"),
    ],
)
def test_what_cannot_be_tested_says_why(trials, why):
    table = power_anova(trials())
    assert table.F.isna().all() and all(why in note for note in table.note)


def test_too_few_participants_for_mauchlys_test_still_get_the_correction():
    block = power_anova(crowd(4)).iloc[1]
    assert np.isnan(block.mauchly_p) and "at least 5 participants" in block.note and 0.25 <= block.epsilon < 1
