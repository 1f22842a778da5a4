"""The definitions, written out literally with sets and fractions. It shares no code with the engine."""

from fractions import Fraction
from statistics import mean

from hypothesis import strategies as st


@st.composite
def code_tables(draw, most_rows=25, most_columns=5):
    width, top = draw(st.integers(2, most_columns)), draw(st.integers(1, 4))
    rows = draw(st.lists(st.tuples(*[st.integers(0, top)] * width), min_size=1, max_size=most_rows))
    return rows * draw(st.sampled_from([1, 1, 7]))  # Repeats take a table past one 64-bit word.


def classes(rows, column):
    return [
        {n for n, row in enumerate(rows) if row[column] == v} for v in sorted({row[column] for row in rows})
    ]


def columns(rows):
    return range(len(rows[0]))


def settled(rows, i, j):
    return 0 if i == j else sum(len(x) for x in classes(rows, j) if any(x <= y for y in classes(rows, i)))


def mean_accuracy(rows, i, j):
    def accuracy(x):
        lower = set().union(*(y for y in classes(rows, j) if y <= x))
        upper = set().union(*(y for y in classes(rows, j) if y & x))
        return Fraction(len(lower), len(upper))

    return mean(accuracy(x) for x in classes(rows, i))


def mar_merit(rows, i):
    def merit(x):
        supports = [Fraction(len(x & y), len(y)) for j in columns(rows) for y in classes(rows, j)]
        return [supports.count(1), sum(s for s in supports if s < 1)]

    return max(merit(x) for x in classes(rows, i))


MERITS = {
    "MDDS": lambda rows, i: sorted((settled(rows, i, j) for j in columns(rows)), reverse=True),
    "NSS": lambda rows, i: [sum(settled(rows, i, j) for j in columns(rows))],
    "TR": lambda rows, i: [mean(mean_accuracy(rows, i, j) for j in columns(rows) if j != i)],
    "MMR": lambda rows, i: [
        1 - r for r in sorted(1 - mean_accuracy(rows, i, j) for j in columns(rows) if j != i)
    ],
    "MAR": mar_merit,
}
MERITS["MDA"] = MERITS["MDDS"]


def winners(rows, method):
    merits = {i: MERITS[method](rows, i) for i in columns(rows) if len(classes(rows, i)) > 1}
    best = max(merits.values(), default=[0])
    return [i for i in merits if merits[i] == best] if any(best) else []


def separation(scores, categories, i):
    """`scores` has None for an absence. Gives None where it is undefined."""
    means = [mean([row[j] for row in scores if row[j] is not None] or [0]) for j in columns(scores)]
    rests = {}
    for n, row in enumerate(scores):
        others = [row[j] - means[j] for j in columns(scores) if j != i and row[j] is not None]
        if row[i] is not None and others:
            rests[n] = round(mean(others), 9)
    ordered = sorted(rests.values())
    ranks = {n: mean(p + 1 for p, v in enumerate(ordered) if v == rest) for n, rest in rests.items()}
    groups = [[ranks[n] for n in ranks if categories[n] == c] for c in {categories[n] for n in ranks}]
    if len(groups) < 2 or len(ranks) <= len(groups) or len(set(ordered)) == 1:
        return None
    within = sum((r - mean(group)) ** 2 for group in groups for r in group)
    total = sum((r - mean(ranks.values())) ** 2 for r in ranks.values())
    return 1 - (within / (len(ranks) - len(groups))) / (total / (len(ranks) - 1))


@st.composite
def score_tables(draw, most_rows=30):
    score = st.one_of(st.none(), *[st.integers(0, 200).map(lambda half: half / 2)] * 4)
    width = draw(st.integers(2, 5))
    return draw(st.lists(st.lists(score, min_size=width, max_size=width), min_size=2, max_size=most_rows))
