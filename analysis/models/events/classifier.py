"""From labelled windows to the five slots of others, by cross-validation over sessions or on a test set."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ....stimuli.contact import Indices
from ....stimuli.errors import UserError
from ....stimuli.progress import Track, untracked
from ...predictors.folds import folds
from ..crf import Tensor, TreeCrf
from ..network import Network, trained
from ..pytorch import torch
from ..qualitative import Inputs
from ..training import Training
from .context_features import context_features, second_moves, swapped, swapped_label
from .paper_features import paper_features
from .sessions import NONE, ROLES, Session, read_sessions
from .sets import BEST, FEATURE_SETS, usual_training

Label = tuple[str, ...]

# The tree of the paper's Fig. 6. The first three slots hold 0 for nothing, or 1 to 3 for the rig and the glyphs.
SLOTS = ("locative", "subject", "object", "verb", "preposition")
_PARENTS = (None, 0, 0, 1, 0)


class Described(NamedTuple):
    """A session's features and labels, with its glyphs exchanged if it is `swapped`."""

    features: Inputs
    labels: list[Label | None]
    swapped: bool


def classify_events(
    data: str | Path,
    features: str = BEST,
    test: str | Path | None = None,
    training: Training | None = None,
    track: Track = untracked,
) -> pd.DataFrame:
    """A row for each window, with its `label` and what was `predicted`, each five words as in the data.

    Without `test`, five folds go by session. `attrs` has the `method` in words, and any `cautions`.
    """
    if features not in FEATURE_SETS:
        raise UserError(f"There is no feature set {features!r}. Choose from {', '.join(FEATURE_SETS)}.")
    sessions, empty = read_sessions(data)
    known, cautions = len(sessions), []
    if test is None:
        splits = folds([_commonest(session) for session in sessions], [_fingerprint(session) for session in sessions])
        method = f"{known} sessions, cross-validated in {len(splits)} folds"
        if not splits:
            raise UserError(f"{data}: cross-validation needs at least two sessions. Add some, or give a test set.")
    else:
        others, also_empty = read_sessions(test)
        if copies := len(set(map(_fingerprint, sessions)) & set(map(_fingerprint, others))):
            cautions.append(f"{copies} of the test sessions are also in the training data.")
        sessions, empty = sessions + others, empty + also_empty
        splits = [(np.arange(known), np.arange(known, len(sessions)))]
        method = f"{len(others)} sessions, after training on {known} others"
    cautions += [f"Left out: {', '.join(empty)}."] if empty else []

    described, predicted = [describe(session, features) for session in track(sessions, "Describing sessions")], {}
    for train, tested in track(splits, "Training"):
        classifier = Classifier([described[place] for place in train], training or usual_training(features))
        predicted |= {int(place): classifier.predict(described[place]) for place in tested}
    rows = [
        (sessions[place].file.name, sessions[place].name, *window, label)
        for place in sorted(predicted)
        for window, label in zip(sessions[place].windows, predicted[place], strict=True)
    ]
    table = pd.DataFrame(rows, columns=["file", "session", "start", "end", "label", "predicted"])
    table.attrs = {"method": method, "cautions": cautions}
    return table


def precision(answers: pd.DataFrame) -> dict[str, float]:
    """The percentage of labelled windows with `all` slots right, and with each. The paper calls this precision."""
    pairs = answers[["label", "predicted"]].dropna().to_numpy()
    if not len(pairs):
        return {}
    right = np.array([_slots(label) for label, _ in pairs]) == np.array([_slots(found) for _, found in pairs])
    return {"all": 100 * right.all(axis=1).mean()} | dict(zip(SLOTS, 100 * right.mean(axis=0), strict=True))


def describe(session: Session, features: str) -> Described:
    if swap := features == BEST and second_moves(session):
        session = swapped(session)
    values = context_features(session) if features == BEST else paper_features(session, features)
    return Described(values, [window.label for window in session.windows], swap)


class Classifier:
    def __init__(self, sessions: Sequence[Described], training: Training) -> None:
        labels = [label for session in sessions for label in session.labels]
        slots = [_slots(label) for label in labels if label]
        if not slots:
            raise UserError("The sessions to learn from have no labelled event. Label some.")
        inputs = np.concatenate([session.features for session in sessions])[[bool(label) for label in labels]]
        self._values = [sorted(set(values)) for values in zip(*slots, strict=True)]
        truths = torch.tensor([list(map(list.index, self._values, own)) for own in slots])
        sizes = list(map(len, self._values))

        def cost(network: Network, batch: Indices) -> Tensor:
            return network.cost(_final_scores(network, inputs[batch]), truths[batch]).mean()

        self._networks = [trained(inputs, sizes, _PARENTS, cost, training, seed) for seed in range(training.members)]
        self._crf = TreeCrf(sizes, _PARENTS).requires_grad_(False)
        for network in self._networks:
            for edge, own in zip(self._crf.edges, network.crf.edges, strict=True):
                edge += own
        for slot, parent in enumerate(_PARENTS):
            if parent is not None:
                table = [
                    [_impossible(slot, above, own) for own in self._values[slot]] for above in self._values[parent]
                ]
                self._crf.edges[slot].sub_(1e6 * torch.tensor(table))

    def predict(self, session: Described) -> list[Label]:
        scores = torch.stack([_final_scores(network, session.features) for network in self._networks]).sum(0)
        labels = [_label(list(map(list.__getitem__, self._values, own))) for own in self._crf.decode(scores).tolist()]
        return list(map(swapped_label, labels)) if session.swapped else labels


def _impossible(slot: int, parent: str, own: str) -> bool:
    """The locative is neither subject nor object. A verb goes with a subject, and a preposition with a locative."""
    return own == parent != "0" if SLOTS[slot] in ("subject", "object") else (parent == "0") != (own == NONE)


def _final_scores(network: Network, inputs: Inputs) -> Tensor:
    scores = network(torch.from_numpy(inputs))
    return scores[:, -1] if inputs.ndim == 3 else scores


def _slots(label: Label) -> list[str]:
    """The data says which role each thing has. The paper's slots say which thing has each role."""
    return [*(str(label[:3].index(role) + 1 if role in label[:3] else 0) for role in ROLES), *label[3:]]


def _label(slots: list[str]) -> Label:
    """The tree cannot keep one thing from being both subject and object. It is then the subject."""
    role_of = {slots[SLOTS.index(slot)]: role for slot, role in (("locative", "Theme"), ("object", "Object"))}
    role_of[slots[SLOTS.index("subject")]] = "Subject"
    return (*(role_of.get(thing, NONE) for thing in "123"), *slots[3:])


def _commonest(session: Session) -> str:
    """Its kind of event, so that the folds share out the kinds evenly."""
    labels = Counter((label[0], *label[3:]) for *_, label in session.windows if label and label[4] != NONE)
    return str(labels.most_common(1)[0][0]) if labels else ""


def _fingerprint(session: Session) -> str:
    """Copies of a recording must share a fold. Names cannot tell, since different sessions share them."""
    return hashlib.sha256(session.points.tobytes()).hexdigest()
