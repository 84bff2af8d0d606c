import re

from playwright.sync_api import expect

from helpers import UNIT, run

TRANSPOSED = """def bayes_given(data, event, given):
    def keep(rows, conditions):
        for column, value in conditions.items():
            rows = rows[rows[column] == value]
        return rows

    known = keep(data, event)
    return len(keep(known, given)) / len(known) if len(known) else float("nan")"""
RIGHT = TRANSPOSED.replace("data, event)", "data, given)").replace("known, given", "known, event")


def shown(page):
    return page.locator(".jp-NotebookPanel", has=page.locator("h1", has_text=page.notebook))


def opened(page, title):
    page.notebook = re.compile(f"{title}¶?$")
    expect(shown(page)).to_be_visible()


def run_all(page):
    """JupyterLab ignores the command until the notebook has its kernel."""
    prompt = shown(page).locator(".jp-CodeCell .jp-InputPrompt").first
    for _ in range(30):
        page.wait_for_timeout(2000)
        if re.search(r"[\d*]", prompt.text_content()):
            break
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    expect(shown(page).locator(".jp-CodeCell .jp-InputPrompt").last).to_contain_text(
        re.compile(r"\d")
    )


def scroll_to(page, target):
    """JupyterLab only draws the cells that are near the window."""
    scroller = shown(page).locator(".jp-WindowedPanel-outer")
    for _ in range(300):
        if target.first.is_visible():
            target.first.evaluate("node => node.scrollIntoView({block: 'center'})")
            return target.first
        scroller.evaluate(
            "s => s.scrollTop = s.scrollTop + s.clientHeight > s.scrollHeight - 5 "
            "? 0 : s.scrollTop + 500"
        )
        page.wait_for_timeout(200)
    raise AssertionError(f"{target} never appeared")


def test_a_student_learns_errs_and_passes(root, page, serve):
    address = serve(root, "lab")
    page.goto(f"{address}/?token=t")
    opened(page, "Start here")
    expect(page.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)
    expect(page.get_by_text("Jupyter news")).to_have_count(0)
    page.keep("start")

    scroll_to(page, shown(page).get_by_role("link", name="01 · Conditional")).click()
    opened(page, "Conditional probability")
    run_all(page)
    scroll_to(page, shown(page).locator(".MCButton", has_text="equally likely")).click()
    expect(shown(page).locator(".Feedback.incorrect")).to_contain_text("No.")
    page.keep("quiz")
    shown(page).locator(".MCButton", has_text="it depends").click()
    expect(shown(page).locator(".Feedback.correct")).to_contain_text("Yes.")

    slider = scroll_to(page, shown(page).locator(".noUi-handle"))
    picture = shown(page).locator(".widget-vbox:has(.noUi-handle) .widget-html img")
    before = picture.get_attribute("alt")
    slider.press("ArrowRight")
    expect(picture).not_to_have_attribute("alt", before)
    page.keep("slider")

    scroll_to(page, shown(page).get_by_role("link", name="the exercises")).click()
    opened(page, "exercises")
    run_all(page)
    verdict = shown(page).locator(".bayes-check", has_text="bayes_given").first
    expect(scroll_to(page, verdict)).to_contain_text("Not attempted")
    for answer, words in ((TRANSPOSED, "transposed conditional"), (RIGHT, "Correct")):
        editor = scroll_to(page, shown(page).locator(".cm-content", has_text="def bayes_given"))
        editor.click()
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(answer)
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(verdict).to_contain_text(words)
        scroll_to(page, verdict)
        page.keep(words.split()[0])

    page.keyboard.press("Control+s")
    expect(page.locator(".lm-TabBar-tab.jp-mod-current.jp-mod-dirty")).to_have_count(0)
    assert re.search(rf"{UNIT}\W+1/5", run(root, "progress").stdout)
    assert page.outside == []
