"""Whose work is whose, and what a download may hold."""

import io
import os
import zipfile

import pytest

from bayes_course.classroom import folders, intake
from bayes_course.classroom.current import settle
from bayes_course.classroom.opening import opened
from bayes_course.classroom.settings import Classroom
from bayes_course.course import CourseError
from bayes_course.lms import archives

from helpers import OTHER_UNIT, UNIT, as_bytes, hand_in, notebook


def take(root, contents, name="in.zip"):
    if isinstance(contents, list):
        contents = {path: notebook(name=path) for path in contents}
    return take_path(root, hand_in(root.parent / name, contents))


def take_path(root, path):
    """The submissions that the download has a part in."""
    classroom = Classroom.load(root)
    with opened(classroom) as ledger:
        folders.record_changes(classroom, ledger)
        taken = intake.take_in(classroom, ledger, path, None, None).attempts
        counted = settle(classroom, ledger).counted
    return [s for s in counted if not path or any(a.id in taken for a in s.attempts)]


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["ada.ipynb", f"bo_{UNIT} (1).ipynb"], ["ada", "bo"]),
        ([f"{UNIT} (1).ipynb", f"{UNIT} (2).ipynb"], [f"{UNIT} (1)", f"{UNIT} (2)"]),
        (["ada/w.ipynb"], ["ada"]),
        ([f"ada/{UNIT}/{UNIT}.ipynb"], ["ada"]),
        (["week 1/ada/w.ipynb", "week 1/bo/w.ipynb"], ["ada", "bo"]),
        (["week 1/ada.ipynb", "week 1/bo.ipynb"], ["ada", "bo"]),
        (["Ada/w.ipynb", "ada/w.ipynb"], ["Ada", "ada"]),
        (["Zoe\u0308/w.ipynb", "Zoë/w (2).ipynb"], ["Zoë"]),
        (["ada_2027_01_hw.ipynb", "bo_2027_01_hw.ipynb"], ["ada_2027_01_hw", "bo_2027_01_hw"]),
        (
            ["ada_1001_01_hw.ipynb", "bobby_1002_01_hw.ipynb"],
            ["ada_1001_01_hw", "bobby_1002_01_hw"],
        ),
        (["all/o_neil_ann_1_7_w.ipynb", "all/leesam_LATE_2_8_a_3_4_w.ipynb"], ["1", "2"]),
        (["leesam_1_7_w.ipynb", "leesam_2_8_w.ipynb", "leesam_2_9_w-1.ipynb"], ["1", "2"]),
        (["anon_1_7_w.ipynb", "LATE_anon_2_8_w.ipynb"], ["anon_1", "anon_2"]),
        (["Sam Lee_1_assignsubmission_file_w.ipynb"], ["Sam Lee"]),
        (
            [f"Sam Lee_{n}_assignsubmission_file/w.ipynb" for n in (1, 2)],
            ["Sam Lee 1", "Sam Lee 2"],
        ),
        (["1-5 - Ann Lee-Ray - Mar 29, 2018 1205 PM - a - b.ipynb"], ["Ann Lee-Ray"]),
        ([f"H_W_{u}_attempt_2027-01-02-03-04-05_w.ipynb" for u in ("a_b", "c")], ["a_b", "c"]),
    ],
)
def test_students_are_neither_merged_nor_split(root, paths, students):
    taken = take(root, paths)
    assert sorted(s.student.label for s in taken) == students
    assert len({s.student.key.casefold() for s in taken}) == len(students)
    assert not any(s.problem for s in taken)
    assert [s.flagged for s in taken if "LATE" in s.counted.file] in ([], [True])


def test_a_namesake_in_a_later_download_is_another_student(root):
    for n, student in ((1, "Sam Lee"), (2, "Sam Lee 2"), (1, "Sam Lee")):
        (taken,) = take(root, [f"Sam Lee_{n}_assignsubmission_file/w.ipynb"])
        assert taken.student.label == student


def test_an_older_download_does_not_replace_a_newer_attempt(root):
    take(root, ["ada_1_9_w.ipynb"])
    assert take(root, ["ada_1_7_w.ipynb"])[0].counted.file == "ada_1_9_w.ipynb"


def test_loose_files_of_one_name_are_not_taken_for_one_student(root):
    (taken,) = take(root, ["homework.ipynb", "homework (1).ipynb"])
    assert "Can't tell" in taken.problem


def test_the_wrong_weeks_notebook_does_not_replace_that_weeks_work(root):
    work = {f"s_{n}_{n}0_w.ipynb": notebook(OTHER_UNIT) for n in range(1, 5)}
    taken = take(root, work | {"s_5_50_w.ipynb": notebook()})
    assert {s.unit for s in taken} == {OTHER_UNIT}
    assert [UNIT in s.problem for s in taken] == [False] * 4 + [True]


def test_no_entry_lands_outside_its_folder(root):
    before = set(root.parent.rglob("*"))
    take(root, ["../../a/w.ipynb", "/abs/w.ipynb", "..\\..\\b\\w.ipynb", "<i>*?/w.ipynb"])
    made = set(root.parent.rglob("*")) - before - {root.parent / "in.zip"}
    assert all(path.is_relative_to(root / "classroom") for path in made)
    assert len(list(root.glob("classroom/submitted/*/*/*.ipynb"))) == 4


def zipped(contents, depth=1):
    for _ in range(depth):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in contents.items():
                archive.writestr(name, as_bytes(content))
        contents = {"inner.zip": packed.getvalue()}
    return packed.getvalue()


def test_one_students_excess_is_refused_and_affects_nobody_else(root):
    work = {
        "fine/w.zip": zipped({"w.ipynb": notebook()}, depth=3),
        "deep/w.zip": zipped({"w.ipynb": notebook()}, depth=4),
        "many/w.zip": zipped({f"{n}.txt": b"" for n in range(2001)}),
        "bomb/w.zip": zipped({"w.ipynb": bytes(201 * 2**20)}),
        "large/w.ipynb": b" " * (26 * 2**20),
    }
    problems = {s.student.key: s.problem for s in take(root, work)}
    assert problems["fine"] == "" and "more than 3 deep" in problems["deep"]
    assert "2,000 files" in problems["many"] and "200 MB" in problems["bomb"]
    assert "limit of 25 MB" in problems["large"]


def test_a_download_that_is_too_large_damaged_or_empty_is_refused(root, monkeypatch):
    monkeypatch.setattr(archives, "DOWNLOAD", archives.SizeLimit(files=2, mb=1))
    with pytest.raises(CourseError, match="more than 2 files"):
        take(root, ["a.ipynb", "b.ipynb", "c.ipynb"])
    with pytest.raises(CourseError, match="no submissions"):
        take(root, {"notes.txt": b""})
    os.truncate(root.parent / "in.zip", 30)
    with pytest.raises(CourseError, match="can't be read as a zip"):
        take_path(root, root.parent / "in.zip")


@pytest.mark.parametrize("title", ["HW", "Week_1"])
def test_a_lone_blackboard_file_goes_to_the_whole_username(root, title):
    name = f"{title}_{{}}_attempt_2027-01-02-03-04-05_w.ipynb".format
    take(root, [name(user) for user in ("smith", "j_smith", "bo")])
    for user in ("j_smith", "smith"):
        assert take(root, [name(user)])[0].student.label == user


def test_a_collected_folder_whose_name_formgrader_would_run_gets_a_safe_key(root):
    hand_in(root / "classroom/submitted", {f'"><b>/{UNIT}/w.ipynb': notebook()})
    (found,) = take_path(root, None)
    assert found.student.key.startswith("b-") and not found.problem
    assert os.listdir(root / "classroom/submitted") == [found.student.key]


def test_a_few_whole_courses_in_a_download_do_not_replace_earlier_weeks(root):
    work = {f"s_{n}_{n}0_w.ipynb": notebook(OTHER_UNIT) for n in range(1, 4)}
    whole = zipped({"now.ipynb": notebook(OTHER_UNIT), "before.ipynb": notebook()})
    taken = take(root, work | {"s_4_40_w.zip": whole, "s_5_50_w.zip": whole})
    assert [(s.unit, s.problem) for s in taken] == [(OTHER_UNIT, "")] * 5


def test_each_blackboard_receipt_speaks_for_its_own_title(root):
    work = {}
    for title, user in (("HW", "a_b"), ("HW_late", "c")):
        start = f"{title}_{user}_attempt_2027-01-02-03-04-05"
        work |= {
            f"{start}_w.ipynb": notebook(),
            f"{start}.txt": f"Name: N {user} ({user})".encode(),
        }
    assert [s.student.label for s in take(root, work)] == ["a_b", "c"]
