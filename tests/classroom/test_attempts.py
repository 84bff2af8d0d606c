"""Which attempt counts, in whatever order they arrive, and what the instructor can do about it."""

import shutil
from itertools import permutations

import pytest

from helpers import hand_in, zipped
from tiny_course import A, B

MOODLE = "Ada Ng_5_assignsubmission_file/w.ipynb"
MONDAY, FRIDAY = "2027-02-01 09:00", "2027-02-05 09:00"
DUE = 'c.Deadlines.due = {"01": "2027-02-01 17:00"}'


def blackboard(day):
    return f"HW_ada_attempt_2027-02-0{day}-10-00-00_w.ipynb"


# Each attempt's name, code and date; and the result.
SETS = {
    "by date": ([(MOODLE, "half", MONDAY), (MOODLE, "right", FRIDAY)], "4"),
    "by number": ([("a_1_7_w.ipynb", "half", FRIDAY), ("a_1_9_w.ipynb", "right", MONDAY)], "4"),
    "by time": ([(blackboard(1), "half", FRIDAY), (blackboard(2), "right", MONDAY)], "4"),
    "then blank": ([("a_1_7_w.ipynb", "right", MONDAY), ("a_1_9_w.ipynb", "blank", FRIDAY)], "4"),
    "then broken": (
        [(blackboard(1), "right", MONDAY), (blackboard(2), "broken", FRIDAY)],
        "review",
    ),
    "once broken": ([(blackboard(1), "broken", MONDAY), (blackboard(2), "right", FRIDAY)], "4"),
    "e-mailed": ([(blackboard(1), "half", MONDAY), ("ada/w.ipynb", "right", FRIDAY)], "4"),
    "mended": ([(blackboard(2), "broken", FRIDAY), ("ada/w.ipynb", "right", MONDAY)], "4"),
    "after e-mail": ([("ada/w.ipynb", "half", MONDAY), (blackboard(5), "right", FRIDAY)], "review"),
}


@pytest.mark.parametrize("name", SETS)
def test_the_same_attempt_counts_in_any_order(tiny, name):
    attempts, expected = SETS[name]
    contents = {"blank": tiny.blank(), "broken": b"{"}
    paths = [
        tiny.zip({file: contents.get(code) or tiny.work(A, code)}, date)
        for file, code, date in attempts
    ]
    for order in permutations(paths):
        shutil.rmtree(tiny.classroom)
        for path in [*order, order[0]]:
            tiny.run("grade", path, "--unit", "01")
        assert list(tiny.scores().values()) == [expected]


@pytest.mark.parametrize("older", ["w-Copy1.ipynb", "w-01.ipynb", "w (2).ipynb"])
def test_a_files_date_outranks_a_number_in_its_name(tiny, older):
    work = {"ada/w.ipynb": (tiny.work(), FRIDAY), f"ada/{older}": (tiny.work(A, "half"), MONDAY)}
    tiny.grade(work | {"bo/w.ipynb": tiny.work()})
    assert tiny.scores()["ada"] == "4"


def test_a_tie_is_held_until_the_instructor_chooses(tiny):
    both = zipped({"w.ipynb": tiny.work(), "w-Copy1.ipynb": tiny.work(A, "half")})
    assert 'attempts "1"' in tiny.grade({"ada_1_7_w.zip": both})
    assert "review -> 2" in tiny.run("attempts", "1", "--use", 1)
    output = tiny.grade({"ada_1_9_w.ipynb": tiny.work()})
    assert "attempt 3; you chose 1" in output and tiny.scores() == {"1": "2"}
    output = tiny.run("attempts", "1", "--restore", 1)
    assert "2 -> 4 (attempt 3 now counts" in output and "3. COUNTS" in output
    assert "review -> 2" in output.partition("Their totals have moved")[2]
    assert "no attempt 9" in tiny.refused("attempts", "1", "--use", 9)


def test_withdrawing_an_attempt_brings_back_the_one_before(tiny):
    first = tiny.zip({"ada_1_7_w.ipynb": tiny.work(A, "half")})
    second = tiny.zip({"ada_1_9_w.ipynb": tiny.work(), "bo_2_8_w.ipynb": tiny.work()})
    for path in (first, second):
        tiny.run("grade", path)
    shutil.rmtree(tiny.classroom / "submitted/1")
    assert "4 -> 2" in tiny.run("grade", first)
    assert "it is withdrawn" in tiny.run("grade", second) and tiny.scores()["1"] == "2"
    assert "2 of 7 -> no grade" in tiny.run("attempts", "1", "--withdraw", 1)
    assert list(tiny.scores()) == ["2"] and not list(tiny.classroom.glob("*/1"))
    tiny.run("grade", first)
    assert tiny.scores()["1"] == "2"


def test_a_file_added_by_the_instructor_stays_through_a_fresh_download(tiny):
    work = {MOODLE: tiny.work(A, "__import__('mine').twice(x)")}
    tiny.configure(DUE)
    times = tiny.sheet("Name,Submitted", f"Ada Ng,{MONDAY}")
    tiny.grade(work, "--roster", times)
    assert tiny.scores() == {"Ada Ng": "review"}
    hand_in(tiny.classroom / "submitted/Ada Ng" / A, {"mine.py": b"twice = lambda x: 2 * x"})
    assert "review -> 4" in tiny.run("grade")
    assert "->" not in tiny.grade(work, date=FRIDAY)


def test_restoring_a_backup_changes_nothing(tiny):
    tiny.grade({"ada_1_7_w.ipynb": tiny.work()})
    next(tiny.classroom.glob("submitted/*/*/*")).touch()
    assert tiny.run("attempts", "1").count("w.ipynb") == 1


def test_the_same_work_sent_again_late_is_not_late(tiny):
    tiny.configure(DUE)
    tiny.grade({blackboard(day): tiny.work() for day in (1, 5)})
    assert tiny.scores() == {"ada": "4"}


def test_a_replacement_for_a_broken_file_has_its_time(tiny):
    tiny.configure(DUE)
    tiny.grade({blackboard(2): b"{"}, "--unit", "01")
    tiny.grade({"ada/w.ipynb": tiny.work()}, date=FRIDAY)
    assert tiny.scores() == {"ada": "3.6"}


def worksheet(tiny, status, time):
    headings = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)"
    return tiny.sheet(headings, f'Participant 5,Ada Ng,"{status}",,7,{time}')


def test_last_weeks_worksheet_does_not_excuse_a_new_file(tiny):
    tiny.configure(DUE)
    old = worksheet(tiny, "Submitted", MONDAY)
    tiny.grade({MOODLE: tiny.work(A, "half")}, "--roster", old)
    tiny.grade({MOODLE: tiny.work()}, "--roster", old, date=FRIDAY)
    assert tiny.scores() == {"Ada Ng": "review"}
    tiny.run("grade", "--roster", worksheet(tiny, "Submitted", FRIDAY))
    assert tiny.scores() == {"Ada Ng": "2.4"}


@pytest.mark.parametrize(
    "status",
    [
        "Draft (not submitted) - Extension granted until: Friday, 5 February 2027, 5:00 PM",
        "Brouillon (non remis) - Prolongation accordée jusqu'au : vendredi 5 février 2027, 17:00",
    ],
)
def test_moodles_extension_is_honoured_and_its_draft_flagged(tiny, status):
    tiny.configure(DUE)
    output = tiny.grade({MOODLE: tiny.work()}, "--roster", worksheet(tiny, status, FRIDAY))
    assert tiny.scores() == {"Ada Ng": "4"} and "only a draft" in output
    assert status.split(" - ")[0] in tiny.rows()["Ada Ng"]["note"]


def test_a_worksheet_given_again_or_out_of_turn_changes_no_time(tiny):
    tiny.configure(DUE, 'c.Assignments.units = {"week": ["01", "02"]}')
    monday, friday = (worksheet(tiny, "Submitted", time) for time in (MONDAY, FRIDAY))
    tiny.grade({MOODLE: tiny.work()}, "--roster", monday)
    second = tiny.zip({MOODLE: tiny.blank(), f"{MOODLE}.b.ipynb": tiny.work(B)}, FRIDAY)
    tiny.run("grade", second, "--roster", monday)
    assert (tiny.scores(A), tiny.scores(B)) == ({"Ada Ng": "4"}, {"Ada Ng": "review"})
    for arguments in ([second, "--roster", friday], ["--roster", friday], ["--roster", monday]):
        tiny.run("grade", *arguments)
        assert (tiny.scores(A), tiny.scores(B)) == ({"Ada Ng": "4"}, {"Ada Ng": "2.4"})


def test_an_emailed_file_does_not_lift_canvass_late_flag(tiny):
    tiny.configure("c.Deadlines.flat_percent = 50")
    tiny.grade({"ada_LATE_1_7_w.ipynb": tiny.work(A, "half")})
    tiny.grade({"1/w.ipynb": tiny.work()}, date=FRIDAY)
    assert tiny.scores() == {"1": "2"}
