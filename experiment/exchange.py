"""Scenarios into and out of a study: as track files, and as a bundle for another lab."""

import io
import lzma
import unicodedata
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from ..stimuli.errors import UserError, refuse
from ..stimuli.files import NAME_RULE, is_safe_name, write_whole
from ..stimuli.progress import Track, untracked
from ..stimuli.scenario_file import SUFFIX, parse_scenario, scenario_bytes
from ..stimuli.tables import LARGEST_BYTES, csv_bytes, read_table
from ..stimuli.tracks import read_tracks, track_bytes
from .catalog import catalog_bytes, unknown_actions
from .settings_file import parse_settings, settings_bytes
from .study import NewScenario, Study, new_folder, new_study

_TRACK_SUFFIXES = (".csv", ".tsv", ".txt")
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, UnicodeError)


def import_tracks(study: Study, paths: Sequence[Path], labels: Path, track: Track = untracked) -> tuple[int, int]:
    """Add track files, all or none. A folder stands for the files in it that the labels name.

    Returns how many were added, and how many the study already had.
    """
    actions = _read_labels(labels, study)
    files = [file for path in paths for file in (_labelled_in(path, actions) if path.is_dir() else [path])]
    files = list({file.resolve(): file for file in files if file.resolve() != labels.resolve()}.values())
    if not files:
        raise UserError(f"{labels}: no track file was given that it names. Check the paths.")
    new: dict[str, NewScenario] = {}
    problems = []
    for file in track(files, "Reading tracks"):
        scenario, key = unicodedata.normalize("NFC", file.stem), _key(file.name)
        try:
            if not is_safe_name(scenario):
                raise UserError(f"{file}: {scenario!r} cannot be a scenario's ID. Rename the file. {NAME_RULE}")
            if key in new:
                raise UserError(f"{file}: another of these files has the ID {scenario}. Rename one.")
            if key not in actions and file.is_file():
                raise UserError(f"{labels}: no row names {file.name}. Add one, or leave the file out.")
            if not (take := read_tracks(file)).duration:
                raise UserError(f"{file}: there is one frame, so nothing would move. Export the whole recording.")
            new[key] = NewScenario(scenario, actions[key], scenario_bytes(take))
        except UserError as error:
            problems.append(str(error))
    refuse(problems)
    added = study.add(list(new.values()))
    return added, len(new) - added


def export_tracks(study: Study, folder: Path, track: Track = untracked) -> int:
    """Write each scenario in use as a track file, with a labels.csv that lists training examples first."""
    entries = sorted(study.in_use(), key=lambda entry: entry.use != "training")
    if any(entry.scenario.casefold() == "labels" for entry in entries):
        raise UserError(f"{study.scenario_path('labels')}: its track file would be labels.csv. Retire or rename it.")
    with new_folder(folder):
        for entry in track(entries, "Writing tracks"):
            (folder / f"{entry.scenario}.csv").write_bytes(track_bytes(study.load(entry.scenario)))
        rows = [(f"{entry.scenario}.csv", entry.action) for entry in entries]
        (folder / "labels.csv").write_bytes(csv_bytes([("file", "action"), *rows]))
    return len(entries)


def export_bundle(study: Study, path: Path) -> int:
    """Write a ZIP file of scenarios, catalog and settings.

    Exclusions, comments and the catalog's extra columns stay behind, as they may speak of participants,
    and so does this lab's photodiode calibration.
    """
    if path.exists():
        raise UserError(f"{path}: this exists, and nothing is overwritten. Name a new file, such as stimuli.zip.")
    entries = [entry._replace(remarks=()) for entry in study.catalog()]
    equipment = study.settings.equipment.model_copy(update={"photon_offset": 0.0, "timing_patch": False})
    settings = study.settings.model_copy(update={"exclusions": {}, "equipment": equipment})
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as bundle:
        bundle.writestr("study.yaml", settings_bytes(settings))
        bundle.writestr("catalog.csv", catalog_bytes(entries))
        for entry in entries:
            bundle.writestr(f"scenarios/{entry.scenario}{SUFFIX}", study.scenario_path(entry.scenario).read_bytes())
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content.getvalue())
    return len(entries)


def restore_bundle(path: Path, folder: Path, seed: int | None = None) -> Study:
    """Make a new study from another lab's bundle, with the same bytes in every scenario file."""
    with _sound_bundle(path) as bundle:
        settings = parse_settings(bundle.read("study.yaml"), path / "study.yaml")
        with new_study(folder, settings if seed is None else settings.model_copy(update={"seed": seed})) as study:
            for name in bundle.namelist():
                scenario = name.removeprefix("scenarios/").removesuffix(SUFFIX)
                if name == f"scenarios/{scenario}{SUFFIX}" and is_safe_name(scenario):
                    parse_scenario(content := bundle.read(name), path / name)
                    write_whole(study.scenario_path(scenario), content)
            write_whole(catalog := folder / "catalog.csv", bundle.read("catalog.csv"))
            try:
                study.catalog()
            except UserError as error:  # The copy will be gone by the time that this is read.
                raise UserError(str(error).replace(str(catalog), str(path / "catalog.csv"))) from None
    return study


def _sound_bundle(path: Path) -> zipfile.ZipFile:
    """The ZIP file, open, once all of it has proved readable."""
    if not path.exists():
        raise UserError(f"{path}: there is no such file. Check the path.")
    with suppress(*_ZIP_DAMAGE), zipfile.ZipFile(path) as bundle:
        if any(member.file_size > LARGEST_BYTES for member in bundle.infolist()):
            raise UserError(f"{path}: a file in it is over the limit of 500 MB. Ask for a bundle without it.")
        if {"study.yaml", "catalog.csv"} <= set(bundle.namelist()) and bundle.testzip() is None:
            return zipfile.ZipFile(path)
    raise UserError(f"{path}: this is no bundle, or it is damaged. `cubelab export --format stimuli` makes one.")


def _key(file: str) -> str:
    """What a file's name and its row in the labels have in common."""
    name = PureWindowsPath(unicodedata.normalize("NFC", file).casefold())
    return name.stem if name.suffix in _TRACK_SUFFIXES else name.name


def _read_labels(path: Path, study: Study) -> dict[str, str]:
    table = read_table(path, ("file", "action"))
    actions: dict[str, str] = {}
    problems, strangers = [], {}
    for row, (file, label) in enumerate(zip(table.texts("file"), table.texts("action"), strict=True)):
        if not file:
            problems.append(f"{table.place(row, 'file')}: the cell is empty. Name a track file, or remove the row.")
        elif (action := study.settings.action_named(label)) is None:
            strangers.setdefault(label, []).append(row)
        elif actions.setdefault(_key(file), action) != action:
            problems.append(f"{table.place(row, 'file')}: {file} has two different actions. Keep one row.")
    refuse(problems + unknown_actions(table, strangers, "or remove them"))
    return actions


def _labelled_in(folder: Path, actions: dict[str, str]) -> list[Path]:
    found = {_key(file.name): file for file in folder.iterdir() if file.suffix.lower() in _TRACK_SUFFIXES}
    if missing := [key for key in actions if key not in found]:
        raise UserError(
            f"{folder}: the labels name {', '.join(missing[:5])}, but no such track file is here. "
            "Correct the labels, or give the files one by one."
        )
    return [found[key] for key in actions]
