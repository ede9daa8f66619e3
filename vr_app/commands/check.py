"""`check`."""

import json
from contextlib import suppress
from pathlib import Path

from ...analysis import checks
from ...experiment.boards import Boards, untranslated
from ...experiment.creation import TEST_TRIALS
from ...experiment.study import Study, open_study
from ...stimuli.errors import UserError
from ..rendering.board import BoardPainter
from ..rendering.text import Font
from .terminal import counted, track, working


def check_study(folder: Path, as_json: bool) -> bool:
    """Print the faults and then the remarks, and tell whether there is no fault."""
    study = open_study(folder)
    with working():
        findings = [*_illegible_texts(study), *checks.check_study(study, track)]
    if caution := untranslated(study.settings):
        findings.append(checks.Finding("texts", None, False, f"{folder / 'study.yaml'}: {caution}"))
    findings.sort(key=lambda finding: not finding.is_fault)
    faults = sum(finding.is_fault for finding in findings)
    for finding in findings:
        print(json.dumps(finding._asdict()) if as_json else _in_words(finding))
    if not as_json:
        print(f"{folder}: {counted(faults, 'fault')} and {counted(len(findings) - faults, 'remark')}.")
    return not faults


def _in_words(finding: checks.Finding) -> str:
    place = f" in {finding.scenario}" if finding.scenario else ""
    return f"{'Fault' if finding.is_fault else 'Remark'}{place} ({finding.check}): {finding.message}"


def _illegible_texts(study: Study) -> list[checks.Finding]:
    """As worded for the headset and for the desktop."""
    total = TEST_TRIALS * len(study.settings.actions)
    with suppress(UserError):  # The catalog's faults are reported by its own check.
        total = sum(entry.use == "test" for entry in study.catalog())
    boards = [board for on_desktop in (False, True) for board in Boards(study.settings, on_desktop, total).every()]
    return [
        checks.Finding("texts", None, True, f"{study.folder / 'study.yaml'}, {problem}")
        for problem in dict.fromkeys(BoardPainter(Font()).problems(boards))
    ]
