import json
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import session_text, write_sessions
from studies import cubelab

from cubelab.analysis.models import classify_events, precision
from cubelab.analysis.models.events import classifier
from cubelab.analysis.models.events.context_features import context_features, second_moves, swapped
from cubelab.analysis.models.events.paper_features import embedded, paper_features, resampled_windows
from cubelab.analysis.models.events.sessions import read_sessions
from cubelab.analysis.models.events.sets import PAPERS
from cubelab.analysis.models.training import Training
from cubelab.stimuli import UserError


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    folder = tmp_path_factory.mktemp("events")
    return write_sessions(folder / "train.txt", *map(session_text, range(16))), write_sessions(
        folder / "test.xml", *map(session_text, range(16, 24))
    )


@pytest.mark.parametrize("features", PAPERS)
def test_each_of_the_papers_sets_learns_a_plain_event(made_up, features):
    training = Training(
        hidden=24, epochs=40, decay=1, learning_rate=0.02, separate="event" in features, layers=1 + ("raw" in features)
    )
    assert precision(classify_events(made_up[0], features, made_up[1], training))["all"] >= 90


def test_the_default_reaches_85_percent_on_the_authors_recordings(outside):
    answers = classify_events(outside("ecat"))
    assert len(answers) == 3842 and "pushpast22" in answers.attrs["cautions"][0]
    assert precision(answers)["all"] == pytest.approx(100 * (answers.label == answers.predicted).mean())
    assert precision(answers)["all"] >= 85
    assert all(("Theme" in found) == (found[4] != "None") for found in answers.predicted)


def test_predictions_do_not_depend_on_the_test_sets_labels_or_names(made_up, tmp_path):
    blank = tmp_path / "blank.txt"
    blank.write_text(re.sub(r">None[^<]*<", "><", made_up[1].read_text("utf-8")).replace("take", "slideto"), "utf-8")
    done = cubelab("model", "events", made_up[0], "--test", blank, "--json", "--epochs", 60)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    labelled = [list(window.label) for session in read_sessions(made_up[1])[0] for window in session.windows]
    assert [row["predicted"] for row in rows] == labelled
    assert [(row["session"], row["start"], row["end"], row["label"]) for row in rows[:2]] == [
        ("slideto", 0, 20, None),
        ("slideto", 5, 25, None),
    ]


def test_no_session_nor_a_copy_of_it_is_learned_by_the_model_that_is_tested_on_it(tmp_path, monkeypatch):
    class Spy:
        def __init__(self, sessions, training):
            self.known = {session.features.tobytes() for session in sessions}

        def predict(self, session):
            return [session.features.tobytes() in self.known] * len(session.labels)

    monkeypatch.setattr(classifier, "Classifier", Spy)
    answers = classify_events(write_sessions(tmp_path / "a.txt", *(session_text(n % 7, f"s{n}") for n in range(14))))
    assert len(answers) == 42 and not answers.predicted.any()


def test_gaps_are_filled_and_windows_resampled(tmp_path):
    text = re.sub(r'<frame no="7">.*\n', "", session_text(0)).replace('end="20"', 'end="11"')
    text = re.sub(r'(<frame no="3">.*?glyph">)[^,]*,[^,]*,[^,]*', r"\g<1>0,0,0", text)
    ((session,), _) = read_sessions(write_sessions(tmp_path / "a.txt", text))
    assert np.isnan(session.points).all(axis=2).sum() == 21 + 1
    corner = resampled_windows(session)[:, 0, 13, 0]
    np.testing.assert_allclose(corner, np.linspace(0.15, 0.15 + 0.55 * 10 / 29, 20) - 0.04, atol=0.002)


def test_the_embedding_keeps_the_distances_of_points_in_a_plane():
    flat = np.random.default_rng(0).normal(size=(20, 1, 3, 2))
    found = embedded(flat @ np.array([(0.6, 0, 0.8), (0, 1, 0)]) + 5).reshape(-1, 2)
    flat = flat.reshape(-1, 2)
    np.testing.assert_allclose(*(np.linalg.norm(p[:, None] - p, axis=2) for p in (found, flat)), atol=1e-9)


def test_our_features_ignore_a_depth_spike_a_mirror_and_the_order_of_the_glyphs(made_up):
    session = read_sessions(made_up[0])[0][0]
    assert not second_moves(session) and second_moves(swapped(session))
    spiked, plain = session.points.copy(), context_features(session)
    spiked[5:25, 14] *= 3
    np.testing.assert_allclose(context_features(session._replace(points=spiked)), plain, atol=0.02)
    assert (
        np.abs(paper_features(session._replace(points=spiked), "3d-quant") - paper_features(session, "3d-quant")).max()
        > 0.5
    )
    mirrored = session.points[:, np.r_[0, 7:13, 1:7, 13:21]] * (-1, 1, 1)
    np.testing.assert_allclose(context_features(session._replace(points=mirrored)), plain, atol=1e-4)


def test_our_features_ignore_a_wait_before_and_after_the_event(made_up):
    session = read_sessions(made_up[0])[0][0]
    points = np.concatenate([np.full((1000, 21, 3), np.nan), session.points, session.points[[-1] * 70]])
    windows = [window._replace(start=window.start + 1000, end=window.end + 1000) for window in session.windows]
    padded = session._replace(points=points, windows=windows)
    np.testing.assert_array_equal(context_features(padded), context_features(session))


def test_a_session_that_never_shows_a_glyph_is_left_out_and_named(tmp_path):
    lost = re.sub(
        r'"glyph">[^<]*</o></frame>', '"glyph">' + ",".join("0" * 12) + "</o></frame>", session_text(0, "one")
    )
    sessions, left_out = read_sessions(write_sessions(tmp_path / "a.txt", lost, session_text(1)))
    assert len(sessions) == 1 and left_out == ["one in a.txt (no glyph 2)"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</data>", "", "no XML, or it is damaged"),
        ('no="4"', 'no="3"', "frame 3: this number occurs twice"),
        ('no="4"', 'no="999999999"', "at most 30 minutes"),
        ('"glyph">', '"glyph">1,', "frame 0: a frame needs a rig of 39 numbers"),
        ('"glyph">', '"glyph">x', "frame 0: could not convert"),
        ('start="10" end="30"', 'start="30" end="50"', "start within the session's 30 frames"),
        ("Subject,Theme", "Subject,Subject", "is no label"),
    ],
)
def test_a_damaged_file_gives_its_place_and_cause(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        read_sessions(write_sessions(tmp_path / "a.txt", session_text(0).replace(old, new, 1)))


def test_a_label_may_have_any_case_and_spacing(tmp_path):
    text = session_text(1).replace("None,Subject,Theme,slides,To", " none, SUBJECT, theme, Slides, to\n")
    assert read_sessions(write_sessions(tmp_path / "a.XML", text))[0][0].windows[0].label == (
        "None",
        "Subject",
        "Theme",
        "slides",
        "To",
    )


@settings(max_examples=40)
@given(st.data())
def test_any_damage_gives_a_message_or_finite_features(tmp_path_factory, data):
    text = session_text(0)
    place = data.draw(st.integers(0, len(text) - 1) | st.integers(len(text) - 300, len(text) - 1))
    text = text[:place] + data.draw(st.sampled_from(["", "9", "-", ",", "e9", "<", "nan"])) + text[place + 1 :]
    try:
        sessions, _ = read_sessions(write_sessions(tmp_path_factory.getbasetemp() / "damaged.txt", text))
    except UserError:
        return
    assert np.isfinite(context_features(sessions[0])).all()


def test_without_pytorch_a_message_names_the_command_and_the_calculi_work(made_up):
    script = (
        "import sys; sys.modules['torch'] = None\n"
        "from cubelab.analysis.models import calculi, qualitative_relations\n"
        "from cubelab.vr_app.cli import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "model", "events", made_up[0]], capture_output=True, text=True)
    assert (
        done.returncode == 1
        and done.stderr.strip().endswith('pip install ".[lstm]"')
        and "Traceback" not in done.stderr
    )
