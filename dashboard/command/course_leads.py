"""Gathering each course's years as its cohorts go by, for the answer across them."""

from collections import defaultdict
from collections.abc import Iterator

from engine.domination.analysis import Analysis
from engine.domination.lead import Lead, lead_of
from engine.domination.separation import Separation, across_years
from engine.model.years import year_order


class CourseLeads:
    def __init__(self) -> None:
        self._years: defaultdict[str, list[tuple[str, Separation]]] = defaultdict(list)
        self._names: dict[str, str] = {}

    def add(self, analysis: Analysis) -> None:
        cohort = analysis.cohort
        self._names.setdefault(cohort.key.course, cohort.course)
        self._years[cohort.key.course].append((cohort.year, analysis.separation))

    def __iter__(self) -> Iterator[tuple[str, Separation, Lead]]:
        for key, years in self._years.items():
            found = across_years(sorted(years, key=lambda each: year_order(each[0])))
            yield self._names[key], found, lead_of(found)
