"""When a frame reaches the eyes: expected before it is drawn, and corrected once SteamVR has shown it."""

from collections import deque
from collections.abc import Callable
from ctypes import sizeof
from dataclasses import dataclass
from typing import Any, TypeVar

from ...stimuli.frame import Shown
from .display import Clock
from .steamvr import headset_number, vr

Answer = TypeVar("Answer")

_RUNNING_START = 0.003
_SETTLED_AFTER_FRAMES = 3
_RECORDS = 12
_RECORD_SIZE = sizeof(vr.Compositor_FrameTiming)
_REPROJECTED = 0x1 | 0x2 | 0x8  # CPU late, GPU late, motion smoothing; 0x4 only says that async mode is on


@dataclass(slots=True)
class _Sent:
    frame: int
    index: int | None  # the compositor's number for it
    next_photons: float  # before any extra frames of prediction
    seen_at: float


class Photons:
    def __init__(self, system: Any, compositor: Any, clock: Clock, offset: float) -> None:
        self._system, self._compositor, self._clock = system, compositor, clock
        rate = headset_number(system, vr.Prop_DisplayFrequency_Float)
        self.stated_rate = rate if 20 <= rate <= 500 else 90.0
        self.period = 1 / self.stated_rate
        latency = headset_number(system, vr.Prop_SecondsFromVsyncToPhotons_Float)
        self.latency = (latency if 0 < latency < 0.2 else self.period) + offset
        self.measured_period: float | None = None
        self.has_records = False
        self.skipping = False  # the compositor takes our frames, but says that it does not show them
        self._array = (vr.Compositor_FrameTiming * _RECORDS)()
        self._records = list(self._array)
        self._first_vsync: tuple[float, int] | None = None
        self._sent: deque[_Sent] = deque()
        self._last_seen: float | None = None
        self._last_presents = 1

    def expect(self, frame: int) -> tuple[float, str, float | None, list[Shown]]:
        """Call straight after the wait for poses.

        Gives when this frame will be seen, the source of that, how much later the other source puts it,
        and what became of earlier frames.
        """
        now, remaining = self._timed(self._compositor.getFrameTimeRemaining)
        by_compositor = now + remaining if 0 < remaining < 3 * self.period else None
        by_vsync = self._by_vsync()
        check = None
        if by_compositor is not None:
            scan_out, source = by_compositor, "compositor"
            check = None if by_vsync is None else by_vsync - by_compositor
        elif by_vsync is not None:
            scan_out, source = by_vsync, "vsync"
        else:
            scan_out, source = now + _RUNNING_START + self.period, "estimate"

        self._records[0].m_nSize = _RECORD_SIZE
        count, _ = self._compositor.getFrameTimings(self._array)
        records = self._records[:count]  # oldest first
        index, ahead = (records[-1].m_nFrameIndex, _predicted_ahead(records[-1])) if count else (None, 0)
        self.has_records |= count > 0
        shown = []
        while self._sent and self._sent[0].frame <= frame - _SETTLED_AFTER_FRAMES:
            sent, record, replaced = self._sent[0], None, False
            for record in reversed(records):
                if record.m_nFrameIndex == sent.index:
                    break
                replaced |= record.m_nNumFramePresents > 0
            else:
                record = None
            # A record is final once a later frame has been shown. With prediction ahead, that takes longer.
            if record is not None and not replaced and sent.frame > frame - _RECORDS + 2:
                break
            shown.append(self._settle(self._sent.popleft(), record))
        next_photons = scan_out + self.latency
        self._sent.append(_Sent(frame, index, next_photons, next_photons + ahead * self.period))
        return self._sent[-1].seen_at, source, check, shown

    def refused(self) -> Shown:
        """The frame that was last expected did not get to the compositor."""
        return Shown(self._sent.pop().frame, None)

    def _by_vsync(self) -> float | None:
        now, (known, since, counter) = self._timed(self._system.getTimeSinceLastVsync)
        if not (known and 0 <= since <= 1.25 * self.period and (since or counter)):
            return None
        vsync = now - since
        first, first_counter = self._first_vsync = self._first_vsync or (vsync, counter)
        if counter - first_counter >= 30 and vsync > first:
            measured = self.measured_period = (vsync - first) / (counter - first_counter)
            if abs(measured * self.stated_rate - 1) < 0.03:
                self.period = measured
            else:
                self._first_vsync = None
        # The wait returns just before the vsync at which drawing starts, or, if we are slow, just after.
        return vsync + self.period * (2 if since > self.period * 0.35 else 1)

    def _timed(self, ask: Callable[[], Answer]) -> tuple[float, Answer]:
        """An answer with the moment that it refers to. If the thread was held up meanwhile, ask again."""
        before, answer, after = self._clock(), ask(), self._clock()
        if after - before > 0.0003:
            before, answer, after = self._clock(), ask(), self._clock()
        return (before + after) / 2, answer

    def _settle(self, sent: _Sent, record: Any) -> Shown:
        seen_at, presents, reprojected = sent.seen_at, 1, False
        confirmed = self.skipping = False
        if record is not None and (record.m_flSystemTimeInSeconds or record.m_nNumFramePresents):
            confirmed, presents = True, record.m_nNumFramePresents
            if not presents:
                self.skipping = True
                return Shown(sent.frame, None)
            reprojected = presents > 1 or bool(record.m_nReprojectionFlags & _REPROJECTED)
            seen_at = sent.next_photons + _predicted_ahead(record) * self.period
            seen_at += self._refreshes_late(seen_at, record) * self.period
        dropped = 0 if self._last_seen is None else max(round((seen_at - self._last_seen) / self.period) - 1, 0)
        self._last_seen, self._last_presents = seen_at, presents
        return Shown(sent.frame, seen_at, dropped, reprojected, confirmed)

    def _refreshes_late(self, expected: float, record: Any) -> int:
        """A frame follows the last one's showings. It was late if none of its own was on the expected vsync."""
        missed = record.m_nNumMisPresented >= record.m_nNumFramePresents
        repeats = max(record.m_nNumDroppedFrames, self._last_presents - 1)
        if self._last_seen is None or not (missed or record.m_nNumDroppedFrames):
            return int(missed)
        return max(round((self._last_seen - expected) / self.period) + 1 + repeats, int(missed))


def _predicted_ahead(record: Any) -> int:
    return (record.m_nReprojectionFlags & 0xF0) >> 4
