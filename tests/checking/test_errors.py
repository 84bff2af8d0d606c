"""Exceptions in a beginner's words, from the failing expression and its live values."""

import pandas as pd
import pytest

from bayes_course.checking.diagnosis.errors.cells import explain_cell

from answers import defined, diagnosed, supplied

NOTEBOOK = """
cats = pd.DataFrame({"colour": ["black", "tabby", "black"], "age": [3, 5, 9]}, index=[2, 4, 7])
sizes, nested = {"north": 3, "south": 5}, {"wind": {"yes": 0.2}}
ages, scores, column, rate = [3, 5, 9], np.array([0.2, 0.4, 0.9]), "age", 0.25
def area(rows: pd.DataFrame): return rows.shape
"""


@pytest.mark.parametrize(
    ("cell", "name", "words"),
    [
        ("if cats['age'] > 3: pass", "a mask in an `if`", "a mask of 3"),
        ("if cats: pass", "a table or array in an `if`", "3 rows"),
        ("(scores > 0) and (scores < 1)", "`and` or `or` on masks", "`&`"),
        ("x = 1 if (scores > 0) or rate else 2", "`and` or `or` on masks", "`|`"),
        ("not scores > 0.3", "`not` on a mask", "`~`"),
        ("0 < cats['age'] < 5", "a chained comparison on a column", "hidden `and`"),
        ("scores > 0.1 & scores < 0.5", "missing brackets beside `&` or `|`", "`0.1 & scores`"),
        ("max(scores, 0.5)", "a column for a single value", "`max`"),
        ("-(scores > 0.3)", "`-` for “not”", "`~`"),
        ("for key, n in sizes: pass", "a dict without `.items()`", "`sizes`"),
        ("[n for key, n in sizes]", "a dict without `.items()`", "keys alone"),
        ("for i, row in cats: pass", "looping over a table", "names of its columns"),
        ("for a, s in ages, scores: pass", "two lists without `zip`", "side by side"),
        ("a, b = ages", "unpacking the wrong number of values", "a list of 3"),
        ("def f(column): return cats['column']\nf('age')", "a variable in quotes", "quotes"),
        ("def f(column): return cats.column\nf('age')", "a dot for square brackets", "variable"),
        ("cats['Colour']", "a label spelt differently", "`'colour'`"),
        ("cats['colour', 'age']", "single brackets for several labels", "a list"),
        ("cats.loc['age', 4]", "rows and columns mixed up", "no label `'age'`"),
        ("cats.loc[4, 'years']", "a key that isn't there", "no column `'years'`"),
        ("rows = cats['age'] > 3\nrows['age']", "a mask for the rows that it picks", "square"),
        ("cats / cats", "a table for its length", "`len`"),
        ("cats[4]", "rows and columns mixed up", "`.loc`"),
        ("cats['age'][0]", "a position for a label", "`2`, `4`, `7`"),
        ("cats[column == 'age']", "a single truth for a mask", "is True"),
        ("nested['yes']", "keys in the wrong order", "further in"),
        ("sizes['east']", "a key that isn't there", "`'north'`, `'south'`"),
        ("seen = {}\nseen['a'] += 1", "an entry used before it exists", "empty"),
        ("seen = {}\nseen['a']['b'] = 1", "an entry used before it exists", "created"),
        ("seen = {}\nseen[ages] = 1", "a collection for a key", "a tuple"),
        ("for i in range(4): ages[i]", "a position past the end", "last position is 2"),
        ("out = []\nout[0] = 1", "a position that doesn't exist yet", "`append`"),
        ("out = []\nout[-1]", "taking an item from nothing", "empty list"),
        ("ages[4 / 2]", "a position that isn't a whole number", "float"),
        ("ages[scores > 0.3]", "a list for an array", "a mask"),
        ("scores[np.array([True])]", "a mask of another length", "each item"),
        ("scores[:, 0]", "the wrong shape", "directions"),
        ("if rate > 1:\n    best = 1\nbest", "a variable with no value yet", "`if rate > 1:`"),
        ("total += 1", "a variable with no value yet", "starting value"),
        ("score", "a misspelt name", "`scores`"),
        ("NaN", "an undefined name", 'float("nan")'),
        ("sqrt(2)", "a missing import", "`np.sqrt`"),
        ("[a for a in ages]\na", "a variable out of reach", "comprehension"),
        ("ages.mean()", "a method of another type", "NumPy array"),
        ("scores.index(0.2)", "a method of another type", "a list"),
        ("found = {}\nfound.add(1)", "`{}` for an empty set", "`set()`"),
        ("cats.dropnan()", "a method that doesn't exist", "`dropna`"),
        ("top = scores.max\ntop * 2", "a method without its brackets", "`scores.max`"),
        ("sizes.get['north']", "square brackets for a call", "round"),
        ("sizes('north')", "round brackets for a lookup", "square"),
        ("rate(1 - rate)", "a missing `*`", "0.25"),
        ("cats.shape()", "brackets after a value", "no method"),
        ("sum = 0\nsum(ages)", "a built-in name reused", "`sum`"),
        ("max(sizes, key=sizes.get())", "calling a function that should be passed", "`key`"),
        ("new = [2, 1].sort()\nnew[0]", "keeping the result of an in-place method", "None"),
        ("sizes.get('east') + 1", "a key that may not be there", "default"),
        ("sizes.keys()[0]", "a dict's view for a list", "`list`"),
        ("sum(sizes)", "keys for values", "keys"),
        ("sum(nested.values())", "adding up what are not numbers", "a dict"),
        ("top = max(sizes)\n5 - top", "text for a number", "looks at its keys"),
        ("for i in len(ages): pass", "the wrong kind of value", "`range`"),
        ("rate ^ 2", "`^` for a power", "`**`"),
        ("sizes * sizes", "arithmetic on a dict", "key by key"),
        ("ages / 2", "a list for a number", "array"),
        ("scores + np.ones(2)", "two different lengths", "sizes must match"),
        ("sum(ages == 3)", "a list compared as a whole", "simply False"),
        ("none = len([])\n1 / none", "dividing by zero", "`len([])`"),
        ("math.log(0)", "a value that the function can't take", "refuses 0"),
        ("math.log(scores)", "many values for one", "single number"),
        ("min([])", "the best of nothing", "nothing to choose"),
        ("pd.DataFrame(sizes)", "a dict for a list of rows", "a list"),
        ("area(sizes)", "an argument of the wrong type", "needs a DataFrame"),
        ("area()", "the wrong arguments", "rows"),
        ("d = dict(sizes)\nfor k in d: del d[k]", "changing what is looped over", "copy"),
    ],
)
def test_an_error_is_named_with_the_values_that_made_it(cell, name, words):
    cause = explain_cell(cell, defined(NOTEBOOK))
    assert (cause.name, words in cause.advice) == (name, True), cause
    assert cause.line in [line.strip() for line in cell.splitlines()]


def test_a_table_handed_to_pomegranate():
    before = """
        from pomegranate.bayes_classifier import BayesClassifier
        from pomegranate.distributions import Normal
    """
    body = """
        parts = [Normal(covariance_type="diag") for _ in np.unique(y)]
        return BayesClassifier(parts).fit(pd.DataFrame(X), y)
    """
    cause = diagnosed("fit_measurements", body, before, seconds=0).causes[0]
    assert (cause.name, "`pd.DataFrame(X)` is a table" in cause.advice) == (
        "a table for a tensor",
        True,
    )


def test_an_error_inside_a_supplied_function_quotes_the_students_call():
    before = supplied("independence_gap", "rows_matching")
    body = "return len(rows_matching(data, list(given)))"
    (cause,) = diagnosed("independence_gap", body, before, seconds=0).causes
    assert (cause.line, cause.name) == (body, "an argument of the wrong type")


def test_a_warning_that_explains_the_failure_is_shown():
    body = "return np.float64(sum(sizes.values())) / 0"
    (remark, *_) = diagnosed("overall_rate", body, seconds=0).remarks
    assert "`np.float64(sum(sizes.values())) / 0` warned “divide by zero" in remark


def test_explaining_a_cell_gives_the_notebook_no_variable():
    scope = defined(NOTEBOOK)
    explain_cell("cats = 1\nfresh = 2\n1 / 0", scope)
    assert isinstance(scope["cats"], pd.DataFrame) and "fresh" not in scope
