"""Mark sheets for pages, papers and commands. What a course's files show is worked out once."""

from collections import defaultdict
from collections.abc import Sequence

from dashboard.department import browsing, choosing
from dashboard.department.desk import CohortRef, Desk, Shelf
from data.workspace.ledger import Ledger
from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.model.years import year_order
from engine.results.course_context import CourseContext, course_contexts
from engine.results.grading import mark_sheet, mark_sheets
from engine.results.mark_sheet import MarkSheet

_CONTEXT = "context"


class Results:
    """The results of all that one person can see, as it is now."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._department_pass_mark = choosing.department_pass_mark(desk)
        self._courses: dict[Shelf, dict[str, list[CohortRef]]] = {}
        self._revisions: dict[tuple[Shelf, str], str] = {}

    def key(self, ref: CohortRef) -> str:
        """Text that stands for everything that the cohort's results depend on."""
        course = ref.shelf, ref.key.course
        if course not in self._revisions:
            self._revisions[course] = " ".join(str(year.entry.revision)[:20] for year in self._years(ref))
        return f"{ref.entry.revision} {ref.year} {self._revisions[course]} {self._pass_mark(ref)}"

    def sheets(self, refs: Sequence[CohortRef], *, hide_names: bool = False) -> list[MarkSheet]:
        """In their files' order, as `browsing.load_in_file_order` gives the cohorts."""
        cohorts = browsing.load_in_file_order(self._desk, refs, hide_names=hide_names)
        return [mark_sheet(cohort, self._context(ref)) for ref, cohort in zip(refs, cohorts, strict=True)]

    def _context(self, ref: CohortRef) -> CourseContext:
        worked_out = self._desk.workspace(ref.shelf).worked_out
        key, context = worked_out.get(ref.id, {}).get(_CONTEXT, ("", None))
        if key != self.key(ref):
            years = self._years(ref)
            if ref not in years:
                raise InputError(f"{ref.title} was changed from elsewhere just now. Look again.")
            cohorts = browsing.load_in_file_order(self._desk, years, hide_names=False)
            contexts = dict(zip(years, course_contexts(cohorts, self._pass_mark(ref)), strict=True))
            for year in (year for year in years if year.shelf is ref.shelf):
                worked_out.setdefault(year.id, {})[_CONTEXT] = self.key(year), contexts[year]
            context = contexts[ref]
        assert isinstance(context, CourseContext)
        return context

    def _pass_mark(self, ref: CohortRef) -> float | None:
        return self._department_pass_mark if ref.shelf in (Shelf.SAVED, Shelf.UNSAVED) else None

    def _years(self, ref: CohortRef) -> list[CohortRef]:
        """Its course's, in order of time. What is not saved learns from what is, but never the other way."""
        if ref.shelf not in self._courses:
            is_own = ref.shelf in (Shelf.SAVED, Shelf.UNSAVED)
            refs = browsing.own_cohorts(self._desk) if is_own else browsing.sample(self._desk, ref.shelf)
            courses = self._courses[ref.shelf] = defaultdict(list)
            for other in sorted(refs, key=lambda other: year_order(other.year)):
                if not other.is_damaged and other.shelf in (ref.shelf, Shelf.SAVED):
                    courses[other.key.course].append(other)
        return self._courses[ref.shelf][ref.key.course]


def sheets_in(ledger: Ledger, cohorts: Sequence[Cohort]) -> list[MarkSheet]:
    """The results of these cohorts, among the other years of their courses that the ledger holds."""
    courses = {cohort.key.course for cohort in cohorts}
    keys = {cohort.key for cohort in cohorts}
    entries = (entry for entry in ledger.entries.all().values() if entry.revision and entry.key not in keys)
    others = [ledger.cohort(entry) for entry in entries if entry.key.course in courses]
    return mark_sheets([*cohorts, *others], choosing.pass_mark_in(ledger))[: len(cohorts)]
