"""`check` in a real kernel, and the grader, agree. Set STYLED_NOTEBOOKS for a longer run."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import nbformat
from nbclient import NotebookClient

from bayes_course.classroom.settings import Classroom
from bayes_course.cli.grade import grade
from bayes_course.simulation.students import RIGHT

import styles
from helpers import OTHER_UNIT, UNIT, hand_in

COUNT = int(os.environ.get("STYLED_NOTEBOOKS", 40))
VERDICT = re.compile(r"(Correct|Not yet|Not attempted): `(\w+)`.*(?:\nLikely mistake: (.*)\.)?")


def run_all(nb, folder):
    """The notebook as it is saved after Restart & Run All, going on past errors."""
    folder.mkdir()
    nb = nbformat.reads(json.dumps(nb), 4)
    client = NotebookClient(nb, allow_errors=True, resources={"metadata": {"path": folder}})
    return client.execute(stderr=subprocess.DEVNULL)


def said_by_check(nb):
    """The state and the named mistake of each exercise, at its last check."""
    outputs = [output for cell in nb.cells for output in cell.get("outputs", [])]
    found = [VERDICT.match(output.get("data", {}).get("text/plain", "")) for output in outputs]
    return {said[2]: (said[1].lower(), said[3] or "") for said in found if said}


def test_the_grader_says_what_check_said(root):
    made = [styles.styled((UNIT, OTHER_UNIT)[seed % 2], seed) for seed in range(COUNT)]
    folders = [root / "exercises" / f"student-{seed}" for seed in range(COUNT)]
    with ThreadPoolExecutor(os.cpu_count()) as kernels:
        saved = list(kernels.map(run_all, [nb for nb, _ in made], folders))
    # Half are handed in without outputs, so that nothing can rest on those.
    work = {f"{n}/w.ipynb": saved[n] if n % 4 < 2 else made[n][0] for n in range(COUNT)}

    totals = grade(Classroom.load(root), hand_in(root.parent / "in", work))

    assert len(totals) == COUNT
    differences, passed = [], set()
    for total in totals:
        plans, checked = made[int(total.student)][1], said_by_check(saved[int(total.student)])
        for mark in (line.mark for line in total.lines if not line.mark.written):
            style, plan = plans[mark.question]
            assert (checked[mark.question][0] == "correct") == (plan == RIGHT), style
            if (mark.state, mark.mistake) != checked[mark.question]:
                differences.append((total.student, style, mark.state, mark.mistake, plan))
            if plan == RIGHT:
                passed.add(style)
    assert differences == []
    assert len(passed) > 0.8 * len(styles.STYLES)
