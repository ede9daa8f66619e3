import threading
import time

import pytest

from cubelab.experiment import writer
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
