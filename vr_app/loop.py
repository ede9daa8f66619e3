"""The frame loop, the same for every mode and display."""

import gc
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ..experiment.writer import Store, Writer
from ..stimuli.frame import Load, Mode, Save
from .displays.display import Display


def run_frames(display: Display, mode: Mode, store: Store | None = None) -> None:
    """Run the mode until it is over and all that it saved is on disk."""
    with _undisturbed(display), Writer(store) as writer:
        problem = ""
        while not mode.over:
            given = display.poll()
            writer.report(given)
            view, effects = mode.step(given)
            try:
                display.present(view, given)
            finally:
                # After the frame is away, so that the writer works while we wait for the next.
                for effect in effects:
                    if isinstance(effect, Save | Load):
                        writer.submit(effect)
                    else:
                        display.perform(effect)
            display.desk.watch(mode, given)
            display.desk.prompt(view.prompt)
            if bool(given.save_problem) != bool(problem):
                problem = given.save_problem
                news = f"Paused, as saving fails: {problem}" if problem else "Saving works again."
                # From a thread, since a Windows console blocks its writer while text is selected in it.
                threading.Thread(target=print, args=(news,), kwargs={"file": sys.stderr}).start()


@contextmanager
def _undisturbed(display: Display) -> Iterator[None]:
    """Keep the collector and the writer from holding up a frame, and make Ctrl+C an orderly stop."""
    interval = sys.getswitchinterval()
    handler = signal.signal(signal.SIGINT, lambda *_: display.desk.stop())
    sys.setswitchinterval(0.0002)
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, handler)
