"""Our feature set: despiked distances, displacements and turns in a window, beside those of its whole session.

Whether an object goes *to* another or *past* it often shows only after the window, and the annotators knew the whole
session. Glyph 1 must be the one that moves; see `second_moves`. Nothing changes if the scene is mirrored.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter, uniform_filter1d

from ....stimuli.geometry import Floats
from ..qualitative import RATE
from .sessions import GLYPHS, HANDS, SHOULDERS, SPINE, Session, Window, filled

_MARKER = 0.1  # metres, roughly; it only sets the scale of a depth that is judged by size
_UNDER_WAY = 0.1  # of the whole way
_SESSION_SHARES = np.linspace(0, 1, 5)


def swapped(session: Session) -> Session:
    """The same session with its two glyphs exchanged."""
    points = session.points[:, np.r_[: GLYPHS[0].start, GLYPHS[1], GLYPHS[0]]]
    windows = [Window(start, end, label and swapped_label(label)) for start, end, label in session.windows]
    return session._replace(points=points, windows=windows)


def swapped_label(label: tuple[str, ...]) -> tuple[str, ...]:
    return (label[0], label[2], label[1], *label[3:])


def second_moves(session: Session) -> bool:
    """Whether glyph 2 covers more of the camera's picture than glyph 1."""
    spreads = [_length(np.ptp(np.percentile(_rays(session.points[:, g]).mean(1), [10, 90], 0), axis=0)) for g in GLYPHS]
    return bool(spreads[1] > spreads[0])


def context_features(session: Session) -> NDArray[np.float32]:
    """(windows, K)."""
    span = _event_span(session)
    signals, whole = _signals(session.points[span])
    last = len(signals) - 1
    start, end = (np.array([(window.start, window.end - 1) for window in session.windows]) - span.start).clip(0, last).T
    course = signals[(_SESSION_SHARES * last).astype(int)]
    whole = np.r_[whole, course.ravel(), course[-1] - course[0], np.percentile(signals, [5, 50, 95], axis=0).ravel()]
    nearest = signals[:, 0].argmin()
    timing = np.column_stack([start / RATE, (last - end) / RATE, end / max(last, 1), (end - nearest) / RATE])
    own = [signals[start], signals[(start + end) // 2], signals[end], signals[end] - signals[start]]
    return np.hstack([*own, timing.clip(-5, 5), np.tile(whole, (len(start), 1))], dtype=np.float32)


def _event_span(session: Session) -> slice:
    """The windows' frames and all in which glyph 1 is under way, so that a wait before or after changes nothing."""
    path = _smooth(_rays(session.points[:, GLYPHS[0]]).mean(axis=1))
    least = _UNDER_WAY * _length(np.ptp(path, axis=0))
    begun, unfinished = _length(path - path[0]) > least, _length(path - path[-1]) > least
    starts, ends, _ = zip(*session.windows, strict=True)
    moving = np.flatnonzero(np.maximum.accumulate(begun) & np.maximum.accumulate(unfinished[::-1])[::-1])
    return slice(min([*starts, *moving[:1]]), max([*ends, *moving[-1:] + 1]))


def _signals(points: Floats) -> tuple[Floats, Floats]:
    """Measures (frames, K) that begin with the distance between the objects, and some of the whole session."""
    (mover, corners), (other, _) = (_glyph(points[:, glyph]) for glyph in GLYPHS)
    other = np.median(other, axis=0)
    rig = _smooth(filled(points[:, : GLYPHS[0].start]))
    way = mover[-3:].mean(axis=0) - mover[:3].mean(axis=0)
    forward, side = way / (_length(way) + 1e-6), np.sign(way[0]) or 1.0
    to_other, speed = other - mover, _length(_rate(mover))
    seen, seen_other, seen_hands = _seen(mover), _seen(other), _seen(rig[:, HANDS])
    near = int(_length(seen_hands - seen[:, None]).mean(axis=0).argmin())
    hand, spare, shoulder = rig[:, HANDS[near]], rig[:, HANDS[1 - near]], rig[:, SHOULDERS[near]]
    diagonal = corners[:, 2] - corners[:, 0]
    tilt = 4 * np.arctan2(diagonal[:, 1], diagonal[:, 0])  # A square looks the same after a quarter turn.
    spin = np.abs(np.angle(np.exp(1j * np.diff(tilt, prepend=tilt[0])))) / 4 * RATE
    signals = [
        _length(to_other),
        _length(seen_other - seen),
        to_other @ forward,
        _length(np.cross(to_other, forward)),
        _rate(_length(to_other)),
        np.sqrt(speed),
        (mover - mover[0]) @ forward,
        (mover - mover[0]) @ forward / (_length(way) + 0.05),
        _length(seen - seen[0]),
        _length(seen - seen[-1]),
        np.sqrt(_length(hand - mover)),
        np.sqrt(_length(seen_hands[:, near] - seen)),
        np.sqrt(_length(spare - mover)),
        (hand - mover) @ forward,
        side * (hand - mover)[:, 0],
        (hand - mover)[:, 1],
        np.sqrt(_length(_rate(hand))),
        _rate(hand) @ forward,
        _length(hand - shoulder),
        _length(mover - shoulder),
        _length(mover - rig[:, SPINE]),
        side * (mover - rig[:, SPINE])[:, 0],
        mover[:, 2],
        np.sqrt(uniform_filter1d(spin, 9).clip(0)),
        uniform_filter1d(np.cos(tilt), 9),
        _MARKER / (_length(diagonal) + 0.02),
    ]
    sideways = side * (2 * near - 1)
    return np.column_stack(signals), np.r_[abs(way[0]), way[1:], forward[2], other[2], sideways, speed.mean()]


def _glyph(corners: Floats) -> tuple[Floats, Floats]:
    """A marker's middle in metres, and its corners in the picture.

    A corner that slips off the object takes the depth of what is behind, but keeps its place in the picture.
    """
    rays, depths = _rays(corners), np.sort(filled(corners[..., 2]), axis=1)[:, 1]
    depth = _smooth(depths, 11)[:, None]
    return np.hstack([_smooth(rays.mean(axis=1)) * depth, depth]), rays


def _rays(corners: Floats) -> Floats:
    return filled(corners[..., :2] / corners[..., 2:])


def _seen(points: Floats) -> Floats:
    return points[..., :2] / np.maximum(points[..., 2:], 0.1)


def _smooth(values: Floats, frames: int = 5) -> Floats:
    return uniform_filter1d(median_filter(values, frames, mode="nearest", axes=0), 3, axis=0, mode="nearest")


def _rate(values: Floats) -> Floats:
    frames = np.arange(len(values))
    return (values.take(frames + 3, axis=0, mode="clip") - values.take(frames - 3, axis=0, mode="clip")) * RATE / 6


def _length(vectors: NDArray) -> Floats:
    return np.linalg.norm(vectors, axis=-1)
