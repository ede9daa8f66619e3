"""Tables and progress bars for people. Users' text is never read as markup."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from ...stimuli.progress import Item


def track(items: Sequence[Item], description: str, /) -> Iterable[Item]:
    from rich.progress import track as bar

    console = Console(stderr=True)
    return bar(items, description, console=console, transient=True) if console.is_terminal else items


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> None:
    table = Table(
        title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True
    )
    for index, name in enumerate(header):
        table.add_column(name, justify="left" if index < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)


def quoted(path: Path) -> str:
    """The path as it must be typed in a command."""
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"
