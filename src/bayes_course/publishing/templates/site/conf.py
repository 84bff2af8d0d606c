"""Sphinx's settings for the course's website."""

from typing import Any

from docutils import nodes
from latex2mathml.converter import convert

project = html_title = "Conditional probability and Naive Bayes"
author = "the bayes-course authors"
copyright = "2027, MIT licence"
extensions = ["myst_nb"]
exclude_patterns = ["_build"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 2

nb_execution_mode = "force"
nb_execution_excludepatterns = ["exercises/*/*"]
nb_execution_timeout = 300
nb_execution_raise_on_error = True
nb_merge_streams = True
# A widget needs a kernel, so show the still picture that comes with it.
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]
nb_ipywidgets_js: dict[str, Any] = {}

html_theme = "sphinx_book_theme"
html_theme_options = {
    "navbar_persistent": [],
    "use_download_button": False,
    "use_fullscreen_button": False,
    "pygments_light_style": "a11y-high-contrast-light",
    "pygments_dark_style": "a11y-high-contrast-dark",
}
html_static_path = ["_static"]
html_css_files = ["course.css"]
html_copy_source = False
html_math_renderer = "mathml"


def _as_mathml(writer: Any, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, where MathJax would have to be fetched."""
    block = isinstance(node, nodes.math_block)
    mathml = convert(node.astext(), display="block" if block else "inline")
    writer.body.append(f'<div class="formula" tabindex="0">{mathml}</div>' if block else mathml)
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (_as_mathml, None), (_as_mathml, None))
