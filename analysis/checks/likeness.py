"""A take whose event chain is far more like another action's than its own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ...experiment.catalog import Entry
from ...stimuli.progress import Track
from ..esec import Chain
from ..esec.measures import similarities
from .finding import Finding, fault, remark

FEWEST = 4  # takes of an action
NEIGHBOUR = 2  # The second most similar take speaks for an action, so that one wrong label decides nothing.
MOST_COMPARED = 31  # takes of each action, so that time grows with the study and no faster
MARGIN = 3.0  # points of similarity
RATIO = 2.5  # between what the two similarities lack to 100


def likeness_findings(chains: Mapping[Entry, Chain], track: Track) -> Iterator[Finding]:
    takes: dict[str, list[Chain]] = defaultdict(list)
    for entry, chain in chains.items():
        takes[entry.action].append(chain)
    enough = {action: found[:MOST_COMPARED] for action, found in takes.items() if len(found) >= FEWEST}
    if len(enough) < 2:
        needs = f"It takes two actions or more, each with {FEWEST} takes."
        yield remark("chain", f"Too few scenarios to compare event chains. {needs}")
        return
    if few := [action for action in takes if action not in enough]:
        needs = f"It takes {FEWEST} of each."
        yield remark("chain", f"Too few scenarios of {', '.join(few)} to compare their event chains. {needs}")

    for entry in track([entry for entry in chains if entry.action in enough], "Comparing chains"):
        alike = {action: _likeness(chains[entry], found) for action, found in enough.items()}
        best = max(alike, key=lambda action: alike[action])
        own, other = alike[entry.action], alike[best]
        if other - own > MARGIN and 100 - own > RATIO * (100 - other):
            message = (
                f"Its event chain is {other:.0f}% like {best}, but only {own:.0f}% like its own action, "
                f"{entry.action}. Watch it with `cubelab review`, and relabel or retire it."
            )
            yield fault("chain", message, entry.scenario)


def _likeness(chain: Chain, takes: list[Chain]) -> float:
    return sorted(similarities(chain, [other for other in takes if other is not chain]).tolist())[-NEIGHBOUR]
