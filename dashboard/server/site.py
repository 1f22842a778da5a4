"""The parts of the Streamlit app: the pages, behind the gate."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from starlette.middleware import Middleware

from dashboard.department.desk import Desk
from dashboard.pages.shell import show_site
from dashboard.server.gate import OWNER, VISITOR_HEADER, Admission, Gate, lasting_key

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")


def pages_for(owner: Desk | None) -> Callable[[], None]:
    """What Streamlit runs on each redraw. The owner has one desk in every tab; each guest gets their own."""

    def desk_of_visitor() -> Desk:
        return owner if owner and st.context.headers.get(VISITOR_HEADER) == OWNER else Desk.of_guest()

    return partial(show_site, desk_of_visitor)


def behind(admission: Admission) -> list[Middleware]:
    return [Middleware(Gate, admission)]


def key_of(owner: Desk | None) -> str | None:
    path = owner and owner.saved and owner.saved.path
    return lasting_key(path.parent) if path else None


def link(address: str, port: int, secret: str | None) -> str:
    host = f"[{address}]" if ":" in address else address
    return f"http://{host}:{port}/{secret}/" if secret else f"http://{host}:{port}/"


def for_streamlit_run() -> tuple[Callable[[], None], list[Middleware]]:
    """The pages and the gate under Streamlit's own command, whose plain address lets guests in."""
    address = st.get_option("server.address")
    owner = Desk.of_owner() if address in LOOPBACK_NAMES else None
    if key := key_of(owner):
        print(f"Your saved grades open at {link(address, st.get_option('server.port'), key)}", flush=True)
    origins = st.get_option("server.corsAllowedOrigins") if st.get_option("server.enableCORS") else ["*"]
    return pages_for(owner), behind(Admission(key, guests=True, other_origins=origins))
