"""Notebooks that show a student's text, in which nothing can run or act."""

import json
import re
from typing import Any


def inert(text: str) -> str:
    """Markdown that shows `text` as it is: no HTML, link or formula in it can act."""
    escaped = re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", text)
    return f'<div class="tex2jax_ignore" style="white-space: pre-wrap">{escaped}</div>'


def cell(kind: str, source: str, output: str = "", **nbgrader: Any) -> dict[str, Any]:
    made: dict[str, Any] = {"cell_type": kind, "source": source, "metadata": {}}
    if nbgrader:
        plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        made["metadata"]["nbgrader"] = plain | nbgrader
    if kind == "code":
        stream = {"output_type": "stream", "name": "stdout", "text": output}
        made |= {"execution_count": None, "outputs": [stream] * bool(output)}
    return made


def as_notebook(cells: list[dict[str, Any]]) -> str:
    metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    numbered = [each | {"id": f"cell-{number}"} for number, each in enumerate(cells)]
    return json.dumps({"cells": numbered, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})
