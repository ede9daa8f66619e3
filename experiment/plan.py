"""session.yaml: all that a session will show, fixed before its first trial."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from ..stimuli.errors import UserError, refuse, refuse_newer_format
from ..stimuli.files import write_whole
from ..stimuli.scenario_file import scenario_origin
from .catalog import Entry
from .events import DisplayKind
from .order import trial_order
from .settings import Settings
from .study import Study

FORMAT = 1
NAME = "session.yaml"


class Stimulus(BaseModel, frozen=True):
    action: str
    use: str
    origin: str
    sha256: str


class Plan(BaseModel, frozen=True):
    format: int = FORMAT
    participant: str
    session: int
    display: DisplayKind
    pilot: bool
    versions: dict[str, str] = {}
    devices: dict[str, Any] = {}
    settings: Settings
    training: list[str]
    order: list[str]
    scenarios: dict[str, Stimulus]


def stimuli_of(study: Study, entries: list[Entry]) -> dict[str, Stimulus]:
    """The entries, each with its file's hash and origin."""
    found = {}
    for entry in entries:
        content = (path := study.scenario_path(entry.scenario)).read_bytes()
        found[entry.scenario] = Stimulus(
            action=entry.action,
            use=entry.use,
            origin=scenario_origin(content, path),
            sha256=hashlib.sha256(content).hexdigest(),
        )
    return found


def design_problems(study: Study, scenarios: dict[str, Stimulus]) -> list[str]:
    """Why these scenarios cannot be run as a study."""
    place, allow = study.folder / "catalog.csv", study.settings.allow
    tests = Counter(item.action for item in scenarios.values() if item.use == "test")
    examples = Counter(item.action for item in scenarios.values() if item.use == "training")
    if not tests:
        return [
            f"{place}: the study has no test trials. An action's first scenario is its training example, "
            "so import or record at least two of each."
        ]
    problems = [
        f"{place}: {action} has {examples[action]} training examples. Set the use of exactly one to training."
        for action in study.settings.actions
        if examples[action] > 1 or (tests[action] and not examples[action])
    ]
    counts = {action: tests[action] for action in study.settings.actions}
    if len(set(counts.values())) > 1 and not allow.unequal_counts:
        listed = ", ".join(f"{action} {count}" for action, count in counts.items())
        problems.append(
            f"{place}: the actions have unequal numbers of test trials ({listed}). Add or retire some, "
            "or set allow.unequal_counts in study.yaml."
            + " If an action has none, check that study.yaml spells its name as the catalog does."
            * (0 in counts.values())
        )
    generated = sum(item.origin == "generated" for item in scenarios.values())
    if 0 < generated < len(scenarios) and not allow.mixed_origins:
        problems.append(
            f"{place}: {generated} generated scenarios are mixed with {len(scenarios) - generated} recorded or "
            "imported ones. Retire one kind, or set allow.mixed_origins in study.yaml."
        )
    return problems


def runnable_stimuli(study: Study) -> dict[str, Stimulus]:
    scenarios = stimuli_of(study, study.in_use())
    refuse(design_problems(study, scenarios))
    return scenarios


def make_plan(
    settings: Settings,
    scenarios: dict[str, Stimulus],
    participant: str,
    session: int,
    display: DisplayKind,
    pilot: bool = False,
) -> Plan:
    tests = {name: item.action for name, item in scenarios.items() if item.use == "test"}
    examples = {item.action: name for name, item in scenarios.items() if item.use == "training"}
    seed = f"{settings.seed}/{participant.casefold()}/{session}"
    return Plan(
        participant=participant,
        session=session,
        display=display,
        pilot=pilot,
        settings=settings.model_copy(update={"exclusions": {}}),
        training=[examples[action] for action in settings.actions if action in examples],
        order=trial_order(tests, seed, settings.order.longest_run),
        scenarios=scenarios,
    )


def differences(plan: Plan, settings: Settings, scenarios: dict[str, Stimulus]) -> list[str]:
    """What a participant would now see that differs from what this session showed."""
    then, now = plan.settings.as_seen(), settings.as_seen()
    found = []
    for section, value in now.items():
        if isinstance(value, dict):
            found += [f"{section}.{key}" for key in value if value[key] != then[section][key]]
        elif value != then[section]:
            found.append(section)
    names = sorted(plan.scenarios.keys() | scenarios.keys())
    if changed := [name for name in names if plan.scenarios.get(name) != scenarios.get(name)]:
        more = f" and {len(changed) - 3} more" if len(changed) > 3 else ""
        found.append(f"the scenarios {', '.join(changed[:3])}{more}")
    return found


def write_plan(folder: Path, plan: Plan, sync: bool = True) -> None:
    text = yaml.dump(plan.model_dump(), Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False)
    write_whole(folder / NAME, text.encode("utf-8"), sync)


def read_plan(folder: Path) -> Plan:
    path, place = folder / NAME, ""
    try:
        stored = yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader)
        refuse_newer_format(path, stored["format"], FORMAT)
        plan = Plan.model_validate(stored)
        if _is_whole(plan):
            return plan
        place = ", training, order and scenarios"
    except UserError:
        raise
    except ValidationError as error:
        place = f", {'.'.join(map(str, error.errors()[0]['loc']))}"
    except (FileNotFoundError, yaml.YAMLError, ValueError, TypeError, KeyError) as error:
        if mark := getattr(error, "problem_mark", None):
            place = f", line {mark.line + 1}"
    raise UserError(f"{path}{place}: the file is missing or damaged. Restore it from a copy.")


def _is_whole(plan: Plan) -> bool:
    """Each scenario is due once, in its own phase, and has one of the study's actions."""
    due = [(name, "training") for name in plan.training] + [(name, "test") for name in plan.order]
    known = [(name, item.use) for name, item in plan.scenarios.items()]
    actions = {item.action for item in plan.scenarios.values()}
    return sorted(due) == sorted(known) and actions <= plan.settings.actions.keys()
