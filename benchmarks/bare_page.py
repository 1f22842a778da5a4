"""The What-if page's baseline: the same slider and the same figures, ready-made, and nothing else."""

import json
import os
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from dashboard.department.desk import Desk
from dashboard.pages.kit.sliders import live_sliders
from dashboard.pages.state.visit import start_visit
from dashboard.presentation.kit.plotting import Figure


@st.cache_resource
def ready_made() -> dict[str, list[Figure]]:
    by_cut = json.loads(Path(os.environ["READY_MADE_FIGURES"]).read_text())
    return {cut: [go.Figure(each, skip_invalid=True) for each in figures] for cut, figures in by_cut.items()}


st.set_page_config(layout="wide")
start_visit(Desk.of_guest)
st.title("Bare page")
cuts = st.session_state.get("cuts", [21, 41, 61, 81])
live_sliders("Cut", cuts, lambda moved: st.session_state.update(cuts=moved))
for number, figure in enumerate(ready_made()[f"{cuts[2]:g}"]):
    st.plotly_chart(figure, key=str(number), config={"displayModeBar": False})
