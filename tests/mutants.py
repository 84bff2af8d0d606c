"""Changes each solution in small mechanical ways, and lists the changes that keep full marks.

python tests/mutants.py SEEDS [UNIT ...]
"""

import ast
import copy
import signal
import sys

from bayes_course import course
from bayes_course.checking.calling import call_all
from bayes_course.checking.cases import Outcome, public
from bayes_course.checking.defining import define
from bayes_course.notebooks.slicing import Code
from bayes_course.publishing import steps
from bayes_course.publishing.units import Unit

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd, ast.BitXor],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
PAIRS = [
    ("min", "max"),
    ("idxmin", "idxmax"),
    ("argmin", "argmax"),
    ("any", "all"),
    ("sum", "mean"),
]
NAMES = dict(PAIRS) | {b: a for a, b in PAIRS}


def variants(node):
    def but(**fields):
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp():
            yield from (but(op=other()) for other in OPERATORS.get(type(node.op), []))
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.Div):
                yield but(left=node.right, right=node.left)
        case ast.Compare():
            for i, op in enumerate(node.ops):
                for other in OPERATORS.get(type(op), []):
                    yield but(ops=[*node.ops[:i], other(), *node.ops[i + 1 :]])
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield but(value=not value)
        case ast.Constant(value=int(value) | float(value)):
            yield but(value=value + 1)
            yield but(value=value - 1)
        case ast.Call(args=[first, second, *rest]):
            yield but(args=[second, first, *rest])
        case ast.Attribute(attr=name) if name in NAMES:
            yield but(attr=NAMES[name])
        case ast.Name(id=name) if name in NAMES:
            yield but(id=NAMES[name])


def mutants(source):
    """(The changed line, the changed source) for each change."""
    tree = ast.parse(source)
    before = ast.unparse(tree).splitlines()
    body = [n for statement in tree.body[0].body for n in ast.walk(statement)]
    for node in body:
        for variant in variants(node):
            changed = ast.unparse(copy.deepcopy(tree, {id(node): variant}))
            lines = [b for a, b in zip(before, changed.splitlines(), strict=True) if a != b]
            if lines:
                yield lines[0].strip(), changed


def keeps_marks(function, suite):
    for number, case in enumerate(suite.cases):
        signal.alarm(5)
        (outcome,) = call_all(function, suite.questions([number]))
        signal.alarm(0)
        if not outcome.matches(Outcome(case.expected), suite.close):
            return False
    return True


def survivors(unit, seeds):
    """(How many mutants there are, how many are declared equivalent, what is wrong)."""
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("endless"))
    handout = Code(steps.code_of(steps.run(steps.HANDOUT, unit)[0]))
    total, equivalent, problems = 0, 0, []
    for name, exercise in unit.exercises.items():
        answer = unit.code.slice(name)
        maker = unit.case_maker(name, handout)
        suites = [maker.private_suite(seed, public(name)) for seed in seeds]
        unused = set(exercise.equivalent)
        for line, source in mutants(answer.definition.source):
            program = [source if s == answer.definition.source else s for s in answer.program]
            function = define(name, program)
            kept = sum(keeps_marks(function, suite) for suite in suites)
            total += 1
            if kept == len(suites) and line in exercise.equivalent:
                equivalent += 1
                unused.discard(line)
            elif kept:
                problems.append(f"{name}: survives {kept} of {len(suites)} seeds: {line}")
        problems += [f"{name}: is not an equivalent mutant: {line}" for line in unused]
    return total, equivalent, problems


if __name__ == "__main__":
    folder = course.root() / "solutions"
    for name in course.choose(folder, sys.argv[2:]):
        total, equivalent, problems = survivors(Unit(folder, name), range(1, int(sys.argv[1]) + 1))
        print(f"{name}: {total} mutants, {equivalent} equivalent", *problems, sep="\n  ")
