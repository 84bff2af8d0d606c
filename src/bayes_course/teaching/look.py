"""The course's one look, and `show`, which gives every figure its alt text."""

import base64
import io

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from IPython import get_ipython
from IPython.display import display
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
COLOURS = {
    "blue": "#0072B2",
    "orange": "#E69F00",
    "green": "#009E73",
    "red": "#D55E00",
    "sky": "#56B4E9",
    "pink": "#CC79A7",
    "grey": "#B8BEC4",
    "ink": "#1F2933",
}

# Figures bring their own white background, so they read the same in a dark theme.
mpl.rcParams.update(
    {
        "figure.figsize": (7, 3.8),
        "figure.facecolor": "white",
        "font.size": 11,
        "axes.prop_cycle": mpl.rcsetup.cycler(color=list(COLOURS.values())),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 12,
        "legend.frameon": False,
        "lines.linewidth": 2,
    }
)
np.set_printoptions(legacy="1.25")  # 0.5, not np.float64(0.5)

DPI = 120
SCREEN_DPI = 96


def show(alt: str, figure: Figure | Axes | None = None) -> None:
    """Display a figure (the current one by default). `alt` states what it shows, in words."""
    figure = (figure and figure.get_figure(root=True)) or plt.gcf()
    if (shell := get_ipython()) and "text/html" not in shell.display_formatter.active_types:
        plt.close(figure)  # a terminal, or the grader, where nobody would see the picture
        return print(alt)
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=DPI, bbox_inches="tight", pad_inches=0.15)
    plt.close(figure)
    pixels = int.from_bytes(png.getvalue()[16:20])
    image = Markup(
        '<img alt="{}" width="{}" style="max-width:100%;height:auto" '
        'src="data:image/png;base64,{}">'
    ).format(alt, pixels * SCREEN_DPI // DPI, base64.b64encode(png.getvalue()).decode())
    display({"text/html": str(image), "text/plain": alt}, raw=True)
