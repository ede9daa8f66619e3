"""Strokes, the graph, one hand or two, and the knowledge file."""

import json

import numpy as np
import pytest
from gesturing import CIRCLE, LESSONS, RAISED, SURFACE, WAVE1, WAVE2, again, along, both, taught, then, through
from hypothesis import given, settings
from hypothesis import strategies as st

from cubelab.analysis.models.resonance.agent import Agent
from cubelab.analysis.models.resonance.knowledge_file import KnowledgeStore, load_knowledge, save_knowledge
from cubelab.analysis.models.resonance.movement import ARM, Movement, egocentric
from cubelab.analysis.models.resonance.strokes import segment
from cubelab.stimuli.errors import UserError
from cubelab.stimuli.poses import pose

METRES = st.integers(-40, 40).map(lambda centimetres: centimetres / 100)
POINTS = st.tuples(METRES, METRES, METRES)
STILL = through((0, 0, 0), seconds=2.5)


def test_a_path_is_cut_at_its_stops_into_the_three_forms():
    curved = along(lambda s: (0.3 * s, 0.1 * np.sin(np.pi * s)))
    s_shaped = along(lambda s: (0.04 * np.sin(2 * np.pi * s), -0.3 * s))
    (trace,) = segment(then(then(through(RAISED), curved), s_shaped))
    assert [stroke.form for stroke in trace.strokes] == ["straight", "curved", "s-shaped"]
    assert [stroke.duration for stroke in trace.strokes] == pytest.approx([0.5, 1, 1], abs=0.04)


@settings(max_examples=25)
@given(st.lists(POINTS, min_size=1, max_size=5), st.floats(0.4, 1.2))
def test_whatever_is_learned_is_performed_alike_and_resonates_at_every_level(points, seconds):
    movement, agent = through(*points, seconds=seconds), taught(LESSONS[2:3])
    performed = agent.perform(agent.learn(movement, "new"), 0.0).movement
    assert performed.duration == pytest.approx(movement.duration, abs=0.03)
    assert np.abs(performed.at(movement.times) - movement.positions).max() < 0.05
    for level in agent.observe(movement).beliefs:
        assert level.sum() == pytest.approx(1) and level.min() >= 0


@settings(max_examples=20)
@given(POINTS, st.floats(-3, 3), st.floats(-1.2, 1.2), st.floats(0.4, 0.9))
def test_the_egocentric_path_is_the_same_wherever_the_demonstrator_stands(place, yaw, pitch, arm):
    body = pose(place, yaw)
    seen = WAVE2.positions * arm / ARM @ body[:3, :3].T + place
    assert egocentric(seen, pose(place, yaw, pitch), arm) == pytest.approx(WAVE2.positions)


@settings(max_examples=15)
@given(st.sampled_from(LESSONS), st.floats(0.5, 2), st.floats(0.6, 1.6))
def test_size_and_pace_do_not_change_the_answer(lesson, size, slower):
    name, movement = lesson
    assert taught().observe(again(movement, size=size, slower=slower)).verdict(finished=True).schema == name


def test_neither_the_frame_rate_nor_long_rests_change_the_answer():
    agent = taught()
    sparse = np.linspace(0, CIRCLE.duration, 30)
    assert agent.observe(Movement(sparse, CIRCLE.at(sparse))).verdict().schema == "circle"
    resonance = agent.observe(again(then(then(STILL, CIRCLE), then(STILL, STILL)), 100))
    assert resonance.verdict().schema == "circle" and resonance.beliefs.schemas[2] > 0.95
    assert agent.observe(STILL).verdict().schema is None


def test_a_gesture_is_picked_up_in_its_middle():
    late = Movement(WAVE2.times[60:], WAVE2.positions[60:])
    assert taught().observe(late).beliefs.programs.argmax() == 1


def test_a_beginning_is_recognised_unless_it_is_known_to_be_the_whole():
    resonance = taught().observe(Movement(WAVE2.times[:60], WAVE2.positions[:60]))
    assert resonance.verdict().schema == "waving" and resonance.verdict(finished=True).schema is None


def test_leaving_a_schema_out_of_a_verdict_is_the_same_as_never_learning_it():
    left_out = taught(threshold=0).observe(again(CIRCLE)).verdict(without="circle")
    never = taught(LESSONS[:3], threshold=0).observe(again(CIRCLE)).verdict()
    assert left_out[:2] == never[:2] and left_out.familiarity == pytest.approx(never.familiarity, rel=1e-4)


def test_programs_share_commands_within_and_between_them():
    wave, _, _, circle = (program.hands[0] for program in taught().knowledge.programs)
    assert wave[0] == circle[0] and wave[2] == wave[4] and len(set(wave)) == 4


def test_two_hands_must_both_fit_and_a_gesture_of_one_may_come_from_either():
    agent = taught((("waving", WAVE1), ("cheering", both(WAVE1, WAVE1)), ("juggling", both(WAVE1, CIRCLE))))
    cases = [(WAVE1, STILL), (STILL, WAVE1), (WAVE1, WAVE1), (WAVE1, CIRCLE), (WAVE2, SURFACE)]
    found = [agent.observe(again(both(*hands), 100 * n)).verdict().schema for n, hands in enumerate(cases)]
    assert found == ["waving", "waving", "cheering", "juggling", None]
    assert np.abs(agent.perform(2, 0.0).at(1.2) - both(WAVE1, CIRCLE).at(np.array([1.2]))[0]).max() < 0.02
    assert taught([("cheering", both(WAVE1, WAVE1))]).observe(WAVE1).verdict(finished=True).schema is None


def test_loaded_knowledge_perceives_and_goes_on_learning_as_the_saved_one(tmp_path):
    agent = taught([*LESSONS, ("grüßen", both(WAVE1, CIRCLE)), LESSONS[0]])
    save_knowledge(agent.knowledge, tmp_path / "k.json")
    loaded = Agent(load_knowledge(tmp_path / "k.json"))
    assert loaded.knowledge.programs == agent.knowledge.programs
    for ours, theirs in zip(*(each.observe(again(CIRCLE)).beliefs for each in (agent, loaded)), strict=True):
        assert np.array_equal(ours, theirs)
    assert loaded.learn(WAVE1, "waving") == 0 and loaded.knowledge.programs[0].seen == 3


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda k: k.update(format=2, novelty=1), "format 2.*Update cubelab"),
        (lambda k: k.pop("nodes"), "k.json, nodes: .*restore a copy"),
        (lambda k: k["commands"][1].update(duration=float("nan")), r"commands\.1\.duration"),
        (lambda k: k["commands"][1].update(end=999), r"commands\.1: there is no node 999"),
        (lambda k: k["programs"][2].update(hands=[[999]]), r"programs\.2: there is no command 999"),
        (lambda k: k["programs"][0]["hands"][0].reverse(), r"programs\.0: its commands do not join up"),
    ],
)
def test_damaged_knowledge_is_refused_with_its_place(tmp_path, damage, message):
    save_knowledge(taught().knowledge, path := tmp_path / "k.json")
    damage(content := json.loads(path.read_bytes()))
    path.write_text(json.dumps(content), encoding="utf-8")
    with pytest.raises(UserError, match=message):
        load_knowledge(path)


def test_knowledge_that_cannot_be_saved_is_rescued(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    remedy = KnowledgeStore(tmp_path / "gone" / "k.json").rescue([taught(LESSONS[:1]).knowledge, taught().knowledge])
    (path,) = tmp_path.glob("cubelab-*/k.json")
    assert str(path) in remedy and len(load_knowledge(path).programs) == 4
