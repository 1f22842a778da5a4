"""Keeping text from being run as a formula when a CSV is opened in a spreadsheet."""

import re

_RISKY = re.compile(r"'*[=+\-@\t\r]")


def escape(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _RISKY.match(text, 1) else text
