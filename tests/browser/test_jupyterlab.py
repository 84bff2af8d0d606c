import re

from playwright.sync_api import expect

from helpers import UNIT, run
from jupyterlab_steps import opened, run_all, save, scroll_to, shown, type_in

TRANSPOSED = """def bayes_given(data, event, given):
    def keep(rows, conditions):
        for column, value in conditions.items():
            rows = rows[rows[column] == value]
        return rows

    known = keep(data, event)
    return len(keep(known, given)) / len(known) if len(known) else float("nan")"""
RIGHT = TRANSPOSED.replace("data, event)", "data, given)").replace("known, given", "known, event")


TWO_SLIPS = """def bayes_given(data, event, given):
    rows = data
    for column, value in given:
        rows = rows[rows[column] == value]
    both = rows
    for column, value in event.items():
        both = both[both[column] == value]
    return round(len(both) / len(rows), 2) if len(rows) else float("nan")
"""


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

    turn = shown(page).locator(".jp-CodeCell", has_text='your_turn("01/small"')
    scroll_to(page, turn.get_by_text("A hint", exact=True)).click()
    expect(turn.get_by_text("First make a mask")).to_be_visible()
    for filling, words in (
        ("cats[cats.size == 'small']", "a single truth for a mask"),
        ("cats['size'] == 'small'", "That is the mask"),
        ("cats[cats['size'] == 'small']", "Yes."),
    ):
        type_in(page, 'your_turn("01/small"', f'mine = {filling}\nyour_turn("01/small", mine)')
        page.keyboard.press("Control+Enter")
        expect(turn.locator(".bayes-check")).to_contain_text(words)
        scroll_to(page, turn.locator(".bayes-check"))
        page.keep(f"turn-{words.split()[0].strip('.')}")

    slider = scroll_to(page, shown(page).locator(".noUi-handle"))
    picture = shown(page).locator(".widget-vbox:has(.noUi-handle) .widget-html img")
    before = picture.get_attribute("alt")
    slider.press("ArrowRight")
    expect(picture).not_to_have_attribute("alt", before)
    page.keep("slider")
    box = shown(page).locator(".widget-hbox:has(.noUi-handle) input[type=text]")
    for typed, nearest in (("100", "96"), ("many", "96")):
        box.fill(typed)
        box.press("Enter")
        expect(box).to_have_value(nearest)
        expect(picture).to_have_attribute("alt", re.compile("32 large tabbies"))

    page.keyboard.press("Escape")
    save(page)
    for kernel in page.request.get(f"{address}/api/kernels?token=t").json():
        page.request.delete(f"{address}/api/kernels/{kernel['id']}?token=t")
    page.goto(f"{address}/lab/workspaces/next-day/tree/lessons/{UNIT}.ipynb")
    opened(page, "Conditional probability")
    scroll_to(page, shown(page).locator(".MCButton", has_text="equally likely"))
    scroll_to(
        page, shown(page).locator(".jp-OutputArea", has_text="A still picture").locator("img")
    )
    expect(page.get_by_text("Error displaying widget")).to_have_count(0)
    page.keep("reopened")

    scroll_to(page, shown(page).get_by_role("link", name="the exercises")).click()
    opened(page, "exercises")
    expect(page.locator(".lm-TabBar-tab[title*='exercises/']")).to_be_visible()  # it has loaded
    tabs = page.locator("#jp-main-dock-panel .lm-TabBar-tabLabel", has_text=UNIT)
    kinds = tabs.evaluate_all("tabs => tabs.map(t => getComputedStyle(t, '::before').content)")
    assert kinds == ['"Lesson "', '"Exercises "']
    run_all(page)
    verdict = shown(page).locator(".bayes-check", has_text="bayes_given").first
    expect(scroll_to(page, verdict)).to_contain_text("Not attempted")
    for answer, words in (
        (TRANSPOSED, "transposed conditional"),
        (TWO_SLIPS, "without .items()"),
        (RIGHT, "Correct"),
    ):
        type_in(page, "def bayes_given", answer)
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(verdict).to_contain_text(words)
        scroll_to(page, verdict)
        page.keep(words.split()[0])

    save(page)
    assert re.search(rf"{UNIT}\W+1/5", run(root, "progress").stdout)
    assert page.outside == []
