"""For each LMS: release, solve, download, grade, mark by hand, regrade, export."""

import json
import zipfile

import nbformat
import pytest

from bayes_course.publishing import release

from helpers import QUESTION, UNIT, cell, grades, hand_in, mark_by_hand, run, simulator

FILE = f"{UNIT}.ipynb"
LMS = {
    "canvas": {
        "files": [f"müllerzoë_101_9001_{FILE}", f"李明_LATE_102_9002_{FILE[:-6]}-1.ipynb"],
        "students": ["101", "102"],
        "sheet": "Student,ID,SIS Login ID,Section,Quiz (7),Conditional probability (12),Final\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,5.00,46.00,(read only)\n"
        '"Müller, Zoë",101,zm1,A,4.00,{},80\n'
        '"李, 明",102,lm2,A,EX,{},N/A\n'
        '"Absent, Al",103,aa3,A,,,0\n',
        "encoding": "utf-8",
        "feedback": f"müllerzoë_101_9001_{FILE}",
    },
    "moodle": {
        "files": [
            f"Zoë Müller_501_assignsubmission_file/{FILE}",
            f"李 明_502_assignsubmission_file_/{FILE}",
        ],
        "students": ["Zoë Müller", "李 明"],
        "sheet": 'Identifier,"Full name",Grade,"Maximum grade","Last modified (submission)",'
        '"Last modified (grade)"\r\n'
        '"Participant 501","Zoë Müller",{},46.00,"Wednesday, 10 June 2026, 2:14 PM",-\r\n'
        '"Participant 502","李 明",{},46.00,"Thursday, 11 June 2026, 9:00 AM",-\r\n'
        '"Participant 503","Al Absent",,46.00,-,-\r\n',
        "encoding": "utf-8-sig",
        "feedback": "Zoë Müller_501_assignsubmission_file/feedback.html",
    },
    "blackboard": {
        "files": [
            f"Week_1_z_muller_attempt_2026-06-10-14-14-00_{FILE}",
            f"Week_1_ming_attempt_2026-06-11-09-00-00_{FILE}",
        ],
        "extra": {"Week_1_ming_attempt_2026-06-11-09-00-00.txt": "Name: 李 明 (ming)\n".encode()},
        "students": ["z_muller", "ming"],
        "sheet": '"Last Name"\t"First Name"\t"Username"\t"Week_1 [Total Pts: 46 Score] |16728"\r\n'
        '"Müller"\t"Zoë"\t"z_muller"\t"{}"\r\n"李"\t"明"\t"ming"\t"{}"\r\n'
        '"Absent"\t"Al"\t"al"\t""\r\n',
        "encoding": "utf-16",
        "feedback": "z_muller.html",
    },
    "brightspace": {
        "files": [
            "7001-55 - Zoë Müller - Jun 10, 2026 214 PM - my - work.ipynb",
            f"7002-55 - 李 明 - 11 June 2026 900 AM/{FILE}",
        ],
        "extra": {"index.html": b"<html>"},
        "students": ["Zoë Müller", "李 明"],
        "sheet": "OrgDefinedId,Last Name,First Name,HW Points Grade <Numeric MaxPoints:46>,"
        "End-of-Line Indicator\n#001,Müller,Zoë,{},#\n#002,李,明,{},#\n#003,Absent,Al,,#\n",
        "encoding": "utf-8",
        "feedback": "Zoë Müller.html",
    },
}
CONFIG = """
c.Deadlines.timezone = "Europe/Berlin"
c.Deadlines.due = {"01": "2026-06-10 23:59"}
c.Deadlines.flat_percent = 10
"""


def solve(edition, **plan):
    nb = json.loads((edition / "exercises" / UNIT / "checks/blank.json").read_bytes())
    for name in simulator().unit.exercises:
        cell(nb, name)["source"] = simulator().code(name, plan.get(name, "right"))
    cell(nb, QUESTION)["source"] = "The columnist swapped the two sides."
    return nb


@pytest.mark.parametrize("system", LMS)
def test_the_whole_week(root, system):
    lms, week = LMS[system], root.parent
    zoe, ming = lms["students"]
    hand_in(root, {"classroom/config.py": CONFIG.encode()})
    release.release(root, week / "edition", ("01",))
    work = [
        solve(week / "edition"),
        solve(week / "edition", overall_rate="NaN from an empty group"),
    ]
    download = dict(zip(lms["files"], work, strict=True)) | lms.get("extra", {})
    sheet = week / "sheet.csv"
    sheet.write_bytes(lms["sheet"].format("", "").encode(lms["encoding"]))

    run(root, "grade", hand_in(week / "download.zip", download), "--roster", sheet)
    rows = grades(root)
    assert [rows[who]["auto_score"] for who in (zoe, ming)] == ["20", "19"]
    assert [rows[who]["score"] for who in (zoe, ming)] == ["", ""]
    assert [row["status"] for row in rows.values() if "Absent" in row["name"]] == ["missing"]
    assert len(rows) == 3 and "Müller" in rows[zoe]["name"]

    mark_by_hand(root, zoe, 3, "Well <b>put</b>.")
    filled = root / "classroom/export" / UNIT / "sheet-filled.csv"
    assert "written answer pending" in run(root, "export", sheet).stdout
    assert filled.read_bytes() == lms["sheet"].format("46", "").encode(lms["encoding"])

    mark_by_hand(root, ming, 1.5)
    cases = root / "solutions" / UNIT / "cases.py"
    text = cases.read_text("utf-8").replace(
        '"an empty group", points=1', '"an empty group", points=0.5'
    )
    cases.write_text(text.replace('different orders", points=1', 'different orders", points=1.5'))
    assert "out of date" in run(root, "export", sheet, check=False).stderr
    changes = run(root, "grade").stdout.split("moved:")[1].split("In all")[0]
    assert "18.9 (regraded overall_rate" in changes and "Müller" not in changes

    assert "Absent" in run(root, "export", sheet).stdout
    # (19.5 + 1.5) of 23, less 10% for lateness, is 37.8 of 46.
    assert filled.read_bytes() == lms["sheet"].format("46", "37.8").encode(lms["encoding"])
    assert sheet.read_bytes() == lms["sheet"].format("", "").encode(lms["encoding"])
    with zipfile.ZipFile(filled.with_name("feedback.zip")) as archive:
        page = archive.read(lms["feedback"]).decode()
        assert len(archive.namelist()) == 2
    assert "Well" in page and "<b>put" not in page
    if system == "canvas":
        nbformat.validate(nbformat.reads(page, 4))
