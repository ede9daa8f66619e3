"""The command line: names, options and help. Each command loads its work from `commands` when it runs."""

import os
import sys
import time
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from . import cli_gestures, cli_models
from .cli_models import AsJson

app = typer.Typer(
    help="Action-prediction experiments in VR.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(cli_models.app, name="model")
cli_models.app.command()(cli_gestures.gestures)


class DisplayName(StrEnum):
    headset = "headset"
    desktop = "desktop"


class Format(StrEnum):
    tracks = "tracks"
    stimuli = "stimuli"
    bids = "bids"
    video = "video"


class ModelName(StrEnum):
    paper = "paper"
    esec = "esec"
    hmm = "hmm"
    early = "early"
    qsr = "qsr"


class Shown(StrEnum):
    headset = "headset"
    desktop = "desktop"
    simulated = "simulated"


class Strategy(StrEnum):
    touch = "touch"
    static = "static"
    dynamic = "dynamic"
    mixed = "mixed"
    none = "none"


StudyFolder = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]
DisplayOption = Annotated[
    DisplayName, typer.Option(case_sensitive=False, help="A headset, or a window with mouse and keys.")
]
Seed = Annotated[int | None, typer.Option(min=0, help="Fixes the generated scenarios and the trial orders.")]


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("cubelab-demo"),
    participants: Annotated[int, typer.Option(min=1)] = 49,
    seed: Seed = 1,
) -> None:
    """Run a whole study with simulated participants, ending in its report. It needs no screen."""
    from .commands.demo import run_demo

    run_demo(folder, participants, seed)


@app.command()
def init(
    study: StudyFolder,
    seed: Seed = None,
    empty: Annotated[bool, typer.Option("--empty", help="Without scenarios.")] = False,
    bundle: Annotated[Path | None, typer.Option("--from", help="With another lab's bundle of stimuli.")] = None,
) -> None:
    """Make a new study, by default with generated scenarios."""
    from .commands.scenarios import init_study

    init_study(study, seed, empty, bundle)


@app.command("import")
def import_(
    study: StudyFolder,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Track files, or a folder of them.")],
    labels: Annotated[Path, typer.Option(help="A table with the columns file and action.")],
) -> None:
    """Add track files to a study as scenarios."""
    from .commands.scenarios import import_files

    import_files(study, files, labels)


@app.command()
def export(
    study: StudyFolder,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new folder, or a new ZIP file for stimuli.")],
    format: Annotated[Format, typer.Option(case_sensitive=False)],
) -> None:
    """Write a study's scenarios as tracks, videos or a bundle for another lab, or its sessions as BIDS."""
    from .commands.scenarios import export_study

    export_study(study, out, format.value)


@app.command()
def record(
    context: typer.Context,
    study: StudyFolder,
    demonstrator: Annotated[str, typer.Option(metavar="NAME", help="Who acts. It is stored with each take.")] = "",
    seed: Annotated[int | None, typer.Option(min=0, help="Fixes the layouts that are dealt.")] = None,
    display: DisplayOption = DisplayName.headset,
) -> None:
    """Build scenes and record takes."""
    from .commands.record import record_takes

    record_takes(study, demonstrator, seed, display.value, context.obj)


@app.command()
def review(
    context: typer.Context,
    study: StudyFolder,
    participant: Annotated[str | None, typer.Option(metavar="ID", help="Replay this person's trials instead.")] = None,
    session: Annotated[int, typer.Option(min=1)] = 1,
    display: DisplayOption = DisplayName.headset,
) -> None:
    """Watch, relabel and retire takes, and choose the training examples."""
    from .commands.review import review_study

    review_study(study, participant, session, display.value, context.obj)


@app.command()
def check(study: StudyFolder, json: AsJson = False) -> None:
    """Find faults in settings and scenarios, before anyone is tested."""
    from .commands.check import check_study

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
    from .commands.doctor import examine_lab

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
    from .commands.run import run_session

    run_session(study, participant, session, pilot, resume, display.value, context.obj)


@app.command()
def simulate(
    study: StudyFolder,
    participants: Annotated[int, typer.Option(min=1, max=100_000)],
    strategy: Annotated[Strategy | None, typer.Option(case_sensitive=False, help="The cues that they follow.")] = None,
    motor_delay: Annotated[float | None, typer.Option(help="Seconds from the deciding change to the press.")] = None,
    lapses: Annotated[float | None, typer.Option(help="The share of guesses, from 0 to 1.")] = None,
    learning: Annotated[float | None, typer.Option(help="How much more cautious they are at first, or 0.")] = None,
    spread: Annotated[float | None, typer.Option(help="How much they differ from each other, or 0.")] = None,
) -> None:
    """Run simulated participants until that many are complete."""
    from .commands.simulate import simulate_participants

    traits = {"motor_delay": motor_delay, "lapses": lapses, "learning": learning, "spread": spread}
    simulate_participants(study, participants, {"strategy": strategy and strategy.value, **traits})


@app.command()
def esec(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Scenario files or track files.")],
    json: AsJson = False,
    study: Annotated[Path | None, typer.Option(help="Take the thresholds from this study.")] = None,
    figure: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Draw the chain and the beliefs into a new PNG, PDF or SVG file.")
    ] = None,
    model: Annotated[
        ModelName | None, typer.Option(case_sensitive=False, help="Whose beliefs to draw; by default esec's.")
    ] = None,
) -> None:
    """Print event chains. A study's scenario is read with that study's thresholds."""
    from .commands.esec import draw_chain, print_chains

    if figure or model:
        draw_chain(files, figure, study, (model or ModelName.esec).value)
    if json or not figure:
        print_chains(files, json, study)


@app.command()
def predict(
    study: StudyFolder,
    model: Annotated[ModelName, typer.Option(case_sensitive=False)] = ModelName.esec,
    train: Annotated[
        Path | None, typer.Option(metavar="OTHER_STUDY", help="Learn from this study, instead of cross-validating.")
    ] = None,
    kinds: Annotated[
        list[str] | None, typer.Option(metavar="tnr,ssr,dsr", help="The relations that paper or esec may read.")
    ] = None,
    json: AsJson = False,
) -> None:
    """Have a machine predict each scenario's action, as early as it can."""
    from .commands.predict import predict_study

    predict_study(study, model.value, train, kinds or [], json)


@app.command()
def analyze(
    study: StudyFolder,
    display: Annotated[
        Shown | None, typer.Option(case_sensitive=False, help="By default, the first of these that has trials.")
    ] = None,
    pilots: Annotated[bool, typer.Option("--pilots", help="Include pilot sessions.")] = False,
    session: Annotated[int | None, typer.Option(min=1, help="This visit alone, though it repeats another.")] = None,
    study_version: Annotated[str | None, typer.Option(help="This version of the study alone.")] = None,
) -> None:
    """Compare people with machines, and write results/report.html with its tables and figures."""
    from .commands.analyze import analyze_study

    analyze_study(study, display and display.value, pilots, session, study_version)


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
    from .commands.imitate import play_imitation

    play_imitation(knowledge, study, seed, display.value, context.obj)


def main(arguments: list[str] | None = None, clock: Callable[[], float] = time.perf_counter) -> None:
    """The entry point. `clock` is the only one that a session reads."""
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="cubelab", obj=clock)
    except OSError as error:
        place = f"{os.fsdecode(error.filename2 or error.filename)}: " if error.filename else ""
        sys.exit(
            f"{place}{error.strerror or error}. Check the path, that no other program holds it, and that the disk "
            "has room."
        )
    except ValueError as error:
        from ..stimuli.errors import UserError  # here, to keep --help quick

        if not isinstance(error, UserError):
            raise
        sys.exit(str(error))
