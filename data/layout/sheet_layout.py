"""Where things are in a sheet, and what the user has said to settle what the sheet leaves open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from data.layout.platforms import Platform
from engine.model.identity import name_key
from engine.model.records import RecordKind
from engine.numeric.arrays import Ints


class Role(StrEnum):
    """What a column holds. The values are shown to the user."""

    SCORES = "Scores of one component"
    ID = "Student ID"
    USERNAME = "Username"
    EMAIL = "Email"
    OTHER_ID = "Other ID"
    NAME = "Name"
    FIRST_NAME = "First name"
    LAST_NAME = "Last name"
    SECTION = "Section or group"
    MARKER = "Marker"
    COURSE = "Course"
    YEAR = "Year"
    RESIT = "Resit marks"
    BONUS = "Bonus points"
    TOTAL = "Total"
    SUBTOTAL = "Subtotal"
    GRADE = "Grade"
    RESULT = "Result"
    IGNORED = "Leave out"
    # These belong to long sheets, which have a row per score.
    COMPONENT = "Component named in each row"
    SCORE = "Score in each row"
    MAXIMUM = "Maximum in each row"
    WEIGHT = "Weight in each row"
    EXCUSED = "Excused in each row"
    AWAITING = "Awaiting a mark in each row"
    MARKED_OUT_OF = "Original maximum in each row"
    SWITCHED_OFF = "Switched off in each row"


KEY_ROLES = (Role.ID, Role.USERNAME, Role.EMAIL, Role.OTHER_ID)
NAME_ROLES = (Role.FIRST_NAME, Role.NAME, Role.LAST_NAME)
IDENTITY_ROLES = KEY_ROLES + NAME_ROLES

MARK_ROLES = (Role.SCORES, Role.RESIT, Role.BONUS)
RECORD_ROLES = {
    Role.RESIT: RecordKind.RESIT,
    Role.BONUS: RecordKind.BONUS,
    Role.TOTAL: RecordKind.TOTAL,
    Role.SUBTOTAL: RecordKind.SUBTOTAL,
    Role.GRADE: RecordKind.GRADE,
    Role.RESULT: RecordKind.RESULT,
}


class Duplicates(StrEnum):
    FIRST = "first"
    LAST = "last"
    HIGHEST = "highest"


class OutOfRange(StrEnum):
    ABSENT = "absent"
    CLIP = "clip"


@dataclass(frozen=True)
class Answers:
    """Rows and columns count from 0. `maxima` and `weights` go by component name, in any letter case."""

    course: str = ""
    year: str = ""
    header_row: int | None = None
    roles: Mapping[int, Role] = field(default_factory=dict)
    id_column: str = ""
    components: tuple[str, ...] = ()
    maximum: float | None = None
    maxima: Mapping[str, float] = field(default_factory=dict)
    weights: Mapping[str, float | None] = field(default_factory=dict)
    absent_markers: tuple[str, ...] = ()
    duplicates: Duplicates | None = None
    out_of_range: OutOfRange | None = None

    def maximum_of(self, name: str) -> float | None:
        return next((value for key, value in self.maxima.items() if name_key(key) == name_key(name)), None)

    def weight_of(self, name: str, stated: float | None) -> float | None:
        return next((value for key, value in self.weights.items() if name_key(key) == name_key(name)), stated)

    def asks_for(self, *names: str) -> bool:
        return bool({name_key(name) for name in names} & {name_key(name) for name in self.components})


@dataclass(frozen=True)
class SheetColumn:
    """`name` is the heading without its maximum, weight or platform markings. `reason` is why it is ignored.

    Among columns of one role, the lowest `preference` is used first.
    """

    index: int
    heading: str
    role: Role
    name: str = ""
    maximum: float | None = None
    maximum_column: int | None = None
    weight: float | None = None
    reason: str = ""
    preference: int = 0
    is_total: bool = False
    parts: tuple[int, ...] = ()  # For a total that was told by its numbers, the columns that make it up.


@dataclass(frozen=True, eq=False)
class Layout:
    """`rows` hold students, and `skipped` says why other rows do not.

    `own_format` is this product's long CSV, whose scores are known to be percentages.
    """

    header_row: int
    columns: tuple[SheetColumn, ...]
    rows: Ints
    skipped: Mapping[int, str]
    platform: Platform
    own_format: bool
    course: str
    year: str

    def having(self, *roles: Role) -> list[SheetColumn]:
        return columns_having(self.columns, *roles)

    def first(self, role: Role) -> int | None:
        return next((column.index for column in self.having(role)), None)

    @property
    def is_long(self) -> bool:
        return bool(self.having(Role.COMPONENT) and self.having(Role.SCORE))


def columns_having(columns: tuple[SheetColumn, ...] | list[SheetColumn], *roles: Role) -> list[SheetColumn]:
    """In the order of `roles`, and then of preference."""
    found = [column for column in columns if column.role in roles]
    return sorted(found, key=lambda column: (roles.index(column.role), column.preference))
