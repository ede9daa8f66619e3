from collections import Counter
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare
from studies import settings_with

from cubelab.experiment.order import trial_order
from cubelab.experiment.plan import Stimulus, make_plan
from cubelab.stimuli import UserError


def scenarios(*counts):
    return {f"{action}-{n}": str(action) for action, count in enumerate(counts) for n in range(count)}


def test_the_order_is_seeded_by_study_participant_and_session():
    stimuli = {name: Stimulus(action="cut", use="test", origin="imported", sha256="") for name in scenarios(20)}

    def order(seed=1, participant="P1", session=1, listed=stimuli):
        return make_plan(settings_with(seed=seed), listed, participant, session, "headset").order

    assert order() == order(participant="p1") == order(listed=dict(reversed(stimuli.items())))
    assert len({tuple(each) for each in (order(), order(seed=2), order(participant="P2"), order(session=2))}) == 4


@pytest.mark.parametrize("longest_run", [0, 1])
def test_no_scenario_favours_a_place(longest_run):
    orders = [trial_order(scenarios(3, 3, 3), str(seed), longest_run) for seed in range(900)]
    for place in (0, 4, 8):
        assert chisquare(list(Counter(order[place] for order in orders).values())).pvalue > 0.001


@given(st.lists(st.integers(1, 12), min_size=2, max_size=5), st.integers(1, 3), st.text(max_size=3))
def test_runs_are_limited_whenever_that_is_possible(counts, longest, seed):
    actions = scenarios(*counts)
    if max(counts) > longest * (sum(counts) - max(counts) + 1):
        with pytest.raises(UserError, match="longest_run"):
            trial_order(actions, seed, longest)
        return
    order = trial_order(actions, seed, longest)
    assert sorted(order) == sorted(actions)
    assert max(len(list(run)) for _, run in groupby(order, actions.get)) <= longest
