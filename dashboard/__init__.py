"""What people touch: the command, pages, figures, wording and reports."""

__version__ = "0.3.0"
