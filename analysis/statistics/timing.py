"""How well each session was timed."""

import pandas as pd


def timing_quality(trials: pd.DataFrame) -> pd.DataFrame:
    """A row for each session, from all its completed test trials.

    `dropped`, `reprojected` and `untracked` count frames, and `with_drops` the trials that dropped any.
    `stamped` is the percentage of presses that had their own timestamp, and `longest_poll_ms` the longest that a
    press may have waited to be read. `frame_timing` names the onsets' sources, which differed by `worst_check_ms`.
    """
    measures = trials.assign(
        with_drops=trials["dropped_frames"] > 0,
        stamped=100.0 * (trials["press_timing"] == "timestamp"),
        poll=1000 * (trials["poll_after"] - trials["poll_before"]),
        check=1000 * trials["frame_timing_check"].abs(),
    )
    table = measures.groupby(["participant", "session"]).agg(
        trials=("trial", "size"),
        repeats=("repeat", "sum"),
        frames=("frames", "sum"),
        dropped=("dropped_frames", "sum"),
        with_drops=("with_drops", "sum"),
        reprojected=("reprojected_frames", "sum"),
        untracked=("untracked_frames", "sum"),
        stamped=("stamped", "mean"),
        longest_poll_ms=("poll", "max"),
        frame_timing=("frame_timing", lambda sources: ", ".join(sorted(sources.dropna().unique()))),
        worst_check_ms=("check", "max"),
    )
    return table.reset_index()
