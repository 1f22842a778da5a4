"""Reading what is typed into a box."""

from data.formats.cells import parse_number
from data.language.text import shorten, tidy
from engine.model.errors import InputError


def typed_number(text: str, what: str) -> float | None:
    """The number, with a point or a comma for its decimal mark; None for an empty box."""
    if not (text := tidy(text).removesuffix("%").strip()):
        return None
    number = parse_number(text, lambda: None)
    if number is None or number < 0:
        raise InputError(f"{what} must be a number, 0 or more, such as 40 or 33.3. “{shorten(text)}” is not.")
    return number


def as_typed(number: float | None) -> str:
    """The text to put in a box, which reads back as the same number."""
    return "" if number is None else f"{number:.12g}"
