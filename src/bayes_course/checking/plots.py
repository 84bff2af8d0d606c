"""Read what a plot shows, for the observers of exercises that draw."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle


def axes_of(result: Any) -> Axes:
    """The axes in what a function returned: an Axes, a Figure, or a tuple that holds one."""
    for item in result if isinstance(result, tuple | list) else [result]:
        if isinstance(item, Axes):
            return item
        if isinstance(item, Figure) and item.axes:
            return item.axes[0]
    raise TypeError(f"Return the figure or its axes, not a {type(result).__name__}.")


def lone_axes_of(result: Any) -> Axes:
    """As `axes_of`, for a result that the next cell passes to `show`, which takes no tuple."""
    if isinstance(result, tuple | list):
        raise TypeError(
            f"Return the figure alone, not a {type(result).__name__}. `mosaic` and `plt.subplots` "
            "each give two things, of which the figure is the first."
        )
    return axes_of(result)


def rectangles(result: Any) -> list[tuple[float, float, float, float]]:
    """The (x, y, width, height) of every tile or bar, in the order drawn."""
    patches = [patch for patch in axes_of(result).patches if isinstance(patch, Rectangle)]
    return [(p.get_x(), p.get_y(), p.get_width(), p.get_height()) for p in patches]


def curves(result: Any) -> list[list[list[float]]]:
    """The [x, y] points of every line, then of every scatter."""
    axes = axes_of(result)
    points: list[Any] = [line.get_xydata() for line in axes.lines]
    points += [collection.get_offsets() for collection in axes.collections]
    return [xy.tolist() for xy in points]
