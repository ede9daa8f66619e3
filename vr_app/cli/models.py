"""The commands under `cubelab model`."""

from pathlib import Path
from typing import Annotated

import typer

from .options import AsJson

app = typer.Typer(
    help="Run the models of three further papers on their data.", no_args_is_help=True, rich_markup_mode=None
)

Data = Annotated[Path, typer.Argument(metavar="DATA", help="The folder of recordings.")]
Test = Annotated[
    Path | None, typer.Option(metavar="DATA", help="Learn from all the first data and test on this, with no folds.")
]


@app.command()
def events(
    data: Data,
    test: Test = None,
    features: Annotated[
        str,
        typer.Option(
            help="context, which is ours; the paper's 3d-raw, 3d-quant, 3d-qual, 2d-quant, 2d-qual, 3d-event-qual "
            "or 2d-event-qual; or all."
        ),
    ] = "context",
    layers: Annotated[int | None, typer.Option(help="The paper tries 1 and 2.")] = None,
    hidden: Annotated[int | None, typer.Option(help="Units in a layer. The paper tries 200 and 400.")] = None,
    separate: Annotated[bool, typer.Option("--separate", help="A network for each slot, as in the paper.")] = False,
    epochs: int | None = None,
    dropout: float | None = None,
    learning_rate: float | None = None,
    decay: Annotated[float | None, typer.Option(help="Of the learning rate, after each epoch.")] = None,
    json: AsJson = False,
) -> None:
    """Classify the events in ECAT's Kinect recordings with an LSTM or MLP under a CRF."""
    from ..commands.events import model_events

    sizes = {"layers": layers, "hidden": hidden, "separate": separate, "epochs": epochs, "dropout": dropout}
    model_events(data, test, features, sizes | {"learning_rate": learning_rate, "decay": decay}, json)


@app.command()
def gaze(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="The folder with reaches.csv, or a study.")],
    test: Test = None,
    figures: Annotated[Path | None, typer.Option(metavar="OUT", help="Draw Figs. 3 to 6 into a new folder.")] = None,
    json: AsJson = False,
) -> None:
    """Predict where an observer looks while a hand reaches, and when the eye arrives."""
    from ..commands.gaze import model_gaze

    model_gaze(data, test, figures, json)


@app.command()
def gestures(
    data: Data,
    test: Test = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The average likelihood below which a gesture is unfamiliar.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Only learn DATA, into a new file of motor knowledge.")
    ] = None,
    json: AsJson = False,
) -> None:
    """Recognise the gestures in PERSON/NAME.csv, or a study's hand paths, by motor resonance."""
    from ..commands.gestures import model_gestures

    model_gestures(data, test, threshold, save, json)
