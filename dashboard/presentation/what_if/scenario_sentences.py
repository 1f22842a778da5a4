"""The settings in force, and what changing them does."""

from dashboard.presentation.kit.phrases import agreeing, counted, joined, sentences
from engine.domination.analysis import Analysis
from engine.domination.scenario import SHIFTS, MovedCut, Moves, answer_of
from engine.model.binning import Binning
from engine.model.settings import Missing, Settings

ABSENT_SCORES = {
    Missing.CATEGORY: "A category of their own",
    Missing.ZERO: "Counted as zero, unless excused",
    Missing.DROP: "Leave out those students",
}


def cuts_in_words(binning: Binning) -> str:
    return ", ".join(f"{cut:g}" for cut in binning.cuts)


def categories(binning: Binning) -> str:
    named = zip(binning.names, binning.ranges, strict=False)
    return ", ".join([f"{name} ({span})" for name, span in named] or binning.ranges)


def describe_settings(settings: Settings) -> list[str]:
    found = [f"Categories: {categories(settings.binning)}. A category starts at its cut."]
    found += [f"In {name}: {categories(binning)}." for name, binning in settings.overrides]
    if settings.round_scores:
        found.append("Scores are rounded first, halves up.")
    found += [
        f"Absent scores: {ABSENT_SCORES[settings.missing].lower()}.",
        f"Pass mark: {settings.pass_mark:g}.",
    ]
    return found


def settings_changed(old: Settings, new: Settings) -> str:
    """What is said of the new settings, and was not of the old."""
    found = [line for line in describe_settings(new) if line not in describe_settings(old)]
    return " ".join(found) or "Rounding, a component's own cuts, or which components take part."


def beyond_the_cuts(settings: Settings) -> str:
    """A reminder of whatever else is in force, and would be easy to forget."""
    own = joined([name for name, _ in settings.overrides], most=3)
    return sentences(
        f"Other cuts for {own}." if own else "",
        "Scores are rounded." if settings.round_scores else "",
        f"Absent scores: {ABSENT_SCORES[settings.missing].lower()}."
        if settings.missing is not Missing.CATEGORY
        else "",
        f"Left out: {joined(settings.excluded, most=3)}." if settings.excluded else "",
    )


def what_changes(baseline: Analysis, scenario: Analysis, moves: Moves) -> str:
    if baseline.settings == scenario.settings:
        return "These are the settings that every page uses. Move a cut, and see whether the answer holds."
    old, new = answer_of(baseline), answer_of(scenario)
    found = [_change("pick", old.pick, new.pick)]
    if baseline.evidence.strength != scenario.evidence.strength and old.pick and new.pick:
        found.append(f"The evidence goes from {baseline.evidence.strength} to {scenario.evidence.strength}.")
    found.append(_change("best separator", old.best_separator, new.best_separator))
    category, cluster = int(moves.changed_category.any(axis=1).sum()), int(moves.changed_cluster.sum())
    moved = f"{counted(category, 'student')} {agreeing(category, 'change')} category"
    return " ".join([*found, f"{moved}, and {cluster:,} {agreeing(cluster, 'change')} cluster."])


def _change(what: str, old: str | None, new: str | None) -> str:
    if old == new:
        return f"The {what} stays {old}." if old else f"There is still no {what}."
    return f"The {what} changes from {old or 'none'} to {new or 'none'}."


def how_robust(analysis: Analysis, moved: tuple[MovedCut, ...]) -> str:
    now = answer_of(analysis)
    tried = [
        (abs(shift), each.cut, answer)
        for each in moved
        for shift, answer in zip(SHIFTS, each.answers, strict=True)
        if shift and answer
    ]

    def verdict(what: str, own: str | None, changed: list[tuple[int, float]]) -> str:
        subject = f"the {what} ({own})" if own else f"having no {what}"
        if not changed:
            return f"{subject} holds in all {len(tried)} moves"
        points, cut = min(changed)
        return (
            f"{subject} holds in {len(tried) - len(changed)} of {len(tried)} moves, and first changes when "
            f"the cut at {cut:g} moves {counted(points, 'point')}"
        )

    pick = verdict("pick", now.pick, [(s, cut) for s, cut, a in tried if a.pick != now.pick])
    moves_of_separator = [(s, cut) for s, cut, a in tried if a.best_separator != now.best_separator]
    separator = verdict("best separator", now.best_separator, moves_of_separator)
    return f"Moving each cut by up to {max(SHIFTS)} points, {pick}; {separator}."


def cohorts_changed(titles: list[str], of_all: int) -> str:
    if not titles:
        return f"The answer stays the same in all {counted(of_all, 'cohort')}."
    return f"The answer changes in {len(titles):,} of {counted(of_all, 'cohort')}: {joined(titles, most=4)}."
