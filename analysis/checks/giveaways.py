"""What tells a participant the action before it begins: the opening scene, the layout or the demonstrator."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from ...experiment.catalog import Entry
from ...stimuli.errors import UserError
from ...stimuli.scenario import Scenario
from ..opening import strongest_cue
from .finding import Finding, fault, remark

SIGNIFICANT = 0.002
FEWEST_SHARED = 3  # takes of one demonstrator or layout, from which a participant could learn
TIMES_AS_OFTEN = 2

_REMEDIES = {
    "demonstrator": "Have each demonstrator record every action equally often.",
    "layout": "Deal a new layout for each take, or record every action in this one.",
}


def opening_findings(openings: Mapping[Entry, Scenario]) -> Iterator[Finding]:
    try:
        cue = strongest_cue(list(openings.values()), [entry.action for entry in openings])
    except UserError as too_few:
        yield remark("opening", str(too_few))
        return
    if cue.p <= SIGNIFICANT:
        yield fault(
            "opening",
            f"The opening scenes give the action away (p = {cue.p:.4f}). Most of all, {cue.action} differs from the "
            f"rest in {cue.feature}, at 0 s. Start every action from the same kind of scene, such as a dealt layout.",
        )


def pairing_findings(kind: str, openings: Mapping[Entry, Scenario]) -> Iterator[Finding]:
    """Each "demonstrator" or "layout" that has one action only, or one far more often than chance would give."""
    from scipy.stats import hypergeom

    totals = Counter(entry.action for entry in openings)
    if len(totals) < 2 or max(totals.values()) < FEWEST_SHARED:
        needs = f"It takes two actions or more, one with {FEWEST_SHARED} takes."
        yield remark(kind, f"Too few scenarios to tell whether a {kind} goes with one action. {needs}")
        return
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry, opening in openings.items():
        if name := getattr(opening, kind):
            groups[name].append(entry)
    if not groups and any(opening.origin != "generated" for opening in openings.values()):
        yield remark(kind, f"No scenario names its {kind}, so it is unknown whether one goes with an action.")

    shared = {name: entries for name, entries in groups.items() if FEWEST_SHARED <= len(entries) < len(openings)}
    for name, entries in shared.items():
        for action, count in Counter(entry.action for entry in entries).items():
            elsewhere = (totals[action] - count) / (len(openings) - len(entries))
            p = hypergeom.sf(count - 1, len(openings), totals[action], len(entries)) * len(shared) * len(totals)
            if count == len(entries) or (p <= SIGNIFICANT and count / len(entries) >= TIMES_AS_OFTEN * elsewhere):
                takes = [entry.scenario for entry in entries if entry.action == action]
                listed = ", ".join(takes[:3]) + (f" and {count - 3} more" if count > 3 else "")
                yield fault(
                    kind,
                    f"The {kind} {name} goes with {action}, in {count} of {len(entries)} takes: {listed}. "
                    + _REMEDIES[kind],
                )
