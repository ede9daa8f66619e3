"""Every check, over a study's scenarios one at a time."""

from ...experiment.catalog import Entry
from ...experiment.settings import Settings
from ...experiment.study import Study
from ...stimuli.errors import UserError
from ...stimuli.progress import Track, untracked
from ...stimuli.scenario import Scenario
from ...stimuli.touches import find_touches
from ..esec import Chain, event_chain
from .design import design_findings
from .finding import Finding, fault, remark
from .floating import floating_faults
from .giveaways import opening_findings, pairing_findings
from .hand import hand_faults
from .likeness import likeness_findings
from .tracking import tracking_faults
from .view import view_faults


def check_study(study: Study, track: Track = untracked) -> list[Finding]:
    """The faults and remarks. Of each scenario, only the chain and the first frame stay in memory."""
    try:
        catalog = study.catalog()
    except UserError as error:
        found = [fault("catalog", line) for line in str(error).splitlines()]
        return [*found, remark("catalog", "The scenarios cannot be checked until the catalog is right.")]

    unlisted = sorted(set(study.stored()) - {entry.scenario for entry in catalog})
    remedy = "Add a row for it to catalog.csv, or move the file out of the study."
    found = [fault("catalog", f"{study.scenario_path(name)} is not listed. {remedy}", name) for name in unlisted]
    found += design_findings(study, [entry for entry in catalog if entry.use != "retired"])

    chains: dict[Entry, Chain] = {}
    openings: dict[Entry, Scenario] = {}
    for entry in track(catalog, "Checking scenarios"):
        in_use = entry.use != "retired"
        try:
            scenario = study.load(entry.scenario)
        except UserError as error:
            found.append(Finding("file", entry.scenario, in_use, str(error)))
            continue
        if in_use:
            found += take_faults(entry.scenario, scenario, study.settings)
            chains[entry], openings[entry] = event_chain(scenario, study.settings.esec), scenario.between(0, 0)

    found += likeness_findings(chains, track)
    found += opening_findings(openings)
    for kind in ("demonstrator", "layout"):
        found += pairing_findings(kind, openings)
    return found


def take_faults(name: str, scenario: Scenario, settings: Settings) -> list[Finding]:
    """What is wrong with one take, whatever the others are."""
    touches = find_touches(scenario.on_table(), settings.esec)
    messages = {
        "hand": hand_faults(touches),
        "floating": floating_faults(touches),
        "tracking": tracking_faults(touches),
        "view": view_faults(touches, settings.scene.eyes),
    }
    return [fault(check, message, name) for check, found in messages.items() for message in found]
