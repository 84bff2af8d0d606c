"""formgrader, the feedback and the report, with a student whose every word is a script."""

import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from helpers import QUESTION, UNIT, answering, cell, grade, hand_in, new_cell, notebook, run
from tiny_course import UNITS, A, B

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


def open_the_only_submission(page, address):
    page.goto(f"{address}/?token=t")
    for name in (A, A, "Submission #1"):
        page.get_by_role("link", name=name).last.click()
    page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments?.loaded")


def enter(page, score):
    page.locator("#essay").fill(score)
    page.locator("#essay").blur()


def test_a_marking_page_can_stay_open_across_a_grade(tiny, page, serve):
    tiny.grade({"ada_1_1_w.ipynb": tiny.work(prose="First thoughts.")})
    open_the_only_submission(page, serve(tiny.root, "mark"))
    enter(page, "30")
    expect(page.locator("#refusal")).to_contain_text("30 is not a score from 0 to 3")
    expect(page.locator("#essay")).to_have_value("")
    with page.expect_response(lambda response: "/api/grade/" in response.url):
        enter(page, "1")

    tiny.grade({"ada_1_2_w.ipynb": tiny.work(prose="Second thoughts.")})
    enter(page, "2")
    expect(page.locator("#refusal")).to_contain_text("Not saved: this answer")
    page.keep("stale-save")
    page.reload()
    page.wait_for_function("window.formgrader?.grades?.loaded")
    expect(page.get_by_text("Second thoughts.")).to_be_visible()
    expect(page.locator("#essay")).to_have_value("")

    tiny.run("attempts", "1", "--use", 1)
    page.reload()
    expect(page.locator("#essay")).to_have_value("1")
    assert tiny.scores() == {"1": "5"}


def test_formgraders_links_and_release_button_work(tiny, page, serve):
    tiny.grade({"ada_1_1_w.ipynb": tiny.work()})
    open_the_only_submission(page, address := serve(tiny.root, "mark"))
    with page.expect_popup() as opened:
        page.locator("a[href*='/notebooks/']").first.click()
    expect(opened.value.locator(".jp-Notebook")).to_contain_text("double_01")

    page.goto(f"{address}/formgrader/manage_assignments")
    row = page.locator("tr", has_text=A)
    with page.expect_popup() as opened:
        row.get_by_role("link", name=A).click()
    expect(opened.value.get_by_text("cases.py")).to_be_visible()
    row.locator(".release-feedback a").click()
    expect(page.get_by_text("bayes-course export SHEET")).to_be_visible()
    expect(page.get_by_text("Traceback")).to_have_count(0)


def test_the_term_view_and_a_two_unit_feedback_page(tiny, page):
    tiny.configure('c.Assignments.units = {"week-1": ["01", "02"]}')
    work = {"ada/a.ipynb": tiny.work(A, "half", "x" * 200), "ada/b.ipynb": tiny.work(B)}
    work |= {"bo/a.ipynb": tiny.work(), "kitty/a.ipynb": tiny.work(A, "wrong")}
    tiny.grade(work, "--roster", tiny.sheet("ID,Name", "ada,Ada Ng", "bo,Bo Fir", "cy,Cy Oak"))
    tiny.mark("ada", 2, "**Good**, but:\n\n- say `why`")
    tiny.grade({"ada/w.ipynb": tiny.work(UNITS[2]), "bo/w.ipynb": tiny.work(UNITS[2], prose="So.")})
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 900})
        page.goto((tiny.classroom / "report.html").as_uri())
        page.get_by_text("4 students, across 2 assignments").click()
        for name in ("term", "week-feedback"):
            page.keep(f"{name}-{width}", full_page=name != "term")
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert [v["id"] for v in Axe().run(page).response["violations"]] == []
            if name == "term":
                page.locator(".term").get_by_role("link", name="8", exact=True).click()
        expect(page.get_by_text("8 of 14")).to_be_visible()
