"""`model gaze`."""

import json
import sys
from contextlib import nullcontext
from pathlib import Path
from statistics import median
from typing import Any

from ...experiment.study import new_folder, open_study
from ...stimuli.errors import UserError
from .terminal import counted, print_table, track, working

_FIELDS = ["participant", "trial", "size", "preshape", "chosen", "arrival_ms"]


def model_gaze(data: Path, test: Path | None, figures: Path | None, as_json: bool) -> None:
    if not (data / "study.yaml").exists():
        _watch_recordings(data, test, figures, as_json)
    elif test or figures:
        raise UserError(f"{data} is a study, and --test and --figures are for recorded grasps. Leave them out.")
    else:
        _watch_study(data, as_json)


def _watch_recordings(data: Path, test: Path | None, figures: Path | None, as_json: bool) -> None:
    with working(), new_folder(figures) if figures else nullcontext():
        from ...analysis.models.gaze.experiment import watch_reaches

        trials = watch_reaches(data, test, track)
        if figures:
            from ...analysis.models.gaze.figures import draw_figures

            for name, figure in draw_figures(trials).items():
                figure.savefig(figures / f"{name}.png", dpi=110)
    for caution in trials.attrs["cautions"]:
        print(caution, file=sys.stderr)
    if as_json:
        rows = trials.loc[trials["forward_model"], _FIELDS].astype({"arrival_ms": "Int64"})
        print(rows.to_json(orient="records", lines=True), end="")
        return
    _print_findings(trials)
    print(f"The figures are in {figures}." if figures else "--figures OUT draws the paper's Figs. 3 to 6.")


def _print_findings(trials: Any) -> None:
    from ...analysis.models.gaze.findings import SIZE_NAMES, arrivals, contrasts, discrimination

    def times(row: Any) -> list[str]:
        return [f"{row[name]:.0f}".replace("nan", "-") for name in ("mean", "low", "high")]

    print(f"A simulated observer watched {trials.attrs['method']}.")
    print("The recordings have one object and no fists: the two targets and the no-preshape aperture are built.\n")
    interval = ["ms", "95% from", "to"]
    rows = [
        [row["condition"], SIZE_NAMES[row["size"]], f"{row['right']:.1f}", *times(row)]
        for row in arrivals(trials).to_dict("records")
    ]
    print_table("The eye's arrival less the hand's", ["condition", "target", "right %", *interval], rows, 2)
    rows = [[row["contrast"], *times(row)] for row in contrasts(trials).to_dict("records")]
    print_table("\nWithin people; the paper has each below 0", ["difference", *interval], rows)
    rows = [[str(name), *(f"{share:.1f}" for share in row)] for name, row in discrimination(trials).iterrows()]
    print_table("\nThe true size is favoured in % of reaches", ["by", "mid-reach", "end"], rows)


def _watch_study(folder: Path, as_json: bool) -> None:
    from ...analysis.models.gaze.cubes import landings

    study = open_study(folder)
    rows = [
        {"scenario": entry.scenario, **row}
        for entry in track(study.in_use(), "Watching")
        for row in landings(study.load(entry.scenario), study.settings.esec)
    ]
    if not rows:
        raise UserError(f"{folder}: in no scenario does the hand reach for a cube. Record or import some.")
    if as_json:
        print(*map(json.dumps, rows), sep="\n")
        return
    right = [row["arrival_ms"] for row in rows if row["chosen"] == row["cube"]]
    scenarios = counted(len({row["scenario"] for row in rows}), "scenario")
    print(f"A simulated observer, who learned from generated scenarios, watched {len(rows)} reaches in {scenarios}.")
    print(f"The eye landed on the right cube in {len(right) / len(rows):.1%} of them,", end=" ")
    print(f"and before the hand in {sum(time < 0 for time in right) / len(rows):.1%}.")
    if right:
        print(f"Its median arrival was {median(right):+.0f} ms from the hand's.")
