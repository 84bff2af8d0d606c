"""Labels and numbers that an answer has copied from the example."""

import ast
import json
import re
from dataclasses import replace
from typing import Any

from ...cases import Case, Handout
from ..attempts import Attempt
from ..causes import Cause
from ..kinds import labels_in, listed, tags
from ..student_code import StudentCode, called
from ..watching import Run
from .unfinished import never_used

NAME = "a hard-coded value"
_NO_LABELS_IN = ("float", "print", "set", "plot", "display", "ValueError")


def with_needs(handout: Handout, solution: str, cases: list[Case]) -> Handout:
    """Note whether the `solution`, which is source code, has labels or numbers of its own."""
    code, inputs = StudentCode.parsed(solution, {}), _as_text([case.inputs for case in cases])
    named = sorted({node.value for node in _labels(code) if f'"{node.value}"' in inputs})
    own = sorted({type(node.value).__name__ for node in _numbers(code)})
    keys_suffice = list(map(code.parameters.index, code.only_looped_over))
    return replace(handout, own_labels=named, own_numbers=own, keys_suffice=keys_suffice)


def labels(run: Run, attempt: Attempt) -> Cause | None:
    """Those of the example, in an exercise that must work whatever the labels are."""
    code, suite, handout = run.code, attempt.suite, attempt.suite.handout
    example = set(re.findall(r"[\"']([^\"'\n]+)[\"']", handout.docstring))
    example = example.union(*(labels_in(code.namespace.get(name)) for name in handout.examples))
    nodes = [node for node in _labels(code) if node.value in example - _own_columns(code)]
    inputs = _as_text([case.inputs for case in suite.cases])
    results = _as_text([case.expected for case in suite.cases])
    nodes = [n for n in nodes if f'"{n.value}"' in inputs or f'"{n.value}"' not in results]
    if handout.own_labels:
        missed = [n for n in nodes if _was_missed(n, run.error) and f'"{n.value}"' not in inputs]
        in_call = [n for n in nodes if f'"{n.value}"' in handout.docstring and never_used(code)]
        others = [n for n in nodes if n.value not in handout.own_labels]
        is_a_list = (
            len({n.value for n in others}) > 2 and len({code.parents[n] for n in others}) == 1
        )
        is_past_the_end = isinstance(run.error, IndexError)
        nodes = missed or in_call or (others if is_a_list and is_past_the_end else [])
    if not any(code.statement(node) in run.reached for node in nodes):
        return None
    advice = (
        f"Your code names {listed(dict.fromkeys(node.value for node in nodes))}, from the example. "
        f"Other cases have other labels, so they must come from the arguments.{never_used(code)}"
    )
    return run.cause(NAME, advice, nodes[0])


def numbers(run: Run, attempt: Attempt) -> Cause | None:
    code, handout = run.code, attempt.suite.handout
    nodes = [node for node in _numbers(code) if code.statement(node) in run.reached]
    in_example = {float(number) for number in re.findall(r"\d+\.?\d*", handout.docstring)}
    nodes = [
        node
        for node in nodes
        if ("int" if node.value % 1 == 0 else "float") not in handout.own_numbers
        or (node.value in in_example and never_used(code))
    ]
    if not nodes:
        return None
    advice = (
        f"Your code has {listed(dict.fromkeys(node.value for node in nodes))} typed into it, and "
        "that is no part of this exercise. Is it from the example, or from "
        f"elsewhere?{never_used(code)}"
    )
    return run.cause(NAME, advice, nodes[0])


def _own_columns(code: StudentCode) -> set[Any]:
    """Those of tables that the code makes for itself, and may name as it likes."""
    tables = [n for n in code.nodes(ast.Call) if called(n) in ("DataFrame", "Series", "assign")]
    constants = [n for table in tables for n in ast.walk(table) if isinstance(n, ast.Constant)]
    return {n.value for n in constants if not isinstance(code.parents[n], ast.Subscript)}


def _was_missed(node: ast.Constant, error: BaseException | None) -> bool:
    return isinstance(error, KeyError) and error.args == (node.value,)


def _as_text(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False)


def _labels(code: StudentCode) -> list[Any]:
    """As against titles and settings."""
    return [
        node
        for node in code.nodes(ast.Constant)
        if isinstance(node.value, str) and not _is_a_setting(node, code)
        if not called(code.parents[node]).startswith(_NO_LABELS_IN)
    ]


def _numbers(code: StudentCode) -> list[Any]:
    """Those that are neither positions, nor settings, nor of the sort that any formula has."""
    return [
        node
        for node in code.nodes(ast.Constant)
        if "NUMBER" in tags(node.value) and not _is_a_setting(node, code)
        if node.value not in (0, 0.5, 1, 2, 100, 1000, 10_000) and 1e-4 < node.value < 99_999
        if not isinstance(code.parents[node], ast.Subscript)
        if called(code.parents[node]) != "round" and not str(node.value).startswith(("999", "3.14"))
    ]


def _is_a_setting(node: ast.AST, code: StudentCode) -> bool:
    keywords = [
        each for each in code.around(node, ast.keyword) if each.arg not in ("priors", "probs")
    ]
    return bool(keywords or code.around(node, ast.JoinedStr)) or code.is_printed(node)
