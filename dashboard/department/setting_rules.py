"""Setting, accepting and removing a course's rules."""

from collections.abc import Sequence
from dataclasses import replace

from dashboard.department import browsing, choosing
from dashboard.department.desk import CohortRef, Desk, by_shelf
from dashboard.presentation.results import rule_sentences
from data.workspace.stored_values import Deed
from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.model.rules import Rules
from engine.results.attempts import columns_of, extra_marks
from engine.results.inheriting import why_rules_do_not_carry


def set_rules(
    desk: Desk, ref: CohortRef, rules: Rules | None, other_years: Sequence[CohortRef] = ()
) -> list[str]:
    """The titles of the cohorts that now have these rules, or for None have none.

    Of `other_years`, they go to those that have no rules of their own, and that they fit.
    """
    (cohort,), changed = browsing.load(desk, [ref]), []
    if rules:
        check_rules_fit(rules, [cohort])
    usual_pass_mark = choosing.in_force(desk).settings.pass_mark
    for shelf, own in by_shelf([ref, *other_years]).items():
        with desk.workspace(shelf).changing() as ledger:
            courses = ledger.courses.all()
            for each in own:
                each.check_against(ledger)
                old = ledger.cohort(each.entry)
                if each != ref and (
                    old.rules or not rules or why_rules_do_not_carry(rules, cohort, old, usual_pass_mark)
                ):
                    continue
                changed.append(each.title)
                if old.rules != rules:
                    ledger.put_cohort(replace(old, rules=rules), courses[each.entry.course_id])
                    desk.record(
                        ledger,
                        Deed.SET_RULES if rules else Deed.REMOVED_RULES,
                        each.title,
                        rule_sentences.in_full(rules) if rules else "",
                    )
    return changed


def check_rules_fit(rules: Rules, cohorts: Sequence[Cohort]) -> None:
    """Refuses rules that name a component which any cohort lacks. A year may well lack a resit or a bonus."""
    for cohort in cohorts:
        columns_of(cohort, rules.counted)


def with_rules(cohorts: Sequence[Cohort], rules: Rules) -> list[Cohort]:
    """The cohorts under rules from a file, in which a column that none of them has is a slip of the pen."""
    check_rules_fit(rules, cohorts)
    for name in rules.extras:
        if all(extra_marks(cohort, name, in_points=False) is None for cohort in cohorts):
            raise InputError(f"The rules name {name} as a resit or a bonus, but there is no such column.")
    return [replace(cohort, rules=rules) for cohort in cohorts]
