"""Joining two lists of one cohort's components."""

from collections.abc import Iterator
from dataclasses import replace

from data.joining.differences import Clash
from engine.model.cohort import Cohort
from engine.model.component import Component


def joined_components(
    earlier: Cohort, later: Cohort, columns: list[int], *, corrects: bool
) -> tuple[Component, ...]:
    """The components of both, under their earlier names. `columns` places the later ones."""
    components = list(earlier.components)
    for column, new in zip(columns, later.components, strict=True):
        if column == len(components):
            components.append(new)
            continue
        old = components[column]
        weighted = new if corrects or old.weight is None else old
        components[column] = replace(
            old,
            weight=weighted.weight,
            weight_is_typed=weighted.weight_is_typed,
            platform_id=new.platform_id or old.platform_id,
            maximum_is_assumed=old.maximum_is_assumed
            and (new.maximum_is_assumed or new.maximum != old.maximum),
        )
    return tuple(components)


def amended_components(earlier: Cohort, components: tuple[Component, ...]) -> Iterator[Clash]:
    """Each maximum or weight that the earlier cohort had, and that is another now."""
    for old, new, is_unmarked in zip(earlier.components, components, earlier.unmarked, strict=False):
        if old.maximum != new.maximum and not is_unmarked:
            yield Clash("", f"Maximum of {old.name}", f"{old.maximum:g}", f"{new.maximum:g}")
        if old.weight is not None and old.weight != new.weight:
            yield Clash(
                "",
                f"Weight of {old.name}",
                f"{old.weight:g}",
                "none" if new.weight is None else f"{new.weight:g}",
            )
