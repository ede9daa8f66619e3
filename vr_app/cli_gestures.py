"""The commands of motor resonance: names, options and help."""

from pathlib import Path
from typing import Annotated

import typer

from .cli_models import AsJson, Data, Test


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
    from .commands.gestures import model_gestures

    model_gestures(data, test, threshold, save, json)
