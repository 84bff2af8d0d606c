"""Which exercises pass, from the notebooks as last saved, and what to do next."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from .. import course
from ..checking.cases import Suite
from ..checking.judging import judge
from ..checking.states import State
from ..course import START_UNIT, CourseError
from ..notebooks import reading
from ..notebooks.reading import Notebook
from ..notebooks.saved_verdicts import passed_its_check
from ..notebooks.slicing import Code
from ..sandbox.launching import plain_process
from ..sandbox.limits import Limits
from ..sandbox.runner import Runner
from ..sandbox.workplace import Workplace
from . import own_copies, pytorch

_WORST_FIRST = [State.NOT_ATTEMPTED, State.NOT_YET, State.CORRECT]


@dataclass(frozen=True)
class UnitProgress:
    unit: str
    lesson: Path
    exercises: Path  # the notebook that was last worked in
    states: dict[str, State]  # by exercise
    problem: str  # why it can't be done here
    split_between: list[Path]  # its notebooks, if no one of them holds all that passes

    @property
    def passed(self) -> int:
        return len(self.states) - len(self.left)

    @property
    def left(self) -> list[str]:
        return [name for name, state in self.states.items() if state != State.CORRECT]

    @property
    def is_begun(self) -> bool:
        return any(state != State.NOT_ATTEMPTED for state in self.states.values())

    @property
    def status(self) -> str:
        if self.problem or not self.left:
            return self.problem or "all done"
        if self.unit == START_UNIT and not self.is_begun:
            return f"{self.left[0]} (check it, then save the page)"
        return f"{self.left[0]} ({self.states[self.left[0]]})"


@dataclass(frozen=True)
class NextStep:
    words: str
    notebook: Path


def survey(root: Path) -> list[UnitProgress]:
    """Go by the saved checks, and try each answer that has none on its public cases."""
    with Runner(plain_process, Workplace(root / "data"), Limits(confined=False)) as runner:
        return _survey(root, runner)


def survey_of_saved_checks(root: Path) -> list[UnitProgress]:
    """This runs nothing, so it is safe to do for whoever opens a page."""
    return _survey(root, None)


def _survey(root: Path, runner: Runner | None) -> list[UnitProgress]:
    found = own_copies.exercises_by_unit(root)
    return [_unit_progress(root, unit, notebooks, runner) for unit, notebooks in found.items()]


def _unit_progress(
    root: Path, unit: str, notebooks: dict[Path, Notebook], runner: Runner | None
) -> UnitProgress:
    usual, lesson = course.notebook(root / "exercises", unit), course.lesson(root, unit)
    blank = reading.read(course.blank(usual).read_bytes())
    worked = {path: notebook for path, notebook in notebooks.items() if notebook.worked_in}
    start_page = own_copies.read(lesson) if unit == START_UNIT else None
    states = dict.fromkeys(blank.checked(), State.NOT_ATTEMPTED)
    passes = Counter[Path]()
    for name in states if worked or start_page else ():
        suite = Suite.from_json((usual.parent / "checks" / f"{name}.json").read_text("utf-8"))
        found = {path: _state(suite, notebook, runner) for path, notebook in worked.items()}
        passes.update(path for path, state in found.items() if state == State.CORRECT)
        if start_page and passed_its_check(start_page, name, suite.fingerprint):
            found[lesson] = State.CORRECT
        states[name] = max(found.values(), key=_WORST_FIRST.index, default=State.NOT_ATTEMPTED)
    is_split = len(passes) > 1 and max(passes.values()) < list(states.values()).count(State.CORRECT)
    path = next(iter([*worked, *notebooks, usual]))
    split_between = list(passes) if is_split else []
    return UnitProgress(unit, lesson, path, states, _problem(usual, blank), split_between)


def _problem(path: Path, blank: Notebook) -> str:
    if pytorch.is_missing() and any("import torch" in cell for cell in blank.code()):
        return "needs PyTorch"
    try:
        if path.exists():
            reading.read(path.read_bytes())
    except CourseError as error:
        return str(error)
    return ""


def _state(suite: Suite, notebook: Notebook, runner: Runner | None) -> State:
    """Only a slice is run. Nothing confines it here, and scratch work could delete a file."""
    answer = Code(notebook.code()).slice(suite.name)
    if not answer.is_attempted:
        return State.NOT_ATTEMPTED
    if passed_its_check(notebook, suite.name, suite.fingerprint):
        return State.CORRECT
    if not runner:
        return State.NOT_YET
    reply = runner.call_alone(answer.program, suite.name, suite.questions())
    return State.NOT_YET if reply.fault else judge(suite, reply.outcomes).state


def next_step(units: list[UnitProgress]) -> NextStep | None:
    """Carry on from the furthest unit that is begun. What was skipped comes round at the end."""
    units = [unit for unit in units if unit.unit != START_UNIT]
    furthest = max((at for at, unit in enumerate(units) if unit.is_begun), default=0)
    in_turn = units[furthest:] + units[:furthest]
    if not (unit := next((each for each in in_turn if each.left and not each.problem), None)):
        return None
    lesson = own_copies.read(unit.lesson)
    if unit.is_begun or not lesson or lesson.was_run:
        return NextStep(
            f"`{unit.left[0]}`, in the exercises of unit {unit.unit[:2]}", unit.exercises
        )
    title = "".join(cell.source for cell in lesson.cells[:1]).partition("\n")[0].lstrip("# ")
    return NextStep(f"lesson {title or unit.unit}", unit.lesson)
