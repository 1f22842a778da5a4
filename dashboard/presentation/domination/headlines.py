"""Which component dominates, and whether to believe it."""

from dashboard.presentation.kit.phrases import counted, is_or_are, joined
from dashboard.presentation.kit.rounding import as_degree, as_figure, as_p_value
from engine.domination.analysis import Analysis
from engine.domination.evidence import STUDENTS_FOR_EVIDENCE, Evidence, Strength, Weakness
from engine.domination.mdds import partner
from engine.domination.separation import FEWEST_COMPONENTS
from engine.findings.summary import Summary

WEAKNESSES = {
    Weakness.FEW_STUDENTS: "too few students to tell",
    Weakness.SMALL_DEGREE: "it rests on few students",
    Weakness.SCORED_ALIKE: "nearly everyone scored alike in it",
    Weakness.SHARED_ABSENCE: "the same students skipped both",
    Weakness.CHANCE: "chance explains it",
}


def headline(analysis: Analysis) -> str:
    if reason := why_no_result(analysis):
        return reason
    pick, evidence = analysis.mdds.pick, analysis.evidence
    if pick is None:
        return (
            "No component dominates: no category of one component settles the category in another. "
            + _lead_to_separator(analysis)
        )
    name, other = analysis.name(pick), analysis.name(partner(analysis.table, pick))
    ties = [analysis.table.names[each] for each in analysis.mdds.tied_with]
    figures = f"degree {as_degree(analysis.mdds.values[pick])}" + (
        f", tied with {joined(ties)}" if ties else ""
    )
    if evidence.strength is Strength.CLEAR:
        return (
            f"{name} dominates ({figures}): for {evidence.students_behind:,} of the "
            f"{len(analysis.table):,} students, their category in {other} settles their category in {name}. "
            f"Chance rarely does this (p = {as_p_value(evidence.p_value or 0)})."
        )
    return (
        f"{name} ranks first ({figures}), but the evidence is weak: {_weakness(analysis, pick)}. "
        + _lead_to_separator(analysis)
    )


def headline_without_figures(analysis: Analysis) -> str:
    name, weakness = analysis.name(analysis.mdds.pick), analysis.evidence.weakness
    if name is None:
        return f"No component dominates. {_lead_to_separator(analysis)}"
    if weakness is None:
        return f"{name} dominates, and the evidence is clear."
    why = WEAKNESSES[weakness]
    return f"{name} ranks first, but the evidence is weak: {why}. {_lead_to_separator(analysis)}"


def why_no_result(analysis: Analysis) -> str:
    """Empty unless the cohort is too small or too uniform to be analysed at all."""
    table = analysis.table
    if not len(table):
        if analysis.participation.dropped_for_absence:
            return (
                "No student is left, since every one lacks a score. Keep absent scores as a category instead."
            )
        if analysis.participation.switched_off:
            return "No component with scores takes part, so there is nothing to analyse. Switch one back on."
        return "There are no scores yet, so there is nothing to analyse. Add a file that has some."
    if len(table) == 1:
        return "There is only one student, so there is nothing to compare. Add the rest of the class."
    if len(table.names) == 1:
        return f"There is only one component, {table.names[0]}, so there is nothing to compare."
    if not table.sets.varies.any():
        return (
            "All the students are in the same category in every component, so none can dominate. "
            "If their scores differ, try other cuts."
        )
    return ""


def _weakness(analysis: Analysis, pick: int) -> str:
    evidence, students = analysis.evidence, len(analysis.table)
    both = f"{analysis.name(pick)} and {analysis.name(partner(analysis.table, pick))}"
    match evidence.weakness:
        case Weakness.FEW_STUDENTS:
            return f"{students} are too few students to tell"
        case Weakness.SMALL_DEGREE:
            return f"it rests on only {counted(evidence.students_behind, 'student')} of {students:,}"
        case Weakness.SCORED_ALIKE:
            return f"nearly everyone ({evidence.largest_cluster:,} of {students:,}) scored alike in it"
        case Weakness.SHARED_ABSENCE:
            return f"the same students skipped both {both}"
    return f"chance explains it (p = {as_p_value(evidence.p_value or 0)})"


def _lead_to_separator(analysis: Analysis) -> str:
    best = analysis.separation.pick
    if best is None:
        if _too_small_to_separate(analysis):
            return "There are too few students or components for a second opinion."
        return "No component clearly separates the students either."
    value = f"separation {as_figure(analysis.separation.values[best])}"
    if best == analysis.mdds.pick:
        return f"It is, though, the component that separates the students best ({value})."
    return f"Look at {analysis.name(best)} instead: it separates the students best ({value})."


def _too_small_to_separate(analysis: Analysis) -> bool:
    return len(analysis.table) < STUDENTS_FOR_EVIDENCE or len(analysis.table.names) < FEWEST_COMPONENTS


def best_separator(analysis: Analysis) -> str:
    ranking, names = analysis.separation, analysis.table.names
    if ranking.pick is not None:
        close = [names[each] for each in ranking.tied_with]
        behind = f" {joined(close)} {is_or_are(close)} close behind." if close else ""
        return f"Its categories say most about how students do on all their other work.{behind}"
    if _too_small_to_separate(analysis):
        return f"It takes {STUDENTS_FOR_EVIDENCE} students and {FEWEST_COMPONENTS} components to tell."
    return "No component's categories sort the students on their other work better than chance would."


def meaning_of_pick(analysis: Analysis) -> str:
    if analysis.mdds.pick is None:
        return "No component's category is settled by another's."
    weakness = analysis.evidence.weakness
    verdict = f"Weak: {WEAKNESSES[weakness]}." if weakness else "The evidence is clear."
    return f"Its category is the one most often settled by another component's. {verdict}"


def evidence_in_brief(evidence: Evidence | Summary) -> str:
    if evidence.weakness:
        return f"Weak: {WEAKNESSES[evidence.weakness]}"
    return "Clear" if evidence.strength is Strength.CLEAR else "None"


def across_cohorts(summaries: list[Summary]) -> str:
    clear = sum(each.strength is Strength.CLEAR for each in summaries)
    separated = sum(each.strength is not Strength.CLEAR and bool(each.best_separator) for each in summaries)
    if len(summaries) == 1:
        first = f"{'A' if clear else 'No'} component clearly dominates in this cohort."
        return f"{first} One still separates the students best." if separated else first
    first = f"No component clearly dominates in any of the {len(summaries):,} cohorts."
    if clear:
        first = f"A component clearly dominates in {clear:,} of the {len(summaries):,} cohorts."
    how_many = "all" if separated == len(summaries) - clear else f"{separated:,}"
    which = f"{how_many} of {'the others' if clear else 'them'}"
    return f"{first} In {which}, one still separates the students best." if separated else first
