"""Every sentence, worded once for page, terminal and report alike. All of it is plain text."""

from collections.abc import Sequence

SAMPLE = (
    "Sample data: synthetic students, built to reproduce the category counts and picks published in "
    "Suhirman (2016). No other figure here says anything about real students."
)
TOTAL = "Total (unofficial)"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined(items: Sequence[str], *, most: int = 8) -> str:
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def is_or_are(items: Sequence[object]) -> str:
    return "is" if len(items) == 1 else "are"


def formatted(number: float, style: str = ".2f") -> str:
    """As Excel rounds: 0.125 shows as 0.13, and nothing as -0.00."""
    return format(number * (1 + 1e-12), f"z{style}") if style.startswith(".") else format(number, style)


def degree(value: float) -> str:
    """Never rounded up to the 0.10 that a clear pick needs, or down to 0."""
    if 0.095 <= value < 0.1:
        return f"{min(value, 0.099):.3f}"
    return formatted(value) if value >= 0.005 else f"{value:.1g}"
