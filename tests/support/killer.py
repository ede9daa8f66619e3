"""Runs `cubelab run` against the stand-in again and again, and kills it at a random moment each time.

It forks, so that the libraries load once. What each life's participant did goes to TRUTH, as JSON lines.
"""

import json
import os
import random
import signal
import sys
import time
from pathlib import Path

from standin import Participant, Runtime
from standin.abi import runtime_folder

import cubelab.vr_app.displays.headset  # noqa: F401


def live(study, participant, seed, truth, started):
    runtime, rng = Runtime(size=(108, 120), seed=seed), random.Random(seed)
    runtime.throttle = 5
    person = Participant(runtime, 2, lambda n: rng.uniform(0.16, 0.3), lambda n: rng.randrange(2))

    def tell():
        yield from person.showing(0)
        os.write(started, b".")
        told = 0
        while True:
            if len(person.showings) > told:
                before = person.showings[told - 1] if told else None
                answer = before and before.chosen_at and [before.press - before.onset, before.choice]
                os.write(truth, json.dumps({"participant": participant, "finished": answer}).encode() + b"\n")
                told += 1
            yield

    return runtime.run("run", study, "--participant", participant, "--resume", scripts=[person.script(), tell()])


def main(study, truth_path, kills):
    runtime_folder()
    truth, rng = os.open(truth_path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), random.Random(0)
    number, killed, start_up = 1, 0, 1.0
    for seed in range(10 * kills):
        heard, started = os.pipe()
        began = time.perf_counter()
        if not (child := os.fork()):
            ending = live(study, f"P{number}", seed, truth, started)
            print(ending, flush=True)
            os._exit(0 if ending == 0 or "has finished" in ending else 1)
        os.close(started)
        if killed < kills:
            if seed % 8 == 7:
                time.sleep(rng.uniform(0.3, 1) * start_up)  # before the first trial
                os.kill(child, signal.SIGKILL)
            elif os.read(heard, 1):
                start_up = time.perf_counter() - began
                time.sleep(rng.uniform(0, 0.4))
                os.kill(child, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        os.close(heard)
        assert status in (0, -signal.SIGKILL)
        if status == 0 and killed == kills:
            return
        killed, number = killed + (status != 0), number + (status == 0)
    raise AssertionError("the sessions do not end")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
