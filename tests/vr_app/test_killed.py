import json
import subprocess
import sys
from pathlib import Path

import pytest
from studies import tiny_study

from cubelab.analysis import load_trials
from cubelab.experiment.plan import read_plan


@pytest.mark.timeout(400)
def test_after_100_kills_no_finished_trial_is_lost_doubled_or_reordered(screen, tmp_path):
    study = tiny_study(tmp_path / "study", tests=15, duration=0.3, timing={"gap": 0.05, "double_press": 0.05})
    killer = Path(__file__).parents[1] / "support" / "killer.py"
    subprocess.run(
        [sys.executable, killer, study.folder, tmp_path / "truth", "100"], check=True, stdout=subprocess.DEVNULL
    )

    truth = [json.loads(line) for line in (tmp_path / "truth").read_text(encoding="utf-8").splitlines()]
    logged, checked = load_trials(study.folder, every_attempt=True), 0
    for folder in study.session_folders():
        rows = logged[logged.participant == folder.parent.name]
        tests = rows[rows.phase == "test"]
        assert list(tests.scenario) == read_plan(folder).order and list(tests.trial) == list(range(1, 31))
        assert rows.attempt.is_unique and rows.attempt.is_monotonic_increasing

        # A trial is finished once the participant has seen the next begin. Each of those is there, in order.
        remaining = zip(rows.response_time, rows.choice, strict=True)
        for line in truth:
            if line["participant"] == folder.parent.name and line["finished"]:
                time, choice = line["finished"]
                assert any(abs(t - time) < 1e-4 and c == ("push", "lay")[choice] for t, c in remaining)
                checked += 1
    assert checked > 10 and logged["repeat"].sum() > 20, "the kills fell among the trials"
