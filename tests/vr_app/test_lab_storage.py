"""What goes wrong with a lab's disks, files and memory while a session runs, through the stand-in runtime."""

import errno
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from labs import FIRST_TEST, Lab, desk_text
from sessions import sit
from standin import Participant, Runtime
from studies import cubelab, events_of, tiny_study

from cubelab.analysis import load_trials
from cubelab.experiment.plan import read_plan

pytestmark = pytest.mark.usefixtures("screen")


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path / "study")


def until_saving_fails(lab):
    while "saving fails" not in desk_text():
        yield
    showings = len(lab.person.showings)
    yield from lab.person.wait(2)
    assert len(lab.person.showings) == showings and lab.person.sight() == "message"


def test_a_vanished_folder_pauses_the_session_until_it_is_back(lab, tmp_path):
    def unplug():
        yield from lab.person.showing(FIRST_TEST + 1, 0.1)
        lab.study.folder.rename(tmp_path / "away")
        yield from until_saving_fails(lab)
        assert not lab.study.folder.exists()
        (tmp_path / "away").rename(lab.study.folder)

    assert lab.run(unplug()) == 0
    lab.assert_undisturbed()
    assert len(list((lab.session / "poses").iterdir())) == 6


def test_a_full_disk_pauses_the_session_and_leaves_no_half_line(lab):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

    def fill():
        yield from lab.person.showing(FIRST_TEST + 1, 0.1)
        journal = lab.session / "journal.jsonl"
        resource.setrlimit(resource.RLIMIT_FSIZE, (journal.stat().st_size + 100, limits[1]))
        yield from until_saving_fails(lab)
        assert os.strerror(errno.EFBIG) in desk_text() and journal.read_bytes().endswith(b"\n")
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    try:
        assert lab.run(fill()) == 0
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    lab.assert_undisturbed()


def test_stopping_while_saving_fails_puts_the_journal_somewhere_else(lab, tmp_path):
    def unplug():
        yield from lab.person.showing(FIRST_TEST + 1, 0.1)
        lab.study.folder.rename(tmp_path / "away")
        yield from until_saving_fails(lab)
        lab.runtime.quit()

    rescued = Path(lab.run(unplug()).split("is now in ")[1].split(". Copy")[0])
    (tmp_path / "away").rename(lab.study.folder)
    shutil.copytree(rescued, lab.session, dirs_exist_ok=True)
    shutil.rmtree(rescued)
    assert len(load_trials(lab.study.folder)) == 2 and events_of(lab.study)[-1]["event"] == "stopped"
    assert read_plan(lab.session).devices["headset"] == "Stand-in headset"
    sit(lab.study, "P1")
    lab.assert_undisturbed()


def test_a_locked_table_stops_nothing_and_is_written_again_later(lab, capsys):
    def lock():
        yield from lab.person.showing(FIRST_TEST + 1)
        (lab.session / "trials.csv").unlink()
        (lab.session / "trials.csv").mkdir()  # It cannot be replaced, as under Excel's lock.

    assert lab.run(lock()) == 0 and "Another program held trials.csv" in capsys.readouterr().out
    lab.assert_undisturbed()
    (lab.session / "trials.csv").rmdir()
    assert "has finished" in lab.run()
    assert len((lab.session / "trials.csv").read_bytes().splitlines()) == 5 and not list(lab.session.glob("*.txt"))


def test_a_second_process_cannot_open_the_session(lab):
    said = []

    def intrude():
        yield from lab.person.showing(FIRST_TEST)
        said.append(cubelab("run", lab.study.folder, "--participant", "p1", "--resume", succeeds=False).stderr)

    assert lab.run(intrude()) == 0 and "another cubelab is running p1" in said[0]
    lab.assert_undisturbed()


def test_no_file_is_opened_and_no_glyph_drawn_on_the_render_thread_once_trials_run(lab):
    calls = set()

    def note(frame, kind, function):
        if kind == "c_call" and "standin" not in frame.f_code.co_filename:
            calls.add(function.__name__)
        elif kind == "call" and any(
            part in frame.f_code.co_filename for part in ("PIL", "pyarrow", "pathlib", "importlib")
        ):
            calls.add("open")

    def profile():
        yield from lab.person.showing(FIRST_TEST)
        sys.setprofile(note)
        yield from lab.person.showing(FIRST_TEST + 3)
        sys.setprofile(None)

    assert lab.run(profile()) == 0
    assert "searchsorted" in calls and not calls & {"open", "stat", "fsync", "write", "read", "print"}


def test_the_same_bytes_are_written_under_a_german_locale(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    program = (
        "import locale, sys; locale.setlocale(locale.LC_ALL, ''); print(locale.str(0.5), locale.getencoding());"
        "from pathlib import Path; from studies import *; from sessions import sit;"
        "study = tiny_study(Path(sys.argv[1]), actions={'r\\xfchren': 'R\\xfchren', 'lay': 'Legen'});"
        "sit(study, 'J\\xf6rg')"
    )
    written = []
    for name, language in (("a", "C.UTF-8"), ("b", "de_DE")):
        environment = os.environ | {
            "LC_ALL": language,
            "LOCPATH": str(tmp_path),
            "PYTHONPATH": str(Path(__file__).parents[1] / "support"),
        }
        said = subprocess.check_output([sys.executable, "-c", program, tmp_path / name], env=environment, text=True)
        files = [path.read_bytes() for path in (tmp_path / name).rglob("*.*") if path.is_file()]
        written.append(sorted(re.sub(rb"\d{4}-\d\d-\d\dT[\d:.+]+", b"", content) for content in files))
    assert said == "0,5 ISO-8859-1\n" and written[0] == written[1]


def test_memory_stays_flat_over_300_trials(tmp_path):
    tiny_study(tmp_path, tests=150, duration=0.3, timing={"gap": 0.05, "double_press": 0.05})
    runtime, sizes = Runtime(size=(108, 120)), []
    runtime.throttle = 9
    person = Participant(runtime, 2, response_time=lambda n: 0.2)

    def weigh():
        for showing in (50, 300):
            yield from person.showing(showing)
            sizes.append(int(Path("/proc/self/statm").read_text(encoding="ascii").split()[1]) * resource.getpagesize())

    assert runtime.run("run", tmp_path, "--participant", "P1", scripts=[person.script(), weigh()]) == 0
    assert len(load_trials(tmp_path)) == 300 and sizes[1] - sizes[0] < 15e6
