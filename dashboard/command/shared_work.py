"""The same work on many cohorts or findings, shared between this process and the workers.

Each one's result depends on it alone, so it is the same whichever process works it out.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import compress
from typing import Generic, NamedTuple, TypeVar

from dashboard.command.selection import Selection
from dashboard.command.workers import Workers
from data import progress
from engine.model.cohort import Cohort, by_course
from engine.results.grading import mark_sheets
from engine.results.mark_sheet import MarkSheet

Subject = TypeVar("Subject")
Result = TypeVar("Result")

COUNT_WORTH_SHARING = 500
_BATCH = 10
_SCORES_IN_A_SHARED_BATCH = 1_000_000  # Larger ones stay here, so that only one is in hand at a time.


class SharedWork(Generic[Subject, Result]):
    """`work` must be picklable, and `what` names it in the progress bar.

    `scores_in` says how many scores go with a subject to another process.
    """

    def __init__(
        self,
        workers: Workers,
        work: Callable[[Subject], Result],
        what: str,
        scores_in: Callable[[Subject], int],
    ) -> None:
        self._workers, self._work, self._what, self._scores_in = workers, work, what, scores_in
        self._sent: dict[Subject, tuple[Future[list[Result]], int]] = {}

    def results(self, subjects: Sequence[Subject]) -> list[Result]:
        """The result for each. An error is always that of the first to have one."""
        if len(subjects) >= COUNT_WORTH_SHARING:
            self._workers.start()
        done = dict[Subject, Result]()
        with progress.stage(self._what, len(subjects)) as advance:
            with suppress(Exception):  # It is met again below, in its turn.
                for subject in self._left_to_us(subjects, advance):
                    done[subject] = self._work(subject)
                    advance(1)
            return [done[each] if each in done else self._from_the_workers(each) for each in subjects]

    def _left_to_us(self, subjects: Sequence[Subject], advance: Callable[[int], object]) -> Iterator[Subject]:
        """Those of each batch for which the workers have no room when its turn comes, and of the last."""
        for start in range(0, len(subjects), _BATCH):
            batch = subjects[start : start + _BATCH]
            if start + _BATCH < len(subjects) and self._send(batch):
                advance(len(batch))
            else:
                yield from batch

    def _send(self, batch: Sequence[Subject]) -> bool:
        if sum(map(self._scores_in, batch)) > _SCORES_IN_A_SHARED_BATCH:
            return False
        if future := self._workers.take(partial(_each, self._work, batch)):
            self._sent |= {subject: (future, position) for position, subject in enumerate(batch)}
        return future is not None

    def _from_the_workers(self, subject: Subject) -> Result:
        """Or from here, if its batch met an error, or its process was killed for want of memory."""
        future, position = self._sent.get(subject, (None, 0))
        return future.result()[position] if future and not future.exception() else self._work(subject)


def on_mark_sheets(
    workers: Workers, chosen: Selection, work: Callable[[MarkSheet], Result], what: str
) -> list[Result]:
    """The result for each chosen cohort. A course's years go to one process together."""
    if len(chosen.cohorts) >= COUNT_WORTH_SHARING:
        workers.start()
    wanted = set(chosen.cohorts)
    courses = [
        _Course(tuple(years), tuple(year in wanted for year in years))
        for years in by_course([*chosen.cohorts, *chosen.other_years])
    ]
    on_a_course = partial(_on_a_course, work=work, department_pass_mark=chosen.department_pass_mark)
    shared = SharedWork(
        workers, on_a_course, what, lambda course: sum(year.scores.size for year in course.years)
    )
    results: dict[Cohort, Result] = {}
    for course, own in zip(courses, shared.results(courses), strict=True):
        results |= zip(compress(course.years, course.wanted), own, strict=True)
    return [results[cohort] for cohort in chosen.cohorts]


class _Course(NamedTuple):
    years: tuple[Cohort, ...]
    wanted: tuple[bool, ...]


def _on_a_course(
    course: _Course, work: Callable[[MarkSheet], Result], department_pass_mark: float | None
) -> list[Result]:
    return list(map(work, compress(mark_sheets(course.years, department_pass_mark), course.wanted)))


def _each(work: Callable[[Subject], Result], batch: Sequence[Subject]) -> list[Result]:
    return list(map(work, batch))
