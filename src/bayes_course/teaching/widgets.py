"""Sliders and boxes that redraw a picture."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets
from IPython.display import display
from IPython.utils.capture import capture_output
from markupsafe import Markup

from . import look  # noqa: F401  (the first picture must already have the course's look)

_NUMBER = re.compile(r"[^\w.,-]*(-?\d*[.,]?\d+(?:e-?\d+)?) ?(?:%|[a-z]+)?")  # 12, 5%, × 1.5, 2 mm


def slider(label: str, values: Sequence[Any], start: Any, text: str = "{}") -> ipywidgets.Widget:
    """A slider over `values`, each shown as `text.format(value)`. It starts nearest to `start`."""
    values = list(values)
    start = (
        values[values.index(start)]
        if start in values
        else min(values, key=lambda v: abs(v - start))
    )
    options = [(text.format(value), value) for value in values]
    widget = ipywidgets.SelectionSlider(description=label, options=options, value=start)
    widget.label = text.format(start)  # ipywidgets leaves it empty for the first option
    return widget


def explore(draw: Callable[..., None], **controls: Any) -> None:
    """Call `draw` with the controls' values now, and again whenever one of them changes.

    A control is a `slider`, a list (a menu), a bool (a tick box), a string (a text box) or any
    ipywidget. Whatever `draw` shows, displays or prints is the picture. A reader with no kernel
    gets the first picture as a still.
    """
    inputs = {name: _control(name, control) for name, control in controls.items()}
    picture = ipywidgets.HTML()
    picture.add_class("jp-RenderedHTMLCommon")

    def redraw(_change: object = None) -> str:
        with capture_output(stderr=False) as drawn:
            draw(**{name: control.value for name, control in inputs.items()})
        parts = [Markup(o.data.get("text/html", "")) for o in drawn.outputs]
        if drawn.stdout:
            parts.append(Markup('<pre style="white-space:pre-wrap">{}</pre>').format(drawn.stdout))
        picture.value = str(Markup().join(parts))
        return "\n".join([*(o.data.get("text/plain", "") for o in drawn.outputs), drawn.stdout])

    words = redraw()
    for control in inputs.values():
        control.observe(redraw, "value")
    live = ipywidgets.VBox([*map(_row, inputs.values()), picture])._repr_mimebundle_()
    settings = "; ".join(
        f"{control.description}: {getattr(control, 'label', control.value)}"
        for control in inputs.values()
    )
    caption = Markup("<p><em>A still picture ({}). Run the notebook to change it.</em></p>")
    still = picture.value + str(caption.format(settings))
    display({**live, "text/html": still, "text/plain": f"{words}\n{settings}"}, raw=True)


def _control(name: str, control: Any) -> ipywidgets.Widget:
    widget = ipywidgets.interactive.widget_from_abbrev(control) or control
    widget.description = widget.description or name.replace("_", " ")
    widget.style.description_width = "14em"
    widget.layout.width = "min(40em, 98%)"
    if widget.has_trait("continuous_update"):
        widget.continuous_update = False
    return widget


def _row(control: ipywidgets.Widget) -> ipywidgets.Widget:
    """A slider's own readout can be typed in, but ignores it. So it gets a box that doesn't."""
    if not isinstance(control, ipywidgets.SelectionSlider):
        return control
    labels = [str(o[0] if isinstance(o, tuple) else o) for o in control.options]
    box = ipywidgets.Text(control.label, continuous_update=False, layout={"width": "8.5em"})
    box.tooltip = f"Type a value for: {control.description}"
    control.readout, control.layout.width = False, "32em"

    def follow_slider(_change: object = None) -> None:
        box.value = labels[control.index]

    def follow_box(_change: object) -> None:
        control.index = _meant(box.value, labels, otherwise=control.index)
        follow_slider()

    control.observe(follow_slider, "index")
    box.observe(follow_box, "value")
    return ipywidgets.HBox([control, box])


def _meant(typed: str, labels: list[str], otherwise: int) -> int:
    """The place of the label that was typed, or else of the one with the nearest number."""
    typed, labels = typed.strip().lower(), [label.lower() for label in labels]
    if typed in labels:
        return labels.index(typed)
    wanted = _number_in(typed)
    numbers = {at: n for at, label in enumerate(labels) if (n := _number_in(label)) is not None}
    if wanted is None or not numbers:
        return otherwise
    return min(numbers, key=lambda at: abs(numbers[at] - wanted))


def _number_in(text: str) -> float | None:
    text = re.sub(r"(?<=[1-9]),(?=\d{3}\b)", "", text)  # 4,000 is four thousand, but 0,5 a half
    found = _NUMBER.fullmatch(text)
    return float(found[1].replace(",", ".")) if found else None
