"""Lists that name students. Each takes `hidden`, which puts neutral labels in the place of names and IDs."""

from collections.abc import Sequence

import numpy as np

from dashboard.presentation.groups.grouping import Grouping
from dashboard.presentation.kit.listing import COUNT, FIGURE, SCORE, SHARE, Column, Listing
from dashboard.presentation.kit.phrases import TOTAL, joined
from dashboard.presentation.warning.warning_sentences import conditions
from engine.domination.analysis import Analysis
from engine.domination.scenario import LEFT_OUT, Moves, cluster_codes
from engine.findings.single_scores import Flagged
from engine.model.cohort import Cohort
from engine.numeric.arrays import Ints, known_mean
from engine.results.totals import Borderline, Totals
from engine.warning.decision_tree import EarlyWarning
from engine.warning.outcomes import total_outcome


def _students(cohort: Cohort, rows: Sequence[int] | Ints, hidden: bool) -> Column:
    labels = cohort.student_labels(hidden=hidden)
    return Column("Student", (labels[row] for row in rows))


def _in_order(cohort: Cohort, rows: Ints, hidden: bool) -> Ints:
    """The order of the class list would give hidden names away."""
    return np.argsort(np.array(cohort.student_labels(hidden=True))[rows]) if hidden else np.arange(len(rows))


def clusters(grouping: Grouping) -> Listing:
    numbered = grouping.short_labels != grouping.labels
    return Listing(
        Column("Cluster", grouping.short_labels),
        *[Column("Rule", grouping.labels)] * numbered,
        Column("Students", grouping.clustering.sizes, COUNT),
        Column("What they are like", grouping.descriptions),
    )


def members(grouping: Grouping, rows: Ints, *, hidden: bool) -> Listing:
    """`rows` are positions in the analysis."""
    analysis, cohort, membership = grouping.analysis, grouping.analysis.cohort, grouping.clustering.membership
    rows = rows[_in_order(cohort, analysis.participation.rows[rows], hidden)]
    rows = rows[np.argsort(membership[rows], kind="stable")]
    in_cohort, short_labels = analysis.participation.rows[rows], grouping.short_labels
    return Listing(
        _students(cohort, in_cohort, hidden),
        *[Column("Section or group", (cohort.groups[row] for row in in_cohort))]
        * (any(cohort.groups) and not hidden),
        Column("Cluster", (short_labels[each] for each in membership[rows])),
        *(
            Column(cohort.components[column].name, cohort.scores[in_cohort, column], SCORE)
            for column in analysis.participation.columns
        ),
        *[Column("Rule", (grouping.labels[each] for each in membership[rows]))]
        * (short_labels != grouping.labels),
    )


def card(grouping: Grouping, row: int) -> Listing:
    analysis, clustering = grouping.analysis, grouping.clustering
    cohort, part, table = analysis.cohort, analysis.participation, analysis.table
    excused = cohort.excused[part.rows[row], part.columns]
    return Listing(
        Column("Component", table.names),
        Column("Score", cohort.scores[part.rows[row], part.columns], SCORE),
        Column(
            "Category",
            ("Excused" if excused[n] else table.labels[n][code] for n, code in enumerate(table.codes[row])),
        ),
        Column("Cluster's mean", clustering.profiles(analysis.scores)[clustering.membership[row]], SCORE),
        Column("Cohort's mean", known_mean(analysis.scores.values, axis=0), SCORE),
    )


def absences(analysis: Analysis, *, hidden: bool, rows: Ints | None = None) -> Listing:
    """Everyone who lacks a score, or the given rows of the cohort; the most absences first."""
    cohort, columns = analysis.cohort, analysis.participation.columns
    names = np.array(analysis.table.names, dtype=object)
    excused = cohort.excused[:, columns]
    missed = np.isnan(cohort.scores[:, columns]) & ~excused
    rows = np.flatnonzero((missed | excused).any(axis=1)) if rows is None else rows
    rows = rows[_in_order(cohort, rows, hidden)]
    rows = rows[np.argsort(-missed[rows].sum(axis=1), kind="stable")]
    return Listing(
        _students(cohort, rows, hidden),
        Column("Absent", missed[rows].sum(axis=1), COUNT),
        Column("No score in", (joined(list(names[missed[row]]), most=40) for row in rows)),
        *[Column("Excused from", (joined(list(names[excused[row]])) for row in rows))] * bool(excused.any()),
    )


def flagged_scores(analysis: Analysis, flagged: list[Flagged], reference: str, *, hidden: bool) -> Listing:
    rows = analysis.participation.rows[[each.row for each in flagged]]
    order = _in_order(analysis.cohort, rows, hidden)
    flagged = [flagged[position] for position in order]
    return Listing(
        _students(analysis.cohort, rows[order], hidden),
        Column("Component", (analysis.table.names[each.component] for each in flagged)),
        Column("Score", (each.score for each in flagged), SCORE),
        Column(reference, (round(each.reference, 1) for each in flagged), SCORE),
    )


def borderlines(analysis: Analysis, found: list[Borderline], *, hidden: bool) -> Listing:
    def mark(each: Borderline) -> str:
        return f"{'the pass mark' if each.mark == analysis.settings.pass_mark else 'the cut'}, {each.mark:g}"

    rows = np.array([each.row for each in found], dtype=np.intp)
    order = _in_order(analysis.cohort, rows, hidden)
    found = [found[position] for position in order]
    return Listing(
        _students(analysis.cohort, rows[order], hidden),
        Column(TOTAL, (each.total for each in found), FIGURE),
        Column("Near", map(mark, found)),
        Column("Side", ("At or over" if each.reached else "Under" for each in found)),
    )


def under_the_pass_mark(analysis: Analysis, totals: Totals, *, hidden: bool) -> Listing:
    cohort, rows = analysis.cohort, np.flatnonzero(total_outcome(analysis).struggled)
    rows = rows[_in_order(cohort, rows, hidden)]
    rows = rows[np.argsort(totals.values[rows], kind="stable")]
    return Listing(
        _students(cohort, rows, hidden),
        Column(TOTAL, totals.values[rows], FIGURE),
        *(
            Column(cohort.components[c].name, cohort.scores[rows, c], SCORE)
            for c in analysis.participation.columns
        ),
    )


def incomplete(analysis: Analysis, totals: Totals, *, hidden: bool) -> Listing:
    return absences(analysis, hidden=hidden, rows=np.flatnonzero(totals.incomplete))


def movers(baseline: Analysis, scenario: Analysis, moves: Moves, *, hidden: bool) -> Listing:
    """A row for each change: first those of cluster, and then those of category, component by component."""
    cohort = baseline.cohort
    order = _in_order(cohort, np.arange(len(cohort.ids)), hidden)

    def labels(analysis: Analysis, name: str | None, codes: Ints, prefix: str = "") -> list[str]:
        texts = [
            prefix + label if name else "Everyone" for label in analysis.settings.binning_of(name).labels
        ]
        return ["Left out" if code == LEFT_OUT else texts[code] for code in codes.tolist()]

    rows = order[moves.changed_cluster[order]]
    splits = [each.name(each.split_on) for each in (baseline, scenario)]
    same = splits[0] is not None and splits[0] == splits[1]
    who, scores = rows.tolist(), [np.nan] * len(rows)
    what = [f"Cluster by {splits[0]}" if same else "Cluster"] * len(rows)
    before, after = (
        labels(each, name, cluster_codes(each)[rows], "" if same else f"{name} ")
        for each, name in zip((baseline, scenario), splits, strict=True)
    )
    for column, name in enumerate(cohort.component_names):
        rows = order[moves.changed_category[order, column]]
        who += rows.tolist()
        what += [f"Category in {name}"] * len(rows)
        scores += cohort.scores[rows, column].tolist()
        before += labels(baseline, name, moves.before[rows, column])
        after += labels(scenario, name, moves.after[rows, column])
    return Listing(
        _students(cohort, who, hidden),
        Column("Change of", what),
        Column("Score", scores, SCORE),
        Column("From", before),
        Column("To", after),
    )


def may_need_help(cohort: Cohort, warning: EarlyWarning, *, hidden: bool) -> Listing:
    found = [
        (row, leaf)
        for leaf in warning.leaves
        if leaf.flagged
        for rows in [leaf.members(cohort)]
        for row in rows[_in_order(cohort, rows, hidden)].tolist()
    ]
    return Listing(
        _students(cohort, [row for row, _ in found], hidden),
        Column("Why", (conditions(leaf) for _, leaf in found)),
        Column("Of those like them, struggled", (leaf.node.risk for _, leaf in found), SHARE),
    )
