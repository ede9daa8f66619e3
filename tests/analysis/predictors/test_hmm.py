import sys

import numpy as np
import pytest
from esec_oracle import staged

from cubelab.analysis.esec import Thresholds, event_chain
from cubelab.analysis.predictors.early_scene import RATE
from cubelab.analysis.predictors.hmm import ActionModels, Hmm
from cubelab.stimuli import UserError

ENDS = {"raise": (0, 0.9, 0), "sweep": (0.5, 0.4, 0)}


def gesture(end, seconds, **cubes):
    scenario = staged(seconds, hand=(0.06, {0: (0, 0.4, 0), seconds: end}), **cubes)
    return Hmm(Thresholds()).observe(scenario, event_chain(scenario))


def test_the_forward_pass_gives_hmmlearns_likelihood_of_each_beginning():
    rng = np.random.default_rng(0)
    takes = [rng.normal(size=(60, 3)).cumsum(axis=0) for _ in range(7)]
    models = ActionModels(takes[1:], np.arange(6) % 2, 2)
    expected = [[model.score(takes[0][:end]) for model in models.each] for end in range(1, 61)]
    np.testing.assert_allclose(RATE * models.scores(takes[0]), expected)


def test_it_sees_neither_cubes_nor_the_heading():
    with_cube = gesture((0, 0.4, -0.5), 2, cube=(0.1, {0: (0.3, 0.05, 0), 2: (0, 0.05, 0)}))
    np.testing.assert_allclose(with_cube.features, gesture(ENDS["sweep"], 2).features, atol=1e-6)


@pytest.mark.parametrize("seconds", [0.5, 3], ids=["fewer glances than states", "more"])
def test_two_takes_an_action_are_enough_and_nothing_is_logged(seconds, caplog):
    model = Hmm(Thresholds())
    takes = [gesture(end, seconds * pace) for end in ENDS.values() for pace in (0.8, 1.2)]
    model.fit(takes, ["raise", "raise", "sweep", "sweep"], [""] * 4)
    forecasts = model.forecast([gesture(end, seconds) for end in ENDS.values()])
    assert [forecast.predicted for forecast in forecasts] == list(ENDS)
    assert all(forecast.decided is not None for forecast in forecasts)
    assert not caplog.records


def test_without_hmmlearn_the_error_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "hmmlearn.hmm", None)
    with pytest.raises(UserError, match=r'pip install "\.\[hmm\]"'):
        Hmm(Thresholds())
