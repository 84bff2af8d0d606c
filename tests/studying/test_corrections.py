"""Taking a correction keeps every word that the learner typed, and brings every word of ours."""

import copy
import random

import nbformat
import pytest

from bayes_course.notebooks import corrections

from helpers import blank, cell, new_cell


def stamped(nb):
    nb["metadata"]["bayes_course"] |= corrections.stamp_of(nb["cells"])
    return nb


def meddle(nb, rng, who):
    """Edit, add and delete some cells. Returns the new texts."""
    texts = []
    for number in range(rng.randrange(1, 7)):
        cells, text = nb["cells"], f"{who} wrote {number}"
        at = rng.randrange(len(cells))
        match rng.choice(["edit", "edit", "add", "delete", "paste"]):
            case "edit":
                cells[at]["source"] += f"\n{text}"
            case "add":
                kind = rng.choice(["code", "markdown"])
                cells.insert(at, new_cell(text, kind) | {"id": f"{who}{number}"})
            case "paste" if who == "learner":
                cells.insert(at, cells[at] | {"id": f"{who}{number}", "source": text})
            case _:
                del cells[at]
        texts.append(text)
    return [text for text in texts if any(text in each["source"] for each in nb["cells"])]


@pytest.mark.parametrize("seed", range(200))
def test_both_sides_changes_survive(seed):
    rng, mine, original = random.Random(seed), blank(), blank()
    typed, written = meddle(mine, rng, "learner"), meddle(original, rng, "author")
    if seed % 4 == 0:  # as some editors do
        for number, each in enumerate(mine["cells"]):
            each["id"] = f"renamed{number}"
    merged = corrections.corrected(mine, stamped(original))
    text = "\n".join(each["source"] for each in merged["cells"])
    assert all(text.count(words) == 1 for words in typed + written)
    assert len(merged["cells"]) <= len(original["cells"]) + 2 * len(typed)
    assert len({each["id"] for each in merged["cells"]}) == len(merged["cells"])
    nbformat.validate(merged)
    assert not corrections.is_behind(merged, original)
    again = corrections.corrected(copy.deepcopy(merged), original)
    assert [each["source"] for each in again["cells"]] == [c["source"] for c in merged["cells"]]


def test_an_answer_comes_after_its_corrected_stub_and_keeps_its_label():
    mine, original = blank(), blank()
    cell(mine, "bayes_given")["source"] = "mine"
    cell(original, "bayes_given")["source"] = "a new stub"
    cells = corrections.corrected(mine, stamped(original))["cells"]
    at = [each["source"] for each in cells].index("mine")
    assert cells[at - 1]["source"] == "a new stub" and "nbgrader" not in cells[at - 1]["metadata"]
    assert cells[at]["metadata"]["nbgrader"]["grade_id"] == "bayes_given"


def test_a_notebook_of_version_1_keeps_its_answers_and_its_code():
    mine, original = blank(), blank()
    del mine["metadata"]["bayes_course"]["cells"]
    cell(mine, "bayes_given")["source"] = "my answer"
    cell(mine, "columnist")["source"] = "my words"
    mine["cells"][1]["source"] += "\nimport math"
    original["cells"][0]["source"] = "# Corrected"
    assert corrections.is_behind(mine, stamped(original))
    sources = [each["source"] for each in corrections.corrected(mine, original)["cells"]]
    assert sources[0] == "# Corrected" and sources[2].endswith("import math")
    assert {"my answer", "my words"} < set(sources) and len(sources) == len(mine["cells"]) + 1
