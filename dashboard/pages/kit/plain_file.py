"""An upload box for one table that is not a gradebook. The table is kept when the user changes page."""

import hashlib

import streamlit as st

from dashboard.pages.kit import show
from data.tables.categorical import PlainSheet, read_plain_sheet


def upload_plain_sheet(label: str, *, key: str) -> tuple[str, PlainSheet] | None:
    """The file's digest and its table."""
    file = st.file_uploader(label, key=key)
    if file is not None and st.session_state.get(f"{key} read", ("",))[0] != file.file_id:
        st.session_state.pop(f"{key} read", None)
        with st.spinner("Reading…"):
            digest, sheet = hashlib.sha256(file.getvalue()).hexdigest(), read_plain_sheet(file.getvalue())
        st.session_state[f"{key} read"] = file.file_id, file.name, digest, sheet
    if f"{key} read" not in st.session_state:
        return None
    _, name, digest, sheet = st.session_state[f"{key} read"]
    if file is None:
        show.caption(f"Using {name}, uploaded earlier.")
    return digest, sheet
