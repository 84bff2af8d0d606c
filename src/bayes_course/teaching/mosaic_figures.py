"""Unit 02's pictures: how a mosaic is cut, and a mosaic beside its table."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.colors import to_rgba

from .figures import count_mosaic
from .look import COLOURS, show

_FILLS = [COLOURS["blue"], COLOURS["orange"]]


def two_cuts(days: pd.DataFrame, alt: str) -> None:
    """The diary as one square, then cut by weather, then cut again by play."""
    counts = pd.crosstab(days["weather"], days["play"])
    totals = counts.sum(axis="columns")
    widths = totals / len(days)
    middles = widths.cumsum() - widths / 2
    _, (whole, once, twice) = plt.subplots(1, 3, figsize=(9.6, 3))
    edges: dict[str, Any] = {"edgecolor": "white", "linewidth": 2}

    square = whole.bar(0.5, 1, 1, color=COLOURS["grey"], **edges)
    whole.bar_label(square, [f"{len(days)} days"], label_type="center")
    columns = once.bar(middles, 1, widths, color=COLOURS["grey"], **edges)
    once.bar_label(columns, totals, label_type="center")
    bottom = 0 * widths
    for play, fill, ink in zip(counts, _FILLS, ["white", "black"], strict=True):
        heights = counts[play] / totals
        tiles = twice.bar(middles, heights, widths, bottom=bottom, color=fill, **edges)
        labels = [f"{count} {play}" for count in counts[play]]
        twice.bar_label(tiles, labels, label_type="center", color=ink)
        bottom = bottom + heights

    titles = ["The whole diary", "First cut: the weather", "Second cut: was there play?"]
    for axes, title in zip((whole, once, twice), titles, strict=True):
        axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[], title=title)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        if axes is not whole:
            axes.set_xticks(middles, counts.index)
    show(alt)


def mosaic_and_table(
    data: pd.DataFrame, columns: Sequence[str], given: dict[str, Any] | None = None, alt: str = ""
) -> None:
    """`count_mosaic` of two columns, and beside it the same counts laid out the same way."""
    across, up = columns
    counts = pd.crosstab(data[up], data[across]).iloc[::-1]
    _, (left, right) = plt.subplots(
        1, 2, figsize=(10, 3.5), width_ratios=[3, 2], gridspec_kw={"wspace": 0.5}
    )
    count_mosaic(data, columns, given, ax=left)

    rows = [["", *counts.columns, "all"]]
    rows += [[name, *row, row.sum()] for name, row in counts.iterrows()]
    rows += [["all", *counts.sum(), counts.to_numpy().sum()]]
    table = right.table([list(map(str, row)) for row in rows], cellLoc="center", loc="center")
    table.auto_set_font_size(False)
    table.set_fontsize(11)
    table.scale(1.1, 2.2)
    for (row, column), cell in table.get_celld().items():
        cell.set_edgecolor(COLOURS["grey"])
        labels = {across: rows[0][column], up: rows[row][0]}
        if given and row and column and given.items() <= labels.items():
            cell.set_facecolor(to_rgba(COLOURS["sky"], 0.35))
            cell.get_text().set_fontweight("bold")
    right.set_axis_off()
    listed = "; ".join(f"{a}, {u}: {n}" for (a, u), n in counts.unstack().items())
    show(f"{alt} Mosaic plot and table of {across} and {up}. {listed}.".strip())
