"""The start page's buttons, pressed while notebooks are open with unsaved edits."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from bayes_course.publishing import links, release

from helpers import (
    OTHER_UNIT,
    UNIT,
    blank,
    edit_solution,
    git,
    hand_in,
    new_cell,
    notebook,
    simulator,
    zipped,
)
from jupyterlab_steps import go_to, opened, run_all, save, scroll_to, shown, type_in

MINE = f"exercises/{UNIT}/{UNIT}.ipynb"
START = ("lessons/00-", "Start here")
EXERCISES = (f"exercises/{UNIT}", "exercises")


def button(page, name):
    return scroll_to(page, shown(page).get_by_role("button", name=name))


def status(page, words):
    expect(page.locator(".bayes-box [role=status]", has_text=words)).to_be_visible()


def kept(root):
    return b"".join(path.read_bytes() for path in root.glob(f"exercises/{UNIT}/attempts/*"))


def open_exercises(page):
    scroll_to(page, shown(page).locator(f"a[href*='{UNIT}']", has_text="exercises")).click()
    opened(page, "exercises")


@pytest.fixture
def lab(root, page, serve):
    """The start page, and unit 01's exercises in front of it."""
    page.address = serve(root, "lab")
    page.goto(f"{page.address}/?token=t")
    opened(page, "Start here")
    open_exercises(page)
    return page


def test_starting_over_keeps_the_unsaved_attempt_and_clears_the_kernel(root, lab):
    type_in(lab, "def bayes_given", simulator().code("bayes_given", "right") + " # unsaved")
    run_all(lab)
    go_to(lab, *START)
    button(lab, "Start over").click()
    status(lab, "Choose a unit")
    shown(lab).get_by_label("The unit to start over").select_option(UNIT)
    button(lab, "Start over").click()
    lab.get_by_role("button", name="Make it blank").click()
    status(lab, "is blank again")
    lab.keep("started-over")
    assert b"# unsaved" in kept(root) and b"# unsaved" not in (root / MINE).read_bytes()

    go_to(lab, *EXERCISES)
    expect(shown(lab)).not_to_contain_text("# unsaved")
    scroll_to(lab, shown(lab).locator(".cm-content", has_text="check(bayes_given)")).click()
    lab.keyboard.press("Control+Enter")
    expect(shown(lab).locator(".jp-OutputArea", has_text="NameError")).to_be_visible()

    go_to(lab, *START)
    shown(lab).get_by_label("The kept copy to bring back").select_option(index=1)
    button(lab, "Bring it back").click()
    status(lab, "is back as it was")
    lab.keep("brought-back")
    assert b"# unsaved" in (root / MINE).read_bytes()


def test_a_start_page_with_no_panels_is_offered_its_new_version(root, page, serve):
    release.release(root, edition := root.parent / "edition", ("01",))
    old = [new_cell("# 00 · Start here", "markdown") | {"id": "0a8992a5"}]
    old += [new_cell("# my own") | {"id": "mine"}]
    nb = {"cells": old, "metadata": blank()["metadata"], "nbformat": 4, "nbformat_minor": 5}
    del nb["metadata"]["bayes_course"]
    hand_in(edition, {"lessons/00-start-here.ipynb": nb})
    page.goto(f"{serve(edition, 'lab')}/?token=t")
    opened(page, "Start here")
    page.get_by_role("button", name="Take the corrections").click()
    expect(page.locator(".jp-Dialog")).to_contain_text("has all that you typed")
    assert b"# my own" in (edition / "lessons/00-start-here.ipynb").read_bytes()


def test_a_link_opens_the_renamed_notebook_and_makes_no_blank_one(root, page, serve):
    (root / MINE).unlink()
    hand_in(root, {f"exercises/{UNIT}/hw 1 #é.ipynb": notebook()})
    page.goto(f"{serve(root, 'lab')}/?token=t")
    opened(page, "Start here")
    open_exercises(page)
    expect(page.locator(".lm-TabBar-tab.jp-mod-current")).to_contain_text("hw 1 #é")
    assert not (root / MINE).exists()


def test_work_is_downloaded_and_restored_with_its_unsaved_edits(root, lab, tmp_path):
    type_in(lab, "def bayes_given", "# Monday, unsaved")
    go_to(lab, *START)
    with lab.expect_download() as download:
        button(lab, "Download my work").click()
    download.value.save_as(archive := tmp_path / download.value.suggested_filename)
    assert b"Monday, unsaved" in zipfile.ZipFile(archive).read(MINE)

    go_to(lab, *EXERCISES)
    type_in(lab, "Monday", "# Tuesday, unsaved")
    go_to(lab, *START)
    (damaged := tmp_path / "cut.zip").write_bytes(archive.read_bytes()[:-40])
    for file, words in ((damaged, "is damaged"), (archive, "Restored"), (archive, "here already")):
        with lab.expect_file_chooser() as chooser:
            button(lab, "Restore my work").click()
        chooser.value.set_files(file)
        status(lab, words)
        lab.keep(words.split()[-1])
    go_to(lab, *EXERCISES)
    scroll_to(lab, shown(lab).locator(".cm-content", has_text="Monday, unsaved"))
    type_in(lab, "Monday", "# Wednesday")
    save(lab)  # with no question about a file that has changed
    assert b"Wednesday" in (root / MINE).read_bytes() and b"Tuesday, unsaved" in kept(root)


def test_a_notebook_in_another_browser_tab_is_saved_and_reloaded_too(root, lab):
    type_in(lab, "def bayes_given", "# in the first tab")
    other = lab.context.new_page()
    other.goto(f"{lab.address}/lab/workspaces/other/tree/lessons/00-start-here.ipynb")
    opened(other, "Start here")
    button(other, "Start over")
    shown(other).get_by_label("The unit to start over").select_option(UNIT)
    button(other, "Start over").click()
    other.get_by_role("button", name="Make it blank").click()
    status(other, "is blank again")
    assert b"in the first tab" in kept(root)
    expect(shown(lab)).not_to_contain_text("in the first tab")
    run_all(lab)


def test_calls_left_in_a_cell_only_offer_their_buttons(root, lab):
    type_in(lab, "def bayes_given", "# newer")
    save(lab)
    hand_in(root, {"lessons/my-work.zip": (upload := zipped({MINE: notebook(name="older")}))})
    go_to(lab, *START)
    calls = "from bayes_course import restore_work, save_work, start_over\n"
    type_in(lab, "progress()", f"{calls}save_work(); start_over('01'); restore_work()")
    run_all(lab)
    restore = button(lab, "Restore from lessons/my-work.zip")
    lab.keep("calls")
    assert b"# newer" in (root / MINE).read_bytes()
    assert (root / "lessons/my-work.zip").read_bytes() == upload
    restore.click()
    status(lab, "Restored")
    assert b"by older" in (root / MINE).read_bytes() and b"# newer" in kept(root)


def test_a_class_on_a_hub_finds_its_way_and_takes_a_correction(root, page, serve, tmp_path):
    """The server is nbgitpuller's, started above the course, and it stays up across the update."""

    def publish_and_follow_the_link(*units):
        release.release(root, edition, units)
        git(edition, "add", "--all")
        git(edition, "commit", "--message", "A week")
        link = links.nbgitpuller("https://example.org/a/class.git", "main", address)
        link = link.replace("/hub/user-redirect", "")
        page.goto(re.sub("repo=[^&]*", f"repo={edition.as_uri()}", link) + "&token=t")
        opened(page, "Start here")

    (edition := tmp_path / "class.git").mkdir()
    (home := tmp_path / "home").mkdir()
    git(edition, "init", "--initial-branch", "main")
    address = serve(home, module="jupyterlab")
    publish_and_follow_the_link("01")
    standing = page.locator(".bayes-standing")
    expect(standing).to_contain_text("0 of 5 exercises pass")
    page.keep("standing")
    scroll_to(page, shown(page).get_by_role("link", name="03 · Bayes")).click()
    expect(page.locator(".jp-Dialog")).to_contain_text("not been handed out yet")
    page.keyboard.press("Enter")
    standing.get_by_role("link", name="lesson 01").click()
    opened(page, "Conditional probability")
    open_exercises(page)
    type_in(page, "def bayes_given", simulator().code("bayes_given", "right") + " # mine")
    run_all(page)
    save(page)
    go_to(page, *START)
    expect(standing).to_contain_text("1 of 5 exercises pass")

    edit_solution(root, lambda nb: nb["cells"][0].update(source="# Corrected exercises"))
    publish_and_follow_the_link()
    expect(standing).to_contain_text("1 of 10 exercises pass")
    take = button(page, "Take the corrections")
    page.keep("corrected")
    take.click()
    status(page, "has all that you typed")
    page.keep("taken")
    standing.get_by_role("link", name="distribution_given").click()
    opened(page, "Corrected exercises")
    scroll_to(page, shown(page).locator(".cm-content", has_text="# mine"))
    assert (home / f"class.git/lessons/{OTHER_UNIT}.ipynb").exists()


def test_the_buttons_need_the_token_and_stay_inside_the_course(root, page, serve):
    address = serve(root, "lab")
    hand_in(root, {MINE: notebook()})
    hand_in(root.parent, {"outside.zip": zipped({MINE: notebook(name="outside")})})
    query = "page=lessons/00-start-here.ipynb&name"
    for path, code in (
        (f"start-over?{query}=01", 403),
        (f"restore-file?{query}=../outside.zip&token=t", 404),
        (f"start-over?page=../{root.name}x/a.ipynb&name=01&token=t", 404),
    ):
        headers = {"Cookie": "_xsrf=a", "X-XSRFToken": "a"}  # only the token is missing
        assert page.request.post(f"{address}/bayes-course/{path}", headers=headers).status == code
    assert b"by Ada" in (root / MINE).read_bytes()
