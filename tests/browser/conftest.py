"""Real Chromium, against servers that the tests start on this machine."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture
def page(request):
    """A page that can reach nothing but this machine. Set SCREENSHOTS to a folder to keep some."""
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        page = browser.new_context(viewport={"width": 1280, "height": 900}).new_page()
        page.set_default_timeout(60_000)
        page.outside = []

        def guard(route):
            if route.request.url.startswith(("http://127.0.0.1:", "file:")):
                return route.continue_()
            page.outside.append(route.request.url)
            route.abort()

        def keep(name, what=page, **options):
            if folder := os.environ.get("SCREENSHOTS"):
                what.screenshot(path=Path(folder, f"{name}.png"), **options)

        page.context.route("**/*", guard)
        page.keep = keep
        yield page
        keep(request.node.name)
        browser.close()


@pytest.fixture
def serve(tmp_path):
    """Start `bayes-course COMMAND` in a folder, and return its address."""
    servers = []

    def start(root, *command, module="bayes_course"):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=t"]
        places = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR")
        environment = os.environ | {name: str(tmp_path / name) for name in places}
        line = [sys.executable, "-m", module, *command, *options, "--allow-root"]
        servers.append(subprocess.Popen(line, cwd=root, env=environment))
        for _ in range(600):
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return f"http://127.0.0.1:{port}"
            time.sleep(0.1)
        pytest.fail("The server did not start.")

    yield start
    for server in servers:
        server.terminate()
        server.wait()
