"""Nearly everyone is in one category of a component: `observed` of `reference`, in the category `detail`."""

from collections.abc import Iterator

from engine.domination.analysis import Analysis
from engine.findings.observation import FEWEST_SCORES, FindingKind, Observation

CROWDED_SHARE = 0.9


def crowded_categories(analysis: Analysis) -> Iterator[Observation]:
    table = analysis.table
    for component, name in enumerate(table.names):
        counts = table.counts(component)[1:]
        most, scored = int(counts.max()), int(counts.sum())
        if scored >= FEWEST_SCORES and most > CROWDED_SHARE * scored:
            label = table.labels[component][1 + int(counts.argmax())]
            yield Observation(
                FindingKind.CROWDED, name, most, scored, 6 * (most / scored - 0.85), detail=label
            )
