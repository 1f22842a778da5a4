"""The history of the workspace: changes, downloads and grants."""

from collections.abc import Sequence

from dashboard.presentation.kit.listing import Column, Listing
from dashboard.presentation.kit.phrases import sentences
from data.workspace.stored_values import Deed, Event

_DEEDS = {
    Deed.ADDED: "Added",
    Deed.UPDATED: "Updated",
    Deed.REPLACED: "Replaced",
    Deed.EDITED: "Edited",
    Deed.RENAMED: "Renamed",
    Deed.PUT_BACK: "Put back",
    Deed.ERASED: "Erased from",
    Deed.UNDID: "Undid:",
    Deed.REDID: "Redid:",
    Deed.SET_RULES: "Set the rules of",
    Deed.REMOVED_RULES: "Removed the rules of",
    Deed.DELETED: "Deleted",
    Deed.CHOSE_SETTINGS: "Changed the settings",
    Deed.SAVED_SCENARIO: "Saved the scenario",
    Deed.DELETED_SCENARIO: "Deleted the scenario",
    Deed.WROTE_NOTE: "Wrote a note for the papers on",
    Deed.REMOVED_NOTE: "Removed a note on",
    Deed.DECIDED: "Made a decision on",
    Deed.WITHDREW: "Withdrew a decision on",
    Deed.SIGNED_OFF: "Signed off",
    Deed.REOPENED: "Reopened",
    Deed.SET_PASS_MARK: "Set the pass mark of",
    Deed.DOWNLOADED: "Downloaded",
    Deed.GRANTED: "Gave access to",
    Deed.REVOKED: "Took access from",
    Deed.ACCEPTED: "Took up the invitation to",
    Deed.BACKED_UP: "Made a backup",
    Deed.RESTORED: "Restored the backup",
    Deed.UPGRADED: "Upgraded the workspace file",
    Deed.REPAIRED: "Found damage in",
}


def what_was_done(event: Event) -> str:
    subject = event.subject or ("the workspace file" if event.deed is Deed.REPAIRED else "")
    of_what = "of" if event.deed is Deed.CHOSE_SETTINGS and subject else ""
    return sentences(_DEEDS[event.deed], of_what, subject)


def time_of(event: Event) -> str:
    return f"{event.when.astimezone():%Y-%m-%d %H:%M}"


def history(events: Sequence[Event], *, with_files: bool = False) -> Listing:
    """A file's name may be a student's, so the log that is downloaded is not `with_files`."""
    files = [", ".join(event.files) for event in events] if with_files else []
    return Listing(
        Column("When", map(time_of, events)),
        Column("Who", (event.who for event in events)),
        Column("What", map(what_was_done, events)),
        Column("File", files) if any(files) else None,
        Column("Details", (event.detail for event in events)),
    )
