"""Tables and progress bars for people. Users' text is never read as markup."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Table

from ...stimuli.progress import Item

_shown: list[Progress] = []


@contextmanager
def working() -> Iterator[None]:
    """On a terminal, a sign of life and the time taken, with a bar for whatever is tracked meanwhile."""
    if _shown or not (console := Console(stderr=True)).is_terminal:
        yield
        return
    columns = SpinnerColumn("line"), TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=4) as progress:
        progress.add_task("Working", total=None)
        _shown.append(progress)
        try:
            yield
        finally:
            _shown.clear()


def track(items: Sequence[Item], description: str, /) -> Iterable[Item]:
    with working():
        if not _shown:
            yield from items
            return
        progress = _shown[0]
        task = progress.add_task(description, total=len(items))
        for item in items:
            yield item
            progress.advance(task)
        progress.remove_task(task)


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
