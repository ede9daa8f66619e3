"""The report as one HTML page. The template escapes every value, and figures are embedded as images."""

from base64 import b64encode
from collections.abc import Mapping
from datetime import date
from importlib.metadata import version
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from ..form import demographics
from ..pipeline import WITH_OUTLIERS, Results
from ..statistics.comparison import RESAMPLES
from ..statistics.inference import ALL
from .cells import cell, heading, in_boards_order
from .published import beside_the_paper


def render_page(results: Results, figures: Mapping[str, bytes | None]) -> str:
    environment = Environment(
        loader=PackageLoader("cubelab.assets", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"cell": cell, "heading": heading}
    environment.tests["known"] = pd.notna
    settings, tables = results.study.settings, results.tables
    return environment.get_template("report.jinja").render(
        results=results,
        name=results.study.folder.resolve().name,
        made=f"cubelab {version('cubelab')}, {date.today().isoformat()}",
        tables=tables,
        figures={name: svg and b64encode(svg).decode("ascii") for name, svg in figures.items()},
        published=beside_the_paper(results),
        settings=settings,
        machine=settings.analysis.machine,
        label=lambda action: settings.actions.get(action, "All actions" if action == ALL else action),
        in_order=lambda table: in_boards_order(table, list(settings.actions)),
        shown=tables["trials"].drop_duplicates("scenario"),
        ALL=ALL,
        WITH_OUTLIERS=WITH_OUTLIERS,
        RESAMPLES=RESAMPLES,
        **_who_took_part(results),
    )


def _who_took_part(results: Results) -> dict[str, Any]:
    """The ages, and the counts by sex and handedness, of the participants who count, where their forms tell."""
    people = results.tables["participants"].query("not outlier")["participant"]
    sessions = results.sessions[results.sessions["participant"].isin(people)]
    forms = sessions.filter(regex="^form_").rename(columns=lambda name: name.removeprefix("form_")).fillna("")
    answers = [demographics(str(name), own.to_dict("records")) for name, own in forms.groupby(sessions["participant"])]  # type: ignore[arg-type]
    known = pd.DataFrame(answers)
    groups = {
        field: known[field].fillna("not given").value_counts()
        for field in ("sex", "handedness")
        if known[field].notna().any()
    }
    return {"ages": known["age"].dropna().astype(float), "groups": groups}
