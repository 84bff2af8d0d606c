"""A download is for one assignment, and changes no other. The term adds them up."""

import zipfile

from helpers import ROOT, zipped
from tiny_course import A, B, C

WEEK = 'c.Assignments.units = {"week-1": ["01", "02"]}'
USERS = ("ada", "bo", "cy", "di")


def blackboard(title, user, day, file):
    return f"{title}_{user}_attempt_2027-02-{day:02}-10-00-00_{file}"


def test_earlier_work_in_a_later_download_is_ignored_or_held(tiny):
    tiny.configure('c.Deadlines.due = {"01": "2027-02-01 17:00", "02": "2027-02-08 17:00"}')
    tiny.grade({blackboard("HW1", user, 1, "w.ipynb"): tiny.work(A, "half") for user in USERS})
    later = {
        blackboard("HW2", user, 8, "my-work.zip"): zipped(
            {"a.ipynb": tiny.work(A, "right" if user == "bo" else "half"), "b.ipynb": tiny.work(B)}
        )
        for user in USERS
    }
    output = tiny.grade(later)
    assert set(tiny.scores(A).values()) == {"2"} and set(tiny.scores(B).values()) == {"4"}
    assert "->" not in output and f"bo, {A}: attempt" in output and "ada" not in output
    assert "held as attempt" in tiny.rows(A)["bo"]["note"]
    number = output.partition(f"bo, {A}: attempt ")[2].split()[0]
    assert f"bo, {A}: 2 -> 1.2 (" in tiny.run("attempts", "bo", "--use", number)  # a week late


def test_a_download_that_could_be_for_two_assignments_is_not_guessed_at(tiny):
    work = {
        f"{user}_{n}_{n}{u[1]}_{u}.ipynb": tiny.work(u)
        for n, user in enumerate(USERS, 1)
        for u in (A, B)
    }
    assert "Say which assignment" in tiny.refused("grade", path := tiny.zip(work))
    assert "Nothing has been handed in" in tiny.refused("grade")
    assert "no work for" in tiny.refused("grade", path, "--unit", "03")
    tiny.run("grade", path, "--unit", "02")
    assert (len(tiny.rows(A)), len(tiny.rows(B))) == (0, 4)
    tiny.run("grade", path, "--unit", "01", "--unit", "02")
    assert (len(tiny.rows(A)), len(tiny.rows(B))) == (4, 4)
    assert "Graded 0; 8 unchanged" in tiny.run("grade", path)

    sheet = tiny.sheet("ID,Name", "1,Ada")
    tiny.run("export", sheet, "--unit", "01", "--unit", "02", "--points", "28")
    assert tiny.filled(sheet, f"{A}+{B}").read_text().endswith("1,Ada,16\n")


def test_a_straggler_who_sends_an_old_unit_to_a_new_box_is_asked_about(tiny):
    tiny.grade({blackboard("HW1", "ada", 1, "w.ipynb"): tiny.work(A, "half")})
    straggler = tiny.zip({blackboard("HW2", "ada", 8, "w.ipynb"): tiny.work(A)})
    assert "Say which assignment" in tiny.refused("grade", straggler)
    tiny.run("grade", straggler, "--unit", "02")
    assert (tiny.scores(A), tiny.scores(B)) == ({"ada": "2"}, {"ada": "review"})


def test_a_folder_that_grows_week_by_week_leaves_earlier_weeks_alone(tiny):
    tiny.grade({f"{user}/a.ipynb": tiny.work(A, "half") for user in USERS})
    grown = {f"{user}/{u}.ipynb": tiny.work(u) for user in USERS for u in (A, B)}
    assert "Held" in tiny.grade(grown, date="2027-02-08 09:00")
    assert set(tiny.scores(A).values()) == {"2"} and set(tiny.scores(B).values()) == {"4"}


def test_two_units_have_one_deadline_one_grade_and_one_feedback_file(tiny):
    tiny.configure(WEEK, 'c.Deadlines.due = {"week-1": "2027-02-01 17:00"}')
    lesson = (ROOT / "lessons/01-conditional-probability.ipynb").read_bytes()
    sent = [("ada", 2, tiny.work(A)), ("ada", 2, tiny.work(B, "half")), ("bo", 1, tiny.work(A))]
    sent += [("cy", 1, tiny.work(B)), ("cy", 1, lesson)]
    tiny.grade({blackboard("HW", u, day, f"{n}.ipynb"): nb for n, (u, day, nb) in enumerate(sent)})
    assert tiny.scores(A) == {"ada": "3.6", "bo": "4", "cy": "review"}
    assert tiny.scores(B) == {"ada": "1.8", "bo": "missing", "cy": "4"}
    assert [row["week-1"] for row in tiny.term().values()] == ["5.4", "4", ""]
    page = tiny.feedback("ada", "week-1")
    assert "5.4 of 14" in page and "double_01" in page and "double_02" in page
    assert "Nothing was handed in" in tiny.feedback("bo", "week-1")

    sheet = tiny.sheet("Username,HW [Total Pts: 70 Score] |1", "ada,", "bo,", "cy,")
    tiny.run("export", sheet)
    assert tiny.filled(sheet, "week-1").read_text().split()[-3:] == ["ada,27", "bo,20", "cy,"]
    with zipfile.ZipFile(tiny.classroom / "export/week-1/feedback.zip") as archive:
        assert sorted(archive.namelist()) == ["ada.html", "bo.html", "cy.html"]


def test_an_assignment_is_not_exported_before_all_of_its_units_are_in(tiny):
    tiny.configure(WEEK)
    tiny.grade({"ada/w.ipynb": tiny.work(A)}, "--unit", "01")
    assert f"Nothing has been graded for {B}" in tiny.refused("export", tiny.sheet("ID", "ada"))
    assert tiny.term()["ada"]["week-1"] == ""


def test_the_term_goes_by_points_or_by_weights(tiny):
    tiny.configure(WEEK)
    tiny.grade({f"{user}/{u}.ipynb": tiny.work(u) for user in ("ada", "bo") for u in (A, B)})
    tiny.grade({"ada/w.ipynb": tiny.work(C, "half")})

    def column(name):
        tiny.run("grade")
        return [row[name] for row in tiny.term().values()]

    assert (column("term_score"), column("term_max")) == (["10", "8"], ["21", "21"])
    assert column("term_percent") == ["47.62", "38.1"]
    assert column("note") == ["", f"{C}: missing."]
    tiny.configure('c.Assignments.weights = {"week-1": 1}')
    assert column("term_percent") == ["", ""] and f"weights has:\n  {C}" in tiny.run("grade")
    tiny.configure('c.Assignments.weights["03"] = 3')
    assert column("term_percent") == ["35.71", "14.29"]  # (8/14 + 3 * 2/7) / 4, and 8/14 / 4
    tiny.configure('c.Assignments.excused = {"03": ["bo"]}')
    assert f"bo, the term: 14.29% -> 57.14% (excused from {C} now)" in tiny.run("grade")
    assert column("term_percent") == ["35.71", "57.14"]
    tiny.configure('c.Assignments.weights["03"] = 0')
    assert "ada, the term: 35.71% -> 57.14% (the weights changed)" in tiny.run("grade")
    assert "The term" in (tiny.classroom / "report.html").read_text()


def test_several_downloads_in_one_zip_are_refused(tiny):
    work = {
        f"Week {n}/{blackboard('HW', u, n, 'w.ipynb')}": tiny.work() for n in (1, 2) for u in USERS
    }
    assert "Grade each alone: Week 1, Week 2" in tiny.refused("grade", tiny.zip(work))


def test_a_download_or_a_sheet_can_be_taken_back(tiny):
    tiny.grade({"ada/w.ipynb": tiny.work(A, "half")})
    wrong = tiny.zip({"ada/w.ipynb": tiny.work(), "eve/w.ipynb": tiny.work()}, "2027-03-01 09:00")
    tiny.run("grade", wrong, "--roster", tiny.sheet("ID", "ada", "eve", "stranger"))
    assert f"2. {wrong.name}: 2 files" in tiny.run("inputs")
    tiny.run("inputs", "--forget", 3)
    assert "4 -> 2" in tiny.run("inputs", "--forget", 2)
    assert tiny.scores() == {"ada": "2"} and list(tiny.term()) == ["ada"]
    tiny.run("grade", wrong)
    assert tiny.scores() == {"ada": "4", "eve": "4"}
    assert "no input 9" in tiny.refused("inputs", "--forget", 9)
