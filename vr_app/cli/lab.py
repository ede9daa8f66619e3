"""The experimenter's commands."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .options import AsJson, DisplayName, DisplayOption, Seed, StudyFolder

app = typer.Typer()


Gaze = Annotated[bool, typer.Option("--gaze", help="Show where the gaze model looks.")]


class Format(StrEnum):
    tracks = "tracks"
    stimuli = "stimuli"
    bids = "bids"
    video = "video"
    excel = "excel"


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("cubelab-demo"),
    participants: Annotated[int, typer.Option(min=1)] = 49,
    seed: Seed = 1,
) -> None:
    """Run a whole study with simulated participants, ending in its report. It needs no screen."""
    from ..commands.demo import run_demo

    run_demo(folder, participants, seed)


@app.command()
def init(
    study: StudyFolder,
    seed: Seed = None,
    empty: Annotated[bool, typer.Option("--empty", help="Without scenarios.")] = False,
    bundle: Annotated[Path | None, typer.Option("--from", help="With another lab's bundle of stimuli.")] = None,
) -> None:
    """Make a new study, by default with generated scenarios."""
    from ..commands.scenarios import init_study

    init_study(study, seed, empty, bundle)


@app.command("import")
def import_(
    study: StudyFolder,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Track files, or a folder of them.")],
    labels: Annotated[Path, typer.Option(help="A table with the columns file and action.")],
) -> None:
    """Add track files to a study as scenarios."""
    from ..commands.scenarios import import_files

    import_files(study, files, labels)


@app.command()
def export(
    study: StudyFolder,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder, or a new file for stimuli and excel.")],
    format: Annotated[Format, typer.Option(case_sensitive=False)],
    gaze: Gaze = False,
) -> None:
    """Write a study's scenarios as tracks, videos or a bundle, or its sessions for BIDS or Excel."""
    from ..commands.scenarios import export_study

    export_study(study, out, format.value, gaze)


@app.command()
def record(
    context: typer.Context,
    study: StudyFolder,
    demonstrator: Annotated[str, typer.Option(metavar="NAME", help="Who acts. It is stored with each take.")] = "",
    seed: Annotated[int | None, typer.Option(min=0, help="Fixes the layouts that are dealt.")] = None,
    display: DisplayOption = DisplayName.headset,
) -> None:
    """Build scenes and record takes."""
    from ..commands.record import record_takes

    record_takes(study, demonstrator, seed, display.value, context.obj)


@app.command()
def review(
    context: typer.Context,
    study: StudyFolder,
    participant: Annotated[str | None, typer.Option(metavar="ID", help="Replay this person's trials instead.")] = None,
    session: Annotated[int, typer.Option(min=1)] = 1,
    gaze: Gaze = False,
    display: DisplayOption = DisplayName.headset,
) -> None:
    """Watch, relabel and retire takes, and choose the training examples."""
    from ..commands.review import review_study

    review_study(study, participant, session, gaze, display.value, context.obj)


@app.command()
def check(study: StudyFolder, json: AsJson = False) -> None:
    """Find faults in settings and scenarios, before anyone is tested."""
    from ..commands.check import check_study

    if not check_study(study, json):
        raise typer.Exit(1)


@app.command()
def doctor(
    context: typer.Context,
    study: Annotated[
        Path | None, typer.Argument(metavar="[STUDY]", help="Use this study's equipment settings.")
    ] = None,
    json: AsJson = False,
) -> None:
    """Test the lab's runtime, headset, bindings and timing."""
    from ..commands.doctor import examine_lab

    if not examine_lab(study, json, context.obj):
        raise typer.Exit(1)


@app.command()
def run(
    context: typer.Context,
    study: StudyFolder,
    participant: Annotated[str, typer.Option(metavar="ID", help="Letters, digits, _ and -.")],
    session: Annotated[int, typer.Option(min=1, max=9999, help="The number of the visit.")] = 1,
    pilot: Annotated[bool, typer.Option("--pilot", help="A trial run, which analyses leave out.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with an unfinished session unasked.")] = False,
    display: DisplayOption = DisplayName.headset,
) -> None:
    """Take a participant through the experiment."""
    from ..commands.run import run_session

    run_session(study, participant, session, pilot, resume, display.value, context.obj)


@app.command()
def imitate(
    context: typer.Context,
    knowledge: Annotated[
        Path, typer.Argument(metavar="KNOWLEDGE_FILE", help="What the cube has learned. A new file starts empty.")
    ],
    study: Annotated[Path | None, typer.Option(help="Use this study's equipment settings.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Fixes the gestures that the cube asks for.")] = None,
    display: DisplayOption = DisplayName.headset,
) -> None:
    """Play the imitation game: the red cube names your gestures, learns new ones and performs its own."""
    from ..commands.imitate import play_imitation

    play_imitation(knowledge, study, seed, display.value, context.obj)
