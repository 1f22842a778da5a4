"""All that is tested in one cohort, small enough to cache. To add a kind of finding, list it here."""

from dataclasses import dataclass

from engine.domination.analysis import Analysis
from engine.findings import marker, outlier, shift, slip, unrelated
from engine.findings.absences import many_absences
from engine.findings.crowded import crowded_categories
from engine.findings.inspection import Inspection
from engine.findings.observation import FindingKind, Observation
from engine.findings.total import totals_that_differ
from engine.findings.weight import unexpected_weights
from engine.model.cohort import CohortKey, cohort_key
from engine.results.achieved_weight import AchievedWeights

OBSERVERS = (
    marker.odd_markers,
    slip.slipped_columns,
    unrelated.unrelated_components,
    outlier.outliers,
    totals_that_differ,
    many_absences,
)
# What the scores would be without the problem, which says how many results hang on it.
REMEDIES = {
    FindingKind.MARKER: marker.remedy,
    FindingKind.SHIFT: shift.remedy,
    FindingKind.SLIP: slip.remedy,
    FindingKind.UNRELATED: unrelated.remedy,
    FindingKind.OUTLIER: outlier.remedy,
}


@dataclass(frozen=True)
class Observed:
    """Small `observations` are kept too, since false-discovery control counts all that was tested."""

    course: str
    year: str
    observations: tuple[Observation, ...]
    levels: shift.Levels

    @property
    def key(self) -> CohortKey:
        return cohort_key(self.course, self.year)


def observe(analysis: Analysis, weights: AchievedWeights | None) -> Observed:
    seen = Inspection(analysis.cohort, analysis.settings.pass_mark)
    found = [each for observer in OBSERVERS for each in observer(seen)]
    found += [*crowded_categories(analysis), *unexpected_weights(weights)]
    return Observed(seen.cohort.course, seen.cohort.year, tuple(found), shift.levels_of(seen))
