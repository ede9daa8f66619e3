"""The frame budget over a whole session of `cubelab run`, against the stand-in runtime.

    xvfb-run -a python benchmarks/frames.py [TRIALS]

It runs twice: with frames back to back on the stand-in's simulated clock, and in real time, where each frame begins
after a sleep, with cold caches. The study is generated, and the scripted participant answers quickly, so trial changes
are about eight times as frequent as with a person. The writer, the mirror and the desk are the real ones. The eye
buffers are small and not multisampled, so that a machine without a graphics card measures little of its rasteriser.
"""

import resource
import subprocess
import sys
import tempfile
import time
from array import array
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from standin import Participant, Runtime
from studies import COMMAND, edit

from cubelab.stimuli.board import cell_centre
from cubelab.vr_app.rendering.gl import GL


class Timed(Runtime):
    """Times all that the main thread does between two waits for poses, less the stand-in's own Python."""

    def __init__(self, real_time=True):
        super().__init__(size=(189, 210), real_time=real_time)
        self.reads_pixels = False
        self.cpu, self.to_submit, self.memory = array("f"), array("f"), []
        self.mode = self.first_frame = self._returned = None

    def waitGetPoses(self, *arguments):
        if self._returned and self.mode.schedule.testing:
            self.cpu.append(time.thread_time() - self._returned[0] - (self.seconds_in_calls - self._returned[2]))
        if self.mode is None:
            frame = sys._getframe()
            while "mode" not in frame.f_locals:
                frame = frame.f_back
            self.mode = frame.f_locals["mode"]
        GL.glFinish()  # The compositor, too, waits for the last frame's pixels.
        code = super().waitGetPoses(*arguments)
        self._returned = (time.thread_time(), time.perf_counter(), self.seconds_in_calls)
        return code

    def submit(self, eye, *arguments):
        self.first_frame = self.first_frame or time.time()
        if eye == 1 and self.mode.schedule.testing:
            self.to_submit.append(time.perf_counter() - self._returned[1])
        return super().submit(eye, *arguments)


def take_part(runtime, trials):
    """Reading pixels would spoil the timing, so this participant looks at the mode's state instead."""
    person, mode = Participant(runtime, 10), runtime.mode
    while len(mode.schedule.tests) > 300 - trials:
        if mode.state == "watch" and not mode.schedule.testing:
            mode.trial.onset -= 60  # The examples are not timed, so they are skipped.
        if mode.state != "gap" or mode.awaits_go_on:
            if mode.state in ("choose", "confirm"):
                person.aim(cell_centre(10, runtime.rng.randrange(10)) if mode.trial else cell_centre(2, 0))
                runtime.memory.append(megabytes())
            yield from person.wait(runtime.rng.uniform(0.3, 0.8) if mode.state == "watch" else 0.2)
            runtime.click(runtime.clock())
            yield from person.wait(0.04)
        yield
    runtime.quit()


def megabytes():
    return int(Path("/proc/self/statm").read_text(encoding="ascii").split()[1]) * resource.getpagesize() / 1e6


def seconds_to_first_frame(study):
    """From starting Python, which here also loads the stand-in."""
    began = time.time()
    said = subprocess.check_output([sys.executable, __file__, "--first-frame", study], text=True)
    return float(said.split()[-1]) - began


def report(name, seconds):
    middle, high, highest = np.percentile(np.array(seconds) * 1000, [50, 99.9, 100])
    print(f"{name}: median {middle:.2f} ms, 99.9th percentile {high:.2f} ms, most {highest:.1f} ms")


def session(folder, trials, real_time):
    runtime = Timed(real_time)
    with redirect_stdout(None):
        assert runtime.run("run", folder, "--participant", f"P{real_time:d}", scripts=[take_part(runtime, trials)]) == 0
    print(f"{'In real time' if real_time else 'Back to back'}: {trials} trials, {len(runtime.cpu)} frames")
    report("  Main-thread CPU for a stereo frame", runtime.cpu)
    report("  Wall time from poses to submit", runtime.to_submit)
    tenths = [runtime.memory[11:][round(share * (len(runtime.memory) - 12))] for share in (0.1, 0.5, 1)]
    print(
        "  Memory after a tenth, half and all of the trials: {:.0f}, {:.0f} and {:.0f} MB".format(*tenths), flush=True
    )


def main(trials):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([COMMAND, "init", folder], check=True, stdout=subprocess.DEVNULL)
        print(f"First frame after {np.median([seconds_to_first_frame(folder) for _ in range(3)]):.2f} s")
        edit(Path(folder, "study.yaml"), "antialiasing: 4", "antialiasing: 0")
        edit(Path(folder, "study.yaml"), "gap: 1.0", "gap: 0.3")
        for real_time in (False, True):
            session(folder, trials, real_time)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--first-frame"]:
        (runtime := Timed()).quit()
        runtime.run("run", sys.argv[2], "--participant", "first", "--pilot", "--resume")
        print(runtime.first_frame)
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 300)
