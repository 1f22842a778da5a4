"""Correcting how a sheet was read: its header row, and each column's role, maximum and weight."""

import pandas as pd
import streamlit as st

from dashboard.department.typed_input import as_typed, typed_number
from dashboard.department.uploads import Role, Upload, UploadedSheet, column_choices
from dashboard.pages.kit import show
from dashboard.pages.state.visit import bound, current_visit, entered
from dashboard.presentation.keeping.upload_tables import top_of_sheet

_LABEL, _ROLE, _MAXIMUM, _WEIGHT, _WHY = "label", "role", "maximum", "weight", "why"


def view(upload: Upload, sheet: UploadedSheet) -> None:
    layout = sheet.reading.layout

    def move_header(row: int) -> None:
        upload.answer(sheet, header_row=row - 1, roles={}, components=())

    with st.expander(
        "Correct the header row, columns, maxima or weights", expanded=not sheet.reading.is_table
    ):
        show.caption("The top of the sheet, as it is:")
        show.long_table(top_of_sheet(sheet.grid))
        row = bound(f"header {sheet.key}", layout.header_row + 1 if layout else None, move_header)
        st.number_input(
            "The headings are in row", 1, sheet.grid.height, None, required=True, width=220, **row
        )
        if layout:
            _columns(upload, sheet)


def _columns(upload: Upload, sheet: UploadedSheet) -> None:
    answers, columns = sheet.answers, column_choices(sheet)
    key = f"columns {sheet.key} {hash(repr(answers))}"

    def store() -> None:
        roles, maxima, weights = dict(answers.roles), dict(answers.maxima), dict(answers.weights)
        for position, edit in entered(key)["edited_rows"].items():
            column = columns[int(position)]
            if _ROLE in edit:
                roles[column.position] = Role(edit[_ROLE])
            if _MAXIMUM in edit and column.role is Role.SCORES:
                maxima[column.name] = typed_number(edit[_MAXIMUM] or "", "A maximum") or 0
            if _WEIGHT in edit and column.role is Role.SCORES:
                weights[column.name] = typed_number(edit[_WEIGHT] or "", "A weight")
        upload.answer(
            sheet, roles=roles, maxima={name: top for name, top in maxima.items() if top}, weights=weights
        )

    st.data_editor(
        pd.DataFrame(
            [
                (
                    each.label,
                    each.role.value,
                    as_typed(each.maximum),
                    as_typed(each.weight),
                    each.why_left_out,
                )
                for each in columns
            ],
            columns=[_LABEL, _ROLE, _MAXIMUM, _WEIGHT, _WHY],
        ),
        column_config={
            _LABEL: "Column",
            _ROLE: st.column_config.SelectboxColumn(
                "Holds", options=[role.value for role in Role], required=True
            ),
            _MAXIMUM: "Out of",
            _WEIGHT: "Weight",
            _WHY: "Why it is left out",
        },
        disabled=[_LABEL, _WHY],
        hide_index=True,
        placeholder="",
        key=key,
        on_change=current_visit().action(store),
    )
    st.caption("Double-click a cell to change it.")
