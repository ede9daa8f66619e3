"""The installed command in a real window, with real key and mouse events."""

import subprocess
import time
from contextlib import contextmanager

import pytest
from sitter import Sitter
from studies import COMMAND, attempts_of, cubelab, events_of, tiny_study

from cubelab.analysis import load_sessions, load_trials


@contextmanager
def desktop_session(screen, folder, *options):
    command = [COMMAND, "run", folder, "--participant", "P1", "--display", "desktop", *options]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
        try:
            yield Sitter(screen, process)
            assert process.wait(60) == 0
        finally:
            process.kill()


def test_a_session_with_mouse_and_keys_is_stopped_and_resumed(screen, tmp_path):
    study = tiny_study(tmp_path, tests=1, duration=2.0, timing={"gap": 1.0})
    with desktop_session(screen, tmp_path) as sitter:
        sitter.read_instructions_and_watch_examples()
        sitter.until("cubes")
        seen = time.perf_counter()
        sitter.key("space")
        pressed = time.perf_counter() - seen
        sitter.choose(1)
        sitter.until("cubes")
        sitter.key("p", "n")
        sitter.xdotool("type", "--delay", 30, "=quit, then: pause")
        sitter.key("Return", "f")
        sitter.xdotool("type", "--delay", 30, "27")
        sitter.key("Return", "Escape", "q")
    first, interrupted = attempts_of(study)
    assert (first["choice"], first["timed_out"], first["display"]) == ("lay", False, "desktop")
    assert pressed - 0.15 < first["response_time"] < pressed + 0.8
    assert (interrupted["status"], interrupted["interruption"]) == ("interrupted", "experimenter")

    with desktop_session(screen, tmp_path, "--resume") as sitter:
        sitter.until("message")
        sitter.key("space", "space")
        sitter.until("cubes")
        time.sleep(2.1)
        sitter.xdotool("click", 1)
        sitter.choose(0)
    trials = load_trials(tmp_path)
    assert list(trials.scenario) == [first["scenario"], interrupted["scenario"]]
    assert (list(trials.choice), list(trials.timed_out), list(trials["repeat"])) == (
        ["lay", "push"],
        *[[False, True]] * 2,
    )
    (session,) = load_sessions(tmp_path).itertuples()
    assert (session.notes, session.form_age, session.finished) == ("=quit, then: pause", "27", True)
    assert events_of(study)[-1]["event"] == "stopped"


@pytest.mark.parametrize("display", ["desktop", "headset"])
def test_without_a_screen_no_other_display_is_used(tmp_path, monkeypatch, display):
    tiny_study(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    done = cubelab("run", tmp_path, "--participant", "P1", "--display", display, succeeds=False)
    assert "No window could be opened" in done.stderr
    assert not (tmp_path / "sessions").exists()
