"""Things that students and their editors do to a notebook, none of which should change a mark."""

import copy
import json
import random

from helpers import new_cell

SCRATCH = [
    "name = input('Your name: ')",
    "while True:\n    pass",
    "%pip install seaborn",
    "!ls -l\nlen?",
    "exit()",
    "import ctypes\nctypes.string_at(0)",
    "1 / 0",
    "def broken(:\n    pass",
    "abs = 0.5\nsum = 3\nlen = max = min = 7",
    "pd = np = titanic = data = None",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "for i in range(10**9):\n    print(i)",
    "%%bash\necho hello",
    "raise SystemExit",
    "pd.read_csv('C:\\Users\\me\\data.csv')",
]


def answers(nb):
    """The code cells that hold an exercise's function."""
    return [c for c in nb["cells"] if c["cell_type"] == "code" and "# by " in c["source"]]


def checks(nb):
    return [c for c in nb["cells"] if c["source"].startswith("check(")]


def insert(nb, rng, cell):
    nb["cells"].insert(rng.randint(0, len(nb["cells"])), cell)


def lose_metadata(nb, rng):
    nb["metadata"] = {}
    for cell in nb["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)


def save_in_colab(nb, rng):
    nb["metadata"] |= {"colab": {"provenance": []}, "kernelspec": {"name": "conda-env-me-py"}}
    nb["nbformat_minor"] = 0
    for cell in nb["cells"]:
        cell.pop("id", None)
        cell["metadata"]["id"] = f"{rng.getrandbits(40):x}"


def copy_a_cell(nb, rng):
    at = rng.randrange(len(nb["cells"]))
    nb["cells"].insert(at, copy.deepcopy(nb["cells"][at]))


def copy_an_answer_to_the_end(nb, rng):
    nb["cells"] += [copy.deepcopy(cell) for cell in answers(nb)[:1]]


def leave_a_stub_below(nb, rng):
    for cell in checks(nb)[:1]:
        name = cell["source"][6:].split(")")[0]
        nb["cells"].append(new_cell(f"def {name}(*args):\n    raise NotImplementedError()"))


def answer_in_a_fresh_cell(nb, rng):
    for cell in answers(nb)[-1:]:
        nb["cells"].insert(nb["cells"].index(cell) + 1, new_cell(cell["source"]))
        cell["source"] = ""


def delete_a_check(nb, rng):
    for cell in checks(nb)[-1:]:
        nb["cells"].remove(cell)


def retype_a_check(nb, rng):
    for cell in checks(nb)[:1]:
        cell["cell_type"] = rng.choice(["markdown", "raw"])


def delete_the_imports(nb, rng):
    nb["cells"] = [c for c in nb["cells"] if "from bayes_course import" not in c["source"]]


def add_scratch(nb, rng):
    insert(nb, rng, new_cell(rng.choice(SCRATCH)))


def add_scratch_beside_an_answer(nb, rng):
    for cell in answers(nb)[:1]:
        cell["source"] += "\n" + rng.choice([s for s in SCRATCH if not s.startswith("%%")])


def time_an_answer(nb, rng):
    for cell in answers(nb)[-1:]:
        cell["source"] = "%%time\n" + cell["source"].removeprefix("%%time\n")


def add_outputs(nb, rng):
    for cell in checks(nb):
        cell["outputs"] = [{"output_type": "error", "ename": "Oops", "traceback": ["x" * 999]}]


def use_windows_line_ends(nb, rng):
    for cell in nb["cells"]:
        cell["source"] = cell["source"].replace("\r\n", "\n").replace("\n", "\r\n")


def move_an_answer_up(nb, rng):
    for cell in answers(nb)[-1:]:
        nb["cells"].remove(cell)
        nb["cells"].insert(0, cell)


EDITS = [
    lose_metadata,
    save_in_colab,
    copy_a_cell,
    copy_an_answer_to_the_end,
    leave_a_stub_below,
    answer_in_a_fresh_cell,
    delete_a_check,
    retype_a_check,
    delete_the_imports,
    add_scratch,
    add_scratch,
    add_scratch_beside_an_answer,
    time_an_answer,
    add_outputs,
    use_windows_line_ends,
    move_an_answer_up,
]


def mangle(nb, seed):
    """The notebook as a file, after a random mix of edits."""
    rng, nb = random.Random(seed), copy.deepcopy(nb)
    for edit in rng.choices(EDITS, k=rng.randint(1, 6)):
        edit(nb, rng)
    text = json.dumps(nb, ensure_ascii=rng.random() < 0.5)
    return text.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
