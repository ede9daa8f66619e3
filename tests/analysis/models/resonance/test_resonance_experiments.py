"""The experiments in the Results of Sadeghipour and Kopp, on generated gestures like theirs."""

import numpy as np
import pytest
from gesturing import CIRCLE, LESSONS, WAVE1, WAVE2, again, taught

from cubelab.analysis.models.resonance.agent import Agent
from cubelab.analysis.models.resonance.perception import OURS, PAPERS

EITHER = pytest.mark.parametrize("tuning", [OURS, PAPERS], ids=["ours", "papers"])


def beliefs_over_time(agent, movement):
    resonance, found = agent.attend(movement.times[0]), []
    for time, hands in zip(*movement, strict=True):
        resonance.see(time, hands)
        found.append(resonance.beliefs)
    return found


def recognised_after(agent, movement, program, level=0.8):
    """The seconds after which the belief in the program stays above the level."""
    sure = np.array([each.programs[program] > level for each in beliefs_over_time(agent, movement)])
    assert sure[-1]
    return movement.times[np.flatnonzero(~sure).max(initial=-1) + 1] - movement.times[0]


def perform(agent, program, time):
    performance = agent.perform(program, time)
    for moment in performance.movement.times[::3]:
        performance.at(moment)
    return performance.end


@EITHER
def test_a_new_gesture_is_detected_and_learned_from_one_example(tuning):
    agent = Agent(tuning=tuning)
    for number, (name, movement) in enumerate(LESSONS):
        assert agent.observe(again(movement, 100 * number)).verdict(finished=True).schema is None
        assert agent.learn(movement, name) == number
        assert agent.observe(again(movement, 100 * number + 50, seed=1)).verdict(finished=True)[:2] == (name, number)
    assert agent.knowledge.schemas == ["waving", "surface", "circle"]


def test_waving_is_expected_at_first_since_it_has_two_programs_and_a_circle_prevails():
    beliefs = beliefs_over_time(taught(guidance=0), again(CIRCLE))
    assert beliefs[0].schemas == pytest.approx([0.5, 0.25, 0.25], abs=0.01)
    assert beliefs[-1].schemas[2] > 0.95


@EITHER
def test_top_down_guidance_recognises_earlier(tuning):
    """At a strength near the paper's. The default is too weak to show on one gesture."""
    times = [
        recognised_after(taught(**tuning._replace(guidance=guidance)._asdict()), again(WAVE1), 0, 0.9)
        for guidance in (0, OURS.guidance, 0.5)
    ]
    assert times[0] >= times[1] > times[2] and times[0] - times[2] > 0.1


def test_top_down_guidance_raises_the_program_and_its_commands():
    alone, guided = (taught(guidance=guidance) for guidance in (0, OURS.guidance))
    without, with_it = (agent.observe(again(WAVE1)).confidence for agent in (alone, guided))
    own = list(set(alone.knowledge.programs[0].hands[0]))
    assert with_it.programs[0] > without.programs[0]
    assert with_it.commands[own].sum() > without.commands[own].sum() > 0.5


def test_a_gesture_just_seen_is_the_one_performed_until_its_activation_fades():
    agent = taught()
    for _ in range(3):
        agent.learn(WAVE1, "waving")
    assert agent.choose("waving", 0.0) == 0
    seen = again(WAVE2, 10.0)
    agent.knowledge.count(agent.observe(seen).verdict().program)
    assert [program.seen for program in agent.knowledge.programs] == [4, 2, 1, 1]
    assert [agent.choose("waving", seen.times[-1] + pause) for pause in (0.5, 2.0, 4.0)] == [1, 1, 0]


@EITHER
def test_a_gesture_just_performed_is_recognised_sooner(tuning):
    def after(pause):
        agent = taught(**tuning._asdict())
        return recognised_after(agent, again(WAVE1, perform(agent, 0, 0.0) + pause), 0)

    unprimed = recognised_after(taught(**tuning._asdict()), again(WAVE1), 0)
    assert after(0.5) < unprimed - 0.5
    assert after(6.0) == pytest.approx(unprimed, abs=0.02)


def test_activations_fade_in_2_4_and_6_seconds():
    agent = taught()
    performance, levels = agent.perform(2, 0.0), agent.activations
    performance.at(performance.end)
    for level, seconds in ((levels.commands, 2), (levels.programs, 4), (levels.schemas, 6)):
        found = [level.at(performance.end + share * seconds).max() for share in (0, 0.1, 0.5, 0.9, 1, 3)]
        assert found == pytest.approx([1, 0.976, 0.5, 0.024, 0, 0], abs=0.001)
