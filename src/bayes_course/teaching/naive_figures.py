"""Pictures of a Naive Bayes classifier at work, for units 06 and 07."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from .look import COLOURS, show


def running_posterior(steps: Mapping[str, float], label: str) -> None:
    """A probability after each feature in turn. The first step is the prior."""
    _, ax = plt.subplots(figsize=(5.8, 3.4))
    values = list(steps.values())
    ax.axvline(values[0], color=COLOURS["grey"], linewidth=1, linestyle="--")
    for row, (before, after) in enumerate(zip([values[0], *values[:-1]], values, strict=True)):
        rose = after > before
        colour = COLOURS["ink" if row == 0 else "red" if rose else "blue"]
        ax.plot([before, after], [row, row], color=colour, linewidth=3)
        ax.plot(after, row, "o" if row == 0 else ">" if rose else "<", color=colour, markersize=9)
        ax.text(1.04, row, f"{after:.3f}", va="center")
    ax.set_yticks(range(len(steps)), list(steps))
    ax.set(xlim=(-0.02, 1.02), ylim=(len(steps) - 0.5, -0.5), xlabel=label)
    listed = "; ".join(f"{name}: {value:.3f}" for name, value in steps.items())
    show(f"{label}, one feature at a time. {listed}.")


def smoothing_bars(counted: pd.Series, smoothed: pd.Series, label: str) -> None:
    """Each category's share as counted and as smoothed, against a line for equal shares."""
    _, ax = plt.subplots(figsize=(6, 3.4))
    rows = np.arange(len(counted))
    for shift, shares, name, colour in [
        (-0.2, counted, "as counted", "grey"),
        (0.2, smoothed, "smoothed", "blue"),
    ]:
        bars = ax.barh(rows + shift, shares, height=0.38, color=COLOURS[colour], label=name)
        tag = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
        ax.bar_label(bars, fmt="%.3f", padding=3, size=9, bbox=tag)
    ax.axvline(1 / len(rows), color=COLOURS["ink"], linewidth=1, ls="--", label="equal shares")
    ax.set_yticks(rows, list(counted.index))
    ax.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xlabel=label)
    ax.legend(loc="lower right")
    listed = "; ".join(f"{v}: {counted[v]:.3f} becomes {smoothed[v]:.3f}" for v in counted.index)
    show(f"{label}. Smoothing moves every share towards equal. {listed}.")
