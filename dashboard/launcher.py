"""Starting the dashboard's server, with the privacy settings as flags, which nothing overrides."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dashboard.privacy import LOOPBACK_NAMES, stop_address_lookups
from data.workspace import Workspace
from engine.cohort import Cohort
from engine.errors import InputError

_PRIVACY_FLAGS = {
    "browser.gatherUsageStats": "false",
    "client.disableDataExport": "true",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": "false",
    "server.enableAgentApi": "false",
    "server.enableCORS": "true",
    "server.enableXsrfProtection": "true",
}


@dataclass
class Launch:
    """What the command line gives the pages, which run in the same process."""

    workspace: Workspace = field(default_factory=Workspace)
    cohorts: Sequence[Cohort] = ()


LAUNCH = Launch()


def launch(
    workspace: Workspace, cohorts: Sequence[Cohort], *, address: str, port: int | None, browser: bool
) -> None:
    from streamlit.web import cli

    is_local = address in LOOPBACK_NAMES
    if port is not None and not 0 < port < 1 << 16:
        raise InputError(f"A port is from 1 to 65535; {port} is not.")
    if is_local:
        workspace.entries()  # A workspace that cannot be opened is reported here, not on every page.
    elif cohorts:
        raise InputError("Files cannot be opened at an address that other computers can reach.")
    else:
        print("Other computers can reach this address, so the workspace stays shut.", file=sys.stderr)
    LAUNCH.workspace, LAUNCH.cohorts = workspace, cohorts
    stop_address_lookups()

    settings = {**_PRIVACY_FLAGS, "server.address": address, "server.headless": str(not browser).lower()}
    flags = [f"--{name}={value}" for name, value in settings.items()]
    flags += [f"--server.allowedHosts={name}" for name in (LOOPBACK_NAMES if is_local else ["*"])]
    flags += [f"--server.port={port}"] if port else []
    cli.main(["run", str(Path(__file__).with_name("app.py")), *flags], prog_name="mdds")
