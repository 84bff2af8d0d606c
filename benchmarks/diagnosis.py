"""Runs `check` on beginners' wrong attempts, in real kernels, and reports how well it names them.

    python benchmarks/diagnosis.py [ATTEMPTS.jsonl] [--record]

Each line has an `exercise`, the attempt's `code`, its `category` and its writer's account of the
`mistake`. `--record` adds what `check` `said`, for a judge, who then adds a `verdict`: true,
false or none. A verdict counts only while `check` still offers the same causes.
"""

import json
import re
import statistics
import subprocess
import time
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Any

import click
import nbformat
from nbclient import NotebookClient

from bayes_course import course
from bayes_course.checking.cases import public
from bayes_course.notebooks import reading

Attempt = dict[str, Any]
CHECK = "check({})"


def cells_for(attempt: Attempt, handout: list[str]) -> list[str]:
    """The exercise's notebook as far as its stub, and then the attempt and its check."""
    name = attempt["exercise"]
    given = [cell for cell in handout[: handout.index(CHECK.format(name))] if cell]
    given = [cell for cell in given if not cell.startswith("check(")]
    return ["%reset -f", *given, attempt["code"], CHECK.format(name)]


def run(root: Path, unit: str, attempts: list[Attempt]) -> list[tuple[str, float]]:
    """What `check` says of each, and the seconds that it takes."""
    blank = course.blank(course.notebook(root / "exercises", unit))
    handout = reading.read(blank.read_bytes()).code()
    sources = [cell for attempt in attempts for cell in cells_for(attempt, handout)]
    nb = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    starts, ends = [], []
    NotebookClient(
        nb,
        allow_errors=True,
        resources={"metadata": {"path": root / "lessons"}},
        on_cell_execute=lambda **_: starts.append(time.perf_counter()),
        on_cell_executed=lambda **_: ends.append(time.perf_counter()),
    ).execute(stderr=subprocess.DEVNULL)
    return [
        (cell.outputs[-1].data["text/plain"], end - start)
        for cell, start, end in zip(nb.cells, starts, ends, strict=True)
        if cell.source.startswith("check(")
    ]


def causes_part(message: str, exercise: str) -> str:
    """All that comes before the failing case."""
    first_input = next(iter(public(exercise).cases[0].inputs))
    return message.partition(f"\n{first_input}:")[0]


def causes(said: str) -> list[str]:
    return re.findall(r"^Likely mistake: (.*)", said, re.M)


@click.command()
@click.argument("path", type=Path, default=Path(__file__).with_name("attempts.jsonl"))
@click.option("--record", is_flag=True, help="Write what check says into the file.")
def main(path: Path, record: bool) -> None:
    attempts = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    seconds, verdicts = [], Counter[str]()
    for unit, group in groupby(attempts, key=lambda attempt: public(attempt["exercise"]).unit):
        theirs = list(group)
        for attempt, (message, taken) in zip(theirs, run(course.root(), unit, theirs), strict=True):
            said = causes_part(message, attempt["exercise"])
            if causes(said) != causes(attempt.get("said", "")):
                attempt.pop("verdict", None)
            attempt["said"] = said
            verdicts[attempt.get("verdict", "not judged")] += 1
            seconds.append(taken)
    for verdict, count in verdicts.most_common():
        print(f"{verdict}: {count} of {len(attempts)}, {count / len(attempts):.1%}")
    print(f"check: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    if record:
        lines = (json.dumps(attempt, ensure_ascii=False) + "\n" for attempt in attempts)
        path.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
