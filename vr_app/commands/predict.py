"""`predict`."""

import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path

from ...analysis.predictors.evaluation import Evaluation, evaluate
from ...analysis.predictors.models import make_model
from ...analysis.predictors.tables import Table, Tables, tabulate
from ...experiment.study import open_study
from ...stimuli.files import write_whole
from ...stimuli.tables import csv_bytes
from .terminal import print_table, track, working


def predict_study(folder: Path, model: str, train: Path | None, kinds: list[str], as_json: bool) -> None:
    study, training = open_study(folder), None if train is None else open_study(train)
    chosen = sorted({kind for text in kinds for kind in text.lower().replace(",", " ").split()}, reverse=True)
    with working():
        evaluation = evaluate(study, make_model(model, study.settings.esec, chosen if kinds else None), training, track)
    for caution in evaluation.cautions:
        print(caution, file=sys.stderr)
    if as_json:
        for answer in evaluation.answers():
            print(json.dumps(answer._asdict()))
        return
    name = model + (f" on {', '.join(chosen).upper()}" if chosen else "")
    tables = tabulate(evaluation)
    print(f"The model {name}: {evaluation.method}.\n")
    _print_tables(tables)
    stem = "_".join(["predict", model, *chosen, *(["from", train.resolve().name] if train else [])])
    _save(tables, evaluation, name, folder / "results" / stem)


def _print_tables(tables: Tables[Table]) -> None:
    header = "action", "takes", "accuracy", "power", "time\nspared", "power if\ncorrect", "spared if\ncorrect"
    print_table("Prediction, in percent", header, (_in_words(row[: len(header)]) for row in tables.summary.rows))
    print(
        "Power and time spared are means over all takes; a wrong answer counts as 0.\n"
        "The last two columns are means over the correct answers alone, as people's are.\n"
        f"Answers without a decision, where the best action at the end counts: {tables.summary.rows[-1][-1]}.\n"
    )
    _print_confusion(tables.confusion)
    header = "seen", "by time", "by columns"
    print_table("Accuracy against earliness", header, map(_in_words, tables.curve.rows[2::2]), text_columns=0)
    print("The accuracy of the best belief once that share of the time, or of the columns, is seen.\n")


def _print_confusion(confusion: Table) -> None:
    """Actions go by number across the top, and twenty still fit a terminal."""
    names = list(confusion.header[1:])
    counts = {action: row for action, *row in confusion.rows}
    width = 1 + len(str(max(len(names), *map(max, counts.values()))))
    lines = [("", range(1, len(names) + 1))]
    lines += [(f"{number:2} {name}", counts.get(name, ())) for number, name in enumerate(names, start=1)]
    longest = max(len(label) for label, _ in lines)
    print("Confusion: how often each action (row) was taken for each (column)")
    for label, row in lines:
        print(label.ljust(longest), "".join(f"{count or '.':>{width}}" for count in row))
    print()


def _in_words(row: Iterable[object]) -> list[str]:
    return [("-" if math.isnan(cell) else f"{cell:.1f}") if isinstance(cell, float) else str(cell) for cell in row]


def _save(tables: Tables[Table], evaluation: Evaluation, name: str, folder: Path) -> None:
    from ...analysis.predictors.curve import curve_png

    folder.mkdir(parents=True, exist_ok=True)
    for title, (header, rows) in tables._asdict().items():
        cells = [["" if isinstance(cell, float) and math.isnan(cell) else cell for cell in row] for row in rows]
        write_whole(folder / f"{title}.csv", csv_bytes([header, *cells]), sync=False)
    method = "\n".join([f"The model {name}", evaluation.method, *evaluation.cautions])
    write_whole(folder / "method.txt", f"{method}\n".encode(), sync=False)
    write_whole(folder / "curve.png", curve_png(tables.curve, tables.summary, method), sync=False)
    print(f"The tables and the figure are in {folder}.")
