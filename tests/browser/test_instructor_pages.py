"""formgrader, the feedback and the report, with a student whose every word is a script."""

import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from helpers import QUESTION, UNIT, answering, cell, grade, hand_in, new_cell, notebook, run

SCRIPT = "<img src=x onerror=window.ran=1>"
EVERY_WAY = f"{SCRIPT}\n\n</div><script>window.ran=1</script> [a](javascript:window.ran=1) $x$"


def hostile(root):
    nb = answering("overall_rate", f"def overall_rate(*a):\n    raise ValueError({EVERY_WAY!r})")
    cell(nb, QUESTION)["source"] = f"It is transposed. {EVERY_WAY}"
    output = {"output_type": "display_data", "data": {"text/html": SCRIPT}, "metadata": {}}
    nb["cells"] += [new_cell(EVERY_WAY, "markdown"), new_cell("1") | {"outputs": [output]}]
    (row,) = grade(
        root, hand_in(root.parent / "in", {f"{SCRIPT}_1_assignsubmission_file/w.ipynb": nb})
    ).values()
    return row["student"]


def assert_inert(page):
    page.wait_for_load_state("load")
    assert page.evaluate("window.ran") is None
    expect(page.locator("img[src=x], a[href^='javascript:window']")).to_have_count(0)


def test_a_written_answer_is_marked_in_formgrader(root, page, serve):
    student = hostile(root)
    page.goto(f"{serve(root, 'mark')}/?token=t")
    for _ in ("assignment", "notebook"):
        page.get_by_role("link", name=UNIT).last.click()
        assert_inert(page)
    page.get_by_role("link", name="Submission #1").click()
    expect(page.get_by_text("Rubric")).to_be_visible()
    expect(page.get_by_text(f"It is transposed. {SCRIPT}")).to_be_visible()
    page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments?.loaded")
    assert_inert(page)
    for box, text, kind in (
        (QUESTION, "2.5", "grade"),
        (f"{QUESTION}-comment", "Good.", "comment"),
    ):
        with page.expect_response(lambda r, kind=kind: f"/api/{kind}/" in r.url):
            page.locator(f"#{box}").fill(text)
            page.locator(f"#{box}").blur()
    page.keep("formgrader", full_page=True)

    assert grade(root)[student]["score"] == "18.5"
    page.goto((root / "classroom/report.html").as_uri())
    assert_inert(page)
    page.get_by_text("Scores and notes").click()
    page.get_by_role("link", name=SCRIPT).last.click()
    expect(page.get_by_text("Good.")).to_be_visible()
    expect(page.get_by_text("18.5 of 23")).to_be_visible()
    assert_inert(page)


def test_the_demos_pages_are_accessible_and_fit_a_phone(root, page):
    run(root, "demo", "--no-open")
    folder = root / "demo/classroom"
    for path in (folder / "report.html", min(folder.glob("feedback/*/*/*.html"))):
        for width in (1280, 390):
            page.set_viewport_size({"width": width, "height": 900})
            page.goto(path.as_uri())
            page.keep(f"{path.stem[:6]}-{width}", full_page=True)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert [v["id"] for v in Axe().run(page).response["violations"]] == []
    assert page.outside == []


def test_formgraders_autograde_button_uses_our_pipeline(root, page, serve):
    grade(root, hand_in(root.parent / "in", {"ada/w.ipynb": notebook()}))
    collected = json.dumps(notebook(overall_rate="unweighted average")).encode("utf-8-sig")
    hand_in(root / "classroom/submitted", {f"bo/{UNIT}/renamed.ipynb": collected})
    page.goto(f"{serve(root, 'mark')}/?token=t")
    page.get_by_role("link", name="Manage Assignments").click()
    page.locator("tr", has_text=UNIT).locator(".num-submissions a").click()
    row = page.locator("tr", has=page.get_by_text("bo", exact=True))
    row.locator(".autograde a").click()
    expect(page.get_by_text("Successfully autograded")).to_be_visible()
    expect(row).to_contain_text("16 / 23")
