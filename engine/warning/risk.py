"""Each student's risk of struggling, by logistic regression, and an honest measure of how well that does."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.model.cohort import Cohort
from engine.model.errors import InputError
from engine.numeric.arrays import Flags, Floats, ratio
from engine.numeric.sampling import stratified_folds
from engine.results.mark_sheet import MarkSheet
from engine.warning.known_work import KnownWork, known_work
from engine.warning.outcomes import Outcome, check_no_leak

STUDENTS_TO_LEARN_FROM = 30
FOLDS = 5
USEFUL_AUC = 0.6
_LOOSENESS = 10.0  # Standings span only 1, so the usual penalty of 1 would flatten every risk.


@dataclass(frozen=True)
class Accuracy:
    """Measured on the later year `tested_on`; or, if that is None, on students held out of the same year.

    `usual` is the share who struggled, and so the precision of flagging everyone.
    """

    precision: float
    recall: float
    auc: float
    usual: float
    beats_a_guess: bool
    tested_on: str | None


@dataclass(frozen=True, eq=False, repr=False)
class Risks:
    """For each student. `pulls` is how much each component adds to their risk. NaN where nothing is known."""

    work: KnownWork
    risks: Floats
    pulls: Floats
    flagged: Flags


@dataclass(frozen=True, eq=False, repr=False)
class EarlyWarning:
    learned_from: KnownWork
    outcome: Outcome
    model: Any
    accuracy: Accuracy

    def risks_in(self, cohort: Cohort) -> Risks:
        work = known_work(cohort, self.learned_from.names, self.learned_from)
        risks = np.where(work.says_nothing, np.nan, self.model.predict_proba(work.features)[:, 1])
        pulls = sum(np.hsplit(work.features * self.model.coef_[0], 2), np.zeros(work.missed.shape))
        usual = float(self.outcome.struggled[self.outcome.known].mean())
        return Risks(work, risks, pulls, is_high(risks, usual) & self.accuracy.beats_a_guess)


def learn_warning(
    sheet: MarkSheet,
    inputs: Sequence[str],
    outcome_of: Callable[[MarkSheet], Outcome],
    later_years: Iterable[MarkSheet] = (),
) -> EarlyWarning:
    """It is judged on the first of `later_years` that is finished, and has enough outcomes."""
    if not inputs:
        raise InputError("Choose at least one component that is known so far.")
    work = known_work(sheet.cohort, inputs)
    outcome = outcome_of(sheet)
    features, struggled = _examples(work, outcome)
    model, usual = _fit(features, struggled), float(struggled.mean())
    for later in later_years:
        with suppress(InputError):
            theirs = outcome_of(later)
            if not later.progress.is_under_way or not theirs.made_from:
                unseen, truth = _examples(known_work(later.cohort, inputs, work), theirs)
                accuracy = _accuracy(model.predict_proba(unseen)[:, 1], truth, usual, later.cohort.year)
                return EarlyWarning(work, outcome, model, accuracy)
    fold_of, risks = stratified_folds(struggled, FOLDS), np.empty(len(struggled))
    for held_out in (fold_of == fold for fold in range(FOLDS)):
        risks[held_out] = _fit(features[~held_out], struggled[~held_out]).predict_proba(features[held_out])[
            :, 1
        ]
    return EarlyWarning(work, outcome, model, _accuracy(risks, struggled, usual, None))


def _examples(work: KnownWork, outcome: Outcome) -> tuple[Floats, Flags]:
    check_no_leak(work.cohort, work.names, outcome)
    struggled = outcome.struggled[outcome.known]
    poor, fine = int(struggled.sum()), int((~struggled).sum())
    if poor + fine < STUDENTS_TO_LEARN_FROM or min(poor, fine) < FOLDS:
        raise InputError(
            f"In {work.cohort.year or work.cohort.course}, {poor} struggled and {fine} did not, "
            f"which is too few to learn from. "
            f"It takes {STUDENTS_TO_LEARN_FROM} students, with at least {FOLDS} of each."
        )
    return work.features[outcome.known], struggled


def _fit(features: Floats, struggled: Flags) -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(C=_LOOSENESS, max_iter=500).fit(features, struggled)


def _accuracy(risks: Floats, struggled: Flags, usual: float, tested_on: str | None) -> Accuracy:
    from sklearn.metrics import roc_auc_score

    flagged, auc = is_high(risks, usual), float(roc_auc_score(struggled, risks))
    caught, poor, fine = (flagged & struggled).sum(), struggled.sum(), (~struggled).sum()
    by_chance = 0.5 + 2 * np.sqrt((poor + fine + 1) / (12 * poor * fine))  # Two standard errors of a guess.
    return Accuracy(
        precision=float(ratio(caught, flagged.sum())),
        recall=float(caught / poor),
        auc=auc,
        usual=float(struggled.mean()),
        beats_a_guess=bool(auc >= max(USEFUL_AUC, by_chance)),
        tested_on=tested_on,
    )


def is_high(risk: Floats | float, usual: float) -> Flags:
    """Above the cohort's own rate, and either twice that rate or at least even odds."""
    return np.asarray((risk > usual + 0.01) & (risk >= min(2 * usual, 0.5)))
