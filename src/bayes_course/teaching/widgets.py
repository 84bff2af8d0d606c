"""Sliders and boxes that redraw a picture."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets
from IPython.display import display
from IPython.utils.capture import capture_output
from markupsafe import Markup

from . import look  # noqa: F401  (the first picture must already have the course's look)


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
    live = ipywidgets.VBox([*inputs.values(), picture])._repr_mimebundle_()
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
