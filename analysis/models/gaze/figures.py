"""The paper's Figs. 3 to 6, from `watch_reaches`."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from .findings import CONDITIONS, SIZE_NAMES, arrivals, with_conditions
from .forward import SACCADE, SAMPLES, STEP
from .observer import Reach, Watched
from .recordings import SIZES

_FRAMES = 6
_COLOURS = {"S": "#0072b2", "L": "#d55e00"}
_SOURCE = "A simulated observer. The two targets and the no-preshape aperture are built from real reaches."


def draw_figures(trials: pd.DataFrame) -> dict[str, Figure]:
    shown = with_conditions(trials)
    figures = {"fig4_arrival": _arrival_figure(arrivals(trials))}
    for number, size in ((5, "L"), (6, "S")):
        own = shown.loc[shown["size"] == size]
        if (example := _example(own)) is not None:
            figures[f"fig{number}_{SIZE_NAMES[size]}"] = _trial_figure(own, example)
            figures.setdefault("fig3_salience", _salience_figure(example))
    for figure in figures.values():
        figure.supxlabel(_SOURCE, fontsize=8, color="0.4")
    return figures


def _example(trials: pd.DataFrame) -> Any:
    """The right choice with preshape whose arrival is the median."""
    own = trials.loc[trials["right"] & (trials["condition"] == "preshape")].sort_values("arrival_ms", kind="stable")
    return own.iloc[len(own) // 2] if len(own) else None


def _salience_figure(trial: Any) -> Figure:
    figure = Figure(figsize=(9, 2.9), layout="constrained")
    figure.suptitle(f"Salience during a reach for the {SIZE_NAMES[trial['size']]} target, with preshape")
    _draw_maps(figure, trial["reach"], trial["watched"], len(trial["watched"].maps))
    return figure


def _arrival_figure(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(6.6, 4.2), layout="constrained")
    axes = figure.add_subplot()
    for offset, size in zip((-0.19, 0.19), SIZES, strict=True):
        own = table.loc[table["size"] == size]
        places = np.array([CONDITIONS.index(condition) for condition in own["condition"]]) + offset
        axes.bar(
            places, own["mean"], 0.36, yerr=own["high"] - own["mean"], color=_COLOURS[size], label=SIZE_NAMES[size]
        )
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set_xticks(range(len(CONDITIONS)), CONDITIONS)
    axes.set(ylabel="Eye's arrival less the hand's (ms)", title="Arrival")
    if table["high"].notna().any():
        axes.set_title("Arrival, with 95% intervals over people")
    axes.legend(title="Target", frameon=False)
    return figure


def _trial_figure(trials: pd.DataFrame, example: Any) -> Figure:
    figure = Figure(figsize=(15, 7.6), layout="constrained")
    figure.suptitle(f"One reach for the {SIZE_NAMES[example['size']]} target")
    halves: Any = figure.subfigures(1, 2)
    for half, condition in zip(halves, CONDITIONS[1::-1], strict=True):
        alike = trials.loc[trials["condition"] == condition]
        trial = alike.loc[(alike["participant"] == example["participant"]) & (alike["trial"] == example["trial"])].iloc[
            0
        ]
        maps, rest = half.subfigures(2, 1, height_ratios=(1, 2.9))
        maps.suptitle(f"{condition.capitalize()}\nB, C: salience, and where the eye goes", fontsize=11)
        _draw_maps(maps, trial["reach"], trial["watched"])
        _draw_course(rest.subplots(2, 3).ravel(), trial["reach"], trial["watched"], list(alike["watched"]))
    return figure


def _draw_maps(figure: Figure | SubFigure, reach: Reach, watched: Watched, frames: int = _FRAMES) -> None:
    for frame, axes in enumerate(np.ravel(figure.subplots(1, frames))):
        axes.set_axis_off()
        if frame < len(watched.maps):
            axes.imshow(watched.maps[frame], cmap="gray")
            axes.plot(*watched.picture.place(watched.eye[(frame + 1) * SAMPLES]), "+", color="red", markersize=9)
            axes.set_title(f"for {1000 * (frame + 1) * SACCADE:.0f} ms", fontsize=9)
            _draw_targets(axes, reach, watched)


def _draw_targets(axes: Axes, reach: Reach, watched: Watched, strengths: Any = (1, 1)) -> None:
    for size, goal, strength in zip(SIZES, reach.goals, strengths, strict=True):
        style = {"color": _COLOURS[size], "markersize": 8 if size == "S" else 15, "alpha": strength}
        axes.plot(*watched.picture.place(goal), "o", fillstyle="none", markeredgewidth=1.5, **style)


def _draw_course(panels: Any, reach: Reach, watched: Watched, alike: list[Watched]) -> None:
    beliefs, eye, sampled, logs, percept, path = panels
    steps, place = np.arange(len(watched.eye)), watched.picture.place
    times, hand = 1000 * STEP * steps, reach.hand.take(steps, axis=0, mode="clip")
    for size, own in zip(SIZES, watched.beliefs.T, strict=True):
        beliefs.plot(times, own, color=_COLOURS[size], label=SIZE_NAMES[size])
    beliefs.set(title="A: beliefs", ylim=(0, 1))
    eye.plot(times, place(watched.eye), label=["along", "across"])
    eye.plot(times, place(hand), ":", color="0.4", label=["the hand", None])
    eye.set(title="D: the eye, in cells", ylim=(0, 15))
    sampled.scatter(
        times, np.expm1(np.take(np.asarray(reach.aperture)[:, 0], steps, mode="clip")), s=40 * watched.acuity
    )
    sampled.set(title="E: aperture sampled (pixels)", ylim=(0, 25))
    every = np.log([own.beliefs[:, reach.target].take(steps, mode="clip").clip(1e-9) for own in alike])
    logs.fill_between(times, *np.percentile(every, [5, 95], axis=0), color="0.85", label="90% of reaches")
    logs.plot(times, np.log(watched.beliefs[:, reach.target]), label="this one")
    logs.set(title="F: log belief in the truth", ylim=(-3, 0.1))
    for axes in (beliefs, eye, sampled, logs):
        axes.axvline(1000 * reach.arrival, color="black", linewidth=0.6)
        axes.set(xlim=(0, 1400), xlabel="ms")
    for axes in (beliefs, eye, logs):
        axes.legend(fontsize=8, frameon=False)
    percept.scatter(*place(hand).T, alpha=watched.acuity, color="0.3")
    _draw_targets(percept, reach, watched, watched.beliefs[-1])
    path.plot(*place(reach.hand).T, ":", color="0.4")
    path.plot(*place(watched.eye[::SAMPLES]).T, "+-", color="red")
    _draw_targets(path, reach, watched)
    for axes, title in ((percept, "G: the hand seen, the target believed"), (path, "H: saccades")):
        axes.set(title=title, xlim=(-0.5, 15.5), ylim=(15.5, -0.5), xticks=[], yticks=[], aspect=1)
    for axes in panels:
        axes.title.set_fontsize(9)
