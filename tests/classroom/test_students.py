"""One identity for each student, all term."""

import re
from itertools import permutations

import pytest

from helpers import zipped
from tiny_course import A, B, C, TinyCourse

HEADINGS = "Identifier,Full name,Email address,Status,Grade,Maximum grade"


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/w.ipynb"


def worksheet(tiny, *people):
    rows = [f"Participant {number},{name},{address},ok,,10.00" for name, number, address in people]
    return tiny.sheet(HEADINGS, *rows)


def asked(output, about):
    return re.search(rf"{about}.*: attempt (\d+)", output.rpartition("In all")[2])[1]


def test_namesakes_with_no_address_are_asked_about_once_a_week(tiny):
    tiny.grade({moodle("Sam Lee", 1): tiny.work(A), moodle("Sam Lee", 2): tiny.work(A, "half")})
    second = {moodle("Sam Lee", 8): tiny.work(B, "half"), moodle("Sam Lee", 9): tiny.work(B)}
    output = tiny.grade(second)
    assert "may be “Sam Lee 1” or “Sam Lee 2”" in output
    assert [row[B] for row in tiny.term().values()] == ["", ""]
    sheet = worksheet(tiny, ("Sam Lee", 8, ""), ("Sam Lee", 9, ""))
    tiny.run("export", sheet)  # the LMS knows which is which
    assert ",2.86," in tiny.filled(sheet, B).read_text().splitlines()[1]
    assert "could be any of" in tiny.refused("identify", asked(output, "Sam Lee 9"), "Sam Lee")
    assert "Whose" not in tiny.run("identify", asked(output, "Sam Lee 9"), "Sam Lee 1")
    assert "Whose" not in tiny.grade(second)
    assert {who: row["term_score"] for who, row in tiny.term().items()} == {
        "Sam Lee 1": "8",
        "Sam Lee 2": "4",
    }


def test_a_later_worksheet_joins_what_was_apart_and_marks_follow(tiny):
    first = worksheet(tiny, ("Ada Ng", 1, "a@x.org"), ("Bo Fir", 2, "b@x.org"))
    tiny.grade({moodle("Ada Ng", 1): tiny.work(A)}, "--roster", first)
    output = tiny.grade({moodle("Ada Smith", 7): tiny.work(B, prose="So.")})
    assert "is on no roster" in output and tiny.scores(B)["Ada Ng"] == "missing"
    tiny.mark("Ada Smith", 3, "Good.", unit=B)
    output = tiny.run("grade", "--roster", worksheet(tiny, ("Ada Smith", 7, "A@x.org")))
    assert f"{B}: missing -> 7 of 7" in output
    assert tiny.scores(B) == {"Ada Ng": "7"} and tiny.term()["Ada Ng"]["name"] == "Ada Smith"
    assert "Good." in tiny.feedback("Ada Ng", B)
    assert not list(tiny.classroom.glob("*/Ada Smith"))


def test_an_answer_is_remembered_and_can_be_corrected(tiny):
    roster = tiny.sheet("Name,Email", "Ada Ng,ang@x.org", "Bo Fir,bf@x.org", "Cy Oak,co@x.org")
    work = {f"{who}/w.ipynb": tiny.work(A) for who in ("co", "kitty99", "visitor")}
    output = tiny.grade(work, "--roster", roster)
    assert "Did you mean ada ng" in tiny.refused("identify", asked(output, "kitty99"), "Ada Ngg")
    tiny.run("identify", asked(output, "kitty99"), "Bo Fir")
    tiny.run("identify", asked(output, "kitty99"), "Ng, Ada")
    tiny.run("identify", asked(output, "visitor"), "--new")
    assert "Whose" not in tiny.grade(
        {f"{who}/w.ipynb": tiny.work(B) for who in ("kitty99", "visitor")}
    )
    totals = {row["name"] or who: row["term_score"] for who, row in tiny.term().items()}
    assert totals == {"Ada Ng": "8", "Bo Fir": "0", "Cy Oak": "4", "visitor": "8"}


def test_a_student_whose_name_and_address_both_change_is_pointed_out(tiny):
    tiny.grade(
        {moodle("Ada Ng", 1): tiny.work(A)}, "--roster", worksheet(tiny, ("Ada Ng", 1, "ng@x.org"))
    )
    renamed = worksheet(tiny, ("Ada Smith", 7, "smith@x.org"))
    output = tiny.grade({moodle("Ada Smith", 7): tiny.work(B)}, "--roster", renamed)
    assert "new: Ada Smith, attempt 2\n  gone: Ada Ng" in output
    tiny.run("identify", 2, "Ada Ng")
    tiny.grade(
        {moodle("Ada Smith", 9): tiny.work(C)},
        "--roster",
        worksheet(tiny, ("Ada Smith", 9, "smith@x.org")),
    )
    assert [row["term_score"] for row in tiny.term().values()] == ["12"]


def test_two_emailed_notebooks_of_one_name_are_a_question(tiny):
    tiny.grade({"homework.ipynb": tiny.work(A)})
    output = tiny.grade({"homework.ipynb": tiny.work(A, "half")}, date="2027-02-02 09:00")
    assert "whether they are one student's" in output and tiny.scores() == {"homework": "review"}
    tiny.run("identify", 2, "--new", "Bo Fir")
    assert tiny.scores() == {"homework": "4", "Bo Fir": "2"}


def test_a_loose_file_of_a_known_student_is_their_next_attempt(tiny):
    tiny.grade({"ada.ipynb": tiny.work(A, "half")}, "--roster", tiny.sheet("Username", "ada"))
    tiny.grade({"ada.ipynb": tiny.work(A)}, date="2027-02-02 09:00")
    assert tiny.scores() == {"ada": "4"}


CANVAS = ["Student,ID,Section,Unit 1 (5)", "Points Possible,,,7"]
CANVAS += [
    f'"{name}",{n},A,' for n, name in enumerate(["Ng, Ada", "Fir, Bo", "Oak, Cy", "Yew, Di"], 1)
]


def test_a_canvas_groups_members_are_asked_for_and_share_its_marks(tiny):
    work = {
        "otters_1_91_w.ipynb": tiny.work(prose="So."),
        "herons_3_93_w.ipynb": tiny.work(A, "half"),
    }
    output = tiny.grade(work, "--roster", tiny.sheet(*CANVAS))
    assert [tiny.scores()[who] for who in "24"] == ["review", "review"]
    tiny.mark("1", 2)
    tiny.run("identify", asked(output, "otters"), "1", "Bo Fir")
    assert tiny.scores() == {"1": "6", "2": "6", "3": "2", "4": "review"}
    tiny.mark("2", 1)
    assert "Who is in" not in tiny.run("identify", asked(output, "herons"), "3")
    assert tiny.scores() == {"1": "6", "2": "5", "3": "2", "4": "missing"}


def test_a_tutorial_group_on_the_roster_shares_nothing(tiny):
    tiny.grade({"ada/w.ipynb": tiny.work()}, "--roster", tiny.sheet("ID,Group", "ada,T1", "bo,T1"))
    assert tiny.scores() == {"ada": "4", "bo": "missing"}


def test_one_file_for_each_member_is_marked_once(tiny):
    tiny.grade({f"{who}_91_w.ipynb": tiny.work(prose="So.") for who in ("ngada_1", "firbo_2")})
    tiny.mark("1", 3)
    tiny.run("grade")
    assert tiny.scores() == {"1": "7", "2": "7"}


@pytest.mark.parametrize("system", ["canvas", "moodle"])
def test_anonymous_work_keeps_its_marks_when_the_names_are_shown(tiny, system):
    hidden, shown, sheet = "anon_aB3_91_w.ipynb", "ngada_1_91_w.ipynb", tiny.sheet(*CANVAS[:3])
    if system == "moodle":
        hidden, shown = moodle("Participant", 5), moodle("Ada Ng", 5)
        sheet = tiny.sheet("Identifier,Status,Grade,Maximum grade", "Participant 5,Submitted,,7")
    output = tiny.grade({hidden: tiny.work(prose="So.")}, "--roster", sheet)
    (alias,) = tiny.rows()
    assert "hides who" in output and tiny.rows()[alias]["name"] == ""
    tiny.mark(alias, 3)
    tiny.run("export", sheet)
    assert "hides who" not in tiny.grade({shown: tiny.work(prose="So.")})
    assert tiny.scores() == {"1" if system == "canvas" else "Ada Ng": "7"}


def test_a_roster_that_is_refused_takes_the_download_with_it(tiny):
    path = tiny.zip({"1-5 - Ada Ng - Feb 1, 2027 305 PM/w.ipynb": tiny.work()})
    sheet = tiny.sheet("OrgDefinedId,HW Points Grade,End-of-Line Indicator", "#001,,#")
    assert "with Last Name and First Name" in tiny.refused("grade", path, "--roster", sheet)
    assert "Nothing has been handed in" in tiny.refused("grade")


def test_the_order_of_the_weeks_changes_nobodys_total(tiny):
    people = [("Sam Lee", "a@x.org", "right"), ("Sam Lee", "b@x.org", "half")]
    weeks = []
    for week, unit in enumerate((A, B, C)):
        numbered = [
            (name, 10 * week + (n + week) % 2, address)
            for n, (name, address, _) in enumerate(people)
        ]
        work = {
            moodle(*row[:2]): tiny.work(unit, code)
            for row, (*_, code) in zip(numbered, people, strict=True)
        }
        weeks.append((tiny.zip(work), "--roster", worksheet(tiny, *numbered)))
    for number, order in enumerate(list(permutations(weeks))[2::3]):
        course = TinyCourse(tiny.root.parent / str(number))
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(course.root)
            for arguments in order:
                course.run("grade", *arguments)
        assert sorted(row["term_score"] for row in course.term().values()) == ["12", "6"]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_no_name_becomes_a_formula(tiny, name):
    tiny.grade({f"{name}/w.ipynb": tiny.work()})
    assert list(tiny.rows()) == list(tiny.term()) == [f"'{name}"]


def test_another_weeks_worksheet_is_refused_even_after_an_answer(tiny):
    first = worksheet(tiny, ("Ada Ng", 1, "a@x.org"), ("Bo Fir", 2, "b@x.org"))
    tiny.grade(
        {moodle("Ada Ng", 1): tiny.work(), moodle("Bo Fir", 2): tiny.work()}, "--roster", first
    )
    second = tiny.zip({"ada/w.ipynb": tiny.work(B), moodle("Bo Fir", 8): tiny.work(B)})
    tiny.run("identify", asked(tiny.run("grade", second), "ada"), "a@x.org")
    assert "afresh in each assignment" in tiny.refused("grade", second, "--roster", first)
    assert "afresh in each assignment" in tiny.refused("export", first, "--unit", "02")
    assert len(tiny.term()) == 2


def test_different_marks_in_a_group_are_not_spread_to_the_others(tiny):
    roster = tiny.sheet("ID,Group", "1,Otters", "2,Otters", "3,Otters")
    tiny.grade({"otters_1_91_w.ipynb": tiny.work(prose="So.")}, "--roster", roster)
    tiny.mark("1", 1)
    assert "your mark for essay, given under 1" in tiny.run("grade")
    tiny.mark("2", 3)
    assert "Not in feedback.zip" in tiny.run("export", roster)
    assert tiny.scores() == {"1": "5", "2": "7", "3": "review"}


def test_a_members_earlier_marks_do_not_come_along_with_the_groups_zip(tiny):
    tiny.grade({f"a_{n}_{n}0_w.ipynb": tiny.work(A, "half") for n in (1, 2)})
    tiny.mark("1", 4, code=True)
    both = zipped({"a.ipynb": tiny.work(A, "half"), "b.ipynb": tiny.work(B)})
    roster = tiny.sheet("ID,Group", "1,Otters", "2,Otters")
    tiny.grade({"otters_1_91_w.zip": both}, "--roster", roster)
    assert (tiny.scores(A), tiny.scores(B)) == ({"1": "4", "2": "2"}, {"1": "4", "2": "4"})
