"""The lessons, executed, and the blank exercises, as a static site that needs no network."""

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


def build(root: Path, folder: Path) -> None:
    if not all(map(find_spec, ("myst_nb", "sphinx_book_theme", "latex2mathml"))):
        raise CourseError(
            'The site needs more packages. In the course\'s folder: pip install ".[site]"'
        )
    with tempfile.TemporaryDirectory() as temporary:
        # Only what is copied here can reach the site: no solutions, and nobody's answers.
        source = Path(temporary)
        shutil.copytree(TEMPLATES / "site", source, dirs_exist_ok=True)
        patterns = ["lessons/[0-9][0-9]-*.ipynb", "lessons/quizzes/*.toml", "data/*.csv"]
        patterns += [
            "data/README.md",
            "docs/reference.md",
            "docs/studying.md",
            "exercises/*/checks/*",
        ]
        for path in (path for pattern in patterns for path in root.glob(pattern)):
            files.write(source / path.relative_to(root), path.read_bytes())
        for unit in course.units(root / "exercises"):
            path = course.notebook(source / "exercises", unit)
            shutil.copy(course.blank(path), path)
        command = [sys.executable, "-m", "sphinx", "--fail-on-warning", "--jobs", "auto"]
        threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        built = source / "_build"
        if subprocess.call(
            [*command, "--builder", "html", source, built / "html"], env=os.environ | threads
        ):
            raise CourseError("The site could not be built: see the messages above.")
        shutil.copytree(
            built / "html", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*")
        )
