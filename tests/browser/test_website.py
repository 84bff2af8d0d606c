"""The site, with two lessons in full. Set WHOLE_SITE to run and check all of them."""

import functools
import http.server
import json
import os
import re
import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bayes_course.publishing import release

from helpers import ROOT, UNIT, hand_in, notebook, run


@pytest.fixture
def site(root):
    release.copy(ROOT, source := root.parent / "source")
    for path in sorted(source.glob("lessons/*.ipynb"))[2:] * (not os.environ.get("WHOLE_SITE")):
        nb = json.loads(path.read_bytes())
        path.write_text(json.dumps(nb | {"cells": nb["cells"][:1]}))
    hand_in(source, {f"exercises/{UNIT}/{UNIT}.ipynb": notebook()})
    run(source, "site")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=source / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield source / "site", f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_site(site, page):
    folder, address = site
    for path in folder.rglob("*"):
        if path.suffix in (".html", ".js", ".ipynb", ".txt"):
            assert not re.search("matches_any|made-up answer|Rubric", path.read_text("utf-8")), path

    page.goto(f"{address}/search.html?q=transposed")
    page.locator("#search-results a", has_text="Conditional probability").first.click()
    expect(page.locator("math").first).to_be_visible()
    page.locator(".MCButton", has_text="it depends").click()
    expect(page.locator(".Feedback.correct")).to_contain_text("Yes.")
    expect(page.get_by_text("A still picture").first).to_be_visible()

    pages = [folder / "index.html", *folder.glob("d*/*.html"), *folder.glob("exercises/01*/*")]
    pages += folder.glob("lessons/*" if os.environ.get("WHOLE_SITE") else "lessons/0[01]*")
    problems = []
    for path in pages:
        for width, theme in ((1280, "light"), (390, "dark")):
            page.set_viewport_size({"width": width, "height": 900})
            page.emulate_media(color_scheme=theme)
            page.goto(f"{address}/{path.relative_to(folder).as_posix()}")
            page.wait_for_timeout(
                400
            )  # the theme makes wide blocks focusable once they have settled
            page.keep(f"site-{path.parent.name}-{path.stem[:5]}-{width}", full_page=True)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
            problems += [
                (path.name, width, found["id"], found["nodes"][0]["html"][:200])
                for found in Axe().run(page).response["violations"]
                if found["impact"] in ("serious", "critical")
            ]
    assert problems == [] and page.outside == []
