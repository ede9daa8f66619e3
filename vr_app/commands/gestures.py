"""`model gestures`."""

import json
import math
from pathlib import Path

from ...analysis.models.resonance.evaluation import knowledge_of, recognise_gestures, scores
from ...analysis.models.resonance.examples import read_examples
from ...analysis.models.resonance.knowledge_file import save_knowledge
from ...analysis.models.resonance.perception import OURS, PAPERS
from ...stimuli.errors import UserError
from .terminal import counted, print_table, quoted, track, working

_ROWS = {
    "right": "Right at the file's end",
    "halfway": "Right after its first half",
    "known_rejected": "Known, but rejected",
    "untaught_rejected": "Never taught, and rejected",
    "right_finished": "Told that it is over: right",
    "untaught_rejected_finished": "Told so: never taught, and rejected",
}


def model_gestures(data: Path, test: Path | None, threshold: float | None, save: Path | None, as_json: bool) -> None:
    if save:
        if test or as_json or threshold is not None:
            raise UserError("--save only learns, and tests nothing. Give it without other options.")
        _learn(data, save)
        return
    if threshold is not None and math.isnan(threshold):
        raise UserError("--threshold: this is not a number. Give one from 0 to 1.")
    tunings = {"ours": OURS if threshold is None else OURS._replace(threshold=threshold, finished_threshold=threshold)}
    if not as_json:
        tunings |= {"paper's": PAPERS, "paper's, no rejection": PAPERS._replace(threshold=0, finished_threshold=0)}
    with working():
        answers = recognise_gestures(data, test, tunings, track)
    if as_json:
        for answer in answers[["file", "predicted", "familiarity"]].to_dict("records"):
            print(json.dumps(answer))
        return
    ours = answers[answers["model"] == "ours"]
    method = f"learning from {data}" if test else f"leaving out each of {ours['person'].nunique()} people"
    print(f"{counted(len(ours), 'gesture')}, {method}. Named after a schema, and so scored: {ours['known'].sum()}.")
    if not ours["known"].any():
        print("--json gives the predictions.")
        return
    found = [scores(answers[answers["model"] == name]) for name in tunings]
    rows = [[label, *(f"{each[key]:.1f}" for each in found)] for key, label in _ROWS.items()]
    print_table("Percent of gestures, by likelihood", ["", *tunings], rows)


def _learn(data: Path, path: Path) -> None:
    if path.exists():
        raise UserError(f"{path}: this exists already. Name a new file.")
    save_knowledge(knowledge := knowledge_of(read_examples(data)), path)
    learned = f"{counted(len(knowledge.programs), 'program')} of {counted(len(knowledge.schemas), 'schema')}"
    print(f"Learned {learned}. To play with them:\n  cubelab imitate {quoted(path)}")
