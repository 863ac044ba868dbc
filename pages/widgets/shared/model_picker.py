"""Choosing the judge model, and checking the connection to it."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets.shared import actions, controls, data, jobs, prices, state
from pages.widgets.shared.notices import md
from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.judge import Judge, read_parameters
from sanso.domain.rubric import Rubric, preset
from sanso.workflows import drafting, spending
from sanso.workflows.browsing import Store
from sanso.workflows.connection_check import ConnectionCheck, check_connection
from sanso.workflows.jobs import Job
from sanso.workflows.models import (
    OFFERS,
    Offer,
    Provider,
    download,
    endpoints,
    local_model,
    memory_free,
    open_provider,
)
from sanso.workflows.works import Source


def model() -> str | None:
    name: str | None = _choice()["model"]
    return name


def parameters() -> dict[str, Any]:
    return dict(_choice()["parameters"])


def judge_for(rubric: Rubric, source: Source) -> Judge:
    return Judge(rubric, model() or "", source.inputs, parameters())


def provider(fresh: bool = False) -> Provider:
    """Ask for a `fresh` one before any call: a gateway endpoint may have been repointed."""
    if fresh:
        _provider.clear()
    return _provider(state.store(), state.store().address, model() or "", data.epoch())


def summary() -> None:
    with st.container(gap="xsmall"):
        st.markdown(":small[" + _("Judge model") + "]")
        label = md(model()) if model() else _("Choose a model")
        controls.opener(label, "model", key="choose-model", icon=":material/gavel:", width="stretch")
        check: Job[ConnectionCheck] | None = st.session_state.get("checks", {}).get(_checked())
        if check and not check.done:
            _await_check(check)
        elif check:
            result = check.result or ConnectionCheck(False, str(check.error))
            show = st.error if not result.usable else st.caption if result.structured else st.warning
            show(md(result.message))
        if model():
            actions.button(_("Check the connection"), _start_check, on=_checked(), type="tertiary")
            prices.button(provider)


def choose() -> None:
    kinds = {"gateway": _("MLflow gateway"), "openai": _("OpenAI-compatible"), "local": _("On this computer")}
    kind, _separator, name = (model() or "").partition(":/")
    default = kind if kind in kinds else "gateway" if state.store().is_server else "openai"
    picked = st.segmented_control(
        _("Where it runs"), list(kinds), default=default, format_func=kinds.__getitem__, required=True
    )
    ask = {"gateway": _ask_gateway, "openai": _ask_openai, "local": _ask_local}[picked]
    name = ask(name if picked == kind else "")
    current = "\n".join(f"{key}={json.dumps(value)}" for key, value in parameters().items())
    with st.expander(_("Parameters"), expanded=bool(current)):
        text = st.text_area(
            _("One NAME=VALUE per line"), current, placeholder="temperature=0\nreasoning_effort=low"
        )
    full_name = f"{picked}:/{name.strip().removeprefix(f'{picked}:/')}"
    concurrency = None if picked == "local" else _ask_concurrency(full_name)
    st.caption(_("Choosing a model makes two small calls to check the connection."))

    def confirm() -> None:
        judge = Judge(Rubric(), full_name, (), read_parameters(text.splitlines()))
        chosen = open_provider(judge.model, state.store())  # refuses a name that cannot work
        if concurrency != spending.saved_concurrency(chosen):
            spending.save_concurrency(chosen, concurrency)
        use(judge.model, judge.parameters)
        _start_check()
        controls.close_dialog()

    actions.submit(_("Use this model"), confirm)


def use(model: str, parameters: Mapping[str, Any]) -> None:
    st.session_state["model"] = choice = {"model": model, "parameters": dict(parameters)}
    drafting.remember(f"model {state.store().name}", choice, user=state.user())


def _choice() -> dict[str, Any]:
    if not st.session_state.get("model"):
        default: dict[str, Any] = {"model": settings.default_model(), "parameters": {}}
        remembered = drafting.recall(f"model {state.store().name}", default, user=state.user())
        st.session_state["model"] = remembered if default["model"] in (None, remembered["model"]) else default
    return dict(st.session_state["model"])


def _ask_gateway(current: str) -> str:
    found = endpoints(state.store())
    if not found:
        st.info(_("There are no gateway endpoints. Create one on an MLflow server, under AI Gateway."))
        return ""
    index = list(found).index(current) if current in found else 0
    return st.selectbox(_("Endpoint"), list(found), index, format_func=lambda name: f"{name} ({found[name]})")


def _ask_openai(current: str) -> str:
    name = st.text_input(_("Model"), current, placeholder="o4-mini")
    st.caption(
        md(_("The key and address come from OPENAI_API_KEY and OPENAI_BASE_URL. Sanso never stores them."))
    )
    return name


def _ask_concurrency(model: str) -> int | None:
    saved = None
    with suppress(SansoError):  # its name is not complete yet
        saved = spending.saved_concurrency(
            _provider(state.store(), state.store().address, model, data.epoch())
        )
    number = st.number_input(
        _("Most calls at once"),
        min_value=1,
        value=saved or spending.CONCURRENCY,
        help=_("Sanso sends fewer while the provider refuses or queues calls."),
    )
    return None if number == spending.CONCURRENCY else number


def _ask_local(current: str) -> str:
    name = st.selectbox(
        _("A model below, any Hugging Face id, or a folder"),
        list(dict.fromkeys(filter(None, [current, *OFFERS]))),
        format_func=lambda name: _describe(OFFERS[name]) if name in OFFERS else name,
        accept_new_options=True,
    )
    if name in OFFERS and OFFERS[name].too_small:
        st.warning(
            _("This model is too small to trust. It shows that the loop works; its scores mean nothing.")
        )
    st.caption(_("It needs no key, and no text leaves this computer. A call takes seconds to minutes."))
    folder, needed = local_model(name)
    if not folder:
        actions.button(_("Download"), partial(_download, name), on=name, icon=":material/download:")
    if needed:
        free = memory_free()
        show = st.caption if needed <= free else st.warning
        show(
            _(
                "It needs about {needed:.1f} GB of memory, and {free:.1f} GB is free.",
                needed=needed,
                free=free,
            )
        )
    return str(name)


def _download(name: str) -> None:
    def work(progress: Progress) -> jobs.Finished:
        download(name, progress.received)
        return jobs.Finished(_("Downloaded. Now choose it as the judge model."))

    jobs.post(_("Download {name}", name=name), work)
    controls.close_dialog()


def _describe(offer: Offer) -> str:
    trust = _("too small to trust") if offer.too_small else _("check it against your own reading")
    return f"{offer.name} · {offer.gigabytes:g} GB · {trust}"


def _checked() -> str:
    """What a connection check holds for."""
    return json.dumps([state.store().address, _choice()])


def _start_check() -> None:
    store, judge = state.store(), Judge(preset("first-episode-en"), model() or "", (), parameters())
    # No cap, as a new model is checked before its price can be set.
    budget = spending.Budget(math.inf)
    check = Job("", lambda _progress: check_connection(judge, open_provider(judge.model, store)), budget)
    st.session_state["checks"] = {_checked(): check}


@st.fragment(run_every=0.5)
def _await_check(check: Job[ConnectionCheck]) -> None:
    if check.done:
        st.rerun()
    st.caption(_("Checking the connection…"))


@st.cache_resource(ttl=60, show_spinner=False)
def _provider(_store: Store, address: str, model: str, epoch: float) -> Provider:
    return open_provider(model, _store)
