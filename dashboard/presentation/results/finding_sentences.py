"""What is worth a look, in words."""

from dashboard.presentation.kit.rounding import as_count, as_figure, as_share
from engine.findings.observation import FindingKind, Observation

NOTHING_STANDS_OUT = "Nothing stands out: no crowded category, odd component, large shift or run of absences."


def finding(seen: Observation) -> str:
    name, observed, reference = seen.component, seen.observed, seen.reference
    match seen.kind:
        case FindingKind.CROWDED:
            share = f"{as_count(observed)} of {as_count(reference)} students"
            return f"{share} have {seen.detail} in {name}, so it hardly tells them apart."
        case FindingKind.ABSENCES:
            return f"{as_count(observed)} of {as_count(reference)} students have no score in {name}."
        case FindingKind.UNRELATED:
            figures = (
                f"a correlation of {as_figure(observed)} with the rest, "
                f"where they have {as_figure(reference)}"
            )
            return f"{name} does not follow the other components ({figures})."
        case FindingKind.WEIGHT:
            return (
                f"{name} has {as_share(reference)} of the weight, "
                f"but makes {as_share(observed)} of the differences between totals."
            )
    direction = "rose" if observed > reference else "fell"
    return (
        f"The mean of {name} {direction} to {as_count(observed)}%, "
        f"from {as_count(reference)}% in {seen.detail}."
    )
