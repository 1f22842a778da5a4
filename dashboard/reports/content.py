"""Putting a report together."""

from collections.abc import Iterable
from datetime import date
from enum import Enum, auto

import numpy as np

from dashboard import __version__, wording
from dashboard.grouping import usual_grouping
from dashboard.listings import Column, Listing, results, square, students
from dashboard.listings import answer as answer_listings
from dashboard.reports import share_safe
from dashboard.reports.model import Look, Part, Report, Section, Sheet
from dashboard.wording import answer, explanation
from dashboard.wording import results as result_words
from dashboard.wording.settings import in_force
from engine.analysis import Analysis, analyse
from engine.cohort import Cohort, cohort_title
from engine.results import correlations, rows_by_group, summarise
from engine.settings import Settings
from engine.summary import Summary, findings_across, summary_of
from engine.totals import USUAL_MARGIN, Totals, borderlines, compute_totals
from engine.years import year_order

_FINDINGS_SHOWN = 15


class Audience(Enum):
    NO_STUDENTS = auto()
    WITH_STUDENTS = auto()
    WITH_NEUTRAL_LABELS = auto()
    SHARE_SAFE = auto()


def audience_for(kind: str, *, names: bool, share_safe: bool, hidden: bool = False) -> Audience:
    """A workbook lists the students unless it is share-safe; a web page, only if `names` asks for them."""
    if share_safe:
        return Audience.SHARE_SAFE
    if kind == ".html" and not names:
        return Audience.NO_STUDENTS
    return Audience.WITH_NEUTRAL_LABELS if hidden else Audience.WITH_STUDENTS


_NOTICES = {
    Audience.NO_STUDENTS: "It names no student, but small counts may point to one. Treat it as confidential.",
    Audience.WITH_STUDENTS: "Confidential: it names students.",
    Audience.WITH_NEUTRAL_LABELS: "Confidential: it gives each student's scores, under a neutral label.",
    Audience.SHARE_SAFE: share_safe.NOTICE,
}


def build_report(
    cohorts: Iterable[Cohort],
    settings: Settings,
    audience: Audience,
    *,
    synthetic: bool,
    groups: int | None = None,
) -> Report:
    safe, made = audience is Audience.SHARE_SAFE, {}
    for cohort in cohorts:
        analysis = analyse(cohort, settings)
        section = share_safe.section(analysis) if safe else _section(analysis, audience, groups)
        made[cohort.key[0], year_order(cohort.year)] = summary_of(analysis), section
    summaries, sections = [made[key][0] for key in sorted(made)], [made[key][1] for key in sorted(made)]
    one_course = len({course for course, _ in made}) == 1
    subject = sections[0].title if len(made) == 1 else summaries[0].course if one_course else "All courses"
    return Report(
        title=f"Course results: {subject}",
        notices=[wording.SAMPLE] * synthetic + [_NOTICES[audience]],
        overview=share_safe.overview(summaries) if safe else _overview(summaries, one_course),
        cohorts=sections,
        record=[
            *in_force(settings),
            f"Made with MDDS Dashboard {__version__} on {date.today().isoformat()}.",
        ],
        how_to_read=explanation.HOW_TO_READ,
    )


def _overview(summaries: list[Summary], one_course: bool) -> Section:
    parts = [Part("Cohorts", answer_listings.overview(summaries), Sheet.SUMMARY)]
    if findings := findings_across(summaries)[:_FINDINGS_SHOWN]:
        listing = Listing(
            Column("Cohort", (cohort_title(each.course, each.year) for each in findings)),
            Column("Finding", (result_words.finding(each.observation) for each in findings)),
        )
        parts.append(Part("Worth a look", listing, Sheet.SUMMARY))
    if one_course and len(summaries) > 1 and len(means := results.means_by_year(summaries)):
        parts.append(
            Part("Mean scores by year", means, Sheet.STATISTICS, result_words.over_the_years(summaries))
        )
    return Section("Overview", answer.across_cohorts(summaries), [], parts)


def _section(analysis: Analysis, audience: Audience, groups: int | None) -> Section:
    notes = explanation.who_took_part(analysis) + explanation.cautions(analysis)
    section = Section(analysis.cohort.title, answer.headline(analysis), notes)
    if not len(analysis.table):
        return section
    totals, grouping = compute_totals(analysis), usual_grouping(analysis, groups)
    if not answer.why_no_result(analysis):
        why = " ".join(explanation.behind_the_pick(analysis))
        section.parts.append(
            Part("Components ranked", answer_listings.ranking(analysis), Sheet.MATRICES, why, Look.BARS)
        )
        section.parts.append(
            Part(
                "Domination matrix",
                answer_listings.matrix(analysis),
                Sheet.MATRICES,
                explanation.MATRIX,
                Look.SHADED,
            )
        )
    section.parts.extend(_results(analysis, totals))
    section.parts.append(Part("Clusters", students.clusters(grouping), Sheet.CLUSTERS, grouping.explanation))
    if audience is not Audience.NO_STUDENTS:
        hidden = audience is Audience.WITH_NEUTRAL_LABELS
        near = borderlines(analysis, totals, USUAL_MARGIN)
        lists = {
            "Students and their clusters": students.members(
                grouping, np.arange(len(analysis.table)), hidden=hidden
            ),
            f"Borderlines, within {USUAL_MARGIN:g} points": students.borderlines(
                analysis, near, hidden=hidden
            ),
            "Incomplete": students.incomplete(analysis, totals, hidden=hidden),
        }
        section.parts.extend(Part(title, each, Sheet.STUDENTS) for title, each in lists.items() if len(each))
    return section


def _results(analysis: Analysis, totals: Totals) -> list[Part]:
    figures = summarise(analysis, totals)
    outcome = result_words.outcome(figures[-1], totals, analysis.settings.pass_mark)
    parts = [Part("Results", results.statistics(figures), Sheet.STATISTICS, outcome)]
    parts += [
        Part("Share in each category", results.category_shares(each), Sheet.STATISTICS, look=Look.CATEGORIES)
        for each in results.by_binning(figures).values()
    ]
    if groups := rows_by_group(analysis):
        by_group = [summarise(analysis, totals, rows)[-1] for rows in groups.values()]
        parts.append(
            Part(
                "Total by section or group",
                results.statistics(by_group, results.group_names(groups)),
                Sheet.STATISTICS,
            )
        )
    if len(analysis.table.names) > 1:
        weights = results.weights(analysis, totals)
        parts.append(
            Part("Weight in the total", weights, Sheet.STATISTICS, result_words.ACHIEVED_WEIGHT, Look.BARS)
        )
        related = square("r", analysis.table.names, correlations(analysis.scores.values))
        parts.append(Part("Correlations", related, Sheet.MATRICES, look=Look.SHADED))
    return parts
