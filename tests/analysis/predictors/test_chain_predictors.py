"""The two models that read the chain alone, and the margin at which they decide."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from cubelab.analysis.esec import KINDS, Chain, similarity
from cubelab.analysis.predictors import logistic
from cubelab.analysis.predictors.esec import Esec
from cubelab.analysis.predictors.margin import choose_margin, forecast_from
from cubelab.analysis.predictors.paper import Paper
from cubelab.stimuli.errors import UserError


def random_chain(rng, columns, symbols=3):
    return Chain({}, np.arange(columns, dtype=float), rng.integers(symbols, size=(columns, 3, 10), dtype=np.uint8), 20)


def prefix(chain, columns):
    return replace(chain, times=chain.times[:columns], codes=chain.codes[:columns])


def fitted(model, chains, actions):
    model.fit([model.observe(None, chain) for chain in chains], actions, [""] * len(chains))
    return model


def forecast(model, chain):
    return model.forecast([model.observe(None, chain)])[0]


@pytest.mark.parametrize("kinds", [KINDS, ["tnr"], ["dsr", "ssr"]])
def test_the_papers_rule_is_the_mean_similarity_of_prefixes(kinds):
    """The chain is longer than all that were learned, and has a symbol that none of them has."""
    rng = np.random.default_rng(0)
    members = {"a": [random_chain(rng, n) for n in (1, 4, 7)], "b": [random_chain(rng, n) for n in (3, 5)]}
    model, chain = fitted(Paper(kinds), members["a"] + members["b"], list("aaabb")), random_chain(rng, 9, symbols=4)
    expected = [
        [
            np.mean([similarity(prefix(chain, k), prefix(member, k), kinds) for member in own])
            for own in members.values()
        ]
        for k in range(1, 10)
    ]
    np.testing.assert_allclose(model.means.similarities(chain), expected)
    assert forecast(model, chain).beliefs.argmax(axis=1).tolist() == np.argmax(expected, axis=1).tolist()


@pytest.mark.parametrize("model", [Paper, Esec])
def test_only_the_chosen_kinds_are_read(model):
    rng = np.random.default_rng(0)
    chains, chain = [random_chain(rng, 5) for _ in range(6)], random_chain(rng, 5)
    other = replace(chain, codes=np.concatenate([chain.codes[:, :1], chain.codes[::-1, 1:]], axis=1))
    for kinds, same in (("tnr", True), (KINDS, False)):
        taught = fitted(model(kinds), chains, list("ababab"))
        assert np.allclose(forecast(taught, chain).beliefs, forecast(taught, other).beliefs) == same


def test_esec_tells_actions_apart_by_the_times_of_their_columns():
    chain = random_chain(np.random.default_rng(0), 4)
    paced = [replace(chain, times=pace * chain.times) for pace in (0.4, 0.5, 0.6, 2.8, 3.0, 3.2)]
    model = fitted(Esec(), paced, 3 * ["quick"] + 3 * ["slow"])
    for pace, action in ((0.45, "quick"), (3.1, "slow")):
        assert forecast(model, replace(chain, times=pace * chain.times)).predicted == action


def test_the_regression_converges_on_scikit_learns(monkeypatch):
    monkeypatch.setattr(logistic, "STEPS", 300)
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=200)
    features = (rng.normal(size=(200, 5)) * [1, 2, 3, 4, 5] + labels[:, None]).astype(np.float32)
    components = logistic.Components(features)
    rows = components.of(features)
    expected = LogisticRegression(C=1 / logistic.PENALTY, fit_intercept=False, tol=1e-8).fit(rows.astype(float), labels)
    np.testing.assert_allclose(logistic.fit_logistic(components, rows, labels, 3), expected.coef_.T, atol=1e-3)


@pytest.mark.parametrize(("accuracy", "margin"), [(50, 5), (80, 8), (100, 10)])
def test_the_margin_is_the_smallest_that_reaches_the_accuracy(accuracy, margin):
    """The wrong action first leads by 1 to 10, and then the right one by more."""
    held_out = [np.array([[0, lead], [20.0 + lead, 0]]) for lead in range(1, 11)]
    assert margin <= choose_margin(held_out, [0] * 10, accuracy) < margin + 0.1


def test_an_accuracy_out_of_reach_does_not_cost_all_earliness():
    never_right, right_at_last = np.array([[0, 1.0], [0, 3]]), np.array([[0, 50.0], [1, 0]])
    held_out = [np.array([[0, 2.0], [5, 0]])] * 90 + [never_right] * 9 + [right_at_last]
    assert 2 <= choose_margin(held_out, [0] * 100, 99) < 3


def test_a_tie_is_no_decision_and_without_one_the_end_counts():
    times, scores = np.arange(3.0), np.array([[1, 1], [0, 2], [1, 0.0]])
    early, never = (forecast_from(("a", "b"), times, scores, margin) for margin in (0, 2))
    assert (early.decided, early.predicted, never.decided, never.predicted) == (1, "b", None, "a")


@pytest.mark.parametrize("model", [Paper, Esec])
def test_an_accuracy_that_is_no_percentage_is_refused(model):
    with pytest.raises(UserError, match="Give it in percent"):
        model(accuracy=0.97)
