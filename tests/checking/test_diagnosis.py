"""Naming the cause of a wrong result: by a search for the mend, and by reading code and results."""

import ast
import random
import textwrap

import pytest

from bayes_course.checking.calling import call_all
from bayes_course.checking.cases import public
from bayes_course.checking.diagnosis.diagnosing import diagnose, investigate
from bayes_course.checking.diagnosis.edits import patterns
from bayes_course.checking.diagnosis.edits.edit import parsed
from bayes_course.checking.diagnosis.student_code import StudentCode
from bayes_course.checking.judging import judge

import mutants
from answers import answer, defined, diagnosed, supplied
from helpers import UNITS, simulator

RATE = """
people = 0
for group in sizes:
    if sizes[group] > 0:
        people += sizes[group] * rates[group]
return people / sum(sizes.values())
"""
EVIDENCE = """
joint = {}
for name in prior:
    joint[name] = prior[name] * likelihoods[name].get(observed, 0)
total = sum(joint.values())
if total == 0:
    return {name: float("nan") for name in prior}
for name in joint:
    joint[name] = joint[name] / total
return joint
"""
SMOOTH = """
total = sum(counts.values()) + alpha * len(categories)
return {value: (counts.get(value, 0) + alpha) / total for value in categories}
"""
PICK = """
picks = []
for draw in draws:
    so_far = 0
    for value in weights:
        so_far += weights[value] / sum(weights.values())
        if draw < so_far:
            picks.append(value)
            break
return picks
"""
RIGHT = {
    "overall_rate": RATE,
    "bayes_given_evidence": EVIDENCE,
    "smooth_counts": SMOOTH,
    "pick_by_draws": PICK,
}


def slipped(exercise, *changes):
    body = RIGHT[exercise]
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in body
        body = body.replace(old, new)
    return body


def names(diagnosis):
    return [cause.name for cause in diagnosis.causes]


@pytest.mark.parametrize(
    ("exercise", "old", "new", "name", "line"),
    [
        ("overall_rate", "\nreturn", "\n    return", "`return` inside the loop", "return people"),
        ("overall_rate", "+=", "=", "replacing instead of adding up", "people = sizes"),
        ("overall_rate", "+=", "=+", "`=+` for `+=`", "people =+"),
        ("overall_rate", "people /", "people //", "whole-number division", "return people"),
        ("overall_rate", "people = 0", "people = 1", "the wrong starting value", "people = 1"),
        ("overall_rate", "sum(sizes.values())", "len(sizes)", "counting instead of adding", "ret"),
        ("overall_rate", "] * rates", "] / rates", "dividing instead of multiplying", "people +="),
        (
            "overall_rate",
            "sizes[group] > 0",
            "rates[group] != np.nan",
            "comparing with NaN",
            "if rates",
        ),
        (
            "overall_rate",
            "people = 0\nfor group in sizes:",
            "for group in sizes:\n    people = 0",
            "starting afresh on every pass",
            "people = 0",
        ),
        (
            "bayes_given_evidence",
            "/ total",
            "/ sum(joint.values())",
            "a total that changes during the loop",
            "joint[name] = joint",
        ),
        (
            "bayes_given_evidence",
            "joint[name] = joint[name] /",
            "joint[name] /",
            "a result thrown away",
            "joint[name] / total",
        ),
        (
            "bayes_given_evidence",
            "return joint",
            "print(joint)",
            "printing instead of returning",
            "p",
        ),
        ("bayes_given_evidence", "get(observed", "get('observed'", "a variable in quotes", "joint"),
        (
            "smooth_counts",
            "(counts.get(value, 0) + alpha)",
            "counts.get(value, 0) + alpha",
            "misplaced brackets",
            "return",
        ),
        ("smooth_counts", "len(categories)", "len(counts)", "the wrong variable", "total ="),
        ("smooth_counts", "len(categories)", "3", "a hard-coded value", "total ="),
        ("pick_by_draws", "\n            break", "", "not stopping at the first match", "if draw"),
        ("pick_by_draws", "draw < so_far", "draw <= so_far", "the wrong side of a boundary", "if"),
        (
            "pick_by_draws",
            "for draw in draws:\n    so_far = 0",
            "so_far = 0\nfor draw in draws:",
            "not starting afresh",
            "so_far = 0",
        ),
    ],
)
def test_the_search_finds_a_slip_with_no_help_from_the_author(exercise, old, new, name, line):
    (cause,) = diagnosed(exercise, slipped(exercise, old, new), known=False).causes
    assert (cause.name, cause.line[: len(line)]) == (name, line)
    assert cause.mend and cause.mend not in cause.advice


@pytest.mark.parametrize(
    ("exercise", "changes", "both"),
    [
        (
            "smooth_counts",
            [
                "alpha * len(categories)",
                "alpha",
                ": (counts",
                ": round((counts",
                "/ total",
                "/ total, 2)",
            ],
            {"rounding", "alpha for alpha times k"},
        ),
        (
            "smooth_counts",
            ["len(categories)", "len(counts)", "/ total for", "// total for"],
            {"whole-number division", "k from one class"},
        ),
        (
            "overall_rate",
            ["sum(sizes.values())", "sum(sizes)", "+=", "="],
            {"keys for values", "replacing instead of adding up"},
        ),
        (
            "bayes_given_evidence",
            ["joint = {}", "joint = prior", "= joint[name] / total", "= joint[name]"],
            {"changing the caller's data", "forgetting to normalise"},
        ),
    ],
)
def test_neither_of_two_mistakes_hides_the_other(exercise, changes, both):
    assert set(names(diagnosed(exercise, slipped(exercise, *changes)))) == both


def test_a_known_mistake_is_not_named_when_the_code_already_does_what_it_advises():
    unnormalised = slipped("bayes_given_evidence", "= joint[name] / total", "= joint[name]")
    assert names(diagnosed("bayes_given_evidence", unnormalised)) == ["forgetting to normalise"]
    lost = slipped(
        "bayes_given_evidence",
        "for name in joint:\n    joint[name] = joint[name] / total",
        "for share in joint.values():\n    share = share / total",
    )
    assert names(diagnosed("bayes_given_evidence", lost)) == ["a result thrown away"]


def test_a_known_mistake_keeps_the_authors_words_and_gains_a_line():
    (cause,) = diagnosed(
        "smooth_counts", slipped("smooth_counts", "len(categories)", "len(counts)")
    ).causes
    assert (cause.name, cause.line[:7]) == ("k from one class", "total =") and cause.section


def test_an_edit_that_only_dodges_an_error_is_not_given_as_its_cause():
    body = slipped("bayes_given_evidence", 'float("nan")', "NaN")
    assert names(diagnosed("bayes_given_evidence", body)) == ["an undefined name"]


def test_two_edits_that_cancel_are_not_given_as_two_mistakes():
    body = """
        rates = []
        for group, fold in zip(groups, folds):
            parts = []
            for other in set(folds):
                rows = (folds == other) & (groups == group)
                if other != fold and rows.any():
                    parts.append(actual[rows].mean())
            rates.append(np.mean(parts) if parts else actual[folds != fold].mean())
        return rates
    """
    assert names(diagnosed("out_of_fold_rates", body)) == []


def test_a_chance_agreement_with_a_known_mistake_is_not_believed():
    body = """
        rates = {}
        for name, groups in results.items():
            rates[name] = sum(c for c, _ in groups.values()) / sum(t for _, t in groups.values())
        return {"overall": max(rates, key=rates.get), "every group": "neither"}
    """
    assert "only the first hospital" not in names(diagnosed("simpson_leaders", body, seconds=0.3))


@pytest.mark.parametrize(
    ("exercise", "before", "body", "name", "words"),
    [
        (
            "bayes_given",
            "titanic = pd.DataFrame({'sex': ['male']})",
            "return len(titanic) / 7",
            "a notebook variable for an argument",
            "`titanic`",
        ),
        (
            "overall_rate",
            "",
            "return sizes['female'] * rates['female']",
            "a hard-coded value",
            "`'female'`",
        ),
        ("after_clues", "", "return prior * 0.37 * len(ratios)", "a hard-coded value", "`0.37`"),
        ("overall_rate", "", "sizes = {'a': 1}\nreturn 0.5", "an argument overwritten", "`sizes`"),
        (
            "overall_rate",
            "parts = []",
            "parts.append(len(sizes) + len(rates))\nreturn sum(parts)",
            "a variable kept between calls",
            "`parts`",
        ),
        ("overall_rate", "", "return len(sizes) / 2", "an argument never used", "`rates`"),
        (
            "overall_rate",
            "",
            "if len(sizes) > 99:\n    return 0.5\nelse:\n    pass",
            "unfinished code",
            "`else:`",
        ),
        (
            "overall_rate",
            "",
            "return [n * rates[g] / sum(sizes.values()) for g, n in sizes.items() if n]",
            "the last step left out",
            "added up",
        ),
        (
            "bayes_given_evidence",
            "",
            "return {h: prior[h] * likelihoods[h].get(observed, 0) for h in prior}",
            "shares that don't add up",
            "add up to 1",
        ),
        (
            "smooth_counts",
            "",
            SMOOTH.replace("value in categories", "value in list(counts)"),
            "looping over too few labels",
            "`list(counts)`",
        ),
    ],
)
def test_the_code_and_the_result_are_read(exercise, before, body, name, words):
    (cause,) = diagnosed(exercise, body, before, known=False, seconds=0).causes
    assert (cause.name, words in cause.advice) == (name, True), cause


def test_a_probability_above_1_is_remarked_on():
    found = diagnosed("overall_rate", "return 7 + len(sizes) + len(rates)", seconds=0)
    assert "between 0 and 1" in found.remarks[0]


def test_a_constant_of_the_students_own_is_not_taken_for_the_notebooks_data():
    body = slipped("overall_rate", "people = 0", "people = START[0]", "+=", "=")
    found = diagnosed("overall_rate", body, "START = np.zeros(1)")
    assert names(found) == ["replacing instead of adding up"]


def test_a_slip_in_the_students_own_helper_is_found_there():
    helper = "def weighted(sizes, rates):" + textwrap.indent(RATE.replace("+=", "="), "    ")
    (cause,) = diagnosed("overall_rate", "return weighted(sizes, rates)", helper).causes
    assert cause.line == "people = sizes[group] * rates[group]"


def test_a_value_that_breaks_when_it_is_read_still_gets_a_diagnosis():
    before = "class Odd(list):\n    def __len__(self): raise RuntimeError"
    function = defined(before + "\n" + answer("overall_rate", "return 1 / 0 + Odd()[0]"))
    suite = public("overall_rate")
    function = defined(answer("overall_rate", "odd = Odd()\nreturn odd / 0"), function)[suite.name]
    outcomes = call_all(function, suite.questions())
    with pytest.raises(RuntimeError):
        investigate(function, suite, outcomes)
    assert diagnose(function, suite, outcomes).causes == []


def test_every_slip_is_well_formed():
    for slip in patterns.slips():
        assert slip.edits or slip.renames or (slip.calls and slip.options), slip
        quoted = {part.partition(".")[0] for part in slip.says.replace("}", "{").split("{")[1::2]}
        for rule in slip.edits:
            old, new = map(parsed, rule.split(" -> "))
            bound = {node.id for node in ast.walk(old) if isinstance(node, ast.Name)}
            assert quoted <= bound | {"this", "call"}, (slip.name, rule)
            assert ast.dump(old) != ast.dump(new), rule
        assert slip.edits or quoted <= {"this", "call"}, slip


@pytest.mark.parametrize("unit", [UNITS[3], UNITS[7], UNITS[11]])
def test_a_slip_made_in_a_solution_is_never_placed_in_another_function_or_invented(unit):
    """Whatever the mutant, each quoted line is the student's own, and nothing raises."""
    rng, made, located, tried = random.Random(unit), simulator(unit).unit, 0, 0
    for name in list(made.exercises)[:3]:
        *before, source = made.code.slice(name).program
        suite = public(name)
        for _, mutant in rng.sample(list(mutants.mutants(source)), 3):
            function = defined("\n".join([*before, mutant]))[name]
            outcomes = call_all(function, suite.questions())
            if judge(suite, outcomes).wrong:
                causes = investigate(function, suite, outcomes, 3).causes
                assert all(cause.line in mutant for cause in causes), causes
                tried, located = tried + 1, located + bool(causes)
    assert located >= tried - 1 > 5


def test_a_variant_leaves_the_students_own_tree_alone():
    code = StudentCode.parsed("def f(x):\n    return x + 1", {})
    (addition,) = code.nodes(ast.BinOp)
    assert ast.unparse(code.varied({addition: addition.left}).tree).endswith("return x")
    assert ast.unparse(code.tree).endswith("return x + 1")


def test_a_supplied_helper_is_searched_once_the_student_has_changed_it():
    helper = supplied("independence_gap", "rows_matching").replace("==", "!=")
    body = """
        rows = rows_matching(data, given)
        if len(rows) == 0:
            return float("nan")
        one, other = rows_matching(rows, first), rows_matching(rows, second)
        return (len(rows_matching(one, second)) - len(one) * len(other) / len(rows)) / len(rows)
    """
    assert "!=" in diagnosed("independence_gap", body, helper).causes[0].line


@pytest.mark.parametrize(
    ("exercise", "old", "new", "hinted"),
    [
        ("overall_rate", "people = 0\n", "", "put `people = 0` before the loop"),
        (
            "smooth_counts",
            "len(categories)",
            "len(counts)",
            "`total = sum(counts.values()) + alpha * len(categories)`",
        ),
        (
            "bayes_given_evidence",
            "joint[name] = prior",
            "joint = prior",
            "try `joint[name] = prior",
        ),
    ],
)
def test_the_hint_gives_a_whole_line(exercise, old, new, hinted):
    (cause,) = diagnosed(exercise, slipped(exercise, old, new)).causes
    assert hinted in cause.mend


def test_a_far_fetched_mend_is_a_hint_and_no_claim():
    body = """
        caught = base_rate * sensitivity
        return min(caught * (1 - target) / (1 - base_rate), 1)
    """
    found = diagnosed("tolerable_false_alarms", body)
    assert found.causes == [] and "/ target" in found.mends[0]
    assert found.without_mends().mends == []


def test_a_result_of_another_shape_shows_no_trace_of_a_known_mistake():
    body = "return {a: sum(cost[o] * posterior[o] for o in cost) for a, cost in costs.items()}"
    assert names(diagnosed("cheapest_action", body, seconds=0)) == ["the wrong kind of result"]


@pytest.mark.parametrize(
    ("exercise", "body", "name"),
    [
        (
            "log_score_of",
            "return sum([np.log(p) * times[likelihoods.index(p)] for p in likelihoods], "
            "np.log(prior))",
            "`index` with repeated values",
        ),
        (
            "log_score_of",
            """total = np.log(prior)
for p in likelihoods:
    for n in times:
        total += n * np.log(p)
return total""",
            "nested loops for pairs",
        ),
        (
            "tile_counts",
            """out = {}
for k in widths:
    for h in heights.values():
        out[k] = total * widths[k] * h
return out""",
            "only the last pass counts",
        ),
        (
            "undo_survey_bias",
            """so_far, out = 1e-9, {}
for k in counts:
    so_far += counts[k] / chances[k]
    out[k] = counts[k] / chances[k] / so_far
return out""",
            "a total that changes during the loop",
        ),
        (
            "accuracy_and_baseline",
            """hits = [max(p, key=p.get) == a for p, a in zip(posteriors, actual)]
return {'accuracy': np.mean(hits), 'baseline': None}""",
            "unfinished code",
        ),
        (
            "naive_scores",
            "return {c: math.prod(likelihoods[f][c][given[f]] for f in given) for c in priors}",
            "a dict's values never used",
        ),
    ],
)
def test_a_pitfall_that_no_small_edit_mends_is_read_in_the_code(exercise, body, name):
    assert names(diagnosed(exercise, body, known=False, seconds=0)) == [name]
