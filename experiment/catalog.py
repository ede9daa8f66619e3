"""catalog.csv: each scenario's action, and whether it is for training, for the test, or retired."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ..stimuli.errors import refuse
from ..stimuli.tables import Table, csv_bytes, read_table
from .settings import Settings

COLUMNS = ("scenario", "action", "use")
GENERATED = "generated_"  # how the IDs that `init` gives begin
USES = ("training", "test", "retired")
_NUMBER_OR_DATE = re.compile(r"\d.*|[^\W\d]{3}[ .-]+\d+")
_RETYPED = "A spreadsheet may have retyped the ID, as 007 to 7 or 1-2 to a date; have it read this column as text."


class Entry(NamedTuple):
    scenario: str
    action: str
    use: str
    remarks: tuple[tuple[str, str], ...] = ()  # the lab's own columns, kept as they are
    listed_use: str = ""  # for an action that the study does without: the use that the file keeps, should it return


def read_catalog(path: Path, settings: Settings, stored: Collection[str]) -> list[Entry]:
    """The entries, checked against the study's actions and the IDs of its `stored` scenario files."""
    table = read_table(path, COLUMNS, others=True)
    own = [name for name in table.cells.column_names if name not in COLUMNS]
    spelling = {name.casefold(): name for name in stored}
    entries: dict[str, Entry] = {}
    problems, strangers = [], {}
    for row, (typed, label, use, *remarks) in enumerate(zip(*map(table.texts, [*COLUMNS, *own]), strict=True)):
        scenario, action, use = spelling.get(typed.casefold()), settings.action_named(label), use.lower()
        if not typed:
            problems.append(f"{table.place(row, 'scenario')}: the cell is empty. Give an ID, or remove the row.")
        elif scenario is None:
            retyped = f" {_RETYPED}" if _NUMBER_OR_DATE.fullmatch(typed) else ""
            problems.append(
                f"{table.place(row, 'scenario')}: there is no scenarios/{typed}.parquet.{retyped} "
                "Correct the ID, or restore the file."
            )
        elif scenario in entries:
            problems.append(f"{table.place(row, 'scenario')}: {scenario} is listed twice. Keep one row.")
        elif use not in USES:
            problems.append(f"{table.place(row, 'use')}: {use!r} is not one of {', '.join(USES)}.")
        elif action is None and use != "retired" and not re.fullmatch(rf"{GENERATED}{re.escape(label)}_\d+", scenario):
            strangers.setdefault(label, []).append(row)
        else:
            entry = Entry(scenario, action or label, use, tuple(zip(own, remarks, strict=True)))
            entries[scenario] = entry if action else entry._replace(use="retired", listed_use=use)
    refuse(problems + unknown_actions(table, strangers, "or set their use to retired"))
    return list(entries.values())


def unknown_actions(table: Table, rows_of: Mapping[str, list[int]], otherwise: str) -> list[str]:
    return [
        f"{table.place(rows[0], 'action')}: {label!r} is not among the actions of study.yaml"
        f"{f' ({len(rows)} rows)' * (len(rows) > 1)}. Add it there, or correct such rows, {otherwise}."
        for label, rows in rows_of.items()
    ]


def catalog_bytes(entries: Collection[Entry]) -> bytes:
    own = list(dict.fromkeys(name for entry in entries for name, _ in entry.remarks))
    rows = [
        (*entry[:2], entry.listed_use or entry.use, *(dict(entry.remarks).get(name, "") for name in own))
        for entry in entries
    ]
    return csv_bytes([(*COLUMNS, *own), *rows])


def extended(entries: Iterable[Entry], new: Iterable[tuple[str, str]]) -> list[Entry]:
    """The entries with new pairs of scenario and action. An action's first becomes its training example."""
    entries = list(entries)
    trained = {entry.action for entry in entries if entry.use == "training"}
    for scenario, action in new:
        entries.append(Entry(scenario, action, "test" if action in trained else "training"))
        trained.add(action)
    return entries


class Amendment(NamedTuple):
    """A new action or a new use for some scenarios. Making it twice is making it once."""

    scenarios: frozenset[str]
    action: str | None = None
    use: str | None = None


def amended(entries: Iterable[Entry], change: Amendment) -> list[Entry]:
    """The entries after the change. Each action that it concerns keeps exactly one training example."""
    entries, concerned = list(entries), set()
    for index, entry in enumerate(entries):
        if entry.scenario in change.scenarios:
            moved = change.action not in (None, entry.action) and entry.use == "training"
            use = change.use or ("test" if moved else entry.use)
            entries[index] = entry._replace(action=change.action or entry.action, use=use)
            concerned |= {entry.action, entries[index].action}
    for action in concerned:
        in_use = [i for i, entry in enumerate(entries) if entry.action == action and entry.use != "retired"]
        in_use.sort(
            key=lambda i: (
                entries[i].use != "training",
                entries[i].use == "training" and entries[i].scenario not in change.scenarios,
            )
        )
        for rank, index in enumerate(in_use):
            entries[index] = entries[index]._replace(use="test" if rank else "training")
    return entries
