"""Years are text, but `2023-24` and `2023/2024` are one year, and years sort in time."""

import re
from functools import lru_cache

_SPAN = re.compile(r"(?<!\d)(19|20)?(\d\d) ?[-/–—_] ?(?:19|20)?(\d\d)(?!\d)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CALENDAR_TERMS = (
    "winter|hiver",
    "spring|printemps|primavera",
    "summer|sommer|verano",
    "fall|autumn|automne",
)
_ACADEMIC_TERMS = ("fall|autumn|automne|ganjil|gasal", "winter|hiver", "spring|genap", "summer|sommer|pendek")


def _usual_spelling(span: re.Match[str]) -> str:
    century, first, second = span.groups()
    consecutive = (int(first) + 1) % 100 == int(second)
    return f"{century or 20}{first}/{second}" if consecutive else span[0]


@lru_cache(maxsize=4096)
def year_key(year: str) -> str:
    """The same text for every spelling of one year."""
    return _SPAN.sub(_usual_spelling, year.casefold().strip())


@lru_cache(maxsize=4096)
def year_order(year: str) -> tuple[int, int, str]:
    """A sort key. A year that holds no date comes first."""
    key = year_key(year)
    start = _YEAR.search(key)
    terms = _ACADEMIC_TERMS if _SPAN.search(key) else _CALENDAR_TERMS
    term = next((place for place, words in enumerate(terms) if re.search(words, key)), -1)
    return int(start[0]) if start else 0, term, key
