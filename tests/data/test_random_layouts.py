"""A known cohort in random layouts and wordings is read rightly or asked about, and never misread."""

from collections import Counter

from benchmarks.layouts import random_gradebook
from benchmarks.reading import Outcome, outcome_of


def test_none_is_misread_and_few_are_asked_about():
    outcomes = {seed: outcome_of(random_gradebook(seed)) for seed in range(300)}
    assert [seed for seed, outcome in outcomes.items() if outcome is Outcome.MISREAD] == []
    assert Counter(outcomes.values())[Outcome.ASKS] <= 0.12 * len(outcomes)


def test_a_wrong_score_would_be_noticed():
    book = next(each for each in map(random_gradebook, range(20)) if outcome_of(each) is Outcome.RIGHT)
    book.percentages[0][0] = (book.percentages[0][0] or 0) + 1
    assert outcome_of(book) is Outcome.MISREAD
