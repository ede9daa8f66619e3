"""The study as the recorder's and the review's store."""

import tempfile
from collections import Counter
from collections.abc import Callable
from itertools import count
from pathlib import Path

from ..experiment.catalog import Amendment, amended
from ..experiment.plan import stimuli_of
from ..experiment.study import NewScenario, Study
from ..stimuli.files import write_whole
from ..stimuli.scenario import Cubes, Scenario
from ..stimuli.scenario_file import SUFFIX, scenario_bytes
from .building import NO_CUBES
from .record import Kept, Library
from .usual import UsualTouches


def library_of(study: Study) -> Library:
    stimuli = stimuli_of(study, study.in_use())
    own = {name: item.action for name, item in stimuli.items() if item.origin != "generated"}
    usual, last_layout = UsualTouches(study.settings.esec), NO_CUBES
    for name, action in own.items():
        if usual.must_learn(action):
            usual.learn(action, study.load(name))
    if recorded := [name for name, item in stimuli.items() if item.origin == "recorded"]:
        opening = study.load(recorded[-1]).between(0, 0)
        last_layout = Cubes(opening.boxes[0, opening.cubes], opening.colours[opening.cubes])
    return Library(Counter(own.values()), usual, last_layout)


class TakeStore:
    def __init__(self, study: Study, overlay: Callable[[Scenario], Scenario] | None = None) -> None:
        self._study, self._overlay = study, overlay
        self._unlisted: NewScenario | None = None  # on disk, but not yet in the catalog

    def load(self, scenario: str) -> Scenario:
        take = self._study.load(scenario).on_table()
        return self._overlay(take) if self._overlay else take

    def save(self, item: Kept | Amendment) -> None:
        if isinstance(item, Amendment):
            with self._study.editing() as entries:
                entries[:] = amended(entries, item)
            return
        # The file comes first, so that the take is safe even while a spreadsheet holds the catalog.
        if self._unlisted is None:
            taken = {name.casefold() for name in self._study.stored()}
            name = next(name for n in count(1) if (name := f"{item.action}_{n:03d}").casefold() not in taken)
            self._study.scenario_path(name).parent.mkdir(exist_ok=True)
            write_whole(self._study.scenario_path(name), content := scenario_bytes(item.take))
            self._unlisted = NewScenario(name, item.action, content)
        self._study.add([self._unlisted])
        self._unlisted = None

    def rescue(self, items: list[Kept | Amendment]) -> str:
        lines = []
        for item in items:
            if isinstance(item, Amendment):
                lines.append(f"Not done: {', '.join(sorted(item.scenarios)[:3])} to {item.action or item.use}.")
            elif self._unlisted:
                lines.append(
                    f"The take is safe. Add this row to catalog.csv: {self._unlisted.scenario},{item.action},test"
                )
                self._unlisted = None
            else:
                path = Path(tempfile.mkdtemp(prefix="cubelab-")) / f"{item.action}_rescued{SUFFIX}"
                write_whole(path, scenario_bytes(item.take))
                lines.append(f"The take is in {path}. Move it into scenarios/, and list it in catalog.csv.")
        return "\n".join(lines)
