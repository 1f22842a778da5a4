"""Starting the dashboard's server, with the privacy settings as flags, which nothing overrides."""

import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from dashboard.server.gate import LOOPBACK_NAMES, stop_address_lookups
from data.workspace.store import Workspace
from engine.model.cohort import Cohort
from engine.model.errors import InputError

_USUAL_PORTS = range(8501, 8601)
_PRIVACY_FLAGS = {
    "browser.gatherUsageStats": "false",
    "client.disableDataExport": "true",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": "false",
    "logger.hideWelcomeMessage": "true",  # With it go Streamlit's offers to install things.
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
    if is_local:
        workspace.entries()  # A workspace that cannot be opened is reported here, not on every page.
    elif cohorts:
        raise InputError("Files cannot be opened at an address that other computers can reach.")
    else:
        print("Other computers can reach this address, so the workspace stays shut.", file=sys.stderr)
    port = _free_port(address, port)
    LAUNCH.workspace, LAUNCH.cohorts = workspace, cohorts
    stop_address_lookups()

    settings = {**_PRIVACY_FLAGS, "server.address": address, "server.headless": str(not browser).lower()}
    flags = [f"--{name}={value}" for name, value in settings.items()]
    flags += [f"--server.allowedHosts={name}" for name in (LOOPBACK_NAMES if is_local else ["*"])]
    flags += [f"--server.port={port}", "--logger.level=warning"]
    host = f"[{address}]" if ":" in address else address
    print(f"MDDS Dashboard is starting at http://{host}:{port}. Press Ctrl+C here to stop it.", flush=True)
    cli.main(["run", str(Path(__file__).parents[1] / "app.py"), *flags], prog_name="mdds")


def _free_port(address: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in _USUAL_PORTS if wanted is None else [wanted]:
        with suppress(OSError, OverflowError), socket.create_server((address, port), family=family) as probe:
            return int(probe.getsockname()[1])
    raise InputError(
        f"Port {wanted or _USUAL_PORTS[0]} at {address} is in use or not allowed. Try another --port."
    )
