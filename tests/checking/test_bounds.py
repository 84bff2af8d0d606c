"""No variant of an answer, and no endless loop in the answer itself, can hurt the kernel."""

import sys

import psutil
import pytest

from bayes_course import check
from bayes_course.checking.calling import calling
from bayes_course.checking.cases import public
from bayes_course.checking.diagnosis import bounds
from bayes_course.checking.diagnosis.bench import STOPPED, Bench
from bayes_course.checking.diagnosis.student_code import StudentCode

from answers import answer, defined, diagnosed


def outcome_of_variant(body):
    suite, code = (
        public("overall_rate"),
        StudentCode.parsed(answer("overall_rate", body), defined("")),
    )
    with calling(suite.questions()) as call, bounds.memory_limit():
        bench = Bench(suite, code, call, 1)
        return bench.outcome(bench.function(code), 0, seconds=0.02)


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n    pass",
        "while True:\n    try:\n        [x for x in iter(int, 1)]\n    except:\n        pass",
        "items = [1]\nfor item in items:\n    items.append(item)",
        "items = [1]\nwhile True:\n    items = items + items",
        "n = 3\nwhile True:\n    n = n * n",
        "def again(n):\n    return n and again(n - 1) + again(n - 1)\nreturn again(99)",
        "return [0] * 10**9",
        "items = [0]\nitems *= 10**9",
        "return 9 ** 9**9",
        "return sum(range(10**12))",
        "return np.ones(10**10)",
    ],
)
def test_a_variant_that_would_loop_or_eat_memory_is_stopped(body):
    assert outcome_of_variant(body).error == STOPPED


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such limit")
def test_any_other_large_allocation_fails_and_the_limit_is_lifted_afterwards():
    before = psutil.Process().rlimit(psutil.RLIMIT_DATA)
    assert outcome_of_variant("return len(np.empty((20_000, 10_000)))").error == "MemoryError"
    assert psutil.Process().rlimit(psutil.RLIMIT_DATA) == before


def test_the_search_gets_past_variants_that_never_end():
    body = """
        groups, at, people = list(sizes), 0, 0
        while at < len(groups):
            if sizes[groups[at]] > 0:
                people += sizes[groups[at]] * rates[groups[at]]
            at += 1
        return people / sum(sizes.values()) + people
    """
    assert diagnosed("overall_rate", body).causes[0].name == "a term too many"


def test_no_variant_changes_the_notebooks_variables(capsys):
    body = "spare = [len(sizes), len(rates)]\nspare.clear()\nreturn len(KEPT) / sum(sizes.values())"
    scope = defined(
        "KEPT = [1, 2]\n"
        + answer(
            "overall_rate", body.replace("spare.clear()", "(KEPT if not sizes else spare).clear()")
        )
    )
    check(scope["overall_rate"])
    assert capsys.readouterr().out.startswith("Not yet") and scope["KEPT"] == [1, 2]


def test_code_that_writes_files_is_not_varied(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    body = "name, other = 'mine', 'theirs'\nopen(name, 'w').close()\nreturn len(sizes) / len(rates)"
    diagnosed("overall_rate", body)
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("at, seen = 0, []\nwhile at < len(sizes):\n    seen.append(at)", "while at < len(sizes):"),
        (
            "at = 0\nwhile at < len(sizes):\n    if at < 1:\n        at += 1",
            "while at < len(sizes):",
        ),
        ("groups = list(sizes)\nfor g in groups:\n    groups.append(g)", "for g in groups:"),
    ],
)
def test_check_stops_an_answer_that_never_ends(body, line, capsys):
    check(defined(answer("overall_rate", body))["overall_rate"])
    assert f"Likely mistake: a loop that never ends.\n    {line}\n" in capsys.readouterr().out


def test_a_right_answer_with_a_long_while_loop_passes(capsys):
    body = """
        people = 1
        while 2 * math.sqrt(p * (1 - p) / (people * share)) > margin:
            people += 1
        return people
    """
    check(defined(answer("people_to_survey", body))["people_to_survey"])
    assert capsys.readouterr().out.startswith("Correct")
