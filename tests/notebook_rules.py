"""Run a notebook in a real kernel, and list what is wrong with it."""

import re
import subprocess

import nbformat
from nbclient import NotebookClient

import prose

# The worked examples in docstrings must be true as well.
DOCTESTS = """
import doctest, numpy
numpy.set_printoptions(legacy="1.25")
assert not doctest.testmod(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).failed
"""


def execute(path, doctests=True):
    nb = nbformat.read(path, as_version=4)
    nb.cells.append(nbformat.v4.new_code_cell(DOCTESTS * doctests))
    run(nb, path.parent)
    nb.cells.pop()
    return nb


def run(nb, folder, **options):
    client = NotebookClient(nb, timeout=300, resources={"metadata": {"path": folder}}, **options)
    client.execute(stderr=subprocess.DEVNULL)


def faults(nb):
    found = prose.unsupported(nb)
    for cell in nb.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            html = data.get("text/html", "")
            if output.get("name") == "stderr":
                found.append(f"a warning in cell {cell.id}: {output.text[:200]}")
            if any(kind.startswith("image/") for kind in data):
                found.append(f"a figure without show() in cell {cell.id}")
            if html.count("<img ") != len(re.findall(r'<img alt="[^"]{30,}"', html)):
                found.append(f"a figure without alt text in cell {cell.id}")
            if 'data-state="not ' in html and "share_of_yes" not in html:  # wrong on purpose
                found.append(f"a failing check in cell {cell.id}")
    return found
