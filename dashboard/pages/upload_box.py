"""The box that takes files. Streamlit forgets its files on a page change, so they are read at once."""

import streamlit as st

from dashboard.department.uploads import read_upload
from dashboard.pages.state.visit import Page, Visit


def view(visit: Visit, label: str) -> None:
    round_number = st.session_state.setdefault("upload round", 0)
    files = st.file_uploader(label, accept_multiple_files=True, key=f"upload {round_number}")
    if files:
        with st.spinner("Reading…"):
            read = [read_upload(file.name, file.getvalue()) for file in files]
        visit.uploads = [each for each in visit.uploads if not each.refusal] + read
        st.session_state["upload round"] += 1  # A new key empties the box.
        visit.go_to(Page.DATA)
