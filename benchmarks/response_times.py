"""The software's share of the error in a response time: xvfb-run -a python benchmarks/response_times.py

Logged less true times against the stand-in runtime, on its simulated clock, with one frame in five late. Beside
each is the error of reading the button once a frame, in the same trials.
"""

import secrets
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from standin import Runtime
from timed import timing_errors

for rate in (89.5, 90, 120, 144):
    errors, polled = [], []
    for asynchronous in (True, False):
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(None):
            runtime = Runtime(rate, (108, 120), asynchronous, seed=secrets.randbits(32))
            found, rows, _ = timing_errors(Path(folder), runtime, trials=50, late=0.2)
        errors += list(1000 * found)
        polled += [
            1000 * (error + row["poll_after"] - row["response_time"]) for error, row in zip(found, rows, strict=True)
        ]
    print(
        f"{rate:g} Hz, {len(errors)} trials: mean {np.mean(errors):.3f} ms, SD {np.std(errors):.3f} ms; "
        f"once a frame: mean {np.mean(polled):.1f} ms, SD {np.std(polled):.1f} ms"
    )
