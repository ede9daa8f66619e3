"""The seven feature sets of the paper's Table 1, for a session's windows.

The paper factors an event into the body, each object, the two objects, and the body with each object. A factor here is
some of nine points and the pairs among them that are described.
"""

import numpy as np

from ....stimuli.geometry import Floats
from ..qualitative import Inputs, qualitative_flags
from .sessions import GLYPHS, SPINE, TIPS, Session, filled

FRAMES = 20

# 0 between the shoulders; 1 and 2 the hand tips; 3 to 6 two opposite corners of each glyph; 7 and 8 their middles.
_FACTORS = (
    ((0, 1, 2), ((0, 1), (0, 2), (1, 2))),
    ((3, 4), ((0, 1),)),
    ((5, 6), ((0, 1),)),
    ((7, 8), ((0, 1),)),
    ((1, 2, 7), ((0, 2), (1, 2))),
    ((1, 2, 8), ((0, 2), (1, 2))),
)


def paper_features(session: Session, name: str) -> Inputs:
    """(windows, frames, K) for a set at frame level, and (windows, K) at event level."""
    points = resampled_windows(session)
    if name == "3d-raw":
        return _by_window(points.reshape(*points.shape[:2], -1).astype(np.float32))
    corners = [points[:, :, glyph][:, :, ::2] for glyph in GLYPHS]
    middles = [points[:, :, glyph].mean(axis=2, keepdims=True) for glyph in GLYPHS]
    nine, parts = np.concatenate([points[:, :, [SPINE, *TIPS]], *corners, *middles], axis=2), []
    for members, pairs in _FACTORS:
        own = embedded(nine[:, :, members]) if name.startswith("2d") else nine[:, :, members]
        if name.endswith("quant"):
            parts += [(own[:, :, b] - own[:, :, a]).astype(np.float32) for a, b in pairs]
        else:
            parts.append(qualitative_flags(own, pairs))
    features = _by_window(np.concatenate(parts, axis=-1))
    if "event" in name:
        first, last = features[:, 0].astype(np.float32), features[:, -1].astype(np.float32)
        return np.hstack([first, last, last - first])
    return features


def resampled_windows(session: Session) -> Floats:
    """(FRAMES, windows, 21, 3): gaps are filled, and each window is stretched to the same number of frames."""
    points = filled(session.points)
    spans = np.array([(window.start, min(window.end, len(points)) - 1) for window in session.windows])
    places = np.linspace(spans[:, 0], spans[:, 1], FRAMES)
    before = places.astype(int)
    after = points.take(before + 1, axis=0, mode="clip")
    return points[before] + (places - before)[..., None, None] * (after - points[before])


def embedded(points: Floats) -> Floats:
    """Each window's points (frames, windows, P, 3) on their two principal axes.

    An axis has no direction of its own, so it gets the one whose largest coordinate is positive.
    """
    centred = points - points.mean(axis=(0, 2), keepdims=True)
    axes = np.linalg.eigh(np.einsum("fwpi,fwpj->wij", centred, centred))[1][..., :0:-1]
    axes = axes * np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=1, keepdims=True), axis=1))
    return centred @ axes


def _by_window(features: Inputs) -> Inputs:
    return np.ascontiguousarray(features.swapaxes(0, 1))
