"""Cases, hints and known mistakes for unit 02."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayes_course.checking.authoring import Exercise, solution

SHORES = ["north", "south", "east", "west"]
SPECIES = ["Adelie", "Chinstrap", "Gentoo"]
SEXES = ["female", "male"]


def some(rng, labels, count):
    return rng.permutation(labels)[:count].tolist()


def shares(rng, count, steps=20):
    """`count` different round shares that add up to 1."""
    while True:
        cuts = np.sort(rng.choice(np.arange(1, steps), count - 1, replace=False))
        parts = np.diff([0, *cuts, steps])
        if len(set(parts)) == count:
            return (parts / steps).tolist()


def birds(rng, rows, **columns):
    """A small table. Its row labels have gaps, as they do after filtering."""
    data = {name: rng.choice(values, rows) for name, values in columns.items()}
    return pd.DataFrame(data, index=np.sort(rng.choice(2 * rows, rows, replace=False)))


def fraction(part, whole):
    return f"{part}/{whole} = {part / whole:.4g}"


tile_counts = Exercise(
    "tile_counts",
    section="Width, height and area",
    hints=[
        "Take it one cut at a time. How many birds are in the whole column?",
        "The column holds `total * widths[name]` birds, and the height is the share of those "
        "that are in the tile.",
    ],
)


def measurements(rng):
    names = some(rng, SHORES, rng.integers(2, 4))
    heights = rng.choice(np.arange(1, 10), len(names), replace=False) / 10
    return dict(
        total=200 * int(rng.integers(1, 20)),
        widths=dict(zip(names, shares(rng, len(names)))),
        heights=dict(zip(names, heights)),
    )


@tile_counts.cases("two or three columns", points=2)
def _(rng):
    return measurements(rng)


@tile_counts.cases("the two dicts in different orders", points=1, count=2)
def _(rng):
    case = measurements(rng)
    return case | dict(heights=dict(reversed(case["heights"].items())))


@tile_counts.working
def _(total, widths, heights):
    yield f"A column's width is its share of all {total} birds."
    yield "A tile's height is its share of the birds in its own column."
    for name, width in widths.items():
        column = total * width
        yield (
            f"The {name} column holds {total} × {width:.4g} = {column:.4g} birds, so its tile "
            f"holds {column:.4g} × {heights[name]:.4g} = {column * heights[name]:.4g}."
        )


@tile_counts.mistake(
    "height for area",
    "You took the height as a share of all the birds. It is a share of its own column only, so "
    "the column's width matters too.",
)
def _(total, widths, heights):
    return {name: total * heights[name] for name in widths}


@tile_counts.mistake(
    "the whole column",
    "That is the number of birds in the whole column. The tile holds only a share of them: its "
    "height.",
)
def _(total, widths, heights):
    return {name: total * widths[name] for name in widths}


@tile_counts.mistake(
    "probabilities for counts",
    "Those are the tiles' areas, which are shares of all the birds. Multiply by `total` to get "
    "numbers of birds.",
)
def _(total, widths, heights):
    return solution.tile_counts(1, widths, heights)


@tile_counts.mistake(
    "pairing by position",
    "You paired the first width with the first height, but the dicts are in different orders. "
    "Look each height up by its column's name.",
)
def _(total, widths, heights):
    return solution.tile_counts(total, widths, dict(zip(widths, heights.values())))


draw_chances = Exercise(
    "draw_chances",
    section="Drawing one yourself",
    hints=[
        "There are two steps: keep the rows that match `only`, as in `bayes_given`, and then draw "
        "them.",
        "A height is a share of its column. So which of `ask` and `know` must make the columns? "
        "That one goes first in the list that you give to `mosaic`.",
        "Start the drawing with `fig, ax = plt.subplots()`, pass `ax=ax` to `mosaic`, and end "
        "with `return fig`.",
    ],
)


@draw_chances.observe
def _(result, case):
    from bayes_course.checking.plots import lone_axes_of, rectangles

    # Shares of what is painted, in order of size, so that gaps and order make no difference.
    columns = {}
    for x, y, width, height in rectangles(lone_axes_of(result)):
        if width * height > 1e-9:
            columns.setdefault((round(width, 9), round(x, 6)), {})[round(y, 6)] = height
    painted = sum(width for width, _ in columns)
    stacks = [sorted(columns[key].values()) for key in sorted(columns)]
    return {
        "column widths, narrowest first": [width / painted for width, _ in sorted(columns)],
        "tile heights in each, shortest first": [[h / sum(s) for h in s] for s in stacks],
    }


def kept(data, only):
    for column, value in only.items():
        data = data[data[column] == value]
    return data


def question(rng, conditions):
    """A table whose mosaic changes if the cuts are swapped or a condition is left out."""
    columns = dict(shore=SHORES[:2], species=SPECIES[:2], sex=SEXES, tagged=["yes", "no"])
    names = some(rng, list(columns), 2 + conditions)
    data = birds(rng, 14, **{name: columns[name] for name in columns if name in names})
    ask, know, *others = names
    only = {name: data[name].iloc[0] for name in others}
    rows = kept(data, only)
    if any(len(kept(data, {name: only[name]})) == len(rows) for name in others):
        return None
    widths, swapped = sorted(rows[know].value_counts()), sorted(rows[ask].value_counts())
    if len(set(widths)) == len(swapped) == 2 and widths != swapped:
        return dict(data=data, ask=ask, know=know, only=only)


@draw_chances.cases("an empty `only`", points=2, count=2)
def _(rng):
    return question(rng, 0)


@draw_chances.cases("rows to filter first", points=2, count=2)
def _(rng):
    return question(rng, 2)


@draw_chances.working
def _(data, ask, know, only):
    rows = kept(data, only)
    if only:
        condition = " and ".join(f"{column} = {value}" for column, value in only.items())
        yield f"The rows with {condition}: {len(rows)} of the {len(data)}."
    else:
        yield f"`only` is empty, so all {len(rows)} rows are drawn."
    yield f"Cut first by what you know, {know}: a column's width is its share of those rows."
    yield f"Then cut each column by {ask}: a tile's height is its share of its own column."
    tiles = {}
    for name, size in rows[know].value_counts(ascending=True).items():
        for label, count in kept(rows, {know: name})[ask].value_counts(ascending=True).items():
            tiles[f"{know} = {name}, {ask} = {label}"] = {
                "width": fraction(size, len(rows)),
                "height": fraction(count, size),
            }
    yield pd.DataFrame(tiles).T


@draw_chances.mistake(
    "transposed conditional",
    lambda case: (
        f"Your columns are the values of {case['ask']}, so your heights are "
        f"P({case['know']} | {case['ask']}). What you know must be cut first."
    ),
    section="Swapping the cuts",
)
def _(data, ask, know, only):
    return solution.draw_chances(data, know, ask, only)


@draw_chances.mistake(
    "ignoring the condition",
    "That is the mosaic of the whole table. Keep the rows that match `only`, and pass those rows "
    "to `mosaic`.",
)
def _(data, ask, know, only):
    return solution.draw_chances(data, ask, know, {})


@draw_chances.mistake(
    "only the last condition",
    "Only the last column of `only` has any effect. Does your loop filter the original table each "
    "time round, instead of the rows that it kept the time before?",
)
def _(data, ask, know, only):
    return solution.draw_chances(data, ask, know, dict(list(only.items())[-1:]))


@draw_chances.mistake(
    "an empty figure",
    "The figure that you returned has no tiles on it. Unless you pass `ax=ax`, `mosaic` draws on "
    "a new figure of its own.",
)
def _(data, ask, know, only):
    return Figure().subplots()


bayes_given_tiles = Exercise(
    "bayes_given_tiles",
    section="Conditioning is covering up",
    hints=[
        "Cover the tiles that don't match `given`. What share of the area that is left also "
        "matches `event`?",
        "Loop with `for key, (x, y, width, height) in tiles.items():`. A tile matches `given` if "
        "`all(label in key for label in given)`.",
        "Keep two running totals of `width * height`: one for the tiles that match `given`, and "
        "one for those that match both lists. Check the first for 0 before you divide.",
    ],
)


def laid_out(rng, cuts, side=1.0, empty=None):
    """Tiles with round measurements, shrunk to `side` to leave gaps. `empty` has no birds."""
    tiles = {(): (0.0, 0.0, 1.0, 1.0)}
    for depth, labels in enumerate(cuts):
        whole, tiles = tiles, {}
        for key, (x, y, width, height) in whole.items():
            parts = shares(rng, len(labels), 10 if len(cuts) == 3 else 20)
            if empty and key == empty[:-1]:
                parts = [float(label != empty[-1]) for label in labels]
            for label, part, start in zip(labels, parts, np.cumsum([0, *parts])):
                tiles[(*key, label)] = (
                    (x, y + start * height, width, part * height)
                    if depth == 1
                    else (x + start * width, y, part * width, height)
                )
    return {key: tuple(np.round(np.multiply(t, [1, 1, side, side]), 6)) for key, t in tiles.items()}


def two_cuts(rng):
    return [some(rng, SHORES, rng.integers(2, 4)), some(rng, SPECIES, 2)]


@bayes_given_tiles.cases("a column as the condition", points=1, count=2)
def _(rng):
    shores, species = cuts = two_cuts(rng)
    return dict(tiles=laid_out(rng, cuts), event=some(rng, species, 1), given=some(rng, shores, 1))


@bayes_given_tiles.cases("a condition that crosses the columns", points=2, count=4)
def _(rng):
    shores, species = cuts = two_cuts(rng)
    return dict(tiles=laid_out(rng, cuts), event=some(rng, shores, 1), given=some(rng, species, 1))


@bayes_given_tiles.cases("three cuts", points=1, count=4)
def _(rng):
    cuts = [some(rng, labels, 2) for labels in (SHORES, SPECIES, SEXES)]
    labels, split = some(rng, [rng.choice(cut) for cut in cuts], 3), rng.integers(1, 3)
    return dict(tiles=laid_out(rng, cuts), event=labels[:split], given=labels[split:])


@bayes_given_tiles.cases("gaps, and an empty `given`", points=0.5, count=2)
def _(rng):
    cuts = two_cuts(rng)
    return dict(tiles=laid_out(rng, cuts, side=0.9), event=some(rng, cuts[1], 1), given=[])


@bayes_given_tiles.cases("no area matching `given`", points=0.5, count=2)
def _(rng):
    cuts = [some(rng, labels, 2) for labels in (SHORES, SPECIES, SEXES)]
    empty = (cuts[0][0], cuts[1][1])
    return dict(tiles=laid_out(rng, cuts, empty=empty), event=cuts[2][:1], given=list(empty))


def area(tiles, labels):
    return sum(w * h for key, (_, _, w, h) in tiles.items() if set(labels) <= set(key))


@bayes_given_tiles.working
def _(tiles, event, given):
    left = {}
    for key, (_, _, width, height) in tiles.items():
        if set(given) <= set(key):
            left[", ".join(key)] = {"width": width, "height": height, "area": width * height}
    wanted, known = " and ".join(event), " and ".join(given)
    if given:
        yield f"Cover the tiles that don't match {known}. For the rest, area is width × height."
    else:
        yield "Nothing is given, so every tile counts, but not the gaps. Area is width × height."
    yield pd.DataFrame(left).T
    whole, part = area(tiles, given), area(tiles, event + given)
    if whole == 0:
        yield "These tiles have no area, so that makes 0 out of 0, which has no value: NaN."
        return
    yield f"The area left is {whole:.4g}, and {part:.4g} of it matches {wanted}."
    asked = f"P({wanted} | {known})" if given else f"P({wanted})"
    yield f"So {asked} = {part:.4g}/{whole:.4g} = {part / whole:.4g}."


@bayes_given_tiles.mistake(
    "transposed conditional",
    "You divided by the area that matches `event`, which answers the question the other way "
    "round. Divide by the area that matches `given`.",
    section="Swapping the cuts",
)
def _(tiles, event, given):
    return solution.bayes_given_tiles(tiles, given, event) if area(tiles, given) else np.nan


@bayes_given_tiles.mistake(
    "joint for conditional",
    "That is the area that matches both lists, out of the whole square. Divide it by the area "
    "that matches `given`.",
)
def _(tiles, event, given):
    return area(tiles, event + given) if area(tiles, given) else np.nan


@bayes_given_tiles.mistake(
    "base-rate neglect",
    "Your answer comes from the heights alone, as if every tile were equally wide. A tall tile in "
    "a narrow column may hold very few birds: use each tile's own area.",
)
def _(tiles, event, given):
    flattened = {key: (x, y, 1, height) for key, (x, y, _, height) in tiles.items()}
    return solution.bayes_given_tiles(flattened, event, given)


@bayes_given_tiles.mistake(
    "counting outside the condition",
    "The top of your fraction has every tile that matches `event`, even those that `given` has "
    "ruled out. A tile must match both lists to count there.",
)
def _(tiles, event, given):
    return area(tiles, event) / area(tiles, given) if area(tiles, given) else np.nan


@bayes_given_tiles.mistake(
    "counting the gaps",
    "With an empty `given` you took the total area to be 1, but the gaps use up some of the "
    "square. Divide by the area of all the tiles.",
)
def _(tiles, event, given):
    return solution.bayes_given_tiles(tiles, event, given) if given else area(tiles, event)


@bayes_given_tiles.mistake(
    "zero for no answer",
    'Nothing matches `given`, so this is 0 out of 0, which has no answer. Return `float("nan")`.',
)
def _(tiles, event, given):
    return solution.bayes_given_tiles(tiles, event, given) if area(tiles, given) else 0.0


@bayes_given_tiles.mistake(
    "counting the tiles",
    "You counted the tiles, as if each held equally many birds. Add up their areas, `width * "
    "height`.",
    section="Width, height and area",
)
def _(tiles, event, given):
    return solution.bayes_given_tiles(dict.fromkeys(tiles, (0, 0, 1, 1)), event, given)


@bayes_given_tiles.mistake(
    "any label for every label",
    "You accept a tile that has any one of the labels, but it must have them all. Have you used "
    "`any` where `all` belongs, or stopped at the first label that matches?",
)
def _(tiles, event, given):
    def loosely(labels):
        return sum(w * h for key, (_, _, w, h) in tiles.items() if set(labels) & set(key))

    return loosely(event + given) / loosely(given) if loosely(given) else np.nan


distance_from_level = Exercise(
    "distance_from_level",
    section="When the cuts line up",
    hints=[
        '`pd.crosstab(data[across], data[up], normalize="index")` holds every height, with one '
        "column for each value of `up`.",
        "For a value `u`, the level is `(data[up] == u).mean()`. Compare each of the heights for "
        "`u` with that.",
        "Collect `abs(height - level)` for every tile in a list, and return its `max`.",
    ],
    equivalent={
        "distances.append(abs(level - heights[value]).max())": "a distance is the same both ways"
    },
)


def heights_of(data, across, up):
    return pd.crosstab(data[across], data[up], normalize="index")


def steps(data, across, up):
    return heights_of(data, across, up) - data[up].value_counts(normalize=True)


def uneven(rng, sign):
    """A table in which the furthest tile is too tall (1), or is empty and too short (-1)."""
    data = birds(rng, 13, shore=some(rng, SHORES, 3), species=SPECIES)
    across, up = some(rng, data.columns, 2)
    found, heights = steps(data, across, up).to_numpy(), heights_of(data, across, up).to_numpy()
    rivals = -found if sign > 0 else np.abs(found[heights > 0])
    if found.shape == (3, 3) and (sign * found).max() > rivals.max() + 0.01:
        return dict(data=data, across=across, up=up)


@distance_from_level.cases("a tile that is much too tall", points=2, count=3)
def _(rng):
    return uneven(rng, 1)


@distance_from_level.cases("an empty tile that is furthest from level", points=2, count=2)
def _(rng):
    return uneven(rng, -1)


@distance_from_level.working
def _(data, across, up):
    counts = pd.crosstab(data[across], data[up])
    tiles, distances = {}, {}
    for (name, label), count in counts.stack().items():
        size, overall = counts.loc[name].sum(), counts[label].sum()
        tile = f"P({label} | {name})"
        distances[tile] = abs(count / size - overall / len(data))
        tiles[tile] = {
            "height": fraction(count, size),
            "level": fraction(overall, len(data)),
            "distance": f"{distances[tile]:.4g}",
        }
    yield (
        f"A tile's height is P({up} | {across}), out of its own column. Its level is P({up}), out "
        f"of all {len(data)} rows."
    )
    yield pd.DataFrame(tiles).T
    furthest = max(distances, key=distances.get)
    if tiles[furthest]["height"].startswith("0/"):
        yield "A pair that never occurs counts too, as a tile of height 0."
    yield f"The largest distance is {distances[furthest]:.4g}, between {furthest} and its level."


@distance_from_level.mistake(
    "transposed conditional",
    "You measured the mosaic with its cuts swapped. The heights should be out of each value of "
    "`across`, and be compared with the overall shares of `up`.",
    section="Swapping the cuts",
)
def _(data, across, up):
    return solution.distance_from_level(data, up, across)


@distance_from_level.mistake(
    "unweighted average",
    "You took the plain average of the heights as the level, which gives a narrow column as much "
    "say as a wide one. Count the value's share of all the rows.",
)
def _(data, across, up):
    heights = heights_of(data, across, up)
    return (heights - heights.mean()).abs().max().max()


@distance_from_level.mistake(
    "missing the short tiles",
    "You missed a tile that is far below its level. Do you take `abs` of each difference before "
    "you look for the largest? And do you include the pairs of values that never occur, whose "
    "height is 0?",
)
def _(data, across, up):
    return steps(data, across, up).max().max()


@distance_from_level.mistake(
    "joint for conditional",
    'You used the areas of the tiles, not their heights. With `normalize="index"`, each count is '
    "out of its own value of `across`.",
    section="Width, height and area",
)
def _(data, across, up):
    areas = pd.crosstab(data[across], data[up], normalize="all")
    return (areas - areas.sum()).abs().max().max()


@distance_from_level.mistake(
    "normalising the wrong way",
    "Your heights are out of each value of `up`. With `across` as the rows of the crosstab, you "
    'need `normalize="index"`, so that each row adds up to 1.',
    section="Swapping the cuts",
)
def _(data, across, up):
    shares = pd.crosstab(data[across], data[up], normalize="columns")
    return (shares - data[up].value_counts(normalize=True)).abs().max().max()


@distance_from_level.mistake(
    "one column against another",
    "You compared the tallest tile of a value with its shortest. Compare each tile with the "
    "level: that value's share of all the rows.",
)
def _(data, across, up):
    heights = heights_of(data, across, up)
    return (heights.max() - heights.min()).max()


@distance_from_level.mistake(
    "one answer for each value",
    "You have the largest distance for each value of `up`. Take the `max` of those. (A table's "
    "`max` works on one column at a time.)",
)
def _(data, across, up):
    return steps(data, across, up).abs().max()


cut_square = Exercise(
    "cut_square",
    section="One square, two cuts",
    hints=[
        "Get the sizes right first. A width is the column's count over the grand total. A height "
        "is the tile's count over the column's count.",
        "Use a loop over the columns with a loop over the tiles inside it. Keep a running `x` and "
        "a running `y`.",
        "Add the height to `y` after each tile. After each column, add the width to `x` and put "
        "`y` back to 0. Skip a column whose count is 0 before you divide by it.",
    ],
)


def colony(rng, columns, tiles):
    species = some(rng, SPECIES, tiles)
    return {
        shore: {name: int(rng.integers(1, 30)) for name in species}
        for shore in some(rng, SHORES, columns)
    }


@cut_square.cases("two columns of two tiles", points=2, count=3)
def _(rng):
    return dict(counts=colony(rng, 2, 2))


@cut_square.cases("three columns of three tiles", points=1, count=2)
def _(rng):
    return dict(counts=colony(rng, 3, 3))


@cut_square.cases("an empty tile and an empty column", points=1, count=2)
def _(rng):
    counts = colony(rng, 3, 2)
    empty, sparse = some(rng, list(counts)[:2], 2)
    counts[empty] = dict.fromkeys(counts[empty], 0)
    counts[sparse][some(rng, list(counts[sparse]), 1)[0]] = 0
    return dict(counts=counts)


@cut_square.working
def _(counts):
    sizes = {name: sum(column.values()) for name, column in counts.items()}
    total = sum(sizes.values())
    yield f"A width is out of all {total} birds, and a height is out of its own column."
    tiles, x = {}, 0
    for name, size in sizes.items():
        if size == 0:
            yield f"The {name} column is empty. Its heights would be 0 out of 0, so it is left out."
            continue
        y = 0
        for label, count in counts[name].items():
            if count == 0:
                yield f"The {label} tile in the {name} column has no birds, so its height is 0."
            tiles[f"{name}, {label}"] = {
                "x": f"{x:.4g}",
                "y": f"{y:.4g}",
                "width": fraction(size, total),
                "height": fraction(count, size),
            }
            y += count / size
        x += size / total
    yield "A tile's `x` adds up the widths to its left, and its `y` adds up the heights below it."
    yield pd.DataFrame(tiles).T


@cut_square.mistake(
    "joint for conditional",
    "Your heights are out of all the birds, so your columns don't reach the top. Divide each "
    "count by the total of its own column.",
    section="Width, height and area",
)
def _(counts):
    return {key: (x, y * w, w, h * w) for key, (x, y, w, h) in solution.cut_square(counts).items()}


@cut_square.mistake(
    "equal widths",
    "Your columns are all equally wide, as in a bar chart. In a mosaic, a column's width is its "
    "share of all the birds.",
)
def _(counts):
    names, tiles = list(counts), solution.cut_square(counts)
    width = 1 / len(names)
    return {k: (names.index(k[0]) * width, y, width, h) for k, (_, y, _, h) in tiles.items()}


@cut_square.mistake(
    "never going back to the bottom",
    "Each of your columns starts where the one before it ended, above the square. Put `y` back to "
    "0 at the start of every column.",
)
def _(counts):
    tiles = solution.cut_square(counts)
    names = list(dict.fromkeys(name for name, _ in tiles))
    return {k: (x, y + names.index(k[0]), w, h) for k, (x, y, w, h) in tiles.items()}


@cut_square.mistake(
    "the top for the bottom",
    "Your `y` is the top of each tile. Record the tile first, and then add its height to `y`.",
)
def _(counts):
    return {key: (x, y + h, w, h) for key, (x, y, w, h) in solution.cut_square(counts).items()}


@cut_square.mistake(
    "never moving right",
    "All of your columns start at the left edge. Do you add each column's width to `x` after it? "
    "If so, see that `x` is set to 0 only once, before the loops.",
)
def _(counts):
    return {key: (0, y, w, h) for key, (_, y, w, h) in solution.cut_square(counts).items()}


@cut_square.mistake(
    "moving right after every tile",
    "Your `x` moves on after every tile, so the tiles of a column are not above each other. Add "
    "the width once for each column, outside the inner loop.",
)
def _(counts):
    tiles = solution.cut_square(counts)
    lefts = np.cumsum([0, *(w for _, _, w, _ in tiles.values())])
    return {key: (x, *tile[1:]) for x, (key, tile) in zip(lefts, tiles.items())}
