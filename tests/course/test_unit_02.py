import math
import random
from fractions import Fraction

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from statsmodels.graphics.mosaicplot import mosaic

from bayes_course import DATA, count_mosaic
from bayes_course.checking import cases
from bayes_course.checking.calling import call_all
from bayes_course.checking.judging import judge


def tiles_of(data, columns=None, gap=0):
    figure, tiles = mosaic(data, columns, gap=gap, axes_label=False)
    plt.close(figure)
    return tiles


def test_the_diary(solved):
    given_tiles = solved("02").bayes_given_tiles
    days = pd.read_csv(DATA / "weather.csv")
    tiles = tiles_of(days, ["weather", "play"])
    assert given_tiles(tiles, ["yes"], []) == pytest.approx(1 / 2)
    for weather, played, empty in [("sunny", 30, 10), ("cloudy", 20, 20), ("rainy", 5, 25)]:
        width, height = (played + empty) / 110, played / (played + empty)
        assert tiles[weather, "yes"][2:] == pytest.approx((width, height))
        assert given_tiles(tiles, ["yes"], [weather]) == pytest.approx(height)
    assert given_tiles(tiles, ["rainy"], ["no"]) == pytest.approx(25 / 55)
    assert solved("02").distance_from_level(days, "weather", "play") == pytest.approx(1 / 3)


def test_the_crew_did_worse_than_third_class_but_better_within_each_sex(solved):
    tiles = tiles_of(pd.read_csv(DATA / "titanic.csv"), ["class", "sex", "survived"], gap=0.02)
    survived = {
        ("3rd",): 178 / 706,
        ("crew",): 212 / 885,
        ("3rd", "male"): 88 / 510,
        ("crew", "male"): 192 / 862,
        ("3rd", "female"): 90 / 196,
        ("crew", "female"): 20 / 23,
    }
    for given, share in survived.items():
        assert solved("02").bayes_given_tiles(tiles, ["yes"], given) == pytest.approx(share)
    assert math.isnan(solved("02").bayes_given_tiles(tiles, ["yes"], ["crew", "3rd"]))


def test_a_grid_is_level_both_ways(solved):
    rows = [(a, u) for a in "aabbbc" for u in "xyyy"]
    data = pd.DataFrame(rows, columns=["across", "up"])
    assert solved("02").distance_from_level(data, "across", "up") == pytest.approx(0)
    assert solved("02").distance_from_level(data, "up", "across") == pytest.approx(0)


@pytest.mark.parametrize("seed", range(8))
def test_tiles_agree_with_statsmodels_and_exact_counting(solved, seed):
    rng, unit = random.Random(seed), solved("02")
    counts = {a: {u: rng.randint(1, 30) for u in "xyz"} for a in "abc"}
    flat = {(a, u): count for a, column in counts.items() for u, count in column.items()}
    tiles = unit.cut_square(counts)
    assert tiles == {key: pytest.approx(tile) for key, tile in tiles_of(flat).items()}

    exact = Fraction(counts["a"]["x"], sum(column["x"] for column in counts.values()))
    assert unit.bayes_given_tiles(tiles, ["a"], ["x"]) == pytest.approx(exact)
    widths, heights = ({a: tiles[a, "x"][i] for a in counts} for i in (2, 3))
    recovered = unit.tile_counts(sum(flat.values()), widths, heights)
    assert recovered == pytest.approx({a: counts[a]["x"] for a in counts})


def wide_gaps(rows, columns):
    return mosaic(rows, columns, gap=0.1)[0]


def other_order(rows, columns):
    return mosaic(rows.sort_values(columns, ascending=False), columns, gap=0)[0]


def with_counts_and_outlines(rows, columns):
    axes = plt.subplots()[1]
    count_mosaic(rows, columns, given={columns[0]: rows[columns[0]].iloc[0]}, ax=axes)
    return axes


@pytest.mark.parametrize("draw", [wide_gaps, other_order, with_counts_and_outlines])
def test_a_mosaic_is_right_in_any_style(draw):
    def draw_chances(data, ask, know, only):
        for column, value in only.items():
            data = data[data[column] == value]
        return draw(data, [know, ask])

    suite = cases.public("draw_chances")
    assert judge(suite, call_all(draw_chances, suite.questions())).state == "correct"
