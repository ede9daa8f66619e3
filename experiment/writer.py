"""The one thread that touches files while frames are being drawn."""

import threading
import time
from collections import deque
from typing import Any, Protocol

from ..stimuli.errors import UserError
from ..stimuli.frame import Input, Load, Save
from ..stimuli.scenario import Scenario

_RETRY_SECONDS = 0.25
_HUNG_SECONDS = 10.0  # A network drive that has gone may never answer.


class Store(Protocol):
    """Where a mode's things go. A call that raised OSError or UserError must be safe to repeat."""

    def save(self, item: Any) -> None: ...

    def load(self, scenario: str) -> Scenario: ...

    def rescue(self, items: list[Any]) -> str:
        """Put items that could not be saved somewhere else, and say where and what to do with them."""
        ...


class Writer:
    """Does its jobs in order, and keeps trying one that fails, so that a full disk loses nothing."""

    def __init__(self, store: Store | None) -> None:
        """A mode that neither saves nor loads needs no store."""
        self._store = store
        self._jobs: deque[Save | Load] = deque()
        self._loaded: deque[tuple[str, Scenario]] = deque()
        self._problem = ""
        self._crash: BaseException | None = None
        self._closing = False
        self._busy_since: float | None = None
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._work, name="writer", daemon=True)

    def __enter__(self) -> "Writer":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._wake.set()
        while self._thread.is_alive() and not self._hung():
            self._thread.join(_RETRY_SECONDS)
        if self._store and (unsaved := [job.item for job in self._jobs if isinstance(job, Save)]):
            remedy = self._store.rescue(unsaved)
            raise UserError(f"Saving failed: {self._trouble() or repr(self._crash)}\n{remedy}") from self._crash

    def submit(self, job: Save | Load) -> None:
        self._jobs.append(job)
        self._wake.set()

    def report(self, given: Input) -> None:
        """Tell the mode how its jobs stand."""
        if self._crash:
            raise self._crash
        given.saved, given.save_problem = not self._jobs, self._trouble()
        if self._loaded:
            given.loaded = tuple(self._loaded.popleft() for _ in range(len(self._loaded)))

    def _hung(self) -> bool:
        return (since := self._busy_since) is not None and time.perf_counter() - since > _HUNG_SECONDS

    def _trouble(self) -> str:
        return self._problem or "the disk does not answer" * self._hung()

    def _work(self) -> None:
        try:
            while True:
                self._wake.wait(_RETRY_SECONDS if self._problem else None)
                self._wake.clear()
                last_round = self._closing
                self._do_jobs()
                if last_round:
                    return
        except BaseException as error:
            self._crash = error

    def _do_jobs(self) -> None:
        while self._jobs:
            assert self._store
            self._busy_since = time.perf_counter()
            try:
                if isinstance(job := self._jobs[0], Save):
                    self._store.save(job.item)
                elif not (self._closing or self._superseded()):
                    self._loaded.append((job.scenario, self._store.load(job.scenario)))
            except (OSError, UserError) as error:
                self._problem = str(error)
                return
            finally:
                self._busy_since = None
            self._problem = ""
            self._jobs.popleft()

    def _superseded(self) -> bool:
        """A mode wants one scenario at a time, so one that cannot be read does not hold up the next."""
        return any(isinstance(job, Load) for job in list(self._jobs)[1:])
