"""Frozen judges, as pages list and describe them."""

import streamlit as st

from pages.widgets.shared import data, state, view
from sanso.base.i18n import _
from sanso.domain.frozen import FrozenJudge
from sanso.workflows.browsing import Store, frozen_names, load_frozen


def names() -> list[str]:
    return _names(state.store(), state.store().address, data.epoch())


def load(name: str) -> FrozenJudge:
    return _load(state.store(), state.store().address, name, data.epoch())


def summary(frozen: FrozenJudge) -> str:
    judge = frozen.judge
    when = _("frozen {time}", time=view.local_time(frozen.saved))
    return " · ".join([f"{judge.model} ({judge.identity})", when, frozen.standing])


@st.cache_resource(ttl=60, show_spinner=False)
def _names(_store: Store, address: str, epoch: float) -> list[str]:
    return frozen_names(_store)


@st.cache_resource(max_entries=8, show_spinner=False)
def _load(_store: Store, address: str, name: str, epoch: float) -> FrozenJudge:
    return load_frozen(_store, name)
