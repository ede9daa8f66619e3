"""Cross-validation folds that spread each action evenly and keep the takes of one layout together."""

from collections.abc import Sequence

import numpy as np

from ...stimuli.contact import Indices


def layout_groups(layouts: Sequence[str]) -> Indices:
    """A number for each take, shared by takes with one layout. A take without a layout is a group of its own."""
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(name or take, len(numbers)) for take, name in enumerate(layouts)], np.intp)


def folds(
    actions: Sequence[str], layouts: Sequence[str], count: int = 5, seed: int = 0
) -> list[tuple[Indices, Indices]]:
    """The places of the training takes and of the test takes, for each fold. Every take is tested once.

    With fewer groups than `count` there are as many folds as groups, and with a single group there are none.
    An action whose takes all share a layout is missing from the training side of one fold.
    """
    groups = layout_groups(layouts)
    count = min(count, len(set(groups.tolist())))
    if count < 2:
        return []
    names, labels = np.unique(actions, return_inverse=True)
    takes = np.zeros((groups.max() + 1, len(names)))
    np.add.at(takes, (groups, labels), 1)
    shares = takes / takes.sum(axis=0)

    # Large groups go first, each to the fold that has least of its actions, and of those to the smallest.
    order = np.random.default_rng(seed).permutation(len(takes))
    filled, fold_of = np.zeros((count, len(names))), np.zeros(len(takes), np.intp)
    for group in sorted(order, key=lambda group: -takes[group].sum()):
        fold_of[group] = np.lexsort((filled.sum(axis=1), (filled * shares[group]).sum(axis=1)))[0]
        filled[fold_of[group]] += takes[group]
    tested = fold_of[groups]
    return [(np.flatnonzero(tested != fold), np.flatnonzero(tested == fold)) for fold in range(count)]
