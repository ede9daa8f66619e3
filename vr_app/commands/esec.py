"""`esec`."""

import json
import sys
from functools import cache
from pathlib import Path

from ...analysis.esec import Thresholds, event_chain
from ...stimuli.errors import UserError, refuse
from ...stimuli.files import write_whole
from ...stimuli.progress import untracked
from ...stimuli.scenario_file import load_scenario

_FIGURE_FORMATS = ("png", "pdf", "svg")


def print_chains(files: list[Path], as_json: bool, study: Path | None) -> None:
    """A file that cannot be read does not stop the others; all such are reported at the end."""
    problems = []
    if len(files) > 1 and not sys.stdout.isatty():  # On a terminal, the chains themselves show the progress.
        from .terminal import track
    else:
        track = untracked
    for file in track(files, "Computing chains"):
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


def draw_chain(files: list[Path], out: Path | None, study: Path | None, model: str) -> None:
    if out is None:
        raise UserError("--model chooses whose beliefs are drawn. Add --figure OUT, or leave it out.")
    if len(files) > 1:
        raise UserError(f"{out}: a figure shows one scenario, and {len(files)} files were given. Give one.")
    if (format := out.suffix[1:].lower()) not in _FIGURE_FORMATS:
        raise UserError(f"{out}: cannot draw this kind of file. End the name with .png, .pdf or .svg.")
    if out.exists():
        raise UserError(f"{out}: this exists, and nothing is overwritten. Name a new file.")
    if not out.parent.is_dir():
        raise UserError(f"{out}: there is no folder {out.parent}. Make it, or name another.")
    if (study := study or _study_of(files[0])) is None:
        raise UserError(f"{files[0]}: the model needs takes to learn from. Name their study with --study.")
    from ...analysis.predictors.figures import figure_bytes
    from ...analysis.predictors.results import plot_beliefs
    from .terminal import track

    write_whole(out, figure_bytes(plot_beliefs(files[0], study, model, track), format))
    print(f"Drew {out}.", file=sys.stderr)


def _study_of(file: Path) -> Path | None:
    folder = file.resolve().parent
    return folder.parent if folder.name == "scenarios" and (folder.parent / "study.yaml").is_file() else None


@cache
def _thresholds(study: Path | None) -> Thresholds:
    if study is None:
        return Thresholds()
    from ...experiment.study import open_study

    return open_study(study).settings.esec
