"""Review: browse the takes by action, relabel or retire them, and choose the training examples.

Only the catalog changes. Scenario files stay, and each session keeps its own record of what it showed.
"""

from ..experiment.catalog import Amendment, Entry, amended
from ..experiment.settings import Settings
from ..stimuli.frame import Effect, Input, Pulse, Save, View
from .controls import Controls
from .player import Player, stepped

_USES = {"training": "the training example", "test": "a test trial", "retired": "retired"}


class Review:
    def __init__(
        self, settings: Settings, entries: list[Entry], generated: frozenset[str], controls: Controls, notice: str = ""
    ) -> None:
        self._labels, self._generated, self._controls = settings.actions, generated, controls
        self.entries = entries
        self.action = min(self._labels, key=lambda action: not self._takes_of(action))
        self.player = Player()
        self.changes = 0
        self._place = 0
        self._asking = ""
        self._news = notice

    @property
    def over(self) -> bool:
        return self._controls.stopped

    @property
    def entry(self) -> Entry | None:
        takes = self._takes_of(self.action)
        return takes[self._place % len(takes)] if takes else None

    def status(self) -> list[str]:
        return [self._title(), f"Changes to the catalog: {self.changes}"]

    def step(self, given: Input) -> tuple[View, list[Effect]]:
        controls = self._controls
        effects = controls.attend(given)
        if (picked := controls.point(given, self._names())) is not None:
            self._news = ""
            effects.append(Pulse())
            if change := self._choose(picked):
                self.entries, self.changes = amended(self.entries, change), self.changes + 1
                effects.append(Save(change))
        elif not self._asking:
            self._place = stepped(given, self._place, len(self._takes_of(self.action)))
        effects += self.player.show(self.entry and self.entry.scenario)
        cubes = self.player.step(given, toggles=picked is None)
        lines = [
            self._title(),
            *(self.player.lines(controls) if self.entry else []),
            given.save_problem[-110:] or self._news,
        ]
        if self._asking == "retire generated":
            lines, marked = [f"Retire all {len(self._generated_in_use())} generated scenarios? Their files stay."], None
        else:
            marked = list(self._labels).index(self.action)
            lines = [self._title(), "Point at its new action."] if self._asking else lines
        return View(cubes, controls.board(lines, self._names(), marked), controls.pointer), effects

    def _choose(self, picked: int) -> Amendment | None:
        actions, entry, asking, self._asking = list(self._labels), self.entry, self._asking, ""
        this = frozenset([entry.scenario] if entry else [])
        if asking == "retire generated":
            return Amendment(self._generated_in_use(), use="retired") if picked else None
        if asking == "relabel":
            if picked == len(actions):
                return None
            self._news = f"{min(this)} is now {self._labels[actions[picked]]}."
            return Amendment(this, action=actions[picked])
        match picked - len(actions):
            case 0 if entry:
                return Amendment(this, use="training")
            case 1 if entry:
                return Amendment(this, use="test" if entry.use == "retired" else "retired")
            case 2 if entry:
                self._asking = "relabel"
            case 3 if self._generated_in_use():
                self._asking = "retire generated"
            case 3:
                listed = (entry.scenario for entry in self.entries if entry.action in self._labels)
                return Amendment(self._generated.intersection(listed), use="test")
            case number if number < 0:
                self.action, self._place = actions[picked], 0
        return None

    def _names(self) -> list[str]:
        if self._asking == "retire generated":
            return ["Keep them", "Retire them"]
        if self._asking == "relabel":
            return [*self._labels.values(), "Cancel"]
        in_use = [entry.action for entry in self.entries if entry.use != "retired"]
        names = [f"{label} ({in_use.count(action)})" for action, label in self._labels.items()]
        names += ["Use for training", "Restore" if self.entry and self.entry.use == "retired" else "Retire", "Relabel"]
        return names + [f"{'Retire' if self._generated_in_use() else 'Restore'} generated"] * bool(self._generated)

    def _title(self) -> str:
        if not (entry := self.entry):
            return f"{self._labels[self.action]}: there are no takes"
        takes, origin = self._takes_of(self.action), "generated, " * (entry.scenario in self._generated)
        place = f"{self._labels[self.action]} {takes.index(entry) + 1} of {len(takes)}"
        return f"{place}: {entry.scenario}, {origin}{_USES[entry.use]}"

    def _takes_of(self, action: str) -> list[Entry]:
        """The lab's own come before the generated ones."""
        takes = [entry for entry in self.entries if entry.action == action]
        return sorted(takes, key=lambda entry: entry.scenario in self._generated)

    def _generated_in_use(self) -> frozenset[str]:
        return self._generated.intersection(entry.scenario for entry in self.entries if entry.use != "retired")
