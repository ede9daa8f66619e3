"""The analyst's commands."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .options import AsJson, StudyFolder

app = typer.Typer()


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
    from ..commands.simulate import simulate_participants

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
    from ..commands.esec import draw_chain, print_chains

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
    from ..commands.predict import predict_study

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
    from ..commands.analyze import analyze_study

    analyze_study(study, display and display.value, pilots, session, study_version)
