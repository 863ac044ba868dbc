"""What this tab has chosen: a store, a run, and so on. The URL mirrors it, so links open the same view."""

import streamlit as st

from sanso.base import settings
from sanso.base.errors import redact
from sanso.workflows import drafting
from sanso.workflows.browsing import Store, connect

LINKED = ("run", "evaluation", "work", "criterion", "edit", "compare", "pair_on", "version")

_typed_uris: dict[tuple[str, str], str] = {}  # by user and address; a password in one stays in memory


def user() -> str:
    """Who has signed in, or nobody on a dashboard without sign-in."""
    return str(st.user.get("email") or st.user.get("sub") or "")


def chosen(name: str) -> str | None:
    value: str | None = st.session_state.setdefault("chosen", {}).get(name)
    return value


def choose(**values: str | None) -> None:
    st.session_state.setdefault("chosen", {}).update(values)


def choose_run(run_id: str | None, evaluation_id: str | None = None) -> None:
    st.session_state["chosen"] = {"run": run_id, "evaluation": evaluation_id}
    st.session_state.pop("preview-wanted", None)  # it was meant for the other run's works
    drafting.remember(f"run {store().name}", run_id, user=user())


def open_tab(key: str) -> str | None:
    """Which of the tabs under `key` the user opened. While they are drawn, the URL says so."""
    st.session_state["tabs-drawn"].add(key)
    name: str | None = st.session_state["tabs"].get(key)
    return name


def choose_tab(key: str, name: str) -> None:
    st.session_state["tabs"][key] = name


def read_url() -> None:
    """Take a new tab's choices from its link."""
    st.session_state["tabs-drawn"] = set()
    if "chosen" not in st.session_state:
        linked = st.query_params.to_dict()
        st.session_state["tabs"] = linked
        st.session_state["language"] = linked.get("lang")
        st.session_state["leave_out"] = linked.get("leave_out")
        st.session_state["dialog"] = "work" if linked.get("work") else None
        choose(**{name: linked.get(name) for name in LINKED})


def write_url() -> None:
    shown = {name: chosen(name) for name in LINKED} | {"lang": st.session_state.get("language")}
    shown["leave_out"] = st.session_state.get("leave_out")  # of the report, whichever run it is about
    shown |= {
        key: st.session_state["tabs"].get(key) for key in sorted(st.session_state.get("tabs-drawn", ()))
    }
    wanted = {name: value for name, value in shown.items() if value}
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)


def typed_address() -> str | None:
    """The MLflow that the user connected by hand, unless the environment names one."""
    if "address" not in st.session_state:
        st.session_state["address"] = (
            None if settings.tracking_uri() else drafting.recall(f"address {user()}")
        )
    address: str | None = st.session_state["address"]
    return address


def store() -> Store:
    address = typed_address()
    return connect(_typed_uris.get((user(), address), address) if address else None)


def switch_store(uri: str | None) -> None:
    """None is the embedded store. If the new one cannot be reached, nothing changes."""
    connect(uri)
    address = redact(uri) if uri else None
    if uri and address:
        _typed_uris[user(), address] = uri
    drafting.remember(f"address {user()}", address)
    st.session_state.update(address=address, chosen={}, model=None)
