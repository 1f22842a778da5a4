"""Many students have no score in a component."""

from collections.abc import Iterator

from engine.domination.analysis import Analysis
from engine.findings.observation import FEWEST_SCORES, FindingKind, Observation

ABSENT_SHARE = 0.25


def many_absences(analysis: Analysis) -> Iterator[Observation]:
    cohort = analysis.cohort
    unexcused = cohort.unexcused.sum(axis=0)
    for column in analysis.participation.columns:
        absent, students = int(unexcused[column]), len(cohort.students)
        if students >= FEWEST_SCORES and absent >= ABSENT_SHARE * students:
            yield Observation(
                FindingKind.ABSENCES, cohort.components[column].name, absent, students, absent / students
            )
