"""Ordinary ways of writing an answer in a notebook, each of which works in a real kernel.

A style is a list of cells. In it, NAME is the exercise, CORE is a function that does the real
work, and any other word that ends in _N is made unique to the exercise. Most styles return None
unless every cell has had its effect, so that leaving one out changes the verdict.
"""

import copy
import random
import re

from bayes_course.simulation.students import BLANK, RIGHT

from helpers import cell, new_cell, simulator


def if_(condition):
    return f"def NAME(*args):\n    return CORE(*args) if {condition} else None"


PLAIN = "def NAME(*args):\n    return CORE(*args)"
STYLES = {
    "plain": [PLAIN],
    "global set by a call": [
        "def set_up_N():\n    global ready_N\n    ready_N = True",
        "set_up_N()",
        if_("ready_N"),
    ],
    "global set two calls down": [
        "ready_N = False\ndef inner_N():\n    global ready_N\n    ready_N = True\n"
        "def outer_N():\n    inner_N()\nouter_N()",
        if_("ready_N"),
    ],
    "dict filled by a function": [
        "table_N = {}\ndef fill_N(table):\n    table['ready'] = True",
        "fill_N(table_N)",
        if_("table_N.get('ready')"),
    ],
    "list changed through an alias": ["one_N = []\ntwo_N = one_N", "two_N += [1]", if_("one_N")],
    "set through globals()": ["globals()['ready_N'] = True", if_("ready_N")],
    "made by exec": [f"exec({PLAIN!r})"],
    "alias": ["NAME = CORE"],
    "lambda": ["NAME = lambda *args: CORE(*args)"],
    "partial": ["from functools import partial", "NAME = partial(CORE)"],
    "closure": [
        "def make_N(f):\n    def answer(*args):\n        return f(*args)\n    return answer",
        "NAME = make_N(CORE)",
    ],
    "wrapped afterwards": [
        "def NAME(*args):\n    return [CORE(*args)]",
        "def first_N(f):\n    return lambda *args: f(*args)[0]\nNAME = first_N(NAME)",
    ],
    "decorated": [
        "import functools\ndef first_N(f):\n    @functools.wraps(f)\n    def wrapper(*args):\n"
        "        return f(*args)[0]\n    return wrapper",
        "@first_N\ndef NAME(*args):\n    return [CORE(*args)]",
    ],
    "helper rebound": [
        "def helper_N():\n    return False\nhelper_N = (lambda f: lambda: not f())(helper_N)",
        if_("helper_N()"),
    ],
    "function attribute": [if_("NAME.ready") + "\nNAME.ready = True"],
    "draft replaced by an import": [
        "def isnan(x):\n    return x == float('nan')",
        "from math import isnan",
        if_("isnan(float('nan'))"),
    ],
    "import under a flag": [
        "fast_N = True\nif fast_N:\n    from math import inf as big_N\nelse:\n"
        "    from math import pi as big_N",
        if_("big_N > 9"),
    ],
    "import with a fallback": [
        "try:\n    from not_installed import e as e_N\nexcept ImportError:\n    e_N = 3",
        if_("e_N == 3"),
    ],
    "import inside": ["def NAME(*args):\n    import colorsys\n    return CORE(*args)"],
    "future import": [
        "from __future__ import annotations\ndef NAME(*args: Unknown) -> Unknown:\n"
        "    return CORE(*args)"
    ],
    "override under a flag": [
        "debug_N = False\nready_N = True\nif debug_N:\n    ready_N = False",
        if_("ready_N"),
    ],
    "defined in a branch": [
        "if 2 > 1:\n    NAME = CORE\nelse:\n    def NAME(*args):\n        return None"
    ],
    "loop variable": ["for last_N in range(5):\n    pass", if_("last_N == 4")],
    "walrus": ["print((size_N := 3))", if_("size_N == 3")],
    "bound method": [
        "class Solver_N:\n    def solve(self, *args):\n        return CORE(*args)",
        "NAME = Solver_N().solve",
    ],
    "callable object": [
        "class Solver_N:\n    def __call__(self, *args):\n        return CORE(*args)\n"
        "NAME = Solver_N()"
    ],
    "dataclass changed by a method": [
        "from dataclasses import dataclass\n@dataclass\nclass Options_N:\n    on: bool = False\n"
        "    def enable(self):\n        self.on = True",
        "options_N = Options_N()\noptions_N.enable()",
        if_("options_N.on"),
    ],
    "default argument": [
        "ready_N = True\ndef NAME(*args, on=ready_N):\n    return CORE(*args) if on else None",
        "del ready_N",
    ],
    "last result": ["6 * 7", "answer_N = _", if_("answer_N == 42")],
    "timed cell": ["%%time\n" + PLAIN],
    "timed line": ["%time ready_N = True", if_("ready_N")],
    "captured": ["%%capture\nready_N = True\nprint('hidden')", if_("ready_N")],
    "after a shell command": ["!echo installing\nready_N = True", if_("ready_N")],
    "after magics": ["%matplotlib inline\n%precision 3\n" + PLAIN],
    "environment": ["%env ready_N=1\nimport os", if_("os.environ.get('ready_N')")],
    "module written by the notebook": [
        "%%writefile module_N.py\nREADY = True",
        "import module_N",
        if_("module_N.READY"),
    ],
    "script run by the notebook": [
        "%%writefile script_N.py\nready_N = True",
        "%run script_N.py",
        if_("ready_N"),
    ],
    "file written and read": [
        "with open('note_N.txt', 'w') as file:\n    file.write('yes')",
        if_("open('note_N.txt').read() == 'yes'"),
    ],
    "indented cell": ["    ready_N = True\n    other_N = 2", if_("ready_N")],
    "error after the definition": [PLAIN + "\nNAME.missing"],
    "draft that was checked": ["def NAME(*args):\n    return None", "check(NAME)", PLAIN],
    "checked in its own cell": [PLAIN + "\ncheck(NAME)"],
    "slow set-up": ["import time", "time.sleep(1.3)\nready_N = True", if_("ready_N")],
}
# Below the check, these undo what the answer needed.
AFTERWARDS = [
    "def NAME(*args):\n    return None",
    "NAME = 0.5",
    "del NAME",
    "ready_N = False\ntable_N = {}",
    "def CORE(*args):\n    raise ValueError",
]
SCRATCH = [
    "1 / 0",
    "print(reslut)",
    "def broken(:\n    pass",
    "import not_installed",
    "name = input('Your name: ')",
    "!ls",
    "len?",
    "%timeit -n 1 -r 1 sum(range(10))",
    "%whos",
    "%no_such_magic",
    "pd.DataFrame({'a': [1, 2]}).plot()",
    "display(pd.Series([1, 2]))",
    "hint(NAME)",
    "data = rows = result = x = None",
    "import warnings\nwarnings.simplefilter('always')",
]


def styled(unit, seed):
    """A notebook, and for each exercise its style and its plan: right, blank or a mistake."""
    rng, made = random.Random(seed), simulator(unit)
    nb, plans = copy.deepcopy(made.blank), {}
    for number, (name, exercise) in enumerate(made.unit.exercises.items()):
        plan = rng.choice([RIGHT] * 6 + [BLANK] + [m.name for m in exercise.mistakes[:3]])
        style = rng.choice(list(STYLES))
        plans[name] = style, plan
        if plan == BLANK:
            continue

        def filled(text, name=name, number=number):
            text = re.sub(r"_N\b", f"_{number}", text.replace("CORE", "core_N"))
            return text.replace("NAME", name)

        core = made.code(name, plan).replace(f"def {name}(", filled("def CORE("))
        sources = [core, *map(filled, STYLES[style])]
        home = rng.randrange(len(sources))
        at = nb["cells"].index(cell(nb, name))
        cell(nb, name)["source"] = sources[home]
        nb["cells"][at + 1 : at + 1] = map(new_cell, sources[home + 1 :])
        nb["cells"][at:at] = map(new_cell, sources[:home])
        before = rng.sample(SCRATCH, rng.randrange(2))
        nb["cells"][at:at] = [new_cell(filled(source)) for source in before]
        at = nb["cells"].index(cell(nb, f"{name}-check")) + 1
        after = rng.sample(SCRATCH + AFTERWARDS * 2, rng.randrange(3))
        nb["cells"][at:at] = [new_cell(filled(source)) for source in after]
    for number, each in enumerate(nb["cells"]):
        each.setdefault("id", f"added-{number}")
    return nb, plans
