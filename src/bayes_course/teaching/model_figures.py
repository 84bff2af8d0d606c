"""Pictures of what a fitted model believes: the shape of a Gaussian, and a network's arrows."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .look import COLOURS

CORNERS = [(0.5, 0.1), (0.12, 0.5), (0.88, 0.5), (0.5, 0.9)]


def gaussian_outline(ax: Axes, means: ArrayLike, covs: ArrayLike) -> None:
    """Rings one and two standard deviations out. `covs` is two variances, or a full matrix."""
    spread = np.asarray(covs)
    matrix = np.diag(spread) if spread.ndim == 1 else spread
    angles = np.linspace(0, 2 * np.pi, 200)
    ring = np.linalg.cholesky(matrix) @ np.array([np.cos(angles), np.sin(angles)])
    for radius in (1, 2):
        ax.plot(*(np.asarray(means)[:, None] + radius * ring), color=COLOURS["ink"])


def network_diagram(
    ax: Axes, names: Sequence[str], structure: Sequence[Sequence[int]], title: str
) -> None:
    """Up to four columns, with an arrow into each from every one of its parents."""
    box = {"boxstyle": "round,pad=0.4", "facecolor": "#EEF1F4", "edgecolor": COLOURS["ink"]}
    labels = [
        ax.text(*corner, name, ha="center", va="center", bbox=box)
        for corner, name in zip(CORNERS, names, strict=False)
    ]
    for child, parents in enumerate(structure):
        for parent in parents:
            arrow = {
                "arrowstyle": "-|>",
                "color": COLOURS["blue"],
                "linewidth": 2,
                "mutation_scale": 18,
                "patchA": labels[parent].get_bbox_patch(),
                "patchB": labels[child].get_bbox_patch(),
            }
            ax.annotate("", CORNERS[child], CORNERS[parent], arrowprops=arrow, zorder=4)
    ax.set_title(title, loc="center")
    ax.set_axis_off()
