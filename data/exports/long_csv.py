"""The product's own format: a row per score, which reads back unchanged."""

import csv
import math
from collections.abc import Callable, Iterator, Sequence
from typing import TextIO

from data.language.escaping import escape
from data.layout.headings import names_a_total
from engine.model.cohort import Cohort

_ALWAYS = ("course", "year", "student", "component", "score")
_WHEN_NEEDED: dict[str, Callable[[Cohort], bool]] = {
    "name": lambda cohort: any(cohort.names),
    "group": lambda cohort: any(cohort.groups),
    "weight": lambda cohort: any(each.weight is not None for each in cohort.components),
    "excused": lambda cohort: bool(cohort.excused.any()),
    "original_maximum": lambda cohort: any(each.maximum != 100 for each in cohort.components),
    # This column also tells the reader that a component called "Total" is meant to be one.
    "switched_off": lambda cohort: any(
        each.switched_off or names_a_total(each.name) for each in cohort.components
    ),
}


def write_long_csv(cohorts: Sequence[Cohort], output: TextIO) -> None:
    extras = [heading for heading, needed in _WHEN_NEEDED.items() if any(map(needed, cohorts))]
    writer = csv.DictWriter(output, [*_ALWAYS, *extras], extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for cohort in cohorts:
        writer.writerows(_rows(cohort))


def _rows(cohort: Cohort) -> Iterator[dict[str, str]]:
    components = [
        {
            "course": escape(cohort.course),
            "year": escape(cohort.year),
            "component": escape(component.name),
            "weight": _number(component.weight),
            "original_maximum": _number(component.maximum),
            "switched_off": "yes" if component.switched_off else "",
        }
        for component in cohort.components
    ]
    for row, (key, name, group) in enumerate(zip(cohort.ids, cohort.names, cohort.groups, strict=True)):
        student = {"student": escape(key), "name": escape(name), "group": escape(group)}
        for component, score, excused in zip(
            components, cohort.scores[row].tolist(), cohort.excused[row], strict=True
        ):
            yield {**component, **student, "score": _number(score), "excused": "yes" if excused else ""}


def _number(value: float | None) -> str:
    return "" if value is None or math.isnan(value) else repr(float(value)).removesuffix(".0")
