"""Students who failed two or more courses in one year."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from engine.findings.observation import FindingKind
from engine.results.mark_sheet import MarkSheet
from engine.results.transcripts import Transcript, transcripts


@dataclass(frozen=True, eq=False, repr=False)
class SeveralFails:
    """The `students` with most fails come first. Those in `sudden` passed everything the year before."""

    year: str
    students: tuple[Transcript, ...]
    sudden: frozenset[str]
    kind: ClassVar[FindingKind] = FindingKind.SEVERAL_FAILS

    @property
    def results(self) -> int:
        return sum(len(each.fails) for each in self.students)


def several_fails(
    year: str, sheets: Iterable[MarkSheet], year_before: Iterable[MarkSheet]
) -> SeveralFails | None:
    if not (students := [each for each in transcripts(sheets) if len(each.fails) > 1]):
        return None
    sudden = frozenset(each.key for each in transcripts(year_before) if each.passed_everything)
    students.sort(key=lambda each: (-len(each.fails), each.key not in sudden))
    return SeveralFails(year, tuple(students), sudden)
