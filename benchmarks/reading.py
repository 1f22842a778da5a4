"""How often the reader asks about a gradebook in a random layout, and whether it ever misreads one."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto

import numpy as np

from benchmarks.layouts import Gradebook, random_gradebook
from data.extraction.files import read_files
from data.extraction.problems import ReadError

_GRADEBOOKS = 3_000


class Outcome(Enum):
    RIGHT = auto()
    ASKS = auto()
    MISREAD = auto()


def outcome_of(book: Gradebook) -> Outcome:
    """A reading is right if it has just these students and components, and every percentage."""
    try:
        cohorts = read_files([("marks.csv", book.text.encode())]).cohorts
    except ReadError:
        return Outcome.ASKS
    cohort, expected = cohorts[0], np.array(book.percentages, dtype=float)
    is_right = (
        len(cohorts) == 1
        and list(cohort.students.ids) == book.ids
        and cohort.scores.shape == expected.shape
        and all(
            read.startswith(name) for read, name in zip(cohort.component_names, book.components, strict=True)
        )
        and np.allclose(cohort.scores, expected, atol=0.01, equal_nan=True)
    )
    return Outcome.RIGHT if is_right else Outcome.MISREAD


def random_layouts() -> Iterator[str]:
    outcomes = Counter(outcome_of(random_gradebook(seed)) for seed in range(_GRADEBOOKS))
    yield f"Of {_GRADEBOOKS:,} gradebooks in random layouts:"
    for outcome in Outcome:
        yield f"  {outcome.name.lower()}: {outcomes[outcome]:,} ({outcomes[outcome] / _GRADEBOOKS:.1%})"
