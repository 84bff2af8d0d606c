"""Which exercises pass, from the notebooks as last saved."""

from dataclasses import dataclass

from IPython.display import display
from rich import box
from rich.table import Table
from rich.text import Text

from .. import course
from ..checking.cases import Suite
from ..checking.judging import judge
from ..course import CourseError
from ..notebooks import reading
from ..notebooks.slicing import Code
from ..sandbox.limits import Limits
from ..sandbox.supervisor import Runner, plain_process


@dataclass(frozen=True)
class UnitProgress:
    unit: str
    states: dict[str, str]  # by exercise
    problem: str = ""


def survey() -> list[UnitProgress]:
    root = course.root()
    found = []
    with Runner(plain_process, root / "data", Limits(confined=False)) as runner:
        for unit in course.units(root / "exercises"):
            path = course.notebook(root / "exercises", unit)
            try:
                code = Code(reading.read(path.read_bytes()).code())
            except CourseError as error:
                found.append(UnitProgress(unit, {}, str(error)))
                continue
            states = {}
            for name in reading.read(course.blank(path).read_bytes()).checked():
                answer, states[name] = code.answer(name), "not attempted"
                if answer.attempted:
                    file = path.parent / "checks" / f"{name}.json"
                    suite = Suite.from_json(file.read_text(encoding="utf-8"))
                    run = runner.run(answer.program, suite)
                    states[name] = "not yet" if run.fault else judge(suite, run.outcomes).state
            found.append(UnitProgress(unit, states))
    return found


def table() -> Table:
    units = survey()
    passed = sum(state == "correct" for unit in units for state in unit.states.values())
    total = sum(len(unit.states) for unit in units)
    caption = f"{passed} of {total} exercises pass, as saved"
    rows = Table("Unit", "Passed", "Next", caption=caption, caption_style="bold", box=box.SIMPLE)
    for unit in units:
        done = [state == "correct" for state in unit.states.values()]
        left = [f"{name} ({state})" for name, state in unit.states.items() if state != "correct"]
        rows.add_row(
            unit.unit,
            f"{sum(done)}/{len(done)} " + "".join("#" if right else "." for right in done),
            Text(unit.problem or next(iter(left), "all done")),
        )
    return rows


def progress() -> None:
    """Show which exercises pass, unit by unit. Save your notebooks first."""
    display(table())
