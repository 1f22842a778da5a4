"""Whatever comes in gives a cohort or a message."""

import csv
import io
import math
import re
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from data.exports.long_csv import write_long_csv
from data.formats.cells import Kind, read_cell
from data.language.text import tidy
from data.tables.categorical import categorise_sheet
from data.tables.plain_sheet import read_plain_sheet
from engine.model.cohort import Absence, Cohort
from engine.model.component import Component
from engine.model.errors import InputError
from engine.model.identity import name_key
from engine.model.student import Roster
from tests.helpers import GRADEBOOKS, read

WORDS = re.split(
    r"[|\n]",
    """
ID|Student|Name|First name|Last name|Email|Section|Course|Year|component|score|student|weight|max|excused
Total|Quiz /20|Essay (30%)|Exam|Quiz (20)|%|/0|Points Possible|Average|Max|Weight|Date|SIS User ID
Test Student|Lab (1234)|Quiz: A (Real)|Quiz: A (Percentage)|A [Total Pts: 0 Score]|A - Max Points|A
original_maximum|A Points Grade <Numeric MaxPoints:10 Weight:5>|2023/24|Year: 2024|S1|S2|Ann Lee|abs|EX|-
#DIV/0!|1e308|1e-320|17/20|1,234|72,5|85%|0|1|2|100|-3|
""",
)
CELLS = st.one_of(
    st.sampled_from(WORDS), st.sampled_from(WORDS), st.integers(0, 100).map(str), st.text(max_size=5)
)
GRIDS = st.lists(st.lists(CELLS, max_size=7), max_size=8)
REAL = [
    path.read_text("utf-8", "replace")
    for path in sorted(GRADEBOOKS.glob("*.csv"))
    if "workbook" not in path.name
]


def as_csv(rows):
    output = io.StringIO()
    csv.writer(output).writerows(rows)
    return output.getvalue()


def read_or_refuse(content, **answers):
    try:
        cohorts = read(content, **answers).cohorts
    except InputError as error:
        message = str(error)
    else:
        assert cohorts
        assert all(cohort.students.ids and (cohort.components or cohort.records) for cohort in cohorts)
        return
    assert len(message) > 20


@settings(max_examples=500)
@given(GRIDS, st.sampled_from([{}, {"maximum": 100}, {"header_row": 1}, {"components": ("Exam",)}]))
def test_any_grid(rows, answers):
    read_or_refuse(as_csv(rows), **answers)


@settings(max_examples=400)
@given(
    st.sampled_from(REAL),
    st.lists(st.tuples(st.integers(0, 12), st.integers(0, 20), CELLS), max_size=6),
    st.integers(1, 20),
)
def test_a_real_gradebook_with_cells_changed(text, changes, height):
    rows = list(csv.reader(io.StringIO(text)))[:height]
    for row, column, cell in changes:
        if cells := rows[row % len(rows)]:
            cells[column % len(cells)] = cell
    read_or_refuse(as_csv(rows))


@given(st.binary(max_size=200))
def test_any_bytes(content):
    read_or_refuse(content)


@settings(max_examples=300)
@given(GRIDS)
def test_any_grid_as_a_table_of_categories(rows):
    with suppress(InputError):
        table = categorise_sheet(read_plain_sheet(as_csv(rows).encode())).table
        assert (table.codes < [len(labels) for labels in table.labels]).all()


@settings(max_examples=500)
@given(st.one_of(st.text(), st.text("0123456789.,%/-+e '", max_size=12), st.floats()))
def test_any_cell(cell):
    kind, number = read_cell(cell)
    assert math.isfinite(number) == (kind in (Kind.NUMBER, Kind.PERCENT))


TEXTS = st.one_of(
    st.sampled_from(["=1+1", "'=x", "@a", "-", "Total", "Resit", "007", "a,b;c", '"q"', "Average"]),
    st.text(max_size=6),
)
NAMES = TEXTS.map(tidy).filter(lambda text: text.lower() not in ("", "n/a"))  # Neither is ever an ID.


@st.composite
def cohorts(draw):
    ids, names = (tuple(draw(st.lists(NAMES, min_size=1, max_size=3, unique_by=name_key))) for _ in range(2))
    cells = st.one_of(st.just(math.nan), st.integers(0, 1200).map(lambda tenths: tenths / 10))
    scores = np.array([[draw(cells) for _ in names] for _ in ids])
    weight = st.sampled_from([None, 0.0, 0.5, 30.0])
    components = tuple(
        Component(name, draw(st.sampled_from([20.0, 100.0])), draw(weight), draw(st.booleans()))
        for name in names
    )
    texts = [tuple(tidy(draw(TEXTS)) for _ in ids) for _ in range(4)]
    return Cohort(
        draw(NAMES),
        tidy(draw(TEXTS)),
        Roster(ids, *texts),
        components,
        scores,
        np.array([[draw(st.sampled_from(Absence)) for _ in names] for _ in ids]),
    )


@settings(max_examples=300)
@given(cohorts())
def test_long_csv_reads_back_unchanged_and_holds_no_formula(cohort):
    output = io.StringIO()
    write_long_csv([cohort], output)
    assert not any(
        cell.startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(output.getvalue())) for cell in row
    )
    (back,) = read(output.getvalue()).cohorts
    assert back.revision == cohort.revision
