"""What is worth a look across many cohorts."""

from collections.abc import Iterable

import numpy as np

from engine.findings.observation import Finding, FindingKind
from engine.findings.shift import shifts
from engine.findings.summary import Summary
from engine.model.identity import name_key
from engine.model.years import year_order
from engine.numeric.false_discovery import benjamini_hochberg


def worth_a_look(candidates: Iterable[Finding]) -> list[Finding]:
    """The findings that stand, largest first, with one of each kind for a cohort."""
    counted: list[Finding] = []
    tested: list[Finding] = []
    for finding in candidates:
        (counted if finding.observation.p_value is None else tested).append(finding)
    stands = benjamini_hochberg(np.array([finding.observation.p_value for finding in tested], np.float64))
    standing = counted + [finding for finding, kept in zip(tested, stands, strict=True) if kept]
    largest: dict[tuple[str, str, FindingKind], Finding] = {}
    for finding in sorted(standing, key=lambda each: -each.observation.size):
        if finding.observation.size > 0:
            largest.setdefault((finding.course, finding.year, finding.observation.kind), finding)
    return list(largest.values())


def findings_across(summaries: Iterable[Summary]) -> list[Finding]:
    """The findings of all these cohorts that stand, each compared with its course's year before."""
    candidates: list[Finding] = []
    latest: dict[str, Summary] = {}
    for summary in sorted(summaries, key=lambda each: year_order(each.year)):
        observations = list(summary.observations)
        if previous := latest.get(name_key(summary.course)):
            observations += shifts(summary.moments, previous.moments, year=previous.year)
        if summary.year:
            latest[name_key(summary.course)] = summary
        candidates += [Finding(summary.course, summary.year, each) for each in observations]
    return worth_a_look(candidates)
