"""Every choice that affects an analysis, as one value that can be hashed, saved and shared."""

import json
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from engine.model.binning import Binning
from engine.model.errors import InputError


class Missing(StrEnum):
    """What to do about an absent score."""

    CATEGORY = "category"
    ZERO = "zero"
    DROP = "drop"


@dataclass(frozen=True)
class Settings:
    """Components go by name, so that one value serves every cohort.

    `included` brings back components that would be left out for having few scores.
    """

    binning: Binning = field(default_factory=Binning)
    overrides: tuple[tuple[str, Binning], ...] = ()
    round_scores: bool = False
    missing: Missing = Missing.CATEGORY
    excluded: tuple[str, ...] = ()
    included: tuple[str, ...] = ()
    pass_mark: float = 50.0

    def __post_init__(self) -> None:
        if not 0 <= self.pass_mark <= 100:
            raise InputError(f"The pass mark must be from 0 to 100; {self.pass_mark:g} is not.")

    def binning_of(self, component: str | None) -> Binning:
        """The binning of one component or, for None, the shared one."""
        return next((binning for name, binning in self.overrides if name == component), self.binning)

    def with_binning(self, binning: Binning, *, component: str | None = None) -> "Settings":
        if component is None:
            return replace(self, binning=binning)
        overrides = {**dict(self.overrides), component: binning}
        return replace(self, overrides=tuple(sorted(overrides.items())))

    def without_override(self, component: str) -> "Settings":
        return replace(self, overrides=tuple(pair for pair in self.overrides if pair[0] != component))

    def also_for(self, old: str, new: str) -> "Settings":
        """Treat the component `new` as `old` is treated. Other cohorts may still have the old name."""
        excluded, included = (
            tuple(sorted({*names, new})) if old in names else names
            for names in (self.excluded, self.included)
        )
        settings, own = replace(self, excluded=excluded, included=included), dict(self.overrides)
        return settings.with_binning(own[old], component=new) if old in own and new not in own else settings

    def to_json(self) -> str:
        overrides = {name: asdict(binning) for name, binning in self.overrides}
        return json.dumps({**asdict(self), "overrides": overrides}, indent=2)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Settings":
        try:
            return cls(**{name: _FIELD_READERS[name](value) for name, value in json.loads(text).items()})
        except InputError:
            raise
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise InputError("This is not a scenario file. Download one from the What-if page.") from error


def _read_names(names: list[str]) -> tuple[str, ...]:
    return tuple(map(str, names))


def _read_binning(fields: dict[str, Any]) -> Binning:
    return Binning(tuple(map(float, fields["cuts"])), _read_names(fields.get("names", [])))


_FIELD_READERS: dict[str, Any] = {
    "binning": _read_binning,
    "overrides": lambda each: tuple(sorted((name, _read_binning(each[name])) for name in each)),
    "round_scores": {True: True, False: False}.__getitem__,
    "missing": Missing,
    "excluded": _read_names,
    "included": _read_names,
    "pass_mark": float,
}
