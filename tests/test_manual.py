"""Every `sh` and `python` block of the manual runs, page by page, in a folder with the files that it names.

To be quick, the data are small, networks train for one epoch, videos have few frames, and a sitting stops at once.
"""

import re
import shlex
import shutil
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from gesturing import LESSONS, again
from made_up import reaches_table, session_text, write_gesture, write_sessions
from standin import Runtime
from studies import settings_with

from cubelab.analysis.models.events import classifier
from cubelab.analysis.models.network import trained
from cubelab.analysis.simulation import simulate
from cubelab.experiment.exchange import export_tracks
from cubelab.experiment.settings_file import parse_settings
from cubelab.experiment.study import NewScenario, new_study
from cubelab.stimuli.generator import generate
from cubelab.stimuli.scenario_file import scenario_bytes
from cubelab.vr_app.desk import Desk

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
ACTIONS = {"cut": "Cut", "chop": "Chop", "stir": "Stir"}


def blocks(page):
    return re.findall(r"^```(sh|python|yaml)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("manual"), np.random.default_rng(0)
    settings = settings_with(actions=ACTIONS, analysis={"other_machines": ["paper"]}, equipment={"antialiasing": 0})
    for name, first in (("other-study", 4), ("my-study", 0)):
        with new_study(folder / name, settings) as study:
            names = [(f"generated_{action}_0{n}", action) for action in ACTIONS for n in range(first, first + 4)]
            study.add([NewScenario(name, action, scenario_bytes(generate(action, rng))) for name, action in names])
        if first:
            export_tracks(study, folder / "takes")
    simulate(study, 2)
    for action in ("cut", "chop"):
        shutil.copy(folder / "takes" / f"generated_{action}_04.csv", folder / f"{action}.csv")
    for name, first in (("ECAT", 0), ("MORE_ECAT", 2)):
        (folder / name).mkdir()
        write_sessions(folder / name / "sessions.txt", session_text(first), session_text(first + 1))
    (folder / "GRASP").mkdir()
    reaches_table(2).to_csv(folder / "GRASP" / "reaches.csv", index=False)
    for seed, person in enumerate(("3CENT/ann", "3CENT/bo", "MORE_3CENT/cy")):
        for name, movement in LESSONS[1:]:
            write_gesture(folder / person / f"{name}.csv", again(movement, seed=seed))
    return folder


@pytest.fixture
def quick(monkeypatch):
    def briefly(*arguments):
        return trained(*arguments[:4], arguments[4].model_copy(update={"epochs": 1}), arguments[5])

    matplotlib.use("agg")
    monkeypatch.setattr(classifier, "trained", briefly)
    monkeypatch.setattr("cubelab.vr_app.video.FRAME_RATE", 0.02)
    monkeypatch.setattr(Desk, "watch", lambda desk, *_: desk.stop())


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, files, quick, screen, tmp_path, monkeypatch):
    monkeypatch.chdir(folder := shutil.copytree(files, tmp_path / "lab"))
    names = {}
    for language, text in blocks(page):
        if language == "python":
            exec(text, names)
        elif language == "yaml":
            parse_settings(text.encode(), page)
        else:
            for program, *arguments in (shlex.split(line, comments=True) for line in text.splitlines()):
                with monkeypatch.context() as patch:
                    patch.chdir(tmp_path if arguments[0] == "init" else folder)  # my-study is there already
                    status = Runtime().run(*arguments)
                found_faults = status == 1 and arguments[0] == "doctor"  # It was stopped before any press.
                assert program == "cubelab" and (status == 0 or found_faults), (arguments, status)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.is_file(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
