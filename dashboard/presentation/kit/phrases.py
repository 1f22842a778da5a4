"""Turns of phrase that many sentences share. All of it is plain text."""

from collections.abc import Sequence

from engine.model.cohort import Absence

SAMPLE = (
    "Sample data: synthetic students, built to reproduce the category counts and picks published in "
    "Suhirman (2016). Its rules are invented, and no other figure says anything about real students."
)
WHY_NO_SCORE: dict[int, str] = {Absence.EXCUSED: "Excused", Absence.AWAITING_A_MARK: "Awaiting a mark"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined(items: Sequence[str], *, most: int = 8) -> str:
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def is_or_are(items: Sequence[object]) -> str:
    return "is" if len(items) == 1 else "are"


def agreeing(number: int, verb: str) -> str:
    """The verb as it follows that many of something: "1 student changes", "2 students change"."""
    return f"{verb}s" if number == 1 else verb


def sentences(*parts: str) -> str:
    """One paragraph, of those parts that are not empty."""
    return " ".join(filter(None, parts))


NO_YEAR = "No year"
