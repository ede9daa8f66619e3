import re
import zipfile

import pytest
from sessions import sit
from studies import cubelab, tiny_study

from cubelab.analysis import load_trials


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    study, out = tiny_study(tmp_path / "study"), tmp_path / "trials.xlsx"
    sit(study, "007")
    with (study.session_of("007", 1) / "journal.jsonl").open("a", encoding="utf-8") as journal:
        journal.write('{"event": "note", "utc": "2027-01-01T12:00:00+00:00", "text": "=1+1", "attempt": 6}\n')
    assert "Wrote 4 trials" in cubelab("export", study.folder, out, "--format", "excel").stdout
    with zipfile.ZipFile(out) as book:
        texts, sheet = (book.read(f"xl/{name}.xml").decode() for name in ("sharedStrings", "worksheets/sheet1"))
    assert "<t>007</t>" in texts and "<t>=1+1</t>" in texts
    trials = load_trials(study.folder)
    column = chr(ord("A") + list(trials).index("response_time"))
    assert list(map(float, re.findall(rf'r="{column}\d"><v>(.*?)<', sheet))) == pytest.approx(
        list(trials.response_time)
    )
    assert "Nothing is overwritten" in cubelab("export", study.folder, out, "--format", "excel", succeeds=False).stderr
