"""From a grid and its layout to validated cohorts."""

from dataclasses import replace

import numpy as np

from data import limits
from data.extraction.entries import Entries, LongSheet, WideSheet
from data.extraction.labels import read_people, rows_by_cohort
from data.extraction.percentages import to_percentages
from data.extraction.problems import Question, Remarks, first_few
from data.extraction.recorded import Recorded
from data.formats.cells import Kind
from data.formats.grid import Grid, cell_address
from data.layout.sheet_layout import RECORD_ROLES, Answers, Duplicates, Layout
from engine.model.cohort import Absence, Cohort
from engine.model.component import Component
from engine.numeric.arrays import Floats, Ints


def extract_cohorts(
    grid: Grid, layout: Layout, answers: Answers, remarks: Remarks, *, course: str, year: str
) -> list[Cohort]:
    """`course` and `year` serve for rows that state none. The cohorts are sound only if nothing was asked."""
    people = read_people(grid, layout, remarks)
    sheet = LongSheet(grid, layout, answers, remarks) if layout.is_long else WideSheet(grid, layout)
    cohorts, cells = [], 0
    for own_course, own_year, rows in rows_by_cohort(grid, layout, remarks):
        students: Ints
        if people.keys is None:
            students, first_rows = np.arange(len(rows)), rows
        else:
            rows = rows if not remarks.problems else np.setdiff1d(rows, people.keys.blank(rows))
            students, first_rows = people.keys.number(rows)
        roster = people.roster(first_rows)
        entries = sheet.entries(rows)
        if not len(entries.rows):
            continue
        shape = len(roster), len(entries.stated)
        cells += shape[0] * shape[1]
        limits.check(shape[0], limits.STUDENTS_IN_A_COHORT, "students in one cohort")
        limits.check(shape[1], limits.COMPONENTS, "components in one cohort")
        limits.check(shape[0] * shape[1], limits.SCORES_IN_A_COHORT, "scores in one cohort")
        limits.check(cells, limits.CELLS, "scores")

        percentages, maxima = to_percentages(entries, grid, layout, answers, remarks)
        places = students[entries.students] * shape[1] + entries.components
        scores = _place(entries, percentages, places, roster.ids, answers.duplicates, grid, remarks)
        absences = np.zeros(scores.size, dtype=np.uint8)
        absences[places[entries.kinds == Kind.AWAITING]] = Absence.AWAITING_A_MARK
        absences[places[entries.kinds == Kind.EXCUSED]] = Absence.EXCUSED
        components = _components(entries, maxima, answers, own_format=layout.own_format)
        cohort = Cohort(
            own_course or course,
            own_year or year,
            roster,
            components,
            scores.reshape(shape),
            absences.reshape(shape),
        )
        cohort = cohort.setting_apart(
            {column: each.extra for column, each in enumerate(entries.stated) if each.extra}
        )
        total_rows = sheet.totals(rows) if isinstance(sheet, LongSheet) else None
        if layout.having(*RECORD_ROLES) or (total_rows is not None and len(total_rows)):
            records = Recorded(grid, layout, cohort, rows, students).records(remarks, total_rows)
            cohort = replace(cohort, records=(*cohort.records, *records))
        cohorts.append(cohort)
    return cohorts


def _components(
    entries: Entries, maxima: list[float], answers: Answers, *, own_format: bool
) -> tuple[Component, ...]:
    weights = [stated.weight for stated in entries.stated]
    if not own_format and abs(sum(filter(None, weights)) - 1) < 1e-9:  # 0.2 means 20, as other files put it.
        weights = [weight and round(100 * weight, 9) for weight in weights]
    return tuple(
        Component(stated.name, maximum, answers.weight_of(stated.name, weight), stated.switched_off)
        for stated, maximum, weight in zip(entries.stated, maxima, weights, strict=True)
    )


def _place(
    entries: Entries,
    percentages: Floats,
    places: Ints,
    ids: tuple[str, ...],
    choice: Duplicates | None,
    grid: Grid,
    remarks: Remarks,
) -> Floats:
    """Put each score in its place in the flattened table, settling students who appear more than once."""
    scores = np.full(len(ids) * len(entries.stated), np.nan)
    scored = np.flatnonzero(~np.isnan(percentages))
    if np.bincount(places).max() > 1:
        remarks.note("Some students appear more than once, and were counted once.")
        if choice is Duplicates.HIGHEST:
            scored = scored[np.argsort(-percentages[scored], kind="stable")]
        elif choice is Duplicates.LAST:
            scored = scored[::-1]
        _, firsts, repeats = np.unique(places[scored], return_index=True, return_inverse=True)
        kept = scored[firsts[repeats]]
        for position in first_few(
            np.flatnonzero(percentages[scored] != percentages[kept]) if not choice else []
        ):
            cells = [
                (int(entries.rows[e]), int(entries.columns[e])) for e in (kept[position], scored[position])
            ]
            student, component = divmod(int(places[scored[position]]), len(entries.stated))
            message = (
                f"{ids[student]} appears twice with different scores in {entries.stated[component].name}: "
                f"{grid.text(*cells[0])} in {cell_address(*cells[0])}, and {grid.text(*cells[1])} here."
            )
            remarks.ask(Question.DUPLICATE, cell_address(*cells[1]), message)
        scored = scored[firsts]
    scores[places[scored]] = percentages[scored]
    return scores
