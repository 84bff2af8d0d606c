"""Which exercises pass, from the notebooks as last saved."""

from dataclasses import dataclass
from pathlib import Path

from IPython.display import display
from rich import box
from rich.table import Table
from rich.text import Text

from .. import course
from ..checking.cases import Suite
from ..checking.judging import judge
from ..checking.states import State
from ..course import CourseError
from ..notebooks import reading
from ..notebooks.reading import Notebook
from ..notebooks.saved_verdicts import passed_its_check
from ..notebooks.slicing import Code
from ..sandbox.launching import plain_process
from ..sandbox.limits import Limits
from ..sandbox.runner import Runner
from ..sandbox.workplace import Workplace


@dataclass(frozen=True)
class UnitProgress:
    unit: str
    states: dict[str, State]  # by exercise
    problem: str = ""  # why its notebook can't be read


def survey() -> list[UnitProgress]:
    """Try every saved answer on its public cases."""
    root = course.root()
    exercises = root / "exercises"
    paths = [course.notebook(exercises, unit) for unit in course.units(exercises)]
    with Runner(plain_process, Workplace(root / "data"), Limits(confined=False)) as runner:
        return [_unit_progress(path, runner) for path in paths]


def _unit_progress(path: Path, runner: Runner) -> UnitProgress:
    try:
        notebook = reading.read(path.read_bytes())
    except CourseError as error:
        return UnitProgress(path.stem, {}, str(error))
    code, states = Code(notebook.code()), {}
    for name in reading.read(course.blank(path).read_bytes()).checked():
        file = path.parent / "checks" / f"{name}.json"
        states[name] = _state(Suite.from_json(file.read_text("utf-8")), notebook, code, runner)
    return UnitProgress(path.stem, states)


def _state(suite: Suite, notebook: Notebook, code: Code, runner: Runner) -> State:
    """Only a slice is run. Nothing confines it here, and scratch work could delete a file."""
    answer = code.slice(suite.name)
    if not answer.is_attempted:
        return State.NOT_ATTEMPTED
    reply = runner.call_alone(answer.program, suite.name, suite.questions())
    state = State.NOT_YET if reply.fault else judge(suite, reply.outcomes).state
    if state != State.CORRECT and passed_its_check(notebook, suite.name, suite.fingerprint):
        return State.CORRECT  # with the help of some cell that the slice left out
    return state


def table() -> Table:
    units = survey()
    passed = sum(state == State.CORRECT for unit in units for state in unit.states.values())
    total = sum(len(unit.states) for unit in units)
    caption = f"{passed} of {total} exercises pass, as saved"
    rows = Table("Unit", "Passed", "Next", caption=caption, caption_style="bold", box=box.SIMPLE)
    for unit in units:
        done = [state == State.CORRECT for state in unit.states.values()]
        left = [
            f"{name} ({state})" for name, state in unit.states.items() if state != State.CORRECT
        ]
        rows.add_row(
            unit.unit,
            f"{sum(done)}/{len(done)} " + "".join("#" if right else "." for right in done),
            Text(unit.problem or next(iter(left), "all done")),
        )
    return rows


def progress() -> None:
    """Show which exercises pass, unit by unit. Save your notebooks first."""
    display(table())
