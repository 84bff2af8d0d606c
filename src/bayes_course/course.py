"""Find the course's folder, and the units and notebooks in it."""

import site
import sys
from pathlib import Path


class CourseError(Exception):
    """A problem that the user can mend. Its message says how, so no traceback is shown."""


def is_course(folder: Path) -> bool:
    return all((folder / name).is_dir() for name in ("lessons", "exercises", "data"))


def checkout() -> Path | None:
    """The course whose `src/` this package is running from, if it is."""
    folder = Path(__file__).resolve().parents[2]
    return folder if is_course(folder) else None


def installed() -> Path:
    """The copy of the course that came with this package: a checkout, or a wheel's data."""
    shared = [Path(base, "share", "bayes-course") for base in (sys.prefix, site.getuserbase())]
    return checkout() or next(filter(is_course, shared), shared[0])


def enclosing() -> Path | None:
    """The course that the working directory is in, if any."""
    here = Path.cwd()
    return next(filter(is_course, [here, *here.parents]), None)


def root() -> Path:
    """The course to read from: the one around the working directory, or the installed one."""
    return enclosing() or installed()


def units(folder: Path) -> list[str]:
    """The units under `exercises/` or `solutions/`, in teaching order."""
    return sorted(path.stem for path in folder.glob("*/*.ipynb") if path.stem == path.parent.name)


def choose(folder: Path, wanted: tuple[str, ...] | list[str]) -> list[str]:
    """The units named by `wanted`, in full or by number; all of them if it is empty."""
    known = units(folder)
    chosen = set()
    for name in wanted:
        as_number = name.rjust(2, "0") + "-"
        matches = [unit for unit in known if unit == name or unit.startswith(as_number)]
        if len(matches) != 1:
            raise CourseError(f"There is no unit {name!r}. The units are: {', '.join(known)}.")
        chosen.add(matches[0])
    return sorted(chosen) or known


def blank(exercise_notebook: Path) -> Path:
    """Where the untouched copy of an exercise notebook is kept."""
    return exercise_notebook.parent / "checks" / "blank.json"


def notebook(folder: Path, unit: str) -> Path:
    """The path of a unit's notebook under `exercises/` or `solutions/`."""
    return folder / unit / f"{unit}.ipynb"
