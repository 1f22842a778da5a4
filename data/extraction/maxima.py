"""What each component is marked out of: as answered, as stated, as remembered, or else a question."""

from typing import NamedTuple

import numpy as np

from data.extraction.entries import Entries, Stated
from data.extraction.memory import Memory
from data.extraction.problems import Question, Remarks
from data.formats.cells import Kind
from data.formats.grid import column_letters
from data.language.text import listed
from data.layout.answers import Answers
from data.layout.columns.checksum import DOUBTFUL_TOP_SCORE
from data.layout.sheet_layout import Layout
from engine.model.component import Component, pair_components
from engine.model.identity import name_key

_FEWEST_TO_JUDGE = 8
_ROUND_TOPS = (70, 75, 80, 90)
_LOW_BESIDE_POINTS = 80
_LEAST_REACHED = 0.6


class Maximum(NamedTuple):
    """`overrides` the sheet's own maxima, or else serves where it has none. `value` is NaN while in question.

    `recorded` is what the component keeps, and `stated` is what the sheet gives, or 0.
    """

    value: float
    recorded: float
    stated: float
    overrides: bool = False
    is_assumed: bool = False


def settle_maxima(
    entries: Entries, layout: Layout, answers: Answers, memory: Memory, remarks: Remarks
) -> list[Maximum]:
    """The maximum of each of the entries' components."""
    unstated = (entries.kinds == Kind.NUMBER.value) & np.isnan(entries.maxima)
    tops, stated_maxima = (
        entries.highest(np.where(unstated, entries.values, np.nan)),
        entries.highest(entries.maxima),
    )
    saved = saved_components(entries, memory)
    is_in_points = any(0 < each != 100 for each in stated_maxima)
    found, assumed = [], []
    for position, stated in enumerate(entries.stated):
        top, own = tops[position], max(stated_maxima[position], 0)
        before = saved[position]
        answer = answers.maximum_of(stated.name) or _corrected(stated, own, memory, remarks)
        doubt = stated.column.maximum_doubt if stated.column else ""
        if answer:
            found.append(Maximum(answer, answer, own, overrides=True))
            continue
        if stated.column and stated.column.evidence:
            remarks.note(stated.column.evidence)
        if layout.own_format or (not top > 0 and not (own and doubt)):
            usual = answers.maximum or 100.0
            recorded = own or stated.marked_out_of or (usual if top > 0 else 100.0)
            is_assumed = not (layout.own_format or own or stated.marked_out_of)
            found.append(Maximum(usual, recorded, own, is_assumed=is_assumed))
        elif answers.maximum:
            found.append(Maximum(answers.maximum, own or answers.maximum, own))
        elif before and not own and _still_holds(before, top, memory, is_doubted=bool(doubt)):
            remarks.note(f"{stated.name} is out of {before.maximum:g}, as before.")
            found.append(Maximum(before.maximum, before.maximum, own, is_assumed=before.maximum_is_assumed))
        elif question := _question(entries, position, top, layout, doubt, before, is_in_points=is_in_points):
            place = f"column {column_letters(int(entries.columns[entries.components == position][0]))}"
            remarks.ask(Question.MAXIMUM, place, question, stated.name)
            found.append(Maximum(np.nan, own or 100.0, own, overrides=bool(own and doubt)))
        else:
            assumed.append(stated.name)
            found.append(Maximum(100.0, own or 100.0, own, is_assumed=not own))
    if assumed:
        remarks.caution(f"Taken to be out of 100, as no maximum is stated: {listed(assumed)}.")
    return found


def saved_components(entries: Entries, memory: Memory) -> list[Component | None]:
    """The component that is remembered for each of the sheet's, or None."""
    if not memory.components:
        return [None] * len(entries.stated)
    own = [
        Component(each.name, platform_id=each.column.platform_id if each.column else "")
        for each in entries.stated
    ]
    return [
        None if column is None else memory.components[column]
        for column in pair_components(memory.components, own)
    ]


def _corrected(stated: Stated, own: float, memory: Memory, remarks: Remarks) -> float | None:
    """The maximum that the user put in the place of this very one, or gave where it is now only inferred."""
    was, right = memory.habits.corrections.get(name_key(stated.name), (None, None))
    is_inferred = bool(stated.column and stated.column.evidence)
    if not own or not (was == own or (is_inferred and was == 0)):
        return None
    if right != own:
        remarks.caution(f"{stated.name} is out of {right:g}, as you said before, and not {own:g}.")
    return right


def _still_holds(before: Component, top: float, memory: Memory, *, is_doubted: bool) -> bool:
    """Whether a saved maximum serves. Another year's must suit the marks, since it may have been changed."""
    if before.maximum_is_assumed and (is_doubted or not memory.is_same_year):
        return False
    if not memory.is_same_year:
        return _LEAST_REACHED * before.maximum < top <= before.maximum
    # Marks that pass it may be percentages this time, unless it was given for a file such as this.
    names = {name_key(name) for name in (before.name, *before.former_names)}
    return top <= before.maximum or before.maximum == 100 or bool(names & memory.habits.corrections.keys())


def _question(
    entries: Entries,
    position: int,
    top: float,
    layout: Layout,
    doubt: str,
    before: Component | None,
    *,
    is_in_points: bool,
) -> str:
    """Why the component cannot be taken to be out of 100; empty if it can."""
    stated = entries.stated[position]
    if doubt and not top > 0:
        return f"{stated.name}: {doubt}"
    marks = entries.values[entries.components == position]
    is_enough = (~np.isnan(marks)).sum() >= _FEWEST_TO_JUDGE
    if not doubt and is_enough and top in _ROUND_TOPS and (marks == top).sum() > 1 and (marks % 5 > 0).any():
        doubt = "Several students have just that."
    if not doubt and before and before.maximum != 100:
        doubt = f"It was out of {before.maximum:g} before."
    # Among cells typed as percentages, a plain 45 is one too, but a plain 0.45 is in doubt.
    is_low = top <= 1 or np.nanmax(marks) <= (
        _LOW_BESIDE_POINTS if is_in_points and is_enough else DOUBTFUL_TOP_SCORE
    )
    if not (doubt or is_low or layout.platform.gives_points):
        return ""
    return f"{stated.name} has no stated maximum, and its top score is {top:g}. {doubt}".strip()
