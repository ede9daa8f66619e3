"""The imitation game, driven with plain inputs."""

import numpy as np
import pytest
from bench import Bench
from gesturing import CIRCLE, LESSONS, SURFACE, WAVE1, WAVE2, Player, again, taught, through

from cubelab.analysis.models.resonance.game import ImitationGame
from cubelab.analysis.models.resonance.stage import EYES
from cubelab.recorder.controls import Controls
from cubelab.stimuli.frame import Command


class Table(Bench):
    def __init__(self, lessons=()):
        super().__init__(ImitationGame(taught(lessons), Controls(False, EYES), np.random.default_rng(0)))
        self.player = Player(self)
        self.step()
        self.pick("Play")

    def pick(self, name):
        self.play(self.player.pick(self.view.board.names.index(name), len(self.view.board.names)))

    def show(self, movement, **options):
        self.play(self.player.gesture(again(movement), **options))

    def once(self, **fields):
        self.fields = fields
        self.step()
        self.fields = {}

    def type(self, text):
        assert self.view.prompt
        self.once(commands=(Command("answer", text),))

    def cubes_path(self, seconds):
        return np.array([self.step() or self.view.cubes.boxes[1, :3] for _ in range(round(60 * seconds))])


def test_a_whole_game_follows_the_papers_steps():
    table = Table()
    table.show(WAVE1)
    assert "new to me" in table.message
    table.type("Hello  there")
    assert "learned “Hello there”" in table.message and table.saved[-1].schemas == ["Hello there"]
    assert np.ptp(table.cubes_path(3.5)[23:], axis=0) == pytest.approx([0.2, 0.3, 0], abs=0.02)
    table.pick("Go on")
    assert table.view.board.names == ("Hello there", "Show again") and "Hello" not in table.message
    table.type("bye")
    assert table.message == "No, that was “Hello there”."
    table.pick("Play on")
    table.show(WAVE1)
    assert "That is “Hello there”" in table.message and not table.view.prompt
    table.pick("Yes")
    assert [each.programs[0].seen for each in table.saved] == [1, 2]
    table.type("hello THERE")
    table.pick("End the game")
    assert table.message == "Goodbye! You named 1 of 2." and not table.mode.over
    table.play(table.player.wait(1.6))
    assert table.mode.over


def test_a_wrong_guess_is_corrected_from_the_board():
    table = Table([("surface", CIRCLE)])
    table.show(CIRCLE)
    table.pick("No")
    table.pick("circle")
    assert [program[::2] for program in table.saved[-1].programs] == [("surface", 1), ("circle", 1)]


def test_the_cube_imitates_the_variant_that_it_has_just_seen():
    table = Table([*LESSONS, LESSONS[0], LESSONS[0]])
    table.show(WAVE2)
    assert np.ptp(table.cubes_path(3.5)[23:, 2]) == pytest.approx(0.25, abs=0.02)  # The prototype has no depth.


def test_a_click_a_lost_hand_a_long_name_and_a_forgotten_gesture_teach_nothing():
    table = Table()
    table.show(through((0, 0, 0)))
    assert "no movement" in table.message
    for fault in ({"controller": None}, {"interruption": "dashboard"}):
        table.show(WAVE1, release=False)
        table.once(**fault)
        assert "lost sight" in table.message
        table.button("trigger", False)
    table.show(WAVE1)
    table.type("x" * 31)
    assert "1 to 30 characters" in table.message
    table.pick("Forget it")
    assert "Your turn" in table.message and not table.saved


def test_a_name_that_was_being_typed_at_a_stop_is_saved():
    table = Table()
    table.show(WAVE1)
    table.once(commands=(Command("answer", "wave"), Command("stop")))
    assert table.mode.over and table.saved[-1].schemas == ["wave"]


def test_many_names_come_in_pages():
    table, seen = Table([(f"gesture {n}", SURFACE) for n in range(1, 24)]), set()
    table.show(WAVE2)
    for _ in range(3):
        assert len(table.view.board.names) <= 12
        seen.update(table.view.board.names)
        table.pick("More names")
    assert {f"gesture {n}" for n in range(1, 25)} < seen
