"""Who is acting, and the cohorts that they can reach."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from dashboard.department.uploads import Upload
from data.sample import sample_cohorts
from data.workspace.ledger import Ledger
from data.workspace.store import Workspace, usual_folder
from data.workspace.stored_values import Deed, Entry, Event, local_user
from engine.model.cohort import CohortKey, cohort_key, cohort_title
from engine.model.course import Course
from engine.model.errors import InputError
from engine.model.identity import CohortId


class Shelf(Enum):
    """Where a cohort is kept. Only the first outlasts the program."""

    SAVED = auto()
    UNSAVED = auto()
    SAMPLE = auto()


@dataclass(frozen=True)
class CohortRef:
    """A cohort as the user saw it. An action on it is refused once it has another revision.

    `year` is the year to show, which tells an unsaved cohort from a saved one of the same name.
    """

    shelf: Shelf
    entry: Entry
    year: str

    @property
    def id(self) -> CohortId:
        return self.entry.id

    @property
    def course(self) -> str:
        return self.entry.course

    @property
    def key(self) -> CohortKey:
        return cohort_key(self.course, self.year)

    @property
    def title(self) -> str:
        return cohort_title(self.course, self.year)

    @property
    def is_damaged(self) -> bool:
        return self.entry.revision is None

    def check_against(self, ledger: Ledger) -> None:
        if ledger.entries.get(self.id) != self.entry:
            raise InputError(
                f"{self.title} was changed or deleted from elsewhere, so nothing was done. Look again."
            )


@dataclass(repr=False)
class Desk:
    """One person's place at the department. A guest has no `saved` workspace, and so cannot reach it."""

    who: str
    saved: Workspace | None
    unsaved: Workspace = field(default_factory=Workspace)
    uploads: list[Upload] = field(default_factory=list)

    @staticmethod
    def of_owner(folder: Path | None = None) -> "Desk":
        return Desk(local_user(), Workspace(folder or usual_folder()))

    @staticmethod
    def of_guest() -> "Desk":
        return Desk("guest", None)

    @property
    def home(self) -> Workspace:
        """Where this person's choices are kept."""
        return self.saved or self.unsaved

    @cached_property
    def sample(self) -> Workspace:
        workspace, courses = Workspace(), dict[str, Course]()
        with workspace.changing() as ledger:
            for cohort in sample_cohorts():
                ledger.put_cohort(cohort, courses.setdefault(cohort.course, Course(cohort.course)))
        return workspace

    def workspace(self, shelf: Shelf) -> Workspace:
        if shelf is not Shelf.SAVED:
            return self.unsaved if shelf is Shelf.UNSAVED else self.sample
        if self.saved is None:
            raise InputError("Nothing can be saved from here, since the workspace is shut.")
        return self.saved

    def record(self, ledger: Ledger, deed: Deed, subject: str = "", detail: str = "") -> None:
        ledger.record(Event(self.who, deed, subject, detail))


def by_shelf(refs: Iterable[CohortRef]) -> dict[Shelf, list[CohortRef]]:
    """The saved ones come first, since a change to them is the likeliest to be refused."""
    refs = list(refs)
    return {shelf: own for shelf in Shelf if (own := [ref for ref in refs if ref.shelf is shelf])}
