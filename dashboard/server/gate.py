"""Who may see the workspace, and keeping the server from contacting any other host."""

from collections.abc import Mapping

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_SET_BY_PROXIES = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


def is_private_visit(listening_on: str | None, headers: Mapping[str, str]) -> bool:
    """With no sign-in, only a browser on this computer, with no proxy between, is the owner's."""
    named = {name.lower(): value for name, value in headers.items()}
    host = named.get("host", "localhost").lower()
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    # Streamlit lets in pages from any port of this computer; only its own may read the workspace.
    own_page = named.get("origin", host).lower().split("://")[-1] == host
    direct = not set(named) & set(_SET_BY_PROXIES)
    return listening_on in LOOPBACK_NAMES and name in LOOPBACK_NAMES and own_page and direct


def stop_address_lookups() -> None:
    """Streamlit asks an outside service for this computer's address when it meets a foreign Origin."""
    from streamlit import net_util

    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
