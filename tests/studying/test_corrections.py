"""Taking a correction keeps every word that the learner typed, and brings every word of ours."""

import copy
import random
import re

import nbformat
import pytest

from bayes_course.notebooks import corrections

from helpers import OTHER_UNIT, UNIT, blank, cell, new_cell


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
                lines = cells[at]["source"].split("\n")
                start = rng.randint(0, len(lines))
                lines[start : start + rng.randrange(3)] = [text]
                cells[at]["source"] = "\n".join(lines)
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
    assert len(merged["cells"]) <= len(original["cells"]) + 6
    assert len({each["id"] for each in merged["cells"]}) == len(merged["cells"])
    nbformat.validate(merged)
    assert not corrections.is_behind(merged, original)
    again = corrections.corrected(copy.deepcopy(merged), original)
    assert [each["source"] for each in again["cells"]] == [c["source"] for c in merged["cells"]]


def test_a_corrected_docstring_goes_into_the_answer():
    mine, original = blank(), blank()
    stub, raising = cell(mine, "bayes_given")["source"], "raise NotImplementedError()"
    cell(mine, "bayes_given")["source"] = "# mine\n" + stub.replace(raising, "return 1")
    cell(original, "bayes_given")["source"] = stub.replace("The share", "The fraction")
    merged = corrections.corrected(mine, stamped(original))
    wanted = "# mine\n" + stub.replace(raising, "return 1").replace("The share", "The fraction")
    assert cell(merged, "bayes_given")["source"] == wanted != cell(mine, "bayes_given")["source"]
    assert len(merged["cells"]) == len(mine["cells"])


def test_where_changes_clash_ours_is_a_note_that_cannot_be_run():
    mine, original = blank(), blank()
    cell(mine, "bayes_given")["source"] = "mine"
    cell(original, "bayes_given")["source"] = "def bayes_given(table): ..."
    cells = corrections.corrected(mine, stamped(original))["cells"]
    at = [each["source"] for each in cells].index("mine")
    note = cells[at - 1]
    assert note["cell_type"] == "markdown" and "\n> def bayes_given(table)" in note["source"]
    assert cells[at]["metadata"]["nbgrader"]["grade_id"] == "bayes_given"


@pytest.mark.parametrize("unit", [UNIT, OTHER_UNIT])
def test_a_notebook_of_version_1_gets_the_new_text_with_no_cell_doubled(unit):
    mine, original = blank(unit), blank(unit)
    del mine["metadata"]["bayes_course"]["cells"]
    mine["metadata"]["bayes_course"]["untouched"] = "older"
    mine["cells"][1]["source"] = mine["cells"][1]["source"].replace(", solution", "")
    mine["cells"][-1]["source"] = re.sub(r"\[(.*)\]\(.*\)", r"\1", mine["cells"][-1]["source"])
    for at in (2, 3):
        mine["cells"][at]["source"] += "\nmine"
    original["cells"][0]["source"] = "# Corrected"
    assert corrections.is_behind(mine, stamped(original))
    merged = corrections.corrected(mine, original)
    wanted = [*original["cells"][:2], *mine["cells"][2:4], *original["cells"][4:]]
    assert [each["source"] for each in merged["cells"]] == [each["source"] for each in wanted]
