"""Wall time and peak memory of the commands, on a generated study with a new seed: python benchmarks/commands.py"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("cubelab"))
LOAD = """import time; from cubelab.analysis import load_trials; import pandas as pd, glob
def seconds(work): began = time.perf_counter(); work(); return time.perf_counter() - began
ours = seconds(lambda: load_trials('study'))
tables = seconds(lambda: pd.concat(map(pd.read_csv, glob.glob('study/sessions/*/*/trials.csv'))))
print(f'load_trials: {ours:.2f} s, which is {ours / tables:.1f} times pandas on the trials.csv files')"""


def timed(*arguments):
    began = time.perf_counter()
    with subprocess.Popen([COMMAND, *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    assert status == 0
    print(f"{' '.join(arguments)}: {time.perf_counter() - began:.2f} s, {usage.ru_maxrss / 1000:.0f} MB", flush=True)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    timed("--help")
    timed("init", "study")
    timed("esec", "study/scenarios/generated_cut_01.parquet")
    timed("export", "study", "tracks", "--format", "tracks")
    timed("init", "copy", "--empty")
    timed("import", "copy", "tracks", "--labels", "tracks/labels.csv")
    for participants in ("49", "490"):
        timed("simulate", "study", "--participants", participants)
        subprocess.run([sys.executable, "-c", LOAD], check=True)
        timed("analyze", "study")
    timed("demo")
    os.chdir(Path(folder).parent)
