import numpy as np
import pytest
from bench import Bench
from demonstrator import Demonstrator
from sessions import sit
from studies import contents, edit, tiny_scenario, tiny_study

from cubelab.analysis import load_trials
from cubelab.experiment.study import NewScenario
from cubelab.recorder.controls import Controls
from cubelab.recorder.record import EYES, Kept
from cubelab.recorder.review import Review
from cubelab.recorder.store import TakeStore
from cubelab.stimuli import UserError
from cubelab.stimuli.scenario_file import scenario_bytes

PUSH, LAY, TRAINING, RETIRE, RELABEL, GENERATED = range(6)


@pytest.fixture
def study(tmp_path):
    return tiny_study(tmp_path, duration=4.0)


def reviewing(study, generated=()):
    bench = Bench(
        Review(study.settings, study.catalog(), frozenset(generated), Controls(False, EYES)), TakeStore(study)
    )
    person = Demonstrator(bench, drift=0, noise=0, names=5 + bool(generated))
    bench.play(person.wait(0.05))
    return bench, person


def uses(study):
    return " ".join(f"{entry.scenario}:{entry.action[0]}:{entry.use[:2]}" for entry in study.catalog())


def test_play_pause_slow_down_and_scrub(study):
    bench, person = reviewing(study)

    def advance(*scripts):
        """By the hand's steady drift of 0.2 m/s."""
        before = bench.view.cubes.boxes[2, 0]
        return (bench.play(*scripts).cubes.boxes[2, 0] - before) / 0.2

    assert advance(person.wait(0.5)) == pytest.approx(0.5, abs=0.04)
    bench.play(person.click("down"), person.click("down"))
    assert advance(person.wait(1.0)) == pytest.approx(0.25, abs=0.01)
    bench.play(person.click("trigger"))
    assert advance(person.wait(0.5)) == 0 and "paused" in bench.message
    assert advance(person.press("grip"), person.by(0.25, 0, 0), person.press("grip", False)) == pytest.approx(2.0)
    bench.play(person.pick(LAY), person.click("left"))
    assert "Lay 3 of 3: lay2, a test trial" in bench.message and not bench.saved


def test_examples_retiring_and_relabelling_leave_files_and_sessions_as_they_were(study):
    sit(study, "P1")
    files, trials = (
        contents(study.folder / "scenarios") | contents(study.folder / "sessions"),
        load_trials(study.folder),
    )
    bench, person = reviewing(study)
    bench.play(person.click("right"), person.pick(TRAINING))
    assert uses(study).startswith("push0:p:te push1:p:tr push2:p:te")
    bench.play(person.pick(RETIRE))
    assert uses(study).startswith("push0:p:tr push1:p:re push2:p:te")
    bench.play(person.pick(RETIRE), person.click("left"), person.pick(RELABEL), person.pick(LAY, names=3))
    assert uses(study) == "push0:l:te push1:p:tr push2:p:te lay0:l:tr lay1:l:te lay2:l:te"
    assert contents(study.folder / "scenarios") | contents(study.folder / "sessions") == files
    assert load_trials(study.folder).equals(trials)


def test_all_generated_scenarios_are_retired_at_once_after_a_question(study):
    generated = study.stored()
    study.add([NewScenario(f"own{n}", "push", scenario_bytes(tiny_scenario(origin="recorded"))) for n in range(2)])
    edit(study.folder / "catalog.csv", "lay0,lay,training", "lay0,lay,retired")
    edit(study.folder / "catalog.csv", "lay2,lay,test", "lay2,lay,training")
    bench, person = reviewing(study, generated)
    bench.play(person.pick(GENERATED), person.pick(0, names=2))
    assert len(study.in_use()) == 7
    bench.play(person.pick(GENERATED), person.pick(1, names=2))
    assert [entry[:3:2] for entry in study.in_use()] == [("own0", "training"), ("own1", "test")]
    bench.play(person.pick(GENERATED), person.pick(1, names=2))
    assert uses(study).endswith("lay0:l:re lay1:l:te lay2:l:tr own0:p:tr own1:p:te")


def test_a_kept_take_is_on_disk_even_while_the_catalog_cannot_be_written(study):
    catalog, store, kept = study.folder / "catalog.csv", TakeStore(study), Kept("lay", tiny_scenario(9))
    catalog.rename(aside := study.folder / "aside.csv")
    for _ in range(2):
        with pytest.raises(UserError):
            store.save(kept)
    assert np.array_equal(study.load("lay_001").boxes, kept.take.boxes)
    aside.rename(catalog)
    store.save(kept)
    assert uses(study).endswith("lay2:l:te lay_001:l:te") and len(study.stored()) == 7
