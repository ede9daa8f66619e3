"""The arguments and options that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class DisplayName(StrEnum):
    headset = "headset"
    desktop = "desktop"


StudyFolder = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's folder.")]
DisplayOption = Annotated[
    DisplayName, typer.Option(case_sensitive=False, help="A headset, or a window with mouse and keys.")
]
Seed = Annotated[int | None, typer.Option(min=0, help="Fixes the generated scenarios and the trial orders.")]
AsJson = Annotated[bool, typer.Option("--json", help="One JSON object a line.")]
