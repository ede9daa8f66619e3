"""`esec`."""

import json
from functools import cache
from pathlib import Path

from ...analysis.esec import Thresholds, event_chain
from ...stimuli.errors import UserError, refuse
from ...stimuli.scenario_file import load_scenario


def print_chains(files: list[Path], as_json: bool, study: Path | None) -> None:
    """A file that cannot be read does not stop the others; all such are reported at the end."""
    problems = []
    for file in files:
        thresholds = _thresholds(study or _study_of(file))
        try:
            chain = event_chain(load_scenario(file), thresholds)
        except UserError as error:
            problems.append(str(error))
            continue
        if as_json:
            print(json.dumps({"file": str(file), "roles": chain.roles, "columns": chain.columns}))
        else:
            print(f"{file}: {chain}\n")
    refuse(problems)


def _study_of(file: Path) -> Path | None:
    folder = file.resolve().parent
    return folder.parent if folder.name == "scenarios" and (folder.parent / "study.yaml").is_file() else None


@cache
def _thresholds(study: Path | None) -> Thresholds:
    if study is None:
        return Thresholds()
    from ...experiment.study import open_study

    return open_study(study).settings.esec
