"""The regressions on counts, against statsmodels on one row for each trial and column."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from crowds import typed

from cubelab.analysis.information import MODELS
from cubelab.analysis.statistics import controlled_cue_models, cue_models
from cubelab.analysis.statistics.controlled import cut_into_pieces, time_terms
from cubelab.analysis.statistics.regression import cue_terms


def made_up(people=20, presses_at=None):
    """Eight scenarios of six columns with random bits. Presses follow T, or come at the column given."""
    rng, columns, trials = np.random.default_rng(1), [], []
    for scenario in range(8):
        edges, bits = np.r_[0, rng.uniform(0.5, 2, 6).cumsum()], rng.uniform(0, 3, (len(MODELS), 6))
        own = {
            "scenario": f"s{scenario}",
            "action": "push",
            "column": range(1, 7),
            "start": edges[:-1],
            "end": edges[1:],
        }
        own |= dict(zip(MODELS, bits, strict=True)) | {
            f"sum_{m}": b.cumsum() for m, b in zip(MODELS, bits, strict=True)
        }
        columns.append(pd.DataFrame(own))
        for person in range(people):
            column = np.r_[(bits[0] + rng.logistic(0, 1, 6))[:5] > 3, True].argmax()
            column = presses_at(bits[0]) if presses_at else column
            time = rng.uniform(*edges[column : column + 2])
            trials.append(
                {"participant": f"P{person}", "scenario": f"s{scenario}", "column": column + 1, "response_time": time}
            )
    return typed(trials), pd.concat(columns, ignore_index=True)


def test_the_stepwise_fit_is_that_of_the_columns_up_to_each_press():
    trials, information = made_up()
    rows = trials.merge(information, on="scenario", suffixes=("_pressed", "")).query("column <= column_pressed")
    pressed, table = (rows.column == rows.column_pressed).to_numpy(float), cue_models(trials, information)
    for row in table[table.action == "push"].itertuples():
        terms = pd.DataFrame(cue_terms(rows, row.model), columns=["information", "accumulated", "product"])
        chosen = [name for name in terms if name in row.terms]
        fit = sm.Logit(pressed, terms[chosen].assign(intercept=1.0)).fit(disp=False)
        assert (row.bic, row.aic, row.mcfadden_r2) == pytest.approx((fit.bic, fit.aic, fit.prsquared), abs=1e-4)
        assert row.observations == len(rows)
        for name in terms.columns.difference(chosen):
            wider = sm.Logit(pressed, terms[[*chosen, name]].assign(intercept=1.0)).fit(disp=False)
            assert 2 * (wider.llf - fit.llf) < 3.8415
    assert set(table[table.best].model) == {"T"}


def test_wrong_answers_are_in_no_regression():
    trials, information = made_up()
    guesses = typed([{"scenario": "s0", "column": 1, "response_time": 0.3, "correct": False}] * 30)
    for step in (cue_models, controlled_cue_models):
        pd.testing.assert_frame_equal(step(pd.concat([trials, guesses]), information), step(trials, information))


def test_separation_is_reported_and_no_model_is_called_best():
    table = cue_models(*made_up(presses_at=lambda bits: int((bits.cumsum() > 4).argmax()))).set_index("model")
    assert table.note["T"].startswith("Separation") and table.loc["T", ["bic", "mcfadden_r2", "p"]].isna().all()
    assert table.bic.notna().any() and not table.best.any()


def test_few_presses_or_participants_are_reported():
    assert all("at least 10 correct trials" in note for note in cue_models(*made_up(people=1)).note)
    row = controlled_cue_models(*made_up(people=5)).iloc[1]
    assert "at least 10 participants" in row.note and np.isnan(row.p) and np.isfinite(row.bic)


def test_time_at_risk_ends_a_motor_lag_before_the_press():
    information = pd.DataFrame({"scenario": "s", "column": [1, 2, 3], "start": [0, 1.03, 3.01], "end": [1.03, 3.01, 5]})
    pieces = cut_into_pieces(typed([{"scenario": "s", "response_time": 3.2}]), information, 0.3)
    by_column = pd.DataFrame({"seconds": pieces.seconds[0], "presses": pieces.presses[0]})
    by_column = by_column.groupby(pieces.columns["column"].to_numpy()).sum()
    assert list(by_column.seconds) == pytest.approx([1.03, 1.87]) and list(by_column.presses) == [0, 1]


def test_the_controlled_fit_is_a_poisson_regression_with_clustered_errors():
    trials, information = made_up()
    pieces = cut_into_pieces(trials, information, 0.1)
    person, piece = np.nonzero(pieces.seconds)
    design = sm.add_constant(np.hstack([time_terms(pieces), cue_terms(pieces.columns, "S")]))[piece]
    model = sm.GLM(pieces.presses[person, piece], design, sm.families.Poisson(), exposure=pieces.seconds[person, piece])
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": person, "use_correction": False})
    wald = fit.params[-3:] @ np.linalg.solve(fit.cov_params()[-3:, -3:], fit.params[-3:])
    table = controlled_cue_models(trials, information, 0.1).query("action == 'push'").set_index("model")
    assert table.F["S"] == pytest.approx(wald * 17 / (3 * 20), rel=1e-3) and table.df2["S"] == 17
    alone = sm.GLM(model.endog, design[:, :-3], sm.families.Poisson(), offset=model.exposure).fit()
    assert table.aic["S"] - table.aic["time alone"] == pytest.approx(fit.aic - alone.aic, abs=1e-3)
