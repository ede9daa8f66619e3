"""A BIDS label for each participant's ID."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count


def labels_of(participants: Iterable[str]) -> dict[str, str]:
    """Labels of ASCII letters and digits that differ in more than case. An ID that is such a label keeps it."""
    stems = {name: re.sub(r"[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", name)) or "x" for name in participants}
    wanted = {stem.lower() for stem in stems.values()}
    labels: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(stems, key=lambda name: (stems[name] != name, name)):
        label = stems[name]
        if label.lower() in taken:
            numbered = (f"{stems[name]}x{number}" for number in count(2))
            label = next(free for free in numbered if free.lower() not in taken | wanted)
        labels[name] = label
        taken.add(label.lower())
    return labels
