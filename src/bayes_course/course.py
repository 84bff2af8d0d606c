"""Find the course's folder, and the units and notebooks in it."""

import site
import sys
from pathlib import Path

START_UNIT = "00-start-here"
ORIGINAL_LESSONS = "lessons/originals"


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


def enclosing(place: Path | None = None) -> Path | None:
    """The course that a path is in, if any. The working directory is the default."""
    place = place or Path.cwd()
    return next(filter(is_course, [place, *place.parents]), None)


def root() -> Path:
    """The course to read from: the one around the working directory, or the installed one."""
    return enclosing() or installed()


def units(folder: Path) -> list[str]:
    """The units under `exercises/` or `solutions/`, in teaching order."""
    names = {path.stem for path in folder.glob("*/*.ipynb") if path.stem == path.parent.name}
    return sorted(names | {path.parents[1].name for path in folder.glob("*/checks/blank.json")})


def choose(folder: Path, wanted: tuple[str, ...] | list[str]) -> list[str]:
    """The units named by `wanted`, in full or by number; all of them if it is empty."""
    known = units(folder)
    chosen = set()
    for name in wanted:
        as_number = name.rjust(2, "0") + "-"
        matches = [unit for unit in known if unit == name or (name and unit.startswith(as_number))]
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


def lesson(root: Path, unit: str) -> Path:
    return root / "lessons" / f"{unit}.ipynb"


def originals(root: Path) -> dict[Path, Path]:
    """Each notebook that a learner types in, with the file that it is first copied from.

    A release holds only the originals, so no update can land on anybody's work. In the authors'
    own copy the lessons are the source, and have none.
    """
    exercises = [notebook(root / "exercises", unit) for unit in units(root / "exercises")]
    found = {
        lesson(root, path.stem): path for path in sorted(root.glob(f"{ORIGINAL_LESSONS}/*.json"))
    }
    return found | {path: blank(path) for path in exercises if blank(path).exists()}
