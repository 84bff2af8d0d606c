"""Load a class's settings from grader_config.py, and find and lock its classroom/ folder."""

import contextlib
import secrets
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

import filelock
from traitlets.config import Config, PyFileConfigLoader

from .. import course, files
from ..course import CourseError
from ..sandbox.limits import Limits
from .deadlines import Deadlines

FORMAT = "1"  # the version of what classroom/ stores
T = TypeVar("T")


@dataclass(frozen=True)
class Classroom:
    """One class's settings, and the folder in which all data about its students is kept."""

    root: Path  # of the course
    folder: Path
    limits: Limits = field(default_factory=Limits)
    deadlines: Deadlines = field(default_factory=Deadlines)
    course_id: str = "bayes"

    @classmethod
    def load(cls, root: Path) -> "Classroom":
        """Read grader_config.py in the course at `root`."""
        if not (root / "grader_config.py").exists() or not (root / "solutions").is_dir():
            raise CourseError(
                "Grading needs the instructor's copy of the course, with solutions/ and "
                "grader_config.py. Go to that folder, or make one with `bayes-course lab`."
            )
        try:
            config = PyFileConfigLoader("grader_config.py", str(root)).load_config()
        except Exception as error:
            raise CourseError(f"The grading configuration has a mistake: {error!r}") from error
        return cls.from_config(config)

    @classmethod
    def from_config(cls, config: Config) -> "Classroom":
        """From a configuration that is already loaded, by `load` or by nbgrader."""
        directory = config.CourseDirectory
        root = Path(directory.root)
        limits, deadlines = _section(config, Limits), _section(config, Deadlines)

        def full_name(unit: str) -> str:
            return course.choose(root / "solutions", [str(unit)])[0]

        deadlines = replace(
            deadlines,
            due={full_name(unit): when for unit, when in deadlines.due.items()},
            extensions={
                full_name(unit): {str(student): when for student, when in granted.items()}
                for unit, granted in deadlines.extensions.items()
            },
        )
        folder = (root / directory.submitted_directory).parent
        return cls(root, folder, limits, deadlines, directory.course_id)

    @property
    def solutions(self) -> Path:
        return self.root / "solutions"

    def unit_named(self, name: str) -> str:
        """A unit's full name, from that or its number. An empty name stays empty."""
        return course.choose(self.solutions, [name])[0] if name else ""

    def place(self, step: str, key: str, unit: str) -> Path:
        """The folder STEP/KEY/UNIT, as nbgrader lays out submitted/, autograded/ and feedback/."""
        return self.folder / step / key / unit

    @contextlib.contextmanager
    def locked(self, wait: float = 0) -> Iterator[None]:
        """Hold the folder's lock, waiting up to `wait` seconds for it, and check its format.

        The folder is made if need be. The lock is freed when its process ends, even by a crash.
        """
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = filelock.FileLock(self.folder / ".lock", timeout=wait)
        try:
            lock.acquire()
        except filelock.Timeout as error:
            busy = f"Another grading run is using {self.folder}. Try again when it has finished."
            raise CourseError(busy) from error
        try:
            marker = self.folder / "format"
            if marker.exists() and marker.read_text().strip() != FORMAT:
                raise CourseError(f"{self.folder} is from a later version: upgrade bayes-course.")
            files.write(marker, FORMAT + "\n")
            yield
        finally:
            lock.release()

    def seed(self) -> int:
        """The secret seed of the cases that students are graded on. It is stored on first use."""
        path = self.folder / "seed"
        if not path.exists():
            files.write(path, f"{secrets.randbits(64)}\n")
        return int(path.read_text())


def _section(config: Config, kind: type[T]) -> T:
    """Build `kind` from the settings under its name, such as `c.Limits`.

    traitlets accepts any name, so a misspelt one would otherwise be ignored in silence.
    """
    name = kind.__name__
    if misspelt := get_close_matches(name, config.keys() - {name}, cutoff=0.8):
        raise CourseError(f"The configuration has c.{misspelt[0]}, where it should have c.{name}.")
    defaults = asdict(kind())  # type: ignore[call-overload]
    for key, value in config[name].items():
        if key not in defaults:
            raise CourseError(f"There is no c.{name}.{key}. There are: {', '.join(defaults)}.")
        if not _has_right_type(value, defaults[key]):
            raise CourseError(f"c.{name}.{key} can't be {value!r}. See grader_config.py.")
    return kind(**config[name])


def _has_right_type(value: object, default: object) -> bool:
    """A setting has its default's type. Where that is a number or None, any number will do."""
    if isinstance(default, str | dict | bool):
        return isinstance(value, type(default))
    return isinstance(value, (int, float, type(default)))
