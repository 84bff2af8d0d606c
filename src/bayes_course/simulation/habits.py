"""What a real notebook holds beside its answers: scratch cells, a plot, and saved outputs."""

import base64
import doctest
import io
import random
import re
from functools import cache
from typing import Any

from matplotlib.figure import Figure

from ..checking.messages import Message
from ..checking.states import State
from ..notebooks.statements import read_cell

Json = dict[str, Any]  # a notebook or a cell, as it is saved

PLOTS = 0.25  # the share of students who draw a plot of their own
GO_BACK = 0.5  # the share who run an earlier cell again, after the later ones
_ANY_UNIT = [
    "344 / 470",
    "counts = {'yes': 30, 'no': 10}\n{key: n / sum(counts.values()) for key, n in counts.items()}",
    "%time total = sum(n * n for n in range(1000))",
    "print(reslut)",
]
_WITH_A_TABLE = [
    "{table}.head()",
    "{table}.describe()",
    "for heading in {table}.columns:\n    print(heading, {table}[heading].nunique())",
    "{table}.iloc[:, -1].value_counts(normalize=True)",
]
_PLOT = "import matplotlib.pyplot as plt\n\nplt.bar(['yes', 'no'], [0.3, 0.7])\nplt.show()"
_PLOT_OF_A_TABLE = "{table}.iloc[:, -1].value_counts().head().plot.bar()"


def add_scratch_work(notebook: Json, rng: random.Random) -> None:
    """Two to four cells: an answer tried on its example, a hint, a look at the data, a typo."""
    cells = notebook["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    tables = re.findall(r"^(\w+) = pd\.(?:read_csv|DataFrame)", code[0]["source"], re.M)
    looks = [text.format(table=tables[0]) for text in _WITH_A_TABLE] if tables else []
    anywhere = [(rng.choice(code), source) for source in _ANY_UNIT + looks]
    beside_answers = [(cell, source) for cell in code for source in _tries(cell)]
    chosen = rng.sample(anywhere + beside_answers, rng.randint(2, 4))
    if rng.random() < PLOTS:
        plots = [_PLOT, *(_PLOT_OF_A_TABLE.format(table=table) for table in tables[:1])]
        chosen.append((rng.choice(code), rng.choice(plots)))
    for number, (above, source) in enumerate(chosen):
        cell: Json = {"id": f"scratch-{number}", "cell_type": "code", "source": source}
        cells.insert(cells.index(above) + 1, cell | {"metadata": {}})


def _tries(cell: Json) -> list[str]:
    """What a student might type below an answer's cell."""
    label = cell["metadata"].get("nbgrader", {})
    if not label.get("solution"):
        return []
    examples = doctest.DocTestParser().get_examples(cell["source"].partition('\n    """\n')[0])
    call = "".join(example.source for example in examples)
    return [f"hint({label['grade_id']})", *([call] if call else [])]


def add_outputs(
    notebook: Json, passing: set[str], rng: random.Random, saved: dict[str, Json] | None = None
) -> None:
    """Number the cells as run, and give them outputs of the usual kinds and sizes.

    `saved` is the metadata of each exercise's check.
    """
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for count, cell in enumerate(code, 1):
        cell |= {
            "execution_count": count,
            "outputs": _outputs(cell["source"], passing, saved or {}),
        }
    if rng.random() < GO_BACK:
        rng.choice(code)["execution_count"] = len(code) + 1


def _outputs(source: str, passing: set[str], saved: dict[str, Json]) -> list[Json]:
    metadata = {}
    if checked := re.fullmatch(r"check\((\w+)\)", source):
        message = Message(State.NOT_YET, f"Not yet: `{checked[1]}` goes wrong.")
        if checked[1] in passing:
            message = Message(State.CORRECT, f"Correct: `{checked[1]}` passes all its cases.")
        data = {"text/plain": str(message), "text/html": message.html()}
        metadata = saved.get(checked[1], {})
    elif re.search(r"\b(plot|show|count_mosaic)\b", source) and "def " not in source:
        data = {"text/plain": "<Figure>", "image/png": _picture()}
    elif any(statement.is_expression for statement in read_cell(source)):
        row = "<tr>" + "<td>0.123456</td>" * 6 + "</tr>"
        data = {"text/plain": "0.123456  " * 60, "text/html": f"<table>{row * 10}</table>"}
    else:
        return []
    return [{"output_type": "display_data", "data": data, "metadata": metadata}]


@cache
def _picture() -> str:
    figure, png = Figure(), io.BytesIO()
    figure.subplots().plot(range(50), [n % 7 for n in range(50)])
    figure.savefig(png, format="png")
    return base64.b64encode(png.getvalue()).decode()
