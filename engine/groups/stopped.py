"""Who has stopped handing in work."""

import numpy as np

from engine.domination.analysis import Analysis
from engine.numeric.arrays import Flags
from engine.results.progress import mostly_unmarked

_FEWEST_MISSED = 2
_ONE_PIECE_IN = 3


def missed_work(analysis: Analysis) -> Flags:
    """For each student and component of the table, whether work that was due was not handed in.

    Work is due once most of the class has a mark for it. Excused or unmarked work is not missed.
    """
    cohort = analysis.cohort
    missed = cohort.unexcused & ~mostly_unmarked(cohort)
    return np.asarray(missed[np.ix_(analysis.participation.rows, analysis.participation.columns)])


def have_stopped(analysis: Analysis) -> Flags:
    """For each student of the table, whether they missed two or more pieces, and a third of their work.

    It does not ask which pieces, since a file's columns are often in no order of time.
    """
    missed = missed_work(analysis).sum(axis=1)
    cells = np.ix_(analysis.participation.rows, analysis.participation.columns)
    handed_in = (~np.isnan(analysis.cohort.scores[cells])).sum(axis=1)
    return np.asarray((missed >= _FEWEST_MISSED) & (_ONE_PIECE_IN * missed >= missed + handed_in))
