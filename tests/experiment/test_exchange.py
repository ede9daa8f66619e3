"""`init`, `import` and `export`, through the installed command where a user would use it."""

import zipfile

import numpy as np
import pytest
from studies import contents, cubelab, edit, tiny_scenario, tiny_study

from cubelab.experiment.creation import create_study
from cubelab.experiment.exchange import import_tracks, restore_bundle
from cubelab.experiment.study import open_study
from cubelab.stimuli import UserError, load_scenario
from cubelab.stimuli.tracks import track_bytes


@pytest.fixture
def study(tmp_path):
    return tiny_study(tmp_path / "study")


def tracks(folder, *names, labels=None):
    folder.mkdir(exist_ok=True)
    for number, name in enumerate(names):
        (folder / name).write_bytes(track_bytes(tiny_scenario(50 + number)))
    labels = labels or "file,action\n" + "".join(f"{name},push\n" for name in names)
    (folder / "labels.csv").write_text(labels, encoding="utf-8")
    return [folder / name for name in names], folder / "labels.csv"


def test_a_bundle_restores_identical_scenarios_and_tells_nothing_of_participants(study, tmp_path):
    edit(study.folder / "study.yaml", "\nexclusions:", "\n# Mr Secret was ill\nexclusions:\n  Secret: ill")
    edit(study.folder / "catalog.csv", "lay2,lay,test", "lay2,lay,retired")
    (study.folder / "sessions" / "Secret").mkdir(parents=True)
    cubelab("export", study.folder, tmp_path / "b.zip", "--format", "stimuli")
    cubelab("init", tmp_path / "theirs", "--from", tmp_path / "b.zip")
    theirs = open_study(tmp_path / "theirs")
    assert theirs.catalog() == study.catalog() and theirs.settings == study.settings
    assert all(theirs.scenario_path(s).read_bytes() == study.scenario_path(s).read_bytes() for s in study.stored())
    assert b"Secret" not in (tmp_path / "b.zip").read_bytes()
    assert (
        "nothing is overwritten"
        in cubelab("export", study.folder, tmp_path / "b.zip", "--format", "stimuli", succeeds=False).stderr
    )


@pytest.mark.parametrize("damage", ["not a zip", "no scenario", "bad scenario"])
def test_a_bad_bundle_leaves_nothing_behind(study, tmp_path, damage):
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as bundle:
        for name in ("study.yaml", "catalog.csv"):
            bundle.write(study.folder / name, name)
        bundle.writestr("scenarios/../../outside.parquet", study.scenario_path("lay0").read_bytes())
        if damage == "bad scenario":
            bundle.writestr("scenarios/lay0.parquet", "text")
    with pytest.raises(UserError, match=r"damaged|b\.zip.catalog\.csv, line 2.*there is no scenarios"):
        restore_bundle(study.folder / "study.yaml" if damage == "not a zip" else tmp_path / "b.zip", tmp_path / "new")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b.zip", "study"]


def test_exported_tracks_import_as_the_same_motion_and_the_same_examples(study, tmp_path):
    edit(study.folder / "catalog.csv", r"lay0,lay,training\nlay1,lay,test", "lay0,lay,test\nlay1,lay,training")
    cubelab("export", study.folder, tmp_path / "out", "--format", "tracks")
    cubelab("init", tmp_path / "new", "--empty")
    cubelab("import", tmp_path / "new", tmp_path / "out", "--labels", tmp_path / "out" / "labels.csv")
    new = open_study(tmp_path / "new")
    assert sorted(new.catalog()) == sorted(study.catalog())
    for name in study.stored():
        assert np.array_equal(new.load(name).boxes, study.load(name).boxes)
        assert np.array_equal(new.load(name).times, study.load(name).times)


def test_init_never_overwrites(study):
    before = contents(study.folder)
    assert "nothing is overwritten" in cubelab("init", study.folder, "--empty", succeeds=False).stderr
    assert "nothing is overwritten" in cubelab("demo", study.folder, succeeds=False).stderr
    assert contents(study.folder) == before


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        ("size_z", "depth", "line 1: the header has no column size_z"),
        (",hand,", ",paw,", "no object is named 'hand'"),
        (",0.44,", ",NaN,", "line 4, column y: 'NaN' is not a number"),
        (",0.25,", ",0,", "line 2, column size_x: the size is 0"),
        ("0.08,0.08,0.08", "80,80,80", "millimetres"),
    ],
)
def test_a_bad_track_file_leaves_the_study_as_it_was(study, tmp_path, pattern, replacement, message):
    (good, bad), labels = tracks(tmp_path / "in", "good.csv", "bad.csv")
    bad.write_text(bad.read_text(encoding="utf-8").replace(pattern, replacement), encoding="utf-8")
    before = contents(study.folder)
    said = cubelab("import", study.folder, good, bad, "--labels", labels, succeeds=False).stderr
    assert "bad.csv" in said and message in said
    assert contents(study.folder) == before


def test_labels_as_people_type_them(study, tmp_path):
    typed = "\ufeffMy labels\r\n\r\n Action ;File;Who\r\nPUSH;C:\\takes\\A.CSV;me\r\n;;\r\n Lay ;007;you\r\n"
    files, labels = tracks(tmp_path / "in", "a.csv", "007.csv", labels=typed)
    assert import_tracks(study, [*files, labels], labels) == (2, 0)
    assert [entry[:3] for entry in study.catalog()[-2:]] == [("a", "push", "test"), ("007", "lay", "test")]
    assert np.array_equal(study.load("007").boxes, load_scenario(files[1]).boxes)
    assert import_tracks(study, files, labels) == (0, 2)


@pytest.mark.parametrize(
    ("names", "labels", "message"),
    [
        (["PUSH1.csv"], None, "another scenario has the ID PUSH1"),
        (["=1+1.csv"], None, "cannot be a scenario's ID"),
        (["con.csv"], None, "cannot be a scenario's ID"),
        (["a.csv"], "file,action\na.csv,shove", "line 2, column action: 'shove' is not among the actions"),
        (["a.csv"], "file,action\nb.csv,push", "no row names a.csv"),
        (["a.csv"], "file,action\na.csv,push\na.csv,lay", "line 3, column file: a.csv has two different actions"),
    ],
)
def test_a_doubtful_import_is_refused(study, tmp_path, names, labels, message):
    before = contents(study.folder)
    with pytest.raises(UserError, match=message):
        import_tracks(study, *tracks(tmp_path / "in", *names, labels=labels))
    assert contents(study.folder) == before


def test_a_catalog_saved_by_excel_is_the_same_and_keeps_the_labs_own_column(study, tmp_path):
    entries = study.catalog()
    rows = "".join(f"{e.scenario.upper()};{e.action.title()};{e.use.title()};gut, größer\r\n" for e in entries)
    (study.folder / "catalog.csv").write_bytes(f"\ufeffScenario ;Action;Use;My note\r\n{rows};;;\r\n".encode())
    import_tracks(study, *tracks(tmp_path / "in", "new.csv"))
    assert [entry[:3] for entry in study.catalog()[:-1]] == [entry[:3] for entry in entries]
    assert study.catalog()[0].remarks == (("My note", "gut, größer"),)


@pytest.mark.parametrize(
    ("name", "retyped"), [("007", "7"), ("1-2", "Jan-02"), ("1-2", "01. Feb"), ("1e3", "1.00E+03")]
)
def test_an_id_that_excel_retyped_is_named(study, tmp_path, name, retyped):
    import_tracks(study, *tracks(tmp_path / "in", f"{name}.csv"))
    edit(study.folder / "catalog.csv", name, retyped)
    with pytest.raises(UserError, match=r"line 8, column scenario: .*spreadsheet may have retyped"):
        study.catalog()


def test_notes_without_a_header_are_kept_and_empty_columns_are_not(study, tmp_path):
    text = 'scenario;action;use;;;\npush0;push;training;;"two\nlines";\n'
    (study.folder / "catalog.csv").write_bytes(text.encode())
    import_tracks(study, *tracks(tmp_path / "in", "new.csv"))
    assert study.catalog()[0].remarks == (("column 5", "two\nlines"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('note\npush0,push,training,"good\npush1,push,test,\n', "line 2: a quotation mark is not closed"),
        ("note,note\npush0,push,training,a,b\n", "line 1: column note occurs twice"),
        ("note\n,push,training,a\n", "line 2, column scenario: the cell is empty"),
    ],
)
def test_nothing_in_a_catalog_is_lost_without_a_word(study, text, message):
    (study.folder / "catalog.csv").write_bytes(f"scenario,action,use,{text}".encode())
    with pytest.raises(UserError, match=message):
        study.catalog()


def test_generated_scenarios_of_an_action_that_is_taken_out_count_as_retired_and_others_are_refused(tmp_path):
    create_study(tmp_path / "generated", 1, each=1)
    edit(tmp_path / "generated" / "study.yaml", r"(?s)  chop: Chop.*  lay: Lay\n", "")
    assert [entry.action for entry in open_study(tmp_path / "generated").in_use()] == ["push", "shake", "stir"]
    with open_study(tmp_path / "generated").editing():
        pass
    edit(tmp_path / "generated" / "study.yaml", "  push: Push", "  cut: Cut\n  push: Push")
    assert open_study(tmp_path / "generated").in_use()[0][1:3] == ("cut", "training")
    edit(tmp_path / "generated" / "catalog.csv", ",put_on_top,", ",put_on,")
    with pytest.raises(UserError, match="'put_on' is not among"):
        open_study(tmp_path / "generated").catalog()
    edit(tiny_study(tmp_path / "own").folder / "study.yaml", "lay: Lay", "put: Put")
    with pytest.raises(UserError, match=r"^[^\n]*'lay' is not among the actions of study.yaml \(3 rows\)[^\n]*$"):
        open_study(tmp_path / "own").catalog()
