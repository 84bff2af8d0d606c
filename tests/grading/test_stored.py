"""What a released version stored must open in this one. The students in it are made up."""

import zipfile
from pathlib import Path

import pytest

from bayes_course.course import CourseError

from helpers import feedback, grade


def test_a_classroom_of_format_1_opens_whole(root):
    zipfile.ZipFile(Path(__file__).with_name("stored") / "format-1.zip").extractall(root)
    for _ in ("as stored", "regraded on new cases"):
        rows = grade(root)
        assert [row["status"] for row in rows.values()][1:] == ["review", "missing"]
        ada = rows["Ada Elm"]
        assert (ada["score"], ada["max_score"]) == ("18.5", "23")
        assert ada["submitted"] == "2027-02-01T10:00:00"
        assert "Say out of what." in feedback(root, "Ada Elm")
        (root / "classroom/seed").write_text("1")


def test_a_later_format_is_left_alone(root):
    (root / "classroom").mkdir()
    (root / "classroom/format").write_text("2")
    with pytest.raises(CourseError, match="later version"):
        grade(root)
