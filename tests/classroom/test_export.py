"""Export fills the right column, scales, and replaces nothing that it did not write."""

import io
import zipfile

import mistune
import nbformat
import openpyxl
import pytest

from helpers import zipped
from tiny_course import A, B


@pytest.fixture
def graded(tiny):
    """Ada has 4 of 7, and Bo 2."""
    tiny.grade({"ngada_1_7_w.ipynb": tiny.work(), "firbo_2_8_w.ipynb": tiny.work(A, "half")})
    return tiny


def canvas(tiny, headings, ada="", bo="", points="14.00", names="Student"):
    start = ("Ng,Ada", "Fir,Bo", ",") if "," in names else ("Ada Ng", "Bo Fir", "")
    points = ",".join([points] * len(headings))
    headings = ",".join(f"{heading} ({n})" for n, heading in enumerate(headings, 1))
    rows = [
        f"Points Possible{start[2]},,,{points}",
        f"{start[0]},1,A,{ada}",
        f"{start[1]},2,A,{bo}",
    ]
    return tiny.sheet(f"{names},ID,Section,{headings}", *rows)


def cells(tiny, sheet, assignment=A):
    lines = tiny.filled(sheet, assignment).read_text().splitlines()
    return [line.partition(",A,")[2] for line in lines[2:]]


@pytest.mark.parametrize("names", ["Student", "LastName,FirstName"])
@pytest.mark.parametrize("title", ["Unit 1", "01", "Topica", "HW 1: topica", A])
def test_a_column_with_the_assignments_name_is_filled_to_scale(graded, title, names):
    sheet = canvas(graded, ["Quiz 1", title], "3,", "3,", names=names)
    graded.run("export", sheet)
    assert cells(graded, sheet) == ["3,8", "3,4"]


@pytest.mark.parametrize(
    ("headings", "cell"),
    [
        (["Unit 1 Quiz", "Homework 1"], ""),
        (["Topica quiz", "Homework 01"], ""),
        (["Midterm exam"], ""),
        (["Homework 1"], "9"),
        (["Unit 11", "Unit 10"], ""),
    ],
)
def test_any_other_column_is_asked_about(graded, headings, cell):
    assert "with --column" in graded.refused("export", canvas(graded, headings, cell))
    assert not (graded.classroom / "export").exists()


def test_a_column_is_remembered_but_only_naming_it_replaces_a_grade(graded):
    sheet = canvas(graded, ["Quiz", "Essay"], ",11", ",")
    assert "Ada Ng (1): 11 -> 8" in graded.run("export", sheet, "--column", "essay")
    graded.grade(
        {"ngada_1_17_w.ipynb": graded.work(A, "half"), "firbo_2_18_w.ipynb": graded.work()}
    )
    sheet = canvas(graded, ["Quiz", "Essay"], ",8.00", ",5.00")  # Bo's was changed in Canvas
    assert "Bo Fir (2): the sheet has 5.00, and we have 8" in graded.run("export", sheet)
    assert cells(graded, sheet) == [",4", ",5.00"]

    graded.grade({"ngada_1_27_w.ipynb": graded.work(B)})
    assert "with --column" in graded.refused("export", sheet, "--unit", "02")
    graded.run("export", sheet, "--unit", "02", "--column", "Quiz")
    assert "Say which assignment" in graded.refused("export", sheet)
    graded.run("export", sheet, "--column", "Quiz")
    assert cells(graded, sheet, B) == ["8,8.00", ",5.00"]


def test_the_excused_are_left_alone_even_in_a_named_column(graded):
    sheet = canvas(graded, ["Unit 1"], "EX")
    graded.run("export", sheet, "--column", "Unit 1")
    assert cells(graded, sheet) == ["EX", "4"]
    assert graded.term()["1"]["note"] == f"{A}: excused."


def test_an_exported_grade_that_moves_is_pointed_out_until_it_is_exported_again(graded):
    graded.run("export", canvas(graded, ["Unit 1"]))
    assert "export them again" in graded.grade({"ngada_1_17_w.ipynb": graded.work(A, "half")})
    assert "Ada Ng (1): 8 -> 4" in graded.run("export", canvas(graded, ["Unit 1"], "8"))
    assert "export them again" not in graded.run("grade")
    graded.run("export", canvas(graded, ["Unit 1"], "4"))
    assert "the sheet has 8" in graded.run("export", canvas(graded, ["Unit 1"], "8"))  # put back


def test_points_are_asked_for_and_remembered(graded):
    assert "two ways" in graded.refused("export", canvas(graded, ["Unit 1"], points="1.000"))
    assert "--points" in graded.refused("export", canvas(graded, ["Unit 1"], points=""))
    sheet = graded.sheet("ID;Unit 1", "1;", "2;")
    assert "--points" in graded.refused("export", sheet)
    for options in (["--points", "10"], []):
        graded.run("export", sheet, *options)
        assert graded.filled(sheet).read_text() == "ID;Unit 1\n1;5,71\n2;2,86\n"


def test_a_plain_list_gets_a_new_column_and_a_workbook_stays_one(graded):
    workbook, path = openpyxl.Workbook(), graded.root.parent / "class.xlsx"
    for row in [["Name", "ID"], ["Ada Ng", 1.0], ["Cy Oak", 3]]:
        workbook.active.append(row)
    workbook.save(path)
    assert "firbo (2): not matched" in graded.run("export", path)
    filled = openpyxl.load_workbook(graded.filled(path)).active
    assert list(filled.values) == [("Name", "ID", A), ("Ada Ng", 1, 4), ("Cy Oak", 3, None)]


def test_brightspaces_namesakes_are_left_alone(tiny):
    tiny.grade({"7-5 - Sam Lee - Feb 1, 2027 305 PM/w.ipynb": tiny.work()})
    headings = "Last Name,First Name,HW Points Grade <Numeric MaxPoints:9>,End-of-Line Indicator"
    sheet = tiny.sheet(headings, "Lee,Sam,,#", "Lee,Sam,,#")
    assert "not matched to one row" in tiny.run("export", sheet)
    assert tiny.filled(sheet).read_text() == sheet.read_text()


def test_canvas_feedback_opens_as_the_kind_of_file_that_was_sent(tiny):
    script = "<img src=x onerror=1> [a](javascript:1) ```"
    work = tiny.work(A, "half", prose=script, comment="```")
    names = [
        "a_1_11_w.ipynb",
        "b_2_12_w.zip",
        "c_3_13_w.ipynb.txt",
        "d_4_14_w.pdf",
        "e_5_link.html",
    ]
    contents = [work, zipped({"w.ipynb": work}), work, b"%PDF", b"<html>"]
    tiny.grade(dict(zip(names, contents, strict=True)))
    output = tiny.run("export", tiny.sheet("ID", *"12345"))
    assert "classroom/feedback/:\n  d (4)\n  e (5)" in output
    with zipfile.ZipFile(tiny.classroom / "export" / A / "feedback.zip") as archive:
        assert archive.namelist() == names[:3]
        nb, inner, text = (archive.read(name) for name in names[:3])
    assert b"losing the sign" in zipfile.ZipFile(io.BytesIO(inner)).read("feedback.html")
    assert b"Likely mistake: losing the sign." in text
    nb = nbformat.reads(nb, 4)
    nbformat.validate(nb)
    sources = "\n\n".join(cell.source for cell in nb.cells)
    html = mistune.create_markdown(escape=False)(sources)
    assert len(nb.cells) == 3 and "&#" not in sources
    assert "<h3><code>double_01</code>: 2 of 4</h3>" in html and "<pre><code" in html
    assert "onerror" in html and "<img" not in html and "<a " not in html
