"""What an upload holds, and what saving it would change."""

import numpy as np

from dashboard.presentation.kit.phrases import counted, joined
from data.joining.changes import Change
from data.joining.merging import describe_unmatched
from engine.model.cohort import Cohort


def contents(cohort: Cohort) -> str:
    scores = counted(int((~np.isnan(cohort.scores)).sum()), "score")
    return f"{counted(len(cohort.ids), 'student')}, {counted(len(cohort.components), 'component')}, {scores}"


def change(planned: Change) -> list[str]:
    title, stored, merged = planned.result.title, planned.stored, planned.merged
    if stored is None:
        return [f"{title}: new, with {contents(planned.result)}."]
    if planned.changes_nothing:
        return [f"{title}: already saved, with nothing new."]
    if planned.swapped:
        why = "" if merged else " They cannot be joined, since one has no student IDs or names."
        gone = [name for name in stored.component_names if name not in planned.result.component_names]
        found = [f"{title}: what is saved ({contents(stored)}) gives way to {contents(planned.result)}.{why}"]
        found += [f"Components that go: {joined(gone)}."] * bool(gone)
    else:
        assert merged is not None
        parts = [f"{counted(merged.filled, 'score')} added", f"{len(merged.clashes):,} changed"]
        added = f" New components: {joined(merged.new_components)}." if merged.new_components else ""
        found = [f"{title}: {' and '.join(parts)}.{added}"]
    return found + (describe_unmatched(merged) if merged else [])


def what_is_loaded(saved: int, unsaved: int, *, can_save: bool) -> str:
    shut = (
        "" if can_save else " Other computers can reach this dashboard, so nothing is kept after your visit."
    )
    if not saved + unsaved:
        return f"None of your own grades are loaded yet, so the pages show the sample.{shut}"
    parts = [f"{counted(saved, 'cohort')} saved"] * bool(saved)
    parts += [f"{counted(unsaved, 'cohort')} open for this visit only"] * bool(unsaved)
    return f"You have {joined(parts)}.{shut}"
