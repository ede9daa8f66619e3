"""Drives the recorder's modes with plain inputs, at 60 frames a second."""

from collections import Counter

import numpy as np
from studies import settings_with

from cubelab.recorder.building import NO_CUBES
from cubelab.recorder.controls import Controls
from cubelab.recorder.record import EYES, Library, Recorder
from cubelab.recorder.usual import UsualTouches
from cubelab.stimuli.frame import Edge, Input, Load, Pulse, Save
from cubelab.stimuli.poses import pose


class Bench:
    def __init__(self, mode=None, store=None, **sections):
        settings = settings_with(**sections)
        library = Library(Counter(), UsualTouches(settings.esec), NO_CUBES)
        rng = np.random.default_rng(0)
        self.mode = mode or Recorder(settings, library, Controls(False, EYES), rng, "Ann", "2027-01-02")
        self.store, self.now, self.controller, self.fields = store, 0.0, None, {}
        self.saved, self.pulses = [], []
        self._edges, self._loaded, self._down = [], (), set()

    def clock(self):
        return self.now

    def hold(self, controller):
        self.controller = controller

    def button(self, name, down):
        if down != (name in self._down):
            self._down ^= {name}
            self._edges.append(Edge(name, down, self.now, self.now, self.now, "poll"))

    def step(self):
        self.now += 1 / 60
        fields = {"controller": self.controller, "edges": tuple(self._edges), "loaded": self._loaded} | self.fields
        self.view, effects = self.mode.step(Input(0, self.now, "compositor", head=pose(EYES), **fields))
        self._edges, self._loaded = [], ()
        for effect in effects:
            if isinstance(effect, Save):
                self.saved.append(effect.item)
                self.store and self.store.save(effect.item)
            elif isinstance(effect, Load):
                self._loaded = ((effect.scenario, self.store.load(effect.scenario)),)
            elif isinstance(effect, Pulse):
                self.pulses.append(self.now)

    def play(self, *scripts):
        for script in scripts:
            for _ in script:
                self.step()
        return self.view

    @property
    def message(self):
        return self.view.board.message.replace("\N{NO-BREAK SPACE}", " ")
