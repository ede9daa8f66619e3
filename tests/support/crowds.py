"""Trials as DataFrames, for the statistics: typed out, or from simulated observers without a study on disk."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
from studies import settings_with

from cubelab.analysis import with_power
from cubelab.analysis.observer import Observer, Population, evidence_of
from cubelab.analysis.statistics import mark_trials

USUAL = {
    "version": "1",
    "session": 1,
    "correct": True,
    "timed_out": False,
    "repeat": False,
    "status": "completed",
    "phase": "test",
}


def typed(rows):
    """Trials with a power, from dicts that give only what matters."""
    usual = USUAL | {"participant": "P1", "action": "push", "power": 50.0, "spared": 40.0, "response_time": 1.0}
    table = pd.DataFrame([usual | {"attempt": n, "scenario": f"s{n}"} | row for n, row in enumerate(rows)])
    table.loc[~table.correct | table.timed_out | table.repeat, ["power", "spared"]] = np.nan
    return table


def simulated(chains, actions, people=49, seed=0, **traits):
    """The marked trials of so many simulated observers, each with an order of its own."""
    population, rows = Population(**traits), []
    evidence = evidence_of(chains, actions, population.strategy)
    settings = settings_with(actions={action: action for action in actions.values()})
    scenarios = {name: SimpleNamespace(action=action) for name, action in actions.items()}
    for person in range(people):
        rng = np.random.default_rng([seed, person])
        plan = SimpleNamespace(order=rng.permutation(list(chains)).tolist(), settings=settings, scenarios=scenarios)
        observer = Observer(plan, chains, evidence, population, rng)
        rows += [(f"P{person}", n, name, *observer.answer(name, True)[:2]) for n, name in enumerate(plan.order)]
    table = pd.DataFrame(rows, columns=["participant", "attempt", "scenario", "response_time", "choice"]).assign(
        **USUAL
    )
    table["action"] = table.scenario.map(actions)
    table["duration"] = table.scenario.map({name: chain.duration for name, chain in chains.items()})
    table["correct"], table["timed_out"] = table.choice == table.action, table.response_time > table.duration
    return mark_trials(with_power(table, "", chains))
