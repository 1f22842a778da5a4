"""Correcting how a sheet was read: its header row, and each column's role, maximum and weight."""

from typing import Any

import pandas as pd
import streamlit as st

from dashboard.department.uploads import Upload, UploadedSheet
from dashboard.pages.kit import show
from dashboard.pages.state.visit import bound
from dashboard.presentation.keeping.upload_tables import top_of_sheet
from data.formats.grid import column_letters
from data.layout.sheet_layout import Column, Layout, Role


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
            _columns(upload, sheet, layout)


def _columns(upload: Upload, sheet: UploadedSheet, layout: Layout) -> None:
    answers = sheet.answers
    columns = [each for each in layout.columns if sheet.grid.columns[each.index].filled.any()]
    key = f"columns {sheet.key} {hash(repr(answers))}"

    def of_component(column: Column, value: float | None) -> float | None:
        return value if column.role is Role.SCORES else None

    def store() -> None:
        roles, maxima, weights = dict(answers.roles), dict(answers.maxima), dict(answers.weights)
        edits: dict[int, dict[str, Any]] = st.session_state[key]["edited_rows"]
        for position, edit in edits.items():
            column = columns[position]
            if "Holds" in edit:
                roles[column.index] = Role(edit["Holds"])
            if "Out of" in edit and column.role is Role.SCORES:
                maxima[column.name] = edit["Out of"]
            if "Weight" in edit and column.role is Role.SCORES:
                weights[column.name] = edit["Weight"]
        upload.answer(
            sheet, roles=roles, maxima={name: top for name, top in maxima.items() if top}, weights=weights
        )

    frame = pd.DataFrame(
        {
            "Column": [f"{column_letters(each.index)}: {each.heading}" for each in columns],
            "Holds": [each.role.value for each in columns],
            "Out of": [
                of_component(c, answers.maximum_of(c.name) or c.maximum or answers.maximum) for c in columns
            ],
            "Weight": [of_component(c, answers.weight_of(c.name, c.weight)) for c in columns],
            "Why it is left out": [each.reason for each in columns],
        }
    ).astype({"Out of": float, "Weight": float})
    st.data_editor(
        frame,
        column_config={
            "Holds": st.column_config.SelectboxColumn(options=[role.value for role in Role], required=True),
            "Out of": st.column_config.NumberColumn(min_value=0.01),
            "Weight": st.column_config.NumberColumn(min_value=0.0),
        },
        disabled=["Column", "Why it is left out"],
        hide_index=True,
        placeholder="",
        key=key,
        on_change=store,
    )
    st.caption("Double-click a cell to change it.")
