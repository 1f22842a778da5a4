"""A cohort's answer in a few figures, small enough to cache for a whole university. It names no student."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from engine.domination.analysis import Analysis
from engine.domination.evidence import Strength, Weakness
from engine.findings.observation import Finding, Moments, Observation, moments, observe, shifts, worth_a_look
from engine.model.years import year_order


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
    moments: dict[str, Moments]
    observations: tuple[Observation, ...]

    @property
    def answer(self) -> tuple[str | None, Strength, str | None]:
        return self.pick, self.strength, self.best_separator

    def to_json(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def from_json(cls, text: str) -> "Summary":
        fields = json.loads(text)
        fields["strength"] = Strength(fields["strength"])
        fields["weakness"] = fields["weakness"] and Weakness(fields["weakness"])
        fields["moments"] = {name: Moments(*figures) for name, figures in fields["moments"].items()}
        fields["observations"] = tuple(Observation(*figures) for figures in fields["observations"])
        return cls(**fields)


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
        moments=moments(analysis),
        observations=observe(analysis),
    )


def findings_across(summaries: Iterable[Summary]) -> list[Finding]:
    candidates: list[Finding] = []
    latest: dict[str, Summary] = {}
    for summary in sorted(summaries, key=lambda each: year_order(each.year)):
        observations = list(summary.observations)
        if previous := latest.get(summary.course.casefold()):
            observations += shifts(summary.moments, previous.moments, year=previous.year)
        if summary.year:
            latest[summary.course.casefold()] = summary
        candidates += [Finding(summary.course, summary.year, each) for each in observations]
    return worth_a_look(candidates)
