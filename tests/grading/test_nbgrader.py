"""nbgrader's own commands with our configuration, and what can reach a student through them."""

import getpass
import json
import os
import zipfile

import pytest

from bayes_course.simulation.students import BLANK, RIGHT

from helpers import (
    UNIT,
    cell,
    configure,
    edit_solution,
    grade,
    grades,
    hand_in,
    mark_by_hand,
    notebook,
    run,
    simulator,
)
from tiny_course import A

MARKER = "planted7731"


def plant(root):
    """A marker in every solution, explanation, rubric, model answer and known mistake."""

    def change(nb):
        for each in nb["cells"]:
            each["source"] = each["source"].replace(
                "    ### END SOLUTION", f"    # {MARKER}\n    ### END SOLUTION"
            )
            each["source"] = each["source"].replace("=== END", f"{MARKER}\n=== END")
            if "instructor" in each["metadata"].get("tags", []):
                each["source"] += f"\n{MARKER}"

    edit_solution(root, change)
    cases = root / "solutions" / UNIT / "cases.py"
    mistake = "def _(sizes, rates):\n"
    cases.write_text(cases.read_text().replace(mistake, f"{mistake}    len('{MARKER}')\n"))
    hand_in(root, {"classroom/seed": b"987654321012"})


def assert_clean(*folders):
    paths = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    assert paths
    for path in paths:
        content = path.read_bytes()
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        assert MARKER.encode() not in content and b"987654321012" not in content, path
        assert path.name != "cases.py" or path.parent.name == "checking"


def test_nothing_of_the_instructors_reaches_a_student(root):
    plant(root)
    own_work = notebook()
    cell(own_work, "bayes_given")["source"] += f"\n# {MARKER}"
    hand_in(root, {f"exercises/{UNIT}/{UNIT}.ipynb": own_work})
    run(root, "release", root.parent / "edition")
    wrong = notebook(overall_rate="unweighted average")
    grade(root, hand_in(root.parent / "in", {"ada_1_2_w.ipynb": wrong}))
    run(root, "export", hand_in(root.parent, {"s.csv": b"id\n1\n"}) / "s.csv")
    assert MARKER in next(root.glob("classroom/autograded/1/*/*.ipynb")).read_text()
    assert_clean(root.parent / "edition", root / "classroom/feedback", root / "classroom/export")


def test_the_exchange_from_release_to_feedback(root, tmp_path):
    plant(root)
    exchange, home, student = tmp_path / "exchange", tmp_path / "home", getpass.getuser()
    exchange.mkdir()
    exchange.chmod(0o777)
    shared = f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}"
    configure(root, shared)
    hand_in(
        home, {"nbgrader_config.py": f"{shared}\nc.CourseDirectory.course_id = 'bayes'".encode()}
    )
    mine = hand_in(root, {f"exercises/{UNIT}/{UNIT}.ipynb": notebook()}) / "exercises" / UNIT

    def nbgrader(where, *arguments):
        return run(where, *arguments, module="nbgrader")

    nbgrader(root, "generate_assignment", UNIT, "--force")
    assert json.loads((mine / f"{UNIT}.ipynb").read_bytes()) == notebook()
    nbgrader(root, "release_assignment", UNIT)
    nbgrader(home, "fetch_assignment", UNIT)
    assert_clean(home)
    assert (home / UNIT / "checks/bayes_given.json").exists()

    hand_in(home, {f"{UNIT}/{UNIT}.ipynb": notebook(bayes_given="transposed conditional")})
    nbgrader(home, "submit", UNIT)
    nbgrader(root, "collect", UNIT)
    nbgrader(root, "autograde", UNIT)
    mark_by_hand(root, student, 2, "Nearly.")
    assert "Graded 0; 1 unchanged" in run(root, "grade").stdout
    assert grades(root)[student]["submitted"].endswith("+00:00")
    assert grades(root)[student]["note"] == ""
    nbgrader(root, "generate_feedback", UNIT, "--force")
    nbgrader(root, "release_feedback", UNIT)
    nbgrader(home, "fetch_feedback", UNIT)
    (page,) = home.glob(f"{UNIT}/feedback/*/*.html")
    assert "transposed conditional" in page.read_text() and "Nearly." in page.read_text()
    assert_clean(page.parent)


def test_the_demo_gives_everyone_the_marks_they_should_have(root):
    run(root, "demo", "--no-open")
    assert not (root / "classroom").exists()
    rows, exercises = grades(root / "demo"), simulator().unit.exercises
    private = json.loads((root / f"demo/classroom/cases/{UNIT}.json").read_bytes())["cases"][0]
    *handed_in, absent, cut_short = simulator().students(40)
    assert (rows[absent.name]["status"], rows[cut_short.name]["status"]) == ("missing", "review")
    for student in handed_in:
        earned = 0
        for name, plan in student.plan.items():
            if plan not in (RIGHT, BLANK):
                earned += points_of_mistake(json.loads(private[name]), plan)
            earned += exercises[name].points * (plan == RIGHT)
        assert float(rows[student.name]["auto_score"]) == earned
    assert "transposed conditional" in (root / "demo/classroom/report.html").read_text()


def points_of_mistake(suite, name):
    """The groups in which a known mistake happens to be right, found without the judge."""
    (outcomes,) = (mistake["outcomes"] for mistake in suite["mistakes"] if mistake["name"] == name)

    def flat(value):
        if isinstance(value, dict):
            return {key: item for pairs in value.values() for key, item in pairs}
        return value

    lost = {
        case["group"]
        for case, outcome in zip(suite["cases"], outcomes, strict=True)
        if flat(outcome.get("value")) != pytest.approx(flat(case["expected"]), nan_ok=True)
    }
    return sum(points for group, points in suite["groups"].items() if group not in lost)


def test_the_demo_does_not_erase_a_folder_that_is_not_its_own(root):
    hand_in(root, {"demo/mine.txt": b"keep"})
    assert "is in the way" in run(root, "demo", check=False).stderr
    assert os.listdir(root / "demo") == ["mine.txt"]


def test_the_exchange_with_a_replacement_and_an_emailed_notebook(tiny, tmp_path):
    exchange, home, student = tmp_path / "exchange", tmp_path / "home", getpass.getuser()
    exchange.mkdir()
    exchange.chmod(0o777)
    shared = f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}"
    tiny.configure(shared)
    settings = f"{shared}\nc.CourseDirectory.course_id = 'bayes'".encode()
    hand_in(home, {"nbgrader_config.py": settings, f"{A}/{A}.ipynb": b"{"})

    def nbgrader(where, *arguments):
        run(where, *arguments, A, module="nbgrader")

    nbgrader(tiny.root, "generate_assignment")
    nbgrader(tiny.root, "release_assignment")
    nbgrader(home, "submit")
    nbgrader(tiny.root, "collect")
    tiny.run("grade")
    time = tiny.rows()[student]["submitted"]
    assert time and tiny.scores() == {student: "review"}
    tiny.grade({f"{student}/w.ipynb": tiny.work(), "emailed/w.ipynb": tiny.work()})
    nbgrader(tiny.root, "collect", "--update")
    assert "->" not in tiny.run("grade")
    assert (tiny.scores()[student], tiny.rows()[student]["submitted"]) == ("4", time)
    nbgrader(tiny.root, "release_feedback")
    nbgrader(home, "fetch_feedback")
    (page,) = home.glob(f"{A}/feedback/*/*.html")
    assert "4 of 7" in page.read_text()


def test_the_demo_runs_where_code_cannot_be_confined(tiny, monkeypatch):
    def unsupported():
        raise OSError("no Landlock")

    monkeypatch.setattr("bayes_course.sandbox.confinement.get_abi_version", unsupported)
    monkeypatch.setattr("bayes_course.sandbox.launching.Launcher.fork", None)
    assert "2 graded" in tiny.run("demo", "--no-open", "--students", 2)
