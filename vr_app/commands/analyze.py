"""`analyze`."""

from pathlib import Path

from .terminal import counted, print_table, track, working


def analyze_study(
    folder: Path, display: str | None, pilots: bool = False, session: int | None = None, version: str | None = None
) -> None:
    with working():
        from ...analysis.pipeline import analyze
        from ...analysis.report import save_results
        from ...analysis.report.cells import cell, heading

        results = analyze(folder, display=display, pilots=pilots, session=session, version=version, track=track)
        report, tables = save_results(results, track), results.tables
    kind = "simulated participant" if results.plan.display == "simulated" else "participant"
    people = counted(tables["actions"]["participants"].iloc[-1], kind)
    for title, name, columns in (
        (people, "actions", ["action", "trials", "accuracy", "response_time", "power", "spared"]),
        ("People and machines", "predictors", ["predictor", "accuracy", "power", "spared", "undecided"]),
    ):
        rows = tables[name][columns].to_dict("records")
        print_table(title, list(map(heading, columns)), ([cell(row[key], key) for key in columns] for row in rows))
    if results.provenance:
        print(f"These results come from {results.provenance}.")
    for caution in results.cautions:
        print(caution)
    if notes := len(tables["not_computed"]):
        print(f"The report has {counted(notes, 'note')} on what could not be computed.")
    print(f"The report is {report}, with its tables and figures beside it.")
