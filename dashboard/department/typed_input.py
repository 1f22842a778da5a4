"""Reading what is typed into a box."""

import re
from collections.abc import Sequence

import numpy as np

from data.formats.cells import parse_number
from data.language.text import shorten, squash, tidy, words
from engine.findings.summary import Summary
from engine.model.errors import InputError
from engine.model.identity import name_key
from engine.model.years import year_key
from engine.numeric.arrays import Flags


def typed_number(text: str, what: str) -> float | None:
    """The number, with a point or a comma for its decimal mark; None for an empty box."""
    if not (text := tidy(text).removesuffix("%").strip()):
        return None
    number = parse_number(text, lambda: None)
    if number is None or number < 0:
        raise InputError(f"{what} must be a number, 0 or more, such as 40 or 33.3. “{shorten(text)}” is not.")
    return number


def typed_signed_number(text: str, what: str) -> float:
    """A number that may be under 0; 0 for an empty box."""
    text = text.strip().replace("−", "-")
    size = typed_number(text.lstrip("+-"), what) or 0
    return -size if text.startswith("-") else size


def as_typed(number: float | None) -> str:
    """The text to put in a box, which reads back as the same number."""
    return "" if number is None else f"{number:.12g}"


def matching_labels(labels: Sequence[str], search: str) -> Flags:
    """Which students' labels a search finds; all of them, if it is empty."""
    if not (wanted := words(search)):
        return np.array([search.strip() in label for label in labels], dtype=bool)
    # "S1" finds S1 alone, though S10 to S19 hold it too.
    whole = [set(wanted) <= set(words(label)) for label in labels]
    return np.array(
        whole if any(whole) else [all(word in squash(label) for word in wanted) for label in labels],
        dtype=bool,
    )


def cohort_matches(summary: Summary, search: str) -> bool:
    """Whether a search's words are in the course's name, any spelling of its year, or one component."""
    year = year_key(summary.year)
    # 2025/26 is also found by 2026.
    span = re.search(r"(\d\d)\d\d/(\d\d)", year)
    about = f"{name_key(summary.course)} {squash(summary.course)} {year} {span[1] + span[2] if span else ''}"
    left = [word for word in year_key(name_key(tidy(search))).split() if word not in about]
    return not left or any(all(word in name_key(name) for word in left) for name in summary.components)
