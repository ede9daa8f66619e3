"""`init`, `import` and `export`."""

from pathlib import Path

from ...experiment.creation import create_study
from ...experiment.exchange import export_bundle, export_tracks, import_tracks, restore_bundle
from ...experiment.plan import design_problems, stimuli_of
from ...experiment.study import Study, open_study
from ...stimuli.errors import UserError
from .options import gaze_overlay
from .terminal import counted, quoted, track, working


def init_study(folder: Path, seed: int | None, empty: bool, bundle: Path | None) -> None:
    if bundle and empty:
        raise UserError("--from brings scenarios and --empty asks for none. Give one of them.")
    if empty:
        create_study(folder, seed, each=0)
        print(f"Made {folder}, without scenarios. Set its actions in study.yaml, then import or record some.")
        return
    with working():
        study = restore_bundle(bundle, folder, seed) if bundle else create_study(folder, seed, track=track)
    scenarios = counted(len(study.catalog()), "scenario" if bundle else "generated scenario")
    print(f"Made {folder}, with {scenarios}. To try it:\n  {pilot_command(study)}")


def import_files(folder: Path, files: list[Path], labels: Path) -> None:
    study = open_study(folder)
    with working():
        added, known = import_tracks(study, files, labels, track)
        problems = design_problems(study, stimuli_of(study, study.in_use()))
    print(f"Imported {counted(added, 'scenario')}." + (f" The study already had {known}." if known else ""))
    if problems:
        print("Before it can be run:", *problems, sep="\n  ")


def export_study(folder: Path, out: Path, kind: str, gaze: bool) -> None:
    if gaze and kind != "video":
        raise UserError("--gaze draws on videos. Give --format video, or leave it out.")
    study = open_study(folder)
    if kind == "bids":
        _export_sessions(study, out)
        return
    if kind == "excel":
        from ...analysis.workbook import export_workbook

        with working():
            count = export_workbook(study, out)
        print(f"Wrote {counted(count, 'trial')} to {out}.")
        return
    if kind == "video":
        from ..video import export_videos

        with working():
            count = export_videos(study, out, track, gaze_overlay(study) if gaze else None)
    else:
        with working():
            count = export_tracks(study, out, track) if kind == "tracks" else export_bundle(study, out)
    print(f"Wrote {counted(count, 'scenario')} to {out}.")


def _export_sessions(study: Study, out: Path) -> None:
    from ...analysis.bids import export_bids

    with working():
        done = export_bids(study, out, track)
    people = counted(done.participants, "simulated participant" if done.display == "simulated" else "participant")
    print(f"Wrote {counted(done.sessions, 'session')} of {people} to {out}, {done.with_motion or 'none'} with motion.")
    print("Before sharing it, add Authors and License to dataset_description.json, and check that no ID is a name.")


def pilot_command(study: Study) -> str:
    return f"cubelab run {quoted(study.folder)} --participant pilot1 --pilot --display desktop"
