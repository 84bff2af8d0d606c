"""Pictures of measurements by class, for unit 08. Each draws, and leaves `show` to the lesson."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap

from .look import COLOURS

_FILLS = [COLOURS[name] for name in ("blue", "orange", "green")]


def class_histograms(values: pd.Series, classes: pd.Series, width: float, mark: float) -> None:
    """One histogram per class, in bins of `width`. The bin that holds `mark` stands out."""
    edges = width * np.arange(values.min() // width, values.max() // width + 2)
    low = mark // width * width
    _, panels = plt.subplots(3, sharex=True, sharey=True, figsize=(7, 4.2))
    for axes, fill, (name, group) in zip(panels, _FILLS, values.groupby(classes), strict=True):
        counts, _ = np.histogram(group, edges)
        axes.stairs(counts, edges, fill=True, color=fill, alpha=0.45)
        axes.bar(low, (group // width == mark // width).sum(), width, align="edge", color=fill)
        axes.axvline(mark, color=COLOURS["ink"], linestyle="--", linewidth=1)
        axes.text(1.01, 0.5, str(name), transform=axes.transAxes, va="center")
        axes.locator_params(axis="y", nbins=2, integer=True)
    panels[1].set_ylabel("number of birds")
    panels[2].set_xlabel(str(values.name))


def decision_map(model: Any, features: pd.DataFrame, classes: pd.Series) -> None:
    """The rows of two features as dots, on ground coloured by what the fitted model predicts."""
    across, up = features.columns
    lows, highs = features.min(), features.max()
    margin = 0.08 * (highs - lows)
    ticks = np.linspace(lows - margin, highs + margin, 240)
    xs, ys = np.meshgrid(ticks[:, 0], ticks[:, 1])
    chances = model.predict_proba(pd.DataFrame({across: xs.ravel(), up: ys.ravel()}))
    winner = chances.argmax(axis=1).reshape(xs.shape)
    _, axes = plt.subplots(figsize=(6.2, 4.2))
    axes.pcolormesh(xs, ys, winner, vmin=0, vmax=2, cmap=ListedColormap(_FILLS), alpha=0.18)
    for name, fill, marker in zip(model.classes_, _FILLS, "o^s", strict=True):
        rows = features[classes == name]
        axes.scatter(rows[across], rows[up], s=16, color=fill, marker=marker, label=name)
    axes.set(xlabel=across, ylabel=up)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
