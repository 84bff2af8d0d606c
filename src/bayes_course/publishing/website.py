"""Build a static website, which needs no network, of the executed lessons and blank exercises."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from .. import course, files
from ..course import CourseError

TEMPLATES = Path(__file__).with_name("templates")
# Only what is copied can reach the site: no solutions, and nobody's answers.
_PUBLISHED = (
    "lessons/[0-9][0-9]-*.ipynb",
    "lessons/quizzes/*.toml",
    "data/*.csv",
    "data/README.md",
    "docs/reference.md",
    "docs/studying.md",
    "exercises/*/checks/*",
)


def build(root: Path, folder: Path) -> None:
    """Build the site of the course at `root` into `folder`."""
    if not all(map(find_spec, ("myst_nb", "sphinx_book_theme", "latex2mathml"))):
        raise CourseError(
            'The site needs more packages. In the course\'s folder: pip install ".[site]"'
        )
    with tempfile.TemporaryDirectory() as temporary:
        source = Path(temporary)
        html = source / "_build" / "html"
        _copy_sources(root, source)
        _run_sphinx(source, html)
        shutil.copytree(html, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))


def _copy_sources(root: Path, source: Path) -> None:
    shutil.copytree(TEMPLATES / "site", source, dirs_exist_ok=True)
    for pattern in _PUBLISHED:
        for path in root.glob(pattern):
            files.write(source / path.relative_to(root), path.read_bytes())
    for unit in course.units(root / "exercises"):
        path = course.notebook(source / "exercises", unit)
        shutil.copy(course.blank(path), path)


def _run_sphinx(source: Path, html: Path) -> None:
    command = [sys.executable, "-m", "sphinx", "--fail-on-warning", "--jobs", "auto"]
    command += ["--builder", "html", str(source), str(html)]
    # The lessons run in parallel, so each gets one thread.
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    if subprocess.call(command, env=os.environ | one_thread) != 0:
        raise CourseError("The site could not be built: see the messages above.")
