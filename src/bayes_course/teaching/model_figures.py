"""Pictures of what a fitted model believes: the shape of a Gaussian, and a network's arrows."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .independence_figures import draw_arrows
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
    arrows = [(names[p], names[child]) for child, parents in enumerate(structure) for p in parents]
    draw_arrows(ax, dict(zip(names, CORNERS, strict=False)), arrows)
    ax.set_title(title, loc="center")
