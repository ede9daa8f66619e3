"""Made-up files in the forms of the three public data sets."""

import numpy as np
import pandas as pd

SQUARE = np.array([(-1, -1, 0), (-1, 1, 0), (1, 1, 0), (1, -1, 0)]) * 0.04


def session_text(number, name="take"):
    """A made-up session, in which glyph 1 or 2 slides to the other or from it."""
    rng, towards, second = np.random.default_rng(number), number % 2, number // 2 % 2
    way = np.linspace(0.7, 0.15, 30)[:: 1 if towards else -1, None] * [1, 0, 0] + [0, 0, 1.3]
    glyphs = [way[:, None] + SQUARE, np.tile(SQUARE + np.array([0, 0, 1.3]), (30, 1, 1))][:: -1 if second else 1]
    rig = np.tile(np.random.default_rng(0).normal((0, 0.4, 2), 0.05, (13, 3)), (30, 1, 1))
    frames = "".join(
        f'<frame no="{no}">'
        + "".join(
            f'<o type="{kind}">{",".join(f"{v:.4f}" for v in (part[no] + rng.normal(0, 3e-4, 3)).ravel())}</o>'
            for kind, part in zip(("rig", "glyph", "glyph"), (rig, *glyphs), strict=True)
        )
        + "</frame>\n"
        for no in range(30)
    )
    label = f"None,{'Theme,Subject' if second else 'Subject,Theme'},slides,{'To' if towards else 'From'}"
    events = "".join(f'<event start="{start}" end="{start + 20}">{label}</event>\n' for start in (0, 5, 10))
    return f'<session name="{name}"><data>\n{frames}</data><events>\n{events}</events></session>\n'


def write_sessions(path, *sessions):
    path.write_text(f'<?xml version="1.0" encoding="utf-8"?>\n<project>{"".join(sessions)}</project>', "utf-8-sig")
    return path


def reaches_table(people=3):
    """Reaches in which the hand opens twice as wide for the large object."""
    rng, shares, tables = np.random.default_rng(0), np.linspace(0, 1, 30), []
    for person, size, trial in np.ndindex(people, 2, 8):
        wrist = 100 + np.outer(3 * shares**2 - 2 * shares**3, (30, 40)) + rng.normal(0, 0.4, (30, 2))
        index = wrist + np.outer(3 + shares * (8, 18)[size] + rng.normal(0, 0.5, 30), (1, 0))
        table = {"participant": f"P{person}", "size": "SL"[size], "trial": trial, "Time": shares / 2, "in_reach": 1}
        tips = {"RThumb4FingerTip": wrist, "RIndex4FingerTip": index, "RMiddle4FingerTip": index + np.array([0, 1])}
        for name, points in ({"RWrist": wrist} | tips).items():
            table |= {f"{name}.x": points[:, 0], f"{name}.y": points[:, 1], f"{name}.prob": 0.8}
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def write_gesture(path, movement, frames=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, 1000 * np.column_stack([movement.positions[:, 0], movement.times + 1.4e9])[:frames], "%.3f")
