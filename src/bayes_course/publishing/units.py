"""A unit as its author wrote it: the solution notebook, and the cases beside it."""

import json
import runpy
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from .. import course
from ..checking import authoring
from ..checking.authoring import Exercise
from ..checking.cases import Handout
from ..checking.defining import define
from ..checking.generating import CaseMaker
from ..course import CourseError
from ..files import digest
from ..notebooks import reading
from ..notebooks.saved_checks import fingerprints
from ..notebooks.slicing import Code


class Unit:
    """One folder of solutions/. Its files are read when they are first needed."""

    def __init__(self, solutions: Path, name: str) -> None:
        self.name = name
        self.path = course.notebook(solutions, name)
        self.cases_path = self.path.with_name("cases.py")

    @cached_property
    def notebook(self) -> reading.Notebook:
        return reading.read(self.path.read_bytes())

    @property
    def checked(self) -> list[str]:
        return self.notebook.checked()

    @cached_property
    def code(self) -> Code:
        return Code(self.notebook.code())

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the cases, or a cell's text, tags or points, but not with its outputs."""
        marked = (cell["metadata"] for cell in json.loads(self.path.read_bytes())["cells"])
        cells = [
            (cell.source, sorted(cell.labels), metadata.get("nbgrader", {}).get("points"))
            for cell, metadata in zip(self.notebook.cells, marked, strict=True)
        ]
        return digest(self.cases_path.read_text(encoding="utf-8"), cells)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        found = runpy.run_path(str(self.cases_path)).values()
        return {item.name: item for item in found if isinstance(item, Exercise)}

    @cached_property
    def solutions(self) -> dict[str, Callable[..., Any]]:
        return {name: self._define(name, self.code) for name in self.exercises}

    def case_maker(self, name: str, handout: Code) -> CaseMaker:
        """`handout` is the code that students start from, which has the stub."""
        vars(authoring.solution).update(self.solutions)
        stub = self._define(name, handout)
        given = self._given(name, handout, stub.__doc__ or "")
        functions = [each for each in self.code.slice(name).statements if each.defines]
        functions.sort(key=lambda each: name not in each.defines)
        source = "\n".join(each.source for each in functions)
        return CaseMaker(self.name, self.exercises[name], self.solutions[name], source, stub, given)

    def _given(self, name: str, handout: Code, docstring: str) -> Handout:
        functions = {each for statement in handout.statements for each in statement.defines}
        variables = {each for statement in handout.statements for each in statement.assigns}
        needed = {each for s in self.code.slice(name).statements for each in s.assigns}
        written = [each for each in handout.statements if each.defines and not each.is_stub]
        helpers = dict(pair for each in written for pair in fingerprints(each.source)[:1])
        supplied = sorted((functions - {name}) | needed)
        return Handout(supplied, sorted(variables - needed), helpers, docstring)

    def _define(self, name: str, code: Code) -> Callable[..., Any]:
        try:
            return define(name, code.slice(name).program)
        except Exception as error:
            raise CourseError(f"{self.name}, {name}: no solution that runs. {error!r}") from error
