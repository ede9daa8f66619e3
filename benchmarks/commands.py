"""Time and peak memory of each command and public function, on generated studies with a new seed.

    python benchmarks/commands.py [small] [paper] [tenfold]

Tenfold has ten times the scenarios for what reads scenarios, and ten times the participants for what reads trials.
"""

import contextlib
import sys
import tempfile

from measuring import CUBELAB, measure

SIZES = {"small": (4, 4, 3), "paper": (31, 31, 49), "tenfold": (310, 31, 490)}  # takes of an action, twice; people
COMMANDS = (
    "check takes",
    "export takes stimuli.zip --format stimuli",
    "init restored --from stimuli.zip",
    "export takes tracks --format tracks",
    "import copy tracks --labels tracks/labels.csv",
    "esec takes/scenarios/generated_cut_01.parquet",
    "predict takes",
    "model gaze takes",
    "simulate people --participants {}",
    "analyze people",
    "export people bids --format bids",
    "export people trials.xlsx --format excel",
)
CREATE = "import pathlib, cubelab.experiment.creation as c; c.create_study(pathlib.Path({!r}), each={})"
FUNCTIONS = """
import glob, resource, time
import pandas as pd
from cubelab.analysis import *
from cubelab.analysis.models import Agent, hand_path, qualitative_relations, scan_path
from cubelab.stimuli import load_scenario

def timed(call):
    began = time.perf_counter()
    result = eval(call)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"  {call}: {time.perf_counter() - began:.4f} s, {peak:.0f} MB so far")
    return result

scenario = timed("load_scenario('takes/scenarios/generated_cut_01.parquet')")
chain = timed("event_chain(scenario)")
for call in ("similarity(chain, chain)", "qualitative_relations(scenario)", *["scan_path(scenario)"] * 2):
    timed(call)
timed("Agent().learn(hand_path(scenario), 'cut')")
trials = timed("load_trials('people')")
timed("pd.concat(map(pd.read_csv, glob.glob('people/sessions/*/*/trials.csv')))")
timed("load_sessions('people')")
trials = timed("with_power(trials, 'people')")
timed("summarise(trials)")
"""

print(f"--help: {measure(CUBELAB, '--help')}")
for size in sys.argv[1:] or SIZES:
    takes, shown, people = SIZES[size]
    print(f"{size}: {10 * takes} scenarios; {people} participants of {10 * (shown - 1)} trials", flush=True)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, each in (("takes", takes), ("people", shown), ("copy", 0)):
            measure(sys.executable, "-c", CREATE.format(name, each))
        for command in ("init new", "demo") * (size == "paper") + COMMANDS:
            faults_allowed = (0, 1) if command.startswith("check") else (0,)
            measured = measure(CUBELAB, *command.format(people).split(), statuses=faults_allowed)
            print(f"  {command.format(people)}: {measured}", flush=True)
        print(measure(sys.executable, "-c", FUNCTIONS).output, end="", flush=True)
