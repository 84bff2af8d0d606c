"""The three pictures of conditioning that the whole course shares.

Each shows itself, with alt text made from its counts; `alt` puts the finding in front of that.
Given an `ax`, it only draws there, and the caller shows the figure.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch, Rectangle
from statsmodels.graphics.mosaicplot import mosaic

from .look import COLOURS, show

_FILLS = [COLOURS[name] for name in ("blue", "orange", "green", "pink", "sky", "red")]


def count_mosaic(
    data: pd.DataFrame,
    columns: Sequence[str],
    given: dict[str, Any] | None = None,
    order: dict[str, Sequence[Any]] | None = None,
    alt: str = "",
    ax: Axes | None = None,
) -> None:
    """A statsmodels mosaic of two or three columns, with a count on each tile.

    The first column splits the width, the second the height, and the last gives the colour.
    Tiles that match `given` are outlined and the others fade. `order` orders a column's values.
    """
    axes = ax or plt.subplots(figsize=(6.4, 3.9))[1]
    levels = [list((order or {}).get(c, sorted(data[c].dropna().unique()))) for c in columns]
    tally = data.value_counts(list(columns))
    counts = {tuple(map(str, key)): int(tally.get(key, 0)) for key in product(*levels)}
    fills = {str(value): _FILLS[i % len(_FILLS)] for i, value in enumerate(levels[-1])}

    def chosen(key: tuple[str, ...]) -> bool:
        return all(key[columns.index(c)] == str(value) for c, value in (given or {}).items())

    _, tiles = mosaic(
        counts,
        ax=axes,
        gap=[0.025, 0.018, 0.006][: len(columns)],
        axes_label=False,
        labelizer=lambda key: "",
        properties=lambda key: {"facecolor": fills[key[-1]], "alpha": 1 if chosen(key) else 0.22},
    )
    for key, (x, y, width, height) in tiles.items():
        if given and chosen(key) and counts[key]:
            outline = {"edgecolor": COLOURS["ink"], "linewidth": 2, "clip_on": False}
            axes.add_patch(Rectangle((x, y), width, height, fill=False, **outline))  # type: ignore[arg-type]
        if counts[key]:
            dark = chosen(key) and sum(to_rgb(fills[key[-1]])) < 1.16
            _label_tile(axes, f"{counts[key]:,}", tiles[key], "white" if dark else "black")

    totals = [sum(n for key, n in counts.items() if key[0] == str(v)) for v in levels[0]]
    names = [f"{value}\n({total:,})" for value, total in zip(levels[0], totals, strict=True)]
    axes.set_xticks([_middle(tiles, (str(value),), 0) for value in levels[0]], names)
    axes.set_xlabel(columns[0])
    if len(columns) == 3:
        rows = [_middle(tiles, (str(levels[0][0]), str(value)), 1) for value in levels[1]]
        axes.set_yticks(rows, [str(value) for value in levels[1]])
        axes.set_ylabel(columns[1])
    else:
        axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0", "1/4", "1/2", "3/4", "1"])
        axes.set_ylabel("share of the column")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, pad=6)
    legend = [Patch(facecolor=fill, label=value) for value, fill in reversed(fills.items())]
    axes.legend(handles=legend, title=columns[-1], loc="upper left", bbox_to_anchor=(1.01, 1))
    if ax is None:
        listed = "; ".join(f"{', '.join(key)}: {n}" for key, n in counts.items())
        show(f"{alt} Mosaic plot of {' and '.join(columns)}. {listed}.".strip())


def _middle(tiles: dict[tuple[str, ...], Any], start: tuple[str, ...], axis: int) -> float:
    boxes = [box for key, box in tiles.items() if key[: len(start)] == start]
    return (min(b[axis] for b in boxes) + max(b[axis] + b[axis + 2] for b in boxes)) / 2


def _label_tile(axes: Axes, text: str, tile: Sequence[float], colour: str) -> None:
    """A count in the middle of its tile, on a white tag if the tile is too small to hold it."""
    x, y, width, height = tile
    fits = width * axes.bbox.width > 10 * len(text) and height * axes.bbox.height > 15
    tag = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "0.6"}
    style: dict[str, Any] = {"color": colour} if fits else {"size": 8, "bbox": tag}
    axes.text(x + width / 2, y + height / 2, text, ha="center", va="center_baseline", **style)


def icon_array(
    groups: dict[str, int],
    highlight: Sequence[str] = (),
    colours: Sequence[str] = ("red", "pink", "blue", "grey"),
    alt: str = "",
    ax: Axes | None = None,
) -> None:
    """One dot for each person, group by group. Groups outside `highlight` (if given) fade."""
    axes = ax or plt.subplots(figsize=(6.4, 3.6))[1]
    total = sum(groups.values())
    rows = min((1, 2, 4, 5, 10, 20, 25, 50), key=lambda r: abs(r - math.sqrt(total / 2)))
    wide = math.ceil(total / rows)
    pitch = min(axes.bbox.width / wide, axes.bbox.height / rows) * 72 / axes.figure.dpi
    start = 0
    for i, (name, count) in enumerate(groups.items()):
        x, y = np.divmod(np.arange(start, start + count), rows)
        start += count
        axes.plot(
            x,
            -y,
            linestyle="",
            marker="oDso"[i % 4],
            markersize=pitch * (0.6 if i % 4 == 1 else 0.72),
            markeredgewidth=0,
            color=COLOURS[colours[i % len(colours)]],
            alpha=1 if not highlight or name in highlight else 0.25,
            label=f"{count:,} {name}",
        )
    axes.set(xlim=(-0.6, wide - 0.4), ylim=(0.4 - rows, 0.6), aspect="equal")
    axes.set_axis_off()
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, markerscale=13 / pitch)
    if ax is None:
        listed = "; ".join(f"{count} {name}" for name, count in groups.items())
        show(f"{alt} Icon array of {total}: {listed}.".strip())


def frequency_tree(
    branches: dict[str, dict[str, float]],
    highlight: str | None = None,
    noun: str = "people",
    alt: str = "",
    ax: Axes | None = None,
) -> None:
    """A whole group, split twice: `{"ill": {"positive": 8, "negative": 2}, "well": {...}}`.

    Leaves named `highlight` are the ones that the evidence leaves in play.
    """
    leaves = sum(map(len, branches.values()))
    axes = ax or plt.subplots(figsize=(max(7, 1.45 * leaves), 3.4))[1]
    total = sum(sum(split.values()) for split in branches.values())

    def node(at: tuple[float, float], count: float, name: str, lit: bool = False) -> None:
        fill = COLOURS["orange"] if lit else "#EEF1F4"
        box = {"boxstyle": "round,pad=0.45", "facecolor": fill, "edgecolor": COLOURS["ink"]}
        box["linewidth"] = "2" if lit else "0.6"
        axes.text(*at, f"{round(count, 1):,.10g}\n{name}", ha="center", va="center", bbox=box)

    def edge(top: tuple[float, float], bottom: tuple[float, float], part: float, of: float) -> None:
        xs, ys = zip(top, bottom, strict=True)
        axes.plot(xs, ys, color=COLOURS["grey"], linewidth=1.5)
        share = f"{100 * part / of:.3g}%" if of else ""
        tag = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}
        axes.text(sum(xs) / 2, sum(ys) / 2, share, ha="center", va="center", size=10, bbox=tag)

    top, left = ((leaves - 1) / 2, 2), 0
    node(top, total, noun)
    for name, split in branches.items():
        middle, subtotal = (left + (len(split) - 1) / 2, 1), sum(split.values())
        edge(top, middle, subtotal, total)
        node(middle, subtotal, name)
        for leaf, count in split.items():
            edge(middle, (left, 0), count, subtotal)
            node((left, 0), count, leaf, lit=leaf == highlight)
            left += 1
    axes.set(xlim=(-0.5, leaves - 0.5), ylim=(-0.25, 2.25))
    axes.set_axis_off()
    if ax is None:
        listed = "; ".join(
            f"{sum(split.values()):g} {name}, of whom "
            + " and ".join(f"{count:g} {leaf}" for leaf, count in split.items())
            for name, split in branches.items()
        )
        show(f"{alt} Frequency tree of {total:g} {noun}: {listed}.".strip())
