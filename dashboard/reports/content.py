"""Putting a report together."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from dashboard import __version__
from dashboard.presentation.domination import domination_tables, explanation, headlines
from dashboard.presentation.groups import student_tables
from dashboard.presentation.groups.grouping import usual_grouping
from dashboard.presentation.kit import phrases
from dashboard.presentation.kit.listing import Column, Listing, square
from dashboard.presentation.kit.phrases import sentences
from dashboard.presentation.kit.rounding import as_mark
from dashboard.presentation.results import (
    finding_sentences,
    mark_sheet_tables,
    result_sentences,
    result_tables,
    rule_sentences,
)
from dashboard.presentation.what_if.scenario_sentences import describe_settings
from dashboard.reports import share_safe
from dashboard.reports.audience import Audience
from dashboard.reports.model import Look, Part, Report, Section, Sheet
from engine.domination.analysis import Analysis, analyse
from engine.findings.agenda import findings_across
from engine.findings.summary import Summary, by_course, course_lead, summary_of
from engine.model.cohort import Cohort, cohort_title
from engine.model.settings import Settings
from engine.model.years import year_order
from engine.results.achieved_weight import achieved_weights
from engine.results.mark_sheet import USUAL_MARGIN, MarkSheet, find_borderlines, mark_sheet
from engine.results.statistics import correlations, outcomes_of, rows_by_section, summarise

_FINDINGS_SHOWN = 15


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
    margin: float = USUAL_MARGIN,
) -> Report:
    safe, made, headed = audience is Audience.SHARE_SAFE, {}, {}
    for cohort in cohorts:
        analysis = analyse(cohort, settings)
        section = share_safe.section(analysis) if safe else _section(analysis, audience, groups, margin)
        made[cohort.key.course, year_order(cohort.year)] = summary_of(analysis), section
        headed[cohort.key] = not (safe or headlines.why_no_result(analysis) or analysis.dominant is not None)
    summaries, sections = [made[key][0] for key in sorted(made)], [made[key][1] for key in sorted(made)]
    leads = {each.key: course_lead(years, each.year) for years in by_course(summaries) for each in years}
    # What holds may rest on the course's other years, which are known only now.
    sections = [
        replace(section, headline=headlines.what_holds(each.heaviest, each.lead, leads[each.key]))
        if headed[each.key]
        else section
        for each, section in zip(summaries, sections, strict=True)
    ]
    one_course = len({course for course, _ in made}) == 1
    subject = sections[0].title if len(made) == 1 else summaries[0].course if one_course else "All courses"
    return Report(
        title=f"Course results: {subject}",
        notices=[phrases.SAMPLE, _NOTICES[audience]] if synthetic else [_NOTICES[audience]],
        overview=share_safe.overview(summaries) if safe else _overview(summaries, one_course),
        cohorts=sections,
        record=[
            *describe_settings(settings),
            f"Made with MDDS Dashboard {__version__} on {date.today().isoformat()}.",
        ],
        how_to_read=explanation.HOW_TO_READ,
    )


def _overview(summaries: list[Summary], one_course: bool) -> Section:
    parts = [Part("Cohorts", domination_tables.overview(summaries), Sheet.SUMMARY)]
    if findings := findings_across(summaries)[:_FINDINGS_SHOWN]:
        listing = Listing(
            Column("Cohort", (cohort_title(each.course, each.year) for each in findings)),
            Column("Finding", (finding_sentences.finding(each.observation) for each in findings)),
        )
        parts.append(Part("Needs attention", listing, Sheet.SUMMARY))
    if one_course and len(summaries) > 1 and len(means := result_tables.means_by_year(summaries)):
        parts.append(Part("Results by year", result_tables.results_by_year(summaries), Sheet.STATISTICS))
        parts.append(
            Part("Mean scores by year", means, Sheet.STATISTICS, result_sentences.over_the_years(summaries))
        )
    return Section("Overview", headlines.across_cohorts(summaries), [], parts)


def _section(analysis: Analysis, audience: Audience, groups: int | None, margin: float) -> Section:
    notes = explanation.who_took_part(analysis) + explanation.cautions(analysis)
    section = Section(analysis.cohort.title, headlines.headline(analysis, ()), notes)
    if not len(analysis.table):
        return section
    sheet, grouping = (
        mark_sheet(analysis.cohort, analysis.settings.pass_mark),
        usual_grouping(analysis, groups),
    )
    section.parts.extend(_results(analysis, sheet))
    if not headlines.why_no_result(analysis):
        why = sentences(headlines.about_the_pick(analysis), *explanation.behind_the_pick(analysis))
        section.parts.append(
            Part("Components ranked", domination_tables.ranking(analysis), Sheet.MATRICES, why, Look.BARS)
        )
    if analysis.domination.any() and not headlines.why_no_result(analysis):
        section.parts.append(
            Part(
                "Domination matrix",
                domination_tables.matrix(analysis),
                Sheet.MATRICES,
                explanation.MATRIX,
                Look.SHADED,
            )
        )
    section.parts.append(
        Part("Groups", student_tables.clusters(grouping), Sheet.CLUSTERS, grouping.explanation)
    )
    if audience is not Audience.NO_STUDENTS:
        lists = {
            "Mark sheet": mark_sheet_tables.full_sheet(sheet, analysis.cohort.students.rows),
            f"Borderlines, within {as_mark(margin)} points": mark_sheet_tables.borderlines(
                sheet, find_borderlines(sheet, margin)
            ),
            "Students and their groups": student_tables.members(grouping, analysis.table.rows),
        }
        section.parts.extend(Part(title, each, Sheet.STUDENTS) for title, each in lists.items() if len(each))
    return section


def _results(analysis: Analysis, sheet: MarkSheet) -> list[Part]:
    figures, outcomes = summarise(sheet, analysis.settings), outcomes_of(sheet)
    outcome = sentences(result_sentences.outcome(outcomes), result_sentences.where_results_come_from(sheet))
    rules = rule_sentences.in_full(sheet.cohort.rules) if sheet.cohort.rules else ""
    parts = [
        Part(
            "Results",
            result_tables.statistics(figures, result_tables.names_of(figures, sheet.source)),
            Sheet.STATISTICS,
            sentences(outcome, rules),
        )
    ]
    if outcomes.grades:
        parts.append(Part("Grades", result_tables.grades(outcomes), Sheet.STATISTICS))
    parts += [
        Part(
            "Share in each category",
            result_tables.category_shares(each, result_tables.names_of(each)),
            Sheet.STATISTICS,
            look=Look.CATEGORIES,
        )
        for each in result_tables.by_binning(figures[:-1]).values()
    ]
    if sections := rows_by_section(analysis.cohort):
        totals = [summarise(sheet, analysis.settings, rows)[-1] for rows in sections.values()]
        title = f"{result_sentences.total_label(sheet.source)} by section"
        parts.append(
            Part(
                title, result_tables.statistics(totals, result_tables.group_names(sections)), Sheet.STATISTICS
            )
        )
    if weights := achieved_weights(analysis.cohort):
        parts.append(
            Part(
                "Weight in the total",
                result_tables.weights(weights),
                Sheet.STATISTICS,
                result_sentences.ACHIEVED_WEIGHT,
                Look.BARS,
            )
        )
    if len(analysis.table.names) > 1:
        related = square("r", analysis.table.names, correlations(analysis.scores.values))
        parts.append(Part("Correlations", related, Sheet.MATRICES, look=Look.SHADED))
    return parts
