"""Sheets as people save them, and text that must stay text."""

import csv
import io
import random
from datetime import datetime

import openpyxl
import pytest
from babel.dates import format_datetime

from bayes_course.course import CourseError
from bayes_course.lms import sheets, times
from bayes_course.lms.detecting import lms_of, read_sheet

CANVAS = "Student,ID,Section,HW (1)\n    Points Possible,,,10.00\nZoë,007,A,{}\n"
GERMAN = 'Kennung,Name des T,Status,Bewertung,Bestwertung\nTeilnehmer/in9,Zoë,ok,{},"10,00"\n'


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "s.csv").write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
    return read_sheet(tmp_path / "s.csv", with_times=True)


def only_column(found):
    (column,) = lms_of(found.system).columns(found.sheet)
    return column


@pytest.mark.parametrize(
    ("text", "encoding", "grade"),
    [
        (CANVAS, "utf-8", "7,5"),
        (CANVAS, "utf-8-sig", "7.5"),
        (CANVAS, "cp1252", "7.5"),
        (CANVAS.replace(",", "\t"), "utf-16", "7.5"),
        (CANVAS.replace(",", ";").replace("10.00", "10,00"), "utf-8", "7,5"),
        (CANVAS.replace("\n", "\r\n"), "utf-8", "7.5"),
        (CANVAS.upper(), "utf-8", "7.5"),
        (CANVAS.replace("Zoë", '"Z,\n""o"" =1"').rstrip(), "utf-8", "7.5"),
        ("Grades, spring\n\n" + CANVAS.replace("\n", "\n,,,\n\n"), "utf-8", "7.5"),
        ("sep=;\n" + CANVAS.replace(",", ";"), "utf-8", "7.5"),
        (GERMAN, "utf-8", "7.5"),
    ],
)
def test_only_the_grade_changes(tmp_path, text, encoding, grade):
    found = read(tmp_path, text.format(""), encoding)
    (person,), column = found.people, only_column(found)
    assert column.maximum in ("10.00", "10,00")
    written = f'"{grade}"' if found.sheet.file.delimiter in grade else grade
    assert found.sheet.file.filled(column.index, {person.row: grade}) == text.format(
        written
    ).encode(encoding)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("PK\x03\x04", "can't be read as a workbook"),
        (b"\xd0\xcf\x11\xe0", "old or locked workbook"),
        ("a,b\n1,2\n", "no row of headings"),
        ("", "no row of headings"),
        ("Student,ID,Section,HW (1)\n", "no students"),
        ("ID,Name\n1.23457E+11,Al\n", "row 2.*rounded the id"),
        ("id,submitted\na,13/02/2027 10:00\nb,01/02/2027 10:00\n", "row 3.*ambiguous"),
        ("id,submitted\na,lundi 01/02/2027 10:00\n", "not a date"),
    ],
)
def test_a_sheet_that_cannot_be_read_says_why(tmp_path, text, words):
    with pytest.raises(CourseError, match=words):
        read(tmp_path, text)


@pytest.mark.parametrize("name", ["客绰带航客绰带航客绰", "Ирина", "Zoë"])
def test_names_in_any_script_are_read_as_written(tmp_path, name):
    assert read(tmp_path, f"ID,Name\n1,{name}\n").people[0].name == name


@pytest.mark.parametrize("heading", ["Student,ID,Section,A (1)", "Name,ID,Notes,More"])
def test_an_id_that_was_saved_as_a_decimal_is_the_same_id(tmp_path, heading):
    assert read(tmp_path, f"{heading}\nAl,101.0,A,\n").people[0].ids == ("101",)


@pytest.mark.parametrize(
    "locale", ["de", "fr", "es", "it", "nl", "pl", "hr", "tr", "ru", "el", "ar"]
)
def test_a_date_is_read_in_any_language(locale):
    """Babel writes them, from Unicode's data."""
    for month in range(1, 13):
        moment = datetime(2027, month, 3 + month % 3 * 7, 15, 5)
        assert (
            times.parse(format_datetime(moment, "EEEE, d MMMM y, HH:mm", locale=locale)) == moment
        )


# The optional columns of Moodle's worksheet, under headings in no language at all.
OPTIONAL = {
    "plain": ("Al Ray,al@example.org,Abgegeben", ""),
    "number": ("Al Ray,4711,al@example.org,Abgegeben", ""),
    "group-and-marker": ("Al Ray,al@example.org,Abgegeben,Otters,Dr Who", ""),
    "dates": ('Al Ray,al@example.org,Abgegeben,"1. Januar 2027, 09:00","9. März 2027, 09:00"', ""),
    "workflow": ("Al Ray,al@example.org,Abgegeben", "In Bewertung,"),
}


@pytest.mark.parametrize("grade", ["", '"10,00"'])
@pytest.mark.parametrize("layout", OPTIONAL)
def test_moodles_columns_are_found_by_their_order(tmp_path, layout, grade):
    before, after = OPTIONAL[layout]
    row = f'Teilnehmer/in7,{before},{grade},"10,00",{after}Ja,"1. Februar 2027, 15:05",Text,-,'
    (cells,) = csv.reader([row])
    found = read(tmp_path, ",".join("x" * (n + 1) for n in range(len(cells))) + f"\n{row}\n")
    (person,) = found.people
    assert (person.name, person.lms_id, person.time) == ("Al Ray", "7", "2027-02-01T15:05:00")
    assert "al@example.org" in person.ids and not person.extension
    assert ("Otters" in person.groups) == ("Otters" in row)
    assert only_column(found).index == len(next(csv.reader([before]))) + 1


def test_a_class_list_whose_ids_look_like_moodles_is_still_plain(tmp_path):
    assert read(tmp_path, "ID,Name,A,B,C\ns1,Al,1,2,2\ns2,Bo,1,2,2\n").system == "plain"


def test_a_workbook_is_read_and_keeps_all_else_when_it_is_filled(tmp_path):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Notes for the term"])
    sheet = workbook.create_sheet("Marks")
    for row in [["Spring"], [], ["ID", "Name", "Submitted", "Week 1 / 10", "Twice"]]:
        sheet.append(row)
    sheet.append([101.0, "Al", datetime(2027, 2, 1, 9), None, "=D4*2"])
    sheet["D4"].number_format = "0.0"
    workbook.save(saved)
    found = read(tmp_path, saved.getvalue())
    (person,), column = found.people, lms_of(found.system).columns(found.sheet)[0]
    assert (person.ids, person.time, column.maximum) == (("101",), "2027-02-01T09:00:00", "10")
    again = openpyxl.load_workbook(io.BytesIO(found.sheet.file.filled(3, {person.row: "7,5"})))
    assert [c.value for c in again["Marks"][4]][3:] == [7.5, "=D4*2"]
    assert again["Marks"]["D4"].number_format == "0.0" and len(again.worksheets) == 2


def test_a_workbook_past_the_limit_is_refused(tmp_path):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    workbook.active["ZZ1000000"] = 1
    workbook.save(saved)
    with pytest.raises(CourseError, match=f"more than {sheets.MOST_CELLS:,} cells"):
        read(tmp_path, saved.getvalue())


@pytest.mark.parametrize("seed", range(30))
def test_filling_keeps_every_other_cell(tmp_path, seed):
    rng = random.Random(seed)
    junk = lambda: "".join(rng.choices('ab,;"\n é=', k=rng.randrange(6)))  # noqa: E731
    rows = [["id", "notes", "Unit 1", "more"], *([f"s{n}", junk(), "", junk()] for n in range(5))]
    dialect, text = {"delimiter": rng.choice(",;\t"), "quoting": rng.choice([0, 1])}, io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    content = read(tmp_path, text.getvalue()).sheet.file.filled(2, {4: "12"})
    rows[4][2] = "12"
    assert list(csv.reader(content.decode().splitlines(keepends=True), **dialect)) == rows


def test_a_worksheet_that_was_rearranged_and_totalled_is_still_moodles(tmp_path):
    status = "Submitted – Extension granted until: 5 February 2027 17:00"
    rows = ["Grade,Status,Full name,Identifier,Maximum grade", f",{status},Al,Participant 7,10"]
    found = read(tmp_path, "\n".join([*rows, "Total,,,,10"]))
    (person,) = found.people
    assert (person.name, person.lms_id, person.extension) == ("Al", "7", "2027-02-05T17:00:00")
    assert (only_column(found).index, only_column(found).maximum) == (0, "10")
