"""Sheets as people save them, and text that must stay text."""

import csv
import random

import pytest

from bayes_course.classroom.records import Record
from bayes_course.classroom.results import Result
from bayes_course.classroom.submissions import Submission
from bayes_course.classroom.totals import Status, Total
from bayes_course.course import CourseError
from bayes_course.lms import people, sheets
from bayes_course.lms.senders import Sender
from bayes_course.lms.systems import System
from bayes_course.reports import grade_sheet
from bayes_course.reports.grades_csv import as_csv

from helpers import UNIT


def total(student, score, **sender):
    record = Record(Submission(student, UNIT, Sender(student, **sender), "", ""), Result())
    return Total(student, "", UNIT, Status.GRADED, 20, 20, score, score, record=record)


def filled(tmp_path, text, encoding="utf-8", rows=None, **options):
    (tmp_path / "s.csv").write_bytes(text.encode(encoding))
    rows = rows or [total("007", 15, system=System.CANVAS, lms_id="007")]
    return grade_sheet.fill(sheets.read(tmp_path / "s.csv"), rows, **options)


CANVAS = "Student,ID,Section,HW (1)\n    Points Possible,,,10.00\nZoë,007,A,{}\n"


@pytest.mark.parametrize(
    ("text", "encoding", "grade"),
    [
        (CANVAS, "utf-8", "7.5"),
        (CANVAS, "utf-8-sig", "7.5"),
        (CANVAS, "cp1252", "7.5"),
        (CANVAS.replace(",", "\t"), "utf-16", "7.5"),
        (CANVAS.replace(",", ";").replace("10.00", "10,00"), "utf-8", "7,5"),
        (CANVAS.replace("10.00", '"10,00"'), "utf-8", '"7,5"'),
        (CANVAS.replace("\n", "\r\n"), "utf-8", "7.5"),
        (CANVAS.upper(), "utf-8", "7.5"),
        (CANVAS.replace("Zoë", '"Z,\n""o"" =1"').rstrip(), "utf-8", "7.5"),
        ("Grades, spring\n\n" + CANVAS.replace("\n", "\n,,,\n\n"), "utf-8", "7.5"),
        ("sep=;\n" + CANVAS.replace(",", ";"), "utf-8", "7.5"),
        (
            'Kennung,Name des T,Status,Bewertung,Bestwertung\nTeilnehmer/in9,007,ok,{},"10,00"\n',
            "utf-8",
            '"7,5"',
        ),
    ],
)
def test_only_the_grade_changes(tmp_path, text, encoding, grade):
    german = {"column": "Bewertung", "rows": [total("Zoë", 15, system=System.MOODLE, lms_id="9")]}
    options = german if "Kennung" in text else {}
    result = filled(tmp_path, text.format(""), encoding, **options)
    assert result.content == text.format(grade).encode(encoding)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("PK\x03\x04", "workbook"),
        ("a,b\n1,2\n", "no row of headings"),
        ("", "no row of headings"),
        ("Student,ID,Section,HW (1)\n", "no students"),
        ("Student,ID,Section,A (1),B (2)\nZoë,007,A,,\n", "--column"),
        ("Student,ID,Section,A (1)\nZoë,007,A,\n", "--points"),
        (CANVAS.replace("10.00", "1.000"), "two ways"),
    ],
)
def test_a_sheet_that_cannot_be_filled_says_why(tmp_path, text, words):
    with pytest.raises(CourseError, match=words):
        filled(tmp_path, text)


def test_a_plain_list_gets_a_new_column(tmp_path):
    result = filled(
        tmp_path, "Email,Name\nADA@example.org,A\nb@example.org,B\n", rows=[total("ada", 9)]
    )
    assert result.content.decode() == f"Email,Name,{UNIT}\nADA@example.org,A,9\nb@example.org,B\n"


def test_namesakes_and_the_excused_are_left_alone(tmp_path):
    text = "Last Name,First Name,HW Points Grade <Numeric MaxPoints:9>,End-of-Line Indicator\n"
    text += "Lee,Sam,,#\nLee,Sam,,#\nRay,Al,EX,#\n"
    rows = [total("Sam Lee", 5, system=System.BRIGHTSPACE), total("Al Ray", 5)]
    result = filled(tmp_path, text, rows=rows)
    assert result.content.decode() == text and result.count == 0
    assert ("Sam Lee", "not matched to exactly one row of the sheet") in result.skipped


@pytest.mark.parametrize("name", ["客绰带航客绰带航客绰", "Ирина", "Zoë"])
def test_names_in_any_script_are_read_as_written(tmp_path, name):
    (tmp_path / "s.csv").write_text(f"ID,Name\n1,{name}\n", encoding="utf-8")
    assert people.people_on(sheets.read(tmp_path / "s.csv"))[0].name == name


def test_an_ambiguous_time_is_refused_with_its_row(tmp_path):
    (tmp_path / "s.csv").write_text("id,submitted\na,13/02/2027 10:00\nb,01/02/2027 10:00\n")
    with pytest.raises(CourseError, match="row 3.*ambiguous"):
        people.people_on(sheets.read(tmp_path / "s.csv"), with_times=True)


@pytest.mark.parametrize("seed", range(30))
def test_filling_keeps_every_other_cell(tmp_path, seed):
    rng = random.Random(seed)
    junk = lambda: "".join(rng.choices('ab,;"\n é=', k=rng.randrange(6)))  # noqa: E731
    rows = [["id", "notes", "Unit 1", "more"], *([f"s{n}", junk(), "", junk()] for n in range(5))]
    dialect = {"delimiter": rng.choice(",;\t"), "quoting": rng.choice([0, 1])}
    with (tmp_path / "s.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)
    result = grade_sheet.fill(sheets.read(tmp_path / "s.csv"), [total("s3", 12)])
    rows[4][2] = "12"
    assert list(csv.reader(result.content.decode().splitlines(keepends=True), **dialect)) == rows


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"])
def test_no_name_becomes_a_formula(name):
    _, row = csv.reader(as_csv([total(name, 1)]).splitlines())
    assert row[0] == "'" + name
