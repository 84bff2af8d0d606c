"""Load a class's settings from grader_config.py, and find its classroom/ folder."""

import secrets
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from traitlets.config import Config, PyFileConfigLoader

from .. import files
from ..course import CourseError
from ..sandbox.limits import Limits
from .assignments import Assignments, Plan
from .deadlines import Deadlines

T = TypeVar("T")


@dataclass(frozen=True)
class Classroom:
    """One class's settings, and the folder in which all data about its students is kept."""

    root: Path  # of the course
    folder: Path
    limits: Limits = field(default_factory=Limits)
    deadlines: Deadlines = field(default_factory=Deadlines)
    course_id: str = "bayes"
    assignments: Assignments = field(default_factory=Assignments)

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
        assignments = _section(config, Assignments)
        return cls(
            root=root,
            folder=(root / directory.submitted_directory).parent,
            limits=_section(config, Limits),
            deadlines=_by_assignment(
                _section(config, Deadlines), Plan(root / "solutions", assignments)
            ),
            course_id=directory.course_id,
            assignments=assignments,
        )

    @property
    def solutions(self) -> Path:
        return self.root / "solutions"

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.solutions, self.assignments)

    def place(self, step: str, key: str, unit: str) -> Path:
        """The folder STEP/KEY/UNIT, as nbgrader lays out submitted/, autograded/ and feedback/."""
        return self.folder / step / key / unit

    def seed(self) -> int:
        """The secret seed of the cases that students are graded on. It is stored on first use."""
        path = self.folder / "seed"
        if not path.exists():
            files.write(path, f"{secrets.randbits(64)}\n")
        return int(path.read_text())


def _by_assignment(deadlines: Deadlines, plan: Plan) -> Deadlines:
    """With each assignment under its own name, though the settings may name one of its units."""
    due: dict[str, str] = {}
    extensions: dict[str, dict[str, str]] = {}
    for given, when in deadlines.due.items():
        name = plan.named(given).name
        if due.setdefault(name, when) != when:
            raise CourseError(f"{name} is one assignment, but c.Deadlines.due gives it two times.")
    for given, granted in deadlines.extensions.items():
        name = plan.named(given).name
        for student, when in granted.items():
            if extensions.setdefault(name, {}).setdefault(str(student), when) != when:
                raise CourseError(f"{name} is one assignment, but {student} has two extensions.")
    return replace(deadlines, due=due, extensions=extensions)


def _section(config: Config, kind: type[T]) -> T:
    """Build `kind` from the settings under its name, such as `c.Limits`.

    traitlets accepts any name, so a misspelt one would otherwise be ignored in silence.
    """
    name = kind.__name__
    if misspelt := get_close_matches(name, config.keys() - {name}, cutoff=0.85):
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
