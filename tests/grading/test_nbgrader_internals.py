"""What grading/nbgrader_internals/ assumes of nbgrader, tried on the installed nbgrader.

After an upgrade of nbgrader, a failure here shows what in that folder has to follow.
"""

import contextlib
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from nbconvert.exporters import NotebookExporter
from nbgrader import api
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from bayes_course.classroom.entries import HandMark
from bayes_course.grading.nbgrader_internals import converters as internals
from bayes_course.grading.nbgrader_internals.database import Database, Entry

from helpers import hand_in
from test_structure import imported, modules

# nbgrader's own way of adding a submission sets this off.
pytestmark = pytest.mark.filterwarnings("ignore:Object of type .* not in session")

COURSE, UNIT = "bayes", "01-unit"
ADA = ("ada", UNIT)
POINTS = {"rate": 4, "essay": 3}

# A new column may need a value from us, and a changed one may no longer mean what we write.
COLUMNS = {
    "student": "id first_name last_name email lms_user_id",
    "assignment": "id name duedate course_id",
    "notebook": "id name kernelspec assignment_id",
    "base_cell": "id name notebook_id type",
    "grade_cells": "id max_score cell_type",
    "solution_cells": "id",
    "submitted_assignment": "id assignment_id student_id timestamp extension",
    "submitted_notebook": "id assignment_id notebook_id flagged late_submission_penalty",
    "grade": "id notebook_id cell_id auto_score manual_score extra_credit needs_manual_grade",
    "comment": "id notebook_id cell_id auto_comment manual_comment",
}


def query(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement).fetchall()


def open_with_nbgrader(path):
    return api.Gradebook(f"sqlite:///{path}", COURSE)


@pytest.fixture(scope="module")
def made_by_nbgrader(tmp_path_factory):
    path = tmp_path_factory.mktemp("nbgrader") / "gradebook.db"
    open_with_nbgrader(path).close()
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "gradebook.db"


@pytest.fixture
def database(path):
    """A database that we made, with one unit and one student."""
    with contextlib.closing(Database(path, COURSE)) as database:
        database.register_unit(UNIT, POINTS, exercises={"rate"})
        database.add_student("ada")
        database.session.commit()
        yield database


def test_our_database_is_nbgraders_with_four_more_indexes(database, path, made_by_nbgrader):
    schema = "SELECT type, name, sql FROM sqlite_master"
    ours, theirs = set(query(path, schema)), set(query(made_by_nbgrader, schema))
    assert theirs <= ours
    assert {(kind, name) for kind, name, _ in ours - theirs} == {
        ("index", "grade_by"),
        ("index", "comment_by"),
        ("index", "submitted_notebook_by"),
        ("index", "submitted_assignment_by"),
    }


def test_our_database_has_nbgraders_alembic_version(database, path, made_by_nbgrader):
    version = "SELECT * FROM alembic_version"
    assert query(path, version) == query(made_by_nbgrader, version)


@pytest.mark.parametrize("table", COLUMNS)
def test_the_tables_that_we_write_have_the_columns_that_we_know(table, made_by_nbgrader):
    rows = query(made_by_nbgrader, f"SELECT name FROM pragma_table_info('{table}')")
    assert {name for (name,) in rows} == set(COLUMNS[table].split())


def test_nbgrader_reads_what_we_write(database, path):
    first = {"rate": Entry(1, HandMark()), "essay": Entry(None, HandMark(2, 0.5, "Why?"))}
    database.write_entries(ADA, first, 0)
    database.write_entries(ADA, first | {"rate": Entry(0, HandMark(), unanswered=True)}, 1)
    database.set_name("ada", "van Elm, Ada May")
    database.session.commit()
    with open_with_nbgrader(path) as gradebook:
        submission = gradebook.find_submission(UNIT, "ada")
        assert (submission.score, submission.max_score, submission.max_code_score) == (2.5, 7, 4)
        assert not submission.needs_manual_grade
        assert submission.late_submission_penalty == 1
        assert (submission.student.first_name, submission.student.last_name) == (
            "Ada May",
            "van Elm",
        )
        comments = {each.name: each.comment for each in submission.notebooks[0].comments}
        assert comments == {"rate": "No response.", "essay": "Why?"}


def test_we_read_what_nbgrader_writes(database, path):
    database.write_entries(ADA, {"rate": Entry(4, HandMark()), "essay": Entry(None, HandMark())}, 0)
    database.session.commit()
    assert database.hand_marks() == {}
    with open_with_nbgrader(path) as gradebook:
        assert gradebook.find_submission(UNIT, "ada").needs_manual_grade
        gradebook.find_grade("rate-check", UNIT, UNIT, "ada").extra_credit = 1
        gradebook.find_grade("essay", UNIT, UNIT, "ada").manual_score = 0
        gradebook.find_comment("essay", UNIT, UNIT, "ada").manual_comment = "Why?"
        gradebook.db.commit()
    entered = {ADA: {"rate": HandMark(extra=1), "essay": HandMark(score=0, comment="Why?")}}
    assert database.hand_marks() == entered


def test_a_new_answer_gets_new_ids_and_a_removed_one_leaves_nothing(database, path):
    entries = {"rate": Entry(4, HandMark()), "essay": Entry(None, HandMark())}
    ids = "SELECT id FROM grade UNION SELECT id FROM comment"
    database.write_entries(ADA, entries, 0)
    database.session.commit()
    before = set(query(path, ids))
    database.write_entries(ADA, entries | {"essay": Entry(None, HandMark(), is_new_answer=True)}, 0)
    database.session.commit()
    assert (len(before), len(before & set(query(path, ids)))) == (4, 2)
    database.remove(ADA)
    database.session.commit()
    for table in ("grade", "comment", "submitted_notebook", "submitted_assignment", "student"):
        assert query(path, f"SELECT * FROM {table}") == []


def test_we_read_a_due_date_that_nbgrader_has_set(database, path):
    with open_with_nbgrader(path) as gradebook:
        gradebook.update_or_create_assignment(UNIT, duedate="2027-03-01T17:00 +0100")
    assert database.due_dates() == {UNIT: "2027-03-01T16:00:00+00:00"}


@dataclass
class Seen:
    """What a converter's hook and exporter learnt through nbgrader_internals."""

    roots: list = field(default_factory=list)
    units: list = field(default_factory=list)
    files: list = field(default_factory=list)
    keys: list = field(default_factory=list)
    second_passes: list = field(default_factory=list)


def convert(converter, root, extension=".ipynb", before_hook=lambda: None):
    """Run a real converter, with a hook and an exporter that stand in for those in plugins.py."""
    seen = Seen()
    autograded = root / "autograded" / "ada" / UNIT / f"{UNIT}.ipynb"

    def hook(notebooks, **_):
        before_hook()
        seen.roots.append(internals.course_root_in_hook())
        seen.units.append(internals.unit_in_hook(notebooks))
        if converter is Autograde:
            internals.convert_only(notebooks, f"{UNIT}.ipynb")

    class Exporter(NotebookExporter):
        def from_filename(self, filename, resources=None, **_):
            seen.files.append(Path(filename))
            seen.keys.append(internals.key_in_exporter(resources))
            seen.second_passes.append(internals.is_second_pass(filename, autograded))
            return internals.exported("our text", extension, resources)

    config = Config()
    config[converter.__name__].pre_convert_hook = hook
    config[converter.__name__].exporter_class = Exporter
    directory = CourseDirectory(root=str(root), course_id=COURSE, assignment_id="01-*")
    converter(coursedir=directory, config=config).start()
    return seen


@pytest.fixture
def autograde(database, tmp_path):
    """What autograde does with two unreadable notebooks, neither named after the unit."""
    database.write_entries(ADA, {"rate": Entry(4, HandMark())}, 0)
    database.session.commit()
    hand_in(tmp_path / "submitted/ada" / UNIT, {"mine.ipynb": b"{", "copy.ipynb": b"{"})
    return convert(Autograde, tmp_path)


def test_a_hook_can_tell_the_course_and_the_unit(autograde, tmp_path):
    assert autograde.roots == [tmp_path]
    assert autograde.units == [UNIT]


def test_a_hook_can_choose_what_is_converted(autograde, tmp_path):
    assert autograde.files[0] == tmp_path / "submitted/ada" / UNIT / f"{UNIT}.ipynb"
    assert {file.name for file in autograde.files} == {f"{UNIT}.ipynb"}


def test_an_exporter_can_tell_the_student_and_the_unit(autograde):
    assert set(autograde.keys) == {ADA}


def test_autograde_passes_its_own_output_in_again(autograde):
    assert autograde.second_passes == [False, True]


def test_what_an_exporter_returns_is_saved_with_its_extension(database, tmp_path):
    hand_in(tmp_path / "autograded/ada" / UNIT, {f"{UNIT}.ipynb": b"{"})
    assert convert(GenerateFeedback, tmp_path, ".html").keys == [ADA]
    assert (tmp_path / "feedback/ada" / UNIT / f"{UNIT}.html").read_text() == "our text"


@pytest.mark.parametrize(
    ("converter", "folder"), [(GenerateAssignment, "source"), (Autograde, "submitted/ada")]
)
def test_a_hook_runs_before_nbgrader_opens_the_database(converter, folder, tmp_path, path):
    existed = []

    def create_database():
        existed.append(path.exists())
        with contextlib.closing(Database(path, COURSE)) as database:
            database.register_unit(UNIT, POINTS, exercises={"rate"})

    hand_in(tmp_path / folder / UNIT, {f"{UNIT}.ipynb": b"{"})
    convert(converter, tmp_path, before_hook=create_database)
    assert existed == [False]


def test_no_other_module_imports_nbgrader():
    imports = [
        (module.removeprefix("bayes_course."), name)
        for module, source in modules()
        for name in imported(module, source)
        if name.partition(".")[0] == "nbgrader"
    ]
    outside = {module for module, _ in imports if "nbgrader_internals." not in module}
    assert outside == {"publishing.steps"}
    by_steps = [name for module, name in imports if module == "publishing.steps"]
    assert all(name.startswith("nbgrader.preprocessors.") for name in by_steps)
