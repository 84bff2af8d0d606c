"""Pictures of folds, cutoffs and rankings, for unit 10. Each leaves `show` to the lesson."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

from .look import COLOURS


def fold_diagram(folds: int) -> None:
    """Which part of the rows is held out in each round of cross-validation."""
    _, axes = plt.subplots(figsize=(7, 2.6))
    for turn, fold in np.ndindex(folds, folds):
        role, fill = ("predict", "orange") if turn == fold else ("train", "grey")
        axes.barh(turn, 0.96, 0.85, left=fold - 0.48, color=COLOURS[fill])
        axes.text(fold, turn, role, ha="center", va="center")
    axes.set_xticks(range(folds), [f"fold {i + 1}" for i in range(folds)])
    axes.set_yticks(range(folds), [f"round {i + 1}" for i in range(folds)])
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def tumour_queue(malignant: ArrayLike, probabilities: ArrayLike, cutoff: float) -> None:
    """The tumours in order of probability, one band for each diagnosis, cut in two by `cutoff`."""
    order = np.argsort(probabilities, kind="stable")
    ill, flagged = np.asarray(malignant)[order], np.asarray(probabilities)[order] >= cutoff
    place = np.arange(len(order))
    height = ill + (place * 0.618 % 1 - 0.5) * 0.55  # spread evenly, so that no dot hides another
    _, axes = plt.subplots(figsize=(7.4, 3.2))
    axes.axvspan((~flagged).sum() - 0.5, len(order) + 8, color=COLOURS["orange"], alpha=0.18)
    axes.axvline((~flagged).sum() - 0.5, color=COLOURS["ink"], linewidth=1)
    right = ill == flagged
    axes.plot(place[right], height[right], ".", color=COLOURS["blue"], markersize=4)
    axes.plot(place[~right], height[~right], "x", color=COLOURS["red"], markersize=5)
    axes.text(0, 1.4, f"missed: {(ill & ~flagged).sum()}")
    axes.text(len(order), 1.4, f"caught: {(ill & flagged).sum()}", ha="right")
    axes.text(0, -0.5, f"rightly cleared: {(~ill & ~flagged).sum()}")
    axes.text(len(order), -0.5, f"false alarms: {(~ill & flagged).sum()}", ha="right")
    axes.set_yticks([0, 1], ["benign", "malignant"])
    axes.set(xlim=(-8, len(order) + 8), ylim=(-0.6, 1.6))
    axes.set_xlabel("place in the queue, from least to most suspicious (shaded: flagged)")


def queue_walk(queue: Sequence[str], steps: int) -> None:
    """A walk on a grid for the first `steps` of `queue`: up for each "M", right for each "B"."""
    ups, rights = queue.count("M"), queue.count("B")
    _, axes = plt.subplots(figsize=(4.2, 3.8))
    x = y = 0
    for letter in queue[:steps]:
        dx, dy, colour = (0, 1, "red") if letter == "M" else (1, 0, "blue")
        axes.fill_between([x, x + dx], y, color=COLOURS["sky"], alpha=0.25, linewidth=0)
        axes.plot([x, x + dx], [y, y + dy], color=COLOURS[colour], linewidth=4)
        x, y = x + dx, y + dy
    axes.plot(x, y, "o", color=COLOURS["ink"], markersize=9)
    axes.set_xticks(range(rights + 1), [f"{i}/{rights}" for i in range(rights + 1)])
    axes.set_yticks(range(ups + 1), [f"{i}/{ups}" for i in range(ups + 1)])
    axes.set(xlim=(-0.2, rights + 0.2), ylim=(-0.2, ups + 0.2), aspect="equal")
    axes.set(xlabel="false positive rate", ylabel="recall")
    axes.set_title("flagged: " + (" ".join(queue[:steps]) or "none"))
    axes.grid()
