"""What an upload holds, and what saving it would change."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dashboard.presentation.kit.phrases import counted, joined, sentences
from dashboard.presentation.kit.rounding import as_mark
from dashboard.presentation.results.rule_sentences import MISFITS
from data.joining.changes import Change
from data.joining.merging import Merged, describe_unmatched
from engine.model.cohort import Cohort


def contents(cohort: Cohort) -> str:
    scores = counted(int((~np.isnan(cohort.scores)).sum()), "score")
    return (
        f"{counted(len(cohort.students), 'student')}, "
        f"{counted(len(cohort.components), 'component')}, {scores}"
    )


def extent(planned: Change) -> str:
    """How much a change does, in counts alone."""
    if planned.merged and not planned.swapped:
        return f"{counted(planned.merged.filled, 'score')} added and {len(planned.merged.clashes):,} changed"
    return contents(planned.result)


def change(planned: Change) -> list[str]:
    title, stored, merged = planned.result.title, planned.stored, planned.merged
    if stored is None:
        return [sentences(f"{title}: new, with {extent(planned)}.", _about_rules(planned))]
    if planned.changes_nothing:
        return [f"{title}: already saved, with nothing new."]
    if merged and not planned.swapped:
        added = f"New components: {joined(merged.new_components)}." if merged.new_components else ""
        return [
            sentences(f"{title}: {extent(planned)}.", added, _about_totals(merged), _about_rules(planned)),
            *describe_unmatched(merged),
        ]
    why = "" if merged else "They cannot be joined, since one has no student IDs or names."
    found = [
        sentences(
            f"{title}: what is saved ({contents(stored)}) gives way to {extent(planned)}.",
            why,
            _about_rules(planned),
        )
    ]
    if gone := [name for name in stored.component_names if name not in planned.result.component_names]:
        found.append(f"Components that go: {joined(gone)}.")
    return found + (describe_unmatched(merged) if merged else [])


def _about_rules(planned: Change) -> str:
    if planned.stored:
        if planned.stored.rules == planned.result.rules:
            return ""
        return (
            "It gets other rules."
            if planned.result.rules
            else "Its rules go too, as they name what the file lacks."
        )
    if planned.rules_misfit:
        return f"The year before's rules are not put in force, since {MISFITS[planned.rules_misfit]}."
    return "It takes the rules of the year before." if planned.result.rules else ""


def _about_totals(merged: Merged) -> str:
    return sentences(
        f"The file's total or grade changes for {counted(merged.totals_updated, 'student')}."
        if merged.totals_updated
        else "",
        (
            f"For {counted(merged.totals_dropped, 'student')} the saved total is dropped, "
            f"as it is from before these marks."
        )
        if merged.totals_dropped
        else "",
    )


def edits(old: Cohort, new: Cohort) -> str:
    found = [f"Now called {new.title}."] if new.title != old.title else []
    for before, after in zip(old.components, new.components, strict=True):
        if after.name != before.name:
            found.append(f"{before.name} is now called {after.name}.")
        if after.weight != before.weight:
            found.append(
                f"{after.name} has "
                f"{'no weight' if after.weight is None else f'a weight of {as_mark(after.weight)}'}."
            )
        if after.switched_off != before.switched_off:
            found.append(f"{after.name} {'no longer takes' if after.switched_off else 'takes'} part.")
    return " ".join(found)


def repaired(copies: Sequence[Path]) -> str:
    return (
        "The workspace file was damaged, and has been rebuilt from all that could be read. The damaged file "
        f"is kept as {joined([str(each) for each in copies])}: once nothing is missing, delete it."
    )


def what_is_loaded(saved: int, unsaved: int, *, can_save: bool) -> str:
    shut = (
        ""
        if can_save
        else (
            "You are here as a guest, so nothing is kept after your visit. "
            "Saved grades open only at the link that the dashboard prints for its owner."
        )
    )
    parts = [
        f"{counted(count, 'cohort')} {how}"
        for count, how in ((saved, "saved"), (unsaved, "open but not saved"))
        if count
    ]
    if not parts:
        return sentences("None of your own grades are loaded yet, so the pages show the sample.", shut)
    return sentences(f"You have {joined(parts)}.", shut)
