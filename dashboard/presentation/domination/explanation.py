"""What lies behind an answer, and how to read it."""

from dashboard.presentation.domination.headlines import why_no_result
from dashboard.presentation.kit.phrases import counted, is_or_are, joined
from dashboard.presentation.kit.rounding import as_degree
from engine.domination.analysis import Analysis, TableAnalysis
from engine.domination.mdds import Inclusion, identical_pairs, inclusions, partner
from engine.model.binning import NO_SCORE

HOW_TO_READ = (
    "Every score is put into a category, such as 61-80. If all the students who got 81-100 in a task also "
    "got 61-80 in the exam, then for those students the task's category settles the exam's.",
    "A component's degree, from 0 to 1, is the largest share of students for whom one other component "
    "settles its category. MDDS picks the component with the highest degree.",
    "MDDS nearly always names a winner, even among random marks. So each pick is tested, and only when the "
    "evidence is clear is it said to dominate.",
    "Separation is a second opinion: how well a component's categories sort the students on all their other "
    "work, from about 0 (not at all) to 1 (perfectly). It is the better guide in large cohorts.",
    "Neither says that one assessment causes another's results, or that it decides the final mark.",
)
MATRIX = "Each cell is the share of students for whom the column's category settles the row's."


def behind_the_pick(analysis: Analysis) -> list[str]:
    if (pick := analysis.mdds.pick) is None:
        return []
    found = inclusions(analysis.table, outer=pick, inner=partner(analysis.table, pick))
    return [cluster_sizes(analysis, pick), *(inclusion(analysis, each) for each in found)]


def cluster_sizes(analysis: Analysis, component: int) -> str:
    counts = enumerate(analysis.table.counts(component))
    sizes = [f"{count:,} with {_label(analysis, component, code)}" for code, count in counts if count]
    return f"{analysis.name(component)} divides the students into {joined(sizes, most=13)}."


def about_pair(analysis: Analysis, *, inner: int, outer: int) -> str:
    settled, chance = analysis.table.sets.settled[outer, inner], analysis.domination_by_chance[outer, inner]
    return (
        f"{analysis.name(inner)} settles {analysis.name(outer)} for {settled:,} of {len(analysis.table):,} "
        f"students: {as_degree(analysis.domination[outer, inner])}, "
        f"where chance gives this pair {as_degree(chance)}."
    )


def inclusion(analysis: TableAnalysis, found: Inclusion) -> str:
    who = {1: "The one student", 2: "Both students"}.get(found.students, f"All {found.students:,} students")
    verb = "has" if found.students == 1 else "have"
    return (
        f"{who} with {_label(analysis, found.inner, found.inner_code)} in {analysis.name(found.inner)} "
        f"{verb} {_label(analysis, found.outer, found.outer_code)} in {analysis.name(found.outer)}."
    )


def _label(analysis: TableAnalysis, component: int, code: int) -> str:
    return "no score" if code == NO_SCORE else analysis.table.labels[component][code]


def cautions(analysis: Analysis) -> list[str]:
    if why_no_result(analysis):
        return []
    names = analysis.table.names
    aside = [names[each] for each in analysis.set_aside]
    twins = [f"{names[a]} with {names[b]}" for a, b in identical_pairs(analysis.table)]
    found = []
    if aside:
        found.append(
            f"{joined(aside)} {is_or_are(aside)} set aside from the ranking: every student is in one "
            "category, which gives a degree of 1 and says nothing."
        )
    if twins:
        found.append(
            f"These components have identical categories, so each settles the other: {joined(twins)}."
        )
    return found


def who_took_part(analysis: Analysis, *, with_counts: bool = True) -> list[str]:
    part = analysis.participation

    def students(number: int) -> str:
        return counted(number, "student") if with_counts else "any students"

    reasons = [
        (part.without_any_score, f"{students(part.without_any_score)} with no score at all"),
        (part.sparse, f"{joined(part.sparse)}, in which under a fifth of the students have a score"),
        (part.switched_off, f"{joined(part.switched_off)}, switched off"),
        (
            part.left_without_score,
            f"{students(part.left_without_score)} with scores only in what is left out",
        ),
        (
            part.dropped_for_absence,
            f"{students(part.dropped_for_absence)} with an absent score, as you chose",
        ),
    ]
    left_out = "; ".join(reason for applies, reason in reasons if applies)
    used = (
        f"{counted(len(analysis.table), 'student')} and {counted(len(part.columns), 'component')} were used."
    )
    found = [f"Left out: {left_out}." if left_out else "Nothing was left out."]
    return [used, *found] if with_counts else found


def passed_over(analysis: Analysis) -> list[str]:
    """Why the top of the ranking is not the best separator, when it is not."""
    ranking = analysis.separation
    if ranking.pick is None or not (higher := ranking.order[: ranking.order.index(ranking.pick)]):
        return []
    names = [analysis.table.names[each] for each in higher]
    return [
        f"{joined(names)} {is_or_are(names)} higher, but passed over: fewer than half the students can be "
        "counted there, or it could be chance."
    ]
