import io
import os
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

import bayes_course
from bayes_course import course
from bayes_course.studying import own_copies, progress, solutions, work_archive
from bayes_course.teaching import widgets

from helpers import (
    OTHER_UNIT,
    ROOT,
    UNIT,
    UNITS,
    answering,
    as_bytes,
    blank,
    cell,
    hand_in,
    new_cell,
    notebook,
    run,
    simulator,
    small_course,
    zipped,
)

MINE = f"exercises/{UNIT}/{UNIT}.ipynb"


def everything_in(root):
    paths = [*root.glob("exercises/**/*"), *root.glob("lessons/**/*")]
    return {path: path.read_bytes() for path in paths if path.is_file()}


def in_a_kernel(folder, *sources):
    nb = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(text) for text in sources])
    NotebookClient(nb, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return nb


def test_progress_reads_saved_work_in_any_locale(root):
    work = answering("any_given", "def any_given(*é):\n    import os; os._exit(1)")
    hand_in(root, {MINE: work})
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "COLUMNS": "100"}
    shown = run(root, "progress", env=os.environ | ascii_only).stdout
    assert "4/5 ###.#" in shown and "any_given (not yet)" in shown and "4 of 10" in shown


def test_starting_over_keeps_each_attempt(root):
    attempts = [notebook(name="first"), notebook(name="second")]
    for attempt in attempts:
        hand_in(root, {MINE: attempt})
        bayes_course.start_over(1)
    bayes_course.start_over("01")
    assert (root / MINE).read_bytes() == course.blank(root / MINE).read_bytes()
    kept = [path.read_bytes() for path in sorted(root.glob(f"exercises/{UNIT}/attempts/*.ipynb"))]
    assert kept == [as_bytes(attempt) for attempt in attempts]


def test_a_start_over_left_in_a_cell_acts_once(root):
    def run_all(call):
        hand_in(root, {MINE: notebook(name="newer")})
        said = in_a_kernel(root / "lessons", f"from bayes_course import start_over; {call}")
        return b"newer" not in (root / MINE).read_bytes(), str(said.cells[0].outputs)

    assert run_all("start_over('01')")[0]
    is_blank, said = run_all("start_over('01')")
    assert not is_blank and "time=2" in said
    assert [run_all("start_over('01', time=2)")[0] for _ in range(2)] == [True, False]


@pytest.mark.parametrize("unit", ["", " ", "99", None, "0"])
def test_starting_over_needs_a_unit(tmp_path, monkeypatch, capsys, unit):
    monkeypatch.chdir(root := small_course(tmp_path / "course", UNITS[:2]))
    hand_in(root, {f"exercises/{UNITS[0]}/{UNITS[0]}.ipynb": notebook(UNITS[0])})
    before = everything_in(root)
    bayes_course.start_over(unit)
    assert (everything_in(root) == before) == (unit != "0")
    assert ("There is no unit" in capsys.readouterr().out) == (unit != "0")


@pytest.fixture
def carried(root, tmp_path, monkeypatch):
    """Work is packed on one machine, and its zip uploaded to another, which is returned."""
    work = {
        f"exercises/{UNIT}/Ada's final.ipynb": notebook(name="renamed"),
        f"exercises/{UNIT}/lib/helpers.py": b"x = 1",
        "lessons/notes.txt": b"notes",
        "data/mine.csv": b"a,b",
        "my_tools.py": b"y = 2",
        "week 1/plots/a.png": b"picture",
        f"exercises/{OTHER_UNIT}/{OTHER_UNIT}.ipynb": notebook(OTHER_UNIT, "yesterday"),
        "lessons/Untitled.ipynb": notebook(name="moved"),
    }
    hand_in(root, work)
    bayes_course.save_work()
    monkeypatch.chdir(other := small_course(tmp_path / "other"))
    shutil.copy(root / "lessons/my-work.zip", other / "lessons/my-work.zip")
    return other, {name: as_bytes(content) for name, content in work.items()}


def test_all_saved_work_comes_back_and_displaces_nothing(carried):
    root, work = carried
    theirs = root / f"exercises/{OTHER_UNIT}/{OTHER_UNIT}.ipynb"
    theirs.write_bytes(as_bytes(notebook(OTHER_UNIT, "today")))
    bayes_course.save_work()  # by mistake, before the upload has been read
    bayes_course.restore_work()
    assert {name: (root / name).read_bytes() for name in work} == work
    assert b"today" in next(theirs.parent.glob("attempts/*")).read_bytes()


def test_an_answer_written_before_restoring_stays(root):
    here = blank()
    cell(here, "overall_rate")["source"] = "def overall_rate(*a): return mean(*a)"
    helper = simulator().code("overall_rate", "right").replace("overall_rate", "mean")
    here["cells"].insert(2, new_cell(helper) | {"id": "helper"})
    upload = zipped({MINE: notebook(overall_rate="blank")})
    hand_in(root, {MINE: here})
    assert work_archive.unpack(root, "my-work.zip", upload).changed == [root / MINE]
    assert progress.survey(root)[0].status == "all done"
    (root / MINE).write_bytes((root / MINE).read_bytes().replace(b'"Python 3"', b'"As saved"'))
    assert work_archive.unpack(root, "my-work.zip", upload).changed == []


def test_a_lesson_that_the_browser_renamed_goes_back_in_its_place(root):
    notes = as_bytes({"cells": [new_cell("my notes", "markdown")]})
    work_archive.unpack(root, f"{UNIT} (1).ipynb", notes)
    assert course.lesson(root, UNIT).read_bytes() == notes


def test_a_scratch_notebook_is_not_taken_for_the_exercises(root):
    hand_in(root, {f"exercises/{UNIT}/Untitled.ipynb": {"cells": [new_cell("1 + 1")]}})
    assert not own_copies.behind(root)
    assert own_copies.where_the_work_is(root, root / MINE) == root / MINE


def test_the_archive_holds_nothing_of_the_courses(root):
    hand_in(root, {MINE: notebook(), "env/pyvenv.cfg": b"", "week 2.zip": b""})
    assert zipfile.ZipFile(io.BytesIO(work_archive.pack(root))).namelist() == [MINE]


def test_calls_left_in_a_cell_undo_nothing(carried):
    root, _ = carried
    bayes_course.restore_work()
    theirs = root / f"exercises/{OTHER_UNIT}/{OTHER_UNIT}.ipynb"
    for day in ("Monday", "Tuesday"):
        theirs.write_bytes(as_bytes(notebook(OTHER_UNIT, day)))
        bayes_course.restore_work()
        bayes_course.restore_work("lessons/my-work.zip")
        assert day.encode() in theirs.read_bytes()
        bayes_course.save_work()


@pytest.mark.parametrize(
    "name",
    [
        f"{UNIT}.ipynb",  # as version 1.0 packed it
        f"my-work/{MINE}",  # unzipped by the browser, and zipped again
        f"my-work 2/{UNIT}.ipynb",
        MINE.replace("/", "\\"),
    ],
)
def test_an_archive_is_read_however_it_was_packed(root, name):
    litter = {f"__MACOSX/._{UNIT}.ipynb": b"\0", ".DS_Store": b""}
    hand_in(root, {"my-work (1).zip": zipped({name: notebook(), **litter})})
    bayes_course.restore_work()
    assert (root / MINE).read_bytes() == as_bytes(notebook())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zipped({MINE: notebook()})[:-30], "damaged"),
        (zipped({MINE: notebook()}).replace(b"bayes_given", b"bayes_taken"), "damaged"),
        (b"", "damaged"),
        (zipped({"a.ipynb": notebook(), MINE: as_bytes(notebook())[:99]}), "cut short"),
        (zipped({MINE: blank()}), "holds no work"),
        (zipped({f"exercises/{UNIT}/checks/blank.json": b"", "run.py": b""}), "holds no work"),
        (zipped({"edition/src/bayes_course/course.py": b""}), "the course itself"),
        (zipped({"exercises/../../out.ipynb": notebook()}), "holds no work"),
        (zipped({f"exercises/{UNIT}/{n}": b"" for n in range(5001)}), "more than 5,000 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_explained_and_changes_nothing(root, capsys, content, words):
    hand_in(root, {MINE: notebook(name="today"), f"lessons/{work_archive.ARCHIVE}": content})
    before = everything_in(root)
    bayes_course.restore_work()
    assert words in capsys.readouterr().out and everything_in(root) == before


@pytest.mark.parametrize("name", [f"exercises/{UNIT}/mine.ipynb", "work/week 1.ipynb", "a.ipynb"])
def test_a_renamed_notebook_still_counts(root, name):
    (root / MINE).unlink()
    hand_in(root, {name: notebook(overall_rate="unweighted average")})
    units = progress.survey(root)
    assert (units[0].passed, progress.next_step(units).notebook) == (4, root / name)
    bayes_course.start_over("01")
    assert (root / name).read_bytes() == course.blank(root / MINE).read_bytes()


def test_answers_split_between_two_notebooks_are_pointed_out(root):
    copy = f"exercises/{UNIT}/copy.ipynb"
    hand_in(root, {MINE: notebook(any_given="blank"), copy: notebook(any_given="blank")})
    assert progress.survey(root)[0].split_between == []
    hand_in(root, {copy: notebook(overall_rate="blank")})
    assert set(progress.survey(root)[0].split_between) == {root / MINE, root / copy}


def test_a_kept_copy_can_be_brought_back_or_uploaded(root):
    hand_in(root, {MINE: notebook(name="first")})
    bayes_course.start_over("01")
    hand_in(root, {MINE: notebook(name="second")})
    (first,) = own_copies.kept_copies(root)
    own_copies.bring_back(root, own_copies.name_of(root, first))
    assert b"first" in (root / MINE).read_bytes()
    (second,) = own_copies.kept_copies(root).keys() - {first}
    work_archive.unpack(root, second.name, second.read_bytes())
    assert b"second" in (root / MINE).read_bytes()


def test_the_next_step_follows_the_furthest_work(root):
    def step():
        return progress.next_step(progress.survey(root))

    assert step().words == "lesson 01 · Conditional probability"
    hand_in(root, {MINE: notebook()})
    assert step().notebook == course.lesson(root, OTHER_UNIT)
    other = f"exercises/{OTHER_UNIT}/{OTHER_UNIT}.ipynb"
    hand_in(root, {other: notebook(OTHER_UNIT)})
    assert step() is None
    hand_in(root, {MINE: notebook(any_given="blank")})
    assert step().words.startswith("`any_given`")


def test_the_start_pages_own_check_counts(tmp_path):
    root = small_course(tmp_path / "course", UNITS[:2])
    assert "then save the page" in progress.survey(root)[0].status
    answer = "def share_of_yes(votes):\n    return votes.count('yes') / len(votes)"
    page = in_a_kernel(
        root / "lessons", "from bayes_course import check", answer, "check(share_of_yes)"
    )
    nbformat.write(page, course.lesson(root, UNITS[0]))
    assert progress.survey_of_saved_checks(root)[0].status == "all done"


def test_the_last_hint_leads_to_a_solution_where_there_is_one(root):
    set_up = blank()["cells"][1]["source"]
    hints = "for _ in range(3): hint('overall_rate')"
    nb = in_a_kernel(root / "exercises" / UNIT, set_up, hints, "solution('overall_rate')")
    first, *_, last = (output.data["text/plain"] for output in nb.cells[1].outputs)
    assert "solution" not in first and "`solution(overall_rate)`" in last
    assert "def overall_rate" in nb.cells[2].outputs[0].data["text/markdown"]
    shutil.rmtree(root / "solutions")
    assert "solution" not in str(in_a_kernel(root / "lessons", set_up, hints).cells[1].outputs)


NO_PYTORCH = "import sys; sys.modules.update(torch=None, pomegranate=None)"


@pytest.mark.parametrize("unit", UNITS[1:])
def test_only_two_units_need_pytorch_and_they_say_so_first(unit):
    for path in (course.lesson(ROOT, unit), course.notebook(ROOT / "solutions", unit)):
        code = "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code")
        before, _, after = code.partition("need_pytorch()")
        assert not any(
            f"{way} {name}" in before
            for way in ("import", "from")
            for name in ("torch", "pomegranate")
        )
        assert bool(after) == (unit[:2] in ("09", "13"))


def test_without_pytorch_the_way_leads_round_its_units(tmp_path):
    root = small_course(tmp_path / "course", UNITS[9:11])
    nb = in_a_kernel(root / "lessons", NO_PYTORCH, blank(UNITS[9])["cells"][1]["source"])
    (traceback,) = nb.cells[1].outputs[0].traceback
    assert traceback.startswith("This needs PyTorch")
    code = f"{NO_PYTORCH}; import bayes_course; bayes_course.progress()"
    said = subprocess.check_output([sys.executable, "-Xutf8", "-c", code], cwd=root).decode()
    assert "needs PyTorch" in said and f"Next: lessons/{UNITS[10]}" in said


def test_a_solution_is_shown_only_where_there_are_solutions(root, monkeypatch, capsys):
    monkeypatch.setattr(solutions, "Markdown", str)
    bayes_course.solution("overall_rate")
    shown = capsys.readouterr().out
    assert "def overall_rate" in shown and "Why it works" in shown
    assert "SOLUTION" not in shown and "columnist" not in shown
    for unit in ("01", "1", 1, UNIT):
        bayes_course.solution(unit)
        assert "Rubric" in capsys.readouterr().out
    for wrong, words in (("", "No exercise"), ("nope", "No exercise"), (0.5, "no brackets")):
        bayes_course.solution(wrong)
        assert words in capsys.readouterr().out
    shutil.rmtree(root / "solutions")
    bayes_course.solution("overall_rate")
    assert "has no solutions" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("labels", "typed", "meant"),
    [
        (["20", "45", "59", "60"], "59", "59"),
        (["0.1%", "1.0%", "5.0%"], "4", "5.0%"),
        (["0.1%", "1.0%", "5.0%"], "0,1 %", "0.1%"),
        (["100", "1000", "4000"], "4,000", "4000"),
        (["× 0.5", "× 1", "× 3"], "2.9", "× 3"),
        (["0.25 mm", "2 mm", "30 mm"], "25", "30 mm"),
        (["1e-05", "0.1", "0.5"], ".45", "0.5"),
        (["20", "blank", "80"], " Blank", "blank"),
        (["under 40", "40 to 59", "60 to 80"], "55", "under 40"),
    ],
)
def test_typing_beside_a_slider_moves_it_or_is_taken_back(labels, typed, meant):
    slider, box = widgets._row(widgets.slider("x", labels, labels[0])).children
    box.value = typed
    assert slider.value == box.value == meant
