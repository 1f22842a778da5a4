"""What the user has said about how a course's files are read, so that it is not asked twice."""

from dataclasses import field, replace

from pydantic.dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class Habits:
    """All of it goes by name, never by position, since the next file may have another row or column.

    `headings` is the row that was said to be the header. `columns` and `rows` give the name of a role for a
    heading or a row's label. `corrections` pairs the maximum that a file stated with the right one. `scale`
    gives the percentage that a text stands for. Habits that `start_afresh` take the place of earlier ones.
    """

    headings: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    no_score: tuple[str, ...] = ()
    scale: dict[str, float] = field(default_factory=dict)
    rows: dict[str, str] = field(default_factory=dict)
    corrections: dict[str, tuple[float, float]] = field(default_factory=dict)
    choices: dict[str, str] = field(default_factory=dict)
    start_afresh: bool = False

    @property
    def lasting(self) -> "Habits":
        """Those that hold for the course's other years too. No student is named in them."""
        return replace(self, rows={}, corrections={}, choices={})

    def followed_by(self, later: "Habits") -> "Habits":
        if later.start_afresh:
            return replace(later, start_afresh=False)
        no_score = dict.fromkeys(
            (*(text for text in self.no_score if text not in later.scale), *later.no_score)
        )
        return Habits(
            later.headings or self.headings,
            self.columns | later.columns,
            tuple(no_score),
            {text: value for text, value in self.scale.items() if text not in later.no_score} | later.scale,
            self.rows | later.rows,
            self.corrections | later.corrections,
            self.choices | later.choices,
        )
