"""Arrow diagrams, and the picture of how a mix of groups sets an overall rate."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from .look import COLOURS, show


def arrow_diagram(
    places: dict[str, tuple[float, float]], arrows: Sequence[tuple[str, str]], alt: str
) -> None:
    """Named boxes at their (x, y) places, with an arrow for each (cause, effect)."""
    xs, ys = zip(*places.values(), strict=True)
    width, height = max(xs) - min(xs) + 1.2, max(ys) - min(ys) + 0.4
    _, axes = plt.subplots(figsize=(1.7 * width, 1.5 * height))
    draw_arrows(axes, places, arrows)
    axes.set(xlim=(min(xs) - 0.6, max(xs) + 0.6), ylim=(min(ys) - 0.2, max(ys) + 0.2))
    show(alt)


def draw_arrows(
    axes: Axes, places: dict[str, tuple[float, float]], arrows: Sequence[tuple[str, str]]
) -> None:
    box = {"boxstyle": "round,pad=0.5", "facecolor": "#EEF1F4", "edgecolor": COLOURS["ink"]}
    labels = {
        name: axes.text(x, y, name, ha="center", va="center", size=12, bbox=box)
        for name, (x, y) in places.items()
    }
    for cause, effect in arrows:
        style = {
            "arrowstyle": "-|>,head_width=0.3,head_length=0.6",
            "color": COLOURS["blue"],
            "linewidth": 2,
            "patchA": labels[cause].get_bbox_patch(),
            "patchB": labels[effect].get_bbox_patch(),
            "shrinkA": 4,
            "shrinkB": 4,
        }
        axes.annotate("", places[effect], places[cause], arrowprops=style)
    axes.set_axis_off()


def mix_of_ages(shares: pd.DataFrame, rates: pd.DataFrame) -> None:
    """A panel per column: a bar per age group, as wide as its share and as tall as its rate."""
    _, panels = plt.subplots(1, len(shares.columns), figsize=(7.6, 3.2), sharey=True)
    findings = []
    for axes, name in zip(panels, shares.columns, strict=True):
        widths, heights = shares[name], rates[name]
        overall = (widths * heights).sum()
        fills = [COLOURS[colour] for colour in ("sky", "blue", "orange")]
        bars = axes.bar(widths.cumsum() - widths, heights, widths, align="edge", color=fills)
        line = axes.axhline(overall, color=COLOURS["ink"], linestyle="--")
        findings.append(f"{name}: {overall:.1%} die")
        axes.set(title=findings[-1], xlabel="share of the women", xlim=(0, 1), ylim=(0, 1))
        axes.set_xticks([0, 0.5, 1], ["0", "1/2", "1"])
    panels[0].set_ylabel("death rate")
    panels[0].legend([*bars, line], [*shares.index, "all ages"], loc="upper left")
    show(f"Death rates by age, each bar as wide as its age group. {'; '.join(findings)}.")


def two_test_mosaics(crowds: dict[str, tuple[float, float]]) -> None:
    """A mosaic for each crowd, from its P(one test is positive) and P(both are positive)."""
    _, panels = plt.subplots(1, len(crowds), figsize=(8.4, 2.6), sharey=True)
    findings = []
    for axes, (name, (one, both)) in zip(panels, crowds.items(), strict=True):
        widths, heights = [1 - one, one], [(one - both) / (1 - one), both / one]
        for tops, colour in [([1.0, 1.0], "sky"), (heights, "orange")]:
            fill = COLOURS[colour]
            axes.bar([0, 1 - one], tops, widths, align="edge", color=fill, edgecolor="white")
        axes.set_xticks([(1 - one) / 2, 1 - one / 2], ["−", "+"])
        axes.set(xlabel="first test", xlim=(0, 1), ylim=(0, 1))
        axes.set_title(f"{name}\n{heights[0]:.1%} after −, {heights[1]:.1%} after +", size=10)
        findings.append(
            f"{name}, {heights[0]:.1%} after a negative, {heights[1]:.1%} after a positive"
        )
    panels[0].set_ylabel("second test + (orange)")
    show(f"The chance of a positive second test: {'; '.join(findings)}.")
