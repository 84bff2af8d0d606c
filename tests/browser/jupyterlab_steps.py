"""What a student does in JupyterLab, for the tests that follow one."""

import re

from playwright.sync_api import expect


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


def type_in(page, old, new):
    """Replace the text of the cell that holds `old`."""
    scroll_to(page, shown(page).locator(".cm-content", has_text=old)).click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(new)


def go_to(page, tab, title):
    page.locator(f".lm-TabBar-tab[title*='{tab}']").click()
    opened(page, title)


def save(page):
    page.keyboard.press("Control+s")
    expect(page.locator(".lm-TabBar-tab.jp-mod-current.jp-mod-dirty")).to_have_count(0)
