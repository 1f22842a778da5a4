"""The definitions, written out literally with sets and fractions. It shares no code with the engine."""

from fractions import Fraction
from statistics import correlation, mean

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


def separation(scores, i):
    """The item-rest correlation of standings, or None. `scores` has None for an absence."""

    def standing(row, j):
        column = [each[j] for each in scores if each[j] is not None]
        rank = sum(score < row[j] for score in column) + Fraction(column.count(row[j]) + 1, 2)
        return (rank - Fraction(1, 2)) / len(column) - Fraction(1, 2)

    own, rests = [], []
    for row in scores:
        others = [standing(row, j) for j in columns(scores) if j != i and row[j] is not None]
        if row[i] is not None and others:
            own.append(standing(row, i))
            rests.append(mean(others))
    if len(own) < 10 or len(set(own)) == 1 or len(set(rests)) == 1:
        return None
    return max(-0.999, min(0.999, correlation(list(map(float, own)), list(map(float, rests)))))


@st.composite
def score_tables(draw, most_rows=30):
    score = st.one_of(st.none(), *[st.integers(0, 200).map(lambda half: half / 2)] * 4)
    width = draw(st.integers(2, 5))
    return draw(st.lists(st.lists(score, min_size=width, max_size=width), min_size=2, max_size=most_rows))
