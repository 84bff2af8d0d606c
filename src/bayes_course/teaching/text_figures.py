"""The picture of a text's words pushing a verdict one way or the other."""

import re

import matplotlib.pyplot as plt
import pandas as pd

from .look import COLOURS, show

MOST_WORDS = 10
LONGEST_LABEL = 22


def push_chart(start: float, pushes: pd.Series, classes: tuple[str, str]) -> None:
    """A staircase from the prior log odds, `start`, through each word's push, to the verdict.

    A positive push favours the second of `classes`. The weakest words of a long text share a bar.
    """
    pushes = pushes.sort_values(key=abs, ascending=False)
    steps = [(_label(str(word)), push) for word, push in pushes.iloc[:MOST_WORDS].items()]
    if len(rest := pushes.iloc[MOST_WORDS:]):
        steps.append((f"({len(rest)} more)", rest.sum()))
    total = start + pushes.sum()

    _, axes = plt.subplots(figsize=(6.4, 1.3 + 0.3 * len(steps)))
    rows = [("(prior)", 0.0, start, "grey")]
    for word, push in steps:
        rows.append((word, rows[-1][1] + rows[-1][2], push, "orange" if push > 0 else "blue"))
    rows.append(("(total)", 0.0, total, "ink"))
    names, lefts, widths, colours = zip(*rows, strict=True)
    axes.use_sticky_edges = False
    axes.barh(range(len(rows)), widths, left=lefts, color=[COLOURS[c] for c in colours])
    axes.axvline(0, color=COLOURS["ink"], linewidth=1)
    labels = [f"{name}  {width:+.1f}" for name, width in zip(names, widths, strict=True)]
    axes.set_yticks(range(len(rows)), labels, parse_math=False)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.invert_yaxis()
    axes.set_xlabel(f"← {classes[0]}        log odds        {classes[1]} →")
    side = classes[1] if total >= 0 else classes[0]
    show(f"The log odds end on the side of {side}. Bars: {'; '.join(labels)}.")


def _label(word: str) -> str:
    """Short enough for the margin, and in letters that the font is sure to have."""
    word = re.sub(r"[^ -~\u00a1-\u017f]", "?", word)
    return word if len(word) <= LONGEST_LABEL else word[: LONGEST_LABEL - 1] + "…"
