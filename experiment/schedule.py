"""Where a session stands, worked out from its events. A live session and a resumed one share this."""

from collections.abc import Iterable

from .events import Event
from .plan import Plan


class Schedule:
    def __init__(self, plan: Plan, events: Iterable[Event] = ()) -> None:
        self._training = plan.training
        self.examples = list(plan.training)
        self.tests = list(plan.order)
        self.testing = False
        self.completed: list[Event] = []  # of this phase
        self.exposed: set[str] = set()
        self.can_redo = False  # only the latest trial, if it was completed, and only once
        self.spoilt_by: str | None = None  # what interrupted the latest trial
        self.attempt = 0
        self.announced: str | None = None
        self.answers: dict[str, str] = {}
        for event in events:
            self.apply(event)

    @property
    def queue(self) -> list[str]:
        """The scenarios still to come in this phase."""
        return self.tests if self.testing else self.examples

    @property
    def finished(self) -> bool:
        return not self.tests

    def apply(self, event: Event) -> None:
        match event["event"]:
            case "next":
                self.attempt, self.announced = event["attempt"], event["scenario"]
            case "trial":
                self.announced, self.can_redo = None, event["status"] == "completed"
                self.spoilt_by = event["interruption"]
                self.exposed.add(event["scenario"])
                self.queue.remove(event["scenario"])
                if event["status"] == "completed":
                    self.completed.append(event)
                else:
                    self.queue.insert(len(self.queue) if self.testing else 0, event["scenario"])
            case "redo":
                self.queue.append(self.completed.pop()["scenario"])
                self.can_redo = False
            case "examples_again":
                self.examples, self.completed, self.can_redo = list(self._training), [], False
            case "test_started":
                self.testing, self.completed, self.can_redo = True, [], False
            case "form":
                self.answers |= event["answers"]
            case "stopped":
                self.announced = None
            case "started" if self.announced is not None:
                # The program died with this trial announced, so some of it may have been seen.
                self.exposed.add(self.announced)
                self.announced = None
