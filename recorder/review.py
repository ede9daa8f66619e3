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
        self._retired_together: list[Entry] = []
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
            changes = self._choose(picked)
            self.changes += bool(changes)
            for change in changes:
                self.entries = amended(self.entries, change)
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
        if self._asking == "generated":
            lines, marked = [self._question()], None
        else:
            marked = list(self._labels).index(self.action)
            lines = [self._title(), "Point at its new action."] if self._asking else lines
        return View(cubes, controls.board(lines, self._names(), marked), controls.pointer), effects

    def _choose(self, picked: int) -> list[Amendment]:
        actions, entry, asking, self._asking = list(self._labels), self.entry, self._asking, ""
        this = frozenset([entry.scenario] if entry else [])
        if asking == "generated":
            return self._switch_generated() if picked else []
        if asking == "relabel":
            if picked == len(actions):
                return []
            self._news = f"{min(this)} is now {self._labels[actions[picked]]}."
            return [Amendment(this, action=actions[picked])]
        match picked - len(actions):
            case 0 if entry:
                return [Amendment(this, use="training")]
            case 1 if entry:
                return [Amendment(this, use="test" if entry.use == "retired" else "retired")]
            case 2 if entry:
                self._asking = "relabel"
            case 3:
                self._asking = "generated"
            case number if number < 0:
                self.action, self._place = actions[picked], 0
        return []

    def _switch_generated(self) -> list[Amendment]:
        if in_use := self._generated_in_use():
            self._retired_together = [entry for entry in self.entries if entry.scenario in in_use]
            return [Amendment(in_use, use="retired")]
        back = self._to_restore()
        trained = {entry.action for entry in self.entries if entry.use == "training"}
        examples = frozenset(
            entry.scenario for entry in back if entry.use == "training" and entry.action not in trained
        )
        return [Amendment(frozenset(entry.scenario for entry in back), use="test"), Amendment(examples, use="training")]

    def _to_restore(self) -> list[Entry]:
        """Those that were retired together in this sitting, as they were; failing that, all generated ones."""
        every = [entry for entry in self.entries if entry.scenario in self._generated and entry.action in self._labels]
        return self._retired_together or every

    def _question(self) -> str:
        if in_use := self._generated_in_use():
            return f"Retire all {len(in_use)} generated scenarios? Their files stay."
        return f"Put {len(self._to_restore())} generated scenarios back into use?"

    def _names(self) -> list[str]:
        if self._asking == "generated":
            return ["No", "Yes"]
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
