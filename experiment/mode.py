"""The experiment of section 2.2: instructions, one example of each action, a confirmation, the test.

instructions -> gap -> watch -> choose -> gap ... -> confirm -> gap ... -> goodbye -> over
                                       -> rest -> gap
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Literal

import numpy as np

from ..stimuli.board import point_at
from ..stimuli.frame import Command, Edge, Effect, Input, Load, Pulse, Recentre, Save, View
from ..stimuli.poses import strays
from ..stimuli.scenario import Cubes, Scenario
from .boards import Boards
from .events import Event
from .plan import Plan
from .pose_log import PoseLog
from .schedule import Schedule
from .status import status_lines
from .trial import Trial

State = Literal["instructions", "gap", "watch", "choose", "confirm", "rest", "goodbye", "over"]

_PASSING = ("stall", "recentred")  # These spoil a playing scenario, and nothing else.
_JERK_SECONDS = 0.1
_READING_SECONDS = 0.7


class Experiment:
    def __init__(self, plan: Plan, events: Iterable[Event], table: Cubes, utc_at_zero: float) -> None:
        """`events` is the journal so far. `utc_at_zero` is the Unix time at which the clock read 0."""
        self.plan = plan
        self.schedule = Schedule(plan, events)
        self.boards = Boards(plan.settings, plan.display == "desktop", len(plan.order))
        self.state: State = "instructions"
        self.trial: Trial | None = None
        self.held = ""  # why nothing goes on, if it does not
        self.awaits_go_on = False
        self._table, self._utc_at_zero = table, utc_at_zero
        self._timing, self._actions = plan.settings.timing, list(plan.settings.actions)
        self._page = 0
        self._poses = PoseLog()
        self._since = self._last_press = self._hovered_at = -np.inf
        self._paused = self._rest_wanted = False
        self._hovered: int | None = None
        self._loaded: tuple[str, Scenario] | None = None
        self._effects: list[Effect] = []

    @property
    def over(self) -> bool:
        return self.state == "over"

    def status(self) -> list[str]:
        return status_lines(self.plan, self.schedule, "go_on" if self.awaits_go_on else self.state, self.held)

    def step(self, given: Input) -> tuple[View, list[Effect]]:
        self._effects = []
        for name, scenario in given.loaded:
            self._loaded, self._table = (name, scenario), scenario.table()
        if self.trial:
            self.trial.learn(given)
        for command in given.commands:
            self._obey(command, given)
        if not self.over:
            self._hold(given)
            if not self.held:
                self._advance(given)
        # Until the first press the headset may be on a desk or in someone's hands, so the table follows it.
        if self._page == 0 and strays(given.head, self.plan.settings.scene.eyes):
            self._effects.append(Recentre())
        if not self.held:
            self._poses.add(given)
        return self._view(given), self._effects

    def _advance(self, given: Input) -> None:
        press = given.press(after=self._last_press + self._timing.double_press)
        if given.press("menu") and self.schedule.testing and self.state in ("gap", "watch", "choose"):
            self._rest_wanted = True
        if self.awaits_go_on:
            if press:
                self.awaits_go_on, self._last_press, self._since = False, press.time, given.seen_at
            return
        match self.state:
            case "instructions" if press:
                self._turn_page(given, press)
            case "gap":
                self._wait_for_trial(given)
            case "watch":
                self._watch(given)
            case "confirm" if given.seen_at < self._since + _READING_SECONDS:
                pass  # The pointer still rests where the last name was, which may now be an answer.
            case "choose" | "confirm" if press and (picked := self._picked(given)) is not None:
                self._last_press = press.time
                self._effects.append(Pulse())
                if self.trial:
                    self._end_trial(given, press, self._actions[picked])
                else:
                    self._record(given, "examples_again" if picked else "test_started")
                self._move_on(given)
            case "rest" if press:
                self._last_press = press.time
                self._record(given, "rested", seconds=round(given.seen_at - self._since, 3))
                self._enter("gap", given)
            case "goodbye" if given.saved and given.seen_at >= self._since + self._timing.goodbye:
                self._obey(Command("stop"), given)

    def _turn_page(self, given: Input, press: Edge) -> None:
        if self._page == 0:
            self._effects.append(Recentre())
        self._page, self._last_press = self._page + 1, press.time
        if self.schedule.testing:
            self._enter("rest", given)
        elif self._page == self.boards.pages:
            self._move_on(given)

    def _wait_for_trial(self, given: Input) -> None:
        schedule = self.schedule
        upcoming = schedule.queue[0]
        if self._rest_wanted:
            self._move_on(given)
        elif schedule.announced != upcoming:
            self._record(given, "next", attempt=schedule.attempt + 1, scenario=upcoming)
            self._effects.append(Load(upcoming))
        elif given.saved and not self._effects and given.seen_at >= self._since + self._timing.gap:
            assert self._loaded and self._loaded[0] == upcoming
            self.trial = Trial(self._loaded[1], self._poses, given)
            self._poses.attempt = schedule.attempt
            self._enter("watch", given)

    def _watch(self, given: Input) -> None:
        assert self.trial
        earliest = self.trial.onset + (0.0 if self.schedule.testing else self.trial.scenario.duration)
        if press := given.press(after=max(earliest, self._last_press + self._timing.double_press)):
            self.trial.response, self._last_press = press, press.time
            self._enter("choose", given)

    def _picked(self, given: Input) -> int | None:
        """The name that was lit just before the press, since pressing jerks the hand."""
        if self._hovered is not None and given.seen_at - self._hovered_at < _JERK_SECONDS:
            return self._hovered
        return point_at(given.controller, self._choices)[0]

    def _move_on(self, given: Input) -> None:
        if not self.schedule.queue:
            self._enter("goodbye" if self.schedule.testing else "confirm", given)
        else:
            self._enter("rest" if self._rest_wanted else "gap", given)
        self._rest_wanted = False

    def _enter(self, state: State, given: Input) -> None:
        self.state, self._since, self._hovered = state, given.seen_at, None

    def _hold(self, given: Input) -> None:
        """Stop for whatever keeps the participant from seeing or answering, or the answers from the disk."""
        reason = "experimenter" if self._paused else given.interruption or ""
        if reason and self.state == "watch":
            self._interrupt(given, reason)
        elif self.trial and self.trial.response and self.trial.response.time <= self.trial.onset:
            self._interrupt(given, "press_before_onset")  # The first frame turned out to be late.
        if reason in _PASSING or self.state == "goodbye":
            reason = ""
        if given.save_problem and not self.trial:
            reason = "saving"
        if reason and not self.held and self.state not in ("instructions", "goodbye"):
            self._record(given, "paused", reason=reason)
            self.awaits_go_on |= self.state in ("gap", "choose")
            if self.trial:
                self.trial.choice_paused = True
        self.held = reason

    def _interrupt(self, given: Input, reason: str) -> None:
        self._end_trial(given, interruption=reason)
        self._enter("gap", given)
        self.awaits_go_on = True

    def _obey(self, command: Command, given: Input) -> None:
        if self.over:
            return
        match command.name:
            case "pause":
                self._paused = not self._paused
            case "recentre":
                self._effects.append(Recentre())
                if self.state == "watch":
                    self._interrupt(given, "recentred")
            case "redo" if self.trial:
                self._interrupt(given, "redo")
            case "redo" if self.schedule.can_redo and self.state != "instructions":
                self._record(given, "redo", attempt=self.schedule.completed[-1]["attempt"])
                if self.state != "rest":
                    self._enter("gap", given)
                    self.awaits_go_on = True
            case "note":
                self._record(given, "note", text=command.text, attempt=self.schedule.attempt)
            case "form":
                self._record(given, "form", answers=command.answers)
            case "stop":
                if self.trial:
                    self._end_trial(given, interruption="stopped")
                self._record(given, "stopped", finished=self.schedule.finished)
                self._enter("over", given)

    def _end_trial(
        self,
        given: Input,
        press: Edge | None = None,
        choice: str | None = None,
        interruption: str | None = None,
    ) -> None:
        plan, schedule, trial = self.plan, self.schedule, self.trial
        assert trial and schedule.announced
        stimulus = plan.scenarios[schedule.announced]
        self._record(
            given,
            "trial",
            participant=plan.participant,
            session=plan.session,
            display=plan.display,
            version=plan.settings.version,
            pilot=plan.pilot,
            phase="test" if schedule.testing else "training",
            trial=len(schedule.completed) + 1,
            attempt=schedule.attempt,
            scenario=schedule.announced,
            scenario_hash=stimulus.sha256[:16],
            repeat=schedule.announced in schedule.exposed,
            status="interrupted" if interruption else "completed",
            interruption=interruption,
            action=stimulus.action,
            choice=choice,
            correct=choice == stimulus.action,
            **trial.measurements(press, self._utc_at_zero),
        )
        self._effects.append(Save(trial.poses))
        self.trial, self._poses = None, PoseLog()
        if choice and schedule.testing and (every := plan.settings.order.rest_every):
            self._rest_wanted |= len(schedule.completed) % every == 0

    def _record(self, given: Input, name: str, **fields: object) -> None:
        utc = datetime.fromtimestamp(self._utc_at_zero + given.seen_at, UTC).isoformat(timespec="milliseconds")
        event = {"event": name, "utc": utc, **fields}
        self.schedule.apply(event)
        self._effects.append(Save(event))

    @property
    def _choices(self) -> int:
        return 2 if self.state == "confirm" else len(self._actions)

    def _view(self, given: Input) -> View:
        schedule, board = self.schedule, self.boards.named
        done = len(schedule.completed) if schedule.testing else 0
        if self.held or self.awaits_go_on:
            text = "no_controller" if self.held == "controller" else "wait" if self.held else "go_on"
            return View(self._table, board(text, done))
        green = None
        if self.trial and schedule.announced and not schedule.testing:
            green = self._actions.index(self.plan.scenarios[schedule.announced].action)
        match self.state:
            case "instructions":
                return View(self._table, self.boards.page(self._page, done))
            case "gap":
                return View(self._table, board("", done))
            case "watch":
                assert self.trial
                time = self.trial.play(given)
                texts = ("", "too_late") if schedule.testing else ("example", "example_over")
                text = texts[time > self.trial.scenario.duration]
                return View(self.trial.scenario.at(time), board(text, done, marked=green), stimulus=True)
            case "choose" | "confirm":
                self._hovered, length = point_at(given.controller, self._choices)
                self._hovered_at = given.seen_at
                text = "rest_next" if self._rest_wanted else "choose" if schedule.testing else "example_choose"
                return View(self._table, board(text if self.trial else "confirm", done, self._hovered, green), length)
            case "rest":
                return View(self._table, board("rest", done))
            case _:
                return View(self._table, board("goodbye" if schedule.finished else "wait", done))
