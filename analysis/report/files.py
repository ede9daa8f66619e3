"""Writing the folder results/."""

from pathlib import Path

import pandas as pd

from ...stimuli.files import write_whole
from ...stimuli.progress import Track, untracked
from ..pipeline import WITH_OUTLIERS, Results
from .figures import FIGURES, svg_of
from .page import render_page

# What an earlier analysis may have left although this one has none of it.
_OPTIONAL = ("machine_tests", "paired_by_scenario", "who_is_ahead", "informational_difference")


def save_results(results: Results, track: Track = untracked) -> Path:
    """Replace the report, tables and figures in the study's results/, and give the report's path."""
    drawn = {name: svg_of(results, name) for name in track(list(FIGURES), "Drawing figures")}
    page = render_page(results, drawn).encode("utf-8")
    folder = results.study.folder / "results"
    folder.mkdir(exist_ok=True)
    # Until all is written there is no report, so that a table which Excel holds cannot leave a mixture behind one.
    stale = [f"{name}{suffix}.csv" for name in (*results.tables, *_OPTIONAL) for suffix in ("", WITH_OUTLIERS)]
    for name in ("report.html", *stale, *(f"{name}.svg" for name in FIGURES)):
        (folder / name).unlink(missing_ok=True)
    for name, table in results.tables.items():
        write_whole(folder / f"{name}.csv", _csv(table, results.provenance), sync=False)
    for name, svg in drawn.items():
        if svg:
            write_whole(folder / f"{name}.svg", svg, sync=False)
    write_whole(folder / "report.html", page, sync=False)
    return folder / "report.html"


def _csv(table: pd.DataFrame, provenance: str) -> bytes:
    """No cell can be taken for a formula: each text begins with our own words or with a checked name."""
    table = table.assign(data=provenance) if provenance else table
    return table.to_csv(index=False, lineterminator="\n", float_format="%.12g").encode("utf-8")
