"""`mdds undo`."""

from argparse import Namespace

from dashboard.command.inputs import note
from dashboard.department import undoing
from dashboard.department.desk import Desk


def undo(desk: Desk, options: Namespace) -> None:
    note([undoing.undo_last(desk)])
