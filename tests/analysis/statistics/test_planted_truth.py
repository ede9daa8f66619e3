"""What simulated observers were given must come back from the analysis."""

import numpy as np
import pytest
from crowds import simulated
from scipy.stats import binom

from cubelab.analysis import event_chain
from cubelab.analysis import statistics as steps
from cubelab.experiment.creation import create_study


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    study = create_study(tmp_path_factory.mktemp("planted"), seed=11, each=30)
    actions = {entry.scenario: entry.action for entry in study.in_use()}
    chains = {name: event_chain(study.load(name)) for name in actions}
    return chains, actions, steps.column_information(steps.chain_columns(chains, actions))


def test_observers_are_assigned_the_cue_that_they_follow(generated):
    *study, information = generated
    for strategy, cue in (("touch", "T"), ("static", "S"), ("dynamic", "D")):
        trials = steps.counted(simulated(*study, strategy=strategy))
        for step in (steps.cue_models, steps.controlled_cue_models):
            table = step(trials, information)
            best = table[table.best].set_index("action").model
            assert best.pop("all actions") == cue
            # Where kinds tell much the same, a sum that holds the cue may fit as well.
            assert (best == cue).sum() >= 8 and all(cue in model.split("+") for model in best), best


def test_an_observer_who_ignores_cues_fools_the_papers_model_but_not_the_controlled_one(generated):
    *study, information = generated
    trials = steps.counted(simulated(*study, strategy="none"))
    assert (steps.cue_models(trials, information).p.dropna() < 0.001).all()
    controlled = steps.controlled_cue_models(trials, information)
    assert set(controlled[controlled.best].model) == {"time alone"}
    assert controlled.p_holm.count() == 80 and not (controlled.p_holm < 0.05).any()


def test_the_learning_test_finds_learning_and_otherwise_fires_at_its_nominal_rate(generated):
    chains, actions, _ = generated

    def tests(*study, **traits):
        return steps.learning_tests(steps.learning_curves(steps.counted(simulated(*study, **traits))))

    overall = tests(chains, actions).query("action == 'all actions'")
    assert list(np.sign(overall.rho)) == [1, -1] and (overall.p < 0.01).all()
    # Each action's test is a draw of its own, since the order of its trials is.
    runs = [tests(chains, actions, people=8, seed=seed, learning=0, lapses=0.15) for seed in range(20)]
    for measure in ("power", "errors"):
        p = np.concatenate([run[(run.measure == measure) & (run.action != "all actions")].p for run in runs])
        low, high = binom.interval(0.99, len(p), 0.05)
        assert len(p) == 200 and low <= (p < 0.05).sum() <= high
