"""One showing of a scenario: when it reached the eyes, how its frames went, and the response."""

from datetime import UTC, datetime

from ..stimuli.frame import Edge, Input
from ..stimuli.scenario import Scenario
from .events import Event
from .pose_log import PoseLog

DISPUTED_BEYOND = 0.002


class Trial:
    def __init__(self, scenario: Scenario, poses: PoseLog, given: Input) -> None:
        self.scenario = scenario
        self.poses = poses
        self.onset = given.seen_at
        self.response: Edge | None = None
        self.choice_paused = False
        self._onset_known = False
        self._confirmed = given.timing == "simulated"
        self._expect_first(given)
        self._last_frame = given.frame - 1
        self._last_seen_at = self._seen_before = given.seen_at
        self._frames = self._dropped = self._reprojected = self._untracked = 0

    def _expect_first(self, given: Input) -> None:
        self._first_frame = given.frame
        self.onset = self._expected_onset = given.seen_at
        self._timing, self._timing_check = given.timing, given.timing_check

    def learn(self, given: Input) -> None:
        """Take in what became of earlier frames. The onset is the first that reached the eyes."""
        for shown in given.shown:
            if not self._first_frame <= shown.frame <= self._last_frame:
                continue
            if shown.seen_at is None:
                self._frames -= 1
                if shown.frame == self._last_frame:
                    self._last_seen_at = self._seen_before
                if not self._onset_known and shown.frame == self._first_frame == given.frame - 1:
                    self._expect_first(given)
            elif self._onset_known:
                self._dropped += shown.dropped
                self._reprojected += shown.reprojected
            else:
                self.onset, self._onset_known, self._confirmed = shown.seen_at, True, shown.confirmed
                self._reprojected += shown.reprojected

    def play(self, given: Input) -> float:
        """Count this frame as one that shows the scenario, and give the scenario's time in it."""
        self._last_frame, self._seen_before, self._last_seen_at = given.frame, self._last_seen_at, given.seen_at
        self._frames += 1
        self._untracked += given.head is None
        return given.seen_at - self.onset

    def measurements(self, choice: Edge | None, utc_at_zero: float) -> Event:
        """The fields of the trial's row that were measured. Times are seconds from the onset."""
        self.poses.onset = self.onset
        press, duration = self.response, self.scenario.duration
        seen = (press.time if press else self._last_seen_at) - self.onset
        disputed = abs(self._timing_check or 0.0) > DISPUTED_BEYOND
        row = {
            "response_time": press and press.time - self.onset,
            "choice_time": press and choice and choice.time - press.time,
            "duration": duration,
            "timed_out": seen > duration,
            "seen": min(max(seen, 0.0), duration),
            "choice_paused": self.choice_paused,
            "onset_utc": datetime.fromtimestamp(utc_at_zero + self.onset, UTC).isoformat(timespec="microseconds"),
            "onset_delay": self.onset - self._expected_onset if self._confirmed else None,
            "frame_timing": self._timing + "_disputed" * disputed + "_unconfirmed" * (not self._confirmed),
            "frame_timing_check": self._timing_check,
            "press_timing": press and press.source,
            "press_offset": press and press.offset,
            "poll_before": press and press.polled_before - self.onset,
            "poll_after": press and press.polled - self.onset,
            "hand": press and press.hand,
            "frames": self._frames,
            "dropped_frames": self._dropped,
            "reprojected_frames": self._reprojected,
            "untracked_frames": self._untracked,
        }
        return {key: round(value, 6) + 0.0 if isinstance(value, float) else value for key, value in row.items()}
