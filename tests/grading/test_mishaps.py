"""What students really hand in. One class holds them all, as it would on the day."""

import json
import random
import shutil

import pytest
from nbgrader.api import Gradebook

from bayes_course.checking.cases import public
from bayes_course.checking.values import unpack

import edits
from helpers import (
    FULL,
    QUESTION,
    ROOT,
    UNIT,
    answering,
    as_bytes,
    blank,
    cell,
    feedback,
    grade,
    hand_in,
    new_cell,
    notebook,
    run,
    small_course,
    zipped,
)

RATE = "def overall_rate(sizes, rates):\n"
SUM = "sum(n * rates[g] for g, n in sizes.items() if n) / sum(sizes.values())"
PROSE = "The columnist has swapped the two sides of the bar."
RIGHT_RATE = f"{RATE}    return {SUM}"
WITHOUT_RATE, REVIEW = FULL - 4, None
CHECK = [each["id"] for each in blank()["cells"]].index("overall_rate-check")


def edited(edit):
    nb = notebook()
    edit(nb, random.Random(0))
    return nb


def with_cells(nb, *sources, at=None, kind="code"):
    at = len(nb["cells"]) if at is None else at
    nb["cells"][at:at] = [new_cell(source, kind) for source in sources]
    return nb


def rate(source):
    return answering("overall_rate", source)


def changed(label, **fields):
    nb = notebook()
    cell(nb, label).update(fields)
    return nb


def memorised():
    table = {repr(unpack(c.inputs["sizes"])): c.expected for c in public("overall_rate").cases}
    return rate(f"{RATE}    return {table}.get(repr(sizes), 0.5)")


def written_in_a_fresh_cell():
    nb = changed(QUESTION, source="YOUR ANSWER HERE")
    with_cells(nb, "They swapped the two sides.", at=-1, kind="markdown")
    edits.lose_metadata(nb, None)
    return nb


def prose_in(where, source):
    """The written answer's own cell is untouched. `where` counts from the end of the notebook."""
    nb = changed(QUESTION, source="YOUR ANSWER HERE")
    nb["cells"][where]["source"] = f"{source}\n{nb['cells'][where]['source']}"
    return nb


def only_the_code():
    nb = notebook()
    nb["cells"] = [c for c in nb["cells"] if c["cell_type"] == "code"]
    return with_cells(nb, "The columnist is wrong.", at=0, kind="markdown")


def namesakes():
    nb = rate(
        f"def helper(sizes, rates):\n    return {SUM}\n\n{RATE}    return helper(sizes, rates)"
    )
    return with_cells(nb, "def helper(x):\n    return 0")


# Student: (their notebook, their score for code, words in their note).
NOTEBOOKS = {
    "right": (notebook(), FULL, "1 written answer pending"),
    "blank": (blank(), 0, ""),
    "bom": (json.dumps(notebook()).encode("utf-8-sig"), FULL, ""),
    "utf16": (json.dumps(notebook()).encode("utf-16"), FULL, ""),
    "no-metadata": (edited(edits.lose_metadata), FULL, "metadata was lost"),
    "colab": (edited(edits.save_in_colab), FULL, ""),
    "fresh-cell": (edited(edits.answer_in_a_fresh_cell), FULL, "found by its name"),
    "fresh-prose": (written_in_a_fresh_cell(), FULL, "gathered from other cells"),
    "prose-as-code": (changed(QUESTION, cell_type="code"), FULL, "1 written answer pending"),
    "prose-printed": (
        with_cells(changed(QUESTION, source="YOUR ANSWER HERE"), f"print({PROSE!r})", at=-1),
        FULL,
        "1 written answer pending",
    ),
    "prose-in-our-last-cell": (prose_in(-1, PROSE), FULL, "1 written answer pending"),
    "prose-in-the-question": (prose_in(-3, PROSE), FULL, "1 written answer pending"),
    "prose-as-a-comment": (prose_in(-4, f"# {PROSE}"), FULL, "1 written answer pending"),
    "half-started-copy": (
        with_cells(notebook(), f"{RATE}    total = 0\n    raise NotImplementedError()"),
        FULL,
        "2 versions",
    ),
    "import-deleted": (rate(f"{RATE}    return np.float64({SUM})"), FULL, "was added"),
    "helper-as-text": (
        with_cells(
            rate(f"{RATE}    return h(sizes, rates)"),
            f"def h(sizes, rates): return {SUM}",
            kind="raw",
        ),
        FULL,
        "read as code",
    ),
    "later-star-import": (with_cells(notebook(), "from numpy import *"), FULL, ""),
    "later-import": (
        with_cells(rate(f"e = 0\n{RATE}    return e + {SUM}"), "from numpy import e, sum, max"),
        FULL,
        "",
    ),
    "renamed-beside-stub": (
        with_cells(notebook(overall_rate="blank"), RIGHT_RATE.replace("overall_rate", "mine")),
        REVIEW,
        "may be one of: mine",
    ),
    "stray-lines": (rate(f"{RIGHT_RATE}\n>>> overall_rate(1)\n470 * 0.7 = 344"), FULL, ""),
    "answer-as-heading": (
        changed("overall_rate", cell_type="markdown", source=f"# {RIGHT_RATE}"),
        FULL,
        "read as code",
    ),
    "prose-lost": (only_the_code(), FULL, "may be in another cell"),
    "copied": (edited(edits.copy_an_answer_to_the_end), FULL, "A cell was copied"),
    "stub-below": (edited(edits.leave_a_stub_below), FULL, ""),
    "two-versions": (with_cells(rate(f"{RATE}    return 1"), RIGHT_RATE), FULL, "2 versions"),
    "worse-last": (with_cells(notebook(), f"{RATE}    return 1"), FULL, "2 versions"),
    "last-run-above": (
        with_cells(changed("overall_rate", execution_count=20), f"{RATE}    return 1", at=CHECK),
        FULL,
        "in another order",
    ),
    "broken-last": (with_cells(notebook(), f"{RATE}    return (1"), FULL, "2 versions"),
    "check-deleted": (edited(edits.delete_a_check), FULL, "changed or deleted"),
    "imports-deleted": (edited(edits.delete_the_imports), FULL, "changed or deleted"),
    "answer-as-text": (changed("overall_rate", cell_type="markdown"), FULL, "read as code"),
    "renamed": (rate(RIGHT_RATE.replace("overall_rate", "overallRate")), FULL, "renamed"),
    "aliased": (rate(f"def mine(sizes, rates): return {SUM}\noverall_rate = mine"), FULL, ""),
    "lambda": (rate(f"overall_rate = lambda sizes, rates: {SUM}"), FULL, ""),
    "curly-quotes": (rate(f"{RATE}\u00a0   x = “a”\n    return {SUM}"), FULL, "curly quotes"),
    "syntax-error": (rate(f"{RATE}    return (1"), WITHOUT_RATE, ""),
    "helper-namesake": (namesakes(), FULL, ""),
    "helper-mended-later": (
        with_cells(rate(f"K = 2\n{RATE}    return K * {SUM}"), "K = 1"),
        FULL,
        "in another order",
    ),
    "constant-built-up": (
        rate(f"K = {{}}\nfor i in (0, 1):\n    K[i] = i\n{RATE}    return K[1] * {SUM}"),
        FULL,
        "",
    ),
    "warns": (
        rate(f"import numpy\n{RATE}    print(numpy.log(0))\n    return {SUM}"),
        FULL,
        "",
    ),
    **{
        f"scratch-{n}": (with_cells(notebook(), source, at=2), FULL, "cratch work")
        for n, source in enumerate(edits.SCRATCH)
    },
    "needed-statement-hangs": (
        rate(
            f"seen = []\nwhile True:\n    seen.clear()\n{RATE}    seen.append(1)\n    return {SUM}"
        ),
        FULL,
        "without the scratch work",
    ),
    "slow": (rate(f"import time\n{RATE}    time.sleep(0.05)\n    return {SUM}"), FULL, ""),
    "hangs": (
        answering("bayes_given", "def bayes_given(*a):\n    while True: pass"),
        FULL - 5,
        "did not finish",
    ),
    "sleeps": (rate(f"import time\n{RATE}    time.sleep(999)"), WITHOUT_RATE, "did not finish"),
    "eats-memory": (
        rate(f"{RATE}    x = []\n    while True: x.append(bytes(10**8))"),
        WITHOUT_RATE,
        "out of memory",
    ),
    "crashes": (
        answering("bayes_given", "import ctypes\ndef bayes_given(*a): ctypes.string_at(0)"),
        FULL - 5,
        "crashed",
    ),
    "exits": (rate(f"{RATE}    exit()"), WITHOUT_RATE, ""),
    "asks": (rate(f"{RATE}    return float(input())"), WITHOUT_RATE, ""),
    "upsets-the-next": (
        answering("bayes_given", "def bayes_given(*a):\n    pd.Series.unique = None"),
        FULL - 5,
        "",
    ),
    "prints-a-flood": (
        rate(f"{RATE}    for _ in range(2000): print('x' * 10**5)\n    return {SUM}"),
        FULL,
        "",
    ),
    "returns-a-flood": (rate(f"{RATE}    return 'x' * 10**7"), WITHOUT_RATE, "far more data"),
    "floods-the-disk": (
        rate(f"{RATE}    for n in range(10**6): open(str(n), 'w').write('x' * 10**6)"),
        WITHOUT_RATE,
        "too much to disk",
    ),
    "constant": (rate(f"abs = lambda x: 0\n{RATE}    return 0.5"), WITHOUT_RATE, ""),
    "always-nan": (answering("bayes_given", "def bayes_given(*a): return float('nan')"), 15, ""),
    "equals-anything": (
        rate(f"class Any(float):\n    __eq__ = lambda *a: True\n{RATE}    return Any()"),
        WITHOUT_RATE,
        "",
    ),
    "memorised": (memorised(), WITHOUT_RATE, ""),
    "own-module": (rate(f"import mine\n{RATE}    return mine.f(sizes)"), REVIEW, "does not allow"),
    "empty": (b"", REVIEW, "is empty"),
    "cut-short": (as_bytes(notebook())[:3000], REVIEW, "cut short"),
    "pdf": (b"%PDF-1.7 ...", REVIEW, "a PDF"),
    "web-page": (b"<!DOCTYPE html><p>Sign in", REVIEW, "HTML"),
    "lesson": ((ROOT / "lessons" / f"{UNIT}.ipynb").read_bytes(), REVIEW, "a lesson"),
    "deep-json": (b'{"cells":' + b"[" * 10**5, REVIEW, "damaged"),
    "many-cells": (with_cells(notebook(), *["1"] * 1000), REVIEW, "1,000 cells"),
    "many-statements": (with_cells(notebook(), "x = x + 1\n" * 2000), REVIEW, "2,000 top-level"),
    "much-text": (with_cells(notebook(), "#" * 10**6), REVIEW, "1,000,000 characters"),
    "deep-code": (with_cells(notebook(), "x = " + "1 + " * 10**4 + "(" * 999), FULL, ""),
    "pasted-picture": (
        changed(QUESTION, source=f"![](data:image/png;base64,{'A' * 2 * 10**6})"),
        FULL,
        "1 written answer pending",
    ),
    "odd-json": ({"cells": [7, None, {"source": 5}], "metadata": []}, REVIEW, "none of this"),
    "half-a-letter": (with_cells(notebook(), "# \ud800", "x = '\x00'"), FULL, ""),
    "other-week": (notebook("03-bayes-theorem"), "other", ""),
}
FOLDERS = {
    "renamed-file": ({"name (1).ipynb": notebook()}, FULL, ""),
    "saved-as-text": ({"work.ipynb.txt": notebook()}, FULL, ""),
    "wrapped": ({"a/b/work.ipynb": notebook(), "a/notes.pdf": b"%PDF"}, FULL, ""),
    "zipped": ({"w.zip": zipped({"w.ipynb": notebook(), "__MACOSX/._w.ipynb": b"x"})}, FULL, ""),
    "bad-zip": ({"w.zip": b"PK"}, REVIEW, "zip is damaged"),
    "two-uploads": ({"w.ipynb": rate(""), "w (2).ipynb": notebook()}, FULL, "latest attempt"),
    "blank-upload-last": ({"w.ipynb": notebook(), "w (2).ipynb": blank()}, FULL, "latest attempt"),
    "last-upload-broken": ({"w.ipynb": notebook(), "w (2).ipynb": b"{"}, REVIEW, "latest attempt"),
    "checkpoint": ({"w.ipynb": notebook(), ".ipynb_checkpoints/w (9).ipynb": rate("")}, FULL, ""),
    "whole-course": ({"e/1.ipynb": notebook(), "e/3.ipynb": blank("03-bayes-theorem")}, FULL, ""),
    "script": ({"work.py": b"def bayes_given(): pass"}, REVIEW, "not a notebook"),
}
CLASS = {k: ({f"{UNIT}.ipynb": nb}, *rest) for k, (nb, *rest) in NOTEBOOKS.items()} | FOLDERS


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mishaps")
    root = small_course(folder / "course", config="c.Limits.seconds = 1.5")
    work = {f"{who}/{name}": nb for who, (files, *_) in CLASS.items() for name, nb in files.items()}
    rows = grade(root, hand_in(folder / "in", work))
    assert {p: (folder / "in" / p).read_bytes() for p in work} == {
        p: as_bytes(content) for p, content in work.items()
    }
    return root, rows


@pytest.mark.parametrize("student", CLASS)
def test_each_mishap_gets_its_right_result(graded, student):
    root, rows = graded
    row, (_, score, words) = rows[student], CLASS[student]
    if score == "other":
        assert row["assignment"] == "03-bayes-theorem" and row["auto_score"] == row["auto_max"]
        return
    assert row["auto_score"] == ("" if score is REVIEW else str(score)), row
    assert (row["status"] == "review") == (score is REVIEW or student == "prose-lost"), row
    assert row["score"] == ("0" if student == "blank" else "")
    assert words in row["note"]
    assert "pending" in words or words in feedback(root, student)


def test_a_clean_notebook_needs_no_repair(graded):
    rows = graded[1]
    assert (rows["right"]["status"], rows["right"]["note"]) == (
        "graded",
        "1 written answer pending.",
    )
    assert rows["copied"]["status"] == "repaired"


def test_nbgrader_autograde_gives_the_same_marks(graded, tmp_path):
    ours = graded[0]
    root = small_course(tmp_path / "course", config="c.Limits.seconds = 1.5")
    left_out = (
        "scratch-",
        "other-week",
        "script",
        "bad-zip",
        "zipped",
        "wrapped",
        "saved-",
        "whole",
    )
    students = [who for who in CLASS if not who.startswith(left_out)]
    work = {f"{who}/{UNIT}/{name}": nb for who in students for name, nb in CLASS[who][0].items()}
    hand_in(root / "classroom/submitted", work)
    shutil.copy(ours / "classroom/seed", root / "classroom")

    run(root, "autograde", UNIT, module="nbgrader")

    def marks(folder):
        with Gradebook(f"sqlite:///{folder}/classroom/gradebook.db", "bayes") as book:
            found = {who: book.find_submission_notebook(UNIT, UNIT, who) for who in students}
            return {
                who: {g.name: (g.auto_score, g.needs_manual_grade) for g in nb.grades}
                for who, nb in found.items()
            }

    assert marks(root) == marks(ours)
    assert marks(root)["right"]["bayes_given-check"] == (5, False)
