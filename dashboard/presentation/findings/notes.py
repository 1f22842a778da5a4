"""How notes and reasons read in the papers."""

import re
from collections.abc import Iterable

from data.language.text import squash
from engine.model.note import Note
from engine.model.student import Roster, student_key

_WORD, _SOMEONE, _DIGITS_OF_A_MARK = re.compile(r"[\w.+-]+@[\w.-]*\w|\w+"), "[student]", 3
_SEVERAL = re.compile(r"\[student\]([ '’-]\[student\])+")
# In lower case, these are likelier to be English than someone's name.
_ALSO_PLAIN_WORDS = {"a", "an", "do", "he", "in", "mark", "marks", "may", "no", "on", "s", "so", "to", "will"}


def without_students(text: str, rosters: Iterable[Roster]) -> str:
    """The text, with "[student]" for every name, ID or address of anyone on these class lists."""
    details = (
        detail for each in rosters for detail in (*each.ids, *each.names, *each.emails, *each.usernames)
    )
    telling = {_plain(word) for detail in details for word in _WORD.findall(detail)}

    def replaced(word: re.Match[str]) -> str:
        is_a_mark = word[0].isdecimal() and len(word[0]) <= _DIGITS_OF_A_MARK
        is_telling = _plain(word[0]) in telling and word[0] not in _ALSO_PLAIN_WORDS and not is_a_mark
        return _SOMEONE if is_telling else word[0]

    return _SEVERAL.sub(_SOMEONE, _WORD.sub(replaced, text))


def _plain(word: str) -> str:
    """As it is typed in haste: in any case, and with no accents or leading zeros."""
    return student_key(squash(word))


def signed(note: Note) -> str:
    return f"{note.text} ({note.who}, {note.when.astimezone():%Y-%m-%d})"
