"""Who may begin or resume a session, and what it then shows."""

import shutil

import pytest
from sessions import sit
from studies import attempts_of, contents, edit, tiny_scenario, tiny_study

from cubelab.analysis import load_trials
from cubelab.analysis.simulation import simulate
from cubelab.experiment.admission import admitted
from cubelab.experiment.session_log import SessionLog
from cubelab.experiment.study import NewScenario, open_study
from cubelab.stimuli import UserError
from cubelab.stimuli.scenario_file import scenario_bytes


@pytest.fixture
def study(tmp_path):
    return tiny_study(tmp_path)


def test_a_finished_id_is_refused_in_any_case_and_a_second_visit_is_named(study):
    sit(study, "P01")
    before = contents(study.folder)
    with pytest.raises(UserError, match=r"P01 has finished session 1.*--session 2"):
        sit(study, "p01")
    assert contents(study.folder) == before
    sit(study, "p01", session=2)
    assert load_trials(study.folder).groupby(["participant", "session"]).size().to_dict() == {
        ("P01", 1): 4,
        ("P01", 2): 4,
    }


@pytest.mark.parametrize(
    "participant",
    [
        "",
        "..",
        "../x",
        "a/b",
        "a\\b",
        "C:x",
        "con",
        "LPT1",
        "P1.",
        "P1 ",
        "=1+1",
        "+1",
        "-1",
        "@a",
        "a\nb",
        "P1\n",
        "x" * 41,
    ],
)
def test_an_id_cannot_leave_the_folder_clash_on_windows_or_be_a_formula(study, participant):
    before = contents(study.folder.parent)
    with pytest.raises(UserError, match="cannot be a participant's ID"):
        sit(study, participant)
    assert contents(study.folder.parent) == before


def test_ids_come_back_as_typed_even_after_excel_has_retyped_the_table(study):
    for participant in ("007", "NA", "1e3", "Jörg"):
        sit(study, participant)
        (study.folder / "sessions" / participant / "1" / "trials.csv").write_text("7;1,00E+03", encoding="utf-8")
    assert set(load_trials(study.folder).participant) == {"007", "NA", "1e3", "Jörg"}


@pytest.mark.parametrize(
    "tail", [b'{"event":"trial","utc":"2027', b"\0" * 300, b'{"event":"note","text":"\xc3', b"{\0\0\0\n"]
)
def test_a_half_written_last_line_is_set_aside_and_the_order_goes_on(study, tail):
    order = sit(study, "P1", dies_after=2).plan.order
    journal = study.folder / "sessions/P1/1/journal.jsonl"
    journal.write_bytes(journal.read_bytes() + tail)
    assert len(load_trials(study.folder)) == 2
    sit(study, "P1")
    assert [(row["scenario"], row["repeat"]) for row in attempts_of(study)] == [(s, s == order[2]) for s in order]
    assert [path.read_bytes() for path in journal.parent.glob("journal.torn*")] == [tail]


def test_damage_within_the_journal_is_an_error_that_names_the_line(study):
    sit(study, "P1")
    edit(study.folder / "sessions/P1/1/journal.jsonl", '"response_time":', '"respon')
    with pytest.raises(UserError, match=r"journal\.jsonl, line 3: this line is damaged"):
        load_trials(study.folder)


CHANGES = {
    "timing.gap": ("study.yaml", "gap: 0.2", "gap: 0.3"),
    "equipment.photon_offset": ("study.yaml", "photon_offset: 0.0", "photon_offset: 0.05"),
    "actions": ("study.yaml", "lay: Lay", "lay: Lay down"),
    "texts.goodbye": ("study.yaml", "Thank you!", "Thanks!"),
    "the scenarios lay0, lay1": ("catalog.csv", "lay0,lay,training\nlay1,lay,test", "lay0,lay,test\nlay1,lay,training"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_next_participant_sees_the_same_study_until_a_new_version_is_declared(study, change):
    first = sit(study, "P1", dies_after=1).plan
    name, old, new = CHANGES[change]
    edit(study.folder / name, old, new)
    with pytest.raises(UserError, match=f"changed since its first session, in {change}"):
        sit(study, "P2")
    sit(study, "P2", pilot=True)
    resumed = sit(study, "P1")
    assert (resumed.plan.settings, resumed.plan.order) == (first.settings, first.order)
    assert resumed.outdated == ((change,) if name == "study.yaml" else ())
    edit(study.folder / "study.yaml", "version: '1'", "version: 2")
    sit(study, "P3")
    assert load_trials(study.folder).groupby("participant").version.first().to_dict() == {"P1": "1", "P3": "2"}


def test_pilots_simulations_and_sessions_without_a_trial_fix_nothing(study):
    sit(study, "pilot", pilot=True)
    simulate(study, 1)
    with admitted(study, "P0", 1, "headset", False) as admission:
        SessionLog(study, admission.plan, {})
    edit(study.folder / "study.yaml", "gap: 0.2", "gap: 0.3")
    assert sit(study, "P1").plan.settings.timing.gap == 0.3
    with pytest.raises(UserError, match="--session 2 to begin afresh"):
        sit(study, "P0")


def test_a_swapped_scenario_file_stops_a_resumed_session_and_the_next(study):
    upcoming = sit(study, "P1", dies_after=1).plan.order[-1]
    shutil.copy(study.scenario_path("lay0"), study.scenario_path(upcoming))
    for participant in ("P1", "P2"):
        with pytest.raises(UserError, match=f"{upcoming}.*changed|changed.*{upcoming}"):
            sit(study, participant)


def test_a_session_is_resumed_only_as_it_was_begun(study):
    sit(study, "P1", dies_after=1)
    for options in ({"display": "desktop"}, {"pilot": True}):
        with pytest.raises(UserError, match="begun with --display headset and without --pilot"):
            sit(study, "P1", **options)


def test_unequal_counts_and_mixed_origins_are_refused_unless_allowed(study):
    study.add([NewScenario("extra", "lay", scenario_bytes(tiny_scenario(origin="generated")))])
    for key in ("unequal_counts", "mixed_origins"):
        with pytest.raises(UserError, match=f"allow.{key}"):
            sit(study, "P1")
        edit(study.folder / "study.yaml", f"{key}: false", f"{key}: true")
    assert len(sit(open_study(study.folder), "P1").plan.order) == 5


def test_a_study_without_test_trials_is_refused(tmp_path):
    with pytest.raises(UserError, match="no test trials"):
        sit(tiny_study(tmp_path, tests=0), "P1")
