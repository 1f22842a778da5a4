"""A cohort's answer in a few figures, small enough to cache for a whole university. It names no student."""

from dataclasses import dataclass

from engine.domination.analysis import Analysis
from engine.domination.evidence import Strength, Weakness
from engine.findings.absences import many_absences
from engine.findings.crowded import crowded_categories
from engine.findings.observation import Observation
from engine.findings.shift import Moments, moments
from engine.findings.unrelated import unrelated_components
from engine.findings.weight import unexpected_weights
from engine.results.mark_sheet import mark_sheet
from engine.results.statistics import Outcomes, outcomes_of

# To add a kind of finding, add it here. All that is tested is kept, since false-discovery control counts it.
OBSERVERS = (crowded_categories, many_absences, unrelated_components, unexpected_weights)


@dataclass(frozen=True)
class Summary:
    course: str
    year: str
    students: int
    pick: str | None
    degree: float | None
    tied: bool
    strength: Strength
    weakness: Weakness | None
    best_separator: str | None
    outcomes: Outcomes
    moments: dict[str, Moments]
    observations: tuple[Observation, ...]

    @property
    def answer(self) -> tuple[str | None, Strength, str | None]:
        return self.pick, self.strength, self.best_separator


def summary_of(analysis: Analysis) -> Summary:
    pick = analysis.mdds.pick
    return Summary(
        course=analysis.cohort.course,
        year=analysis.cohort.year,
        students=len(analysis.table),
        pick=analysis.name(pick),
        degree=None if pick is None else analysis.mdds.values[pick],
        tied=bool(analysis.mdds.tied_with),
        strength=analysis.evidence.strength,
        weakness=analysis.evidence.weakness,
        best_separator=analysis.name(analysis.separation.pick),
        outcomes=outcomes_of(mark_sheet(analysis.cohort, analysis.settings.pass_mark)),
        moments=moments(analysis),
        observations=tuple(each for observer in OBSERVERS for each in observer(analysis)),
    )
