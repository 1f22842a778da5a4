"""How well early warning does, and whom it flags."""

from collections.abc import Sequence

import numpy as np

from dashboard.presentation.kit.listing import Column, Listing
from dashboard.presentation.kit.phrases import WHY_NO_SCORE
from dashboard.presentation.kit.rounding import Style, as_given
from dashboard.presentation.warning.warning_sentences import reason
from engine.model.student import CohortRow
from engine.warning.risk import Accuracy, Risks


def warning_against_a_guess(found: Accuracy) -> Listing:
    return Listing(
        Column("Method", ["Early warning", "Flagging everyone"]),
        Column("Of those flagged, struggled", [found.precision, found.usual], Style.SHARE),
        Column("Of those who struggled, flagged", [found.recall, 1], Style.SHARE),
        Column("Puts them in the right order (AUC)", [found.auc, 0.5], Style.FIGURE),
    )


def most_urgent_first(courses: Sequence[Risks], *, everyone: bool) -> list[tuple[Risks, CohortRow]]:
    chosen = [
        (each, CohortRow(row)) for each in courses for row in np.flatnonzero(each.flagged | everyone).tolist()
    ]
    return sorted(
        chosen,
        key=lambda at: (-np.nan_to_num(at[0].risks[at[1]], nan=-1), at[0].work.cohort.students.ids[at[1]]),
    )


def may_need_help(courses: Sequence[Risks], *, everyone: bool = False) -> Listing:
    """The flagged students of one course or of several, with their marks so far."""
    chosen = most_urgent_first(courses, everyone=everyone)
    rosters = [(each.work.cohort.students, row) for each, row in chosen]
    emails = [roster.emails[row] for roster, row in rosters]
    return Listing(
        Column("Student", (roster.labels[row] for roster, row in rosters)),
        Column("Course", (each.work.cohort.course for each, _ in chosen)) if len(courses) > 1 else None,
        Column("Risk", (float(each.risks[row]) for each, row in chosen), Style.SHARE),
        Column("Why", (reason(*each) for each in chosen)),
        Column("Marks so far", (_marks(*each) for each in chosen)),
        Column("Email", emails) if any(emails) else None,
    )


def _marks(found: Risks, row: CohortRow) -> str:
    cohort = found.work.cohort

    def mark(name: str) -> str:
        column = cohort.component_names.index(name)
        score, maximum = cohort.scores[row, column], cohort.components[column].maximum
        if not np.isnan(score):
            return as_given(score, maximum)
        is_missed = found.work.missed[row, found.work.names.index(name)]
        return (
            "none" if is_missed else WHY_NO_SCORE.get(int(cohort.absences[row, column]), "not marked").lower()
        )

    return "; ".join(f"{name} {mark(name)}" for name in found.work.names)
