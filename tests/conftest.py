import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

# Mesa 22.3's llvmpipe can free a fence that one of its threads still holds, and then crashes. So it gets no threads.
os.environ["LP_NUM_THREADS"] = "0"
# The tests already keep every core busy.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

OUTSIDE_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def outside_data(name):
    if not (OUTSIDE_DATA / name).exists():
        pytest.skip(f"the outside data {name} is not beside the checkout")
    return OUTSIDE_DATA / name


@pytest.fixture(scope="session")
def outside():
    return outside_data


@pytest.fixture(scope="session")
def sample_tracks():
    """Ten synthetic demonstrations from an independent generator, with labels.csv and truth.csv."""
    return outside_data("tracks")


@pytest.fixture(scope="session")
def dev_tracks(tmp_path_factory):
    """300 more of them."""
    folder = tmp_path_factory.mktemp("outside")
    with tarfile.open(outside_data("tracks-dev.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder / "tracks-dev"


@pytest.fixture(scope="session")
def screen():
    """A virtual X screen of our own, so that no test window or key press reaches a real one."""
    assert shutil.which("Xvfb"), "Xvfb is missing; `make test` installs it"
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        os.environ.pop("WAYLAND_DISPLAY", None)
        os.environ["XDG_SESSION_TYPE"] = "x11"
        yield os.environ["DISPLAY"]
        server.terminate()
