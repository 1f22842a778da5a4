"""The script that Streamlit runs: `streamlit run dashboard/app.py`, or simply `mdds`."""

import sys
from pathlib import Path

if (root := str(Path(__file__).parents[1])) not in sys.path:  # A checkout that was never installed.
    sys.path.insert(0, root)

from dashboard.pages.shell import show_site

show_site()
