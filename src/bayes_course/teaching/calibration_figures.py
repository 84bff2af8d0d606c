"""Pictures of how far a model's probabilities can be taken at their word."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .look import COLOURS, show

DOTS = 1500


def _square(xlabel: str, ylabel: str, diagonal: str) -> Axes:
    _, axes = plt.subplots(figsize=(4.4, 4.4))
    axes.plot([0, 1], [0, 1], "--", color=COLOURS["ink"], linewidth=1, label=diagonal, zorder=3)
    axes.set(xlabel=xlabel, ylabel=ylabel, xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), aspect="equal")
    return axes


def truth_plot(said: np.ndarray, truth: np.ndarray) -> None:
    """The model's probability against the true one, with a dot for each of the first people."""
    axes = _square("probability the model gave", "true probability", "model = truth")
    axes.plot(said[:DOTS], truth[:DOTS], ".", alpha=0.3, markeredgewidth=0, markersize=8)
    axes.legend(loc="upper left")
    high = said >= np.quantile(said, 0.9)
    show(
        "Model against truth. The tenth of people whom the model rates highest are given "
        f"{said[high].mean():.2f} on average, and their true risk is {truth[high].mean():.2f}."
    )


def reliability_plot(tables: dict[str, pd.DataFrame], alt: str) -> None:
    """A line for each table, which has a row per bin and the columns `said` and `happened`."""
    axes = _square("mean probability given", "share in which it happened", "calibrated")
    for i, (name, table) in enumerate(tables.items()):
        axes.plot(table["said"], table["happened"], marker="osD^"[i % 4], label=name)
    axes.legend(loc="upper left")
    show(alt)


def cost_plot(cutoffs: np.ndarray, costs: dict[str, list[float]], rule: float) -> None:
    """Each model's cost at every cutoff, with its cheapest marked, and a line at `rule`."""
    _, axes = plt.subplots(figsize=(6.4, 3.4))
    findings = []
    for i, (name, cost) in enumerate(costs.items()):
        best = int(np.argmin(cost))
        findings.append(f"{name}: cheapest at {cutoffs[best]:.2f}")
        axes.plot(cutoffs, cost, marker="os"[i % 2], markevery=[best], ms=9, label=findings[-1])
    findings.append(f"the formula's cutoff: {rule:.2f}")
    axes.axvline(rule, linestyle="--", color=COLOURS["ink"], linewidth=1, label=findings[-1])
    axes.set(xlabel="cutoff", ylabel="cost per person", xlim=(0, 1), ylim=(0, None))
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1))
    show(f"Cost against cutoff. {'; '.join(findings)}.")
