"""What scaling a component does."""

from dashboard.presentation.kit.listing import Column, Listing
from dashboard.presentation.kit.phrases import counted, joined
from dashboard.presentation.kit.rounding import Style, as_average, as_mark
from engine.numeric.arrays import known_mean
from engine.results.mark_sheet import Source
from engine.results.scaling import Add, Match, Multiply, Piecewise, Rescored, Scaling
from engine.results.statistics import Outcomes, outcomes_of


def what_was_done(scaling: Scaling, name: str) -> str:
    match scaling:
        case Add(points):
            done = (
                f"{as_mark(abs(points))} percentage points "
                f"{'added to' if points >= 0 else 'taken from'} every score in {name}"
            )
        case Multiply(factor):
            done = f"Every score in {name} multiplied by {factor:g}"
        case Match(mean, deviation):
            done = (
                f"{name} scaled to its earlier years' mean of {as_average(mean)} and standard "
                f"deviation of {as_average(deviation)}"
            )
        case Piecewise(marks, become):
            moves = [f"{as_mark(old)} becomes {as_mark(new)}" for old, new in zip(marks, become, strict=True)]
            done = f"{name} scaled so that {joined(moves, most=12)}, with straight lines between"
    return f"{done}, within 0 to 100. Absences and resit marks are as they were."


def what_it_does(scaled: Rescored) -> str:
    before, after = outcomes_of(scaled.before), outcomes_of(scaled.after)
    name = scaled.before.cohort.components[scaled.column].name
    old, new = (
        as_average(known_mean(each.cohort.scores, axis=0)[scaled.column])
        for each in (scaled.before, scaled.after)
    )
    means = (
        f"The mean of {name} stays {old}%."
        if old == new
        else f"The mean of {name} goes from {old}% to {new}%."
    )
    if before.source is Source.MEAN:
        return f"{means} To see who would pass, set the course's rules on the Course page."
    fails = (
        f"Fails stay at {before.failed:,}."
        if before.failed == after.failed
        else f"Fails go from {before.failed:,} to {after.failed:,}."
    )
    changed = len(scaled.changed)
    return f"{fails} The grade or result changes for {counted(changed, 'student')}. {means}"


def before_and_after(scaled: Rescored) -> Listing:
    def counts(found: Outcomes) -> list[int]:
        return [found.passed, found.failed, found.incomplete, *reversed(found.grades.values())]

    before, after = outcomes_of(scaled.before), outcomes_of(scaled.after)
    return Listing(
        Column(
            "Students",
            ["Passed", "Failed", "Incomplete", *(f"Grade {name}" for name in reversed(before.grades))],
        ),
        Column("Before", counts(before), Style.COUNT),
        Column("After", counts(after), Style.COUNT),
    )
