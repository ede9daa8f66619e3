import threading
import time

import pytest
from sessions import sit
from studies import tiny_study

from cubelab.experiment import writer
from cubelab.experiment.journal import read_journal
from cubelab.experiment.session_log import SessionLog
from cubelab.stimuli import UserError
from cubelab.stimuli.frame import Input, Save


def test_a_drive_that_never_answers_is_reported_and_what_waits_is_rescued(monkeypatch):
    monkeypatch.setattr(writer, "_HUNG_SECONDS", 0.05)
    answers, given = threading.Event(), Input(0, 0.0, "compositor")

    class Hanging:
        def save(self, item):
            answers.wait()

        def rescue(self, items):
            return f"rescued {items}"

    with pytest.raises(UserError, match=r"does not answer\nrescued \[1, 2\]"), writer.Writer(Hanging()) as working:
        working.submit(Save(1))
        working.submit(Save(2))
        while not given.save_problem:
            time.sleep(0.01)
            working.report(given)
    answers.set()


def test_an_event_whose_save_hung_after_the_journal_is_rescued_once(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    study = tiny_study(tmp_path / "study")
    log = SessionLog(study, sit(study, "P1", dies_after=1).plan, {})
    first, second = ({"event": "note", "utc": "", "text": text} for text in "ab")
    log.save(first)
    log.rescue([first, second])
    (rescued,) = tmp_path.glob("cubelab-P1-*/journal.jsonl")
    assert [event["text"] for event in read_journal(rescued) if event["event"] == "note"] == ["a", "b"]
