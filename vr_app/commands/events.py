"""`model events`."""

import json
import sys
from pathlib import Path
from typing import Any

from ...analysis.models.events.sets import FEATURE_SETS, PAPERS, usual_training
from ...analysis.models.training import Training
from ...stimuli.errors import UserError
from .options import checked
from .terminal import print_table, track, working


def model_events(data: Path, test: Path | None, features: str, sizes: dict[str, Any], as_json: bool) -> None:
    chosen = FEATURE_SETS if features.lower() == "all" else [features.lower()]
    if as_json and len(chosen) > 1:
        raise UserError("--json gives one prediction for each window. Choose one feature set.")
    rows, answers, slots = [], None, []
    for name in chosen:
        with working():
            from ...analysis.models.events.classifier import classify_events, precision

            answers = classify_events(data, name, test, checked(Training, sizes, usual_training(name)), track)
        scores = precision(answers)
        rows.append([name, str(PAPERS.get(name, "")), *(f"{scores[slot]:.1f}" for slot in scores)])
        slots = list(scores)
    assert answers is not None
    for caution in answers.attrs["cautions"]:
        print(caution, file=sys.stderr)
    if as_json:
        for answer in answers.to_dict("records"):
            print(json.dumps(answer))
        return
    print(f"{len(answers)} windows of {answers.attrs['method']}.")
    if answers["label"].isna().all():
        print("None has a label to score against. --json gives the predictions.")
    else:
        print_table("Precision, in percent", ["features", "paper", *slots], rows)
