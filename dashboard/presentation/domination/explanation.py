"""What lies behind an answer, and how to read it."""

from dashboard.presentation.domination.headlines import why_no_result
from dashboard.presentation.kit.phrases import counted, is_or_are, joined
from dashboard.presentation.kit.rounding import as_degree, as_share
from engine.domination.analysis import Analysis, TableAnalysis
from engine.domination.mdds import Inclusion, identical_pairs, inclusions, partner
from engine.domination.near_misses import NearMiss
from engine.domination.separation import Separation
from engine.model.binning import NO_SCORE

HOW_TO_READ = (
    "A component dominates, in the strict sense, when another one's category tells you its own. If all the "
    "students who got 81-100 in a task also got 61-80 in the exam, that holds for those students. The share "
    "of the class for whom it holds, from 0 to 1, is the degree, and MDDS picks the highest.",
    "MDDS nearly always ranks something first, even among random marks, and in a large class one exception "
    "breaks the pattern. So each pick is tested, and is said to dominate only when the evidence is clear.",
    "A component sorts the students well when those who do well in it also do well in everything else. That "
    "is its separation, the item-rest correlation, "
    "from 0 (not at all) to 1 (perfectly). One is named only if "
    "its lead is too large to be chance. A small class can get an answer from its years together.",
    "A part's share of the spread, or of the differences between students' totals, is its achieved weight.",
    "None of these says that one assessment causes another's results.",
)
MATRIX = (
    "Each cell is the share of students whose category in the column's component "
    "tells you theirs in the row's."
)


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
    holds, chance = analysis.table.sets.settled[outer, inner], analysis.domination_by_chance[outer, inner]
    if not holds:
        return (
            f"The students of every category in {analysis.name(inner)} spread over several "
            f"in {analysis.name(outer)}."
        )
    return (
        f"{analysis.name(inner)} tells you the category in {analysis.name(outer)} for {holds:,} of "
        f"{counted(len(analysis.table), 'student')}: "
        f"{as_degree(analysis.domination[outer, inner])}, where chance gives "
        f"{as_degree(chance)}."
    )


def near_miss(analysis: Analysis, miss: NearMiss) -> str:
    given, then = _label(analysis, miss.inner, miss.inner_code), _label(analysis, miss.outer, miss.outer_code)
    return (
        f"{miss.inside:,} of the {miss.students:,} with {given} in {analysis.name(miss.inner)} "
        f"{'also have it' if given == then else f'have {then}'} in {analysis.name(miss.outer)}, "
        f"against {as_share(miss.usual)} of the class."
    )


def not_ranked(found: Separation) -> str:
    """Which components have no place in the chart of separation."""
    names = [name for column, name in enumerate(found.names) if column not in found.eligible]
    return f"Not shown, having too few scores or none that differ: {joined(names)}." if names else ""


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
            f"These components have identical categories, so each tells you the other: {joined(twins)}."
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
        f"{counted(len(analysis.table), 'student')} and {counted(len(part.columns), 'component')} took part."
    )
    found = [f"Left out: {left_out}." if left_out else "Nothing was left out."]
    return [used, *found] if with_counts else found
