"""The role of each column that is not one component's scores: who the student is, and which cohort."""

from dataclasses import replace

import numpy as np

from data.formats.cells import Kind, read_cell
from data.formats.grid import Grid
from data.language import vocabulary
from data.language.text import squash, words
from data.layout.headings import named_role, read_heading
from data.layout.platforms import HAND_KEPT, Platform
from data.layout.sheet_layout import (
    IDENTITY_ROLES,
    KEY_ROLES,
    NAME_ROLES,
    Answers,
    Role,
    SheetColumn,
    columns_having,
)
from data.layout.top_rows import looks_like_a_year
from engine.model.cohort import HIGHEST_SCORE
from engine.model.identity import name_key
from engine.numeric.arrays import Ints

OWN_HEADINGS = {
    "course": Role.COURSE,
    "year": Role.YEAR,
    "student": Role.ID,
    "component": Role.COMPONENT,
    "score": Role.SCORE,
}
_LONG_EXTRAS = {
    **dict.fromkeys(set(vocabulary.MAXIMUM) - set(vocabulary.SCORE), Role.MAXIMUM),
    **dict.fromkeys(vocabulary.WEIGHT, Role.WEIGHT),
    "excused": Role.EXCUSED,
    "awaiting": Role.AWAITING,
    "originalmaximum": Role.MARKED_OUT_OF,
    "switchedoff": Role.SWITCHED_OFF,
}
# Headings that could as well be an assessment's: "Presentation", "First", "Class".
_UNLESS_SCORES = (
    "presentation",
    "first",
    "last",
    "class",
    "term",
    "session",
    "group",
    "unit",
    "cours",
    "semester",
)
_SAMPLE_ROWS = 500


def is_own_format(headings: tuple[str, ...]) -> bool:
    return set(OWN_HEADINGS) <= {squash(heading) for heading in headings}


def assign_roles(
    grid: Grid, headings: tuple[str, ...], body: Ints, platform: Platform, answers: Answers
) -> list[SheetColumn]:
    """Columns that nothing else claims get the role SCORES, for `components` to confirm."""
    sample = body[:: len(body) // _SAMPLE_ROWS + 1]
    columns = [_by_heading(grid, index, heading, sample, platform) for index, heading in enumerate(headings)]
    if is_own_format(headings):
        own = [OWN_HEADINGS.get(squash(column.heading)) for column in columns]
        columns = [
            replace(c, role=role, preference=-1) if role else c for c, role in zip(columns, own, strict=True)
        ]
    columns = [_as_answered(column, answers) for column in _with_long_roles(grid, columns, sample, answers)]
    if not columns_having(columns, *KEY_ROLES):
        columns = _with_guessed_identity(grid, columns, sample, answers)
    if columns_having(columns, Role.COMPONENT) and columns_having(columns, Role.SCORE):
        columns = [ignored(c, "not part of a long table") if c.role is Role.SCORES else c for c in columns]
    return columns


def ignored(column: SheetColumn, reason: str) -> SheetColumn:
    return replace(column, role=Role.IGNORED, reason=reason)


def _texts(grid: Grid, index: int, rows: Ints) -> list[str]:
    return [text for row in rows.tolist() if (text := grid.text(row, index))]


def _mostly(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _by_heading(grid: Grid, index: int, heading: str, sample: Ints, platform: Platform) -> SheetColumn:
    role, term = named_role(heading), squash(heading)
    column = SheetColumn(index, heading, role or Role.SCORES)
    if role is None:
        return replace(column, role=Role.ID, preference=500) if words(heading)[-1:] == ("id",) else column
    texts = _texts(grid, index, sample)
    if term in _UNLESS_SCORES and _like_scores(texts):
        return replace(column, role=Role.SCORES)
    if role is Role.MARKER and _like_scores(texts):  # "Examiner" may head the marks that they gave.
        return replace(column, role=Role.SCORES)
    if term == platform.last_resort_id:
        return replace(column, role=Role.OTHER_ID)
    if role is Role.ID:
        return replace(column, preference=vocabulary.STUDENT_ID.index(term))
    if term in vocabulary.STUDENT and _mostly([any(map(str.isdigit, text)) for text in texts]):
        return replace(column, role=Role.ID, preference=400)
    if role is Role.YEAR:
        dated = _mostly([looks_like_a_year(text) for text in texts])
        return (
            replace(column, preference=vocabulary.YEAR.index(term))
            if dated
            else ignored(column, "not a score")
        )
    if role is Role.COURSE:
        return replace(column, preference=vocabulary.COURSE.index(term))
    return ignored(column, "not a score") if role is Role.IGNORED else column


def _like_scores(texts: list[str]) -> bool:
    """Numbers on a scale of marks, rather than a handful of class numbers or years."""
    numbers = {number for text in texts if not np.isnan(number := read_cell(text)[1])}
    return len(numbers) > 2 and 12 < np.median(list(numbers)) <= HIGHEST_SCORE


def _with_long_roles(
    grid: Grid, columns: list[SheetColumn], sample: Ints, answers: Answers
) -> list[SheetColumn]:
    """A long sheet has a column that names components, and one of scores."""

    def names_components(column: SheetColumn) -> bool:
        kinds = [read_cell(text)[0] for text in _texts(grid, column.index, sample)]
        return squash(column.heading) == "component" or _mostly([kind is Kind.TEXT for kind in kinds])

    def best(terms: tuple[str, ...]) -> list[SheetColumn]:
        bare = {c.index: squash(h.name) for c in columns if (h := read_heading(c.heading, HAND_KEPT, None))}
        return sorted(
            (c for c in columns if bare[c.index] in terms), key=lambda c: terms.index(bare[c.index])
        )

    component = next(filter(names_components, best(vocabulary.COMPONENT)), None)
    score = next(iter(best(vocabulary.SCORE)), None)
    if component is None or score is None or Role.SCORES in answers.roles.values():
        return columns
    roles = {column.index: _LONG_EXTRAS.get(squash(column.heading), column.role) for column in columns}
    roles |= {component.index: Role.COMPONENT, score.index: Role.SCORE}
    return [replace(column, role=roles[column.index]) for column in columns]


def _as_answered(column: SheetColumn, answers: Answers) -> SheetColumn:
    if answers.id_column and name_key(answers.id_column) == name_key(column.heading):
        return replace(column, role=Role.ID, preference=-2)
    role = answers.roles.get(column.index)
    if role is None and answers.asks_for(column.heading):
        role = Role.SCORES
    if role is None:
        return column
    return replace(column, role=role, preference=-2, reason="as you chose" if role is Role.IGNORED else "")


def _with_guessed_identity(
    grid: Grid, columns: list[SheetColumn], sample: Ints, answers: Answers
) -> list[SheetColumn]:
    """Under an unknown heading, a leading column whose cells all differ holds IDs or names."""
    columns = list(columns)
    repeats = bool(columns_having(columns, Role.COMPONENT))
    several_cohorts = bool(columns_having(columns, Role.COURSE, Role.YEAR))
    for column in [each for each in columns if each.role is Role.SCORES][:3]:
        texts = _texts(grid, column.index, sample)
        if column.index in answers.roles or answers.asks_for(column.heading) or 2 * len(texts) <= len(sample):
            continue
        if not repeats and len(set(texts)) < (0.3 if several_cohorts else 0.8) * len(texts):
            continue
        role = _identity_role(texts, column.heading)
        if role is Role.ID or (role is Role.NAME and not columns_having(columns, *NAME_ROLES)):
            columns[column.index] = replace(column, role=role)
        if role is Role.ID or (role is None and columns_having(columns, *IDENTITY_ROLES)):
            break
    return columns


def _identity_role(texts: list[str], heading: str) -> Role | None:
    read = [read_cell(text) for text in texts]
    if _mostly([kind is Kind.TEXT and len(text) > 1 for (kind, _), text in zip(read, texts, strict=True)]):
        if _mostly([text.startswith(("#", "(")) or text.count("/") + text.count("-") > 1 for text in texts]):
            return None  # Errors, formulas or dates.
        return (
            Role.ID if _mostly([any(map(str.isdigit, text)) or "@" in text for text in texts]) else Role.NAME
        )
    if _mostly(
        [text.isdecimal() and (len(text) > 3 or (text[0] == "0" and len(text) > 2)) for text in texts]
    ):
        return Role.ID
    numbers = [number for kind, number in read if kind is Kind.NUMBER]
    if len(numbers) > 3 and numbers[0] > 100 and (np.diff(numbers) == 1).mean() >= 0.8:
        return Role.ID
    numbered_from_hundreds = _mostly([number > 100 for number in numbers])
    return Role.ID if numbered_from_hundreds and squash(heading) in vocabulary.SERIAL else None
