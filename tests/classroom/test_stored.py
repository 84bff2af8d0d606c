"""What a released version stored must open in this one. The students in it are made up."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from bayes_course.course import CourseError

from helpers import OTHER_UNIT, UNIT, cell, feedback, grade, hand_in, run

STORED = Path(__file__).with_name("stored")
# Two Moodle weeks, graded by version 1.0: namesakes, a new surname, lateness, an extension, extra
# credit, a mark on code, marks set aside, a withdrawal, and a mark entered after the last run.
TERM = {
    ("Ada Ng", UNIT): "20.25",
    ("Bo Fir", UNIT): "21",
    ("Sam Lee 11", UNIT): "23",
    ("Sam Lee 12", UNIT): "19",
    ("Cy Oak", UNIT): "missing",
    ("Di Yew", UNIT): "missing",
    ("Ada Ng", OTHER_UNIT): "23",
    ("Bo Fir", OTHER_UNIT): "review",
    ("Sam Lee 11", OTHER_UNIT): "22",
    ("Sam Lee 12", OTHER_UNIT): "0",
    ("Cy Oak", OTHER_UNIT): "missing",
    ("Di Yew", OTHER_UNIT): "missing",
}
# Ends the process at the Nth change to the file system, as a power cut would.
KILLED = """
import os, sys
from pathlib import Path
from bayes_course.classroom.opening import opened
from bayes_course.classroom.settings import Classroom

classroom, left = Classroom.load(Path.cwd()), int(sys.argv[1])

def count(event, arguments):
    global left
    if event in ("os.rename", "os.remove", "os.rmdir", "sqlite3.connect"):
        if (left := left - 1) == 0:
            os._exit(9)

sys.addaudithook(count)
with opened(classroom):
    pass
"""


def scores(rows):
    return {key: row["score"] or row["status"] for key, row in rows.items()}


@pytest.fixture
def term(root, warm_sandboxes):
    zipfile.ZipFile(STORED / "format-1-term.zip").extractall(root)
    return root


def test_a_classroom_of_format_1_opens_whole(root):
    zipfile.ZipFile(STORED / "format-1.zip").extractall(root)
    for _ in ("as stored", "regraded on new cases"):
        rows = grade(root)
        assert [row["status"] for row in rows.values()][1:] == ["review", "missing"]
        ada = rows["Ada Elm"]
        assert (ada["score"], ada["max_score"]) == ("18.5", "23")
        assert ada["submitted"] == "2027-02-01T10:00:00"
        assert "Say out of what." in feedback(root, "Ada Elm")
        (root / "classroom/seed").write_text("1")


def test_a_term_of_format_1_keeps_every_mark_and_comment(term, capsys):
    assert scores(grade(term)) == TERM
    (moved,) = [line for line in capsys.readouterr().out.splitlines() if "->" in line]
    assert f"{OTHER_UNIT}: 20 so far -> 23" in moved
    assert "Half marks." in feedback(term, "Sam Lee 12")
    assert "After the last run." in feedback(term, "Ada Ng", OTHER_UNIT)
    assert len((term / "classroom/term.csv").read_text().splitlines()) == 1 + 6
    assert {path.name for path in term.glob("classroom/submitted/*")} == {
        "Ada Ng", "Bo Fir", "Sam Lee 11", "Sam Lee 12"
    }  # fmt: skip
    old = zipfile.ZipFile(STORED / "format-1-term.zip")
    with old, zipfile.ZipFile(term / "classroom/format-1-backup.zip") as backup:
        names = [name for name in old.namelist() if name.startswith("classroom/")]
        assert [backup.read(name) for name in names] == [old.read(name) for name in names]


def test_marks_that_format_1_had_set_aside_come_back_with_their_answers(term):
    listing = run(term, "attempts", "Bo Fir").stdout
    number = listing.partition(". does not count")[0].split()[-1]
    run(term, "attempts", "Bo Fir", "--use", number)
    assert "On the first." in feedback(term, "Bo Fir")
    assert "<span>3 of 4</span>" in feedback(term, "Bo Fir")
    grade(term, term / "first-download.zip")
    assert "Kept." in feedback(term, "Cy Oak")


def test_a_mark_on_code_from_format_1_outlives_a_new_comment(term):
    path = term / "classroom/submitted/Sam Lee 12" / UNIT / f"{UNIT}.ipynb"
    nb = json.loads(path.read_bytes())
    cell(nb, "overall_rate")["source"] = cell(nb, "overall_rate")["source"].replace(
        ":\n", ": #\n", 1
    )
    again = hand_in(term.parent / "in", {"Sam Lee_12_assignsubmission_file/new.ipynb": nb})
    assert scores(grade(term, again))["Sam Lee 12", UNIT] == "19"
    assert path.read_bytes() == next(again.glob("*/*")).read_bytes()


def test_a_migration_survives_being_killed_at_any_step(term):
    """Each run gets further than the last, and starts from whatever that left."""
    for step in range(1, 500, 2):
        if not subprocess.run([sys.executable, "-c", KILLED, str(step)], cwd=term).returncode:
            break
    assert step > 10
    assert scores(grade(term)) == TERM
    assert not (term / "classroom/slips").exists()
    with zipfile.ZipFile(term / "classroom/format-1-backup.zip") as backup:
        assert backup.read("classroom/format") == b"1\n"
        assert "classroom/roster.json" in backup.namelist()


def test_the_gradebook_and_the_pages_can_be_made_again_from_the_record(term):
    grade(term)
    (term / "classroom/gradebook.db").unlink()
    shutil.rmtree(term / "classroom/feedback")
    assert scores(grade(term)) == TERM
    assert "Half marks." in feedback(term, "Sam Lee 12")


def test_a_later_format_is_left_alone(root):
    (root / "classroom").mkdir()
    (root / "classroom/format").write_text("3")
    with pytest.raises(CourseError, match="later version"):
        grade(root)
