"""cubelab as a user gets it: installed outside the checkout, and run without a screen."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from studies import cubelab, edit, tiny_study

from cubelab.analysis import load_trials
from cubelab.stimuli.generator import ACTIONS

CHECKOUT = Path(__file__).resolve().parents[2]
PACKAGES = ("assets", "stimuli", "experiment", "recorder", "analysis", "vr_app")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The command from a wheel, in an environment that borrows our libraries but cannot see the checkout."""
    root = tmp_path_factory.mktemp("installed")
    for name in PACKAGES:
        shutil.copytree(CHECKOUT / name, root / "source" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(CHECKOUT / name, root / "source")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", root, root / "source")
    run(sys.executable, "-m", "venv", "--without-pip", root / "env")
    pip = (sys.executable, "-m", "pip", "--python", root / "env" / "bin" / "python")
    run(*pip, "install", "--no-index", "--no-deps", *root.glob("*.whl"))
    (site,) = (root / "env").glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    shutil.rmtree(root / "source")
    return root / "env" / "bin" / "cubelab"


def test_the_demo_runs_from_the_wheel_without_a_screen(installed, tmp_path):
    for name in ("analysis.py", "experiment.py"):
        (tmp_path / name).write_text("raise SystemExit('a script of the user')", encoding="utf-8")
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key} | {"COLUMNS": "120"}
    said = run(installed, "demo", "--participants", "3", cwd=tmp_path, env=environment)

    trials = load_trials(tmp_path / "cubelab-demo")
    assert len(trials) == 900 and set(trials.groupby(["participant", "action"]).size()) == {30}
    assert "simulated participants and generated scenarios" in said and "--display desktop" in said
    assert "3 simulated participants named" in (tmp_path / "cubelab-demo/results/report.html").read_text("utf-8")
    for action in ACTIONS:
        (row,) = (line.split() for line in said.splitlines() if line.startswith(f"{action} "))
        in_time = trials[(trials.action == action) & ~trials.timed_out]
        assert float(row[2]) == pytest.approx(100 * in_time.groupby("participant").correct.mean().mean(), abs=0.051)
        strip = np.asarray(Image.open(tmp_path / f"cubelab-demo/results/pictures/strip_{action}.png")).astype(int)
        assert all((frame[..., 0] > frame[..., 1] + 60).sum() > 50 for frame in np.hsplit(strip, 8)[1:-1])
    where = run(installed.with_name("python"), "-c", "import cubelab.analysis as a; print(a.__file__)", cwd=tmp_path)
    assert where.startswith(str(installed.parents[1]))


def test_esec_prints_a_table_or_json_and_uses_the_studys_thresholds(tmp_path):
    path = tiny_study(tmp_path, duration=4.0).scenario_path("push0")
    assert "1 = c1" in (table := cubelab("esec", path).stdout) and "TNR H-1" in table
    (chain,) = map(json.loads, cubelab("esec", path, "--json").stdout.splitlines())
    assert (chain["file"], chain["roles"]) == (str(path), {"1": "c1"})
    assert all(
        list(column) == ["time", "tnr", "ssr", "dsr"] and len(column["ssr"]) == 10 for column in chain["columns"]
    )
    edit(tmp_path / "study.yaml", "hold: 0.2", "hold: 9")
    assert len(json.loads(cubelab("esec", path, "--json").stdout)["columns"]) < len(chain["columns"])
    assert "absent.csv: there is no such file" in cubelab("esec", "absent.csv", path, succeeds=False).stderr
