"""The paper's whole analysis, from a study's folder to its tables."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..experiment.plan import Plan
from ..experiment.study import Study, open_study
from ..stimuli.errors import UserError
from ..stimuli.progress import Track, untracked
from . import statistics as steps
from .chains import require_as_shown
from .esec import Chain
from .machines import Machines, run_machines
from .power import with_power
from .sample import Sample, load_sample

WITH_OUTLIERS = "_with_outliers"
Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True, eq=False)
class Results:
    """`tables` are named as their CSV files. `plan` is that of one of the `sessions`, of the commonest version."""

    study: Study
    tables: Tables
    chains: dict[str, Chain]
    sessions: pd.DataFrame
    plan: Plan
    generated: int
    cautions: list[str]

    @property
    def provenance(self) -> str:
        """What must be said wherever these results appear, if anything."""
        simulated = ["simulated participants"] * bool((self.sessions["display"] == "simulated").any())
        some = "" if self.generated == len(self.chains) else "some "
        return " and ".join(simulated + [f"{some}generated scenarios"] * bool(self.generated))


def analyze(
    study: str | Path,
    *,
    display: str | None = None,
    pilots: bool = False,
    session: int | None = None,
    version: str | None = None,
    track: Track = untracked,
) -> Results:
    """What `cubelab analyze` computes. Nothing is written.

    display, pilots: as in `load_trials`.
    session: this visit alone, whatever was seen in earlier ones. By default, a scenario counts only when it is new.
    version: this version of the study alone.
    """
    opened = open_study(study)
    sample = load_sample(opened, display, pilots, session, version)
    actions = _actions(opened, sample)
    trials = steps.mark_trials(sample.trials, sample.seen_before)
    if (counted := steps.counted(trials)).empty:
        raise UserError(f"{study}: every trial timed out or had been seen before, so there is nothing to analyse.")
    accuracy = 100 * counted.groupby("participant")["correct"].mean().mean()
    machines = run_machines(opened, actions, accuracy, track)
    chains = {take.scenario: take.chain for take in machines.takes}
    tables = _tables(opened, sample, with_power(trials, study, chains), machines, track)

    cautions = sample.cautions
    if lost := sorted(set(trials["participant"].unique()) - set(tables["participants"]["participant"])):
        cautions = [*cautions, f"No trial counts of {', '.join(lost)}. See what was left out."]
    generated = sum(take.generated for take in machines.takes)
    return Results(opened, tables, chains, sample.sessions, sample.plans[0], generated, cautions)


def _actions(study: Study, sample: Sample) -> dict[str, str]:
    """The sessions' own scenarios under the names that they had then, whatever the catalog says now."""
    planned = [(name, item.action, item.sha256) for plan in sample.plans for name, item in plan.scenarios.items()]
    shown = sample.trials[["scenario", "action", "scenario_hash"]].drop_duplicates()
    actions, hashes = {}, {}
    for name, action, logged in [*planned, *shown.itertuples(index=False)]:
        if actions.setdefault(name, action) != action:
            raise UserError(
                f"{study.folder}: {name} was shown as two different actions. "
                "Analyse one version of the study at a time, with --study-version."
            )
        hashes.setdefault(name, set()).add(logged)
    require_as_shown(study, hashes)
    return actions


def _tables(study: Study, sample: Sample, trials: pd.DataFrame, machines: Machines, track: Track) -> Tables:
    settings, counted, answers = study.settings, steps.counted(trials), machines.answers
    chains, actions = ({take.scenario: getattr(take, part) for take in machines.takes} for part in ("chain", "action"))
    information = steps.column_information(steps.chain_columns(chains, actions, settings.esec.hold))
    singled = steps.singling_out(information[information["action"].isin(counted["action"].unique())])
    tables = {
        "trials": trials,
        "left_out": steps.left_out(trials, sample.left_out),
        "participants": steps.by_participant(steps.counted(trials, outliers=True)),
        "confusions": steps.confusions(counted),
        "timing": steps.timing_quality(trials),
        "information": information,
        "singling_out": singled,
        "machine_answers": answers,
        "predictors": steps.predictors_table(counted, answers, machines.failed),
    }
    samples = {"": counted} | ({WITH_OUTLIERS: steps.counted(trials, outliers=True)} if trials["outlier"].any() else {})
    for suffix, own in track(list(samples.items()), "Computing statistics"):
        found = _main_results(own, information, settings.analysis.motor_lag)
        found |= _against_machines(own, answers, singled, settings.analysis.machine)
        tables |= {name + suffix: table for name, table in found.items()}
    return tables | {"not_computed": steps.not_computed(tables)}


def _main_results(counted: pd.DataFrame, information: pd.DataFrame, motor_lag: float) -> Tables:
    curves = steps.learning_curves(counted)
    return {
        "actions": steps.by_action(counted),
        "learning_curves": curves,
        "learning": steps.learning_tests(curves),
        "anova": steps.power_anova(counted),
        "cue_models": steps.cue_models(counted, information),
        "controlled_cue_models": steps.controlled_cue_models(counted, information, motor_lag),
    }


def _against_machines(counted: pd.DataFrame, answers: pd.DataFrame, singled: pd.DataFrame, machine: str) -> Tables:
    """None of these if the study's own machine has no answers, since no other may take its place unasked."""
    each = {str(name): own for name, own in answers.groupby("predictor", sort=False)}
    if machine not in each:
        return {}
    if not (own := each[machine])["decided"].all():
        each[f"{machine}, if decided"] = own[own["decided"]]
    tests = {name: steps.compare_with_machine(counted, own) for name, own in each.items()}
    paired = {name: steps.compare_by_scenario(counted, own) for name, own in each.items()}
    return {
        "machine_tests": _stacked(tests),
        "paired_by_scenario": _stacked(paired),
        "who_is_ahead": steps.who_is_ahead(_stacked(tests)),
        "informational_difference": steps.different_against_indifferent(counted, each[machine], singled),
    }


def _stacked(tables: Tables) -> pd.DataFrame:
    return pd.concat(tables, names=["predictor"]).reset_index("predictor").reset_index(drop=True)
