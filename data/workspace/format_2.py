"""Bringing a workspace of format 2 up to date. Its rows are read as they are; it kept no undo steps."""

from data.workspace.ledger import Ledger
from data.workspace.schema import Store

FORMAT_2_TABLES = (
    Store.ENTRIES,
    Store.COURSES,
    Store.CHOICES,
    Store.PREFERENCES,
    Store.SCENARIOS,
    Store.NOTES,
    Store.SECRETS,
    Store.MEMBERS,
    Store.GRANTS,
    Store.EVENTS,
    Store.CONTENTS,
)


def upgrade_format_2(ledger: Ledger) -> None:
    """Upgrade a ledger that holds the rows of format 2, or what was read from format 1."""
    courses = ledger.courses.all()
    for entry in ledger.entries.all().values():
        if entry.revision:  # Putting it again gives it the revision that it has in this format.
            ledger.put_cohort(ledger.cohort(entry), courses[entry.course_id])
